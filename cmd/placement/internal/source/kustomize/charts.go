package kustomize

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/pull"
)

// inflate renders a kustomization's helmCharts, for which Kustomize would run
// helm, and returns them as resources.
func (s *screening) inflate(k *types.Kustomization) (resources []string) {
	chartHome := types.HelmDefaultHome
	if k.HelmGlobals != nil {
		chartHome = cmp.Or(k.HelmGlobals.ChartHome, chartHome)
	}
	for _, c := range k.HelmCharts {
		ownNamespace := c.Namespace != ""
		c.Namespace = cmp.Or(c.Namespace, k.Namespace)
		text, err := s.render(c, chartHome)
		if err == nil && ownNamespace {
			text, err = keepNamespaces(text)
		}
		if err != nil {
			err = fmt.Errorf("chart %s: %w", c.Name, err)
		}
		if s.check(c.Name, amend.NoDoubt, err) && text != nil {
			resources = append(resources, s.make(s.dir, text, s.originOf("name: "+c.Name)))
		}
	}
	k.HelmCharts, k.HelmGlobals = nil, nil
	return resources
}

// keepNamespaces annotates resources so that no kustomization's namespace replaces theirs.
func keepNamespaces(text []byte) (annotated []byte, err error) {
	resources, err := factory.SliceFromBytes(text)
	for _, r := range resources {
		err = cmp.Or(err, r.PipeE(yaml.SetAnnotation(konfig.HelmGeneratedAnnotation, "true")))
		annotated = append(annotated, "---\n"+r.MustString()...)
	}
	return annotated, err
}

func (s *screening) render(c types.HelmChart, chartHome string) (text []byte, err error) {
	values, err := s.values(c)
	if err != nil {
		return nil, err
	}
	chart, err := s.chart(c, chartHome)
	rendered := helm.Rendered{Lack: lack.In(err), Values: values.Tree}
	if err == nil {
		rendered, err = chart.Render(s.ctx, helm.Release{
			Name: cmp.Or(c.ReleaseName, "release-name"), Namespace: cmp.Or(c.Namespace, "default"), Values: values, APIs: c.ApiVersions,
		})
	}
	if rendered.Lack != nil {
		release := object.Object{
			Type:     object.Type{Group: "kustomize.config.k8s.io", Kind: "HelmChart"},
			Metadata: object.Metadata{Name: cmp.Or(c.ReleaseName, c.Name), Namespace: c.Namespace}, Origin: s.originOf("name: " + c.Name),
		}
		s.aside, err = append(s.aside, helm.Unrendered(release, rendered.Values, rendered.Lack)), nil
	}
	s.doubt = max(s.doubt, values.Doubt)
	for _, o := range rendered.Objects {
		if o.Metadata.Name != "" { // Kustomize takes no other
			text = fmt.Appendf(text, "---\n%s\n", o.JSON)
		} else {
			o.Origin = s.originOf("name: " + c.Name)
			s.aside = append(s.aside, o)
		}
	}
	return text, err
}

// chart takes the copy that Kustomize keeps in the charts' home, if there is one.
func (s *screening) chart(c types.HelmChart, chartHome string) (*helm.Chart, error) {
	if c.Repo != "" && c.Version != "" {
		chartHome = path.Join(chartHome, c.Name+"-"+c.Version)
	}
	m, dir := s.mountOf(s.pathOf(path.Join(chartHome, c.Name)))
	if c.Repo == "" || m.files.Has(dir) {
		return s.Charts.Local(m.files, dir)
	}
	return s.Charts.Remote(pull.Chart{Repository: c.Repo, Name: c.Name, Version: c.Version})
}

func (s *screening) values(c types.HelmChart) (values helm.Values, err error) {
	file := func(entry string) []byte {
		if entry == "" {
			return nil
		}
		if entry = s.oneFile(entry, amend.MayOverride); entry == "" {
			return nil
		}
		text, _ := s.read(s.pathOf(entry)) // which records a fault
		return text
	}
	layers := [][]byte{file(c.ValuesFile), amend.Encode(c.ValuesInline)}
	switch {
	case c.ValuesMerge == "merge":
		slices.Reverse(layers)
	case c.ValuesMerge == "replace" && len(c.ValuesInline) > 0:
		layers = layers[1:]
	}
	for _, entry := range c.AdditionalValuesFiles {
		layers = append(layers, file(entry))
	}
	for _, text := range layers {
		if err := values.Merge(text); err != nil {
			return values, err
		}
	}
	return values, nil
}
