package format_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement/cmd/placement/internal/format"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

const runningPod = `
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  namespace: shop
  uid: u
  labels: {app: web}
  annotations: {karpenter.sh/do-not-disrupt: "true", other: "${X}"}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: r, controller: true}]
spec:
  nodeName: node-1
  nodeSelector: {tier: web}
  os: {name: linux}
  hostNetwork: true
  schedulerName: other
  runtimeClassName: vm
  restartPolicy: Always
  overhead: {cpu: 1m}
  resources: {requests: {memory: 3Gi}}
  affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}}]}}
  tolerations: [{key: k, operator: Exists}]
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]
  initContainers: [{name: i, restartPolicy: Always, resources: {requests: {cpu: 20m}}}]
  containers: [{name: c, env: [{name: A, value: b}], ports: [{containerPort: 80}], resources: {limits: {cpu: 300m, example.com/fpga: 1}}}]
  volumes: [{name: token, projected: {}}, {name: data, persistentVolumeClaim: {claimName: data}}]
status:
  phase: Running
  conditions: [{type: Initialized, status: "True"}, {type: Ready, status: "False"}]
`

func TestAClustersPodMeansWhatTheWholeOneDoes(t *testing.T) {
	for _, edit := range [][2]string{
		{"", ""},
		{"phase: Running", "phase: Succeeded"},
		{"uid: u\n", "uid: u\n  deletionTimestamp: 2026-01-01T00:00:00Z\n"},
		{"restartPolicy: Always\n", "restartPolicy: Never\n"},
		{"restartPolicy: Always\n", "activeDeadlineSeconds: 1\n"},
		{"{app: web}\n", "{app: other}\n"},
		{"300m", "400m"},
		{"key: k", "key: l"},
		{`"False"`, `"True"`},
	} {
		first, o := manifest(t, runningPod), manifest(t, strings.Replace(strings.Replace(runningPod, "web-1", "web-2", 1), edit[0], edit[1], 1))
		var whole []runtime.Object
		for _, o := range []object.Object{first, o} {
			pod := &corev1.Pod{}
			require.NoError(t, object.Decode(o.JSON, pod))
			whole = append(whole, impact.Object{Object: pod, Origin: impact.Origin{File: o.Origin.File, Line: o.Origin.Line}})
		}
		want, err := impact.Workloads(whole...)
		require.NoError(t, err)
		assert.Equal(t, want, workloadsIn(t, first, o), edit)
	}
}

func TestSiblingsShareTheirMemory(t *testing.T) {
	var pods []*corev1.Pod
	for _, name := range []string{"web-1", "web-2"} {
		r, err := format.Read(manifest(t, strings.Replace(runningPod, "web-1", name, 1)))
		require.NoError(t, err)
		pods = append(pods, r.Objects[0].Object.(*corev1.Pod))
	}
	assert.Same(t, &pods[0].Spec.Containers[0], &pods[1].Spec.Containers[0])
	assert.Same(t, pods[0].Spec.Affinity, pods[1].Spec.Affinity)
	assert.Empty(t, pods[0].Spec.Containers[0].Env)
}

func TestANodeKeepsWhatSaysSomethingOfItsPool(t *testing.T) {
	const node = "{apiVersion: v1, kind: Node, metadata: {name: a, labels: {k: v}}, spec: {taints: [{key: t, effect: NoSchedule}]}, status: {capacity: {cpu: 4}, images: [{}]}}"
	r, err := format.Read(manifest(t, node))
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"k": "v"}, r.Node.Labels)
	assert.Len(t, r.Node.Spec.Taints, 1)
	assert.Equal(t, "4", r.Node.Status.Allocatable.Cpu().String())
	assert.Empty(t, r.Node.Status.Images)

	r, err = format.Read(manifest(t, strings.Replace(node, "images: [{}]", "allocatable: {cpu: 3}", 1)))
	require.NoError(t, err)
	assert.Equal(t, "3", r.Node.Status.Allocatable.Cpu().String())
}

func TestABadPodOrNodeNamesItsField(t *testing.T) {
	for text, want := range map[string]string{
		"{kind: Pod, metadata: {name: a, uid: u}}":                                                                      "it has no spec",
		"{kind: Pod, metadata: {name: a, uid: u}, spec: {tolerations: {key: k}}}":                                       "spec.tolerations: want a list",
		"{kind: Pod, metadata: {name: a, uid: u}, spec: {containers: [{resources: {limits: {cpu: '1e-2000000000'}}}]}}": "spec.containers[0].resources.limits.cpu: want a quantity",
		"{kind: Node, metadata: {name: a, labels: {k: a b}}}":                                                           "a b",
		"{kind: Node, metadata: {name: a}, spec: {taints: [{key: k, effect: X}]}}":                                      "effect",
		"{kind: Node, metadata: {name: a}, status: {allocatable: {cpu: many}}}":                                         "status.allocatable.cpu: want a quantity",
	} {
		_, err := format.Read(manifest(t, text))
		assert.ErrorContains(t, err, want)
	}
}

func TestAClustersControllerMeansWhatTheWholeOneDoes(t *testing.T) {
	spec, _, _ := strings.Cut(runningPod, "\nstatus:")
	_, spec, _ = strings.Cut(spec, "\nspec:")
	template := "\n  template:\n    metadata: {labels: {app: web}, annotations: {karpenter.sh/do-not-disrupt: 'true'}}\n    spec:" + strings.ReplaceAll(spec, "\n", "\n    ")
	for _, c := range [][3]string{
		{"Deployment", "replicas: 3\n  paused: true", ""},
		{"ReplicaSet", "replicas: 0", ""},
		{"Job", "parallelism: 5\n  completions: 4", ""},
		{"Job", "parallelism: 2", "conditions: [{type: Complete, status: 'True'}]"},
	} {
		o := manifest(t, "kind: "+c[0]+"\nmetadata: {name: web, namespace: shop, uid: u}\nstatus: {"+c[2]+"}\nspec:\n  "+c[1]+template)
		want, err := impact.Workloads(impact.Object{Object: &runtime.Unknown{Raw: o.JSON}, Origin: impact.Origin{File: o.Origin.File, Line: o.Origin.Line}})
		require.NoError(t, err)
		assert.Equal(t, want, workloadsIn(t, o), c)
	}
}
