package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
)

// needs is what the workloads and the other pools make it worth saying of a pool.
type needs struct {
	declared.Needs
	keys     []string        // the labels that a workload reads or a pool declares, by their stable names
	declared map[string]bool // those that a pool declares
	byValue  map[string]bool // the taints that some workload tolerates for one value only
	plugins  bool            // a workload asks for a resource that a device plugin may offer on any machine
}

func needsOf(c Cluster, pairs []declared.Pair) needs {
	n := needs{
		Needs:    declared.Needs{Labels: map[string][]string{}, Requested: map[string]bool{}, Workloads: c.Workloads},
		declared: map[string]bool{}, byValue: map[string]bool{},
	}
	reads := func(key string, values ...string) {
		key = wellknown.Stable(key)
		n.Labels[key] = append(n.Labels[key], values...)
	}
	for _, w := range c.Workloads {
		for key, value := range w.Pod.NodeSelector {
			reads(key, value)
		}
		for _, term := range w.Pod.Affinity.Node.Required {
			for _, r := range term.MatchExpressions {
				reads(r.Key, r.Values...)
			}
		}
		for _, t := range w.Pod.Tolerations {
			n.byValue[t.Key] = n.byValue[t.Key] || t.Operator != placement.OpExists
		}
		for name := range w.Requests() {
			n.Requested[string(name)] = true
		}
	}
	for key, values := range n.Labels {
		n.Labels[key] = order.Set(values)
	}
	for _, pair := range pairs {
		for _, p := range []*declared.Pool{pair.Before, pair.After} {
			if p == nil {
				continue
			}
			for _, l := range p.Labels {
				n.declared[l.Key.Value] = true
			}
		}
	}
	keys := slices.Concat(slices.Collect(maps.Keys(n.Labels)), slices.Collect(maps.Keys(n.declared)), cloud.TellingKeys)
	n.keys = slices.DeleteFunc(order.Set(keys), func(key string) bool {
		return wellknown.Stable(key) != key || placement.Labels{key: ""}.Validate() != nil
	})
	for name := range n.Requested {
		n.plugins = n.plugins || strings.Contains(name, "/") && !cloud.IsAccelerator(name)
	}
	return n
}

// reads reports whether a workload selects on a label.
func (n needs) reads(key string) bool {
	_, read := n.Labels[key]
	return read
}
