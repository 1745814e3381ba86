package impact

import (
	"math"
	"slices"
)

// unlimited is more than any workload's replicas. A product of two still fits.
const unlimited int64 = math.MaxInt32

// A span is a number that is known to lie from lo to hi.
type span struct{ lo, hi int64 }

func (s span) plus(t span) span   { return span{min(s.lo+t.lo, unlimited), min(s.hi+t.hi, unlimited)} }
func (s span) times(n int64) span { return span{min(s.lo*n, unlimited), min(s.hi*n, unlimited)} }
func (s span) atMost(t span) span { return span{min(s.lo, t.lo), min(s.hi, t.hi)} }
func (s span) by(t span) span     { return span{min(s.lo*t.lo, unlimited), min(s.hi*t.hi, unlimited)} }

// isBelow reports whether either bound is less than t's.
func (s span) isBelow(t span) bool { return s.lo < t.lo || s.hi < t.hi }

func exactly(n int64) span { return span{n, n} }

// A tally says how many replicas run on one side of a change.
type tally struct {
	pods []span
	most int64 // of all pods together, which may be fewer than their sum
}

func countReplicas(t *podTemplate, groups []*nodeGroup) tally {
	n := tally{most: unlimited}
	for _, p := range t.pods {
		n.pods = append(n.pods, exactly(p.replicas))
	}
	for _, con := range t.constraints {
		if con.counts {
			under := countUnder(t, con, groups)
			n.most = min(n.most, under.most)
			for i := range n.pods {
				n.pods[i] = n.pods[i].atMost(under.pods[i])
			}
		}
	}
	var sum span
	for i := range n.pods {
		if len(t.caveats) > 0 {
			n.pods[i].lo = 0
		}
		sum = sum.plus(n.pods[i])
	}
	n.most = min(n.most, sum.hi)
	return n
}

// A slot is a place where a pod may run.
type slot struct {
	place
	nodes   span  // how many it has there, at least while it uses the group's other places too
	inGroup int64 // the most that it has in all of those together
	perNode span  // how many replicas each has room for
	allowed span  // how many the limits allow in the whole pool
}

// slotsOf returns the places of groups where p may run. A group's nodes can all
// be in any one of them, unless it is balanced, but only an even share in each at once.
func slotsOf(p *pod, con constraint, groups []*nodeGroup) (slots []slot) {
	// Where room only adds up, the first groups that hold every replica settle the count.
	addsUp, certain := con.spread == nil && (con.apart == nil || con.isOnePerNode()) && len(p.pods) == 1, int64(0)
	for _, g := range groups {
		if addsUp && certain >= p.replicas {
			break
		}
		first, all := len(slots), nodesFor(p, g)
		for _, at := range split(g, con.key()) {
			f := runUntilBlocked(p, at.nodeGroup)
			if !f.possible() {
				continue
			}
			s := slot{at, span{all.lo, nodesFor(p, at.nodeGroup).hi}, all.hi, f.perNode(), f.allowed.replicas(con)}
			if nodes := f.allowed.nodes; nodes > 0 && nodes < p.wanted() {
				s.nodes.lo = min(s.nodes.lo, nodes)
			}
			switch {
			case !f.certain():
				s.nodes.lo = 0
			case s.allowed.lo >= p.wanted():
				certain = min(certain+s.nodes.lo*con.perNode(f).lo, unlimited)
			case len(p.pods) > 1: // the others draw on the same limits
				s.allowed.lo = s.allowed.lo * p.replicas / p.wanted()
			}
			slots = append(slots, s)
		}
		for i, n := int64(0), int64(len(slots)-first); i < n; i++ {
			if s := &slots[first+int(i)]; s.nodes.lo < unlimited {
				s.nodes.lo = min((s.nodes.lo+n-1-i)/n, s.nodes.hi)
			}
		}
	}
	return slots
}

