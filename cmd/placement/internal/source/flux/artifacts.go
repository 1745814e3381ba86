package flux

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

const externalArtifact = "ExternalArtifact"

var artifactGenerator = object.Type{Group: "source.extensions.fluxcd.io", Kind: "ArtifactGenerator"}

type generator struct {
	Sources []struct {
		Alias string `json:"alias"`
		reference
	} `json:"sources"`
	Artifacts []struct {
		Name string   `json:"name"`
		Copy []copyOp `json:"copy"`
	} `json:"artifacts"`

	namespace string
}

type copyOp struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	Exclude  []string `json:"exclude"`
	Strategy string   `json:"strategy"`
}

func findArtifact(c deploy.Catalog, r reference) (generator, []copyOp, bool) {
	for _, o := range c.Find(artifactGenerator, r.Namespace, "") {
		g, _ := specOf[generator](o) // one that is malformed makes no artifact
		g.namespace = o.Metadata.Namespace
		for _, a := range g.Artifacts {
			if a.Name == r.Name {
				return g, a.Copy, true
			}
		}
	}
	return generator{}, nil, false
}

// assemble makes an artifact as cp would: a pattern's matches keep their paths below
// its fixed part, and a folder or file goes into a target that ends with a slash.
func assemble(ctx context.Context, j *deploy.Job, what string, g generator, copies []copyOp, depth int) (*tree.Tree, error) {
	files := map[string]tree.File{}
	for _, c := range copies {
		if c.Strategy != "" && c.Strategy != "Overwrite" {
			return nil, lack.Errorf("its artifact is made with the strategy %s, which is not followed", c.Strategy)
		}
		alias, pattern, _ := strings.Cut(strings.TrimPrefix(c.From, "@"), "/")
		var r reference
		for _, s := range g.Sources {
			if s.Alias == alias {
				r = s.in(g.namespace)
			}
		}
		pattern = tree.Join(".", pattern)
		from, isPattern := pattern, strings.ContainsAny(pattern, "*?[{")
		if isPattern {
			from, _ = doublestar.SplitPattern(pattern)
		}
		a, err := locate(ctx, j, what, r, from, depth+1)
		if err != nil {
			return nil, err
		}
		to := tree.Join(".", strings.TrimPrefix(c.To, "@artifact"))
		if f, _ := a.Stat(from); !isPattern && (f.IsDir || strings.HasSuffix(c.To, "/")) {
			to = path.Join(to, path.Base(from))
		}
		copyAll(files, a.Tree, from, func(name string) string {
			excludes := func(pattern string) bool {
				return matches(pattern, name) || matches(pattern, below(from, name)) || matches(pattern, path.Base(name))
			}
			if isPattern && !matches(pattern, name) || slices.ContainsFunc(c.Exclude, excludes) {
				return ""
			}
			return path.Join(to, below(from, name))
		})
	}
	return j.Files.Assemble(files), nil
}

func matches(pattern, name string) bool {
	ok, _ := doublestar.Match(pattern, name) // a malformed one matches nothing
	return ok
}

// below returns a path from a folder that holds it.
func below(dir, name string) string {
	if name == dir {
		return "."
	}
	return strings.TrimPrefix(name, dir+"/")
}

// copyAll adds each file at or below a path, hidden ones too, where target says, unless that is empty.
func copyAll(files map[string]tree.File, t *tree.Tree, name string, target func(name string) string) {
	f, err := t.Stat(name)
	switch {
	case err != nil || f.IsDir && f.IsLink:
	case f.IsDir:
		names, _ := t.List(name) // what cannot be listed is missed by whatever needs it
		for _, inner := range names {
			copyAll(files, t, inner, target)
		}
	case target(name) != "":
		files[target(name)] = f
	}
}
