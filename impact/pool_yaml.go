package impact

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/syntax"
)

// yamlPool is a Pool as the YAML libraries can hold it. By themselves they write
// a nil list as [], and a Quantity without its number.
type yamlPool struct {
	Name          string                 `yaml:"name"`
	Labels        placement.Labels       `yaml:"labels,omitempty"`
	Requirements  placement.Requirements `yaml:"requirements,omitempty"`
	Taints        placement.Taints       `yaml:"taints,omitempty"`
	Resources     *[]string              `yaml:"resources"`
	MaxNodes      int                    `yaml:"maxNodes,omitempty"`
	Complete      bool                   `yaml:"complete,omitempty"`
	Allocatable   map[string]string      `yaml:"allocatable,omitempty"`
	UnknownLabels []string               `yaml:"unknownLabels,omitempty"`
	UnknownTaints bool                   `yaml:"unknownTaints,omitempty"`
	Replaced      bool                   `yaml:"replaced,omitempty"`
}

// MarshalYAML writes what JSON does, for yaml.v2, yaml.v3 and goccy/go-yaml.
func (p Pool) MarshalYAML() (any, error) { return p.yaml(), nil }

func (p *Pool) yaml() yamlPool {
	y := yamlPool{
		p.Name, maps.Clone(p.Labels), p.Requirements.DeepCopy(), slices.Clone(p.Taints), nil, p.MaxNodes, p.Complete,
		map[string]string{}, slices.Clone(p.UnknownLabels), p.UnknownTaints, p.Replaced,
	}
	if resources := slices.Clone(p.Resources); resources != nil {
		y.Resources = &resources
	}
	for name, q := range p.Allocatable {
		y.Allocatable[string(name)] = q.String()
	}
	return y
}

// UnmarshalYAML reads what [Pool.MarshalYAML] writes. A field that the YAML
// lacks keeps its value.
func (p *Pool) UnmarshalYAML(fill func(any) error) error {
	y := p.yaml()
	if err := fill(&y); err != nil {
		return err
	}
	var allocatable corev1.ResourceList
	for _, name := range slices.Sorted(maps.Keys(y.Allocatable)) {
		q, err := resource.ParseQuantity(y.Allocatable[name])
		if err != nil {
			return placement.Problems{{
				Path: placement.Path{{Field: "allocatable"}}, Kind: placement.KindInvalid, Value: y.Allocatable[name],
				Detail: "want an amount of " + syntax.Word(name) + ", such as 4, 500m or 16Gi",
			}}
		}
		if allocatable == nil {
			allocatable = corev1.ResourceList{}
		}
		allocatable[corev1.ResourceName(name)] = q
	}
	*p = Pool{
		Name: y.Name, Labels: y.Labels, Requirements: y.Requirements, Taints: y.Taints, Resources: valueOr(y.Resources, nil),
		MaxNodes: y.MaxNodes, Complete: y.Complete, Allocatable: allocatable,
		UnknownLabels: y.UnknownLabels, UnknownTaints: y.UnknownTaints, Replaced: y.Replaced,
	}
	return nil
}
