package live_test

import (
	"context"
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
)

func createNode(t *testing.T, n placement.Node) {
	t.Helper()
	_, err := client.Nodes().Create(t.Context(), &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: n.Name, Labels: n.Labels},
		Spec:       corev1.NodeSpec{Taints: n.Taints.ToCoreV1()},
		Status:     corev1.NodeStatus{Allocatable: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("10000")}},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Nodes().Delete(context.Background(), n.Name, metav1.DeleteOptions{}) }) // a test may have deleted it
}

// schedule creates the pods, and returns them once settled holds for each.
func schedule(t *testing.T, pods []placement.Pod, settled func(*corev1.Pod) bool) []corev1.Pod {
	t.Helper()
	api := client.Pods("default")
	for i, p := range pods {
		pod := newPod(corev1.PodSpec{NodeSelector: p.NodeSelector, Tolerations: p.Tolerations.ToCoreV1(), Affinity: p.Affinity.ToCoreV1()})
		pod.Name = fmt.Sprintf("p%05d", i) // a list comes back in order of name
		_, err := api.Create(t.Context(), pod, metav1.CreateOptions{})
		require.NoError(t, err)
	}
	var list *corev1.PodList
	require.NoError(t, wait.PollUntilContextTimeout(t.Context(), 200*time.Millisecond, 5*time.Minute, false, func(ctx context.Context) (done bool, err error) {
		list, err = api.List(ctx, metav1.ListOptions{})
		done = err == nil
		for i := 0; done && i < len(list.Items); i++ {
			done = settled(&list.Items[i])
		}
		return done, err
	}))
	require.Len(t, list.Items, len(pods))
	require.NoError(t, api.DeleteCollection(t.Context(), *metav1.NewDeleteOptions(0), metav1.ListOptions{}))
	return list.Items
}

func bound(p *corev1.Pod) bool { return p.Spec.NodeName != "" }
func tried(p *corev1.Pod) bool { return bound(p) || len(p.Status.Conditions) > 0 }

// pinned returns p with a selector for the node's label "pin".
func pinned(p placement.Pod, n placement.Node) placement.Pod {
	p.NodeSelector = withPin(p.NodeSelector, n.Labels["pin"])
	return p
}

func withPin(labels map[string]string, pin string) map[string]string {
	out := map[string]string{"pin": pin}
	maps.Copy(out, labels)
	return out
}

// addNodes creates the nodes, and waits until the scheduler knows each.
func addNodes(t *testing.T, nodes []placement.Node) {
	t.Helper()
	var probes []placement.Pod
	for _, n := range nodes {
		createNode(t, n)
		probes = append(probes, pinned(placement.Pod{Tolerations: n.Taints.Tolerations()}, n))
	}
	schedule(t, probes, bound)
}

// bindings returns, for each pod, the nodes that the scheduler binds it to when
// it is pinned to each in turn.
func bindings(t *testing.T, pods []placement.Pod, nodes []placement.Node) [][]string {
	t.Helper()
	addNodes(t, nodes)
	var trials []placement.Pod
	for _, p := range pods {
		for _, n := range nodes {
			trials = append(trials, pinned(p, n))
		}
	}
	fits := make([][]string, len(pods))
	for i, pod := range schedule(t, trials, tried) {
		if bound(&pod) {
			fits[i/len(nodes)] = append(fits[i/len(nodes)], pod.Spec.NodeName)
		}
	}
	return fits
}

func TestSchedulerStillGivesTheRecordedBindings(t *testing.T) {
	needPrograms(t)
	rows := testkit.Rows[testkit.Binding](t, testdata+"schedule.jsonl")
	var pods []placement.Pod
	for _, row := range rows {
		pods = append(pods, row.Pod())
	}
	for i, fits := range bindings(t, pods, testkit.Rows[placement.Node](t, testdata+"nodes.jsonl")) {
		assert.ElementsMatch(t, rows[i].Fits, fits, "line %d", i+1)
	}
}

func TestSchedulerAgreesOnGeneratedPods(t *testing.T) {
	needPrograms(t)
	pods, nodes := make([]placement.Pod, 150), make([]placement.Node, 10)
	for i := range pods {
		pods[i] = placementtest.Pod().Example(i)
	}
	for i := range nodes {
		nodes[i] = placementtest.Node().Example(i)
		nodes[i].Name = fmt.Sprint("n", i)
		nodes[i].Labels = withPin(nodes[i].Labels, fmt.Sprint("generated-", i))
	}
	total := 0
	for i, fits := range bindings(t, pods, nodes) {
		var want []string
		for _, n := range nodes {
			if pods[i].Fits(n) {
				want = append(want, n.Name)
			}
		}
		assert.Equal(t, want, fits, "%v", pods[i])
		total += len(fits)
	}
	t.Logf("%d of %d pairs fit", total, len(pods)*len(nodes))
	assert.Greater(t, total, len(pods), "too few pods fit to prove anything")
}

// Fits is about the filters. When several nodes pass them, the scheduler goes
// on to score, and fails on a preference that it cannot parse. Lint finds those.
func TestUnreadablePreferenceKeepsAPodPending(t *testing.T) {
	needPrograms(t)
	nodes := []placement.Node{{Name: "a", Labels: map[string]string{"pin": "twin"}}, {Name: "b", Labels: map[string]string{"pin": "other-twin"}}}
	addNodes(t, nodes)
	var p placement.Pod
	p.Affinity.Node.Preferred = []placement.Preference{{Weight: 1, Term: placement.Term{
		MatchExpressions: placement.Requirements{{Key: "gen", Operator: "Gt", Values: []string{"2.5"}}},
	}}}
	pod := schedule(t, []placement.Pod{p}, tried)[0]
	assert.False(t, bound(&pod))
	assert.True(t, p.Fits(nodes[0]))
	require.Error(t, p.Affinity.Lint())
}
