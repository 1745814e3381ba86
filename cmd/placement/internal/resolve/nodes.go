package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
)

// nodes are the running nodes of one pool.
type nodes []*corev1.Node

// assignNodes gives each pool the nodes that its platform's label names, and
// returns the others by the label that names their pool, if any does.
func assignNodes(pools []*pool, all []*corev1.Node) (others map[string]nodes) {
	owners := map[declared.ID]*pool{}
	var claimers []*pool
	for _, p := range pools { // a new pool, unless one that exists has its name
		if first := cmp.Or(p.Before, p.After); first.Name.Has() && (p.Before != nil || owners[first.ID()] == nil) {
			owners[first.ID()] = p
		}
		if p.Before != nil {
			if _, claims := p.Before.Spec.(declared.Claimer); claims {
				claimers = append(claimers, p)
			}
		}
	}
	others = map[string]nodes{}
	for _, n := range all {
		var owner *pool
		label := ""
		for _, kind := range slices.Backward(cloud.Kinds) {
			if name, labelled := n.Labels[kind.NameLabel]; labelled {
				label, owner = kind.NameLabel, cmp.Or(owners[kind.ID(name)], owners[declared.ID{Name: name}], owner)
			}
		}
		owner = cmp.Or(owner, owners[cloud.OldAKSID(n.Labels)])
		for _, p := range claimers {
			if owner == nil && p.Before.Spec.(declared.Claimer).Claims(p.Before, n) {
				owner = p
			}
		}
		if owner != nil {
			owner.nodes = append(owner.nodes, n)
		} else {
			others[label] = append(others[label], n)
		}
	}
	return others
}

