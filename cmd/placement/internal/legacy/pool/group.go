package pool

import (
	"maps"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/syntax"
)

// A group is one impact.Pool: some like nodes of a pool.

// CloneGroup returns a copy of g that may be changed.
func CloneGroup(g impact.Pool) impact.Pool {
	g.Labels, g.Requirements, g.Taints = maps.Clone(g.Labels), slices.Clone(g.Requirements), slices.Clone(g.Taints)
	g.Resources, g.UnknownLabels, g.Allocatable = slices.Clone(g.Resources), slices.Clone(g.UnknownLabels), maps.Clone(g.Allocatable)
	return g
}

// State says that each node of g has one of these values for a label. With no
// values it says nothing. One that no label can have, such as Unknown or a
// template's ${REGION}, leaves the label unknown.
func State(g *impact.Pool, key string, values ...string) {
	switch values = order.Set(values); {
	case len(values) == 0 || slices.Equal(values, []string{""}):
	case slices.ContainsFunc(values, func(v string) bool { return !syntax.IsValue(v) }):
		g.UnknownLabels = append(g.UnknownLabels, key)
	case len(values) == 1:
		SetLabel(g, key, values[0])
	default:
		g.Requirements = append(g.Requirements, placement.Requirement{Key: key, Operator: placement.OpIn, Values: values})
	}
}

// SetLabel gives every node of g a label.
func SetLabel(g *impact.Pool, key, value string) {
	if g.Labels == nil {
		g.Labels = placement.Labels{}
	}
	g.Labels[key] = value
}

// Has says that every node of g has these labels, with some value.
func Has(g *impact.Pool, keys ...string) {
	for _, key := range keys {
		g.Requirements = append(g.Requirements, placement.Requirement{Key: key, Operator: placement.OpExists})
	}
}

// Lacks says that no node of g has these labels.
func Lacks(g *impact.Pool, keys ...string) {
	for _, key := range keys {
		g.Requirements = append(g.Requirements, placement.Requirement{Key: key, Operator: placement.OpDoesNotExist})
	}
}

// Forget removes what g says of a label.
func Forget(g *impact.Pool, key string) {
	delete(g.Labels, key)
	g.Requirements = slices.DeleteFunc(g.Requirements, func(r placement.Requirement) bool { return r.Key == key })
}

// Stated returns what g says of a label, or nil.
func Stated(g impact.Pool, key string) (rs placement.Requirements) {
	if value, fixed := g.Labels[key]; fixed {
		return placement.Requirements{{Key: key, Operator: placement.OpIn, Values: []string{value}}}
	}
	for _, r := range g.Requirements {
		if r.Key == key {
			rs = append(rs, r)
		}
	}
	return rs
}

// Values returns the values that a label can have in g, or nil if g does not list them.
func Values(g impact.Pool, key string) []string {
	rs := Stated(g, key)
	for _, r := range rs {
		if r.Operator == placement.OpIn {
			return slices.DeleteFunc(order.Set(r.Values), func(v string) bool { return !rs.Matches(placement.Labels{key: v}) })
		}
	}
	return nil
}

// Keys returns the labels of which g says something, sorted.
func Keys(g impact.Pool) []string {
	keys := slices.Collect(maps.Keys(g.Labels))
	for _, r := range g.Requirements {
		keys = append(keys, r.Key)
	}
	return order.Set(keys)
}

// Resize gives the pool one group like g, of at most this many nodes.
func (p *Pool) Resize(g impact.Pool, size int) {
	p.Groups, p.SizeUnknown = nil, size == UnknownSize
	if size != 0 {
		g.MaxNodes = max(size, 0)
		p.Groups = []impact.Pool{g}
	}
}
