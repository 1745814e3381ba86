package cluster

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/legacy/document"
)

// ReadPath reads a file, standard input for "-", or the YAML and JSON files at any
// depth of a directory.
func (r *Reader) ReadPath(o *document.Opener, path string) error {
	if path != "-" && isDirectory(path) {
		return r.readDirectory(o, path)
	}
	f, err := o.Open(path)
	if err != nil {
		return err
	}
	return r.readFile(f, false)
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (r *Reader) readDirectory(o *document.Opener, root string) error {
	skippedBefore, files := len(r.skipped), 0
	// The separator makes the walk follow a root that is a link.
	err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".terraform"):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		case entry.Type()&fs.ModeSymlink != 0 && isDirectory(path):
			r.notChecked = append(r.notChecked, path+", which is a link to a directory. Give it as an argument.")
			return nil
		case !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
			return nil
		}
		f, err := o.Open(path)
		if err != nil {
			return err
		}
		files++
		return r.readFile(f, true)
	})
	if err == nil && files == len(r.skipped)-skippedBefore {
		return fmt.Errorf("%s: no YAML or JSON file in it holds a Kubernetes object", root)
	}
	return err
}

// readFile skips a file with no object if it was only found in a directory.
func (r *Reader) readFile(f document.File, found bool) error {
	documents, err := f.Documents()
	if err != nil {
		if strings.Contains(string(f.Text), "{{") {
			return fmt.Errorf("%w; if it is a chart's template, give what \"helm template\" prints", err)
		}
		return err
	}
	f.Text = nil // it may be large, and is no longer needed
	objects, hasObject := make([]object, len(documents)), false
	var fault error
	for i, d := range documents {
		m, err := parse(d.JSON)
		if err != nil && fault == nil {
			fault = fmt.Errorf("%s: %w", d.Place, err)
		}
		objects[i], hasObject = object{manifest: &m, source: f.Name, document: d.Place}, hasObject || m.isObject()
	}
	switch {
	case found && !hasObject:
		r.skipped = append(r.skipped, f.Name)
		return nil
	case len(documents) == 0:
		return f.ErrEmpty()
	case fault != nil:
		return fault
	}
	for _, o := range objects {
		if err := r.add(o); err != nil {
			return err
		}
	}
	return nil
}
