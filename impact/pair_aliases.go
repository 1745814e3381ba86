package impact

import (
	"maps"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/wellknown"
)

// The old label keys, and the storage drivers' keys for the zone, have the value of
// a stable key. Unless a group is Complete, we keep that value under the stable key
// alone. Otherwise a pod could want one zone, its volume another, and both be content.

// withStableKeys returns p without what it says under another key than the stable
// one, wherever that is the same or all that it says. Its labels, requirements and nodes are copies.
func withStableKeys(p Pool) Pool {
	p.Labels, p.Requirements, p.Nodes = maps.Clone(p.Labels), slices.Clone(p.Requirements), slices.Clone(p.Nodes)
	if p.Complete {
		return p
	}
	stated := groupBy(append(requirementsOf(&placement.Selector{MatchLabels: p.Labels}), p.Requirements...), keyOf)
	for _, key := range slices.Sorted(maps.Keys(stated)) {
		stable := wellknown.Stable(key)
		if stable == key || slices.Contains(p.UnknownLabels, stable) {
			continue
		}
		if valuesOf(stated[key]).Admits("", false) || stated[stable] != nil && !sameValues(stated[key], stated[stable]) {
			continue
		}
		stated[stable] = stated[key]
		if value, fixed := p.Labels[key]; fixed {
			p.Labels[stable] = value
			delete(p.Labels, key)
		}
		for i := range p.Requirements {
			if p.Requirements[i].Key == key {
				p.Requirements[i].Key = stable
			}
		}
	}
	return p
}

// keyFor returns the key under which g holds the value of a label.
func (g *nodeGroup) keyFor(key string) string {
	stable := wellknown.Stable(key)
	if stable == key || g.Complete || g.states(key) || slices.Contains(g.UnknownLabels, key) {
		return key
	}
	return stable
}

// holdsApart reports whether g has separate values for the keys that c joins.
func (g *nodeGroup) holdsApart(c *clause) bool {
	return slices.ContainsFunc(c.parts, func(part *clause) bool { return g.keyFor(part.key) != c.key })
}
