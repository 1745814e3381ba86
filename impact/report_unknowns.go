package impact

import (
	"slices"
	"strings"
)

// addUnknowns says what an Unsure rests on: the unknowns of the pods on the groups,
// and the caveats of their template.
func (x *explanation) addUnknowns(pods []*pod, groups []*nodeGroup) {
	var unknowns []unknown
	pools := map[unknown][]string{}
	for _, g := range groups {
		for _, u := range unknownsOn(pods, g) {
			if pools[u] == nil {
				unknowns = append(unknowns, u)
			}
			pools[u] = append(pools[u], g.Name)
			x.note(Cause{CauseUnknown, g.Name, u.detail()})
		}
	}
	for _, u := range unknowns {
		x.conclude(say("%s %s", it, u.advice(poolText(slices.Compact(pools[u])...))))
	}
	t := pods[0].podTemplate
	for _, c := range t.caveats {
		x.note(Cause{Kind: CauseUnknown, Detail: c.key})
		x.conclude(say("%s %s", it, c.text))
	}
	if x.closing == nil {
		x.note(Cause{Kind: CauseUnknown})
		x.conclude(say("%s may lack room, given %s: that depends on where each node and replica goes%s",
			it, constraintsText(t, groups), advise(NeedNodes, "; state the number of nodes in each domain")))
	}
}

// unknownsOn returns what the pods' fit on g, and their counts, rest on.
func unknownsOn(pods []*pod, g *nodeGroup) []unknown {
	var all status
	matters := false
	add := func(s status) {
		if s.possible() {
			matters = true
			all.add(s)
		}
	}
	for _, p := range pods {
		s := runFilters(p, g)
		room := s.perNode().times(g.nodes()).atMost(s.allowed.replicas(constraint{}))
		if add(s); s.certain() && room.lo < min(room.hi, p.wanted()) {
			all.restsOn(unknownRoom{})
		}
	}
	for _, con := range pods[0].constraints {
		if con.spread != nil {
			add(countedBy(con.spread, pods[0], g))
		}
		if key := con.key(); matters && split(g, key)[0].domain.kind == unnamed {
			all.restsOn(unknownOf(g.keyFor(key), g))
		}
	}
	return all.unknowns
}

// unknownRoom is how many replicas a group holds, where its amounts have bounds.
type unknownRoom struct{}

func (unknownRoom) detail() string           { return "" }
func (unknownRoom) outlasts(difference) bool { return true }

func (unknownRoom) advice(pools Sentence) Sentence {
	return say("may lack room for some replicas, as the exact size of the nodes of %s is unknown%s", pools, advise(NeedResources, "; state what they offer"))
}

// withinKnowledge returns the findings with Unsure in place of each that rests on what
// is unknown of the workload itself. The filters see to all but these two.
func withinKnowledge(findings []Finding, unknown Unknown) (known []Finding) {
	if unknown&(UnknownPods|UnknownTolerations) == 0 {
		return findings
	}
	for _, f := range findings {
		var doubt Sentence
		switch {
		case f.Outcome == Unsure || f.Outcome == Unplaced:
		case unknown&UnknownPods != 0:
			doubt = say("%s is of a kind that is not known, so its pods are a guess%s", it, advise(NeedWorkload, ""))
		case f.Outcome == Evicted && slices.ContainsFunc(f.Causes, func(c Cause) bool { return c.Kind == CauseTaint }):
			doubt = say("%s may have tolerations that are not known%s", it, advise(NeedWorkload, ""))
		}
		if doubt != nil {
			f = Finding{Outcome: Unsure, Pool: f.Pool, Sentences: append(slices.Clip(f.Sentences), doubt), Causes: appendNew(f.Causes, Cause{Kind: CauseUnknown})}
		}
		// One Unsure for each pool is enough, and so is one that is about all pools.
		if doubt == nil || !slices.ContainsFunc(known, func(other Finding) bool { return other.Outcome == Unsure && (other.Pool == "" || other.Pool == f.Pool) }) {
			known = append(known, f)
		}
	}
	slices.SortStableFunc(known, func(a, b Finding) int { return strings.Compare(a.Pool, b.Pool) })
	return known
}

// appendNew returns the causes with c among them, and leaves the list as it is.
func appendNew(causes []Cause, c Cause) []Cause {
	if slices.Contains(causes, c) {
		return causes
	}
	return append(slices.Clip(causes), c)
}
