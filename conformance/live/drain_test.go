package live_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/changes"
	"github.com/placement/placement/internal/testkit"
)

func manifest(t *testing.T, format string, args ...any) *unstructured.Unstructured {
	t.Helper()
	o := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil, format, args...), o))
	return o
}

// workload returns a manifest whose pods have the labels app and team.
func workload(t *testing.T, kind, name, team string, replicas int, spec string) *unstructured.Unstructured {
	t.Helper()
	pod := fmt.Sprintf("metadata: {name: %s, labels: {app: %[1]s, team: %s}}, spec: {%s}", name, team, spec)
	switch kind {
	case "Pod":
		return manifest(t, "{apiVersion: v1, kind: Pod, %s}", pod)
	case "Job":
		return manifest(t, "{apiVersion: batch/v1, kind: Job, metadata: {name: %s}, spec: {template: {%s}}}", name, strings.Replace(pod, "spec: {", "spec: {restartPolicy: Never, ", 1))
	}
	return manifest(t, "{apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {replicas: %d, podManagementPolicy: Parallel, selector: {matchLabels: {app: %[2]s}}, template: {%[4]s}}}",
		kind, name, replicas, pod)
}

// nodesOf returns a pool's nodes, each of which offers this much CPU.
func nodesOf(prefix string, p impact.Pool, count int, cpu resource.Quantity) (nodes []corev1.Node) {
	for i := range count {
		name := fmt.Sprint(prefix, "-", p.Name, "-", i)
		nodes = append(nodes, corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels.Merge(labels.Set(p.Labels), labels.Set{corev1.LabelHostname: name})},
			Spec:       corev1.NodeSpec{Taints: p.Taints.ToCoreV1()},
			Status:     corev1.NodeStatus{Capacity: corev1.ResourceList{corev1.ResourceCPU: cpu, corev1.ResourcePods: resource.MustParse("500")}},
		})
	}
	return nodes
}

// A drain is teams of workloads that share budgets, and a change that empties pool p0.
type drain struct {
	before, after []impact.Pool
	objects       []runtime.Object
	sick          map[string]bool // the teams whose first workload has a pod that never gets ready
}

func generateDrain(t *testing.T, seed uint64) drain {
	r := rand.New(rand.NewPCG(seed, 1))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	pool := func(name string) impact.Pool {
		return impact.Pool{Name: name, Labels: placement.Labels{changes.PoolLabel: name}, MaxNodes: 2}
	}
	d := drain{before: []impact.Pool{pool("p0"), pool("p1")}, after: []impact.Pool{pool("p1")}, sick: map[string]bool{}}
	if fresh := pool("p0"); seed%3 > 0 {
		if fresh.Replaced = true; seed%3 == 2 {
			fresh.Taints = testkit.Taints("new:NoSchedule")
		}
		d.after = append(d.after, fresh)
	}
	for i := range 24 {
		team := fmt.Sprint("t", i)
		limit := pick("minAvailable: 1", "minAvailable: 2", "minAvailable: 50%", "minAvailable: 70%", "maxUnavailable: 1", "maxUnavailable: 1", "maxUnavailable: 2", "maxUnavailable: 30%", "maxUnavailable: 0", "")
		kinds := []string{pick("Deployment", "Deployment", "StatefulSet")}
		switch more := pick("", "", "", "", "Deployment", "Pod", "DaemonSet", "Job"); {
		case more == "Job": // an evicted one would be back only after a delay
			kinds, limit = append(kinds, more), "maxUnavailable: 1"
		case more != "":
			kinds = append(kinds, more)
		}
		for j, kind := range kinds {
			name := fmt.Sprint(team, "-", j)
			spec := "containers: [{name: c, image: x}], " + pick("", "", "nodeSelector: {"+changes.PoolLabel+": p0}, ") + pick("", "tolerations: [{key: new, operator: Exists}], ")
			if j == 0 {
				spec += pick("", "", "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: "+name+"}}}]}}")
			}
			d.objects = append(d.objects, workload(t, kind, name, team, 1+r.IntN(4), spec))
		}
		d.sick[team] = r.IntN(4) == 0
		for j := range 1 + r.IntN(12)/11 {
			d.objects = append(d.objects, manifest(t, "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s-%d}, spec: {selector: {matchLabels: {team: %[1]s}}, unhealthyPodEvictionPolicy: %[3]s, %[4]s}}",
				team, j, pick("IfHealthyBudget", "AlwaysAllow"), limit))
		}
	}
	return d
}

