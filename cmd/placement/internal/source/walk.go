package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
	"github.com/placement/placement/cmd/placement/internal/source/kustomize"
	"github.com/placement/placement/cmd/placement/internal/source/manifest"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// A root is where reading starts, unless something else turns out to use it.
type root struct {
	kind  rootKind
	input object.Input
	sides object.Sides
	repo  *repository

	files *tree.Tree
	path  string    // of the file, or of the folder of a chart or kustomization
	file  tree.File // the manifest, Chart.yaml or kustomization.yaml

	argument  string // that it was found in
	isTyped   bool   // it is the argument itself
	isBeside  bool   // it is below a kustomization, so it is deployed only if something uses it
	isBased   bool   // it is read at --base too
	hasValues bool   // --values is for it

	object object.Object // of a followedRoot
	dirs   []string      // where its relative paths may start
}

type rootKind string

const (
	fileRoot          rootKind = "file"
	chartRoot         rootKind = "chart"
	kustomizationRoot rootKind = "kustomization"
	foreignRoot       rootKind = "program" // for a tool that is not built in
	followedRoot      rootKind = "object"  // from an input that went straight to the sink
)

// Files are held until it is known that nothing uses them, but not past these sizes.
const (
	maxHeldFile  = 8 << 20
	maxHeldFiles = 256 << 20
)

func (r *reading) addArgument(ctx context.Context, typed string, input object.Input, sides object.Sides) error {
	info, statErr := os.Stat(typed)
	if typed == "-" || statErr == nil && !info.IsDir() && !info.Mode().IsRegular() {
		name, f, err := r.open(typed)
		if err != nil {
			return err
		}
		r.stream(name, f, root{input: input, sides: sides, repo: r.main, isTyped: true}, false)
		return f.Close()
	}
	p, name, err := r.place(ctx, typed)
	if err != nil {
		return cmp.Or(statErr, err)
	}
	if statErr == nil && (path.Base(name) == helm.ChartFile || kustomize.IsFile(name) && !kustomize.IsObject(p.after, name)) && !info.IsDir() {
		return r.addArgument(ctx, filepath.Dir(typed), input, sides)
	}
	start := root{input: input, sides: sides, repo: p, files: p.after, argument: typed}
	if p.git == nil && name != "." {
		start.repo = nowhere
	}
	starts := []root{start}
	if input == object.FromArgument && p.isBased(name) {
		start.isBased = true
		starts = []root{start, start}
		starts[0].sides, starts[0].files, starts[1].sides = object.Before, p.before, object.After
	}
	starts = slices.DeleteFunc(starts, func(start root) bool {
		_, err = start.files.Stat(name)
		return err != nil
	})
	if len(starts) == 0 {
		return cmp.Or(statErr, err)
	}
	if start := starts[0]; start.isBased && start.sides == object.After {
		r.sink.Note(typed + " is not at the merge base, so all that it holds counts as new. If it was renamed, give its old path too.")
	}
	var found []root
	for _, start := range starts {
		found = append(found, r.walk(start, name)...)
	}
	if f, _ := starts[0].files.Stat(name); f.IsDir && !f.Excluded {
		r.empty[typed] = true
	}
	r.addRoots(found)
	return nil
}

var foreign = regexp.MustCompile(`(^|/)(helmfile(\.ya?ml(\.gotmpl)?|\.d)|jsonnetfile\.json|cue\.mod|cdk8s\.yaml)$`)

// walk returns the roots at or below a path.
func (r *reading) walk(start root, top string) (found []root) {
	var kustomized []string // the folders with a kustomization
	visit := func(name string, f tree.File, err error) error {
		here := start
		here.path, here.file, here.isTyped = name, f, name == top
		here.isBeside = slices.ContainsFunc(kustomized, func(dir string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") })
		add := func(kind rootKind, file string) {
			here.kind = kind
			here.file, _ = start.files.Stat(file)
			here.hasValues = kind == chartRoot && here.isTyped && len(r.Values) > 0
			if !here.file.Excluded {
				found = append(found, here)
			}
		}
		switch {
		case errors.Is(err, tree.ErrOutside), f.IsDir && f.IsLink && !here.isTyped:
			if start.sides.Has(object.After) || start.input == object.FromChange {
				r.sink.Note(start.files.Name(name) + ", which is a link to a directory or leads out of the repository. Give it as an argument.")
			}
		case tree.IsSkipped(err):
		case err != nil:
			r.fail(here, start.files.Name(name), err)
		case foreign.MatchString(name) && !here.isTyped:
			if len(r.Render) == 0 {
				add(foreignRoot, name)
			}
			return fs.SkipDir
		case f.IsDir:
			if file := path.Join(name, helm.ChartFile); start.files.Has(file) {
				add(chartRoot, file)
				return fs.SkipDir
			}
			if file := kustomize.FileIn(start.files, name); file != "" && !kustomize.IsObject(start.files, file) {
				add(kustomizationRoot, file)
				kustomized = append(kustomized, name)
			}
		case here.isTyped && path.Ext(name) == ".tgz":
			add(chartRoot, name)
		case here.isTyped || manifest.HasExtension(name) && (!kustomize.IsFile(name) || kustomize.IsObject(start.files, name)):
			add(fileRoot, name)
		}
		return nil
	}
	f, err := start.files.Stat(top)
	if !f.Excluded && visit(top, f, err) == nil && f.IsDir {
		_ = start.files.Walk(top, visit) // visit records each fault
	}
	return found
}

// addRoots keeps the roots of one argument, and streams the files that are too large to hold.
func (r *reading) addRoots(found []root) {
	var large []root
	for _, f := range found {
		if f.kind == fileRoot && !f.isBeside && (f.file.Size > maxHeldFile || r.held > maxHeldFiles) {
			large = append(large, f)
		} else {
			r.roots, r.held = append(r.roots, f), r.held+f.file.Size
		}
	}
	before := map[string]int{}
	for i, f := range large {
		if at, known := before[f.path]; known && tree.Same(large[at].file, f.file) {
			large[at].sides, large[i].sides = 0, object.Both
		}
		before[f.path] = i
	}
	for _, f := range large {
		if f.sides == 0 {
			continue
		}
		file, err := os.Open(f.file.Disk)
		if err != nil {
			r.fail(f, f.file.Name, fmt.Errorf("%s: %w", f.file.Name, errors.Unwrap(err)))
			continue
		}
		delete(r.empty, f.argument)
		r.stream(f.file.Name, file, f, !f.isTyped)
		_ = file.Close() // it was only read
	}
}
