package impact

import (
	"maps"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/syntax"
)

// A demand is what one workload asks of the pools, ready for review. Workloads
// that differ only in name share one.
type demand struct {
	Workload
	signature string
	several   bool // it stands for workloads of more than one name
	rules     []rule

	// link sets these.
	shared     []bool   // by rule: it counts the pods of another workload too
	repelledOn []string // the topology keys on which another's rule keeps it away
	circle     circle

	// prepare sets these.
	groups   []*group
	selected []term // the nodes that a spread counts if it honors node affinity
	keyed    []term // and if it does not
	limits   []limit
	caveats  []string // what is not modelled, each to follow the workload's name
	follows  []string // the topology keys of its affinity to pods that were not given

	losses   []loss
	findings []Finding // without the workload, and its name in the reasons
}

// A group is the replicas whose volumes ask the same of a node.
type group struct {
	replicas int64
	mounts   []mount // those of its first replica
	terms    []term  // alternatives
}

// A term is what a node must satisfy, by key. Some node does.
type term []clause

type clause struct {
	requirements placement.Requirements // all on one key
	ofVolume     bool
}

// A limit is a spread, an anti-affinity, or a pair that is exact together.
type limit struct {
	spread, apart *rule
	counts        bool // it bounds the replicas that run; otherwise only its domains matter
}

// key returns the topology key by which the limit splits pools.
func (l limit) key() string {
	switch {
	case l.spread != nil:
		return l.spread.key
	case l.apart != nil:
		return l.apart.key
	}
	return ""
}

func (d *demand) prepare() (err error) {
	var selector, spreadKeys, nearKeys placement.Requirements
	for _, key := range slices.Sorted(maps.Keys(d.Pod.NodeSelector)) {
		selector = append(selector, oneOf(key, d.Pod.NodeSelector[key]))
	}
	if d.spec.nodeName != "" {
		selector = append(selector, oneOf(hostname, "node")) // as unknown as its name
	}
	for _, r := range d.rules {
		switch r.kind {
		case spreadOver:
			spreadKeys = append(spreadKeys, exists(r.key))
		case nearOn:
			nearKeys = append(nearKeys, exists(r.key))
		}
	}
	and := func(a, b placement.NodeAffinity) placement.NodeAffinity {
		if err == nil {
			a, err = a.And(b)
		}
		return a
	}
	selected := and(placement.NodeAffinity{Required: d.Pod.Affinity.Node.Required}, slices.Concat(selector, spreadKeys).NodeAffinity())
	if spreadKeys != nil {
		d.selected, d.keyed = termsOf(selected, nil), termsOf(spreadKeys.NodeAffinity(), nil)
	}
	selected = and(selected, nearKeys.NodeAffinity())

	replicas := d.Replicas
	if d.isDaemon() {
		replicas = 1
	}
	d.groups = d.spec.storage.groups(replicas)
	for _, g := range d.groups {
		all, volumeKeys := selected, map[string]bool{}
		for _, m := range g.mounts {
			for _, a := range m.where {
				all = and(all, a)
			}
			for _, key := range m.keys() {
				volumeKeys[key] = true
			}
		}
		g.terms = termsOf(all, volumeKeys)
	}
	d.setLimits()
	return err
}

func termsOf(a placement.NodeAffinity, volumeKeys map[string]bool) (terms []term) {
	if a.Required == nil {
		return []term{nil}
	}
	for _, t := range a.Required {
		if (placement.NodeAffinity{Required: []placement.Term{t}}).Lint() != nil {
			continue
		}
		rs := slices.DeleteFunc(slices.Clone(t.MatchExpressions), func(r placement.Requirement) bool {
			return r.Key == hostname && r.Operator == placement.OpExists // every kubelet sets it
		})
		if len(t.MatchFields) > 0 {
			rs = append(rs, oneOf(hostname, "node")) // as unknown as the name
		}
		var clauses term
		byKey := groupBy(rs, func(r placement.Requirement) string { return r.Key })
		for _, key := range slices.Sorted(maps.Keys(byKey)) {
			clauses = append(clauses, clause{byKey[key], volumeKeys[key]})
		}
		terms = append(terms, clauses)
	}
	return terms
}

// setLimits sorts the rules into those that we can count with, and caveats.
func (d *demand) setLimits() {
	var spreads, aparts []*rule
	for i := range d.rules {
		r, alone := &d.rules[i], !d.shared[i]
		// Pods that never meet in a domain cannot be in each other's way.
		solitary := d.Replicas == 1 && !d.isDaemon() || d.isDaemon() && r.key == hostname && r.kind != spreadOver
		switch {
		case r.kind == spreadOver && r.pods.exclusive && !r.pods.own && len(r.pods.requirements) == 0, r.pods.own && alone && solitary:
			continue
		case r.kind == nearOn || !r.pods.own || d.isDaemon() || r.kind == spreadOver && !alone:
			l := limit{apart: r}
			if r.kind == spreadOver {
				l = limit{spread: r}
			}
			d.limits = append(d.limits, l)
			if r.kind == nearOn && !r.pods.own && alone {
				d.follows = append(d.follows, r.key)
			}
			d.caveats = append(d.caveats, "depends on other pods through "+r.text()+", which is not modelled")
		case r.kind == spreadOver:
			spreads = append(spreads, r)
		default:
			if !slices.ContainsFunc(aparts, func(other *rule) bool { return other.key == r.key }) {
				aparts = append(aparts, r)
			}
			if !alone {
				d.caveats = append(d.caveats, "competes with other workloads through "+r.text()+", which is not modelled")
			}
		}
	}
	paired, counting := map[*rule]bool{}, len(spreads)
	for _, s := range spreads {
		l := limit{spread: s, counts: true}
		if i := slices.IndexFunc(aparts, func(r *rule) bool { return r.key == hostname || r.key == s.key }); i >= 0 {
			l.apart, paired[aparts[i]] = aparts[i], true
		}
		d.limits = append(d.limits, l)
	}
	for _, r := range aparts {
		if !paired[r] {
			d.limits = append(d.limits, limit{apart: r, counts: true})
			counting++
		}
	}
	if counting == 0 {
		d.limits = append(d.limits, limit{counts: true})
	} else if counting > 1 {
		d.caveats = append(d.caveats, "has several spreads or anti-affinities, which are modelled only one at a time")
	}
	for _, key := range sorted(d.repelledOn) {
		d.limits = append(d.limits, limit{apart: &rule{kind: apartOn, key: key}})
		d.caveats = append(d.caveats, "is kept from sharing "+syntax.Word(key)+" with another workload's pods, which is not modelled")
	}
	if d.spec.scheduler != "" {
		d.caveats = append(d.caveats, "uses the scheduler "+syntax.Word(d.spec.scheduler)+", whose own rules are not modelled")
	}
}
