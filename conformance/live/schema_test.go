package live_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/conformance/specimen"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
	"github.com/placement/placement/platform"
)

// installCRD installs a generated CRD, and returns the cluster's configuration.
func installCRD(t *testing.T, dir, resource string) *rest.Config {
	t.Helper()
	needPrograms(t)
	apply := command("kubectl", "apply", "--server-side", "--filename", dir+"/example.com_"+resource+".yaml")
	apply.Dir = ".."
	out, err := apply.CombinedOutput()
	require.NoError(t, err, "%s", out)
	soon(t, func(c *assert.CollectT) { assert.NoError(c, command("kubectl", "get", resource+".example.com").Run()) })
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig())
	require.NoError(t, err)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	return config
}

type specimenAPI struct{ dynamic.ResourceInterface }

func newSpecimenAPI(t *testing.T) specimenAPI {
	t.Helper()
	api, err := dynamic.NewForConfig(installCRD(t, "specimen", "specimens"))
	require.NoError(t, err)
	return specimenAPI{api.Resource(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "specimens"})}
}

func specimenJSON(t require.TestingT, v any) string {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return string(data)
}

func specimenOf(t require.TestingT, spec string) *unstructured.Unstructured {
	var u unstructured.Unstructured
	require.NoError(t, u.UnmarshalJSON([]byte(`{"apiVersion":"example.com/v1","kind":"Specimen","metadata":{"name":"s"},"spec":`+spec+`}`)))
	return &u
}

func specOfSpecimen(t require.TestingT, u *unstructured.Unstructured) specimen.Spec {
	var s specimen.Specimen
	require.NoError(t, json.Unmarshal([]byte(specimenJSON(t, u)), &s))
	return s.Spec
}

// store returns what comes back after the server has stored spec.
func (api specimenAPI) store(t require.TestingT, spec specimen.Spec) specimen.Spec {
	ctx := context.Background()
	_, err := api.Create(ctx, specimenOf(t, specimenJSON(t, spec)), metav1.CreateOptions{FieldValidation: "Strict"})
	require.NoError(t, err)
	stored, err := api.Get(ctx, "s", metav1.GetOptions{})
	require.NoError(t, err)
	require.NoError(t, api.Delete(ctx, "s", metav1.DeleteOptions{}))
	return specOfSpecimen(t, stored)
}

func (api specimenAPI) accepts(t require.TestingT, spec string) bool {
	_, err := api.Create(context.Background(), specimenOf(t, spec), dryRun)
	require.True(t, err == nil || apierrors.IsInvalid(err), err)
	return err == nil
}

func firstOrNil[T any](list []T) *T {
	if len(list) == 0 {
		return nil
	}
	return &list[0]
}

var validKarpenter = rapid.Custom(func(t *rapid.T) platform.KarpenterRequirements {
	list := []map[string]any{}
	for _, r := range placementtest.Requirements().Draw(t, "requirements") {
		entry := map[string]any{"key": r.Key, "operator": string(r.Operator), "values": r.Values}
		if (r.Operator == placement.OpGt || r.Operator == placement.OpLt) && rapid.Bool().Draw(t, "or equal") {
			entry["operator"] = string(r.Operator) + "e"
		}
		if rapid.Bool().Draw(t, "has minValues") {
			entry["minValues"] = rapid.SampledFrom([]int{1, 2, 50}).Draw(t, "minValues")
		}
		list = append(list, entry)
	}
	ks, err := platform.DecodeKarpenterRequirements(list)
	require.NoError(t, err)
	var valid platform.KarpenterRequirements
	for i := range ks {
		if ks[i:i+1].Validate() == nil {
			valid = append(valid, ks[i])
		}
	}
	return valid
}).Filter(func(ks platform.KarpenterRequirements) bool { return ks.Validate() == nil })

