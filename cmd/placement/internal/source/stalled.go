package source

import (
	"slices"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// stalled returns the nodes before the change whose objects stay as they are, since
// what deploys them can no longer be read. Being suspended deletes nothing.
func stalled(before, after *graph) map[*node]bool {
	now := map[string]*node{}
	for _, n := range after.nodes {
		if other := now[n.key()]; other == nil || n.coverage() > other.coverage() {
			now[n.key()] = n
		}
	}
	stays := map[*node]bool{}
	for _, n := range before.nodes {
		if later := now[n.key()]; later == nil {
			stays[n] = stays[n.parent]
		} else if later.coverage() < n.coverage() {
			known := n.lacks()
			stays[n] = slices.ContainsFunc(later.lacks(), func(reason string) bool { return !slices.Contains(known, reason) })
		}
	}
	return stays
}

// lacks returns the reasons for what a node could not read.
func (n *node) lacks() (reasons []string) {
	for _, u := range n.result.Unread {
		reasons = append(reasons, u.Reason)
	}
	for _, o := range n.result.Objects {
		if o.Unrendered != nil {
			reasons = append(reasons, o.Unrendered.Reason)
		}
	}
	return reasons
}

// A coverage says how much is known of what a node deploys.
type coverage int

const (
	nothingKnown coverage = iota
	valuesKnown
	objectsKnown
)

func (n *node) coverage() coverage {
	switch {
	case n.isEmpty() || slices.ContainsFunc(n.result.Objects, func(o object.Object) bool { return o.Unrendered == nil }):
		return objectsKnown
	case len(n.result.Objects) > 0:
		return valuesKnown
	}
	return nothingKnown
}
