package impact

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
)

// A difference says what changes from a node group to its counterpart, and so
// which of the group's unknown facts may no longer hold.
type difference struct {
	edited    bool   // some field differs
	replaced  bool   // its nodes are new
	shrunk    bool   // it has fewer nodes
	smaller   bool   // a node offers less of something
	limited   bool   // its pool's limits are lower
	otherRoom bool   // its limits or its DaemonSets' share differ, if only through other groups and workloads
	resources bool   // its extended resources differ
	label     string // a key that it states otherwise: the one with the most consequences

	reopened   bool // what UnknownLabels and UnknownTaints leave open may differ
	openLabels bool // and one side has UnknownLabels
	openZone   bool // the zone is among them
	moved      bool // some nodes may be gone, and with them names and locations
	rebuilt    bool // the machines differ, so any unknown label or resource of theirs may
	recast     bool // the pool is of another sort, so the labels of the cluster may differ too
}

func differenceOf(from, to *nodeGroup) difference {
	d := difference{edited: from.identity != to.identity, replaced: from.hasNewNodes || to.hasNewNodes, otherRoom: !slices.Equal(from.limits, to.limits)}
	d.limited = slices.ContainsFunc(to.limits, func(l poolLimit) bool { return l.most < from.limit(l.name) })
	if !d.edited {
		return d
	}
	d.shrunk, d.smaller = to.nodes() < from.nodes(), !to.menu.keeps(from.menu)
	for name := range to.size.most {
		was, listed := from.size.offers(name)
		now, _ := to.size.offers(name)
		d.smaller = d.smaller || now.most < was.most || now.least < was.least || !listed && !(from.Complete && isHugePages(name))
	}
	d.resources = from.knowsResources() && to.knowsResources() && !slices.Equal(order.Set(from.Resources), order.Set(to.Resources))
	if d.reopened = !from.keepsUnknowns && !to.keepsUnknowns; d.reopened {
		d.openLabels, d.openZone = len(from.UnknownLabels)+len(to.UnknownLabels) > 0, from.leavesOpen(zone) || to.leavesOpen(zone)
	}
	if from.allLabels != to.allLabels {
		d.compareLabels(from, to)
	}
	d.rebuilt, d.moved = d.rebuilt || d.resources, d.moved || d.shrunk
	return d
}

func (d *difference) compareLabels(from, to *nodeGroup) {
	var differs, moves, rebuilds string
	// Of several keys, the first is named: the instance type, then those with a new value.
	old := from.keys()
	keys := slices.Concat(
		[]string{corev1.LabelInstanceTypeStable},
		those(old, to.states),
		those(old, func(key string) bool { return !to.states(key) }),
		those(to.keys(), func(key string) bool { return !from.states(key) }),
	)
	for _, key := range keys {
		was, now := from.stated(key), to.stated(key)
		if sameValues(was, now) {
			continue
		}
		differs = cmp.Or(differs, key)
		switch filledIn := wellknown.IsFilledIn(key); {
		case was == nil || now != nil && valuesOf(was).Within(valuesOf(now)): // nothing that it had is lost
		case d.replaced && (wellknown.IsPoolName(key) || from.lacks(key)): // these say nothing of the machine
		case filledIn && !wellknown.IsLocation(key):
			rebuilds = cmp.Or(rebuilds, key)
			d.recast = d.recast || wellknown.Stable(key) == corev1.LabelOSStable || !wellknown.DescribesMachine(key)
		case filledIn || from.varying[key] != nil:
			moves = cmp.Or(moves, key)
		}
	}
	d.label, d.moved, d.rebuilt = cmp.Or(rebuilds, moves, differs), moves != "", rebuilds != ""
}

func sameValues(a, b placement.Requirements) bool {
	return (a == nil) == (b == nil) && valuesOf(a).Within(valuesOf(b)) && valuesOf(b).Within(valuesOf(a))
}

// keepsEveryLabel reports whether the labels stay the same, stated or not.
func (d difference) keepsEveryLabel() bool { return d.label == "" && !d.rebuilt && !d.openLabels }

func (g *nodeGroup) isChanged() bool {
	return g.counterpart == nil || g.difference.edited || g.difference.replaced || g.difference.otherRoom
}

// isWorsened reports whether the change of g could take something from some pod.
func (g *nodeGroup) isWorsened() bool {
	d, to := g.difference, g.counterpart
	return to == nil || d.moved || d.smaller || d.limited || !d.keepsEveryLabel() || slices.ContainsFunc(to.brought, blocks) || d.reopened && to.UnknownTaints
}
