package impact

import (
	"fmt"
	"slices"
)

// A verdict compares the counts of a template's replicas on the two sides.
type verdict struct {
	outcome Outcome // Stranded, Unsure or none
	pods    []*pod  // those that it is about
	most    int64   // the most replicas that run after the change
}

func judgeReplicas(t *podTemplate, c *change) verdict {
	after := countReplicas(t, c.after.groups)
	if slices.EqualFunc(after.pods, t.pods, func(n span, p *pod) bool { return n.lo == p.replicas }) && after.most >= int64(t.Replicas) {
		return verdict{}
	}
	due := dueOf(t, c)
	var stranded, unsure []*pod
	for i, p := range t.pods {
		if after.pods[i].hi < due.pods[i].hi {
			stranded = append(stranded, p)
		} else if after.pods[i].lo < due.pods[i].hi {
			unsure = append(unsure, p)
		}
	}
	switch {
	case stranded != nil:
		return verdict{Stranded, stranded, after.most}
	case after.most < due.most:
		return verdict{Stranded, t.pods, after.most}
	case unsure != nil:
		return verdict{Unsure, unsure, after.most}
	}
	return verdict{}
}

// dueOf returns how many replicas must run for the change to take nothing: as many
// as may have run before, and those that it adds.
func dueOf(t *podTemplate, c *change) tally {
	due := tally{most: t.wanted()}
	for _, p := range t.pods {
		due.pods = append(due.pods, exactly(p.replicas))
	}
	if t.isNew {
		return due
	}
	ran := countReplicas(t.before(), c.before.groups)
	if t.edit == nil {
		return ran
	}
	var sum span
	for i, p := range t.pods {
		if j := slices.Index(t.old.pods, p.was); j >= 0 {
			due.pods[i] = due.pods[i].atMost(ran.pods[j].plus(exactly(max(p.replicas-p.was.replicas, 0))))
		}
		sum = sum.plus(due.pods[i])
	}
	due.most = min(sum.hi, ran.most+max(t.wanted()-t.old.wanted(), 0))
	return due
}

// replicaFindings returns the Stranded or Unsure of any workload but a DaemonSet.
func replicaFindings(t *podTemplate, c *change) []Finding {
	if !t.hasLoss && !t.isAffectedByOthers() && !t.isNew && t.edit == nil {
		return nil
	}
	v := judgeReplicas(t, c)
	if v.outcome == "" || v.outcome == Unsure && !t.isInDoubt(c) {
		return nil
	}
	x := explanation{certain: v.outcome == Stranded, lone: c.isCheck, nowhere: v.most == 0}
	if t.isNew {
		x.addWorkload(t)
	} else {
		concerned := map[*pod]bool{}
		for _, p := range v.pods {
			concerned[p] = true
		}
		x.addLosses(t, c, func(l loss) bool {
			// Under a spread, what one replica loses holds the others back.
			return (concerned[l.pod] || l.constraint.spread != nil || l.kind == lostLeader) && (l.kind != newDomain || v.most > 0)
		})
	}
	if v.outcome == Unsure {
		if t.leaderGone {
			x.conclude(say("the pods that %s must be near are no longer given", it))
		}
		x.addUnknowns(v.pods, c.after.groups)
		return []Finding{x.finding(Unsure, "")}
	}
	addSubstitutes(&x, v.pods, c)
	if most, all := numberText("", fmt.Sprint(v.most)), numberText("", fmt.Sprint(t.Replicas)); v.most > 0 {
		count := say("%s can run at most %s of its %s replicas", it, most, all)
		if t.spec.controller != "" {
			count = say("%s is one of %s like pods of its controller, of which at most %s can run", it, all, most)
		}
		x.conclude(say("%s, given %s", count, constraintsText(t, c.after.groups)))
	}
	if mayFitAnotherPool(t, c) {
		x.note(Cause{Kind: CauseUnknown})
		x.conclude(say("%s may run on a pool that was not given%s", it, advise(NeedNodes, "; give every pool")))
		return []Finding{x.finding(Unsure, "")}
	}
	return []Finding{x.finding(Stranded, "")}
}

// isInDoubt reports whether the change bears on what is unknown about t.
func (t *podTemplate) isInDoubt(c *change) bool {
	return !t.isNew && (t.isAffectedByOthers() || t.hasLoss && !isMadeUp(t, c))
}

// unplaced says what keeps a workload off each pool. The change is not the cause.
func unplaced(t *podTemplate, c *change) Finding {
	groups := c.after.groups
	if groups == nil {
		groups = c.before.groups
	}
	var x explanation
	for _, g := range groups {
		for _, p := range t.pods {
			for _, o := range runFilters(p, g).obstacles {
				x.addObstacle(o, nil, g)
			}
		}
	}
	if groups == nil {
		x.conclude(say("%s has no pool to run on, as none was given", it))
	}
	return Finding{Outcome: Unplaced, Sentences: x.sentences()}
}
