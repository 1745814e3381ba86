package tree

import (
	"io/fs"
	"maps"
	"path"
	"slices"
)

// Empty is the tree of an input that has no files around it.
var Empty = &Tree{store: &assembled{}}

// Assemble returns a tree of other trees' files, each under a new path. What is
// read of it is recorded as for t.
func (t *Tree) Assemble(files map[string]File) *Tree {
	a := &assembled{files: files, folders: folders{}}
	for name := range files {
		a.folders.add(name)
	}
	return &Tree{store: a, log: t.log}
}

type assembled struct {
	files   map[string]File
	folders folders
}

func (a *assembled) name(name string) string {
	if f, ok := a.files[name]; ok {
		return f.Name
	}
	return name
}

func (a *assembled) stat(name string) (File, error) {
	if a.folders[name] != nil {
		return File{Name: name, Path: name, IsDir: true}, nil
	}
	f, ok := a.files[name]
	if !ok {
		return f, fs.ErrNotExist
	}
	f.Path, f.IsLink = name, false
	return f, nil
}

func (a *assembled) list(name string) ([]string, error) { return a.folders.list(name), nil }

// folders holds the names in each folder on the way to some paths.
type folders map[string]map[string]bool

func (f folders) add(name string) {
	for ; name != path.Dir(name); name = path.Dir(name) {
		if f[path.Dir(name)] == nil {
			f[path.Dir(name)] = map[string]bool{}
		}
		f[path.Dir(name)][path.Base(name)] = true
	}
}

func (f folders) list(name string) []string { return slices.Sorted(maps.Keys(f[name])) }
