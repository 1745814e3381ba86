package impact

import "slices"

// maxNearest is for how many of the remaining pools a finding says what is in the way.
const maxNearest = 3

// addSubstitutes says, of pods that lose nodes or are new or edited, why the pools that
// remain do not take them.
func addSubstitutes(x *explanation, pods []*pod, c *change) {
	lost := slices.IndexFunc(x.changes, func(s statement) bool { return s.cause.Kind == CauseNodes || s.cause.Kind == CauseWorkload })
	if lost < 0 {
		return
	}
	first, named := x.changes[lost].cause, len(x.causes)
	if first.Kind == CauseNodes {
		for _, p := range pods {
			for _, g := range c.after.changed {
				if s := runFilters(p, g); g.pool.before == nil && s.isOnlyTaints() {
					x.addObstacles(s, nil, nil, g)
				}
			}
		}
	}
	switch need := unmetNeed(pods[0], c.after.groups); {
	case c.after.groups == nil:
		x.changes[lost].explain(say("no pool is left for %s", it))
		return
	case need != nil && first.Kind == CauseNodes:
		x.changes[lost].explain(say("no other pool has what %s needs: %s", it, need.needed()))
		return
	case need != nil:
		x.changes[lost].explain(say("no pool has what %s needs: %s", it, need.needed()))
		return
	}
	explained := func(pool *poolChange) bool {
		return slices.ContainsFunc(x.causes, func(cause Cause) bool { return cause.Pool == pool.name && cause.Kind != CauseWorkload })
	}
	for i, s := range hindrances(pods[0], those(c.pools, func(pool *poolChange) bool { return !explained(pool) })) {
		if i == 0 && (first.Kind == CauseWorkload || len(x.causes) == named && !pods[0].mayRunOn(c.after.groups...)) {
			x.changes[lost].explain(s)
		} else {
			x.conclude(s)
		}
	}
}

// hindrances says what keeps a pod off the pools that come nearest to taking it.
func hindrances(p *pod, pools []*poolChange) (sentences []Sentence) {
	type near struct {
		name      string
		obstacles []obstacle
	}
	var nearest []near
	for _, pool := range pools {
		if _, s := closest(p, nil, pool.after); !s.possible() {
			nearest = append(nearest, near{pool.name, s.obstacles})
		}
	}
	// A pool that has the labels that the pod selects is the one that it was meant for.
	distance := func(n near) int {
		return len(n.obstacles) + maxShown*len(those(n.obstacles, func(o obstacle) bool { _, is := o.(mismatch); return is }))
	}
	slices.SortStableFunc(nearest, func(a, b near) int { return distance(a) - distance(b) })
	var shown []obstacle
	var names [][]string
	for _, n := range nearest[:min(len(nearest), maxNearest)] {
		for _, o := range n.obstacles[:min(len(n.obstacles), 2)] {
			i := slices.IndexFunc(shown, func(other obstacle) bool { return slices.Equal(o.hindrance(nil), other.hindrance(nil)) })
			if i < 0 {
				i, shown, names = len(shown), append(shown, o), append(names, nil)
			}
			names[i] = append(names[i], n.name)
		}
	}
	for i, o := range shown {
		sentences = append(sentences, say("%s %s", it, o.hindrance(poolText(slices.Compact(names[i])...))))
	}
	return sentences
}

// unmet is the hindrance of a need.
func unmet(n need, pools Sentence) Sentence {
	return say("needs %s, which is not in %s", n.needed(), pools)
}

// unmetNeed returns what every one of the groups lacks for the pod, or nil.
func unmetNeed(p *pod, groups []*nodeGroup) need {
	var common []need
	for i, g := range groups {
		var needs []need
		for _, o := range runFilters(p, g).obstacles {
			if n, ok := o.(need); ok && (i == 0 || slices.ContainsFunc(common, func(c need) bool { return sameCause(c, n) })) {
				needs = append(needs, n)
			}
		}
		if common = needs; common == nil {
			return nil
		}
	}
	if common == nil {
		return nil
	}
	return common[0]
}

func sameCause(a, b obstacle) bool {
	kind, detail := a.cause()
	otherKind, otherDetail := b.cause()
	return kind == otherKind && detail == otherDetail
}
