package resolve

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/internal/order"
)

// uncheckedSizes names the pools of which it is not known what a node holds, or how many there may be.
func uncheckedSizes(pools []*pool, s Secrets) (lines []string) {
	var unlisted, types, unmeasured, unsized []string
	for _, p := range pools {
		lacking := slices.IndexFunc(p.after.groups(), func(g declared.Group) bool {
			return g.Machines == nil && (g.Allocatable.Cpu().IsZero() || g.Allocatable.Memory().IsZero()) // a pool with machines names those itself
		})
		var own []string
		if lacking >= 0 && !s.HidesValue(corev1.LabelInstanceTypeStable) {
			for _, o := range p.after.groups()[lacking].Offers {
				if o.Most == nil {
					own = append(own, o.Type)
				}
			}
		}
		if own != nil {
			unlisted, types = append(unlisted, p.name), append(types, own...)
		} else if lacking >= 0 {
			unmeasured = append(unmeasured, p.name)
		}
		if p.after != nil && p.after.SizeUnknown && p.altered {
			unsized = append(unsized, p.name)
		}
	}
	if unlisted != nil {
		lines = append(lines, "CPU and memory on "+words.Pools(unlisted)+": the tables of machines lack "+words.Some(order.Set(types))+". Give a Node of each type.")
	}
	if unmeasured != nil {
		lines = append(lines, "CPU and memory on "+words.Pools(unmeasured)+": the inputs do not show what "+words.Pick(len(unmeasured), "its", "their")+" nodes hold.")
	}
	if unsized != nil {
		lines = append(lines, "The size of "+words.Pools(unsized)+", which is not known as a number of nodes and is taken to have no limit.")
	}
	return lines
}

func uncheckedNodes(pools []*pool, given []*corev1.Node, others map[string]nodes) []string {
	if len(given) == 0 {
		return []string{"Other pools: with no Nodes, only those that the inputs declare were seen."}
	}
	strays := 0
	for _, ns := range others {
		strays += len(ns)
	}
	if strays == len(given) && slices.ContainsFunc(pools, func(p *pool) bool { return len(p.before.groups()) > 0 && !p.before.kind.ToOrder }) {
		return []string{"The nodes of the pools in the change: no Node belongs to any of them. Are the Nodes from another cluster?"}
	}
	return nil
}

// uncheckedPools says what is unknown of the pools that change. Pools with the same note share a line.
func uncheckedPools(pools []*pool, s Secrets) (lines []string) {
	var notes []string
	about := map[string][]string{}
	for _, p := range pools {
		if p.after == nil {
			continue
		}
		own := slices.Concat(p.After.NotChecked, p.after.NotChecked)
		if p.altered {
			own = slices.Concat(p.unknowns(s), own)
		}
		if p.after.kind.ToOrder && p.replacesNodes() && slices.ContainsFunc(p.nodes, func(n *corev1.Node) bool { return n.Annotations["karpenter.sh/do-not-disrupt"] == "true" }) {
			own = append(own, "Karpenter will not replace its Nodes that have the annotation karpenter.sh/do-not-disrupt.")
		}
		if p.replacesNodes() && p.after.OnReplace.None {
			own = append(own, "its disruption budget of 0 keeps the old nodes, so their drain is not checked.")
		}
		for _, note := range own {
			if about[note] == nil {
				notes = append(notes, note)
			}
			about[note] = append(about[note], p.name)
		}
	}
	for _, note := range notes {
		if names := slices.Compact(about[note]); len(names) == 1 {
			lines = append(lines, "Pool "+names[0]+": "+note)
		} else {
			lines = append(lines, "Each of "+words.Pools(names)+": "+note)
		}
	}
	return lines
}

// pending names the settings, labels and taints that are unknown.
func (s *side) pending(secrets Secrets) (names []string) {
	for _, each := range s.declared.Settings {
		if each.Value.IsUnknown() && each.Name != "name" && each.Role&(declared.Quiet|declared.Expected|declared.Computed) == 0 {
			names = append(names, each.Name)
		}
	}
	for _, l := range s.labels {
		if l.Key.IsUnknown() {
			names = append(names, "its labels")
		} else if l.Value.IsUnknown() {
			names = append(names, "the label "+secrets.key(l.Key.Value))
		}
	}
	for _, t := range s.taints {
		if t.Key.IsUnknown() {
			names = append(names, "its taints")
		} else if t.Mark().IsUnknown() {
			names = append(names, "the taint "+secrets.key(t.Key.Value))
		}
	}
	return slices.Compact(names)
}

func (p *pool) unknowns(s Secrets) (notes []string) {
	switch pending := p.after.pending(s); {
	case pending == nil:
	case p.After.Origin.Line > 0: // it is in a file
		notes = append(notes, "its file leaves "+words.List(pending)+" unknown.")
	default:
		notes = append(notes, words.List(pending)+" will be known only after the apply.")
	}
	if len(p.after.OpaqueLabels) > 0 && (p.before == nil || !p.sameUserData) {
		notes = append(notes, "its launch template or user data may add labels and taints.")
	} else if p.after.OpaqueTaints && (p.before == nil || !p.sameUserData) {
		notes = append(notes, "its nodes may have taints that the change does not show.")
	}
	if len(p.after.Groups) > 0 && p.changes(declared.Subnets) && slices.Contains(p.after.Groups[0].UnknownLabels, corev1.LabelTopologyZone) {
		notes = append(notes, "its zones may change, and the new ones are unknown.")
	}
	return notes
}
