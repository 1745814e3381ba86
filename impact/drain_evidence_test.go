package impact_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement/impact"
)

func taintedA(effect, more string) string {
	return "{name: a, labels: {pool: a}, nodes: [a1], taints: [{key: k, effect: " + effect + "}], " + more + "}," + drainB
}

func TestAPodShowsWhereItsWorkloadRanWhateverTheTaintsSay(t *testing.T) {
	there := append(web(1, onlyOnA), webPods(onlyOnA, "a1")...)
	closed := taintedA("NoSchedule", "")
	checkDrains(t, map[string]scenario{
		"without the Pod":     {web(1, onlyOnA), closed, drainB, "Unplaced web"},
		"the pool is deleted": {there, closed, drainB, "Stranded web"},
		"or replaced":         {there, closed, taintedA("NoSchedule", "replaced: true"), "Stranded web"},
		"it stays as it is":   {there, closed, closed, ""},
		"it only grows":       {there, taintedA("NoSchedule", "maxNodes: 1"), taintedA("NoSchedule", "maxNodes: 2"), ""},
		"the taint evicts":    {append(web(1, ""), webPods("", "a1")...), closed, taintedA("NoExecute", ""), "Evicted web a 0s"},
		"but not elsewhere":   {append(web(1, ""), webPods("", "b1")...), closed, taintedA("NoExecute", ""), ""},
		"only that Pod":       {webPods("", "b1", "a1"), closed, taintedA("NoExecute", ""), "Evicted web-h-1 a 0s"},
	})
}

func TestRealNodesNeedNoNames(t *testing.T) {
	nodes := func(effect string) (texts []string, pools []impact.Pool) {
		texts = []string{nodeOf("n1", "pool: a, HOST: n1", ""), nodeOf("n2", "pool: a, HOST: n2", "{key: k, effect: "+effect+"}")}
		return texts, impact.PoolsOf(decode[[]corev1.Node](t, "["+strings.Join(texts, ",")+"]"), "pool")
	}
	given, before := nodes("NoSchedule")
	_, after := nodes("NoExecute")
	ws, err := impact.Workloads(objects(t, append(given, webPods("", "n1", "n2")...)...)...)
	require.NoError(t, err)
	findings, err := impact.Review(ws, before, after)
	require.NoError(t, err)
	assert.Contains(t, outcomes(findings), "Evicted web-h-1 a 0s")
}

func TestTheNextPodGetsWhatAdmissionGaveTheLast(t *testing.T) {
	const tolerant = "tolerations: [{key: k, operator: Exists}]"
	tainted := taintedA("NoSchedule", "")
	stateful := func(revision string) []string {
		set := strings.Replace(controller("StatefulSet", "db", 1, ""), "volumeClaimTemplates", "x", 1)
		return append(edited(podsOf("StatefulSet/db", onlyOnA, "a1"), "app: db", "app: db, controller-revision-hash: r1"),
			strings.Replace(set, "kind: StatefulSet", "kind: StatefulSet, status: {updateRevision: "+revision+"}", 1))
	}
	oldSet := strings.Replace(controller("ReplicaSet", "web-h", 1, onlyOnA), "namespace: ns", "namespace: ns, ownerReferences: [{kind: Deployment, name: web, controller: true}]", 1)
	checkDrains(t, map[string]scenario{
		"a selector":                {objects: append(web(1, ""), webPods(onlyOnA, "a1")...), after: drainB, want: "Stranded web"},
		"that not every Pod has":    {objects: slices.Concat(web(2, ""), webPods(onlyOnA, "a1"), webPods("", "b1")), after: drainB},
		"that its ReplicaSet had":   {objects: slices.Concat(web(1, ""), []string{oldSet}, webPods(onlyOnA, "a1")), after: drainB},
		"of the current revision":   {objects: stateful("r1"), after: drainB, want: "Stranded db"},
		"of an older one":           {objects: stateful("r2"), after: drainB},
		"a toleration":              {objects: append(web(1, onlyOnA), webPods(onlyOnA+", "+tolerant, "a1")...), after: tainted},
		"no toleration":             {objects: append(web(1, onlyOnA), webPods(onlyOnA, "a1")...), after: tainted, want: "Stranded web"},
		"too late for a DaemonSet":  {objects: append(daemon(""), podsOf("DaemonSet/agent", tolerant, "a1", "b1")...), after: tainted, want: "Dropped agent a"},
		"a DaemonSet that is there": {objects: append(daemon(needs("{key: OS, operator: Exists}")), podsOf("DaemonSet/agent", "", "a1")...), after: tainted, want: "Dropped agent a"},
		"and one that is not":       {objects: append(daemon(needs("{key: OS, operator: Exists}")), podsOf("DaemonSet/agent", "", "b1")...), after: tainted},
	})
}

