package report

import (
	"fmt"
	"slices"

	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
)

// verdict is the first line. It counts workloads, where a DaemonSet has a finding for each pool.
func (r review) verdict() line {
	var clauses []line
	if n := len(r.Problems); n > 0 {
		clauses = append(clauses, prose(words.Count(n, "problem")+" with the pools would fail the apply"))
	}
	lastNoun := ""
	for _, outcome := range check.Outcomes {
		findings := r.withOutcome(outcome)
		if findings == nil || outcome == impact.Unplaced && !r.failsOn(outcome) {
			continue
		}
		n, noun := workloadsIn(findings), nounFor(findings)
		subject := words.Count(n, noun)
		if noun == lastNoun {
			subject = fmt.Sprint(n)
		}
		clauses, lastNoun = append(clauses, compose(subject+" %s", r.predicate(findings, n))), noun
	}
	if r.Gate.Unread && len(r.Unread) > 0 {
		clauses = append(clauses, r.unreadCount())
	}
	switch {
	case clauses != nil:
		return join(clauses, ", and ").sentence(".")
	case r.Workloads == 0:
		return prose("There is no workload to review.")
	case workloadsIn(r.withOutcome(impact.Unplaced)) == r.Workloads:
		return prose("No workload fits a known pool, so the review shows nothing.")
	case r.Ignored > 0:
		return prose("Nothing was found but what --ignore leaves out.")
	}
	// A heading is often read alone, and must not seem to clear what was not read.
	end := "."
	if len(r.Unread) > 0 {
		end = ", but not all could be read."
	}
	if r.Alone {
		return prose("The workloads that were checked fit the known pools" + end)
	}
	return prose("The change breaks none of the workloads that were reviewed" + end)
}

// coverage is the second line.
func (r review) coverage() line {
	did := "Reviewed "
	if r.Alone {
		did = "Checked "
	}
	did += words.Count(r.Workloads, "workload")
	if r.Inferred > 0 {
		did += words.Pick(r.Workloads, ",", fmt.Sprintf(", %d of them", r.Inferred)) + " inferred from values"
	}
	var gaps []line
	if len(r.Unread) > 0 {
		gaps = append(gaps, slices.Concat(r.unreadCount(), remedies(r.Unread)))
	}
	if n := workloadsIn(r.withOutcome(impact.Unplaced)); n > 0 {
		gaps = append(gaps, prose(words.Count(n, "workload")+words.Pick(n, " fits", " fit")+" no known pool"))
	}
	if r.Ignored > 0 {
		gaps = append(gaps, prose(words.Count(r.Ignored, "finding")+words.Pick(r.Ignored, " was", " were")+" ignored"))
	}
	if gaps == nil {
		return prose(did + ".")
	}
	return compose(did+". %s.", join(gaps, ", and "))
}

func (r review) withOutcome(outcome impact.Outcome) []*check.Finding {
	return r.findings(func(f *check.Finding) bool { return f.Outcome == outcome })
}

func workloadsIn(findings []*check.Finding) int { return len(groupBy(findings, itemOf)) }

func nounFor(findings []*check.Finding) string {
	if all(findings, func(f *check.Finding) bool { return f.Kind == "DaemonSet" && f.Pool != "" }) {
		return "DaemonSet"
	}
	return "workload"
}

// predicate says what happens to n workloads, whose findings have one outcome.
func (r review) predicate(findings []*check.Finding, n int) line {
	where := whereOf(findings, n)
	// A check has no change, so it speaks of the present.
	tense := func(future, one, many string) string {
		if r.Alone {
			return words.Pick(n, one, many)
		}
		return future
	}
	switch findings[0].Outcome {
	case impact.Stranded:
		if slices.ContainsFunc(findings, r.mayKeepSomeReplicas) {
			return prose(tense("will have", "has", "have") + " pods with nowhere to run")
		}
		return prose(tense("will have", "has", "have") + " nowhere to run")
	case impact.Dropped:
		return compose(tense("will", "does", "do")+" not run on %s", where)
	case impact.Crowded:
		return prose(tense("will be", "is", "are") + " short of room")
	case impact.Blocked:
		return compose(words.Pick(n, "blocks", "block")+" the drain of %s", where)
	case impact.Evicted:
		return compose("will be evicted from %s", where)
	case impact.Unplaced:
		return prose(words.Pick(n, "fits", "fit") + " no known pool")
	}
	switch {
	case all(findings, isAboutDrain):
		return compose("may hold up the drain of %s", where)
	case nounFor(findings) == "DaemonSet":
		return compose("may not run on %s", where)
	case r.Alone:
		return prose("may have nowhere to run")
	}
	return prose("may be affected")
}

// whereOf names the pools of n workloads' findings. A drain's finding has none of its own
// if its workload may be on any of several.
func whereOf(findings []*check.Finding, n int) line {
	var pools []string
	for _, f := range findings {
		if f.Pool != "" {
			pools = append(pools, f.Pool)
		} else {
			pools = append(pools, poolsOf(those(f.Causes, func(c impact.Cause) bool { return c.Kind != impact.CauseUnknown }))...)
		}
	}
	switch pools = order.Set(pools); {
	case len(pools) == 0:
		return prose("a pool")
	case len(findings) < n*len(pools): // not each of them on each pool
		return compose("pool %s", abridged(pools, name, " or "))
	}
	return poolNames(pools)
}

// mayKeepSomeReplicas reports whether a cause may strand only some of a workload's pods.
func (r review) mayKeepSomeReplicas(f *check.Finding) bool {
	return slices.ContainsFunc(f.Causes, func(c impact.Cause) bool {
		return c.Kind == impact.CauseTopology || c.Kind == impact.CauseVolume ||
			c.Kind == impact.CauseNodes && r.changeOf[c.Pool].Shrinks || c.Kind == impact.CauseWorkload && c.Detail == "replicas"
	})
}

func isAboutDrain(f *check.Finding) bool {
	return slices.ContainsFunc(f.Causes, func(c impact.Cause) bool { return c.Kind == impact.CauseBudget })
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
