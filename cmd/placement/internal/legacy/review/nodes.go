package review

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/cloud"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
)

// nodes are the running nodes of one pool.
type nodes []*corev1.Node

// assignNodes gives each pool the nodes that its platform's label names, and
// returns the others by the label that names their pool, if any does.
func assignNodes(changes []*change, all []*corev1.Node) (others map[string][]corev1.Node) {
	owners := map[pool.ID]*change{}
	for _, c := range changes { // a new pool, unless one that exists has its name
		if c.Before == nil {
			owners[c.After.ID()] = c
		}
	}
	for _, c := range changes {
		if c.Before != nil {
			owners[c.Before.ID()] = c
		}
	}
	others = map[string][]corev1.Node{}
	for _, n := range all {
		var owner *change
		label := ""
		for _, kind := range slices.Backward(cloud.Kinds) {
			if name, labelled := n.Labels[kind.NameLabel]; labelled {
				label, owner = kind.NameLabel, cmp.Or(owners[pool.ID{NameLabel: kind.NameLabel, Name: name}], owners[pool.ID{Name: name}], owner)
			}
		}
		if owner = cmp.Or(owner, owners[cloud.OldAKSID(n.Labels)]); owner != nil {
			owner.nodes = append(owner.nodes, n)
		} else {
			others[label] = append(others[label], *n)
		}
	}
	return others
}

// values returns the values that a label has, or nil if some node lacks it.
func (ns nodes) values(key string) (values []string) {
	for _, n := range ns {
		value, has := n.Labels[key]
		if !has {
			return nil
		}
		values = append(values, value)
	}
	return order.Set(values)
}

// labels returns the labels that every node has, and the other keys that some do.
func (ns nodes) labels() (common placement.Labels, varying []string) {
	common = placement.Labels(maps.Clone(ns[0].Labels))
	keys := map[string]bool{}
	for _, n := range ns {
		for key := range n.Labels {
			keys[key] = true
		}
		maps.DeleteFunc(common, func(key, value string) bool {
			own, has := n.Labels[key]
			return !has || own != value
		})
	}
	for key := range common {
		delete(keys, key)
	}
	return common, slices.Sorted(maps.Keys(keys))
}

// taints returns the taints that every node has, but for those that come and go.
func (ns nodes) taints() placement.Taints {
	common := lastingTaints(ns[0])
	for _, n := range ns {
		own := placement.TaintsFromCoreV1(n.Spec.Taints)
		common = slices.DeleteFunc(common, func(t placement.Taint) bool { return !slices.Contains(own, t) })
	}
	return common
}

// recallBefore describes, from its nodes, the pool that c.After replaces. It says
// only what c.After does, so that the nodes fill in the rest of both.
func (c *change) recallBefore() {
	after, ns := c.After, c.nodes
	before := &pool.Pool{
		Kind: after.Kind, Name: after.Name, Source: after.Source, Keys: after.Keys, Subnets: after.Subnets,
		Machine: after.Machine, Template: after.Template, Opaque: after.Opaque,
		Labels: placement.Labels{}, Taints: ns.taints(),
	}
	g, size := impact.Pool{}, len(ns)
	keys := after.DeclaredKeys()
	for _, planned := range after.Groups {
		keys = append(keys, pool.Keys(planned)...)
	}
	if most := mostNodes(after.Groups); most == pool.NoLimit || most > size {
		size = most
	}
	for _, key := range order.Set(keys) {
		values := ns.values(key)
		_, declared := after.Labels[key]
		switch {
		case declared && len(values) == 1:
			before.Labels[key] = values[0]
		case values != nil && (len(after.Groups) == 0 || after.Groups[0].Labels[key] == "" || len(values) > 1):
			g.Requirements = append(g.Requirements, placement.Requirement{Key: key, Operator: placement.OpIn, Values: values})
		case values != nil:
			pool.SetLabel(&g, key, values[0])
		case len(after.Groups) > 0 && !after.Declares(key): // what the platform says of it holds on both sides
			g.Requirements = append(g.Requirements, pool.Stated(after.Groups[0], key)...)
		}
	}
	before.Resize(g, size)
	if after.Kind.ToOrder && !(before.Labels.Equal(after.Labels) && before.Taints.Equal(after.Taints)) {
		before.Template = ""
	}
	c.Before, c.recalled = before, true
}

// sameMachine reports whether the pool's machines stay as they are.
func (c *change) sameMachine() bool {
	if c.After == nil || c.Before.Machine != c.After.Machine {
		return false
	}
	types := c.After.InstanceTypes()
	return c.After.Kind.ToOrder || !slices.ContainsFunc(c.Before.InstanceTypes(), func(t string) bool { return !slices.Contains(types, t) }) &&
		(types == nil || c.Before.InstanceTypes() != nil)
}

