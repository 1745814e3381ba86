package declared

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/stated"
	"github.com/placement/placement/internal/syntax"
)

// AnyLabel is the entry of impact.Pool's UnknownLabels for every unstated key.
const AnyLabel = "*"

// A Group is some like nodes of a pool. Its methods build it.
type Group struct {
	impact.Pool

	// Offers holds one entry for each type of machine, or none if those are not
	// known. The given Nodes refine them, and the largest then fills in the amounts
	// that Allocatable does not list.
	Offers []Offer

	NoNVIDIA bool // none of its machines has a GPU of NVIDIA's, whatever Resources says

	SecretValues  []string // the keys of the labels whose values are derived from a secret
	SecretAmounts bool     // its size, its limits or what its nodes offer is
}

// An Offer bounds what a node of one type of machine can hold. Both lists are nil for
// a type that the tables lack.
type Offer struct {
	Type        string
	Least, Most corev1.ResourceList
}

// Clone returns a copy of g that may be changed, but for the amounts in its Offers.
func (g Group) Clone() Group {
	g.Labels, g.Requirements, g.Taints = maps.Clone(g.Labels), slices.Clone(g.Requirements), slices.Clone(g.Taints)
	g.Resources, g.UnknownLabels = slices.Clone(g.Resources), slices.Clone(g.UnknownLabels)
	g.Allocatable, g.MinAllocatable, g.Limits = maps.Clone(g.Allocatable), maps.Clone(g.MinAllocatable), maps.Clone(g.Limits)
	g.Offers, g.SecretValues = slices.Clone(g.Offers), slices.Clone(g.SecretValues)
	return g
}

// State gives every node a label. An empty value says nothing, and one that is
// unknown or that no label can have leaves the label unknown.
func (g *Group) State(key string, value setting.Text) { g.StateAny(key, setting.List(value)) }

// StateAny is State for a label that has one of some values on each node.
func (g *Group) StateAny(key string, s setting.Texts) {
	if s.Secret {
		g.SecretValues = append(g.SecretValues, key)
	}
	switch values := order.Set(s.Value); {
	case s.IsUnknown() || slices.ContainsFunc(values, func(v string) bool { return !syntax.IsValue(v) || object.IsPlaceholder(v) }):
		g.UnknownLabels = append(g.UnknownLabels, key)
	case len(values) == 1:
		g.Set(key, values[0])
	case len(values) > 1:
		g.Requirements = append(g.Requirements, placement.Requirement{Key: key, Operator: placement.OpIn, Values: values})
	}
}

// StateIf gives every node a label if the condition holds, and otherwise says that they lack it.
func (g *Group) StateIf(condition setting.Flag, key, value string) {
	if condition.Value || condition.IsUnknown() {
		g.State(key, setting.Derived(value, condition.Mark))
		return
	}
	if g.Lacks(key); condition.Secret {
		g.SecretValues = append(g.SecretValues, key)
	}
}

// Set gives every node a label that is no secret.
func (g *Group) Set(key, value string) {
	if g.Labels == nil {
		g.Labels = placement.Labels{}
	}
	g.Labels[key] = value
}

// Has says that every node has these labels, with some value.
func (g *Group) Has(keys ...string) {
	for _, key := range keys {
		g.Requirements = append(g.Requirements, placement.Requirement{Key: key, Operator: placement.OpExists})
	}
}

// Lacks says that no node has these labels.
func (g *Group) Lacks(keys ...string) {
	for _, key := range keys {
		g.Requirements = append(g.Requirements, placement.Requirement{Key: key, Operator: placement.OpDoesNotExist})
	}
}

// Forget removes what g states of a label.
func (g *Group) Forget(key string) {
	delete(g.Labels, key)
	g.Requirements = slices.DeleteFunc(g.Requirements, func(r placement.Requirement) bool { return r.Key == key })
}

// Stated returns what g states of a label, or nil.
func (g Group) Stated(key string) placement.Requirements {
	return stated.Of(g.Labels, g.Requirements, key)
}

// Values returns the values that a label can have, or nil if g does not list them.
func (g Group) Values(key string) []string {
	rs := g.Stated(key)
	for _, r := range rs {
		if r.Operator == placement.OpIn {
			values := order.Set(r.Values)
			if len(rs) == 1 {
				return values
			}
			return slices.DeleteFunc(values, func(v string) bool { return !rs.Matches(placement.Labels{key: v}) })
		}
	}
	return nil
}

// Keys returns the labels of which g states something, sorted.
func (g Group) Keys() []string { return stated.Keys(g.Labels, g.Requirements) }
