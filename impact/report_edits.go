package impact

import (
	"fmt"
	"slices"

	"github.com/placement/placement"
)

// addLosses names what brings about those of t's losses that matter: the change of a
// pool if t would lose as much without its edit, and otherwise the edit.
func (x *explanation) addLosses(t *podTemplate, c *change, matters func(loss) bool) {
	type key struct {
		kind     lossKind
		pod      *pod
		from, to *nodeGroup
	}
	byPools := map[key]bool{}
	for l := range lossesOf(t, c, nil) {
		if matters(l) {
			if x.addLoss(l); t.edit != nil {
				byPools[key{l.kind, l.pod, l.from, l.to}] = true
			}
		}
	}
	if t.edit == nil {
		return
	}
	blamed := x.causes == nil
	for l := range lossesOf(t, c, t.edit) {
		blamed = blamed || matters(l) && !byPools[key{l.kind, l.pod, l.from, l.to}]
	}
	if blamed {
		x.addWorkload(t)
	}
}

// addWorkload says that t is new, or what is edited.
func (x *explanation) addWorkload(t *podTemplate) {
	add := func(field string, fact Sentence) {
		x.add(Cause{Kind: CauseWorkload, Detail: field}, func() (Sentence, Sentence) { return fact, nil })
	}
	if t.isNew {
		switch {
		case t.wasIdle:
			add(fieldReplicas, say("%s had no replicas before", it))
		case x.lone:
			add("", nil)
		default:
			add("", say("%s is new", it))
		}
		return
	}
	for _, field := range t.edit.fields {
		switch {
		case field == "":
			add(field, say("%s is edited", it))
		case field != fieldReplicas:
			add(field, say("%s changes its "+field, it))
		case len(t.edit.fields) == 1 || !x.nowhere:
			add(field, say("%s goes from %s to %s", it, numberText("", fmt.Sprint(t.old.Replicas)), countText("", int64(t.Replicas), "replica")))
		}
	}
}

// mayFitAnotherPool reports whether a pool that was not given may be the one that a new
// or edited workload asks for.
func mayFitAnotherPool(t *podTemplate, c *change) bool {
	terms := t.pods[0].terms
	if !c.partial || len(terms) == 0 || t.spec.classConflict != "" {
		return false
	}
	if t.isNew {
		return !slices.ContainsFunc(c.after.groups, func(g *nodeGroup) bool { return match(terms, g).possible() })
	}
	isForeign := func(wanted *clause) bool {
		has := func(g *nodeGroup) bool {
			return slices.ContainsFunc(wanted.requirements, func(r placement.Requirement) bool { return g.states(g.keyFor(r.Key)) && !g.lacks(r.Key) })
		}
		return !wanted.values.Admits("", false) && !slices.ContainsFunc(c.before.groups, has) && !slices.ContainsFunc(c.after.groups, has)
	}
	return t.edit != nil && t.edit.selects && slices.ContainsFunc(terms, func(one term) bool {
		return slices.ContainsFunc(one.clauses, isForeign) && !slices.ContainsFunc(c.after.groups, func(g *nodeGroup) bool { return matchTerm(one, g).possible() })
	})
}
