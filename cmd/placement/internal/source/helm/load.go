// Package helm loads and renders charts with Helm's own library, from a tree and
// with no cluster. Equal inputs give equal objects.
package helm

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/ignore"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
	"github.com/placement/placement/cmd/placement/internal/source/pull"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// ChartFile is the file that makes a folder a chart.
const ChartFile = "Chart.yaml"

// The limits on a chart, with the dependencies that are not packed in it.
const (
	maxChartSize  = 100 << 20
	maxChartFiles = 50_000
	maxCharts     = 500
)

// A Loader loads each chart once.
type Loader struct {
	Pull *pull.Puller

	charts tree.Memo[*Chart]
}

// A Chart is a chart with its dependencies. It is safe for concurrent use.
type Chart struct {
	chart   *chart.Chart
	missing map[string]*lack.Error // by name, the dependencies for which an empty chart stands in

	crds    func() []object.Object
	texts   func() [][]byte
	groups  sync.Map // the answers of MayAskFor
	renders tree.Memo[Rendered]
}

// Name returns the chart's name.
func (c *Chart) Name() string { return c.chart.Name() }

// IsLibrary reports whether the chart only serves others.
func (c *Chart) IsLibrary() bool { return c.chart.Metadata.Type == "library" }

// File returns one of the chart's files.
func (c *Chart) File(name string) ([]byte, error) {
	for _, f := range c.chart.Raw {
		if f.Name == tree.Join(".", name) {
			return f.Data, nil
		}
	}
	return nil, fmt.Errorf("%s in chart %s: %w", name, c.Name(), fs.ErrNotExist)
}

// Glob returns the chart's files that match a pattern.
func (c *Chart) Glob(pattern string) (names []string) {
	for _, f := range c.chart.Raw {
		if matches, _ := doublestar.Match(pattern, f.Name); matches {
			names = append(names, f.Name)
		}
	}
	return names
}

// Local loads the chart in a folder or an archive.
func (l *Loader) Local(t *tree.Tree, name string) (*Chart, error) {
	return l.charts.Do(t, t.Name(name), func(t *tree.Tree) (*Chart, error) {
		load := l.begin(t)
		return load.finish(load.local(name))
	})
}

// Remote downloads and loads a chart.
func (l *Loader) Remote(ref pull.Chart) (*Chart, error) {
	return l.charts.Do(tree.Empty, fmt.Sprintf("%#v", ref), func(t *tree.Tree) (*Chart, error) {
		load := l.begin(t)
		return load.finish(load.remote("its chart", ref))
	})
}

// A loading is the work on one chart.
type loading struct {
	pull                *pull.Puller
	files               *tree.Tree
	missing             map[string]*lack.Error
	size, count, charts int
}

func (l *Loader) begin(t *tree.Tree) *loading {
	return &loading{pull: l.Pull, files: t, missing: map[string]*lack.Error{}}
}

func (l *loading) finish(loaded *chart.Chart, err error) (*Chart, error) {
	if err != nil {
		return nil, err
	}
	c := &Chart{chart: loaded, missing: l.missing}
	c.crds, c.texts = sync.OnceValue(c.readCRDs), sync.OnceValue(c.textsThatAskForAPIs)
	return c, nil
}

func (l *loading) remote(what string, ref pull.Chart) (*chart.Chart, error) {
	packed, err := l.pull.Chart(what, ref)
	if err != nil {
		return nil, err
	}
	c, err := unpack(packed)
	if err != nil {
		return nil, lack.Errorf("what was downloaded for %s is no chart: %v", what, err)
	}
	return c, nil
}

