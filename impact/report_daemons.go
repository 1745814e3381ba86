package impact

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/internal/wellknown"
)

// daemonFindings returns a DaemonSet's Dropped or Unsure for each of the pools.
func daemonFindings(t *podTemplate, c *change, pools []*poolChange) (findings []Finding) {
	ranOn := those(c.pools, t.ranOn)
	everywhere := len(ranOn) == len(those(c.pools, func(pool *poolChange) bool { return pool.before != nil }))
	stays := those(ranOn, func(pool *poolChange) bool { return pool.after != nil })
	homeless := len(stays) < len(ranOn) && !slices.ContainsFunc(stays, func(pool *poolChange) bool { return assumedOf(t, pool) == nil })
	harmed := map[*poolChange]bool{} // nil for what reaches it through other pods, wherever it runs
	for l := range lossesOf(t, c, t.edit) {
		harmed[l.pool()] = true
	}
	// It may run on no pool, and then any new one may have been meant for it.
	adrift := len(ranOn) > 0 && !slices.ContainsFunc(stays, func(pool *poolChange) bool { return !harmed[pool] }) &&
		!slices.ContainsFunc(c.after.groups, func(g *nodeGroup) bool { return runUntilBlocked(t.pods[0], g).certain() })
	for _, pool := range pools {
		d := daemonOnPool{pod: t.pods[0], change: c, pool: pool, ranOn: []*poolChange{pool}}
		switch {
		case pool.before == nil && !d.selects():
			if (everywhere || adrift) && len(ranOn) > 0 && !d.isForAnotherOS() {
				findings = append(findings, d.unselected(ranOn, everywhere))
			}
			continue
		case pool.before == nil && everywhere:
			d.ranOn = ranOn
		case pool.before == nil && homeless && d.isKeptOffByTaintsAlone():
			d.ranOn, d.homeless = ranOn, true
		case pool.after == nil || !harmed[pool] && !harmed[nil] && !t.leaderGone && !t.isAffectedByOthers() || !t.ranOn(pool):
			continue
		}
		if f, found := d.finding(); found {
			findings = append(findings, f)
		}
	}
	return findings
}

// newDaemonFindings says where the pods of a new DaemonSet are certainly too large for the
// nodes that they are made for. One that selects no pool may be meant for other clusters.
func newDaemonFindings(t *podTemplate, c *change) (findings []Finding) {
	for _, pool := range c.pools {
		tooSmall := func(g *nodeGroup) bool {
			s := runFilters(t.pods[0], g)
			return len(s.unknowns) == 0 && !s.possible() && !slices.ContainsFunc(s.obstacles, func(o obstacle) bool { _, is := o.(insufficientResource); return !is })
		}
		if i := slices.IndexFunc(pool.after, tooSmall); i >= 0 && !t.mayRunOn(pool.after...) {
			x := explanation{lone: c.isCheck}
			x.addWorkload(t)
			x.changes[0].explain(say("%s %s", it, runFilters(t.pods[0], pool.after[i]).obstacles[0].hindrance(poolText(pool.name))))
			findings = append(findings, x.finding(Dropped, pool.name))
		}
	}
	if findings == nil && !t.mayRunOn(c.after.groups...) {
		return []Finding{unplaced(t, c)}
	}
	return findings
}

// ranOn reports whether a DaemonSet may have run on a pool before the change.
func (t *podTemplate) ranOn(pool *poolChange) bool {
	if runs, known := t.spec.running.daemonOn(pool.name); known && !runs {
		return false
	}
	return t.before().mayRunOn(pool.before...)
}

// pool returns the pool where the loss is, or nil if it comes through other pods.
func (l loss) pool() *poolChange {
	if l.kind == lostLeader || l.kind == newDomain {
		return nil
	}
	return l.from.pool
}

// A daemonOnPool is a DaemonSet that may be expected on a pool after the change.
type daemonOnPool struct {
	*pod
	change   *change
	pool     *poolChange
	ranOn    []*poolChange // where it ran before, which is why it is expected
	homeless bool          // those were only some of the pools, and all may be deleted
}

// selects reports whether its node selector and affinity may match a node of the pool.
func (d daemonOnPool) selects() bool {
	return slices.ContainsFunc(d.pool.after, func(g *nodeGroup) bool { return match(d.terms, g).possible() })
}

// isForAnotherOS reports whether it would run on the pool but for the operating system,
// which a pool may state in a taint as well.
func (d daemonOnPool) isForAnotherOS() bool {
	isOS := func(o obstacle) bool {
		switch o := o.(type) {
		case mismatch:
			return wellknown.Stable(o.key) == corev1.LabelOSStable
		case untolerated:
			return strings.EqualFold(o.taint.Value, string(corev1.Windows))
		}
		return false
	}
	onlyOS := func(obstacles []obstacle) bool { return len(those(obstacles, isOS)) == len(obstacles) }
	return slices.ContainsFunc(d.pool.after, func(g *nodeGroup) bool {
		others := those(runFilters(d.pod, g).obstacles, func(o obstacle) bool { _, is := o.(mismatch); return !is })
		return onlyOS(others) && slices.ContainsFunc(d.terms, func(t term) bool { return onlyOS(matchTerm(t, g).obstacles) })
	})
}

