package resolve

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/platform"
)

// otherNodes describes the nodes of no known pool, which stay as they are, and says
// what that leaves unchecked. others holds them by the label that names their pool.
//
// Such nodes understate a pool that can grow. So a taint that comes and goes does not
// count on them, and a pool that makes nodes to order may make any number, of any size.
func otherNodes(others map[string]nodes, taken names) (groups []declared.Group, notChecked []string) {
	var fixed, ordered []string
	for _, label := range slices.Sorted(maps.Keys(others)) {
		toOrder := slices.ContainsFunc(cloud.Kinds, func(k declared.Kind) bool { return k.NameLabel == label && k.ToOrder })
		ns, members := others[label].list(), map[string][]string{}
		for i, n := range others[label] {
			if label != "" {
				ns[i].Spec.Taints = lastingTaints(n).ToCoreV1()
			}
			node := placement.NodeFromCoreV1(&ns[i])
			delete(node.Labels, corev1.LabelHostname)
			sort := sortOf(node.Labels, node.Taints)
			members[sort] = append(members[sort], n.Name)
		}
		renamed := map[string]string{}
		for _, g := range impact.PoolsOf(ns, label) {
			if renamed[g.Name] == "" {
				renamed[g.Name] = taken.claim(cmp.Or(g.Name, "other-nodes"), "nodes")
			}
			g.Nodes = members[sortOf(g.Labels, g.Taints)]
			if g.Name = renamed[g.Name]; toOrder {
				g.MaxNodes, g.Allocatable, ordered = 0, nil, append(ordered, g.Name)
			} else if label != "" {
				fixed = append(fixed, g.Name)
			}
			groups = append(groups, declared.Group{Pool: g})
		}
	}
	if fixed != nil {
		notChecked = append(notChecked, "Whether "+words.Pools(order.Set(fixed))+" can grow. Only the running Nodes were counted.")
	}
	if ordered != nil {
		notChecked = append(notChecked, "What other nodes Karpenter can make in "+words.Pools(order.Set(ordered))+". Give its NodePools, or --live.")
	}
	return groups, notChecked
}

// sortOf is equal for nodes that have the same labels and taints.
func sortOf(labels placement.Labels, taints placement.Taints) string {
	return labels.Keeper() + " " + taints.Keeper()
}

// lastingTaints returns a node's taints, without those that come and go.
func lastingTaints(n *corev1.Node) placement.Taints {
	return platform.Karpenter.UserTaints(placement.TaintsFromCoreV1(n.Spec.Taints), nil)
}