func unpack(packed []byte) (*chart.Chart, error) {
	files, err := archive.LoadArchiveFiles(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return fromFiles(files)
}

func fromFiles(files []*archive.BufferedFile) (*chart.Chart, error) {
	for _, f := range files {
		if slices.Contains([]string{ChartFile, "Chart.lock", "values.yaml", "requirements.yaml", "requirements.lock"}, path.Base(f.Name)) {
			if err := limit.Aliases(f.Data); err != nil {
				return nil, fmt.Errorf("%s: %w", f.Name, err)
			}
		}
	}
	return loader.LoadFiles(files)
}

func (l *loading) local(name string) (*chart.Chart, error) {
	if l.charts++; l.charts > maxCharts {
		return nil, fmt.Errorf("it depends on itself, or on more than the limit of %d charts", maxCharts)
	}
	f, err := l.files.Stat(name)
	if err != nil {
		return nil, err
	}
	if !f.IsDir {
		packed, err := l.files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		return unpack(packed)
	}
	rules := ignore.Empty()
	if text, err := l.files.ReadFile(path.Join(name, ignore.HelmIgnore)); err == nil {
		if rules, err = ignore.Parse(bytes.NewReader(text)); err != nil {
			return nil, fmt.Errorf("%s: %w", ignore.HelmIgnore, err)
		}
	}
	rules.AddDefaults()
	files, err := l.read(name, ".", rules, []string{f.Path})
	if err != nil {
		return nil, err
	}
	c, err := fromFiles(files)
	if err != nil {
		return nil, err
	}
	return c, l.addDependencies(c, f.Path)
}

// read returns the files below a folder of a chart. within are the folders that lead to it, after links.
func (l *loading) read(top, dir string, rules *ignore.Rules, within []string) (files []*archive.BufferedFile, err error) {
	names, err := l.files.List(path.Join(top, dir))
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		inChart := path.Join(dir, path.Base(name))
		f, err := l.files.Stat(name)
		switch l.count++; {
		case rules.Ignore(inChart, kind{isDir: f.IsDir}) || errors.Is(err, tree.ErrIrregular) || f.IsDir && slices.Contains(within, f.Path):
		case f.Excluded && (err != nil || strings.HasPrefix(inChart, "templates/")):
		case err != nil:
			return nil, err
		case l.size+int(f.Size) > maxChartSize || l.count > maxChartFiles:
			return nil, fmt.Errorf("it is past the limit of %d MiB or %d files", maxChartSize>>20, maxChartFiles)
		case f.IsDir:
			inner, err := l.read(top, inChart, rules, append(within, f.Path))
			if err != nil {
				return nil, err
			}
			files = append(files, inner...)
		default:
			data, err := l.files.ReadFile(name)
			if err != nil {
				return nil, err
			}
			l.size, files = l.size+len(data), append(files, &archive.BufferedFile{Name: inChart, Data: data})
		}
	}
	return files, nil
}

// kind is all that .helmignore's rules ask of a file.
type kind struct {
	os.FileInfo
	isDir bool
}

func (k kind) IsDir() bool { return k.isDir }

// addDependencies does what "helm dependency build" does, in memory.
func (l *loading) addDependencies(c *chart.Chart, dir string) error {
	packed := slices.Clone(c.Dependencies())
	for _, sub := range packed {
		if inner := path.Join(dir, "charts", sub.Name()); l.files.Has(path.Join(inner, ChartFile)) {
			if err := l.addDependencies(sub, inner); err != nil {
				return err
			}
		}
	}
	for _, d := range c.Metadata.Dependencies {
		if slices.ContainsFunc(packed, func(sub *chart.Chart) bool { return sub.Name() == d.Name }) {
			continue
		}
		sub, err := l.dependency(c, d, dir)
		if missing := lack.In(err); missing != nil {
			l.missing[d.Name] = missing
			sub = &chart.Chart{Metadata: &chart.Metadata{Name: d.Name, Version: "0.0.0", Annotations: map[string]string{standIn: d.Name}}}
			d.Version = sub.Metadata.Version
		} else if err != nil {
			return err
		}
		// Aliases share one chart.
		if !slices.ContainsFunc(c.Dependencies(), func(other *chart.Chart) bool {
			return other.Name() == sub.Name() && other.Metadata.Version == sub.Metadata.Version
		}) {
			c.AddDependency(sub)
		}
	}
	return nil
}

// standIn annotates the empty chart that stands in for a dependency, with its name.
const standIn = "(missing)"

func (l *loading) dependency(c *chart.Chart, d *chart.Dependency, dir string) (*chart.Chart, error) {
	if relative, ok := strings.CutPrefix(d.Repository, "file://"); ok {
		return l.local(path.Join(dir, relative))
	}
	if d.Repository == "" {
		return nil, lack.Errorf("the chart's dependency %s is not in its folder charts", d.Name)
	}
	return l.remote("the chart's dependency "+d.Name, pull.Chart{Repository: d.Repository, Name: d.Name, Version: locked(c, d)})
}

// locked returns the version of a dependency that Chart.lock names, or else its range.
func locked(c *chart.Chart, d *chart.Dependency) string {
	if c.Lock != nil {
		for _, pinned := range c.Lock.Dependencies {
			if pinned != nil && pinned.Name == d.Name && chartutil.IsCompatibleRange(d.Version, pinned.Version) {
				return pinned.Version
			}
		}
	}
	return d.Version
}