func (ns nodes) list() []corev1.Node {
	list := make([]corev1.Node, len(ns))
	for i, n := range ns {
		list[i] = *n
	}
	return list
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
func (ns nodes) taints() (taints []declared.Taint) {
	common := lastingTaints(ns[0])
	for _, n := range ns {
		own := placement.TaintsFromCoreV1(n.Spec.Taints)
		common = slices.DeleteFunc(common, func(t placement.Taint) bool { return !slices.Contains(own, t) })
	}
	for _, t := range common {
		taints = append(taints, declared.Taint{Key: setting.Is(t.Key), Value: setting.Is(t.Value), Effect: setting.Is(string(t.Effect))})
	}
	return taints
}

// showEvery reports whether the nodes include every machine that a pool can make.
func (ns nodes) showEvery(s *side) bool {
	types, seen := s.instanceTypes(), ns.values(corev1.LabelInstanceTypeStable)
	if types == nil {
		return !s.kind.ToOrder
	}
	return len(types) == 1 && seen == nil || includes(seen, types)
}

// includes reports whether one list of machine types has all of another. Azure spells them in any case.
func includes(all, some []string) bool {
	return !slices.ContainsFunc(some, func(t string) bool {
		return !slices.ContainsFunc(all, func(other string) bool { return strings.EqualFold(t, other) })
	})
}

// fillFromNodes adds what the pool's nodes show and the change does not say.
func (p *pool) fillFromNodes(n needs) {
	if p.before == nil && len(p.nodes) > 0 {
		p.recallBefore()
	}
	if p.findDrifted(); len(p.nodes) == 0 {
		return
	}
	p.keepsMachine, p.filled = p.sameMachine(), map[string]bool{}
	fromUserData := p.fillUserData()
	p.fillLabels(n, fromUserData)

	var offered []string
	for _, like := range impact.PoolsOf(p.nodes.list(), "") {
		offered = append(offered, like.Resources...)
	}
	for _, s := range p.sides() {
		if s == p.after && !p.keepsMachine {
			continue
		}
		s.edit(func(g *declared.Group) {
			// A pool that can make other machines may offer more than these do.
			if g.Complete || s.isWritten() && g.Resources != nil || g.Resources == nil && !p.nodes.showEvery(s) {
				return
			}
			g.Resources = append([]string{}, order.Set(slices.Concat(g.Resources, offered))...)
		})
	}
}

// recallBefore describes, from its nodes, the pool that the side after replaces. It says
// only what that side does, so that the nodes fill in the rest of both.
func (p *pool) recallBefore() {
	after, ns := p.after, p.nodes
	before := &side{declared: after.declared, kind: after.kind, taints: ns.taints(), Shape: declared.Shape{
		Keys: after.Keys, Subnets: after.Subnets, OnDelete: after.OnDelete,
		Opaque: after.Opaque, OpaqueLabels: after.OpaqueLabels, OpaqueTaints: after.OpaqueTaints,
	}}
	var g, planned declared.Group
	keys := after.declaredKeys()
	for _, each := range slices.Backward(after.Groups) {
		keys, planned = append(keys, each.Keys()...), each
	}
	for _, key := range order.Set(keys) {
		switch values := ns.values(key); {
		case after.hasLabel(key) && len(values) == 1:
			before.labels = append(before.labels, declared.Label{Key: setting.Is(key), Value: setting.Is(values[0])})
		case values != nil && (planned.Labels[key] == "" || len(values) > 1):
			g.Requirements = append(g.Requirements, placement.Requirement{Key: key, Operator: placement.OpIn, Values: values})
		case values != nil:
			g.Set(key, values[0])
		case !after.declares(key): // what the platform says of it holds on both sides
			g.Requirements = append(g.Requirements, planned.Stated(key)...)
		}
	}
	if most := mostNodes(after.Groups); most != noLimit {
		g.MaxNodes = max(most, len(ns))
	}
	g.Limits, g.SecretAmounts = planned.Limits, planned.SecretAmounts
	before.Groups = []declared.Group{g}
	p.before, p.recalled, p.sameUserData = before, true, true
	p.drifts = planned.Replaced || after.kind.ToOrder && slices.ContainsFunc(ns, func(n *corev1.Node) bool { return after.outgrows(n) })
}

// outgrows reports whether a pool that makes nodes to order would no longer make this one.
func (s *side) outgrows(n *corev1.Node) bool {
	var taints placement.Taints
	for _, t := range s.taints {
		taints = append(taints, t.Plain())
	}
	return !taints.Equal(lastingTaints(n)) ||
		slices.ContainsFunc(s.labels, func(l declared.Label) bool { return n.Labels[l.Key.Value] != l.Value.Value }) ||
		slices.ContainsFunc(s.Keys, func(key string) bool {
			_, has := n.Labels[key]
			return has && len(s.Groups) > 0 && !s.Groups[0].Stated(key).Matches(n.Labels)
		})
}

// sameMachine reports whether the pool's machines stay as they are.
func (p *pool) sameMachine() bool {
	if p.after == nil || p.changes(declared.Machine) {
		return false
	}
	was, now := p.before.instanceTypes(), p.after.instanceTypes()
	return p.after.kind.ToOrder || includes(now, was) && (now == nil || was != nil)
}

// fillUserData takes from the nodes the taints that their user data adds. Its labels
// are among those that they all have, and it reports whether those will be set again.
func (p *pool) fillUserData() (lasts bool) {
	if !p.before.isOpaque() {
		return false
	}
	secret := setting.Mark{Secret: p.before.Opaque.Secret}
	var added []declared.AddedTaint
	for _, t := range p.nodes.taints() {
		if !slices.ContainsFunc(p.before.taints, func(own declared.Taint) bool { return own.Plain() == t.Plain() }) && p.before.OpaqueTaints {
			t.Value.Mark = t.Value.With(secret)
			added = append(added, declared.AddedTaint{Taint: t, Why: "its nodes have it"})
		}
	}
	lasts = p.sameUserData && len(p.before.OpaqueLabels) > 0
	for _, s := range p.sides() {
		if s == p.before || p.sameUserData {
			s.Opaque, s.OpaqueLabels, s.OpaqueTaints, s.Added = setting.Text{}, nil, false, slices.Concat(s.Added, added)
		}
	}
	return lasts
}

// fillLabels adds the labels that neither the change nor the platform states.
func (p *pool) fillLabels(n needs, fromUserData bool) {
	common, varying := p.nodes.labels()
	kind, replaced := p.before.kind, p.replacesNodes()
	if p.before.isWritten() {
		kind.Sources = []wellknown.Source{wellknown.GKE, wellknown.EKS, wellknown.AKS, wellknown.Karpenter}
	}
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(common)), varying) {
		value, isCommon := common[key]
		isRegion, automatic := key == corev1.LabelTopologyRegion, kind.Sets(key) || wellknown.IsFilledIn(key)
		switch {
		case p.before.settles(key):
			continue
		case wellknown.Stable(key) != key || wellknown.IsLocation(key) && !isRegion:
			continue // the next node may be somewhere else
		case kind.Sets(key) && (!isCommon || kind.ToOrder && key != corev1.LabelOSStable && !isRegion):
			continue // or another machine
		case replaced && cloud.DescribesRelease(key) && !n.reads(key):
			continue
		}
		set := func(s *side, known bool) {
			s.edit(func(g *declared.Group) {
				if known && !g.Complete {
					g.Set(key, value)
				} else if !g.Complete {
					g.UnknownLabels = append(g.UnknownLabels, key)
				}
			})
		}
		set(p.before, isCommon)
		p.filled[key] = true
		if p.after == nil || p.after.settles(key) {
			continue
		}
		var stays bool
		switch {
		case replaced && cloud.DescribesRelease(key), wellknown.IsPoolName(key) && !p.Latest().Name.Same(p.before.declared.Name):
		case automatic:
			stays = p.keepsMachine || !wellknown.DescribesMachine(key)
		case p.after.hasUnknownKeys(), p.recalled && !p.after.isWritten(): // the change may be removing it
		default: // it was set by hand, or by user data
			stays = fromUserData || !replaced && p.keepsMachine
		}
		set(p.after, isCommon && stays)
	}
}
