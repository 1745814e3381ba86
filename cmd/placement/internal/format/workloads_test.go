package format_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/format"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

func manifest(t testing.TB, text string) (o object.Object) {
	t.Helper()
	require.NoError(t, object.Read("f.yaml", strings.NewReader(text), func(read object.Object) error { o = read; return nil }))
	return o
}

func releaseWith(t testing.TB, values string) object.Object {
	t.Helper()
	data, err := object.ToJSON([]byte(values))
	require.NoError(t, err)
	return object.Object{Type: object.Type{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"}, Metadata: object.Metadata{Name: "r"}, JSON: data, Unrendered: &object.Unread{Name: "r"}}
}

func workloadsIn(t *testing.T, objects ...object.Object) []impact.Workload {
	t.Helper()
	var read []runtime.Object
	for _, o := range objects {
		r, err := format.Read(o)
		require.NoError(t, err)
		for _, o := range r.Objects {
			read = append(read, o)
		}
	}
	workloads, err := impact.Workloads(read...)
	require.NoError(t, err)
	return workloads
}

// summaries words each workload as "part replicas selector requests unknown".
func summaries(workloads []impact.Workload) (texts []string) {
	for _, w := range workloads {
		fields := []string{w.Origin.Part, fmt.Sprint("x", w.Replicas), placement.Labels(w.Pod.NodeSelector).String()}
		for _, term := range w.Pod.Affinity.Node.Required {
			fields = append(fields, term.MatchExpressions.String())
		}
		if requests := w.Requests(); len(requests) > 0 {
			fields = append(fields, requests.Cpu().String()+"/"+requests.Memory().String())
		}
		for i, name := range []string{"selector", "tolerations", "amounts", "pods"} {
			if w.Unknown&(1<<i) != 0 {
				fields = append(fields, name+"?")
			}
		}
		texts = append(texts, strings.Join(strings.Fields(strings.Join(fields, " ")), " "))
	}
	return texts
}

const (
	onBatch  = "nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: tier, operator: Exists}]}]}}"
	batchPod = "{spec: {nodeSelector: {tier: batch}, containers: [{name: c}]}}"
)

func TestOperatorsResourcesGiveTheirPods(t *testing.T) {
	for text, want := range map[string][]string{
		"monitoring.coreos.com/v1, kind: Prometheus, spec: {replicas: 2, shards: 3, nodeSelector: {tier: batch}, resources: {requests: {cpu: 2}}}":     {"spec x6 tier=batch 2/0"},
		"monitoring.coreos.com/v1, kind: Alertmanager, spec: {}":                                                                                       {"spec x1"},
		"kafka.strimzi.io/v1beta2, kind: Kafka, spec: {kafka: {replicas: 3, template: {pod: {affinity: {" + onBatch + "}}}}, entityOperator: {}}":      {"spec.kafka x3 tier", "spec.entityOperator x1"},
		"kafka.strimzi.io/v1beta2, kind: Kafka, spec: {kafka: {template: {pod: {affinity: {" + onBatch + "}}}}}":                                       {"spec.kafka x1 tier pods?"},
		"kafka.strimzi.io/v1beta2, kind: Kafka, spec: {kafka: {version: 4.0.0}}":                                                                       nil,
		"kafka.strimzi.io/v1beta2, kind: KafkaNodePool, spec: {replicas: 3, resources: {limits: {memory: 8Gi}}}":                                       {"spec x3 0/8Gi tolerations?"},
		"postgresql.cnpg.io/v1, kind: Cluster, spec: {instances: 3, affinity: {nodeSelector: {a: b}, " + onBatch + "}}":                                {"spec x3 a=b tier"},
		"ray.io/v1, kind: RayJob, spec: {rayClusterSpec: {workerGroupSpecs: [{groupName: gpu, replicas: 0, template: " + batchPod + "}]}}":             {"spec.rayClusterSpec.workerGroupSpecs[gpu] x1 tier=batch"},
		"ray.io/v1, kind: RayCluster, spec: {headGroupSpec: {template: " + batchPod + "}, workerGroupSpecs: [{maxReplicas: 0, template: {spec: {}}}]}": {"spec.headGroupSpec x1 tier=batch", "spec.workerGroupSpecs[0] x0"},
		"sparkoperator.k8s.io/v1beta2, kind: SparkApplication, spec: {nodeSelector: {a: b}, sparkConf: {spark.kubernetes.executor.node.selector.c: d}, " +
			"driver: {cores: 2, coreRequest: 500m, memory: 1g}, executor: {instances: 4, cores: 3, memory: 10g}}": {"spec.driver x1 a=b 500m/1408Mi", "spec.executor x4 a=b,c=d 3/11Gi"},
		"argoproj.io/v1alpha1, kind: Rollout, spec: {replicas: 5, template: " + batchPod + "}":                                    {"spec.template x5 tier=batch"},
		"keda.sh/v1alpha1, kind: ScaledJob, spec: {jobTargetRef: {template: " + batchPod + "}}":                                   {"spec.jobTargetRef x1 tier=batch"},
		"v1, kind: ReplicationController, spec: {replicas: 2, selector: {a: b}, template: " + batchPod + "}":                      {"x2 tier=batch"},
		"example.com/v1, kind: Search, spec: {nodeSets: [{name: hot, count: 3, podTemplate: " + batchPod + "}]}":                  {"spec.nodeSets[hot].podTemplate x3 tier=batch tolerations? pods?"},
		"example.com/v1, kind: Route, spec: {nodeSelector: {matchLabels: {a: b}}}":                                                nil,
		"kyverno.io/v1, kind: ClusterPolicy, spec: {rules: [{mutate: {patchStrategicMerge: {spec: {nodeSelector: {a: b}}}}}]}":    nil,
		"apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {versions: [{schema: {nodeSelector: {type: 'object'}}}]}": nil,
	} {
		o := manifest(t, "{metadata: {name: x}, apiVersion: "+text+"}")
		workloads := workloadsIn(t, o)
		assert.Equal(t, want, summaries(workloads), text)
		for _, w := range workloads {
			assert.Equal(t, o.Kind+" x", w.Kind+" "+w.Pod.Name)
		}
	}
}

func TestPostgresKeepsItsInstancesApartOnlyIfRequired(t *testing.T) {
	for affinity, want := range map[string]int{"podAntiAffinityType: required": 1, "podAntiAffinityType: required, enablePodAntiAffinity: false": 0, "": 0} {
		workloads := workloadsIn(t, manifest(t, "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: x}, spec: {instances: 3, affinity: {"+affinity+"}}}"))
		findings, err := impact.Review(workloads, []impact.Pool{{Name: "p", MaxNodes: 3}}, []impact.Pool{{Name: "p", MaxNodes: 2}})
		require.NoError(t, err)
		stranded := 0
		for _, f := range findings {
			if f.Outcome == impact.Stranded {
				stranded++
			}
		}
		assert.Equal(t, want, stranded, affinity)
	}
}

func TestARolloutScalesTheWorkloadThatItRefersTo(t *testing.T) {
	workloads := workloadsIn(t,
		manifest(t, "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: x}, spec: {replicas: 4, workloadRef: {kind: Deployment, name: d}}}"),
		manifest(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {replicas: 0, template: "+batchPod+"}}"))
	assert.Equal(t, []string{"x4 tier=batch"}, summaries(workloads))
}

func TestValuesStandForWorkloads(t *testing.T) {
	for values, want := range map[string][]string{
		"{nodeSelector: {a: b}, replicaCount: '3', resources: {requests: {cpu: 1}}, hook: {affinity: {" + onBatch + "}}}": {"x3 a=b 1/0 tolerations?", "hook x1 tier tolerations?"},
		"{ui: {enabled: false, server: {nodeSelector: {a: b}}}, db: {nodeSelector: {a: b, gone: null}, replicas: 0}}":     {"db x0 a=b tolerations?"},
		"{controller: {replicas: 2, pod: {nodeSelector: {a: b}}}}":                                                        {"controller.pod x2 a=b tolerations?"},
		"{nodeSelector: {a: b}, resources: {requests: {cpu: lots}}, tolerations: none}":                                   {"x1 a=b tolerations? amounts?"},
		"{nodeSelector: {a: '{{ .Values.tier }}', c: d}}":                                                                 {"x1 c=d selector? tolerations?"},
		"{nodeSelector: {}, affinity: {}, other: {nodeSelector: {size: 3}}, resources: {requests: {cpu: 1}}}":             nil,
	} {
		o := releaseWith(t, values)
		assert.Equal(t, want, summaries(workloadsIn(t, o)), values)
		r, _ := format.Read(o)
		assert.Equal(t, want == nil, r.Unread != nil, values)
		assert.True(t, r.Inferred)
	}
}

func TestAValueThatIsNotAtHandIsUnknown(t *testing.T) {
	for spec, want := range map[string]string{
		"replicas: '${N}', template: " + batchPod:                                      "x1 tier=batch amounts?",
		"template: {spec: {nodeSelector: {a: b, tier: '${TIER}', '${KEY}': c}}}":       "x1 a=b selector?",
		"template: {spec: {tolerations: [{key: a, value: 'ENC[AES256_GCM,data:x]'}]}}": "x1 tolerations?",
		"template: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: NotIn, values: ['${A}']}]}]}}}}}": "x1 selector?",
		"template: {spec: {containers: [{name: '${C}', ports: [{containerPort: '${P}'}], resources: {requests: {cpu: '${CPU}', memory: 1Gi}}}]}}":                                                  "x1 0/1Gi amounts?",
		"template: {spec: {containers: [{name: c, image: '${IMAGE}', env: [{name: a, value: '${A}'}]}]}}":                                                                                          "x1",
		"template: '${POD}'": "x1 selector? tolerations? amounts?",
	} {
		assert.Equal(t, []string{want}, summaries(workloadsIn(t, manifest(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: '${APP}'}, spec: {"+spec+"}}"))), spec)
	}
}

func TestEqualPlaceholdersStillSelectEachOther(t *testing.T) {
	workloads := workloadsIn(t, manifest(t, `{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}, spec: {replicas: 3, template: {metadata: {labels: {app: '${APP}'}}, spec: {
		affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: '${APP}'}}}]}}}}}}`))
	findings, err := impact.Review(workloads, []impact.Pool{{Name: "p", MaxNodes: 3}}, []impact.Pool{{Name: "p", MaxNodes: 2}})
	require.NoError(t, err)
	require.Len(t, findings, 1)
	assert.Equal(t, impact.Stranded, findings[0].Outcome)
}

func TestOnlyASecretThatBearsOnSchedulingMarksAWorkload(t *testing.T) {
	for path, want := range map[string]format.Secret{
		"spec.template.spec.nodeSelector.tier": {Spec: true},
		"spec.template.spec.containers.0.env":  {},
		"spec.template.metadata.annotations":   {},
		"metadata.name":                        {Name: true},
	} {
		o := manifest(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}, spec: {template: {metadata: {annotations: {sum: s3cr3t}}, spec: {nodeSelector: {tier: a}, containers: [{name: c, env: [{name: a}]}]}}}}")
		o.Secret.Set(object.Marks{Whole: true}, strings.Split(path, ".")...)
		r, err := format.Read(o)
		require.NoError(t, err)
		assert.Equal(t, want, r.Secret, path)
	}
	o := manifest(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}, spec: {template: {spec: {nodeSelector: {tier: s3cr3t!}}}}}")
	for _, secret := range []bool{false, true} {
		o.Secret = object.Marks{Whole: secret}
		r, err := format.Read(o)
		require.NoError(t, err)
		require.Error(t, r.Check())
		assert.Equal(t, !secret, strings.Contains(r.Check().Error(), "s3cr3t"))
	}
}

func FuzzWorkloads(f *testing.F) {
	f.Add("spec: {template: " + batchPod + ", affinity: {" + onBatch + "}, replicas: '${N}', workerGroupSpecs: [{}], driver: {memory: 1g}}")
	f.Add("metadata: [{name: x}]\nspec: [{template: [{spec: [{container: [{}], toleration: [{key: '${K}'}]}]}]}]")
	f.Fuzz(func(t *testing.T, text string) {
		data, err := object.ToJSON([]byte(text))
		if err != nil {
			t.Skip()
		}
		for _, kind := range []object.Type{
			{Kind: "Deployment"}, {Kind: "PodDisruptionBudget"}, {Group: "ray.io", Kind: "RayCluster"}, {Group: "sparkoperator.k8s.io", Kind: "SparkApplication"},
			{Group: "postgresql.cnpg.io", Kind: "Cluster"}, {Group: "example.com", Kind: "Other"}, {Group: object.Terraform, Kind: "kubernetes_deployment_v1"},
		} {
			// A guess must never be what fails a review.
			if r, err := format.Read(object.Object{Type: kind, Version: "v1", JSON: data}); err == nil && r.Inferred {
				require.NoError(t, r.Check())
			}
		}
	})
}