func TestAnEditIsNotUndoneByTheRunningPods(t *testing.T) {
	pods := webPods(onlyOnA, "a1")
	selecting, free := objects(t, append(web(1, onlyOnA), pods...)...), objects(t, append(web(1, ""), pods...)...)
	assert.Equal(t, "Stranded web", compareObjects(t, selecting, selecting, drainB))
	assert.Empty(t, compareObjects(t, selecting, free, drainB), "the selector was the template's")

	resized := objects(t, append(web(2, ""), pods...)...)
	assert.Equal(t, "Stranded web", compareObjects(t, free, resized, drainB), "the selector is admission's")

	stored := objects(t, edited(web(1, onlyOnA), "name: web", "name: web, uid: w")...)[0]
	both := append(slices.Clone(free), impact.Object{Object: stored, Superseded: true})
	assert.Empty(t, compareObjects(t, both, both, drainB), "the cluster's template had it")
}

func TestAPodNeedsANodeOfItsOperatingSystem(t *testing.T) {
	const linux, windows = "{name: a, labels: {OS: linux}}", "{name: b, labels: {OS: windows}}"
	checkDrains(t, map[string]scenario{
		"it goes":       {web(1, "os: {name: linux}"), linux + "," + windows, windows, "Stranded web"},
		"it stays":      {web(1, "os: {name: windows}"), linux + "," + windows, windows, ""},
		"they disagree": {web(1, "os: {name: linux}, nodeSelector: {OS: windows}"), linux + "," + windows, windows, "Unplaced web"},
	})
	findings := review(t, web(1, "os: {name: linux}"), linux, windows)
	require.Len(t, findings, 1)
	assert.Empty(t, findings[0].Workload.Pod.NodeSelector)
}

func TestAPodToleratesTheComputeClassThatItSelects(t *testing.T) {
	const key = "cloud.google.com/compute-class"
	class := "{name: a, labels: {" + key + ": fast}, taints: [{key: " + key + ", value: fast, effect: NoSchedule}]}"
	checkDrains(t, map[string]scenario{
		"by a selector":  {web(1, "nodeSelector: {"+key+": fast}"), class, class, ""},
		"by an affinity": {web(1, needs("{key: "+key+", operator: In, values: [slow, fast]}")), class, class, ""},
		"no other":       {web(1, ""), class, class, "Unplaced web"},
	})
}

func TestAnObjectPassesOnWhatItsReaderKnows(t *testing.T) {
	origin := impact.Origin{Part: "spec.driver", File: "a.yaml", Line: 3}
	given := objects(t, web(1, asks("cpu: 1500m, GPU: 2"))[0], "{kind: Job, metadata: {generateName: hook-}, spec: {}}", web(-1, "")[0], "{metadata: {name: f}}")
	ws, err := impact.Workloads(impact.Object{Object: given[0], Origin: origin, Unknown: impact.UnknownTolerations, Kind: "Spark"}, given[0], given[1])
	require.NoError(t, err)
	require.Len(t, ws, 3)
	assert.Equal(t, []any{"Spark", origin, impact.UnknownTolerations}, []any{ws[0].Kind, ws[0].Origin, ws[0].Unknown})
	assert.Equal(t, "hook-", ws[2].Pod.Name)
	requests := ws[0].Requests()
	assert.Len(t, requests, 2)
	assert.EqualValues(t, 1500, requests.Cpu().MilliValue())
	assert.EqualValues(t, 2, requests.Name("example.com/gpu", "").Value())

	for _, broken := range []runtime.Object{given[2], given[3], nil} {
		_, err = impact.Workloads(impact.Object{Object: broken, Origin: origin})
		var fault *impact.ObjectError
		require.ErrorAs(t, err, &fault)
		assert.Equal(t, origin, fault.Origin)
	}
}

func TestAnAmountWithAVastExponentIsRefused(t *testing.T) {
	for _, spec := range []string{asks(`cpu: "1e-2000000000"`), `overhead: {cpu: "1E+2000000000"}`, `volumes: [{emptyDir: {sizeLimit: "1e-02000000000"}}]`} {
		_, err := impact.Workloads(objects(t, web(1, spec)...)...)
		require.ErrorContains(t, err, "out of range")
	}
	assert.Equal(t, "Deployment web 1", read(t, objects(t, web(1, asks(`cpu: "1e-3", memory: 1Ei`)+`, nodeSelector: {commit: "12e4567"}`)...)...))
}

func BenchmarkWorkloadsOf30000Pods(b *testing.B) {
	var pods []runtime.Object
	for i := range 30_000 {
		app := fmt.Sprint("app", i/10)
		pods = append(pods, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Name: fmt.Sprint("pod", i), Labels: map[string]string{"app": app},
				OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(&metav1.ObjectMeta{Name: app}, corev1.SchemeGroupVersion.WithKind("ReplicaSet"))},
			},
			Spec: corev1.PodSpec{NodeName: fmt.Sprint("n", i%500), NodeSelector: map[string]string{"pool": "a"}, Containers: []corev1.Container{{}}},
		})
	}
	b.ReportAllocs()
	b.ResetTimer()
	for range b.N {
		ws, err := impact.Workloads(pods...)
		require.NoError(b, err)
		require.Len(b, ws, len(pods))
	}
}
