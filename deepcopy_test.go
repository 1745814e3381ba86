package placement_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/placementtest"
)

// require.Equal tells nil from empty, and the generators draw both.
func TestDeepCopyIsExactAndSharesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pod, node := placementtest.Pod().Draw(t, "pod"), placementtest.Node().Draw(t, "node")
		pod.Affinity = placementtest.AnyAffinity().Draw(t, "affinity")
		diff, labels := node.Taints.Diff(placementtest.AnyTaints().Draw(t, "taints")), placement.Labels(node.Labels)
		rs := placementtest.AnyRequirements().Draw(t, "requirements")

		in := []any{&pod, &node, &diff, labels, rs, node.Taints, pod.Tolerations}
		copies := func() any {
			return []any{pod.DeepCopy(), node.DeepCopy(), diff.DeepCopy(), labels.DeepCopy(), rs.DeepCopy(), node.Taints.DeepCopy(), pod.Tolerations.DeepCopy()}
		}
		require.Equal(t, in, copies())
		requireIsolated(t, &in, copies)
	})
}
