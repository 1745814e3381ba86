package impact

import (
	"math/big"
	"slices"
)

// fitOnMachines is filterResources for a group that picks among machines. One of them
// must have the labels of one of the pod's terms, and room for it.
func (p *pod) fitOnMachines(g *nodeGroup) status {
	overall := p.fitOn(g, g.size)
	if !overall.possible() {
		return overall
	}
	var best status
	var refusals []obstacle
	found := false
	for i, t := range p.allTerms() {
		ofPool := matchTerm(t, g)
		if !ofPool.possible() {
			continue // filterLabels says why
		}
		may := g.machinesFor(t)
		for m := range g.menu.in(may) {
			if !p.mayFitOn(g, m.size) {
				continue
			}
			s := p.fitOn(g, m.size)
			if !s.possible() {
				continue
			}
			s.add(g.unsaidBy(m, t))
			if len(p.allTerms()) > 1 { // Another term may be certain of the pool, and have no machine.
				s.add(status{unknowns: ofPool.unknowns})
			}
			if best = betterFit(best, s, found); best.certain() && p.hasAmpleRoom(g, best) {
				best.room.most, best.room.byMost = overall.room.most, overall.room.byMost // the others were not tried
				return best
			}
			found = true
		}
		if !found {
			refusals = append(refusals, p.lackOf(g, may, i))
		}
	}
	if !found {
		return status{obstacles: refusals}
	}
	return best
}

// machinesFor returns the machines that may satisfy a term.
func (g *nodeGroup) machinesFor(t term) *big.Int {
	may := g.menu.mayMatch(t)
	if g == g.whole {
		return may
	}
	for key, value := range g.Labels {
		if _, always := g.whole.Labels[key]; !always && g.menu.describes(key) { // a spread has split the group by it
			may = g.menu.withValue(may, key, value)
		}
	}
	return may
}

// settles reports whether what g states satisfies a clause, whatever its machines leave unsaid.
func (g *nodeGroup) settles(c *clause) bool {
	if value, fixed := g.Labels[c.key]; fixed {
		return c.values.Admits(value, true)
	}
	return g.varying[c.key] != nil && g.varying[c.key].values.Within(c.values)
}

// unsaidBy returns the labels of a term that a machine may or may not have.
func (g *nodeGroup) unsaidBy(m *machine, t term) (s status) {
	for _, c := range t.clauses {
		if _, has := m.Labels[c.key]; !has && g.menu.describes(c.key) && !slices.Contains(m.Lacks, c.key) && !g.settles(c) {
			s.restsOn(unknownOf(c.key, g))
		}
	}
	return s
}

// mayFitOn is a quick test that fitOn finds no request too large.
func (p *pod) mayFitOn(g *nodeGroup, size *nodeSize) bool {
	for i := range p.spec.requests {
		r := &p.spec.requests[i]
		if has, listed := p.roomOn(g, size, r.name); listed && has.most < r.amount && !r.served {
			return false
		}
	}
	return true
}

// betterFit returns the surer of two fits, and of two certain ones the best of each: the pool may use both machines.
func betterFit(best, s status, found bool) status {
	if !found {
		return s
	}
	if len(s.unknowns) < len(best.unknowns) {
		best, s = s, best
	}
	if s.perNode().hi > best.perNode().hi {
		best.room.most, best.room.byMost = s.room.most, s.room.byMost
	}
	if s.certain() {
		if s.perNode().lo > best.perNode().lo {
			best.room.least, best.room.byLeast, best.room.size = s.room.least, s.room.byLeast, s.room.size
		}
		best.allowed.nodes, best.allowed.least = max(best.allowed.nodes, s.allowed.nodes), max(best.allowed.least, s.allowed.least)
	}
	return best
}

// hasAmpleRoom reports whether no other machine could let more of the workload's replicas run.
func (p *pod) hasAmpleRoom(g *nodeGroup, s status) bool {
	replicas := min(int64(p.Replicas), unlimited)
	if g.nodes() < unlimited && s.perNode().lo < replicas {
		return false
	}
	if s.allowed.most == 0 {
		return true
	}
	replicas = min(replicas, s.allowed.most)
	return s.allowed.least >= replicas && (s.allowed.nodes >= replicas || !slices.ContainsFunc(p.constraints, constraint.isOnePerNode))
}

// lackOf says why none of the machines with the labels of a term holds the pod.
func (p *pod) lackOf(g *nodeGroup, labelled *big.Int, term int) obstacle {
	if labelled.Sign() == 0 {
		return noMachine{p, g.menu, term, false}
	}
	for i := range p.spec.requests {
		r := &p.spec.requests[i]
		var largest *nodeSize
		most := amount(-1)
		for m := range g.menu.in(labelled) {
			has, listed := p.roomOn(g, m.size, r.name)
			if !listed {
				has.most = maxAmount
			}
			if has.most > most {
				if largest, most = m.size, has.most; most >= r.amount {
					break
				}
			}
		}
		if most < r.amount && (most > 0 || !r.extended) {
			return p.shortage(g, largest, r)
		}
	}
	return noMachine{p, g.menu, term, true}
}

// A noMachine is the labels of a term, or those and the pod's requests, that no one machine has together.
type noMachine struct {
	pod          *pod
	menu         *menu
	term         int
	withRequests bool
}

func (n noMachine) clauses() []*clause {
	return those(n.pod.allTerms()[n.term].clauses, func(c *clause) bool { return n.menu.describes(c.key) })
}

func (n noMachine) requests() []request {
	return those(n.pod.spec.requests, func(r request) bool { return n.withRequests && r.name != onePod.name })
}

func (n noMachine) cause() (CauseKind, string) {
	if clauses := n.clauses(); clauses != nil {
		return CauseLabel, clauses[0].key
	}
	requests := append(n.requests(), onePod)
	return CauseResource, requests[max(slices.IndexFunc(requests, func(r request) bool { return r.extended }), 0)].name
}

func (n noMachine) needed() Sentence {
	var parts []Sentence
	for _, c := range n.clauses() {
		parts = append(parts, requirementsText(c.requirements))
	}
	for _, r := range n.requests() {
		parts = append(parts, r.amount.text("", r.name, false))
	}
	if parts == nil {
		return say("a machine with room for it")
	}
	return say("a machine with %s", joined(parts, ", ", " and "))
}

func (noMachine) fact(from, _ *nodeGroup) Sentence {
	if from == nil {
		return say("has no machine that will do")
	}
	return say("no longer has a machine that will do")
}

func (n noMachine) effect() Sentence                  { return say("and %s needs %s", it, n.needed()) }
func (n noMachine) hindrance(pools Sentence) Sentence { return unmet(n, pools) }
