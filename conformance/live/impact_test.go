package live_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/changes"
)

// A stage is a namespace and some nodes, on which workloads run for real.
type stage struct {
	*testing.T
	api       dynamic.Interface
	namespace string
	pools     map[string]string // by node
}

// newStage creates the nodes. What it and its tests create goes when t ends.
func newStage(t *testing.T, namespace string, nodes []corev1.Node) *stage {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig())
	require.NoError(t, err)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	s := &stage{t, dynamic.NewForConfigOrDie(config), namespace, map[string]string{}}
	_, err = client.Namespaces().Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, metav1.CreateOptions{})
	require.NoError(t, err)
	t.Cleanup(s.clear)
	for _, n := range nodes {
		_, err := client.Nodes().Create(t.Context(), &n, metav1.CreateOptions{})
		require.NoError(t, err)
		s.pools[n.Name] = n.Labels[changes.PoolLabel]
	}
	return s
}

func (s *stage) apps(resource string) dynamic.ResourceInterface {
	return s.api.Resource(appsv1.SchemeGroupVersion.WithResource(resource)).Namespace(s.namespace)
}

// clear deletes owners before what they own, as no garbage collector runs.
func (s *stage) clear() {
	ctx, now := context.Background(), *metav1.NewDeleteOptions(0)
	for _, resource := range []string{"deployments", "statefulsets", "daemonsets", "replicasets"} {
		require.NoError(s, s.apps(resource).DeleteCollection(ctx, now, metav1.ListOptions{}))
	}
	require.NoError(s, client.Pods(s.namespace).DeleteCollection(ctx, now, metav1.ListOptions{}))
	for name := range s.pools {
		require.NoError(s, client.Nodes().Delete(ctx, name, now))
	}
}

func (s *stage) create(o *unstructured.Unstructured) {
	o = o.DeepCopy()
	// Volumes have no namespace, and so take it as a prefix.
	resource, _ := meta.UnsafeGuessKindToResource(o.GroupVersionKind())
	namespace := s.namespace
	switch o.GetKind() {
	case "PersistentVolume":
		namespace = ""
		o.SetName(s.namespace + o.GetName())
	case "PersistentVolumeClaim":
		spec := o.Object["spec"].(map[string]any)
		spec["volumeName"] = fmt.Sprint(s.namespace, spec["volumeName"])
	}
	_, err := s.api.Resource(resource).Namespace(namespace).Create(s.Context(), o, metav1.CreateOptions{})
	require.NoError(s, err)
}

// await returns the pods, by their label "app", once done holds of them.
func (s *stage) await(what string, done func(map[string][]*corev1.Pod) bool) (pods map[string][]*corev1.Pod) {
	require.NoError(s, wait.PollUntilContextTimeout(s.Context(), 200*time.Millisecond, 3*time.Minute, true, func(ctx context.Context) (bool, error) {
		list, err := client.Pods(s.namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return false, err
		}
		pods = map[string][]*corev1.Pod{}
		for _, p := range list.Items {
			pods[p.Labels["app"]] = append(pods[p.Labels["app"]], &p)
		}
		return done(pods), nil
	}), what)
	return pods
}

// probe returns a DaemonSet once it runs on every node, which shows that the
// controller and the scheduler both know them.
func (s *stage) probe(hostNetwork bool, tolerations ...corev1.Toleration) (*appsv1.DaemonSet, *corev1.Pod) {
	name := fmt.Sprint("probe-", hostNetwork)
	own := map[string]string{"app": name}
	set := &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: appsv1.DaemonSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: own},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: own},
			Spec:       newPod(corev1.PodSpec{HostNetwork: hostNetwork, Tolerations: tolerations}).Spec,
		},
	}}
	set.SetGroupVersionKind(schema.FromAPIVersionAndKind("apps/v1", "DaemonSet"))
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(set)
	require.NoError(s, err)
	s.create(&unstructured.Unstructured{Object: content})
	return set, s.await("the probe", func(pods map[string][]*corev1.Pod) bool {
		return len(slices.DeleteFunc(slices.Clone(pods[name]), func(p *corev1.Pod) bool { return s.pools[p.Spec.NodeName] == "" })) == len(s.pools)
	})[name][0]
}

// settle waits until the controllers have made every pod, and the scheduler has
// tried each.
func (s *stage) settle(ws []impact.Workload) map[string][]*corev1.Pod {
	return s.await("the workloads", func(pods map[string][]*corev1.Pod) bool {
		for _, w := range ws {
			own, want := pods[w.Pod.Name], int64(w.Replicas)
			if w.Kind == "DaemonSet" {
				set, err := s.apps("daemonsets").Get(s.Context(), w.Pod.Name, metav1.GetOptions{})
				require.NoError(s, err)
				if observed, _, _ := unstructured.NestedInt64(set.Object, "status", "observedGeneration"); observed == 0 {
					return false
				}
				want, _, _ = unstructured.NestedInt64(set.Object, "status", "desiredNumberScheduled")
			}
			if int64(len(own)) != want || slices.ContainsFunc(own, func(p *corev1.Pod) bool { return !tried(p) }) {
				return false
			}
		}
		return true
	})
}

