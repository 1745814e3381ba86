package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// readChart renders a chart that nothing deploys.
func (r *reading) readChart(ctx context.Context, j *deploy.Job, f root, side object.Sides) error {
	chart, err := j.Charts.Local(j.Files, f.path)
	if err != nil || chart.IsLibrary() {
		return err
	}
	release := helm.Release{Name: chart.Name(), Namespace: "default", IsBare: !f.hasValues}
	var given []outline
	for _, v := range r.values {
		text := v.after
		switch isBefore := side == object.Before && f.input == object.FromArgument; {
		case !f.hasValues:
			continue
		case isBefore && errors.Is(v.beforeErr, fs.ErrNotExist) && len(r.values) > 1:
			continue // it is new, and the others were all that the release had
		case isBefore && v.beforeErr != nil:
			return v.beforeErr
		case isBefore:
			text = v.before
		}
		if err := release.Values.Merge(text); err != nil {
			return fmt.Errorf("%s: %w", v.name, err)
		}
		given = append(given, outlineOf(v.name, text))
	}
	objects, err := j.Install(ctx, release, chart, nil)
	templates := map[string]outline{}
	for _, o := range release.Values.Doubt.Apply(objects) {
		if len(given) > 0 {
			o.Origin = lastToName(given, o.Metadata.Name)
		} else {
			if _, known := templates[o.Origin.File]; !known {
				templates[o.Origin.File] = templateOf(j.Files, f.path, o.Origin.File)
			}
			o.Origin = lastToName([]outline{templates[o.Origin.File]}, o.Kind)
		}
		j.Objects = append(j.Objects, o)
	}
	return err
}

// templateOf returns a template of a chart, or else its values: what a packed
// dependency renders can only be changed through those.
func templateOf(files *tree.Tree, chart, template string) outline {
	for _, name := range []string{template, "values.yaml"} {
		if f, err := files.Stat(path.Join(chart, name)); err == nil && !f.IsDir {
			text, _ := files.ReadFile(f.Path) // the chart was loaded from it
			return outlineOf(f.Name, text)
		}
	}
	return outline{}
}

// An outline has the line on which a file first gives each word as a name or a
// kind, or else as a key.
type outline struct {
	file  string
	lines map[string]int
}

var (
	namingLine = regexp.MustCompile(`^(?:kind|[ -]*name): *["']?([\w.-]+)["']?\s*(#.*)?$`)
	keyLine    = regexp.MustCompile(`^ *([\w.-]+):\s*(#.*)?$`)
)

func outlineOf(file string, text []byte) outline {
	o := outline{file, map[string]int{}}
	lines := strings.Split(string(text), "\n")
	for _, pattern := range []*regexp.Regexp{keyLine, namingLine} {
		for i, line := range slices.Backward(lines) {
			if found := pattern.FindStringSubmatch(line); found != nil {
				o.lines[found[1]] = i + 1
			}
		}
	}
	return o
}

// lastToName returns the place of a word in the last file that has it, or else just the last file.
func lastToName(files []outline, word string) object.Origin {
	for _, f := range slices.Backward(files) {
		if line := f.lines[word]; line > 0 {
			return object.Origin{File: f.file, Line: line}
		}
	}
	return object.Origin{File: files[len(files)-1].file}
}

// A valuesFile is one of --values.
type valuesFile struct {
	name          string
	before, after []byte
	beforeErr     error
}

func (r *reading) readValues(ctx context.Context) error {
	for _, typed := range r.Values {
		text, err := os.ReadFile(typed)
		if err == nil {
			text, err = tree.Decode(text)
		}
		if err != nil {
			return err
		}
		v := valuesFile{name: typed, before: text, after: text}
		if p, name, err := r.place(ctx, typed); err == nil && p.isBased(name) {
			v.before, v.beforeErr = p.before.ReadFile(name)
		}
		r.values = append(r.values, v)
	}
	return nil
}
