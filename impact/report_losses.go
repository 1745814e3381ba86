package impact

import (
	"iter"
	"slices"
)

// A loss is something that the change may take from a pod. A workload with none
// runs as before whatever the unknown facts are, which is what keeps Review quiet
// about them.
type loss struct {
	kind       lossKind
	pod        *pod
	constraint constraint
	edit       *edit // nil if the pod is taken to be as it was

	// The nodes before and after the change, with the pod's status on each.
	// A side that does not exist is nil.
	from, to *nodeGroup
	domain   domain
	was, now status
}

type lossKind int

const (
	lostPlace     lossKind = iota // nodes where it may run have no counterpart
	lostFit                       // they now keep it out
	lostNodes                     // there are fewer of them
	lostRoom                      // each holds fewer replicas
	lostAllowance                 // the pool's limits allow fewer
	outgrown                      // they may not hold what an edit demands
	lostToRule                    // an edit demands what only a count of domains can show, or what is not modelled
	lostCertainty                 // whether it fits them rests on something that may have changed
	lostLeader                    // the pods that it must be near may move
	newDomain                     // its spread must count nodes where it may have less room
)

// markLosses notes whether t has a loss, for its own review and for its neighbours'.
func markLosses(t *podTemplate, c *change) {
	if t.isNew {
		return
	}
	t.hasLoss = t.leaderGone
	for range lossesOf(t, c, t.edit) {
		t.hasLoss = true
		break
	}
	// After an edit, its neighbours may be unable to follow it to nodes that are as good.
	if group := t.connected.root(); t.hasLoss && group.joined && !group.affected {
		group.affected = t.edit != nil && (t.edit.selects || t.edit.toleratesLess) || !isMadeUp(t, c)
	}
}

// lossesOf yields what t loses through the change of the pools, and through e if that is its edit.
func lossesOf(t *podTemplate, c *change, e *edit) iter.Seq[loss] {
	return func(yield func(loss) bool) {
		all := func(losses []loss) bool { return !slices.ContainsFunc(losses, func(l loss) bool { return !yield(l) }) }
		before, after := c.before.changed, c.after.changed
		if e != nil {
			before, after = c.before.groups, c.after.groups
		}
		for _, g := range before {
			if !all(lossesOn(t, g, e)) {
				return
			}
		}
		for _, g := range after {
			if !all(newDomainsOn(t, g, e)) {
				return
			}
		}
	}
}

// lossesOn returns what t loses of a group from before the change.
func lossesOn(t *podTemplate, g *nodeGroup, e *edit) (losses []loss) {
	if e == nil && t.spec.running.outlives(g) && g.keepsItsPods() {
		return nil
	}
	for _, constraint := range t.constraints {
		for _, at := range split(g, constraint.key()) {
			for _, p := range t.pods {
				l := loss{pod: p, constraint: constraint, edit: e, from: at.nodeGroup, domain: at.domain, was: runUntilBlocked(e.before(p), at.nodeGroup)}
				if !l.was.possible() {
					continue
				}
				if l.to = at.opposite(constraint.key()); l.to != nil {
					l.now = runFilters(p, l.to)
				}
				for _, l.kind = range l.kinds() {
					losses = append(losses, l)
				}
			}
		}
	}
	leads := func(key string) bool { return g.isWorsened() && (key != hostname || t.mayRunOn(g)) }
	if losses == nil && slices.ContainsFunc(t.follows, leads) {
		return []loss{{kind: lostLeader, pod: t.pods[0], from: g, to: g.counterpart}}
	}
	return losses
}

// keepsItsPods reports whether the pods on a group from before the change go on running there.
func (g *nodeGroup) keepsItsPods() bool {
	return g.counterpart != nil && !g.difference.replaced && !g.difference.shrunk && !slices.ContainsFunc(g.counterpart.brought, evicts)
}

// kinds compares the pod's status on the two sides.
func (l loss) kinds() (kinds []lossKind) {
	switch {
	case l.to == nil:
		return []lossKind{lostPlace}
	case !l.now.possible():
		return []lossKind{lostFit}
	}
	p, con, at := l.pod, l.constraint, place{l.to, l.domain}
	nodesBefore, nodes := nodesFor(l.edit.before(p), l.from), nodesFor(p, l.to)
	// Under a rule, or with several volumes, it matters where the room is, and not only how much.
	placed := con.key() != "" || len(p.pods) > 1
	lessInAll := nodes.by(l.now.perNode()).isBelow(nodesBefore.by(l.was.perNode()))
	tight := (placed || lessInAll) && !holdsEveryReplica(p, con, at, l.now)
	if nodes.isBelow(nodesBefore) && (placed || tight) {
		kinds = append(kinds, lostNodes)
	}
	if l.now.perNode().isBelow(l.was.perNode()) && tight {
		kinds = append(kinds, lostRoom)
	}
	allowsFewer := func(con constraint) bool {
		allowed := l.now.allowed.replicas(con)
		return allowed.lo < p.wanted() && allowed.isBelow(l.was.allowed.replicas(con))
	}
	if allowsFewer(con) || !con.isOnePerNode() && allowsFewer(constraint{}) {
		kinds = append(kinds, lostAllowance)
	}
	switch e := l.edit; {
	case e == nil:
	case e.newCaveat, e.demands && con.countsDomains():
		kinds = append(kinds, lostToRule)
	case e.demands && !hasRoomToSpare(p, con, at, l.now):
		kinds = append(kinds, outgrown)
	}
	if !l.isAsCertain() {
		kinds = append(kinds, lostCertainty)
	}
	return kinds
}

// countsDomains reports whether more replicas may need more domains than hostnames.
func (con constraint) countsDomains() bool {
	return con.apart != nil && con.apart.kind == apartOn && con.apart.key != hostname || con.spread != nil && con.spread.minDomains > 1
}

// isAsCertain reports whether the pod fits now whenever it did, whatever the unknown facts are.
func (l loss) isAsCertain() bool {
	if e := l.edit; e != nil {
		if e.toleratesLess && slices.Contains(l.now.unknowns, unknown(unknownTaints{})) {
			return false
		}
		if e.selects { // the terms have other indexes, and may ask for other values
			if l.now.terms != nil && !keepsTerms(e.before(l.pod), l.from, l.pod, l.to) {
				return false
			}
			l.now.terms = nil
		}
	}
	return l.now.covers(l.was, l.from.difference)
}

// newDomainsOn returns the parts of a group from after the change that a spread
// may not have counted before, and that may have less room than other domains.
// An edit that demands more makes every domain count anew.
func newDomainsOn(t *podTemplate, g *nodeGroup, e *edit) (losses []loss) {
	p := t.pods[0]
	for _, con := range t.constraints {
		if con.spread == nil {
			continue
		}
		for _, at := range split(g, con.spread.key) {
			counted := countedBy(con.spread, p, at.nodeGroup)
			if !counted.possible() {
				continue
			}
			old, now := at.opposite(con.spread.key), runFilters(p, at.nodeGroup)
			full := len(t.caveats) == 0 && hasFullRoom(p, con, at, now, counted)
			if e != nil && e.demands {
				full = hasFullRoom(p, con, at, now.withoutClaims(), counted)
			} else if old != nil {
				was := countedBy(con.spread, e.before(p), old)
				full = full || was.covers(counted, g.difference) && (e == nil || !e.selects || was.certain())
			}
			if !full {
				losses = append(losses, loss{kind: newDomain, pod: p, constraint: con, edit: e, from: old, to: at.nodeGroup, domain: at.domain, now: now})
			}
		}
	}
	return losses
}
