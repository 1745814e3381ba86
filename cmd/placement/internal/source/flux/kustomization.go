package flux

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/kustomize"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

type kustomization struct {
	Path       string     `json:"path"`
	SourceRef  reference  `json:"sourceRef"`
	Suspend    bool       `json:"suspend"`
	KubeConfig kubeConfig `json:"kubeConfig"`

	TargetNamespace         string     `json:"targetNamespace"`
	NamePrefix              string     `json:"namePrefix"`
	NameSuffix              string     `json:"nameSuffix"`
	Components              []string   `json:"components"`
	IgnoreMissingComponents bool       `json:"ignoreMissingComponents"`
	PostBuild               *postBuild `json:"postBuild"`
	patches
}

// patches are those of a Kustomization or a post-renderer, with the fields of the beta versions.
type patches struct {
	Patches         []kustomize.Patch `json:"patches"`
	StrategicMerges []any             `json:"patchesStrategicMerge"`
	JSON6902        []map[string]any  `json:"patchesJson6902"`
}

func (p patches) all() (all []kustomize.Patch) {
	for _, merge := range p.StrategicMerges {
		all = append(all, kustomize.Patch{Patch: string(amend.Encode(merge))})
	}
	all = append(all, p.Patches...)
	for _, written := range p.JSON6902 {
		patch := kustomize.Patch{Patch: string(amend.Encode(written["patch"]))}
		_ = json.Unmarshal(amend.Encode(written["target"]), &patch.Target) // Kustomize refuses one that has none
		all = append(all, patch)
	}
	return all
}

// FollowKustomization builds what a Kustomization deploys.
func FollowKustomization(ctx context.Context, j *deploy.Job) error {
	spec, err := specOf[kustomization](j.Object)
	if err != nil {
		return err
	}
	spec.KubeConfig.direct(j)
	objects, err := spec.build(ctx, j)
	if spec.Suspend { // it is built all the same, so that the walk leaves its files alone
		j.Unread = nil
		return errSuspended
	}
	if err == nil && spec.PostBuild != nil {
		objects, err = spec.PostBuild.apply(j, objects)
	}
	j.Objects = amend.Namespace(objects, "")
	return err
}

func (k kustomization) build(ctx context.Context, j *deploy.Job) ([]object.Object, error) {
	dir := tree.Join(".", k.Path)
	a, err := locate(ctx, j, "its path", k.SourceRef.in(j.Object.Metadata.Namespace), dir, 0)
	if err != nil {
		return nil, err
	}
	overlay := kustomize.Overlay{Namespace: k.TargetNamespace, NamePrefix: k.NamePrefix, NameSuffix: k.NameSuffix, Patches: k.all(), IsLax: true}
	for _, component := range k.Components {
		if !k.IgnoreMissingComponents || a.Has(path.Join(dir, component)) {
			overlay.Components = append(overlay.Components, component)
		}
	}
	if kustomize.FileIn(a.Tree, dir) == "" {
		if overlay.Resources, err = scan(j, a, dir); err != nil {
			return nil, err
		}
	}
	return j.Build(ctx, a.Tree, dir, overlay)
}

// scan lists the resources of the kustomization that Flux writes for a folder with
// none: each kustomization below it, and the manifests outside of those.
func scan(j *deploy.Job, a artifact, dir string) ([]string, error) {
	resources, ignored := []string{}, a.ignored()
	err := a.Walk(dir, func(name string, f tree.File, err error) error {
		switch file := kustomize.FileIn(a.Tree, name); {
		case tree.IsSkipped(err) || f.IsDir && f.IsLink:
		case err != nil:
			return err
		case f.IsDir && file != "" && !ignored(file):
			if !kustomize.IsComponent(a.Tree, file) {
				resources = append(resources, below(dir, name))
			}
			return fs.SkipDir
		case !f.IsDir && (path.Ext(name) == ".yaml" || path.Ext(name) == ".yml") && !ignored(name):
			objects, err := j.Manifests.Found(a.Tree, name)
			if why := lack.In(err); why != nil {
				j.Unread = append(j.Unread, object.Unread{Kind: "file", Name: f.Name, Reason: why.Reason, Remedy: why.Remedy})
			} else if err != nil {
				return err
			}
			if slices.ContainsFunc(objects, func(o object.Object) bool { return o.Metadata.Name != "" }) {
				resources = append(resources, below(dir, name))
			}
		}
		return nil
	})
	return resources, err
}

// ignored returns the test of spec.ignore and the .sourceignore at the top, in which the last rule that matches decides.
func (a artifact) ignored() func(name string) bool {
	file, _ := a.ReadFile(".sourceignore")
	rules := strings.Split(string(file)+"\n"+a.ignore, "\n")
	return func(name string) (ignored bool) {
		for _, rule := range rules {
			rule, keeps := strings.CutPrefix(strings.TrimSpace(rule), "!")
			if rule == "" || rule[0] == '#' {
				continue
			}
			pattern := strings.TrimSuffix(rule, "/")
			if !strings.Contains(pattern, "/") {
				pattern = "**/" + pattern
			}
			if pattern = cmp.Or(strings.TrimPrefix(pattern, "/"), "*"); matches(pattern, name) || matches(pattern+"/**", name) {
				ignored = !keeps
			}
		}
		return ignored
	}
}
