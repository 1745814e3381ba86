package review

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/cloud"
	"github.com/placement/placement/cmd/placement/internal/legacy/cluster"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
)

// needs is what the workloads and the other pools make it worth saying of a pool.
type needs struct {
	keys     []string            // the labels that someone fills in, and that a workload reads or a pool declares
	declared map[string]bool     // those that a pool declares
	values   map[string][]string // those that workloads name, by their label
	byValue  map[string]bool     // the taints that some workload tolerates for one value only
	anyValue bool                // no workloads were given, so any value may matter
	plugins  bool                // a workload asks for a resource that a device plugin may offer on any machine
}

func needsOf(c *cluster.Cluster, changes []*change) needs {
	n := needs{values: map[string][]string{}, declared: map[string]bool{}, byValue: map[string]bool{}, anyValue: len(c.Workloads) == 0}
	keys := map[string]bool{}
	reads := func(key string, values ...string) {
		stable := wellknown.Stable(key)
		keys[key], n.values[stable] = true, append(n.values[stable], values...)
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
	}
	for _, c := range changes {
		for _, p := range c.sides() {
			for key := range p.Labels {
				keys[key], n.declared[key] = true, true
			}
		}
	}
	for _, key := range cloud.TellingKeys {
		keys[key] = true
	}
	n.keys = slices.DeleteFunc(slices.Sorted(maps.Keys(keys)), func(key string) bool {
		return !wellknown.IsFilledIn(key) || wellknown.Stable(key) != key
	})
	for name := range c.Requested {
		n.plugins = n.plugins || strings.Contains(name, "/") && !cloud.IsAccelerator(name)
	}
	return n
}

// groups returns one side of the change as package impact takes it.
func (c *change) groups(p *pool.Pool, n needs) (groups []impact.Pool) {
	if p == nil {
		return nil
	}
	for _, g := range p.Groups {
		g = pool.CloneGroup(g)
		g.Name = c.name
		if p == c.After && c.Before != nil && len(c.Before.Groups) > 0 {
			g.Replaced = g.Replaced || c.NewNodes()
			if !slices.Equal(c.Before.Subnets, p.Subnets) && !p.States(corev1.LabelTopologyZone) {
				g.UnknownLabels = append(g.UnknownLabels, corev1.LabelTopologyZone)
			}
		}
		if !isWritten(p) {
			if p.Opaque != "" {
				g.UnknownLabels, g.UnknownTaints = append(g.UnknownLabels, pool.AnyLabel), true
			}
			if seen := len(c.nodes) > 0 && (p == c.Before || c.keepsMachine); n.plugins && !seen {
				g.Resources = nil
			}
			addLabels(&g, p)
			addTaints(&g, p, n)
			addAbsences(&g, p, n)
		}
		g.UnknownLabels = order.Set(g.UnknownLabels)
		groups = append(groups, g)
	}
	return groups
}

// forReview returns the groups with what can be said only given the workloads.
func (c *change) forReview(n needs) (before, after []impact.Pool) {
	ruleOut := func(p *pool.Pool, groups []impact.Pool) (narrowed []impact.Pool) {
		for _, g := range groups {
			if p.Kind.ToOrder {
				g = pool.CloneGroup(g)
				cloud.RuleOutMachines(p, &g, n.values)
			}
			narrowed = append(narrowed, g)
		}
		return narrowed
	}
	return ruleOut(c.Before, c.before), ruleOut(c.After, c.after)
}

func (c *change) shrinks() bool {
	was, now := mostNodes(c.before), mostNodes(c.after)
	return now != pool.NoLimit && (was == pool.NoLimit || now < was)
}

// addLabels lets a declared label win over one that the platform would set.
func addLabels(g *impact.Pool, p *pool.Pool) {
	for key, value := range p.Labels {
		switch pool.Forget(g, key); {
		case key == pool.Unknown:
			g.UnknownLabels = append(g.UnknownLabels, pool.AnyLabel)
		case value == pool.Unknown:
			g.UnknownLabels = append(g.UnknownLabels, key)
		default:
			pool.SetLabel(g, key, value)
		}
	}
}

func addTaints(g *impact.Pool, p *pool.Pool, n needs) {
	for _, t := range p.Taints {
		switch {
		case t.Key == pool.Unknown || t.Effect == pool.Unknown || t.Value == pool.Unknown && (n.anyValue || n.byValue[t.Key]):
			g.UnknownTaints = true
			continue
		case t.Value == pool.Unknown: // whatever it turns out to be, it keeps out the same workloads
			t.Value = pool.NewName
		}
		g.Taints = append(g.Taints, t)
	}
	for _, added := range p.Added {
		if !slices.ContainsFunc(g.Taints, func(t placement.Taint) bool { return t.Key == added.Key && t.Effect == added.Effect }) && added.Validate() == nil {
			g.Taints = append(g.Taints, added.Taint)
		}
	}
	order.ByString(g.Taints)
}

// addAbsences says which labels g lacks, of those that package impact would take
// to be unknown: other platforms', and those that another pool's owner declares.
func addAbsences(g *impact.Pool, p *pool.Pool, n needs) {
	anyLabel := slices.Contains(g.UnknownLabels, pool.AnyLabel)
	for _, key := range n.keys {
		if pool.Stated(*g, key) != nil || slices.Contains(g.UnknownLabels, key) || anyLabel && !slices.Contains(cloud.TellingKeys, key) {
			continue
		}
		foreign := !p.Kind.Sets(key) && slices.ContainsFunc(cloud.Kinds, func(k pool.Kind) bool { return k.Sets(key) })
		if foreign || n.declared[key] && !p.Kind.Owns(key) && !strings.HasPrefix(key, wellknown.FeatureDiscovery) {
			pool.Lacks(g, key)
		}
	}
}

// mostNodes returns the most nodes that the groups can have, or pool.NoLimit.
func mostNodes(groups []impact.Pool) (most int) {
	for _, g := range groups {
		if g.MaxNodes == 0 {
			return pool.NoLimit
		}
		most += g.MaxNodes
	}
	return most
}
