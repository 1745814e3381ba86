package cloud

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/internal/stated"
)

// Drifts reports whether the pool could have made a node that its requirements no
// longer allow. Karpenter replaces such a node, and leaves the others alone.
func (np NodePool) Drifts(before *declared.Pool) bool {
	old, ok := before.Spec.(NodePool)
	if !ok {
		return false
	}
	was, possible := old.required(before)
	now := np.asked()
	if !possible || slices.ContainsFunc(now.UnknownLabels, func(key string) bool { return !leavesOpen(was, key) }) {
		return possible
	}
	c := catalog{Provider: old.Class.Provider}
	machines := allowedBy(was, slices.Concat(labelledMachines(c.Provider), c.named(was.Values)))
	return slices.ContainsFunc(now.Keys(), func(key string) bool {
		allowed := stated.Set(now.Stated(key))
		if stated.Set(was.Stated(key)).Within(allowed) {
			return false
		}
		return machines == nil || slices.ContainsFunc(machines, func(m choice) bool {
			value, has := m.Labels[key]
			return !has && !slices.Contains(m.Lacks, key) || !allowed.Admits(value, has)
		})
	})
}

// Keeps reports whether a running node still meets the requirements.
func (np NodePool) Keeps(n *corev1.Node) bool {
	now := np.asked()
	return now.UnknownLabels == nil && now.Requirements.Matches(placement.Labels(n.Labels))
}
