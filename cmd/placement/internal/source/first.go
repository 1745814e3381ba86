package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/plan"
)

func read(o Options, sink object.Sink) error {
	stdinUsed := false
	open := func(path string) (string, io.ReadCloser, error) {
		if path != "-" {
			f, err := os.Open(path)
			return path, f, err
		}
		if stdinUsed {
			return "", nil, errors.New("stdin (-) is given twice, and can be read only once")
		}
		stdinUsed = true
		return object.Stdin, io.NopCloser(o.Stdin), nil
	}
	if o.Plan != "" {
		name, f, err := open(o.Plan)
		if err != nil {
			return err
		}
		if err := errors.Join(plan.Read(name, f, sink), f.Close()); err != nil {
			return err
		}
	}
	for _, in := range []struct {
		paths []string
		input object.Input
		sides object.Sides
	}{{o.Before, object.FromChange, object.Before}, {o.After, object.FromChange, object.After}, {o.Paths, object.FromArgument, object.Both}} {
		objects := 0
		yield := func(o object.Object) error {
			o.Input, o.Sides = in.input, in.sides
			objects++
			return sink.Object(o)
		}
		for _, root := range in.paths {
			if info, err := os.Stat(root); root == "-" || err != nil || !info.IsDir() {
				name, f, err := open(root)
				if err == nil {
					err = errors.Join(object.Read(name, f, yield), f.Close())
				}
				if err != nil {
					return err
				}
				continue
			}
			objects = 0
			top := root + string(filepath.Separator)
			err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
				hidden := err == nil && path != top && strings.HasPrefix(entry.Name(), ".")
				switch {
				case err != nil:
					return err
				case hidden && entry.IsDir():
					return fs.SkipDir
				case hidden || !entry.Type().IsRegular() || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
					return nil
				}
				f, err := os.Open(path)
				if err == nil {
					_, err = object.ReadFound(path, f, yield)
					err = errors.Join(err, f.Close())
				}
				return err
			})
			if err != nil {
				return err
			}
			if objects == 0 {
				return fmt.Errorf("%s: no YAML or JSON file in it holds a Kubernetes object", root)
			}
		}
	}
	return nil
}
