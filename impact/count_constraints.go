package impact

import (
	"slices"

	"github.com/placement/placement/internal/order"
)

// A constraint is a spread, an anti-affinity, or a pair that is exact together.
type constraint struct {
	spread, apart *rule
	counts        bool // it bounds the replicas that run; otherwise only its domains matter
}

// key returns the topology key by which the constraint splits node groups.
func (con constraint) key() string {
	switch {
	case con.spread != nil:
		return con.spread.key
	case con.apart != nil:
		return con.apart.key
	}
	return ""
}

// isOnePerNode reports whether no node can hold two replicas.
func (con constraint) isOnePerNode() bool { return con.apart != nil && con.apart.key == hostname }

// perNode returns how many replicas a node holds, given the pod's status on it.
func (con constraint) perNode(s status) span {
	if con.isOnePerNode() {
		return exactly(1)
	}
	return s.perNode()
}

// A caveat is something about a workload that is not modelled, so that no replica
// is certain to run.
type caveat struct {
	key  string   // the topology key, if any
	text Sentence // to follow the workload's name
}

// setConstraints sorts the rules into those that we can count with, and caveats.
func (t *podTemplate) setConstraints() {
	var spreads, aparts []*rule
	for i := range t.rules {
		r, alone := &t.rules[i], t.shared == nil || !t.shared[i]
		// Pods that never meet in a domain cannot be in each other's way.
		solitary := t.Replicas == 1 && !t.isDaemon() || t.isDaemon() && r.key == hostname && r.kind != spreadOver
		switch {
		case r.outward, r.kind == spreadOver && r.pods.exclusive && !r.pods.own && len(r.pods.requirements) == 0, r.pods.own && alone && solitary:
			continue
		case r.kind == nearOn || !r.pods.own || t.isDaemon() || r.kind == spreadOver && !alone:
			con := constraint{apart: r}
			if r.kind == spreadOver {
				con = constraint{spread: r}
			}
			t.constraints = append(t.constraints, con)
			if r.kind == nearOn && !r.pods.own && alone {
				t.follows = append(t.follows, r.key)
			}
			t.caveats = append(t.caveats, caveat{r.key, say("depends on other pods through %s, which is not modelled", r.text())})
		case r.kind == spreadOver:
			spreads = append(spreads, r)
		default:
			if !slices.ContainsFunc(aparts, func(other *rule) bool { return other.key == r.key }) {
				aparts = append(aparts, r)
			}
			if !alone {
				t.caveats = append(t.caveats, caveat{r.key, say("competes with other workloads through %s, which is not modelled", r.text())})
			}
		}
	}
	counting := countingConstraints(spreads, aparts)
	if t.constraints = append(t.constraints, counting...); len(counting) > 1 {
		t.caveats = append(t.caveats, caveat{text: say("has several spreads or anti-affinities, which are modelled only one at a time")})
	}
	for _, key := range order.Set(t.repelledOn) {
		t.constraints = append(t.constraints, constraint{apart: &rule{kind: apartOn, key: key}})
		t.caveats = append(t.caveats, caveat{key, say("is kept from sharing %s with another workload's pods, which is not modelled", keyText(key))})
	}
	if t.spec.scheduler != "" {
		t.caveats = append(t.caveats, caveat{text: say("uses the scheduler %s, whose own rules are not modelled", nameText(t.spec.scheduler))})
	}
}

// countingConstraints pairs each spread with an anti-affinity that it is exact with.
// With no rule at all there is still one constraint: the nodes themselves.
func countingConstraints(spreads, aparts []*rule) (constraints []constraint) {
	paired := map[*rule]bool{}
	for _, s := range spreads {
		con := constraint{spread: s, counts: true}
		if i := slices.IndexFunc(aparts, func(r *rule) bool { return r.key == hostname || r.key == s.key }); i >= 0 {
			con.apart, paired[aparts[i]] = aparts[i], true
		}
		constraints = append(constraints, con)
	}
	for _, r := range aparts {
		if !paired[r] {
			constraints = append(constraints, constraint{apart: r, counts: true})
		}
	}
	if constraints == nil {
		return []constraint{{counts: true}}
	}
	return constraints
}
