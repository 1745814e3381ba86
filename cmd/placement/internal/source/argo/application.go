// Package argo follows Argo CD's Applications and ApplicationSets as its controllers do.
package argo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
	"github.com/placement/placement/cmd/placement/internal/source/kustomize"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// The types that deploy others.
var (
	Application    = object.Type{Group: "argoproj.io", Kind: "Application"}
	ApplicationSet = object.Type{Group: "argoproj.io", Kind: "ApplicationSet"}
)

// InCluster is Argo CD's name for the cluster that it runs in.
const InCluster = "in-cluster"

type application struct {
	Project        string            `json:"project"`
	Source         json.RawMessage   `json:"source"`
	Sources        []json.RawMessage `json:"sources"`
	SourceHydrator struct {
		DrySource json.RawMessage `json:"drySource"`
	} `json:"sourceHydrator"`
	Destination struct {
		Name      string `json:"name"`
		Server    string `json:"server"`
		Namespace string `json:"namespace"`
	} `json:"destination"`
}

type source struct {
	RepoURL        string `json:"repoURL"`
	TargetRevision text   `json:"targetRevision"`
	Path           string `json:"path"`
	Chart          string `json:"chart"`
	Ref            string `json:"ref"`

	Helm      *helmOptions      `json:"helm"`
	Kustomize *kustomizeOptions `json:"kustomize"`
	Directory *directoryOptions `json:"directory"`
	Plugin    *struct{}         `json:"plugin"`

	written json.RawMessage
}

// A text is a string that users often leave unquoted, such as a version.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(t)) != nil {
		*t = text(data)
	}
	return nil
}

// A following is the work on one Application.
type following struct {
	*deploy.Job
	project, namespace string
	sources            []source
}

// FollowApplication renders an Application's sources.
func FollowApplication(ctx context.Context, j *deploy.Job) error {
	var whole struct {
		Spec application `json:"spec"`
	}
	if err := deploy.Decode(j.Object.JSON, &whole); err != nil {
		return err
	}
	spec := whole.Spec
	cluster := cmp.Or(spec.Destination.Name, spec.Destination.Server)
	if cluster == InCluster || strings.Contains(cluster, "://kubernetes.default") {
		cluster = ""
	}
	j.Cluster = &cluster

	f := following{Job: j, project: spec.Project, namespace: spec.Destination.Namespace}
	if len(spec.Sources) == 0 {
		if spec.Sources = []json.RawMessage{spec.Source}; spec.Source == nil {
			spec.Sources[0] = spec.SourceHydrator.DrySource
		}
	}
	for _, written := range spec.Sources {
		if written == nil {
			return lack.Errorf("it has no source")
		}
		s := source{written: written}
		if err := deploy.Decode(written, &s); err != nil {
			return err
		}
		f.sources = append(f.sources, s)
	}
	for _, s := range f.sources {
		earlier := j.Objects
		j.Objects = nil
		if err := j.Try(f.render(ctx, s)); err != nil {
			return err
		}
		j.Objects = append(without(earlier, j.Objects), j.Objects...)
	}
	return nil
}

// without drops the objects that a later source gives again.
func without(earlier, later []object.Object) []object.Object {
	given := map[string]bool{}
	for _, o := range later {
		given[o.Group+" "+o.String()] = o.Unrendered == nil && o.Metadata.Name != ""
	}
	return slices.DeleteFunc(earlier, func(o object.Object) bool { return given[o.Group+" "+o.String()] })
}

func (f following) render(ctx context.Context, s source) error {
	if s.Chart != "" || strings.HasPrefix(s.RepoURL, "oci://") && s.Directory == nil && s.Kustomize == nil {
		return f.renderRemoteChart(ctx, s)
	}
	if s.Path == "" && s.Ref != "" {
		return nil
	}
	dir := tree.Join(".", s.Path)
	files, err := f.Locate(ctx, "its source", s.RepoURL, string(s.TargetRevision), dir)
	if err != nil && s.Helm != nil && s.Plugin == nil {
		return f.install(ctx, s, nil, err, nil)
	} else if err != nil {
		return err
	}
	if s, err = f.override(s, files, dir); err != nil {
		return err
	}
	// Argo CD drops a tool's settings if they say nothing, as "directory: {recurse: false}" does.
	s.Helm, s.Kustomize, s.Directory = unlessZero(s.Helm), unlessZero(s.Kustomize), unlessZero(s.Directory)
	var objects []object.Object
	switch isPlain := s.Helm == nil && s.Kustomize == nil && s.Directory == nil; {
	case s.Plugin != nil:
		claim(files, dir)
		return &lack.Error{Reason: "a plugin renders it, and none is run", Remedy: "--render"}
	case files.Has(path.Join(dir, helm.ChartFile)) && (isPlain && kustomize.FileIn(files, dir) == "" || s.Helm != nil):
		chart, err := f.Charts.Local(files, dir)
		return f.install(ctx, s, chart, err, func(name string) ([]byte, error) { return files.ReadFile(tree.Join(dir, name)) })
	case s.Helm != nil:
		return fmt.Errorf("%s: it has no %s", files.Name(dir), helm.ChartFile)
	case s.Kustomize != nil || isPlain && kustomize.FileIn(files, dir) != "":
		objects, err = f.Build(ctx, files, dir, s.Kustomize.overlay(files, dir))
	default:
		objects, err = f.readDirectory(files, dir, s.Directory)
	}
	f.Objects = amend.Namespace(objects, f.namespace)
	return err
}

func unlessZero[T any](settings *T) *T {
	if settings == nil || reflect.ValueOf(*settings).IsZero() {
		return nil
	}
	return settings
}

// claim claims what a plugin would start from, so that the walk does not take it for manifests.
func claim(files *tree.Tree, dir string) {
	_ = files.Walk(dir, func(name string, file tree.File, err error) error {
		if err == nil && !file.IsDir && dir != "." {
			files.Claim(name)
		}
		return nil
	})
}

// override merges the files in which Argo CD's tools write back their changes.
func (f following) override(s source, files *tree.Tree, dir string) (source, error) {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + f.Object.Metadata.Name + ".yaml"} {
		patch, err := files.ReadFile(path.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return s, err
		}
		merged := source{written: s.written}
		if patch, err = object.ToJSON(patch); err == nil && string(patch) != "null" {
			merged.written, err = jsonpatch.MergePatch(s.written, patch)
		}
		if err == nil {
			err = deploy.Decode(merged.written, &merged)
		}
		if err != nil {
			return s, fmt.Errorf("%s: %w", files.Name(path.Join(dir, name)), err)
		}
		s.Helm, s.Kustomize, s.Directory, s.Plugin, s.written = merged.Helm, merged.Kustomize, merged.Directory, merged.Plugin, merged.written
	}
	return s, nil
}
