package source

import (
	"errors"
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

// brokenPaths returns a failure for each object that the change leaves pointing at nothing.
func brokenPaths(before, after *graph) (failures []failure) {
	isMissing := func(u object.Unread) bool { return u.IsMissing }
	found := map[string]bool{}
	for _, n := range before.nodes {
		found[n.key()] = found[n.key()] || len(n.result.Objects) > 0 && n.coverage() == objectsKnown && !slices.ContainsFunc(n.unread(), isMissing)
	}
	for _, n := range after.nodes {
		if i := slices.IndexFunc(n.unread(), isMissing); i >= 0 && found[n.key()] && n.root.isBased {
			failures = append(failures, n.root.failure(object.After, n.name(), n.failure(errors.New(n.unread()[i].Reason))))
		}
	}
	return failures
}

// unread returns what a node could not read.
func (n *node) unread() []object.Unread {
	unread := slices.Clone(n.result.Unread)
	for _, o := range n.result.Objects {
		if o.Unrendered != nil {
			unread = append(unread, *o.Unrendered)
		}
	}
	return unread
}

func (n *node) lacks() (reasons []string) {
	for _, u := range n.unread() {
		reasons = append(reasons, u.Reason)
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