// fillFromNodes adds what the pool's nodes show and the change does not say.
func (c *change) fillFromNodes() {
	c.keepsMachine = c.sameMachine()
	c.fillUserData()
	c.fillZones()
	c.fillLabels()

	offered := impact.PoolsOf(c.nodes.list(), "")
	for _, p := range c.sides() {
		if p == c.After && !c.keepsMachine {
			continue
		}
		p.Edit(func(g *impact.Pool) {
			// A pool that can make other machines may offer more than these do.
			if g.Complete || isWritten(p) && g.Resources != nil || g.Resources == nil && !c.nodes.showEvery(p) {
				return
			}
			resources := slices.Clone(g.Resources)
			for _, kind := range offered {
				resources = append(resources, kind.Resources...)
			}
			g.Resources = append([]string{}, order.Set(resources)...)
		})
	}
}

func (ns nodes) list() []corev1.Node {
	list := make([]corev1.Node, len(ns))
	for i, n := range ns {
		list[i] = *n
	}
	return list
}

// showEvery reports whether the nodes include every machine that p can make.
func (ns nodes) showEvery(p *pool.Pool) bool {
	types, seen := p.InstanceTypes(), ns.values(corev1.LabelInstanceTypeStable)
	if types == nil {
		return !p.Kind.ToOrder
	}
	return len(types) == 1 && seen == nil || !slices.ContainsFunc(types, func(t string) bool { return !slices.Contains(seen, t) })
}

// fillUserData takes from the nodes the taints that their user data adds. Its
// labels are among those that they all have.
func (c *change) fillUserData() {
	userData := c.Before.Opaque
	added := c.nodes.taints().Without(c.Before.Taints...)
	for _, p := range c.sides() {
		if userData != "" && p.Opaque == userData {
			p.Opaque = ""
			for _, t := range added {
				p.Added = append(p.Added, pool.AddedTaint{Taint: t, Why: "its nodes have it"})
			}
		}
	}
}

func (c *change) fillZones() {
	zones, subnets := c.nodes.values(corev1.LabelTopologyZone), c.Before.Subnets
	for _, p := range c.sides() {
		if p.Kind.ToOrder || isWritten(p) || !slices.Equal(p.Subnets, subnets) {
			continue
		}
		p.Edit(func(g *impact.Pool) {
			const key = corev1.LabelTopologyZone
			if pool.Values(*g, key) != nil {
				return
			}
			// Where a platform only rules zones out, the nodes know better.
			if slices.ContainsFunc(zones, func(zone string) bool { return !pool.Stated(*g, key).Matches(placement.Labels{key: zone}) }) {
				pool.Forget(g, key)
			}
			if len(zones) == len(subnets) {
				pool.State(g, key, zones...)
			}
		})
	}
}

func (c *change) fillLabels() {
	common, varying := c.nodes.labels()
	kind, replaced := c.Before.Kind, c.replacesNodes()
	if isWritten(c.Before) {
		kind.Sources = []wellknown.Source{wellknown.GKE, wellknown.EKS, wellknown.AKS, wellknown.Karpenter}
	}
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(common)), varying) {
		value, isCommon := common[key]
		lasting := key == corev1.LabelTopologyRegion
		switch {
		case c.Before.States(key) || leavesUnknown(c.Before, key):
			continue
		case wellknown.Stable(key) != key || wellknown.IsLocation(key) && !lasting:
			continue // the next node may be somewhere else
		case kind.Sets(key) && (!isCommon || kind.ToOrder && key != corev1.LabelOSStable && !lasting):
			continue // or another machine
		}
		set := func(p *pool.Pool, known bool) {
			p.Edit(func(g *impact.Pool) {
				if known && !g.Complete {
					pool.SetLabel(g, key, value)
				} else if !g.Complete {
					g.UnknownLabels = append(g.UnknownLabels, key)
				}
			})
		}
		set(c.Before, isCommon)
		if c.After != nil && !c.After.States(key) && !leavesUnknown(c.After, key) {
			_, labelsUnknown := c.After.Labels[pool.Unknown]
			// With no earlier declaration to compare, the label may be one that the change removes.
			mayGo := replaced || labelsUnknown || c.recalled && !isWritten(c.After) && !wellknown.IsFilledIn(key)
			set(c.After, isCommon && (lasting || c.keepsMachine && (kind.Sets(key) || !mayGo)))
		}
	}
}

// leavesUnknown reports whether the change itself says that a label is unknown.
func leavesUnknown(p *pool.Pool, key string) bool {
	return slices.ContainsFunc(p.Groups, func(g impact.Pool) bool { return slices.Contains(g.UnknownLabels, key) })
}