var validDedicated = rapid.Custom(func(t *rapid.T) platform.DedicatedNodeAffinity {
	name := rapid.StringN(1, 8, -1)
	cpus := rapid.Int32Range(0, 2).Draw(t, "cpus")
	return platform.DedicatedNodeAffinity{
		Name: name.Draw(t, "name"), AZName: name.Draw(t, "zone"),
		InstanceTypes: rapid.SampledFrom([][]string{nil, {}, {"n2-node-80-640", "c2"}}).Draw(t, "types"),
		Affinity:      placementtest.Requirements().Draw(t, "affinity"),
		CPUsPerGPU:    cpus, MinGPUsPerNode: rapid.Int32Range(0, 2).Draw(t, "gpus"), MaxCPU: cpus * 48,
	}
}).Filter(func(d platform.DedicatedNodeAffinity) bool {
	return platform.DedicatedNodeAffinities{d}.Validate() == nil
})

var validSpecimen = rapid.Custom(func(t *rapid.T) specimen.Spec {
	pod, node := placementtest.Pod().Draw(t, "pod"), placementtest.Node().Draw(t, "node")
	taints, a := placementtest.Taints().Draw(t, "taints"), placementtest.Affinity().Draw(t, "affinity")
	s := specimen.Spec{
		Taints: taints, Tolerations: pod.Tolerations, Requirements: placementtest.Requirements().Draw(t, "requirements"),
		NodeAffinity: a.Node, PodAffinity: a.Pod, Affinity: a, Labels: node.Labels, Pod: pod, Node: node, Diff: node.Taints.Diff(taints),
		Karpenter: validKarpenter.Draw(t, "karpenter"), Dedicated: rapid.SliceOfN(validDedicated, 0, 2).Draw(t, "dedicated"),
		Alternatives: []placement.NodeAffinity{a.Node, {}}, Affinities: map[string]placement.Affinity{"a": a, "zero": {}},
	}
	s.Taint, s.Toleration, s.Requirement = firstOrNil(taints), firstOrNil(s.Tolerations), firstOrNil(s.Requirements)
	s.Term, s.Preference = firstOrNil(a.Node.Required), firstOrNil(a.Node.Preferred)
	s.PodTerm, s.PodPreference = firstOrNil(a.PodAnti.Required), firstOrNil(a.PodAnti.Preferred)
	s.OneKarpenter, s.OneDedicated = firstOrNil(s.Karpenter), firstOrNil(s.Dedicated)
	if s.PodTerm != nil {
		s.Selector = s.PodTerm.LabelSelector
	}
	if taints != nil { // nil would be written as null, which no list or map of a CRD holds
		s.TaintLists, s.TaintsByName = []placement.Taints{taints, taints}, map[string]placement.Taints{"a": taints}
	}
	group := specimen.Group{Tolerations: s.Tolerations, Affinity: &a, Karpenter: s.Karpenter, Dedicated: s.Dedicated}
	for _, taint := range taints {
		group.Taints = append(group.Taints, specimen.PropagatedTaint{Taint: taint, Propagation: "Always"})
	}
	s.Groups = map[string][]specimen.Group{"a": {group, {}}}
	return s
})

func TestSchemaStoresValidValuesWhole(t *testing.T) {
	api := newSpecimenAPI(t)
	rapid.Check(t, func(t *rapid.T) {
		sent := validSpecimen.Draw(t, "spec")
		require.Equal(t, &sent, sent.DeepCopy())
		got := api.store(t, sent)
		require.JSONEq(t, specimenJSON(t, sent), specimenJSON(t, got))
		require.True(t, got.Taints.Equal(sent.Taints) && got.Tolerations.Equal(sent.Tolerations) && got.Requirements.Equal(sent.Requirements))
		require.True(t, got.Affinity.Equal(sent.Affinity) && got.NodeAffinity.Equal(sent.NodeAffinity) && got.Labels.Equal(sent.Labels))
		require.True(t, got.Karpenter.Equal(sent.Karpenter) && got.Dedicated.Equal(sent.Dedicated))
	})
}

