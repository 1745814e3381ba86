package kustomize

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// home is where a view shows the tree of the kustomization that is built.
const home = "/.home"

// maxReads limits a build whose kustomizations include each other many times.
const maxReads = 20_000

// A view is the file system of one build.
type view struct {
	filesys.FileSystem // empty, for the methods that a build does not call
	*Builder

	ctx     context.Context
	mode    mode
	top     string
	overlay Overlay
	mounts  map[string]mount // by the first part of a path
	made    map[string]made

	screened  map[string][]byte // nil while it is being screened
	lastRead  string
	reads     int
	hasSchema bool
	excludes  bool // --exclude has left a part out

	missing []Missing
	aside   []object.Object // what charts gave that Kustomize cannot take
	doubt   amend.Doubt
	fault   error

	secretTargets []*types.TargetSelector
}

type mount struct {
	files  *tree.Tree
	origin object.Origin // where a pulled one is named
}

// A made file is in no tree: it was downloaded, or rendered from a chart.
type made struct {
	text   []byte
	origin object.Origin
}

func (b *Builder) newView(ctx context.Context, t *tree.Tree, m mode) *view {
	return &view{
		FileSystem: filesys.MakeFsInMemory(), Builder: b, ctx: ctx, mode: m,
		mounts: map[string]mount{home: {files: t}}, made: map[string]made{}, screened: map[string][]byte{},
	}
}

// mountOf returns the tree of a path in the view, and its path there.
func (v *view) mountOf(name string) (mount, string) {
	first, rest, _ := strings.Cut(strings.TrimPrefix(path.Clean(filepath.ToSlash(name)), "/"), "/")
	if m, ok := v.mounts["/"+first]; ok {
		return m, path.Clean("./" + rest)
	}
	return v.mounts[home], path.Join("..", first, rest)
}

func (v *view) name(name string) string {
	m, inside := v.mountOf(name)
	return m.files.Name(inside)
}

func (v *view) stat(name string) (tree.File, error) {
	if _, ok := v.made[name]; ok || name == v.top {
		_, inside := v.mountOf(name)
		return tree.File{Path: inside, IsDir: !ok}, nil
	}
	m, inside := v.mountOf(name)
	return m.files.Stat(inside)
}

func (v *view) Exists(name string) bool {
	_, err := v.stat(name)
	return err == nil
}

func (v *view) IsDir(name string) bool {
	f, err := v.stat(name)
	return err == nil && f.IsDir
}

func (v *view) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	f, err := v.stat(name)
	if err != nil {
		return "", "", err
	}
	first, _, _ := strings.Cut(path.Clean(name)[1:], "/")
	if name = path.Join("/", first, f.Path); f.IsDir {
		return filesys.ConfirmedDir(name), "", nil
	}
	return filesys.ConfirmedDir(path.Dir(name)), path.Base(name), nil
}

// ReadFile gives Kustomize a file, or a kustomization after screening.
func (v *view) ReadFile(name string) (text []byte, err error) {
	if v.reads++; v.reads > maxReads {
		return nil, v.fail(fmt.Errorf("it reads files more often than the limit of %d times", maxReads))
	}
	name = path.Clean(name)
	if !IsFile(name) && !v.IsDir(name) {
		v.lastRead = name
	}
	text, err = v.read(name)
	if v.noteCopies(text); err != nil || !IsFile(name) {
		return text, err
	}
	if screened, seen := v.screened[name]; seen {
		if screened == nil {
			return nil, v.fail(fmt.Errorf("%s: it includes itself", v.name(name)))
		}
		return screened, nil
	}
	v.screened[name] = nil
	if text, err = v.screen(name, text); err != nil {
		return nil, v.fail(fmt.Errorf("%s: %w", v.name(name), err))
	}
	v.screened[name] = text
	return text, nil
}

func (v *view) read(name string) ([]byte, error) {
	m, isMade := v.made[name]
	if !isMade {
		if v.IsDir(name) {
			return nil, fs.ErrInvalid
		}
		mount, inside := v.mountOf(name)
		var err error
		if m.text, err = mount.files.ReadFile(inside); errors.Is(err, fs.ErrNotExist) {
			return nil, err
		} else if err != nil {
			return nil, v.fail(err)
		}
	}
	if err := limit.Aliases(m.text); err != nil {
		return nil, v.fail(fmt.Errorf("%s: %w", v.name(name), err))
	}
	return m.text, nil
}

// fail records the first fault, which the build then reports in place of Kustomize's error.
func (v *view) fail(err error) error {
	if v.fault == nil {
		v.fault = err
	}
	return err
}

// make adds a file beside a kustomization, and returns its name.
func (v *view) make(dir string, text []byte, origin object.Origin) string {
	name := fmt.Sprintf(".made%d.yaml", len(v.made))
	v.made[path.Join(dir, name)] = made{text, origin}
	return name
}
