package impact

import (
	"fmt"
	"slices"

	"github.com/placement/placement"
)

// A connectedGroup is a set of pod templates that rules tie together, so that what
// one loses may harm the others. Groups merge by pointing to a parent.
type connectedGroup struct {
	parent   *connectedGroup
	joined   bool // it has more than one member
	affected bool // the change takes something from a member
}

func (c *connectedGroup) root() *connectedGroup {
	for c.parent != nil {
		if c.parent.parent != nil {
			c.parent = c.parent.parent
		}
		c = c.parent
	}
	return c
}

func (c *connectedGroup) join(other *connectedGroup) {
	if a, b := c.root(), other.root(); a != b {
		a.parent, b.joined = b, true
	}
}

// isAffectedByOthers reports whether t depends on pods that the change may move.
func (t *podTemplate) isAffectedByOthers() bool {
	return len(t.caveats) > 0 && t.connected.root().affected
}

// neighbours finds the workloads that a selection counts, without trying each.
type neighbours map[trait][]*podTemplate

// A trait is something that pods are looked up by. An empty field is any.
type trait struct{ namespace, label, port string }

// connect marks the rules that count other workloads' pods, and the workloads that
// another's rule keeps away, and puts both in one connected group.
func connect(templates []*podTemplate) {
	if !slices.ContainsFunc(templates, func(t *podTemplate) bool { return len(t.rules) > 0 }) {
		return
	}
	n, found, marked := neighbours{}, map[string][]*podTemplate{}, map[string]bool{}
	for _, t := range templates {
		add := func(by trait) { n[by] = append(n[by], t) }
		for _, namespace := range []string{"", namespaceOf(t.Pod.Namespace)} {
			add(trait{namespace: namespace})
			for key, value := range t.spec.labels {
				add(trait{namespace: namespace, label: key + "=" + value})
			}
		}
		for _, port := range t.spec.ports {
			add(trait{port: port})
		}
	}
	for _, t := range templates {
		t.shared = make([]bool, len(t.rules))
		for i, r := range t.rules {
			if r.pods.exclusive {
				continue
			}
			key := fmt.Sprintf("%q %q %q %q %s", r.kind, r.key, r.pods.namespaces, r.pods.port, r.pods.requirements.Keeper())
			counted, seen := found[key]
			if !seen {
				counted = n.find(r.pods)
				found[key] = counted
			}
			t.shared[i] = slices.ContainsFunc(counted, t.differsFrom)
			if !t.shared[i] {
				continue
			}
			t.connected.join(&counted[0].connected)
			if marked[key] {
				continue
			}
			marked[key] = true
			for _, other := range counted {
				other.connected.join(&t.connected)
				if (r.kind == apartOn || r.kind == portOn) && !slices.Contains(other.repelledOn, r.key) {
					other.repelledOn = append(other.repelledOn, r.key)
				}
			}
		}
	}
}

// differsFrom is false for one workload that is given twice, say as a manifest
// and as a live object, and for like Pods of one controller.
func (t *podTemplate) differsFrom(other *podTemplate) bool {
	siblings := t.spec.controller != "" && t.signature == other.signature
	return !siblings && (t.several || other.several || t.name() != other.name())
}

func (n neighbours) find(s selection) (counted []*podTemplate) {
	if s.port != "" {
		return n[trait{port: s.port}]
	}
	namespaces := s.namespaces
	if namespaces == nil {
		namespaces = []string{""}
	}
	for _, namespace := range namespaces {
		candidates := n[trait{namespace: namespace}]
		for _, r := range s.requirements {
			if r.Operator == placement.OpIn && len(r.Values) == 1 {
				if having := n[trait{namespace: namespace, label: r.Key + "=" + r.Values[0]}]; len(having) < len(candidates) {
					candidates = having
				}
			}
		}
		for _, t := range candidates {
			if s.requirements.Matches(t.spec.labels) {
				counted = append(counted, t)
			}
		}
	}
	return counted
}