func TestSchemaStoresExtremesWhole(t *testing.T) {
	longest := placement.Taint{Key: strings.Repeat("p", 253) + "/" + strings.Repeat("N", 63), Value: strings.Repeat("V", 63), Effect: placement.NoExecute}
	sent := specimen.Spec{
		Taints: append(testkit.ManyTaints(5000), longest),
		Tolerations: placement.Tolerations{
			{Key: longest.Key, Value: longest.Value, Effect: placement.NoExecute, Seconds: new(int64(math.MaxInt64))},
			{Operator: placement.OpExists, Effect: placement.NoExecute, Seconds: new(int64(math.MinInt64))},
			{Operator: placement.OpExists, Effect: placement.NoExecute, Seconds: new(int64(0))},
		},
		Term:       &placement.Term{MatchFields: placement.Requirements{{Key: "metadata.name", Operator: placement.OpIn, Values: []string{strings.Repeat("n", 253)}}}},
		Preference: &placement.Preference{Weight: 100, Term: placement.Term{MatchExpressions: placement.Requirements{{Key: "a", Operator: placement.OpIn, Values: []string{"any text!", "", ""}}}}},
		PodTerm:    &placement.PodTerm{TopologyKey: longest.Key, LabelSelector: &placement.Selector{}, Namespaces: []string{strings.Repeat("n", 63)}},
	}
	require.NoError(t, placement.Affinity{
		Node: placement.NodeAffinity{Required: []placement.Term{*sent.Term}, Preferred: []placement.Preference{*sent.Preference}},
		Pod:  placement.PodAffinity{Required: []placement.PodTerm{*sent.PodTerm}},
	}.Validate())
	assert.Equal(t, sent, newSpecimenAPI(t).store(t, sent))
}

func TestStoredAffinityStillAllowsNoNode(t *testing.T) {
	api := newSpecimenAPI(t)
	for _, terms := range [][]placement.Term{{}, {{}}} {
		none := placement.Affinity{Node: placement.NodeAffinity{Required: terms}}
		got := api.store(t, specimen.Spec{
			NodeAffinity: none.Node, Affinity: none, Pod: placement.Pod{Affinity: none}, Alternatives: []placement.NodeAffinity{none.Node},
			Affinities: map[string]placement.Affinity{"a": none}, Groups: map[string][]specimen.Group{"a": {{Affinity: &none}}},
		})
		got = *got.DeepCopy()
		for i, a := range []placement.NodeAffinity{
			got.NodeAffinity, got.Affinity.Node, got.Pod.Affinity.Node, got.Alternatives[0], got.Affinities["a"].Node, got.Groups["a"][0].Affinity.Node,
		} {
			assert.False(t, a.Matches(placement.Node{Name: "n"}), "place %d of %s", i, none)
		}
	}
}

// onlyPrefixIsTooLong reports whether key breaks the one rule that a pattern
// cannot hold, and no other.
func onlyPrefixIsTooLong(key string) bool {
	prefix, name, _ := strings.Cut(key, "/")
	return len(prefix) > 253 && len(key) <= 317 && strings.Trim(prefix, "p") == "" &&
		placement.Taint{Key: "p/" + name, Effect: placement.NoSchedule}.Validate() == nil
}

func TestSchemaRefusesInvalidTaints(t *testing.T) {
	api := newSpecimenAPI(t)
	verdicts := map[bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		ts := placementtest.AnyTaints().Draw(t, "taints")
		want := true
		for _, p := range placement.ProblemsOf(ts.Validate()) {
			want = want && p.Path[len(p.Path)-1].Field == "key" && onlyPrefixIsTooLong(p.Value)
		}
		require.Equal(t, want, api.accepts(t, specimenJSON(t, specimen.Spec{Taints: ts})), "Validate: %v", ts.Validate())
		verdicts[want]++
	})
	assert.Greater(t, min(verdicts[true], verdicts[false]), 20)
}

