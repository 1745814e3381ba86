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
	Name           string                 `yaml:"name"`
	Labels         placement.Labels       `yaml:"labels,omitempty"`
	Requirements   placement.Requirements `yaml:"requirements,omitempty"`
	Taints         placement.Taints       `yaml:"taints,omitempty"`
	Resources      *[]string              `yaml:"resources"`
	MaxNodes       int                    `yaml:"maxNodes,omitempty"`
	Balanced       bool                   `yaml:"balanced,omitempty"`
	Complete       bool                   `yaml:"complete,omitempty"`
	Allocatable    yamlAmounts            `yaml:"allocatable,omitempty"`
	UnknownLabels  []string               `yaml:"unknownLabels,omitempty"`
	UnknownTaints  bool                   `yaml:"unknownTaints,omitempty"`
	Replaced       bool                   `yaml:"replaced,omitempty"`
	SameUnknowns   bool                   `yaml:"sameUnknowns,omitempty"`
	MinAllocatable yamlAmounts            `yaml:"minAllocatable,omitempty"`
	Limits         yamlAmounts            `yaml:"limits,omitempty"`
	Nodes          []string               `yaml:"nodes,omitempty"`
	Drain          *Drain                 `yaml:"drain,omitempty"`
}

// MarshalYAML writes what JSON does, for yaml.v2, yaml.v3 and goccy/go-yaml.
func (p Pool) MarshalYAML() (any, error) { return p.yaml(), nil }

func (p *Pool) yaml() yamlPool {
	y := yamlPool{
		p.Name, maps.Clone(p.Labels), p.Requirements.DeepCopy(), slices.Clone(p.Taints), nil, p.MaxNodes, p.Balanced, p.Complete,
		yamlAmountsOf(p.Allocatable), slices.Clone(p.UnknownLabels), p.UnknownTaints, p.Replaced, p.SameUnknowns,
		yamlAmountsOf(p.MinAllocatable), yamlAmountsOf(p.Limits), slices.Clone(p.Nodes), nil,
	}
	if resources := slices.Clone(p.Resources); resources != nil {
		y.Resources = &resources
	}
	if p.Drain != nil {
		drain := *p.Drain
		drain.Nodes, y.Drain = slices.Clone(drain.Nodes), &drain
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
	var ps placement.Problems
	read := Pool{
		Name: y.Name, Labels: y.Labels, Requirements: y.Requirements, Taints: y.Taints, Resources: valueOr(y.Resources, nil),
		MaxNodes: y.MaxNodes, Balanced: y.Balanced, Complete: y.Complete, Allocatable: y.Allocatable.list("allocatable", &ps),
		UnknownLabels: y.UnknownLabels, UnknownTaints: y.UnknownTaints, Replaced: y.Replaced, SameUnknowns: y.SameUnknowns,
		MinAllocatable: y.MinAllocatable.list("minAllocatable", &ps), Limits: y.Limits.list("limits", &ps), Nodes: y.Nodes, Drain: y.Drain,
	}
	if ps == nil {
		*p = read
	}
	return ps.Err()
}

type yamlAmounts map[string]string

func yamlAmountsOf(list corev1.ResourceList) yamlAmounts {
	y := yamlAmounts{}
	for name, q := range list {
		y[string(name)] = q.String()
	}
	return y
}

// list parses the amounts of a field, and adds to ps those that are none.
func (y yamlAmounts) list(field string, ps *placement.Problems) (list corev1.ResourceList) {
	for _, name := range slices.Sorted(maps.Keys(y)) {
		q, err := resource.ParseQuantity(y[name])
		if err != nil {
			*ps = append(*ps, placement.Problem{
				Path: placement.Path{{Field: field}}, Kind: placement.KindInvalid, Value: y[name],
				Detail: "want an amount of " + syntax.Word(name) + ", such as 4, 500m or 16Gi",
			})
		}
		if list == nil {
			list = corev1.ResourceList{}
		}
		list[corev1.ResourceName(name)] = q
	}
	return list
}
