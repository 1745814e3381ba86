package impact

import (
	"cmp"
	"slices"
)

// addLoss names what the change does to bring a loss about.
func (x *explanation) addLoss(l loss) {
	switch l.kind {
	case lostPlace:
		x.addLostPlace(l)
	case lostFit:
		if !x.addObstacles(l.now, l.blame(), l.from, l.to) && l.pod.spec.running.outlives(l.from) {
			x.addNodes(l.from, say("and %s runs there now, but does not tolerate its taints", it))
		}
	case lostNodes:
		x.addNodes(l.from, l.ranThere())
	case lostRoom:
		x.addLostRoom(l.pod, l.from, l.to, l.was, l.now)
	case lostAllowance:
		if name := l.now.allowed.by; l.from.difference.limited || l.now.room.size == nil {
			x.addObstacle(overLimit{poolLimit{name, l.to.limit(name)}, l.pod.request(name), l.to.Name}, l.from, l.to)
		} else {
			x.addLostRoom(l.pod, l.from, l.to, l.was, l.now)
		}
	case lostCertainty:
		x.addLostCertainty(l)
	case lostLeader:
		if !x.certain {
			x.addDifference(l.from, say("which may move the pods that %s must be near", it))
		}
	case newDomain:
		x.addNewDomain(l)
	}
}

var (
	mayMatter = say("which may keep %s out", it)
	mayAlter  = say("so something that %s relies on may change too", it)
)

// ranThere says why the nodes that are lost matter.
func (l loss) ranThere() Sentence {
	if l.was.certain() {
		return say("and %s could run there", it)
	}
	return say("and %s may have run there", it)
}

// addLostRoom names the request of which a node of to holds fewer.
func (x *explanation) addLostRoom(p *pod, from, to *nodeGroup, was, now status) {
	scarcest := now.room.byLeast
	if now.perNode().hi < was.perNode().hi {
		scarcest = now.room.byMost
	}
	x.addObstacle(p.shortage(to, now.room.size, scarcest), from, to)
}

// addShare names the DaemonSets, if they take more of a resource than before on nodes
// that are no smaller. It reports whether they do.
func (x *explanation) addShare(from, to *nodeGroup, name string, effect Sentence) bool {
	was, now := from.share.taken[name], to.share.taken[name]
	if now.least <= was.least && now.most <= was.most || from.difference.smaller || from.counterpart == nil {
		return false
	}
	x.add(Cause{CauseResource, to.Name, name}, func() (Sentence, Sentence) {
		grown := those(to.share.daemons, func(t *podTemplate) bool {
			return t.requests(name) && (t.isNew || t.request(name) > t.before().request(name) || !t.before().mayRunOn(from))
		})
		if len(grown) == 1 && grown[0].workloads == 1 {
			return say("%s now takes %s on each node of %s", workloadText(&grown[0].Workload), grown[0].request(name).text("", name, false), to.pool.text()), effect
		}
		return say("DaemonSets now take up to %s on each node of %s", now.most.text("", name, false), to.pool.text()), effect
	})
	return true
}

// blame returns the alternatives of the node affinity that the pod may have matched
// before. Those that it never matched play no part.
func (l loss) blame() func(term int) bool {
	return func(term int) bool {
		return l.pod.allTogether != nil || matchTerm(l.pod.terms[term], l.from).possible()
	}
}

// addObstacles adds those of a status that the change brings, and reports whether
// there are any. A nil blame is every alternative.
func (x *explanation) addObstacles(s status, blame func(term int) bool, from, to *nodeGroup) (found bool) {
	for _, o := range s.obstacles {
		if u, ok := o.(untolerated); ok && !slices.Contains(to.brought, u.taint) {
			continue
		}
		if m, ok := o.(mismatch); ok && blame != nil && !blame(m.term) {
			continue
		}
		x.addObstacle(o, from, to)
		found = true
	}
	return found
}

func (x *explanation) addObstacle(o obstacle, from, to *nodeGroup) {
	short, isShort := o.(insufficientResource)
	if isShort && from != nil && short.shared && x.addShare(from, to, short.name, say("while %s %s", it, short.hindrance(say("that pool")))) {
		return
	}
	kind, detail := o.cause()
	shown := len(x.changes)
	x.add(Cause{kind, to.Name, detail}, func() (Sentence, Sentence) { return to.pool.says(o.fact(from, to)), o.effect() })
	if isShort && short.machine != "" && short.name != onePod.name && len(x.changes) > shown {
		x.changes[shown].instead = say("%s %s", it, short.hindrance(to.pool.text()))
	}
}

