package impact

import (
	"slices"

	"github.com/placement/placement"
)

// addFixes finds, for each finding that tolerations can end, a set of them with
// none to spare. It asks the review itself, so a fix cannot disagree with it.
func addFixes(t *podTemplate, c *change) {
	if !t.has(Stranded) && !t.has(Dropped) && !t.has(Evicted) {
		return
	}
	candidates := c.brought
	if t.edit != nil && t.edit.toleratesLess {
		candidates = slices.Clone(candidates)
		for _, g := range c.after.groups {
			candidates = append(candidates, those(g.Taints, func(taint placement.Taint) bool {
				return !slices.Contains(candidates, taint) && t.old.Pod.Tolerations.Untolerated(placement.Taints{taint}) == nil
			})...)
		}
	}
	inTheWay := those(candidates, func(taint placement.Taint) bool {
		_, evicted := evictAfter(t, placement.Taints{taint})
		return evicted || blocks(taint) && t.Pod.Tolerations.Untolerated(placement.Taints{taint}) != nil
	})
	for i := range t.findings {
		f, taints := &t.findings[i], inTheWay
		if f.Outcome == Unsure {
			continue
		}
		if f.Outcome == Evicted { // no other pool's taints bear on it
			taints = those(taints, c.pool(f.Pool).hasTaint)
		}
		ends := func(taints placement.Taints) bool { return !stillHas(aloneTolerating(t, taints), f, c) }
		if taints == nil || !ends(taints) {
			continue
		}
		// The taints that the reasons name make the most natural fix.
		named := map[string]bool{}
		for _, cause := range those(f.Causes, func(cause Cause) bool { return cause.Kind == CauseTaint }) {
			named[cause.Detail] = true
		}
		if some := those(taints, func(taint placement.Taint) bool { return named[taint.String()] }); len(some) < len(taints) && ends(some) {
			taints = some
		}
		if taints = withNoneToSpare(taints, ends); len(taints) > 0 {
			f.Tolerations = taints.Tolerations()
		}
	}
}

// stillHas reports whether a review of t gives the outcome and pool of f.
func stillHas(t *podTemplate, f *Finding, c *change) bool {
	if f.Outcome == Stranded {
		return judgeReplicas(t, c).outcome == Stranded
	}
	pool := c.pool(f.Pool)
	switch {
	case f.Outcome == Evicted:
		return evicting(t, pool) != nil
	case t.mayRunOn(pool.after...):
		return false
	case pool.before != nil || t.isNew:
		return t.isNew || t.before().mayRunOn(pool.before...)
	}
	return slices.ContainsFunc(daemonFindings(t, c, []*poolChange{pool}), func(other Finding) bool { return other.Outcome == Dropped })
}

// withNoneToSpare drops taints for as long as the rest is enough. One pass may not
// do, since a toleration can also harm: a spread may then count more domains.
func withNoneToSpare(taints placement.Taints, enough func(placement.Taints) bool) placement.Taints {
	for before := -1; len(taints) != before; {
		before = len(taints)
		for i := len(taints) - 1; i >= 0; i-- {
			if rest := slices.Concat(taints[:i], taints[i+1:]); enough(rest) {
				taints = rest
			}
		}
	}
	return taints
}

// aloneTolerating returns t as it would be with no other workload, and with a
// toleration for each of the taints before its own.
func aloneTolerating(t *podTemplate, taints placement.Taints) *podTemplate {
	alone := &podTemplate{Workload: t.Workload, past: t.past, edit: t.edit, rules: t.rules, selected: t.selected, keyed: t.keyed, excused: make(map[placement.Taint]bool, len(taints))}
	for _, taint := range taints {
		alone.excused[taint] = true
	}
	for _, p := range t.pods {
		copied := *p
		copied.podTemplate = alone
		alone.pods = append(alone.pods, &copied)
	}
	alone.setConstraints()
	return alone
}
