package flux

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
	"github.com/placement/placement/cmd/placement/internal/source/pull"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

type release struct {
	Chart struct {
		Spec chart `json:"spec"`
	} `json:"chart"`
	ChartRef *reference `json:"chartRef"`

	ReleaseName     string     `json:"releaseName"`
	TargetNamespace string     `json:"targetNamespace"`
	Suspend         bool       `json:"suspend"`
	KubeConfig      kubeConfig `json:"kubeConfig"`

	Values     json.RawMessage `json:"values"`
	ValuesFrom []valuesFrom    `json:"valuesFrom"`

	PostRenderers []struct {
		Kustomize patches `json:"kustomize"`
	} `json:"postRenderers"`
}

// A chart is the spec of a HelmChart.
type chart struct {
	Chart     string    `json:"chart"`
	Version   any       `json:"version"`
	SourceRef reference `json:"sourceRef"`

	ValuesFile               string   `json:"valuesFile"`
	ValuesFiles              []string `json:"valuesFiles"`
	IgnoreMissingValuesFiles bool     `json:"ignoreMissingValuesFiles"`
}

type valuesFrom struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	ValuesKey  string `json:"valuesKey"`
	TargetPath string `json:"targetPath"`
	Literal    bool   `json:"literal"`
	Optional   bool   `json:"optional"`
}

// FollowRelease renders a HelmRelease.
func FollowRelease(ctx context.Context, j *deploy.Job) error {
	spec, err := specOf[release](j.Object)
	if err != nil {
		return err
	}
	spec.KubeConfig.direct(j)
	r := helm.Release{Name: spec.name(j.Object.Metadata.Name), Namespace: cmp.Or(spec.TargetNamespace, j.Object.Metadata.Namespace, "default")}
	loaded, loadErr := spec.load(ctx, j, &r)
	if spec.Suspend { // its chart is loaded all the same, so that the walk leaves it alone
		return errSuspended
	}
	if err := spec.mergeValues(j, &r.Values); err != nil {
		return err
	}
	objects, err := j.Install(ctx, r, loaded, loadErr)
	if err != nil {
		return err
	}
	for _, renderer := range spec.PostRenderers {
		patches := renderer.Kustomize.all()
		if isPartial := len(objects) > 0 && objects[len(objects)-1].Unrendered != nil; isPartial && len(patches) > 0 {
			r.Values.Miss(amend.MayOverride)
		} else if objects, err = j.Kustomize.Patch(ctx, objects, patches); err != nil {
			return fmt.Errorf("its post-renderer: %w", err)
		}
	}
	j.Add(r, objects)
	return nil
}

func (r release) name(objectName string) string {
	name := cmp.Or(r.ReleaseName, strings.TrimPrefix(r.TargetNamespace+"-"+objectName, "-"))
	if len(name) > 53 {
		return fmt.Sprintf("%s-%.6x", name[:40], sha256.Sum256([]byte(name)))
	}
	return name
}

func (r release) load(ctx context.Context, j *deploy.Job, out *helm.Release) (*helm.Chart, error) {
	namespace := j.Object.Metadata.Namespace
	if r.ChartRef == nil {
		return r.Chart.Spec.load(ctx, j, namespace, out)
	}
	switch ref := r.ChartRef.in(namespace); ref.Kind {
	case "HelmChart":
		c, found, err := find[chart](j, ref)
		if err != nil || !found {
			return nil, cmp.Or(err, ref.missing())
		}
		return c.load(ctx, j, ref.Namespace, out)
	case externalArtifact:
		return chart{SourceRef: ref}.load(ctx, j, namespace, out)
	default:
		s, found, err := find[source](j, ref)
		if err != nil || !found {
			return nil, cmp.Or(err, ref.missing())
		}
		at := pull.Chart{Repository: s.URL, Version: cmp.Or(s.Ref.SemVer, s.Ref.Tag), PlainHTTP: s.Insecure}
		if s.Ref.Digest != "" {
			at.Repository, at.Version = s.URL+"@"+s.Ref.Digest, ""
		} else if s.Ref.SemVer == "" {
			at.Repository, at.Version = s.URL+":"+cmp.Or(s.Ref.Tag, "latest"), ""
		}
		return j.Charts.Remote(at)
	}
}

