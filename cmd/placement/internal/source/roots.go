package source

import (
	"context"
	"errors"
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

// isOfPools reports whether an object declares pools, and cannot be a kustomization's resource.
func isOfPools(o object.Object) bool {
	return o.Type == object.PoolList || strings.HasSuffix(o.Group, "eksctl.io")
}
