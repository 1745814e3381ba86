package impact

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// markCrowded gives Crowded, in place of Unsure or nothing, to each member of a crowd.
func markCrowded(ws roster, c *change) {
	lasting := those(ws.after, func(t *podTemplate) bool { return t.lasts() && !t.has(Stranded) && !t.has(Unplaced) })
	deleted := those(ws.before, func(t *podTemplate) bool { return t.lasts() && t.deletedReplicas > 0 })
	for _, cr := range findCrowds(lasting, deleted, c) {
		members := those(cr.members, func(t *podTemplate) bool { return !t.has(Crowded) })
		if members == nil {
			continue
		}
		x := cr.explanation()
		x.lone = c.isCheck
		for _, t := range members {
			t.findings = append(those(t.findings, func(f Finding) bool { return f.Outcome != Unsure }), cr.finding(x, t))
		}
	}
	for _, g := range c.after.groups {
		markCrowdedDaemons(g)
	}
}

// lasts reports whether t's pods certainly ask for room at all times, on nodes of their choice.
func (t *podTemplate) lasts() bool {
	return !t.isDaemon() && !slices.Contains(byJobs, t.kind()) && !t.spec.passing && t.Unknown&UnknownPods == 0
}

const lessRoom = "which leaves less room for %s"

// explanation holds what the change does to the pools of a crowd.
func (cr crowd) explanation() explanation {
	x := explanation{certain: true}
	slices.SortFunc(cr.members, func(a, b *podTemplate) int {
		return cmp.Or(strings.Compare(a.signature, b.signature), strings.Compare(a.Pod.Name, b.Pod.Name))
	})
	for _, g := range those(cr.before, (*nodeGroup).isChanged) {
		if to := g.counterpart; to == nil || slices.Contains(cr.after, to) {
			x.addSmaller(g, cr.resource)
		}
		for _, t := range those(cr.members, func(t *podTemplate) bool { return !t.isNew }) {
			for _, l := range lossesOn(t, g, nil) {
				if l.kind == lostFit || l.kind == lostPlace {
					x.addLoss(l)
				}
			}
		}
	}
	for i := range x.changes {
		x.changes[i].effect, x.changes[i].instead = say(lessRoom, it), nil
	}
	return x
}

// finding adds to what happens to the pools what is t's own, and the sum.
func (cr crowd) finding(pools explanation, t *podTemplate) Finding {
	x := explanation{lone: pools.lone, causes: slices.Clone(pools.causes), seen: maps.Clone(pools.seen), changes: slices.Clone(pools.changes)}
	if cr.isSwelledBy(t) {
		x.addWorkload(t)
	} else if cr.swelledBy != nil || x.causes == nil {
		x.add(Cause{CauseResource, cr.after[0].Name, cr.resource}, func() (Sentence, Sentence) { return cr.newcomersText(), say(lessRoom, it) })
	}
	who := say("%s requests", it)
	if others := cr.workloads - 1; others > 0 {
		who = say("%s and %s request", it, countText("", others, "other workload"))
	}
	exact := cr.wanted.rounded(cr.resource) == cr.offered.rounded(cr.resource)
	var names []string
	for _, g := range cr.after {
		names = append(names, g.Name)
	}
	names = slices.Compact(names)
	// A sum tells of each pool in it, so that hiding one of them must hide the number.
	offered := cr.offered.text(names[0], cr.resource, exact)
	x.conclude(say("%s %s in all, and the nodes open to them in %s offer at most %s, so a pod stays Pending",
		who, cr.wanted.text("", cr.resource, exact), poolText(names...), offered))
	return x.finding(Crowded, "")
}

func (cr crowd) newcomersText() Sentence {
	if cr.swelledBy == nil {
		return say("more is asked of %s", poolText(cr.after[0].Name))
	}
	first := slices.MinFunc(cr.swelledBy, func(a, b *podTemplate) int { return strings.Compare(a.Pod.Name+a.signature, b.Pod.Name+b.signature) })
	if len(cr.swelledBy) > 1 || first.workloads > 1 {
		return say("new or edited workloads ask more of %s", poolText(cr.after[0].Name))
	}
	return say("%s asks more of %s", workloadText(&first.Workload), poolText(cr.after[0].Name))
}

// addSmaller names what makes a group from before the change offer less of a resource.
func (x *explanation) addSmaller(from *nodeGroup, name string) {
	to := from.counterpart
	if from.difference.shrunk {
		x.addNodes(from, nil)
	}
	if to == nil {
		rest := those(from.pool.after, func(g *nodeGroup) bool { return g.counterpart == nil })
		if rest == nil {
			return
		}
		to = rest[0]
	}
	if most := to.limit(name); most < from.limit(name) {
		x.addObstacle(overLimit{poolLimit{name, most}, 0, to.Name}, from, to)
	}
	was, knewBefore := from.offer(name)
	if now, listed := to.offer(name); listed && (!knewBefore || now < was) {
		x.addObstacle(insufficientResource{request: &request{name: name}, has: bounds{now, now}, pool: to.Name}, from, to)
	}
	x.addShare(from, to, name, nil)
}

// markCrowdedDaemons gives Crowded to the DaemonSets that each fit a node of g, but no
// longer all at once.
func markCrowdedDaemons(g *nodeGroup) {
	excess := func(g *nodeGroup, name string) amount {
		if offered, listed := g.offer(name); listed {
			return max(g.share.taken[name].least-offered, 0)
		}
		return 0
	}
	for _, name := range slices.Sorted(maps.Keys(g.share.taken)) {
		if now := excess(g, name); now == 0 || slices.ContainsFunc(g.pool.before, func(old *nodeGroup) bool { return excess(old, name) >= now }) {
			continue
		}
		offered, _ := g.offer(name)
		var x explanation
		x.add(Cause{CauseResource, g.Name, name}, func() (Sentence, Sentence) {
			return g.pool.says(say("offers at most %s on a node", offered.text(g.Name, name, true))),
				say("and %s and the other DaemonSets there request %s, so a pod stays Pending", it, g.share.taken[name].least.text("", name, true))
		})
		for _, t := range those(g.share.sure, func(t *podTemplate) bool { return t.requests(name) && !t.has(Crowded) }) {
			t.findings = append(t.findings, x.finding(Crowded, ""))
		}
	}
}