// addLostPlace explains nodes that have no counterpart, by what their pool has instead.
func (x *explanation) addLostPlace(l loss) {
	from, rest, key := l.from, l.from.pool.after, l.constraint.key()
	if rest == nil {
		x.addNodes(from, l.ranThere())
		return
	}
	if from.counterpart != nil {
		rest = []*nodeGroup{from.counterpart}
	} else if !x.isFirstAt(lostNodesKey{l.pod, from.pool, from.location, key, l.domain}) {
		return // a pool may have hundreds of groups, and each would be compared with all the rest
	}
	if !l.pod.mayRunOn(rest...) {
		if to, now := closest(l.pod, from, rest); x.addObstacles(now, l.blame(), from, to) {
			return
		}
	}
	found := false
	for _, to := range rest {
		if to.isChanged() && to.location == from.location {
			found = x.addObstacles(runFilters(l.pod, to), l.blame(), from, to) || found
		}
	}
	to, now := closest(l.pod, from, rest)
	smaller := (to.counterpart == nil || to == from.counterpart) && now.possible() && now.perNode().isBelow(l.was.perNode())
	if smaller {
		x.addLostRoom(l.pod, from, to, l.was, now)
	}
	stays := func(g *nodeGroup) bool {
		return slices.ContainsFunc(split(g, key), func(p place) bool { return p.domain == l.domain })
	}
	switch {
	case found:
	case !slices.ContainsFunc(rest, stays):
		x.add(Cause{CauseTopology, from.Name, key}, func() (Sentence, Sentence) {
			return from.pool.says(labelChange(key, from.whole, to)), say("which matters to %s through %s", it, cmp.Or(l.constraint.spread, l.constraint.apart).text())
		})
	case from.difference.shrunk || from.counterpart == nil && (!smaller || size(from.pool.after) < size(from.pool.before)):
		x.addNodes(from, l.ranThere())
	case from.counterpart != nil && !x.certain:
		x.addDifference(from, l.ranThere())
	}
}

// A lostNodesKey is equal for lost groups that have the same explanation.
type lostNodesKey struct {
	pod           *pod
	pool          *poolChange
	location, key string
	domain        domain
}

func (x *explanation) isFirstAt(key lostNodesKey) bool {
	if x.places == nil {
		x.places = map[lostNodesKey]bool{}
	}
	first := !x.places[key]
	x.places[key] = true
	return first
}

// closest returns the group that comes nearest to taking the pod: one in the same
// location as from, which may be nil, and then one with the fewest obstacles.
func closest(p *pod, from *nodeGroup, groups []*nodeGroup) (best *nodeGroup, s status) {
	if near := those(groups, func(g *nodeGroup) bool { return from != nil && g.location == from.location }); near != nil {
		groups = near
	}
	for _, g := range groups {
		if other := runFilters(p, g); best == nil || len(other.obstacles) < len(s.obstacles) {
			best, s = g, other
		}
	}
	return best, s
}

func (x *explanation) addNodes(from *nodeGroup, effect Sentence) {
	x.add(Cause{Kind: CauseNodes, Pool: from.Name}, func() (Sentence, Sentence) { return from.pool.says(nodesChange(from)), effect })
}

// addLostCertainty names what puts the pod's fit in question.
func (x *explanation) addLostCertainty(l loss) {
	if x.certain {
		return
	}
	found, onlyOpen, stated := false, true, l.from.difference
	stated.openLabels, stated.openZone = false, false
	for _, u := range l.now.unknownsSince(l.was, l.from.difference) {
		if scant, is := u.(scantResource); is && scant.shared && x.addShare(l.from, l.to, scant.name, mayMatter) {
			found = true
			continue
		}
		_, isOpen := u.(openLabel)
		onlyOpen = onlyOpen && (isOpen || u == unknown(unknownTaints{}) || slices.Contains(l.was.unknowns, u) && u.outlasts(stated))
		o, ok := u.(obstacle)
		if key := u.detail(); !ok && l.from.states(key) && !l.to.states(key) {
			o, ok = mismatch{&clause{key: key}}, true
		}
		if ok && !slices.Contains(l.was.unknowns, u) {
			kind, detail := o.cause()
			x.add(Cause{kind, l.to.Name, detail}, func() (Sentence, Sentence) { return l.to.pool.says(o.fact(l.from, l.to)), mayMatter })
			found = true
		}
	}
	switch {
	case found:
	case onlyOpen && l.from.difference.replaced:
		x.addNodes(l.from, mayAlter)
	case onlyOpen: // any edit may change those, so none is to blame
		x.addEdit(l.from, mayAlter)
	default:
		x.addDifference(l.from, mayAlter)
	}
}

func (x *explanation) addEdit(from *nodeGroup, effect Sentence) {
	x.add(Cause{Kind: CauseUnknown, Pool: from.Name}, func() (Sentence, Sentence) {
		return from.pool.says(say("is edited")), effect
	})
}

// addDifference names the weightiest way in which a group from before the change differs.
func (x *explanation) addDifference(from *nodeGroup, effect Sentence) {
	d, to := from.difference, from.counterpart
	add := func(kind CauseKind, detail string, fact Sentence) {
		x.add(Cause{kind, from.Name, detail}, func() (Sentence, Sentence) { return from.pool.says(fact), effect })
	}
	switch {
	case to == nil || d.shrunk || d.replaced && !d.rebuilt && !d.moved:
		x.addNodes(from, effect)
	case d.resources:
		add(CauseResource, "", say("changes its extended resources"))
	case d.label != "":
		add(CauseLabel, d.label, labelChange(d.label, from.whole, to))
	case slices.ContainsFunc(to.brought, blocks):
		taint := untolerated{those(to.brought, blocks)[0]}
		add(CauseTaint, taint.taint.String(), taint.fact(from, to))
	case d.replaced:
		x.addNodes(from, effect)
	case d.smaller:
		add(CauseResource, "", say("changes to smaller nodes"))
	case d.limited:
		add(CauseResource, "", say("lowers its limits"))
	default:
		x.addEdit(from, effect)
	}
}

func (x *explanation) addNewDomain(l loss) {
	key, to := l.constraint.key(), l.to
	x.add(Cause{CauseTopology, to.Name, key}, func() (Sentence, Sentence) {
		return to.pool.says(say("adds %s", l.domain.text(key))), say("which %s counts in its spread even if it has no room there", it)
	})
	if to.counterpart == nil && to.pool.before == nil {
		x.addObstacles(l.now, nil, nil, to)
	}
}
