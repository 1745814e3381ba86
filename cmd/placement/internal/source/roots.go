package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/argo"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/flux"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
	"github.com/placement/placement/cmd/placement/internal/source/kustomize"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/terraform"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// followers are by the type of object that they follow.
var followers = map[object.Type]deploy.Follower{
	flux.Kustomization:  flux.FollowKustomization,
	flux.HelmRelease:    flux.FollowRelease,
	argo.Application:    argo.FollowApplication,
	argo.ApplicationSet: argo.FollowSet,
	terraform.Release:   terraform.Follow,
}

// isReferable reports whether a follower may look up objects of a type.
func isReferable(t object.Type) bool {
	return t == deploy.ConfigMap || t == deploy.Secret || t == helm.CRD || flux.IsSource(t)
}

// isConsumed reports whether objects of a type are of no use to the sink.
func isConsumed(t object.Type) bool {
	return followers[t] != nil || t == deploy.Secret || flux.IsSource(t)
}

// asObject returns what stands for a root in its job.
func (f root) asObject() object.Object {
	if f.kind == followedRoot {
		return f.object
	}
	name := f.files.Name(f.path)
	return object.Object{Type: object.Type{Kind: string(f.kind)}, Metadata: object.Metadata{Name: name}, Origin: object.Origin{File: f.file.Name}}
}

// readRoot is the follower of a root. The job's files are the root's own.
func (r *reading) readRoot(ctx context.Context, j *deploy.Job, f root, side object.Sides) (err error) {
	switch f.kind {
	case kustomizationRoot:
		if !kustomize.IsComponent(f.files, kustomize.FileIn(f.files, f.path)) {
			j.Objects, err = j.Build(ctx, j.Files, f.path, kustomize.Overlay{})
			j.Objects = amend.Namespace(j.Objects, "")
		} else if f.isTyped {
			err = errors.New("it is a Component; give a kustomization that uses it")
		}
		return err
	case chartRoot:
		return r.readChart(ctx, j, f, side)
	case foreignRoot:
		return &lack.Error{Reason: "its tool is not built in", Remedy: "--render"}
	}
	if f.isTyped {
		j.Objects, err = j.Manifests.Typed(f.files, f.path)
	} else {
		j.Objects, err = j.Manifests.Found(f.files, f.path)
	}
	return err
}

// readChart renders a chart that nothing deploys.
func (r *reading) readChart(ctx context.Context, j *deploy.Job, f root, side object.Sides) error {
	chart, err := j.Charts.Local(j.Files, f.path)
	if err != nil || chart.IsLibrary() {
		return err
	}
	release := helm.Release{Name: chart.Name(), Namespace: "default", IsBare: !f.hasValues}
	var origin object.Origin
	if f.hasValues {
		for _, v := range r.values {
			text := v.after
			if side == object.Before && f.input == object.FromArgument {
				if text = v.before; errors.Is(v.beforeErr, fs.ErrNotExist) && len(r.values) > 1 {
					continue // it is new, and the others were all that the release had
				} else if v.beforeErr != nil {
					return v.beforeErr
				}
			}
			if err := release.Values.Merge(text); err != nil {
				return fmt.Errorf("%s: %w", v.name, err)
			}
			origin.File = v.name
		}
	}
	objects, err := j.Install(ctx, release, chart, nil)
	for _, o := range release.Values.Doubt.Apply(objects) {
		template := o.Origin.File
		if o.Origin = origin; origin.File == "" {
			// What a packed dependency renders can only be changed through the values.
			for _, name := range []string{template, "values.yaml"} {
				if file, err := j.Files.Stat(path.Join(f.path, name)); err == nil && !file.IsDir && o.Origin.File == "" {
					o.Origin.File = file.Name
				}
			}
		}
		j.Objects = append(j.Objects, o)
	}
	return err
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

// isOfPools reports whether an object declares pools, and cannot be a kustomization's resource.
func isOfPools(o object.Object) bool {
	return o.Type == object.PoolList || strings.HasSuffix(o.Group, "eksctl.io")
}
