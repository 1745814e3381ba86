package resolve

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
)

// finish completes the groups of both sides, as package impact takes them.
func (p *pool) finish(n needs, seen machines) {
	if p.after != nil && len(p.before.groups()) > 0 && p.changes(declared.Subnets) && !p.after.states(corev1.LabelTopologyZone) {
		p.after.edit(func(g *declared.Group) { g.UnknownLabels = append(g.UnknownLabels, corev1.LabelTopologyZone) })
	}
	for _, s := range p.sides() {
		s.edit(func(g *declared.Group) {
			g.Name = p.name
			if !s.isWritten() {
				s.addLabels(g)
				s.addTaints(g, n)
			}
		})
	}
	sameUnknowns := p.hasSameUnknowns()
	for _, s := range p.sides() {
		s.edit(func(g *declared.Group) {
			p.fillAmounts(s, g, seen)
			if !s.isWritten() {
				g.UnknownLabels, g.UnknownTaints = append(g.UnknownLabels, s.OpaqueLabels...), g.UnknownTaints || s.OpaqueTaints
				g.Network = s.network(g)
				s.addAbsences(g, n)
				g.Balanced = g.Balanced && len(g.Values(corev1.LabelTopologyZone)) > 1
				if shown := len(p.nodes) > 0 && (s == p.before || p.keepsMachine); n.plugins && !shown {
					allowPlugins(g, n)
				}
			}
			g.UnknownLabels = order.Set(g.UnknownLabels)
			g.SameUnknowns = g.SameUnknowns || s == p.after && sameUnknowns && (g.UnknownLabels != nil || g.UnknownTaints)
		})
	}
	p.measureMachines()
	p.doubtLostAmounts(n)
	p.addDrains()
	p.keepRunningNodes()
}

// doubtLostAmounts keeps a change from passing because less is known after it. An amount
// that is not listed is not counted, so these say that the nodes may offer none.
func (p *pool) doubtLostAmounts(n needs) {
	if p.after == nil || !p.altered {
		return
	}
	const disk = corev1.ResourceEphemeralStorage
	countsDisk := func(g declared.Group) bool { _, listed := g.Allocatable[disk]; return listed }
	lostClass := p.After.ClassInDoubt && (p.Before == nil || p.changes(declared.Machine))
	p.after.edit(func(g *declared.Group) {
		none := corev1.ResourceList{}
		if lostClass {
			none[corev1.ResourcePods] = resource.Quantity{}
		}
		if p.isReopened() && slices.ContainsFunc(g.UnknownLabels, isOfSize) {
			none[corev1.ResourceCPU], none[corev1.ResourceMemory] = resource.Quantity{}, resource.Quantity{}
		}
		if n.Requested[string(disk)] && p.replacesNodes() && !countsDisk(*g) && (slices.ContainsFunc(p.before.groups(), countsDisk) || p.isReopened()) && !p.after.isWritten() {
			none[disk] = resource.Quantity{}
		}
		if len(none) == 0 {
			return
		}
		g.MinAllocatable, g.Machines = larger(nil, g.MinAllocatable), slices.Clone(g.Machines)
		maps.Copy(g.MinAllocatable, none)
		for i, m := range g.Machines {
			doubted := *m
			doubted.MinAllocatable = larger(nil, m.MinAllocatable)
			for name := range none {
				if _, listed := m.Allocatable[name]; !listed || name != disk {
					doubted.MinAllocatable[name] = resource.Quantity{}
				}
			}
			g.Machines[i] = &doubted
		}
	})
}

// isOfSize reports whether a requirement on a label may decide how large a machine is.
func isOfSize(key string) bool {
	return key == declared.AnyLabel || strings.Contains(key, "/instance-") || strings.Contains(key, "/sku-")
}

// hasSameUnknowns reports whether all that is unknown of the pool after the change is
// what was unknown before it: the same user data, or the same placeholders.
func (p *pool) hasSameUnknowns() bool {
	if len(p.before.groups()) == 0 || len(p.after.groups()) == 0 || !p.altered || !p.sameUserData || p.recalled || p.after.isWritten() ||
		p.Before.Placeholders != p.After.Placeholders || !slices.Equal(p.before.pending(Secrets{}), p.after.pending(Secrets{})) {
		return false
	}
	unknowns := func(s *side) (labels []string, taints bool) {
		for _, g := range s.Groups {
			labels, taints = append(labels, g.UnknownLabels...), taints || g.UnknownTaints
		}
		return order.Set(labels), taints
	}
	oldLabels, oldTaints := unknowns(p.before)
	labels, taints := unknowns(p.after)
	// What only some of its nodes have, new ones may not.
	byHand := len(p.nodes) > 0 && p.replacesNodes() && labels != nil
	return slices.Equal(oldLabels, labels) && oldTaints == taints && !byHand
}

