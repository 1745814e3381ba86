package review

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/cloud"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/platform"
)

// addOtherNodes keeps the nodes of no known pool on both sides, and says what that
// leaves unchecked. others holds them by the label that names their pool.
//
// Such nodes understate a pool that can grow. So a taint that comes and goes does not
// count on them, and a pool that makes nodes to order may make any number, of any size.
func (ps *Pools) addOtherNodes(others map[string][]corev1.Node, taken names) (notChecked []string) {
	var fixed, ordered []string
	for _, label := range slices.Sorted(maps.Keys(others)) {
		toOrder := slices.ContainsFunc(cloud.Kinds, func(k pool.Kind) bool { return k.NameLabel == label && k.ToOrder })
		ns := slices.Clone(others[label])
		for i := range ns {
			if label != "" {
				ns[i].Spec.Taints = lastingTaints(&ns[i]).ToCoreV1()
			}
		}
		renamed := map[string]string{}
		for _, g := range impact.PoolsOf(ns, label) {
			if renamed[g.Name] == "" {
				renamed[g.Name] = taken.claim(cmp.Or(g.Name, "other-nodes"), "nodes")
			}
			if g.Name = renamed[g.Name]; toOrder {
				g.MaxNodes, g.Allocatable, ordered = 0, nil, append(ordered, g.Name)
			} else if label != "" {
				fixed = append(fixed, g.Name)
			}
			for _, s := range []*Sides{&ps.understood, &ps.reviewed, &ps.suited} {
				s.add([]impact.Pool{g}, []impact.Pool{g})
			}
		}
	}
	if fixed != nil {
		notChecked = append(notChecked, "Whether "+words.Pools(order.Set(fixed))+" can grow. Only the running Nodes were counted.")
	}
	if ordered != nil {
		notChecked = append(notChecked, "What other nodes Karpenter can make in "+words.Pools(order.Set(ordered))+". Give its NodePools, or --live.")
	}
	return notChecked
}

// lastingTaints returns a node's taints, without those that come and go.
func lastingTaints(n *corev1.Node) placement.Taints {
	return platform.Karpenter.UserTaints(placement.TaintsFromCoreV1(n.Spec.Taints), nil)
}