func (s *stage) list(apiVersion, resource string) *unstructured.UnstructuredList {
	version, err := schema.ParseGroupVersion(apiVersion)
	require.NoError(s, err)
	list, err := s.api.Resource(version.WithResource(resource)).Namespace(s.namespace).List(s.Context(), metav1.ListOptions{})
	require.NoError(s, err)
	return list
}

func isReady(p *corev1.Pod) bool {
	return p.DeletionTimestamp == nil && slices.ContainsFunc(p.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// rest does the kubelets' work until every replica has been tried and every budget
// has counted them. The first pod that it starts of a sick workload is not ready.
func (s *stage) rest(ws []impact.Workload, sick map[string]bool) map[string][]*corev1.Pod {
	return s.await("the pods and budgets", func(pods map[string][]*corev1.Pod) bool {
		var budgets policyv1.PodDisruptionBudgetList
		require.NoError(s, runtime.DefaultUnstructuredConverter.FromUnstructured(s.list("policy/v1", "poddisruptionbudgets").UnstructuredContent(), &budgets))
		// A StatefulSet's next pod has the same name, and must not be taken for the evicted one.
		if slices.ContainsFunc(budgets.Items, func(b policyv1.PodDisruptionBudget) bool { return len(b.Status.DisruptedPods) > 0 }) {
			return false
		}
		done, healthy := true, map[string]int32{}
		for _, w := range ws {
			name := w.Pod.Name
			done = done && (w.Kind == "Pod" || len(pods[name]) == w.Replicas || w.Kind == "DaemonSet" && len(pods[name]) > 0)
			for _, p := range pods[name] {
				switch team := p.Labels["team"]; {
				case p.DeletionTimestamp != nil:
					require.NoError(s, client.Pods(s.namespace).Delete(s.Context(), p.Name, *metav1.NewDeleteOptions(0)))
				case bound(p) && p.Status.Phase == corev1.PodPending:
					ready := corev1.ConditionTrue
					if sick[name] {
						ready, sick[name] = corev1.ConditionFalse, false
					}
					patch := fmt.Appendf(nil, `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": %q}]}}`, ready)
					_, err := client.Pods(s.namespace).Patch(s.Context(), p.Name, types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "status")
					require.NoError(s, err)
				case isReady(p):
					healthy[team]++
					continue
				case tried(p):
					continue
				}
				done = false
			}
		}
		teams := map[string]int{}
		for _, b := range budgets.Items {
			teams[b.Spec.Selector.MatchLabels["team"]]++
		}
		// Of a pod's two budgets, the controller keeps only one up to date.
		return done && !slices.ContainsFunc(budgets.Items, func(b policyv1.PodDisruptionBudget) bool {
			team, c := b.Spec.Selector.MatchLabels["team"], meta.FindStatusCondition(b.Status.Conditions, policyv1.DisruptionAllowedCondition)
			return c == nil || c.Reason != policyv1.SyncFailedReason && teams[team] == 1 && b.Status.CurrentHealthy != healthy[team]
		})
	})
}

// evict reports whether the eviction API lets the pod go.
func (s *stage) evict(p *corev1.Pod) bool {
	body := fmt.Appendf(nil, `{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": %q}}`, p.Name)
	err := client.RESTClient().Post().Namespace(s.namespace).Resource("pods").Name(p.Name).SubResource("eviction").
		SetHeader("Content-Type", "application/json").Body(body).MaxRetries(0).Do(s.Context()).Error()
	if !apierrors.IsTooManyRequests(err) && !strings.Contains(fmt.Sprint(err), "more than one PodDisruptionBudget") {
		require.NoError(s, err)
	}
	return err == nil
}

// run returns the objects as the server had them before the drain, and the
// workloads that have a pod which cannot be evicted.
func (d drain) run(t *testing.T, name string) (live []runtime.Object, blocked map[string]bool) {
	cpu := resource.MustParse("1")
	old := nodesOf(name, d.before[0], 2, cpu)
	nodes := append(nodesOf(name, d.before[1], 2, cpu), old...)
	s := newStage(t, name, nodes)
	t.Cleanup(func() {
		jobs := s.api.Resource(schema.GroupVersionResource{Group: "batch", Version: "v1", Resource: "jobs"}).Namespace(name)
		require.NoError(t, jobs.DeleteCollection(context.Background(), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}, metav1.ListOptions{}))
	})
	everything := corev1.Toleration{Operator: corev1.TolerationOpExists}
	s.probe(false, everything)
	for _, o := range d.objects {
		s.create(o.(*unstructured.Unstructured))
	}
	ws, err := impact.Workloads(d.objects...)
	require.NoError(t, err)
	sick := map[string]bool{}
	for team, is := range d.sick {
		sick[team+"-0"] = is
	}
	s.rest(ws, sick)
	live = []runtime.Object{&corev1.NodeList{Items: nodes}, s.list("v1", "pods"), s.list("batch/v1", "jobs"), s.list("policy/v1", "poddisruptionbudgets")}
	for _, resource := range []string{"deployments", "replicasets", "statefulsets", "daemonsets"} {
		live = append(live, s.list("apps/v1", resource))
	}

	// The scheduler has seen the cordons once it binds a probe to a node that came later.
	for _, n := range old {
		_, err := client.Nodes().Patch(t.Context(), n.Name, types.MergePatchType, []byte(`{"spec": {"unschedulable": true}}`), metav1.PatchOptions{})
		require.NoError(t, err)
	}
	fresh := nodesOf(name, impact.Pool{Name: "closed", Labels: placement.Labels{changes.PoolLabel: "closed"}, Taints: testkit.Taints("closed:NoSchedule")}, 1, cpu)
	for _, p := range d.after[1:] {
		fresh = append(fresh, nodesOf(name+"-new", p, 2, cpu)...)
	}
	for _, n := range fresh {
		_, err := client.Nodes().Create(t.Context(), &n, metav1.CreateOptions{})
		require.NoError(t, err)
		s.pools[n.Name] = n.Labels[changes.PoolLabel]
	}
	s.probe(true, everything)

	for evicted := true; evicted; {
		evicted, blocked = false, map[string]bool{}
		pods := s.rest(ws, nil)
		for _, w := range ws {
			for _, p := range pods[w.Pod.Name] {
				if w.Kind != "DaemonSet" && slices.ContainsFunc(old, func(n corev1.Node) bool { return n.Name == p.Spec.NodeName }) {
					gone := s.evict(p)
					evicted, blocked[w.Pod.Name] = evicted || gone, !gone
				}
			}
		}
	}
	return live, blocked
}

type drainScore struct{ blocked, named, others, unsure int }

// judge excuses silence on the teams whose unready pods the objects do not show.
func (score *drainScore) judge(t *testing.T, d drain, objects []runtime.Object, blocked, excused map[string]bool) {
	t.Helper()
	ws, err := impact.Workloads(objects...)
	require.NoError(t, err)
	findings, err := impact.Review(ws, d.before, d.after)
	require.NoError(t, err)
	for _, w := range ws {
		name := w.Pod.Name
		find := func(outcome impact.Outcome) (reasons []string) {
			for _, f := range findings {
				if f.Outcome == outcome && f.Workload.Pod.Name == name {
					reasons = append(reasons, f.Reasons...)
				}
			}
			return reasons
		}
		switch team, _, _ := strings.Cut(name, "-"); {
		case team == "probe":
		case blocked[name] && find(impact.Blocked) != nil:
			score.blocked, score.named = score.blocked+1, score.named+1
		case blocked[name]:
			score.blocked++
			assert.True(t, find(impact.Unsure) != nil || excused[team], "silent on %s", name)
		default:
			assert.True(t, find(impact.Blocked) == nil || excused[team], "false on %s: %q", name, find(impact.Blocked))
			if score.others++; find(impact.Unsure) != nil {
				score.unsure++
			}
		}
	}
}

func TestBlockedAgreesWithTheEvictionAPI(t *testing.T) {
	needPrograms(t)
	runControllers(t, "deployment", "replicaset", "daemonset", "statefulset", "job", "disruption")
	var manifests, cluster drainScore
	for seed := range uint64(3) {
		name := fmt.Sprint("drain", seed)
		t.Run(name, func(t *testing.T) {
			d := generateDrain(t, seed)
			live, blocked := d.run(t, name)
			manifests.judge(t, d, d.objects, blocked, d.sick)
			cluster.judge(t, d, live, blocked, nil)
		})
	}
	t.Logf("from manifests: %+v; from the cluster: %+v", manifests, cluster)
	assert.Greater(t, cluster.named, 15, "too little was blocked to prove anything")
	assert.Greater(t, cluster.others-cluster.unsure, 15, "too little was drained to prove anything")
}
