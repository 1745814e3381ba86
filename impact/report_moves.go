package impact

import (
	"cmp"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/wellknown"
)

// A move takes nothing from a workload if other nodes offer it all that the lost ones
// did. That holds whatever its caveats are, and in whichever zone its volumes lie.

// A cell is the nodes that are interchangeable to one pod under one constraint.
type cell struct {
	pod          *pod
	constraint   constraint
	domain, zone domain
}

// A supply is what some nodes hold: nodes, and the least and the most replicas, first if
// their group puts all its nodes in one cell, and then if it shares them out evenly.
type supply [6]float64

// A balance holds what a cell loses and gains, by the part of a group.
type balance struct{ lost, gained map[*nodeGroup]supply }

// isMadeUp reports whether the nodes after the change make up for all of t's losses.
func isMadeUp(t *podTemplate, c *change) bool {
	if t.isDaemon() || t.leaderGone {
		return false
	}
	balances := map[cell]balance{}
	var added []loss
	var lostPerNode span
	for l := range lossesOf(t, c, t.edit) {
		switch l.kind {
		case newDomain:
			added = append(added, l)
			continue
		case lostToRule:
			return false
		case lostLeader:
			l.domain, l.was = domain{kind: unlabelled}, runUntilBlocked(l.pod, l.from)
		}
		if !l.was.possible() || !l.weigh(c, balances) {
			return false
		}
		lostPerNode = span{max(lostPerNode.lo, l.was.perNode().lo), max(lostPerNode.hi, l.was.perNode().hi)}
	}
	for _, b := range balances {
		if lost, gained := sumOf(b.lost), sumOf(b.gained); !slices.EqualFunc(lost[:], gained[:], func(a, b float64) bool { return a <= b*(1+1e-9) }) {
			return false
		}
	}
	return !slices.ContainsFunc(added, func(l loss) bool { return !l.isHarmlessDomain(c, lostPerNode) })
}

// weigh finds the substitutes for the nodes of a loss. It reports whether there are any.
func (l loss) weigh(c *change, balances map[cell]balance) bool {
	p, con := l.pod, l.constraint
	for _, from := range l.zonesOf(l.from) {
		was := runUntilBlocked(l.edit.before(p), from.nodeGroup)
		if !was.possible() {
			continue
		}
		gained, spare := l.substitutes(c, from, was)
		if spare {
			continue
		}
		if len(gained) == 0 || l.edit != nil && l.edit.demands {
			return false
		}
		key := cell{p, con, l.domain, from.domain}
		if balances[key].lost == nil {
			balances[key] = balance{map[*nodeGroup]supply{}, map[*nodeGroup]supply{}}
		}
		balances[key].lost[from.nodeGroup] = l.supplyOf(l.edit.before(p), from.nodeGroup, was)
		for g, s := range gained {
			balances[key].gained[g] = s
		}
	}
	return true
}

// zonesOf splits g by zone, if the pod has a volume that may be in any one of them.
func (l loss) zonesOf(g *nodeGroup) []place {
	if l.pod.hasUnknownVolume() {
		return split(g, zone)
	}
	return split(g, "")
}

// substitutes returns the new or remaining nodes that the pod can use in place of from,
// and whether some of any pool have room for every replica.
func (l loss) substitutes(c *change, from place, was status) (gained map[*nodeGroup]supply, spare bool) {
	p, con := l.pod, l.constraint
	// Other pods and other schedulers may have reasons to shun a pool that was there all along.
	onlyNew := p.spec.scheduler != "" || slices.ContainsFunc(p.rules, func(r rule) bool { return r.kind == nearOn })
	gained = map[*nodeGroup]supply{}
	for _, g := range c.after.groups {
		isNew, remains := g.counterpart == nil, g == l.from.counterpart
		moreTaints := slices.ContainsFunc(g.Taints, func(t placement.Taint) bool { return blocks(t) && !slices.Contains(from.Taints, t) })
		if onlyNew && (!isNew && (!remains || l.kind == lostLeader) || moreTaints) {
			continue
		}
		sameZones := !remains && g.hasZonesOf(l.from)
		for _, at := range split(g, con.key()) {
			if at.domain != l.domain || at.domain.kind == unnamed && at.nodeGroup != l.to && !(sameZones && g.keyFor(con.key()) == zone) {
				continue
			}
			for _, to := range l.zonesOf(at.nodeGroup) {
				if to.domain != from.domain || to.domain.kind == unnamed && !sameZones && !(remains && unknownClaim("").outlasts(l.from.difference)) {
					continue
				}
				now := runUntilBlocked(p, to.nodeGroup).withoutClaims()
				if !l.isOffered(from.nodeGroup, to.nodeGroup, was, now) {
					continue
				}
				if hasRoomToSpare(p, con, place{to.nodeGroup, at.domain}, now) && to.nodes() >= int64(len(l.zonesOf(g))) {
					return nil, true
				}
				if isNew || remains {
					gained[to.nodeGroup] = l.supplyOf(p, to.nodeGroup, now)
				}
			}
		}
	}
	return gained, false
}

