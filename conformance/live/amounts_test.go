package live_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	nodev1client "k8s.io/client-go/kubernetes/typed/node/v1"
	"k8s.io/client-go/tools/clientcmd"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/changes"
)

// Only the state after each change runs, since that is what the promise is about.
func TestStrandedAndCrowdedAreNeverFalseAmongRivals(t *testing.T) {
	needPrograms(t)
	runControllers(t, "deployment", "replicaset", "daemonset", "statefulset")
	counts := map[impact.Outcome]int{}
	for seed, done := uint64(0), 0; done < 10; seed++ {
		c := changes.GenerateSized(seed, 10)
		ws, err := c.Workloads()
		require.NoError(t, err)
		findings, err := impact.Review(ws, changes.Real(c.Before), changes.Real(c.After))
		require.NoError(t, err)
		byAmount := func(f impact.Finding) bool {
			return f.Outcome == impact.Stranded && f.Causes[0].Kind == impact.CauseResource
		}
		if done%2 == 0 {
			byAmount = func(f impact.Finding) bool { return f.Outcome == impact.Crowded }
		}
		if !slices.ContainsFunc(findings, byAmount) {
			continue
		}
		done++
		name := fmt.Sprint("sized", seed)
		require.True(t, t.Run(name, func(t *testing.T) { c.RanAfter = newStage(t, name, changes.Nodes(name, c.After)).run(c) }))
		assert.Empty(t, c.JudgeTogether(findings, counts), "seed %d", seed)
	}
	t.Log(counts)
}

// Each workload has a pool of two nodes to itself and a DaemonSet. A node has 4 CPUs, and
// offers 3920m of them.
func TestBoundsLimitsAndDaemonSetsAgreeWithTheScheduler(t *testing.T) {
	needPrograms(t)
	runControllers(t, "deployment", "replicaset", "daemonset")
	cpu := func(amount string) corev1.ResourceList {
		return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount)}
	}
	c := &changes.Change{}
	add := func(kind, name string, replicas int32, request string, selector map[string]string) {
		own, spec := map[string]string{"app": name}, newPod(corev1.PodSpec{NodeSelector: selector}).Spec
		spec.Containers[0].Resources.Limits = cpu(request)
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&appsv1.Deployment{
			TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: kind}, ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec: appsv1.DeploymentSpec{
				Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: own},
				Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: own}, Spec: spec},
			},
		})
		require.NoError(t, err)
		c.Objects = append(c.Objects, &unstructured.Unstructured{Object: content})
	}
	add("DaemonSet", "agent", 1, "500m", nil)
	for _, request := range []string{"1", "1700m", "1720m", "3420m", "3421m", "4"} {
		for _, replicas := range []int32{2, 4, 7} {
			name := fmt.Sprintf("w%s-%d", request, replicas)
			add("Deployment", name, replicas, request, map[string]string{changes.PoolLabel: name})
			c.After = append(c.After, changes.Pool{Name: name, Zones: []string{"a"}, NodesPerZone: 2, Offers: cpu("3920m")})
		}
	}
	ran := newStage(t, "room", changes.Nodes("room", c.After)).run(c)

	ws, err := c.Workloads()
	require.NoError(t, err)
	for name, describe := range map[string]func(*impact.Pool){
		"exact":  func(*impact.Pool) {},
		"bounds": func(p *impact.Pool) { p.MinAllocatable, p.Allocatable = cpu("3800m"), cpu("4") },
		"limits": func(p *impact.Pool) { p.MaxNodes, p.Limits = 0, cpu("8") },
	} {
		before, after := changes.Real(c.After), changes.Real(c.After)
		for i := range after {
			before[i].Allocatable = cpu("64")
			describe(&after[i])
		}
		findings, err := impact.Review(ws, before, after)
		require.NoError(t, err)
		got, counts := map[string]impact.Outcome{}, map[impact.Outcome]int{}
		for _, f := range findings {
			got[f.Workload.Pod.Name] = f.Outcome
		}
		for _, w := range ws[1:] {
			want, outcome := []impact.Outcome{""}, got[w.Pod.Name]
			if counts[outcome]++; ran[w.Pod.Name].Bound < w.Replicas {
				want = []impact.Outcome{impact.Stranded}
			}
			if name != "exact" {
				want = append(want, impact.Unsure)
			}
			assert.Contains(t, want, outcome, "%s: %s ran %d", name, w.Pod.Name, ran[w.Pod.Name].Bound)
		}
		t.Log(name, counts)
		assert.NotZero(t, counts[impact.Stranded]*counts[""], name)
	}
}

func TestWorkloadsDoWhatAdmissionDoesWithARuntimeClass(t *testing.T) {
	needPrograms(t)
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig())
	require.NoError(t, err)
	config.QPS = -1
	classes, dryRun := nodev1client.NewForConfigOrDie(config).RuntimeClasses(), metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}
	short, long := int64(3), int64(60)
	choices := []corev1.Toleration{
		{Key: "k", Operator: "Exists"}, {Key: "k", Operator: "Exists", Effect: "NoExecute"}, {Key: "k", Operator: "Exists", Effect: "NoSchedule"},
		{Key: "k", Operator: "Exists", Effect: "NoExecute", TolerationSeconds: &short}, {Key: "k", Operator: "Exists", Effect: "NoExecute", TolerationSeconds: &long},
		{Key: "k", Value: "v"}, {Key: "k", Operator: "Equal", Value: "v"}, {Key: "k", Value: "v", Effect: "NoExecute", TolerationSeconds: &short},
		{Key: "k", Operator: "Equal", Value: "v", Effect: "NoExecute", TolerationSeconds: &short}, {Operator: "Exists", Effect: "NoSchedule"},
	}
	var given []*nodev1.RuntimeClass
	for i := range choices {
		class := &nodev1.RuntimeClass{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("class-", i)}, Handler: "h",
			Scheduling: &nodev1.Scheduling{NodeSelector: map[string]string{"a": "1"}, Tolerations: []corev1.Toleration{choices[i], choices[(i+5)%len(choices)]}},
			Overhead:   &nodev1.Overhead{PodFixed: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}},
		}
		_, err := classes.Create(t.Context(), class, metav1.CreateOptions{})
		require.NoError(t, err)
		given = append(given, class)
	}
	pools := []impact.Pool{{Name: "p", Requirements: placement.Requirements{{Key: "a", Operator: placement.OpExists}}}}
	rapid.Check(t, func(rt *rapid.T) {
		class := rapid.SampledFrom(given).Draw(rt, "class")
		pod := newPod(corev1.PodSpec{
			RuntimeClassName: &class.Name, Tolerations: rapid.SliceOfN(rapid.SampledFrom(choices), 0, 3).Draw(rt, "tolerations"),
			NodeSelector: rapid.SampledFrom([]map[string]string{nil, nil, {"a": "1"}, {"a": "2"}}).Draw(rt, "selector"),
		})
		ws, err := impact.Workloads(pod, class)
		require.NoError(rt, err)
		findings, err := impact.Review(ws, pools, pools)
		require.NoError(rt, err)
		admitted, err := client.Pods("default").Create(t.Context(), pod, dryRun)
		if require.Equal(rt, err != nil, findings != nil, "the server says %v", err); err == nil {
			ours := slices.DeleteFunc(ws[0].Pod.Tolerations, func(t placement.Toleration) bool { return t.Key != "" && t.Key != "k" }) // this server adds no defaults
			require.Equal(rt, placement.TolerationsFromCoreV1(admitted.Spec.Tolerations), ours)
		}
	})
}
