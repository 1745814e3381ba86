package impact

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
)

// An allowance is what a pool's Limits let one workload have. The zero value sets no bound.
type allowance struct {
	nodes       int64  // how many it can certainly have
	least, most int64  // replicas
	by          string // the resource that allows the fewest
}

// A poolLimit is the most that all nodes of a pool have of a resource.
type poolLimit struct {
	name string
	most amount
}

// applyLimits adds to s what the limits of g's pool mean for nodes of one size.
func (p *pod) applyLimits(s *status, g *nodeGroup, size *nodeSize) {
	a := allowance{nodes: unlimited, most: unlimited}
	byNodes := ""
	for _, l := range g.limits {
		asked := p.request(l.name)
		onEveryNode := l.name == string(corev1.ResourceCPU) || l.name == string(corev1.ResourceMemory)
		if asked > l.most || l.most == 0 && onEveryNode {
			s.blockedBy(overLimit{l, asked, g.Name})
			return
		}
		if asked > 0 && int64(l.most/asked) < a.most {
			a.most, a.by = int64(l.most/asked), l.name
		}
		has, _ := size.offers(l.name)
		if has.most == 0 || has.most == maxAmount {
			continue
		}
		if has.least > l.most { // the largest node cannot be made, and no other is described
			s.restsOn(oversized{overLimit{l, asked, g.Name}})
		}
		if l.name == string(corev1.ResourceCPU) { // a limit counts the cores that the kubelet keeps, too
			has.most = has.most.plus(999) / 1000 * 1000
		}
		if n := max(int64(l.most/has.most), 1); n < a.nodes {
			a.nodes, byNodes = n, l.name
		}
	}
	a.least, a.by = min(a.nodes*s.perNode().lo, a.most), cmp.Or(a.by, byNodes)
	s.allowed = a
}

// replicas returns how many the limits allow under a constraint.
func (a allowance) replicas(con constraint) span {
	switch {
	case a.most == 0:
		return exactly(unlimited)
	case con.isOnePerNode() || con.key() == hostname: // a spread too may allow only one on a node
		return span{min(a.nodes, a.most), a.most}
	}
	return span{a.least, a.most}
}

// limit returns the most that all nodes of g's pool have of a resource.
func (g *nodeGroup) limit(name string) amount {
	for _, l := range g.limits {
		if l.name == name {
			return l.most
		}
	}
	return maxAmount
}

// An overLimit is a limit of a pool, and what one pod asks of it.
type overLimit struct {
	poolLimit
	asked amount
	pool  string
}

func (o overLimit) cause() (CauseKind, string) { return CauseResource, o.name }
func (o overLimit) total() Sentence            { return o.most.text(o.pool, o.name, true) }

func (o overLimit) fact(from, _ *nodeGroup) Sentence {
	if from == nil {
		return say("is limited to %s in all", o.total())
	}
	return say("is now limited to %s in all", o.total())
}

func (o overLimit) effect() Sentence {
	if o.asked == 0 {
		return say(lessRoom, it)
	}
	return say("and %s requests %s for each replica", it, o.asked.text("", o.name, true))
}

func (o overLimit) hindrance(pools Sentence) Sentence {
	return say("needs more than the limit of %s on %s", o.total(), pools)
}

// An oversized is a limit that a pool's largest node exceeds by itself.
type oversized struct{ overLimit }

func (o oversized) detail() string           { return o.name }
func (oversized) outlasts(d difference) bool { return !d.limited && !d.smaller }

func (o oversized) advice(pools Sentence) Sentence {
	return say("needs a node within the limit of %s on %s, whose largest is not%s", o.total(), pools, advise(NeedResources, "; describe a node that is"))
}