// run returns where the change's workloads run.
func (s *stage) run(c *changes.Change) map[string]changes.Ran {
	ws, err := c.Workloads()
	require.NoError(s, err)
	for _, o := range c.Objects {
		if strings.HasPrefix(o.GetKind(), "PersistentVolume") {
			s.create(o)
		}
	}
	s.probe(false, corev1.Toleration{Operator: corev1.TolerationOpExists})
	// A node gets its DaemonSets before any other pod.
	for _, o := range c.Objects {
		if o.GetKind() == "DaemonSet" {
			s.create(o)
		}
	}
	s.settle(slices.DeleteFunc(slices.Clone(ws), func(w impact.Workload) bool { return w.Kind != "DaemonSet" }))
	for _, o := range c.Objects {
		if !strings.HasPrefix(o.GetKind(), "PersistentVolume") && o.GetKind() != "DaemonSet" {
			s.create(o)
		}
	}
	// A spread may refuse a pod that it takes once others are placed. Rather than
	// wait for the scheduler to try again, replace such pods until no more bind.
	for last := -1; ; {
		ran, pods, total := map[string]changes.Ran{}, s.settle(ws), 0
		var held []string
		for _, w := range ws {
			var r changes.Ran
			for _, p := range pods[w.Pod.Name] {
				switch {
				case !bound(p):
					if len(p.Spec.TopologySpreadConstraints) > 0 && slices.ContainsFunc(pods[w.Pod.Name], bound) {
						held = append(held, p.Name)
					}
					continue
				case w.Kind == "DaemonSet":
					r.Pools = slices.Compact(slices.Sorted(slices.Values(append(r.Pools, s.pools[p.Spec.NodeName]))))
				case w.Kind == "StatefulSet":
					r.Ordinals = append(r.Ordinals, p.Labels[appsv1.PodIndexLabel])
				default:
					r.Bound++
				}
				total++
			}
			ran[w.Pod.Name] = r
		}
		if held == nil || total == last {
			return ran
		}
		last = total
		for _, name := range held {
			require.NoError(s, client.Pods(s.namespace).Delete(s.Context(), name, *metav1.NewDeleteOptions(0)))
		}
	}
}

// eventful reports whether the change is worth the time that a real run takes.
func eventful(c *changes.Change) bool {
	was, now, harmed := c.Simulate(c.Before), c.Simulate(c.After), 0
	for name := range was {
		if now[name].Count() < was[name].Count() {
			harmed++
		}
	}
	return harmed >= 4 && harmed <= 12
}

func TestImpactAgreesWithTheControllers(t *testing.T) {
	needPrograms(t)
	runControllers(t, "deployment", "replicaset", "daemonset", "statefulset")
	var exact, declared changes.Score
	for seed, done := uint64(0), 0; done < 8; seed++ {
		harsh := done%2 == 1
		c := changes.Generate(seed, 25, harsh)
		if !eventful(c) {
			continue
		}
		done++
		run := func(side string, pools []changes.Pool) (ran map[string]changes.Ran) {
			name := fmt.Sprint(side, seed)
			require.True(t, t.Run(name, func(t *testing.T) { ran = newStage(t, name, changes.Nodes(name, pools)).run(c) }))
			for workload, want := range c.Simulate(pools) {
				got := ran[workload]
				assert.Equal(t, want.Count(), got.Count(), "the simulator, on %s in %s", workload, name)
				assert.ElementsMatch(t, want.Pools, got.Pools, "the simulator, on %s in %s", workload, name)
			}
			return ran
		}
		c.RanBefore, c.RanAfter = run("before", c.Before), run("after", c.After)
		assert.Empty(t, exact.Judge(c, changes.Real(c.Before), changes.Real(c.After), changes.Exact), "seed %d", seed)
		if !harsh {
			assert.Empty(t, declared.Judge(c, changes.Declared(c.Before), changes.Declared(c.After), changes.Sizeless), "seed %d", seed)
		}
	}
	t.Logf("from nodes: %s; as declared: %s", exact, declared)
	assert.Greater(t, exact.Broke, 20, "too little broke to prove anything")
}

func TestWorkloadsAddWhatTheDaemonSetControllerAdds(t *testing.T) {
	needPrograms(t)
	runControllers(t, "daemonset")
	s := newStage(t, "daemons", changes.Nodes("daemons", []changes.Pool{{Name: "p", Zones: []string{"a"}, NodesPerZone: 1}}))
	minute := int64(60)
	for _, hostNetwork := range []bool{false, true} {
		set, pod := s.probe(hostNetwork,
			corev1.Toleration{Key: corev1.TaintNodeNotReady, Operator: "Exists", Effect: "NoExecute", TolerationSeconds: &minute},
			corev1.Toleration{Key: corev1.TaintNodeUnreachable, Operator: "Equal", Effect: "NoExecute", TolerationSeconds: &minute})
		for _, o := range []runtime.Object{set, pod} {
			ws, err := impact.Workloads(o)
			require.NoError(t, err)
			assert.Equal(t, placement.TolerationsFromCoreV1(pod.Spec.Tolerations), ws[0].Pod.Tolerations)
			assert.Zero(t, ws[0].Pod.Affinity)
		}
	}
}
