// Package manifest reads the plain files of a tree, each once.
package manifest

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// HasExtension reports whether a file is named as YAML or JSON.
func HasExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

// A Reader keeps what it has read, which its callers must not change. The zero value is ready for use.
type Reader struct{ files tree.Memo[[]object.Object] }

// Found returns the objects of a file that was found in a folder, and none if it
// is no manifest. A template lacks its values. The objects of a pulled file have no origin.
func (r *Reader) Found(t *tree.Tree, name string) ([]object.Object, error) {
	return r.read(t, name, "found", func(f tree.File, text []byte) ([]object.Object, error) {
		objects, err := parse(f, text)
		if err != nil && isTemplate(f, text) {
			return nil, &lack.Error{Reason: "it is a template", Remedy: "--render"}
		}
		return objects, err
	})
}

// Typed returns the objects of a file that the user named, which must be a manifest.
func (r *Reader) Typed(t *tree.Tree, name string) ([]object.Object, error) {
	return r.read(t, name, "typed", func(f tree.File, text []byte) ([]object.Object, error) {
		return collect(f, func(yield func(object.Object) error) error { return object.Read(f.Name, bytes.NewReader(text), yield) })
	})
}

func (r *Reader) read(t *tree.Tree, name, how string, parse func(tree.File, []byte) ([]object.Object, error)) ([]object.Object, error) {
	f, err := t.Stat(name)
	if err != nil {
		return nil, err
	}
	return r.files.Do(t, how+" "+t.Name(name), func(t *tree.Tree) ([]object.Object, error) {
		text, err := t.ReadFile(name)
		if err != nil {
			return nil, err
		}
		return parse(f, text)
	})
}

func parse(f tree.File, text []byte) ([]object.Object, error) {
	return collect(f, func(yield func(object.Object) error) error {
		_, err := object.ReadFound(f.Name, bytes.NewReader(text), yield)
		return err
	})
}

func collect(f tree.File, read func(yield func(object.Object) error) error) (objects []object.Object, err error) {
	err = read(func(o object.Object) error {
		if f.Pulled {
			o.Origin = object.Origin{}
		}
		objects = append(objects, o)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return objects, nil
}

var (
	action     = regexp.MustCompile(`\{\{.*?}}|\{%.*?%}|[$%]\{.*?}`)
	actionLine = regexp.MustCompile(`(?m)^[ \t]*(?:` + action.String() + `)[ \t\r]*$`)
)

// isTemplate reports whether the actions of Go's, Jinja's or Terraform's templates
// are all that is wrong with a file.
func isTemplate(f tree.File, text []byte) bool {
	if !action.Match(text) {
		return false
	}
	_, err := parse(f, action.ReplaceAll(actionLine.ReplaceAll(text, nil), []byte(object.Placeholder)))
	// The branches of a condition may repeat a key, or hold parts that only fit alone.
	return err == nil || condition.Match(text)
}

var condition = regexp.MustCompile(`(?m)^(\{\{-?|[ \t]*(\{%-?|%\{~?))\s*(if|range|for|with)\b`)
