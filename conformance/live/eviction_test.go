package live_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/changes"
	"github.com/placement/placement/internal/testkit"
)

// Times are seconds or an hour apart. So a wrong one shows as an eviction that
// comes early, or not at all, however slow the machine is.
func TestEvictionsComeAsPredicted(t *testing.T) {
	needPrograms(t)
	// In 1.34 eviction needs an index of pods that the DaemonSet controller adds.
	runControllers(t, "taint-eviction-controller", "daemonset")
	evicting := func(key, value string, seconds int64) corev1.Toleration {
		toleration := corev1.Toleration{Key: key, Value: value, Effect: "NoExecute", TolerationSeconds: &seconds}
		if value == "" {
			toleration.Operator = "Exists"
		}
		return toleration
	}
	choices := []corev1.Toleration{
		{Key: "a", Operator: "Exists"}, {Key: "b", Operator: "Exists", Effect: "NoExecute"}, {Key: "a", Operator: "Exists", Effect: "NoSchedule"},
		evicting("a", "1", 4), evicting("a", "2", 3600), evicting("b", "", 3600), evicting("b", "", -1), evicting("", "", 2), evicting("", "", 3600),
	}
	var before, after []changes.Pool
	for i, taints := range []string{"a=1:NoExecute", "a=1:NoExecute,b:NoExecute", "a=1:NoSchedule"} {
		p := changes.Pool{Name: fmt.Sprint("p", i), Zones: []string{"a"}, NodesPerZone: 1}
		before = append(before, p)
		p.Taints = testkit.Taints(taints)
		after = append(after, p)
	}
	s, tainted := newStage(t, "evictions", changes.Nodes("evictions", before)), changes.Nodes("evictions", after)

	predicted, all := map[string]time.Duration{}, 0
	for _, n := range tainted {
		for i := range len(choices) * len(choices) {
			pod := newPod(corev1.PodSpec{
				NodeName: n.Name, NodeSelector: map[string]string{changes.PoolLabel: s.pools[n.Name]},
				Tolerations: []corev1.Toleration{choices[i/len(choices)], choices[i%len(choices)]},
			})
			pod.Name = fmt.Sprint(n.Name, "-", i)
			pod, err := client.Pods(s.namespace).Create(t.Context(), pod, metav1.CreateOptions{})
			require.NoError(t, err)
			all++

			ws, err := impact.Workloads(pod)
			require.NoError(t, err)
			findings, err := impact.Review(ws, changes.Real(before), changes.Real(after))
			require.NoError(t, err)
			findings = slices.DeleteFunc(findings, func(f impact.Finding) bool { return f.Outcome != impact.Evicted })
			wait, evicted := placement.PodFromCoreV1(pod).Tolerations.EvictAfter(placement.TaintsFromCoreV1(n.Spec.Taints))
			if !evicted {
				require.Empty(t, findings, pod.Name)
				continue
			}
			require.Len(t, findings, 1, pod.Name)
			require.Equal(t, wait, findings[0].After, pod.Name)
			predicted[pod.Name] = wait
		}
	}

	start := time.Now()
	for _, n := range tainted {
		live, err := client.Nodes().Get(t.Context(), n.Name, metav1.GetOptions{})
		require.NoError(t, err)
		live.Spec.Taints = n.Spec.Taints
		_, err = client.Nodes().Update(t.Context(), live, metav1.UpdateOptions{})
		require.NoError(t, err)
	}
	// With no kubelet, an evicted pod stays, marked for deletion.
	gone := map[time.Duration]int{}
	s.await("the evictions", func(pods map[string][]*corev1.Pod) (done bool) {
		require.Len(t, pods[""], all)
		clear(gone)
		done = true
		for _, p := range pods[""] {
			wait, evicted := predicted[p.Name]
			if p.DeletionTimestamp != nil {
				require.True(t, evicted, "%s was evicted", p.Name)
				require.GreaterOrEqual(t, time.Since(start), wait, "%s was evicted early", p.Name)
				gone[wait]++
			} else if evicted && wait < time.Hour {
				done = false
			}
		}
		return done
	})
	t.Logf("of %d pods, %d are predicted to go; evicted so far, by the predicted time: %v", all, len(predicted), gone)
	assert.Len(t, gone, 3, "want evictions at once, and after both of the short times")
}
