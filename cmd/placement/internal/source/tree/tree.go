// Package tree is the only way in which a repository's files are read. No path and
// no link leads out of a tree, only regular files are opened, and what is read is recorded.
package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the most that is read of a file at once.
const MaxFileSize = 64 << 20

// Why a path that may exist cannot be read.
var (
	ErrOutside   = errors.New("it is outside the repository (or, without git, the argument)")
	ErrIrregular = errors.New("it is not a regular file")
)

// IsSkipped reports whether a walk passes over a path with this error: a socket
// or the like, or a link that leads out or nowhere.
func IsSkipped(err error) bool {
	return errors.Is(err, ErrOutside) || errors.Is(err, ErrIrregular) || errors.Is(err, fs.ErrNotExist)
}

// A Tree is a folder and all below it. Its paths have slashes, and start at its
// top, which is ".". It is safe for concurrent use.
type Tree struct {
	store store
	log   *Log // or nil
}

// A File is a regular file or a folder.
type File struct {
	Name     string // as the user would type it, after any link
	Path     string // in its tree, after any link
	Disk     string
	Size     int64
	IsDir    bool
	IsLink   bool // the last part of the path that was asked for is one
	Excluded bool
	Pulled   bool // it is none of the user's, so not a file to edit
}

type store interface {
	stat(name string) (File, error)
	list(name string) ([]string, error) // sorted
	name(name string) string
}

// Join joins paths. As in Flux and Argo CD, an absolute one starts at the top.
func Join(dir, name string) string {
	if strings.HasPrefix(name, "/") {
		dir = "."
	}
	return path.Join(dir, "./"+name)
}

// Name returns a path as the user would type it, whether or not it exists.
func (t *Tree) Name(name string) string { return t.store.name(name) }

// Stat describes a path. Its errors, as those of the other methods, begin with the path's name.
func (t *Tree) Stat(name string) (File, error) { return t.access(name, opStat) }

func (t *Tree) access(name string, o op) (File, error) {
	name = path.Clean(name)
	if !filepath.IsLocal(name) {
		return File{}, t.fault(name, ErrOutside)
	}
	t.log.add(entry{t.store, name, o})
	f, err := t.store.stat(name)
	return f, t.fault(name, err)
}

func (t *Tree) fault(name string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err // its path may be a temporary one
	}
	return fmt.Errorf("%s: %w", t.Name(name), err)
}

// Has reports whether there is a file or folder at a path.
func (t *Tree) Has(name string) bool {
	_, err := t.Stat(name)
	return err == nil
}

// List returns the paths in a folder, sorted.
func (t *Tree) List(dir string) ([]string, error) {
	if _, err := t.access(dir, opList); err != nil {
		return nil, err
	}
	names, err := t.store.list(path.Clean(dir))
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = path.Join(dir, name)
	}
	return paths, t.fault(dir, err)
}

// ReadFile returns a file's content, in UTF-8 if it has a byte order mark.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	f, err := t.access(name, opRead)
	if err != nil {
		return nil, err
	}
	if f.Size > MaxFileSize {
		return nil, t.fault(name, fmt.Errorf("it is larger than the limit of %d MiB", MaxFileSize>>20))
	}
	text, err := os.ReadFile(f.Disk)
	if err == nil {
		text, err = Decode(text)
	}
	return text, t.fault(name, err)
}

// Decode returns a text in UTF-8 if it has a byte order mark, and else as it is.
func Decode(text []byte) ([]byte, error) {
	if !bytes.HasPrefix(text, []byte("\xff\xfe")) && !bytes.HasPrefix(text, []byte("\xfe\xff")) {
		return bytes.TrimPrefix(text, []byte("\ufeff")), nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return text, err
}

// Walk visits what is below a folder in order, but for what is hidden or excluded.
// visit gets the error of a path that cannot be read, and may return fs.SkipDir.
// A link to a folder is visited, and not entered.
func (t *Tree) Walk(dir string, visit func(name string, f File, err error) error) error {
	return t.walk(dir, false, visit)
}

func (t *Tree) walk(dir string, hidden bool, visit func(name string, f File, err error) error) error {
	names, err := t.List(dir)
	if err != nil {
		return visit(dir, File{}, err)
	}
	for _, name := range names {
		if !hidden && strings.HasPrefix(path.Base(name), ".") {
			continue
		}
		f, err := t.Stat(name)
		if f.Excluded {
			continue
		}
		if err = visit(name, f, err); err == nil && f.IsDir && !f.IsLink {
			err = t.walk(name, hidden, visit)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}

// Claim records a file as read, without reading it.
func (t *Tree) Claim(name string) { t.log.add(entry{t.store, path.Clean(name), opRead}) }

// Glob returns the paths that match a pattern, in which ** stands for any number of folders.
func (t *Tree) Glob(pattern string) []string {
	return t.Search(pattern, strings.Contains(pattern, "**"), func(name string) bool { matches, _ := doublestar.Match(pattern, name); return matches })
}

// Search returns the paths that pass a test, below the fixed start of a pattern and no deeper
// than its end unless deep is set. Hidden ones count only if the pattern spells out such a name.
func (t *Tree) Search(pattern string, deep bool, test func(name string) bool) (matches []string) {
	dir, rest := doublestar.SplitPattern(pattern)
	_ = t.walk(dir, strings.Contains("/"+rest, "/."), func(name string, f File, err error) error { // what cannot be read matches nothing
		if err == nil && test(name) {
			matches = append(matches, name)
		}
		if f.IsDir && !deep && strings.Count(name, "/") >= strings.Count(pattern, "/") {
			return fs.SkipDir
		}
		return nil
	})
	return matches
}