// unselected is the finding for a new pool that its own selector keeps it off, by design or not.
func (d daemonOnPool) unselected(ranOn []*poolChange, everywhere bool) Finding {
	var x explanation
	g, s := closest(d.pod, nil, d.pool.after)
	x.addObstacles(s, nil, nil, g)
	x.note(Cause{Kind: CauseUnknown, Pool: d.pool.name})
	if everywhere && d.mayRunOn(d.change.after.groups...) {
		x.conclude(say("%s may be meant for that pool too, because no pool kept it out before the change", it))
		return x.finding(Unsure, d.pool.name)
	}
	for _, pool := range those(ranOn, func(pool *poolChange) bool { return pool.after == nil }) {
		x.addNodes(pool.before[0], say("and %s ran there", it))
	}
	x.conclude(say("%s may now run on no pool at all", it))
	return x.finding(Unsure, d.pool.name)
}

// isKeptOffByTaintsAlone reports whether it would run on the pool but for taints,
// stated or unknown.
func (d daemonOnPool) isKeptOffByTaintsAlone() (kept bool) {
	for _, g := range d.pool.after {
		switch s := runFilters(d.pod, g); {
		case s.isOnlyTaints(), s.possible() && slices.Contains(s.unknowns, unknown(unknownTaints{})):
			kept = true
		case s.possible():
			return false
		}
	}
	return kept
}

func (d daemonOnPool) finding() (f Finding, found bool) {
	var x explanation
	switch shut := d.newlyShutOut(); {
	case !d.mayRunOn(d.pool.after...):
		return d.dropped(), true
	case !d.isCertain():
		x.addLosses(d.podTemplate, d.change, func(l loss) bool { return l.pool() == nil || l.pool() == d.pool })
		x.addUnknowns(d.pods, d.pool.after)
	case shut != nil:
		for _, g := range shut {
			if d.before().mayRunOn(g) {
				x.addWorkload(d.podTemplate)
			} else {
				x.addObstacles(runFilters(d.pod, g), nil, d.pool.before[0], g)
			}
		}
		x.note(Cause{CauseUnknown, d.pool.name, ""})
		x.conclude(say("%s stays on %s but loses some of its nodes%s", it, poolText(d.pool.name), advise(NeedNothing, "; give those a pool name of their own to see it as Dropped")))
	default:
		return f, false
	}
	return x.finding(Unsure, d.pool.name), true
}

// isCertain reports whether it certainly runs on some node of the pool.
func (d daemonOnPool) isCertain() bool {
	return len(d.caveats) == 0 && slices.ContainsFunc(d.pool.after, func(g *nodeGroup) bool {
		s := runFilters(d.pod, g)
		// What does not show all that it asks is taken at its word on a new pool, or each would be Unsure of it.
		return s.certain() || s.possible() && d.pool.before == nil && !slices.ContainsFunc(s.unknowns, func(u unknown) bool {
			return !slices.Contains([]unknown{unknownDaemonSet{}, unknownSelector{}, unknownAmounts{}}, u)
		})
	})
}

// newlyShutOut returns the groups whose labels stay, and that it may have run on
// but no longer can.
func (d daemonOnPool) newlyShutOut() []*nodeGroup {
	alike := groupBy(d.pool.before, func(g *nodeGroup) string { return g.allLabels })
	return those(d.pool.after, func(g *nodeGroup) bool {
		shutBefore := func(old *nodeGroup) bool { return old.nodes() >= g.nodes() && !d.before().mayRunOn(old) }
		was := alike[g.allLabels]
		return d.before().mayRunOn(was...) && !slices.ContainsFunc(was, shutBefore) && !d.mayRunOn(g)
	})
}

// dropped also says what was assumed of the state before the change. It is only Unsure
// in two cases: the DaemonSet needs a label of feature discovery or of a device's operator,
// which few pools have, or it may not be homeless after all.
func (d daemonOnPool) dropped() Finding {
	x, outcome := explanation{certain: true}, Dropped
	if d.pool.before == nil {
		d.explainNewPool(&x)
	} else {
		x.addLosses(d.podTemplate, d.change, func(l loss) bool { return l.pool() == d.pool })
	}
	if i := slices.IndexFunc(x.changes, func(s statement) bool { return s.cause.Kind == CauseWorkload }); i >= 0 {
		x.changes[i].explain(hindrances(d.pod, []*poolChange{d.pool})[0])
	}
	for _, pool := range d.ranOn {
		for _, u := range assumedOf(d.podTemplate, pool) {
			x.conclude(say("%s is only assumed to have run before the change, since it %s", it, u.advice(poolText(pool.name))))
			if isDiscovered(u) || d.homeless && pool.after != nil {
				outcome = Unsure
				x.note(Cause{CauseUnknown, pool.name, u.detail()})
			}
		}
	}
	return x.finding(outcome, d.pool.name)
}

func isDiscovered(u unknown) bool {
	switch u.(type) {
	case unknownLabel, openLabel:
		return wellknown.IsDiscovered(u.detail())
	}
	return false
}

func (d daemonOnPool) explainNewPool(x *explanation) {
	groups := d.pool.after
	if d.homeless {
		groups = those(groups, func(g *nodeGroup) bool { return runFilters(d.pod, g).isOnlyTaints() })
	}
	g, s := closest(d.pod, nil, groups)
	x.addObstacles(s, nil, nil, g)
	if !d.homeless {
		x.conclude(say("%s is expected there, because no pool kept it out before the change", it))
		return
	}
	for _, pool := range d.ranOn {
		if pool.after == nil {
			x.addNodes(pool.before[0], say("and %s ran there", it))
		}
	}
}

// assumedOf returns the unknowns that a DaemonSet's running on a pool before the change rests on.
func assumedOf(t *podTemplate, pool *poolChange) []unknown {
	if runs, _ := t.spec.running.daemonOn(pool.name); runs {
		return nil
	}
	var all status
	for _, g := range pool.before {
		if s := runFilters(t.before().pods[0], g); s.certain() {
			return nil
		} else if s.possible() {
			all.add(s)
		}
	}
	return all.unknowns
}
