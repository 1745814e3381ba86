package conformance_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/placement/placement"
)

// A retainting changes the taint of one pool in 50. Each workload selects one
// pool and two of the three zones, and tolerates its pool's taint.
type retainting struct {
	pods          []placement.Pod
	before, after []placement.Node
}

func newRetainting(workloads, replicas, nodesPerPool int) (c retainting) {
	const pools = 50
	for i := range pools * nodesPerPool {
		pool := fmt.Sprint("pool-", i/nodesPerPool)
		n := placement.Node{Name: fmt.Sprint("node-", i), Taints: placement.Taints{{Key: "dedicated", Value: pool, Effect: placement.NoSchedule}}}
		n.Labels = map[string]string{"example.com/pool": pool, corev1.LabelHostname: n.Name, corev1.LabelTopologyZone: fmt.Sprint("zone-", i%3), corev1.LabelOSStable: "linux"}
		for len(n.Labels) < 20 {
			n.Labels[fmt.Sprint("example.com/label-", len(n.Labels))] = "value"
		}
		c.before = append(c.before, n)
		if pool == "pool-7" {
			n.Taints = placement.Taints{{Key: "reserved", Effect: placement.NoSchedule}}
		}
		c.after = append(c.after, n)
	}
	for i := range workloads * replicas {
		w := i % workloads
		pool := fmt.Sprint("pool-", w%pools)
		zones := placement.Requirements{{Key: corev1.LabelTopologyZone, Operator: placement.OpIn, Values: []string{fmt.Sprint("zone-", w%3), fmt.Sprint("zone-", (w+1)%3)}}}
		c.pods = append(c.pods, placement.Pod{
			Name: fmt.Sprint("pod-", i), NodeSelector: map[string]string{"example.com/pool": pool}, Affinity: placement.Affinity{Node: zones.NodeAffinity()},
			// The second toleration makes each workload a kind of its own.
			Tolerations: placement.Tolerations{{Key: "dedicated", Value: pool}, {Key: fmt.Sprint("team-", w), Operator: placement.OpExists}},
		})
	}
	return c
}

// peer returns a function that names the stranded pods, by component-helpers.
func (c retainting) peer() func() []string {
	var before, after []*corev1.Node
	for i := range c.before {
		before, after = append(before, coreNode(c.before[i])), append(after, coreNode(c.after[i]))
	}
	pods := make([]corev1.Pod, len(c.pods))
	for i, p := range c.pods {
		pods[i].Name, pods[i].Spec = p.Name, corev1.PodSpec{NodeSelector: p.NodeSelector, Affinity: p.Affinity.ToCoreV1(), Tolerations: p.Tolerations.ToCoreV1()}
	}
	blocks := func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }
	return func() (names []string) {
		for i := range pods {
			required := nodeaffinity.GetRequiredNodeAffinity(&pods[i])
			fits := func(n *corev1.Node) bool {
				_, blocked := schedulinghelpers.FindMatchingUntoleratedTaint(logr.Discard(), n.Spec.Taints, pods[i].Spec.Tolerations, blocks, false)
				return !blocked && first(required.Match(n))
			}
			if !slices.ContainsFunc(after, fits) && slices.ContainsFunc(before, fits) {
				names = append(names, pods[i].Name)
			}
		}
		return names
	}
}

func TestStrandedAgreesWithItsPeer(t *testing.T) {
	c := newRetainting(100, 3, 6)
	var names []string
	for _, p := range placement.Stranded(c.pods, c.before, c.after) {
		names = append(names, p.Name)
	}
	require.Len(t, names, 6)
	require.Equal(t, c.peer()(), names)
}

func BenchmarkStranded(b *testing.B) {
	c := newRetainting(1000, 150, 100)
	run(b, "work=Stranded/by=ours", func() []placement.Pod { return placement.Stranded(c.pods, c.before, c.after) })
	run(b, "work=Stranded/by=peer", c.peer())
}
