package flux

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

const sourceGroup = "source.toolkit.fluxcd.io"

// bootstrap is the name of the source that installing Flux creates, often from outside the repository.
const bootstrap = "flux-system"

type reference struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

func (r reference) in(namespace string) reference {
	r.Namespace = cmp.Or(r.Namespace, namespace)
	return r
}

// A source is the spec of a GitRepository, an OCIRepository, a HelmRepository or a Bucket.
type source struct {
	URL      string `json:"url"`
	Insecure bool   `json:"insecure"`
	Ignore   string `json:"ignore"`
	Ref      struct {
		Branch string `json:"branch"`
		Tag    string `json:"tag"`
		SemVer string `json:"semver"`
		Name   string `json:"name"`
		Commit string `json:"commit"`
		Digest string `json:"digest"`
	} `json:"ref"`
	Include []struct {
		Repository reference `json:"repository"`
		FromPath   string    `json:"fromPath"`
		ToPath     string    `json:"toPath"`
	} `json:"include"`
}

func find[T any](c deploy.Catalog, r reference) (spec T, found bool, err error) {
	candidates := c.Find(object.Type{Group: sourceGroup, Kind: r.Kind}, r.Namespace, r.Name)
	if r.Name == "" || len(candidates) == 0 {
		return spec, false, nil
	}
	if candidates[0].Secret.At("spec").Any() {
		return spec, true, lack.Errorf("%s %s holds a secret", r.Kind, r.Name)
	}
	spec, err = specOf[T](candidates[0])
	return spec, true, err
}

func (r reference) missing() error {
	return lack.Errorf("its source, %s %s, is not at hand", r.Kind, r.Name)
}

// AwaitsSource reports whether a Kustomization's source is not in a catalog, and may yet be deployed by another.
func AwaitsSource(o object.Object, c deploy.Catalog) bool {
	spec, _ := specOf[kustomization](o)
	r := spec.SourceRef.in(o.Metadata.Namespace)
	if r.Kind == externalArtifact {
		_, _, found := findArtifact(c, r)
		return !found
	}
	_, found, _ := find[source](c, r)
	return !found && r.Name != bootstrap
}

// maxSourceDepth limits sources that are made of others.
const maxSourceDepth = 4

// An artifact is the files of a source.
type artifact struct {
	*tree.Tree
	ignore string // rules, as in .gitignore
}

// locate returns the files of a source that must have a path. what names the path, as in "its chart".
func locate(ctx context.Context, j *deploy.Job, what string, r reference, name string, depth int) (a artifact, err error) {
	if depth > maxSourceDepth {
		return a, lack.Errorf("its source is made of others, deeper than the limit of %d", maxSourceDepth)
	}
	if r.Kind == externalArtifact {
		if generator, copies, found := findArtifact(j, r); found {
			if a.Tree, err = assemble(ctx, j, what, generator, copies, depth); err != nil {
				return a, err
			}
			return a, deploy.Require(a.Tree, name)
		}
	}
	s, found, err := find[source](j, r)
	switch {
	case err != nil:
		return a, err
	// Every repository has a top, so that path says nothing of which one is meant.
	case !found && (!j.Files.Has(name) || name == "." && r.Name != bootstrap):
		if r.Name == bootstrap {
			return a, deploy.Require(j.Files, name)
		}
		return a, r.missing()
	case r.Kind != "GitRepository" && !j.Is(s.URL):
		return a, lack.Errorf("%s is in %s %s, which is not downloaded", what, r.Kind, r.Name)
	}
	if s.Ref.Tag != "" {
		s.Ref.Tag = "refs/tags/" + s.Ref.Tag
	}
	revision := cmp.Or(s.Ref.Commit, s.Ref.Name, s.Ref.SemVer, s.Ref.Tag, s.Ref.Branch)
	if a.ignore = s.Ignore; len(s.Include) == 0 {
		a.Tree, err = j.Locate(ctx, what, s.URL, revision, name)
		return a, err
	}
	if a.Tree, err = j.Locate(ctx, what, s.URL, revision, "."); err != nil {
		return a, err
	}
	if a.Tree, err = include(ctx, j, what, r, s, a.Tree, name, depth); err != nil {
		return a, err
	}
	return a, deploy.Require(a.Tree, name)
}

// include adds to a GitRepository the folders that it takes from others. One that
// is not at hand is only missed by what needs it.
func include(ctx context.Context, j *deploy.Job, what string, r reference, s source, own *tree.Tree, name string, depth int) (*tree.Tree, error) {
	files := map[string]tree.File{}
	copyAll(files, own, ".", func(name string) string { return name })
	for _, i := range s.Include {
		from, to := tree.Join(".", i.FromPath), tree.Join(".", cmp.Or(i.ToPath, i.Repository.Name))
		other, err := locate(ctx, j, what, reference{Kind: r.Kind, Name: i.Repository.Name, Namespace: r.Namespace}, from, depth+1)
		if err != nil {
			if !own.Has(name) || slices.Contains([]string{".", path.Dir(to)}, name) {
				return nil, err
			}
			continue
		}
		copyAll(files, other.Tree, from, func(name string) string { return path.Join(to, below(from, name)) })
	}
	return j.Files.Assemble(files), nil
}