// The patterns are written out on each field, so each copy is compared with
// the rule that Validate uses.
func TestSchemaChecksNamesAsValidateDoes(t *testing.T) {
	api := newSpecimenAPI(t)
	key := func(s string) bool {
		return placement.Taint{Key: s, Effect: placement.NoSchedule}.Validate() == nil || onlyPrefixIsTooLong(s)
	}
	value := func(s string) bool { return placement.Labels{"a": s}.Validate() == nil }
	namespace := func(s string) bool {
		term := placement.PodTerm{TopologyKey: "a", Namespaces: []string{s}}
		return placement.Affinity{Pod: placement.PodAffinity{Required: []placement.PodTerm{term}}}.Validate() == nil
	}
	texts := []string{
		"", "a", "A_b.c-0", "a\n", "-a", "a-", "a_", "a.b", "a/b", "A/b", "a-/b", "a..b/c", "a.-b/c", "a_b/c", "/a", "a/", "a/b/c", "é",
		strings.Repeat("n", 63), strings.Repeat("n", 64), "p/" + strings.Repeat("n", 64),
		strings.Repeat("p", 253) + "/" + strings.Repeat("n", 63), strings.Repeat("p", 254) + "/" + strings.Repeat("n", 63), strings.Repeat("p", 254) + "/n",
	}
	for seed := range 30 {
		texts = append(texts, placementtest.AnyText().Example(seed))
	}
	for spec, valid := range map[string]func(string) bool{
		`{"taint":{"key":%s,"effect":"NoSchedule"}}`:                                  key,
		`{"taint":{"key":"a","value":%s,"effect":"NoSchedule"}}`:                      value,
		`{"toleration":{"key":%s,"operator":"Exists"}}`:                               func(s string) bool { return s == "" || key(s) },
		`{"toleration":{"key":"a","value":%s}}`:                                       value,
		`{"requirement":{"key":%s,"operator":"Exists"}}`:                              key,
		`{"karpenter":[{"key":%s,"operator":"Exists"}]}`:                              key,
		`{"karpenter":[{"key":"a","operator":"In","values":[%s]}]}`:                   value,
		`{"podTerm":{"topologyKey":%s}}`:                                              key,
		`{"podTerm":{"topologyKey":"a","namespaces":[%s]}}`:                           namespace,
		`{"podTerm":{"topologyKey":"a","labelSelector":{},"matchLabelKeys":[%s]}}`:    key,
		`{"podTerm":{"topologyKey":"a","labelSelector":{},"mismatchLabelKeys":[%s]}}`: key,
	} {
		for _, text := range texts {
			spec := fmt.Sprintf(spec, specimenJSON(t, text))
			assert.Equal(t, valid(text), api.accepts(t, spec), spec)
		}
	}
}