// addLabels lets a declared label win over one that the platform would set.
func (s *side) addLabels(g *declared.Group) {
	for _, l := range s.labels {
		switch key := l.Key.Value; {
		case l.Key.IsUnknown():
			g.UnknownLabels = append(g.UnknownLabels, declared.AnyLabel)
		case l.Value.IsUnknown():
			g.Forget(key)
			g.UnknownLabels = append(g.UnknownLabels, key)
		default:
			g.Forget(key)
			g.Set(key, l.Value.Value)
		}
	}
}

func (s *side) addTaints(g *declared.Group, n needs) {
	for _, t := range s.taints {
		// Unless a workload tolerates only one value, any value keeps out the same ones.
		if t.Key.IsUnknown() || t.Effect.IsUnknown() || t.Value.IsUnknown() && (len(n.Workloads) == 0 || n.byValue[t.Key.Value]) {
			g.UnknownTaints = true
		} else {
			g.Taints = append(g.Taints, withStandIn(t))
		}
	}
	for _, added := range s.Added {
		t := added.Plain()
		if added.Mark().IsUnknown() {
			g.UnknownTaints = true
		} else if !slices.ContainsFunc(g.Taints, func(own placement.Taint) bool { return own.Key == t.Key && own.Effect == t.Effect }) && t.Validate() == nil {
			g.Taints = append(g.Taints, t)
		}
	}
	order.ByString(g.Taints)
}

// addAbsences says which labels g lacks, of those that package impact would take to
// be unknown: other platforms', and those that another pool's owner declares. It also
// says which it may have, of those that impact would take to be absent.
func (s *side) addAbsences(g *declared.Group, n needs) {
	anyLabel := slices.Contains(g.UnknownLabels, declared.AnyLabel)
	for _, key := range n.keys {
		if g.Stated(key) != nil || slices.Contains(g.UnknownLabels, key) || anyLabel && !slices.Contains(cloud.TellingKeys, key) {
			continue
		}
		foreign := !s.kind.Sets(key) && slices.ContainsFunc(cloud.Kinds, func(k declared.Kind) bool { return k.Sets(key) })
		switch {
		case !wellknown.IsFilledIn(key):
			if s.kind.Sets(key) && !n.declared[key] {
				g.UnknownLabels = append(g.UnknownLabels, key)
			}
		case foreign, g.NoNVIDIA && g.Resources == nil && wellknown.IsNVIDIA(key),
			n.declared[key] && !s.kind.Owns(key) && !strings.HasPrefix(key, wellknown.FeatureDiscovery) && !wellknown.IsNVIDIA(key):
			g.Lacks(key)
		}
	}
}

// allowPlugins makes g's extended resources unknown, but for the hardware that it lacks.
func allowPlugins(g *declared.Group, n needs) {
	if g.Resources == nil {
		return
	}
	for name := range n.Requested {
		if cloud.IsAccelerator(name) && !slices.Contains(g.Resources, name) {
			g.Allocatable = larger(g.Allocatable, corev1.ResourceList{corev1.ResourceName(name): resource.Quantity{}})
		}
	}
	if !slices.ContainsFunc(g.Resources, func(name string) bool { return strings.HasPrefix(name, "nvidia.com/") }) {
		for _, key := range n.keys {
			if wellknown.IsNVIDIA(key) && g.Stated(key) == nil {
				g.Lacks(key)
			}
		}
	}
	g.Resources = nil
}

// addDrains names the running nodes, and says how those that go are emptied.
func (p *pool) addDrains() {
	if len(p.before.groups()) == 0 {
		return
	}
	p.nameNodes()
	set := func(s *side, d impact.Drain) {
		s.edit(func(g *declared.Group) {
			if d.By != "" {
				g.Drain = &d
			}
		})
	}
	if p.shrinks() {
		set(p.before, p.before.OnDelete)
	}
	if !p.replacesNodes() {
		return
	}
	p.after.edit(func(g *declared.Group) { g.Replaced = true })
	if p.Replaced || p.changes(declared.Recreates) {
		set(p.after, p.before.OnDelete)
	} else {
		set(p.after, p.after.OnReplace)
	}
}

// nameNodes lists each running node on the groups in its zone, or else on all of them.
func (p *pool) nameNodes() {
	byZone := map[string][]string{}
	for _, node := range p.nodes {
		zone := node.Labels[corev1.LabelTopologyZone]
		byZone[zone] = append(byZone[zone], node.Name)
	}
	for zone, names := range byZone {
		inZone := func(g declared.Group) bool { return slices.Contains(g.Values(corev1.LabelTopologyZone), zone) }
		found := slices.ContainsFunc(p.before.Groups, inZone)
		p.before.edit(func(g *declared.Group) {
			if !found || inZone(*g) {
				g.Nodes = order.Set(slices.Concat(g.Nodes, names))
			}
		})
	}
}

// isOpaque reports whether the pool has user data that cannot be read.
func (s *side) isOpaque() bool { return s.Opaque.State != setting.Unset }