// hasZonesOf reports whether g can have nodes in all the zones of another group, whichever those are.
func (g *nodeGroup) hasZonesOf(other *nodeGroup) bool {
	return g.Network != "" && g.Network == other.Network && g.nodes() >= other.nodes()
}

// selectsZones reports whether the pod asks more of a node's zone than that it has one, as a spread does.
func (p *pod) selectsZones() bool {
	return slices.ContainsFunc(p.allTerms(), func(t term) bool {
		return slices.ContainsFunc(t.clauses, func(c *clause) bool { return wellknown.IsLocation(c.key) && !anyValue.Within(c.values) })
	})
}

// isOffered reports whether the pod fits to whenever it fitted from. A label that is
// unknown on two groups need not be the same on both.
func (l loss) isOffered(from, to *nodeGroup, was, now status) bool {
	if to.whole == from.counterpart {
		l.from, l.to, l.was, l.now = from, to, was, now
		return l.isAsCertain()
	}
	return now.possible() && !slices.ContainsFunc(now.unknowns, func(u unknown) bool {
		switch u.(type) {
		case unknownLabel:
			return u != unknownLabel(zone) || !was.restedOn(u) || !to.hasZonesOf(from) || l.pod.selectsZones()
		case scantResource, resourceTaint, hiddenToleration:
			return !was.restedOn(u)
		case unknownAmounts:
			return !was.restedOn(u) || !u.outlasts(differenceOf(from.whole, to.whole))
		}
		return true
	})
}

func (l loss) supplyOf(p *pod, g *nodeGroup, s status) supply {
	con := l.constraint
	nodes, perNode, allowed := nodesFor(p, g), con.perNode(s), s.allowed.replicas(constraint{})
	all := supply{0, float64(min(nodes.lo*perNode.lo, allowed.lo)), float64(min(nodes.hi*perNode.hi, allowed.hi))}
	if con.key() != "" {
		all[0] = float64(min(nodes.hi, cmp.Or(s.allowed.nodes, unlimited)))
	}
	cells := 1
	if !g.isBalanced() {
		cells = len(split(g.whole, con.key()))
		cells *= len(l.zonesOf(split(g.whole, con.key())[0].nodeGroup))
	}
	for i := range 3 {
		all[3+i] = all[i] / float64(cells)
	}
	all[3] = max(all[3], min(float64(nodes.hi)/float64(cells), 1)) // each cell needs a node, however much one holds
	return all
}

func sumOf(supplies map[*nodeGroup]supply) (sum supply) {
	for _, s := range supplies {
		for i := range s {
			sum[i] += s[i]
		}
	}
	return sum
}

// isHarmlessDomain reports whether nodes that a spread must now count cannot hold it
// back: it counted their domain before, or they stand in for nodes that held no more.
func (l loss) isHarmlessDomain(c *change, lostPerNode span) bool {
	spread := l.constraint.spread
	switch perNodeNow := l.now.perNode(); {
	case l.edit != nil && l.edit.demands:
		return false
	case l.domain.kind == perNode:
		return lostPerNode.hi > 0 && l.now.withoutClaims().certain() && !perNodeNow.isBelow(lostPerNode)
	}
	return slices.ContainsFunc(c.before.groups, func(g *nodeGroup) bool {
		places := split(g, spread.key)
		isComparable := l.domain.kind == valued || l.domain.kind == unnamed && g.keyFor(spread.key) == zone && g.hasZonesOf(l.to)
		return isComparable && g.nodes() >= int64(len(places)) && slices.ContainsFunc(places, func(at place) bool {
			counted := countedBy(spread, l.edit.before(l.pod), at.nodeGroup)
			lacksOnlyZone := l.domain.kind == unnamed && counted.possible() && slices.Equal(counted.unknowns, []unknown{unknownLabel(zone)}) && !l.pod.selectsZones()
			return at.domain == l.domain && (counted.certain() || lacksOnlyZone)
		})
	})
}
