package tree

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Folder says where a tree is, and what the user calls its files.
type Folder struct {
	Top      string                   // absolute, with no link in it
	Name     func(path string) string // the path as the user would type it
	Excluded func(path string) bool
	Pulled   bool // its files are none to edit
}

// New returns the tree in a folder, which must not change from now on.
func New(f Folder) *Tree { return &Tree{store: &disk{Folder: f}} }

// Pulled returns the tree in a folder that was downloaded from a URL.
func Pulled(top, url string) *Tree {
	return New(Folder{Top: top, Pulled: true, Name: func(path string) string { return url + "//" + path }, Excluded: func(string) bool { return false }})
}

type disk struct {
	Folder
	stats sync.Map // from a path to its func() (File, error)
}

func (d *disk) name(name string) string { return d.Name(name) }

func (d *disk) stat(name string) (File, error) {
	stat, known := d.stats.Load(name)
	if !known {
		stat, _ = d.stats.LoadOrStore(name, sync.OnceValues(func() (File, error) { return d.resolve(name) }))
	}
	return stat.(func() (File, error))()
}

func (d *disk) resolve(name string) (File, error) {
	f := File{Pulled: d.Pulled, Excluded: d.Excluded(name)}
	given := filepath.Join(d.Top, name)
	info, err := os.Lstat(given)
	if err != nil {
		return f, err
	}
	f.IsLink = info.Mode()&fs.ModeSymlink != 0
	if f.Disk, err = filepath.EvalSymlinks(given); err != nil {
		return f, err
	}
	inside, err := filepath.Rel(d.Top, f.Disk)
	f.Path = filepath.ToSlash(inside)
	// Git's own folder is none of the repository's files, and may hold a token.
	if err != nil || !filepath.IsLocal(inside) || slices.Contains(strings.Split(strings.ToLower(f.Path), "/"), ".git") {
		return File{Excluded: f.Excluded}, ErrOutside
	}
	if info, err = os.Stat(f.Disk); err != nil {
		return f, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return f, ErrIrregular
	}
	f.Name, f.Size, f.IsDir = d.Name(f.Path), info.Size(), info.IsDir()
	return f, nil
}

func (d *disk) list(name string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(d.Top, name))
	var names []string
	for _, e := range entries {
		if e.Name() != ".git" {
			names = append(names, e.Name())
		}
	}
	return names, err
}

// With returns a tree that takes some files and folders from another one.
func (t *Tree) With(other *Tree, paths []string) *Tree {
	o := &overlay{store: t.store, other: other.store, taken: map[string]bool{}, folders: folders{}}
	for _, name := range paths {
		o.taken[path.Clean(name)] = true
		o.folders.add(path.Clean(name))
	}
	return &Tree{store: o}
}

type overlay struct {
	store
	other   store
	taken   map[string]bool
	folders folders // those that lead to what is taken
}

func (o *overlay) isTaken(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if o.taken[name] {
			return true
		}
	}
	return false
}

func (o *overlay) stat(name string) (File, error) {
	if o.isTaken(name) {
		return o.other.stat(name)
	}
	f, err := o.store.stat(name)
	if err != nil && o.folders[name] != nil {
		return o.other.stat(name)
	}
	return f, err
}

func (o *overlay) list(name string) ([]string, error) {
	if o.isTaken(name) {
		return o.other.list(name)
	}
	names, err := o.store.list(name)
	if o.folders[name] == nil {
		return names, err
	}
	return slices.Compact(slices.Sorted(slices.Values(append(names, o.folders.list(name)...)))), nil
}
