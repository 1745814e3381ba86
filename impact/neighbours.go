package impact

import (
	"fmt"
	"slices"

	"github.com/placement/placement"
)

// A circle is a set of workloads that rules tie together, so that what one loses
// may harm the others. Circles merge by pointing to a parent.
type circle struct {
	parent *circle
	shaken bool // the change takes something from a member
}

func (c *circle) root() *circle {
	for c.parent != nil {
		if c.parent.parent != nil {
			c.parent = c.parent.parent
		}
		c = c.parent
	}
	return c
}

func (c *circle) join(other *circle) {
	if a, b := c.root(), other.root(); a != b {
		a.parent = b
	}
}

// neighbours finds the workloads that a selection counts, without trying each.
type neighbours map[trait][]*demand

// A trait is something that pods are looked up by. An empty field is any.
type trait struct{ namespace, label, port string }

// link marks the rules that count other workloads' pods, and the workloads that
// another's rule keeps away, and puts both in one circle.
func link(demands []*demand) {
	if !slices.ContainsFunc(demands, func(d *demand) bool { return len(d.rules) > 0 }) {
		return
	}
	n, found, marked := neighbours{}, map[string][]*demand{}, map[string]bool{}
	for _, d := range demands {
		add := func(t trait) { n[t] = append(n[t], d) }
		for _, namespace := range []string{"", namespaceOf(d.Pod.Namespace)} {
			add(trait{namespace: namespace})
			for key, value := range d.spec.labels {
				add(trait{namespace: namespace, label: key + "=" + value})
			}
		}
		for _, port := range d.spec.ports {
			add(trait{port: port})
		}
	}
	for _, d := range demands {
		d.shared = make([]bool, len(d.rules))
		for i, r := range d.rules {
			if r.pods.exclusive {
				continue
			}
			key := fmt.Sprintf("%q %q %q %q %s", r.kind, r.key, r.pods.namespaces, r.pods.port, r.pods.requirements.Keeper())
			counted, seen := found[key]
			if !seen {
				counted = n.find(r.pods)
				found[key] = counted
			}
			d.shared[i] = slices.ContainsFunc(counted, d.differsFrom)
			if !d.shared[i] {
				continue
			}
			d.circle.join(&counted[0].circle)
			if marked[key] {
				continue
			}
			marked[key] = true
			for _, other := range counted {
				other.circle.join(&d.circle)
				if (r.kind == apartOn || r.kind == portOn) && !slices.Contains(other.repelledOn, r.key) {
					other.repelledOn = append(other.repelledOn, r.key)
				}
			}
		}
	}
}

// differsFrom is false for one workload that is given twice, say as a manifest
// and as a live object.
func (d *demand) differsFrom(other *demand) bool {
	return d.several || other.several || d.Kind != other.Kind || d.Pod.Name != other.Pod.Name ||
		namespaceOf(d.Pod.Namespace) != namespaceOf(other.Pod.Namespace)
}

func (n neighbours) find(s selection) (counted []*demand) {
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
		for _, d := range candidates {
			if s.requirements.Matches(d.spec.labels) {
				counted = append(counted, d)
			}
		}
	}
	return counted
}