// load loads the chart, and gives the release the files that replace its values.yaml.
func (c chart) load(ctx context.Context, j *deploy.Job, namespace string, out *helm.Release) (loaded *helm.Chart, err error) {
	var read func(name string) ([]byte, error)
	if ref := c.SourceRef.in(namespace); ref.Kind == "HelmRepository" || c.Chart == "" && ref.Kind != externalArtifact {
		s, found, err := find[source](j, ref)
		if err != nil || !found {
			return nil, cmp.Or(err, ref.missing())
		}
		at := pull.Chart{Repository: s.URL, Name: c.Chart, PlainHTTP: s.Insecure}
		if c.Version != nil {
			at.Version = fmt.Sprint(c.Version)
		}
		if loaded, err = j.Charts.Remote(at); err != nil {
			return nil, err
		}
		read = loaded.File
	} else {
		a, err := locate(ctx, j, "its chart", ref, tree.Join(".", c.Chart), 0)
		if err != nil {
			return nil, err
		}
		if loaded, err = j.Charts.Local(a.Tree, chartIn(a.Tree, tree.Join(".", c.Chart))); err != nil {
			return nil, err
		}
		read = func(name string) ([]byte, error) { return a.ReadFile(tree.Join(".", name)) }
	}
	var defaults helm.Values
	for _, name := range append([]string{c.ValuesFile}, c.ValuesFiles...) {
		if name == "" {
			continue
		}
		text, err := read(name)
		switch {
		case object.IsPlaceholder(name):
			out.Values.Miss(amend.MayOverride)
		case errors.Is(err, fs.ErrNotExist) && c.IgnoreMissingValuesFiles:
		case err != nil:
			return nil, err
		default:
			if err := defaults.Merge(text); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	out.Defaults = defaults.Tree
	return loaded, nil
}

// chartIn finds the chart in an artifact that has it in its only folder, as an archive does.
func chartIn(t *tree.Tree, dir string) string {
	if names, _ := t.List(dir); dir == "." && len(names) == 1 && !t.Has(helm.ChartFile) {
		return names[0]
	}
	return dir
}

// mergeValues merges valuesFrom, then values, and then sets each targetPath.
func (r release) mergeValues(j *deploy.Job, values *helm.Values) error {
	var targeted []func() error
	for _, from := range r.ValuesFrom {
		entries, _ := j.Data(from.Kind, from.Name)
		text, found := entries[cmp.Or(from.ValuesKey, "values.yaml")]
		switch {
		case !found && from.Optional && entries != nil:
		case from.TargetPath != "":
			if !found {
				text = object.Placeholder
			}
			targeted = append(targeted, func() error { return from.set(values, text) })
		case !found || text == object.Placeholder:
			values.Miss(amend.MayTolerate)
			j.Note("What is not at hand in valuesFrom")
		default:
			if err := values.Merge([]byte(text)); err != nil {
				return fmt.Errorf("the values in %s %s: %w", from.Kind, from.Name, err)
			}
		}
	}
	if err := values.Merge(r.Values); err != nil {
		return fmt.Errorf("its values: %w", err)
	}
	for _, set := range targeted {
		if err := set(); err != nil {
			return err
		}
	}
	return nil
}

func (from valuesFrom) set(values *helm.Values, text string) error {
	switch quotedBy := func(quote string) bool { return strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) }; {
	case from.Literal:
		return values.Set(helm.Literal, from.TargetPath, text)
	case quotedBy(`"`) || quotedBy("'"):
		return values.Set(helm.String, from.TargetPath, strings.Trim(text, `"'`))
	}
	return values.Set(helm.Typed, from.TargetPath, text)
}
