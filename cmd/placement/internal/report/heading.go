package report

import (
	"slices"

	"github.com/placement/placement/cmd/placement/internal/resolve"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
)

// mostClauses is how many causes a heading words. With more, the reasons say them.
const mostClauses = 2

// heading introduces the entries of a part. Only the first of a block gives the causes.
func (r review) heading(entries []entry, isFirst bool) line {
	findings, n := slices.Concat(entries...), len(entries)
	what := compose(words.Count(n, nounFor(findings))+" %s", r.predicate(findings, n))
	switch why := r.because(entries[0], n); {
	case findings[0].Outcome == impact.Unplaced && !r.Alone:
		return compose("%s, before or after the change:", what)
	case why == nil:
		return what.sentence(":")
	case isFirst:
		return compose("%s, because %s:", what, why)
	}
	return compose("For the same reason, %s:", what)
}

// alsoEvicted says that the workloads just listed are evicted too, and introduces more that are.
func alsoEvicted(pools []string, listed, more int) line {
	l := compose(words.Pick(listed, "Its", "Their")+" running pods will also be evicted from %s", poolNames(pools))
	if more == 0 {
		return l.sentence(".")
	}
	return compose("%s, and so will those of "+words.Count(more, "more workload")+":", l)
}

// clausesOf groups the causes that differ only in their pool.
func (r review) clausesOf(e entry) [][]impact.Cause {
	return groupBy(e.causes(), func(c impact.Cause) [3]string {
		switch c.Kind {
		case impact.CauseWorkload, impact.CauseResource:
			return [3]string{string(c.Kind), c.Pool}
		case impact.CauseNodes, impact.CauseLabel:
			return [3]string{string(c.Kind), c.Detail, r.fate(c.Pool, 1)}
		}
		return [3]string{string(c.Kind), c.Detail}
	})
}

// because words the causes of n workloads like e. It is empty if they would add nothing.
func (r review) because(e entry, n int) line {
	groups := r.clausesOf(e)
	if r.Alone || len(groups) == 0 || isAboutDrain(e[0]) {
		return nil
	}
	if len(groups) > mostClauses {
		var what []line
		if pools := poolsOf(e.causes()); pools != nil {
			what = append(what, poolNames(pools))
		}
		if slices.ContainsFunc(e.causes(), func(c impact.Cause) bool { return c.Kind == impact.CauseWorkload }) {
			what = append(what, prose(words.Pick(n, "the workload", "the workloads")))
		}
		return compose("of the changes to %s", join(what, " and to "))
	}
	var clauses, taints []line
	for _, same := range groups {
		switch c, pools := same[0], poolsOf(same); {
		case c.Kind != impact.CauseTaint:
			clauses = append(clauses, r.clause(same, n))
		case e[0].Outcome == impact.Unsure && slices.Equal(pools, e.pools()):
			clauses = append(clauses, compose("of the taint %s", name(c.Detail)))
		case e[0].Outcome == impact.Unsure:
			clauses = append(clauses, compose("of the taint %s on %s", name(c.Detail), poolNames(pools)))
		case slices.Equal(pools, e.pools()): // the heading has named them
			taints = append(taints, name(c.Detail))
		default:
			taints = append(taints, compose("%s on %s", name(c.Detail), poolNames(pools)))
		}
	}
	if taints != nil {
		clauses = append(clauses, compose(words.Pick(n, "it does", "they do")+" not tolerate %s", join(taints, " or ")))
	}
	if e[0].Outcome == impact.Unsure {
		return join(clauses, ", and because ")
	}
	return join(clauses, " and ")
}

// clause words causes of one kind, for n workloads.
func (r review) clause(same []impact.Cause, n int) line {
	c, pools := same[0], poolsOf(same)
	where, details := poolNames(pools), named(same, func(c impact.Cause) string { return c.Detail })
	agree := func(one, many string) string { return words.Pick(len(pools), one, many) }
	switch {
	case c.Kind == impact.CauseWorkload && details == nil:
		return prose(words.Pick(n, "it is", "they are") + " new or edited")
	case c.Kind == impact.CauseWorkload:
		return compose("the change edits "+words.Pick(n, "its", "their")+" %s", some(details, name))
	case c.Kind == impact.CauseLabel && r.changeOf[c.Pool].Action == resolve.Created:
		return compose("the new %s "+agree("does", "do")+" not match on the label %s", where, name(c.Detail))
	case c.Kind == impact.CauseLabel:
		return compose("the label %s changes on %s", name(c.Detail), where)
	case c.Kind == impact.CauseResource && details == nil:
		return compose("the nodes of %s change", where)
	case c.Kind == impact.CauseResource:
		return compose("%s has less room (%s)", where, some(details, prose))
	case c.Kind == impact.CauseVolume:
		return compose("%s cannot reach "+words.Pick(n, "its", "their")+" volumes", where)
	case c.Kind == impact.CauseTopology:
		return compose("%s "+agree("changes", "change")+" how "+words.Pick(n, "it", "they")+" can spread over %s", where, name(c.Detail))
	}
	return compose("%s "+r.fate(c.Pool, len(pools)), where)
}

// fate says what happens to the nodes of n pools like this one.
func (r review) fate(pool string, n int) string {
	switch c := r.changeOf[pool]; {
	case c.Shrinks:
		return words.Pick(n, "shrinks", "shrink")
	case c.Action == resolve.Updated || c.Action == "":
		return words.Pick(n, "loses", "lose") + " nodes"
	default:
		return verb(c, n)
	}
}

func poolsOf(causes []impact.Cause) []string {
	return named(causes, func(c impact.Cause) string { return c.Pool })
}

// named returns the values of a field, each once, but for the empty one.
func named(causes []impact.Cause, field func(impact.Cause) string) []string {
	return those(distinct(each(causes, field), itself), func(text string) bool { return text != "" })
}

func isTaint(c impact.Cause) bool { return c.Kind == impact.CauseTaint }