// room returns how many pods the slots hold under an anti-affinity, or none.
// The slots of one group, and of one pool, must be next to each other.
func room(slots []slot, apart *rule) span {
	nodes, pods := capacityOf(slots)
	switch {
	case apart == nil:
		return pods
	case apart.key == hostname:
		return nodes
	}
	var domains, named span
	values := map[string]bool{} // true once a value is sure
	for _, s := range slots {
		switch s.domain.kind {
		case valued:
			values[s.domain.value] = values[s.domain.value] || s.nodes.lo > 0
		case unlabelled: // the scheduler lets any number share a node that lacks the key
			domains = domains.plus(s.nodes.by(s.perNode))
		default: // and so may these
			domains = domains.plus(span{0, s.nodes.hi}.by(s.perNode))
		}
	}
	for _, sure := range values {
		if named.hi++; sure {
			named.lo++
		}
	}
	domains = domains.plus(named.atMost(nodes))
	domains.lo = max(domains.lo, min(nodes.lo, 1))
	return domains.atMost(pods)
}

// capacityOf returns how many nodes of the slots can have a pod, and how many pods they hold.
func capacityOf(slots []slot) (nodes, pods span) {
	var poolNodes, poolPods span
	allowed, used, most := span{unlimited, 0}, int64(0), int64(0)
	for i, s := range slots {
		if i == 0 || slots[i-1].whole != s.whole {
			used, most = 0, 0
		}
		most = max(most, s.inGroup)
		own := span{s.nodes.lo, min(s.nodes.hi, most-used)}
		used += own.hi
		poolNodes, poolPods = poolNodes.plus(own), poolPods.plus(own.by(s.perNode))
		if allowed.hi = max(allowed.hi, s.allowed.hi); s.nodes.lo > 0 {
			allowed.lo = min(allowed.lo, s.allowed.lo)
		}
		if i == len(slots)-1 || slots[i+1].pool != s.pool {
			nodes, pods = nodes.plus(poolNodes.atMost(allowed)), pods.plus(poolPods.atMost(allowed))
			poolNodes, poolPods, allowed = span{}, span{}, span{unlimited, 0}
		}
	}
	return nodes, pods
}

func countUnder(t *podTemplate, con constraint, groups []*nodeGroup) (n tally) {
	slots := make([][]slot, len(t.pods))
	for i, p := range t.pods {
		slots[i] = slotsOf(p, con, groups)
		n.pods = append(n.pods, room(slots[i], con.apart))
	}
	if n.most = n.pods[0].hi; len(slots) > 1 {
		together := slices.Concat(slots...)
		for i := range together {
			together[i].inGroup = together[i].whole.nodes() // the pods may use different zones
		}
		slices.SortStableFunc(together, func(a, b slot) int { return a.index - b.index })
		n.most = room(together, con.apart).hi
	}
	if con.spread != nil {
		spread := countSpread(t, con, groups, slots)
		n.most = min(n.most, spread.most)
		for i := range n.pods {
			n.pods[i] = n.pods[i].atMost(spread.pods[i])
		}
	}
	if compete(t, con, slots) {
		for i := range n.pods {
			n.pods[i].lo = 0
		}
	}
	return n
}

// compete reports whether the pods may take each other's room, so that counting
// each alone gives no lower bound.
func compete(t *podTemplate, con constraint, slots [][]slot) bool {
	if len(slots) == 1 {
		return false
	}
	perHost := con.key() == hostname || con.isOnePerNode()
	byDomain := con.key() != hostname && con.key() != ""
	wanted, users, owners := map[*nodeGroup]int64{}, map[*nodeGroup]int{}, map[string]int{}
	for i, p := range t.pods {
		for j, s := range slots[i] {
			if byDomain && s.domain.kind != unlabelled {
				owner, taken := owners[s.domain.value]
				if s.domain.kind != valued || taken && owner != i || con.spread != nil && s.domain != slots[i][0].domain {
					return true
				}
				owners[s.domain.value] = i
			}
			if j > 0 && slots[i][j-1].whole == s.whole {
				continue
			}
			perNode, taken := s.perNode.lo, p.replicas
			if perHost {
				perNode = 1
			}
			if len(s.whole.varying) > 0 { // each pod may need nodes of another kind, and so takes whole ones
				taken = (taken + perNode - 1) / perNode * perNode
			}
			parts, nodes := split(s.whole, ""), s.whole.nodes()
			if s.isBalanced() {
				parts = split(s.whole, zone)
				nodes /= int64(len(parts))
			}
			for _, part := range parts {
				if g := part.nodeGroup; len(parts) == 1 || p.mayRunOn(g) {
					if users[g], wanted[g] = users[g]+1, wanted[g]+taken; users[g] > 1 && wanted[g] > nodes*perNode {
						return true
					}
				}
			}
		}
	}
	return false
}