// These are the rows of the table in docs/controllers.md.
func TestSchemaHoldsTheDocumentedRules(t *testing.T) {
	api := newSpecimenAPI(t)
	for _, valid := range []string{
		`{"taints":[{"key":"a","value":"","effect":"NoSchedule"},{"key":"a","effect":"NoExecute"}]}`,
		`{"tolerations":[{"key":"","operator":"Exists","value":"","effect":""},{"key":"a","operator":""},{"key":"a"}]}`,
		`{"preference":{"weight":1},"pod":{},"term":{},"selector":{},"taints":null}`,
		`{"dedicated":[{"name":"a","az_name":"b"},{"name":"a","az_name":"b","max_cpu":2147483647}]}`,
		`{"karpenter":[` + strings.Repeat(`{"key":"a","operator":"NotIn"},`, 99) + `{"key":"a","operator":"Exists","minValues":50}]}`,
	} {
		assert.True(t, api.accepts(t, valid), valid)
	}
	for _, refused := range []string{
		`{"taints":[{"key":"a"}]}`,
		`{"taints":[{"key":"a","effect":"NO_SCHEDULE"}]}`,
		`{"taints":["a:NoSchedule"]}`,
		`{"taints":{"a":"1:NoSchedule"}}`,
		`{"taints":[{"key":"a","value":"1","effect":"NoSchedule"},{"key":"a","value":"2","effect":"NoSchedule"}]}`,
		`{"taintLists":[null]}`,
		`{"tolerations":[{"key":"a","operator":"Gt","value":"1"}]}`,
		`{"tolerations":[{"key":"a","effect":"Never"}]}`,
		`{"requirements":[{"key":"a","operator":"Equal"}]}`,
		`{"requirements":[{"key":"a","operator":"Gte","values":["1"]}]}`,
		`{"preference":{"weight":0}}`,
		`{"preference":{"weight":101}}`,
		`{"podPreference":{"weight":0,"podAffinityTerm":{"topologyKey":"a"}}}`,
		`{"podPreference":{"weight":101,"podAffinityTerm":{"topologyKey":"a"}}}`,
		`{"affinity":[]}`,
		`{"karpenter":[{"key":"a","operator":"Equal"}]}`,
		`{"karpenter":[` + strings.Repeat(`{"key":"a","operator":"Exists"},`, 100) + `{"key":"a","operator":"Exists"}]}`,
		`{"karpenter":[{"key":"a","operator":"Exists","minValues":0}]}`,
		`{"karpenter":[{"key":"a","operator":"Exists","minValues":51}]}`,
		`{"dedicated":[{"name":"","az_name":"b"}]}`,
		`{"dedicated":[{"name":"a","az_name":""}]}`,
		`{"dedicated":[{"name":"a","az_name":"b","instance_types":[""]}]}`,
		`{"dedicated":[{"name":"a","az_name":"b","max_cpu":-1}]}`,
		`{"dedicated":[{"name":"a","az_name":"b","max_cpu":2147483648}]}`,
	} {
		assert.False(t, api.accepts(t, refused), refused)
	}
	for _, leftToValidate := range []string{
		`{"taints":[{"key":"` + strings.Repeat("p", 254) + `/a","effect":"NoSchedule"}]}`,
		`{"tolerations":[{}]}`,
		`{"tolerations":[{"key":"a","operator":"Exists","value":"1"}]}`,
		`{"tolerations":[{"key":"a","tolerationSeconds":1}]}`,
		`{"requirements":[{"key":"a","operator":"In"}]}`,
		`{"requirements":[{"key":"a","operator":"In","values":["a b"]}]}`,
		`{"karpenter":[{"key":"a","operator":"Gte","values":["x"]}]}`,
		`{"karpenter":[{"key":"kubernetes.io/hostname","operator":"Exists"}]}`,
		`{"labels":{"a b":"c d"}}`,
		`{"nodeAffinity":{"preferredDuringSchedulingIgnoredDuringExecution":[{"weight":0}]}}`,
		`{"dedicated":[{"name":"a","az_name":"b","cpus_per_gpu":2,"max_cpu":3}]}`,
	} {
		assert.True(t, api.accepts(t, leftToValidate), leftToValidate)
		s := specOfSpecimen(t, specimenOf(t, leftToValidate))
		assert.Error(t, errors.Join(s.Taints.Validate(), s.Tolerations.Validate(), s.Requirements.Validate(),
			s.Labels.Validate(), s.NodeAffinity.Validate(), s.Karpenter.Validate(), s.Dedicated.Validate()), leftToValidate)
	}
}

func TestServerSideApplyMergesTaints(t *testing.T) {
	api := newSpecimenAPI(t)
	t.Cleanup(func() { _ = api.Delete(context.Background(), "s", metav1.DeleteOptions{}) })
	apply := func(manager, taints string) (string, error) {
		spec := `{"taints":` + specimenJSON(t, testkit.Taints(taints)) + `}`
		u, err := api.Apply(t.Context(), "s", specimenOf(t, spec), metav1.ApplyOptions{FieldManager: manager})
		if err != nil {
			return "", err
		}
		return specOfSpecimen(t, u).Taints.Keeper(), nil
	}
	for _, step := range [][3]string{
		{"first", "a=1:NoSchedule", "a=1:NoSchedule"},
		{"second", "a=2:NoExecute", "a=1:NoSchedule,a=2:NoExecute"},
		{"first", "b=3:NoSchedule", "a=2:NoExecute,b=3:NoSchedule"},
	} {
		got, err := apply(step[0], step[1])
		require.NoError(t, err)
		assert.Equal(t, step[2], got)
	}
	_, err := apply("second", "b=4:NoSchedule")
	assert.True(t, apierrors.IsConflict(err), err)
}
