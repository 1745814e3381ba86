package placement_test

import (
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
)

func TestStrandedAreThoseThatLoseTheirLastNode(t *testing.T) {
	tainted := placement.Node{Taints: testkit.Taints("a:NoSchedule")}
	pods := []placement.Pod{
		{Name: "never fitted", NodeSelector: map[string]string{"x": "y"}},
		{Name: "stranded"},
		{Name: "tolerant", Tolerations: tainted.Taints.Tolerations()},
	}
	assert.Equal(t, pods[1:2], placement.Stranded(pods, []placement.Node{{}}, []placement.Node{tainted}))
	assert.Empty(t, placement.Stranded(pods, []placement.Node{{}}, []placement.Node{tainted, {}}))
}

func TestStrandedAgreesWithAskingEveryPodOfEveryNode(t *testing.T) {
	stranded := 0
	rapid.Check(t, func(t *rapid.T) {
		// Copies that differ in one place are what a wrong kind would merge.
		kinds := rapid.SliceOfN(placementtest.Node(), 1, 3).Draw(t, "kinds of node")
		node := rapid.Custom(func(t *rapid.T) placement.Node {
			n, other := rapid.SampledFrom(kinds).Draw(t, "kind"), rapid.SampledFrom(kinds).Draw(t, "other kind")
			name := rapid.SampledFrom([]string{"n1", "n2"}).Draw(t, "name")
			labels := map[string]string{"kubernetes.io/hostname": name}
			maps.Copy(labels, n.Labels)
			return placement.Node{Name: name, Labels: labels, Taints: other.Taints}
		})
		before, after := rapid.SliceOfN(node, 1, 6).Draw(t, "before"), rapid.SliceOfN(node, 0, 3).Draw(t, "after")

		var pods, want []placement.Pod
		for _, p := range rapid.SliceOfN(placementtest.Pod(), 1, 3).Draw(t, "pods") {
			for _, selector := range []map[string]string{p.NodeSelector, nil, {"kubernetes.io/hostname": "n2"}, kinds[0].Labels} {
				for _, tolerations := range []placement.Tolerations{p.Tolerations, {{Operator: placement.OpExists}}} {
					for _, node := range []placement.NodeAffinity{p.Affinity.Node, {}, {Required: []placement.Term{}}, requiring(fields(req("metadata.name", "In", "n1")))} {
						pods = append(pods, placement.Pod{Name: strconv.Itoa(len(pods)), NodeSelector: selector, Tolerations: tolerations, Affinity: placement.Affinity{Node: node}})
					}
				}
			}
		}
		// With few pods, a label is often named only by the affinities below.
		pods = rapid.SliceOfN(rapid.SampledFrom(pods), 1, rapid.SampledFrom([]int{2, 40}).Draw(t, "most")).Draw(t, "replicas")
		for _, key := range slices.Sorted(maps.Keys(before[0].Labels)) {
			pods = append(pods, placement.Pod{Tolerations: before[0].Taints.Tolerations(), Affinity: placement.Affinity{Node: requiring(term(req(key, "NotIn", before[0].Labels[key])))}})
		}
		for _, p := range pods {
			if slices.ContainsFunc(before, p.Fits) && !slices.ContainsFunc(after, p.Fits) {
				want = append(want, p)
			}
		}
		require.Equal(t, want, placement.Stranded(pods, before, after))
		stranded += len(want)
	})
	require.Greater(t, stranded, 100, "too few pods are stranded to prove anything")
}
