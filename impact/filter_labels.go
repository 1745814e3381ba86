package impact

import (
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/valueset"
	"github.com/placement/placement/internal/wellknown"
)

// filterLabels is the scheduler's NodeAffinity, which covers the node selector.
func filterLabels(p *pod, g *nodeGroup) status {
	s := match(p.terms, g)
	if p.allTogether != nil {
		return status{obstacles: s.obstacles} // filterVolumes finds the unknowns, of the pod and its volumes at once
	}
	return s
}

// match judges the alternatives of a node affinity on a group's labels.
func match(terms []term, g *nodeGroup) (s status) {
	if len(terms) == 0 {
		return status{obstacles: []obstacle{contradiction{}}}
	}
	var refusals []obstacle
	for i, t := range terms {
		switch one := matchTerm(t, g); {
		case one.certain():
			return status{}
		case one.possible():
			s.add(one)
			s.terms = append(s.terms, i)
		case len(terms) == 1:
			return one
		default:
			refusals = append(refusals, one.obstacles...)
		}
	}
	if s.terms == nil {
		s.obstacles = refusals
	}
	return s
}

func matchTerm(t term, g *nodeGroup) (s status) {
	for _, c := range t.clauses {
		switch {
		case g.holdsApart(c):
			for _, part := range c.parts {
				matchClause(&s, part, g.keyFor(part.key), g)
			}
		case c.parts != nil && c.values.IsEmpty():
			s.blockedBy(mismatch{c})
		default:
			matchClause(&s, c, c.key, g)
		}
	}
	return s
}

// matchClause adds the verdict on one clause, whose label g holds under key.
func matchClause(s *status, c *clause, key string, g *nodeGroup) {
	switch {
	case key == hostname && g.hasNewNodes && !g.keepsSomeNodes() && slices.ContainsFunc(c.requirements, func(r placement.Requirement) bool { return r.Operator == placement.OpIn }):
		s.blockedBy(oldNode{})
	case !g.knows(key, c.ofVolume):
		if !g.menu.describes(key) || g.leavesOpen(key) { // otherwise the machine decides
			s.restsOn(unknownOf(key, g))
		}
	case !g.canMake(key, c.values):
		s.blockedBy(mismatch{c})
	case mayMissZones(g.whole, key, c.values):
		s.restsOn(emptyZones(key))
	}
}

// keepsSomeNodes reports whether a group that is Replaced may still have some of its old nodes.
func (g *nodeGroup) keepsSomeNodes() bool { return g.Drain != nil && (g.Drain.Partly || g.Drain.None) }

// mayMissZones reports whether g has too few nodes for one in each zone, while
// some of its zones will not do.
func mayMissZones(g *nodeGroup, key string, wanted *valueset.Set) bool {
	zones := g.varying[key]
	return zones != nil && wellknown.Stable(key) == zone && int64(len(zones.listed)) > g.nodes() && !zones.values.Within(wanted)
}

func unknownOf(key string, g *nodeGroup) unknown {
	if key != hostname && g.leavesOpen(key) {
		return openLabel(key)
	}
	return unknownLabel(key)
}

// A mismatch is a clause that no node of a group satisfies.
type mismatch struct{ *clause }

func (m mismatch) cause() (CauseKind, string)        { return CauseLabel, m.key }
func (m mismatch) fact(from, to *nodeGroup) Sentence { return labelChange(m.key, from, to) }
func (m mismatch) effect() Sentence                  { return say("and %s needs %s", it, m.needed()) }
func (m mismatch) hindrance(pools Sentence) Sentence { return unmet(m, pools) }

func (m mismatch) needed() Sentence {
	switch r := m.requirements[0]; {
	case len(m.requirements) == 1 && r.Operator == placement.OpExists:
		return say("the label %s", keyText(r.Key))
	case len(m.requirements) == 1 && r.Operator == placement.OpDoesNotExist:
		return say("a node without the label %s", keyText(r.Key))
	}
	return requirementsText(m.requirements)
}

// An oldNode is a node that the pod asks for by name, in a pool whose nodes are all new.
type oldNode struct{}

func (oldNode) cause() (CauseKind, string)          { return CauseNodes, "" }
func (oldNode) fact(_, _ *nodeGroup) Sentence       { return say("is replaced") }
func (o oldNode) effect() Sentence                  { return say("and %s needs %s", it, o.needed()) }
func (oldNode) needed() Sentence                    { return say("one of the old nodes by name") }
func (o oldNode) hindrance(pools Sentence) Sentence { return unmet(o, pools) }

// A contradiction is a node affinity that no node can satisfy.
type contradiction struct{}

func (contradiction) cause() (CauseKind, string)    { return CauseLabel, "" }
func (contradiction) fact(_, _ *nodeGroup) Sentence { return say("has no node that will do") }
func (contradiction) needed() Sentence              { return say("a node that cannot exist") }
func (c contradiction) effect() Sentence            { return say("since %s %s", it, c.hindrance(nil)) }

func (contradiction) hindrance(Sentence) Sentence {
	return say("has a node selector, node affinity and volumes that contradict each other")
}

// An unknownLabel is a key that a group does not state, and someone else may fill in.
type unknownLabel string

func (u unknownLabel) detail() string { return string(u) }

func (u unknownLabel) outlasts(d difference) bool {
	switch key := string(u); {
	case key == hostname:
		return !d.moved && (!d.rebuilt || d.replaced) // the filter sees to a pool that is Replaced
	case wellknown.IsLocation(key):
		return !d.moved && !d.openZone
	case wellknown.DescribesMachine(key):
		return !d.rebuilt
	case wellknown.IsFilledIn(key):
		return !d.recast
	}
	return !d.moved && !d.openZone && !d.replaced && !d.rebuilt // a storage driver's key, which may name a zone or a node
}

func (u unknownLabel) advice(pools Sentence) Sentence {
	if u == hostname {
		return say("picks nodes by name or hostname, and those of %s are unknown", pools)
	}
	return say("%s%s", openLabel(u).doubt(pools), advise(NeedLabels, "; state them"))
}

// An openLabel is a key that a group lists in UnknownLabels.
type openLabel string

func (o openLabel) detail() string { return string(o) }

func (o openLabel) outlasts(d difference) bool {
	return !d.edited || !d.reopened && (!wellknown.IsFilledIn(string(o)) || unknownLabel(o).outlasts(d))
}

func (o openLabel) doubt(pools Sentence) Sentence {
	return say("depends on the label %s, whose values are unknown for %s", keyText(string(o)), pools)
}

func (o openLabel) advice(pools Sentence) Sentence {
	return say("%s%s", o.doubt(pools), advise(NeedLabels, ""))
}

// emptyZones are the zones, by their key, where a small group may have no node.
type emptyZones string

func (e emptyZones) detail() string           { return string(e) }
func (emptyZones) outlasts(d difference) bool { return !d.moved }

func (emptyZones) advice(pools Sentence) Sentence {
	return say("needs certain zones, and there are fewer nodes than zones in %s%s", pools, advise(NeedNodes, ""))
}
