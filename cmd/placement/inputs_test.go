package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// closing returns the flags of a change that strands every ordinary workload.
func closing(t testing.TB, more ...string) []string {
	t.Helper()
	return append([]string{"--before", file(t, "[{name: p}]"), "--after", file(t, "[{name: p, taints: ['k=v:NoSchedule']}]")}, more...)
}

func podYAML(name string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata:\n  name: " + name + "\nspec: {}\n"
}

func podJSON(name string) string {
	return `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "` + name + `"}, "spec": {}}`
}

func utf16(t *testing.T, order unicode.Endianness, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestEveryKindOfInputAsWindowsSavesIt(t *testing.T) {
	plan, err := os.ReadFile(recorded("eks-modules-first"))
	require.NoError(t, err)
	for flag, text := range map[string]string{"--plan": string(plan) + "\n", "--after": nodePool("p", "") + "\n"} {
		want, crlf := poolsOf(t, flag, file(t, text)), strings.ReplaceAll(text, "\n", "\r\n")
		assert.Equal(t, want, poolsOf(t, flag, file(t, "\ufeff"+crlf)), flag)
		assert.Equal(t, want, poolsOf(t, flag, file(t, utf16(t, unicode.LittleEndian, crlf))), flag)
	}
}

func TestBadInputNamesThePlaceAndTheCause(t *testing.T) {
	good := file(t, podYAML("good"))
	workloads := func(documents ...string) []string { return closing(t, good, file(t, documents...)) }
	plan := func(text string) []string { return []string{"--plan", file(t, text), good} }
	after := func(text string) []string { return []string{"--after", file(t, text), good} }
	huge := file(t)
	require.NoError(t, os.Truncate(huge, 1<<30))

	for want, args := range map[string][]string{
		`file.yaml:8: the key "metadata" is repeated`:          workloads(podYAML("a") + podYAML("b")),
		`file.yaml: it is empty`:                               workloads(""),
		`stdin: it is empty`:                                   closing(t, good, "-"),
		`file.yaml:10: it has no kind`:                         workloads(podYAML("a"), "# nothing", "metadata: {name: x}"),
		`file.yaml:8: Deployment shop/x: .*operator`:           workloads(podYAML("a"), deployment("x", requires("k", "in", "v"))),
		`file.yaml:1: Deployment shop/x: .*nodeSelector`:       workloads(deployment("x", selects("k: 7"))),
		`file.yaml:1: Pod x: .*spec`:                           workloads("{kind: Pod, metadata: {name: x}, spec: 7}"),
		`file.yaml:1: .*must be written Deployment`:            workloads(workload("deployment", "x", 1)),
		`file.yaml:1: Node n: `:                                workloads(node("n", `k: "a b"`, "")),
		`helm template`:                                        workloads("kind: Pod\n{{- if .Values.x }}\nspec: {}\n"),
		`no workloads were found`:                              closing(t, file(t, "{apiVersion: v1, kind: List, items: []}")),
		`missing.yaml`:                                         closing(t, "missing.yaml"),
		`larger than the limit of 16 MiB`:                      closing(t, huge),
		`there is no change to review`:                         {good},
		`file.yaml: it is a binary plan; run "terraform show`:  plan("PK\x03\x04..."),
		`it is a state, not a plan; run`:                       plan(`{"format_version": "1.0", "values": {}}`),
		`it is a state`:                                        plan(`{"version": 4, "lineage": "x", "resources": []}`),
		`the plan errored.*terraform plan`:                     plan(`{"format_version": "1.2", "planned_values": {}, "errored": true}`),
		`the log of "plan -json"`:                              plan(`{"@level":"info"}` + "\n" + `{"@level":"info"}`),
		`it is not a plan in JSON`:                             plan("Terraform will perform the following actions"),
		`unsupported plan format version`:                      plan(`{"format_version": "2.0", "planned_values": {}}`),
		`resource_changes\[0\] has no change`:                  plan(`{"format_version": "1.2", "resource_changes": [null]}`),
		`aws_eks_node_group.g: taint: want a list`:             {"--plan", planOf(t, resource("aws_eks_node_group.g", "create", `"after": {"taint": 1}`)), good},
		`file.yaml:1: \[0\].maxNodes: 0 .*leave out the field`: after("[{name: p, maxNodes: 0}]"),
		`unknown field "\[0\].taint"`:                          after("[{name: p, taint: []}]"),
		`file.yaml:1: spec.template.spec.taints: want a list`:  after(nodePool("p", "taints: {k: v}")),
		`file.yaml:1: kind: want NodePool`:                     after(strings.Replace(nodePool("p", ""), "NodePool", "Nodepool", 1)),
		`no node pools were found`:                             after(podYAML("a")),
		`--fail-on: "broken"`:                                  closing(t, "--fail-on", "broken", good),
		`-o: "yaml"`:                                           closing(t, "-o", "yaml", good),
		`--ignore "\["`:                                        closing(t, "--ignore", "[", good),
		`need --live`:                                          closing(t, "--context", "prod", good),
		`--plan can be given only once`:                        {"--plan", "a", "--plan", "b", good},
		`unknown flag: --plans; see "placement review --help"`: {"--plans", "a"},
	} {
		out := command("", append([]string{"review"}, args...)...)
		assert.Equal(t, exitBadInput, out.code, want)
		assert.Regexp(t, want, out.stderr)
		assert.Empty(t, out.stdout, want)
	}
	assert.Contains(t, command("[]", "review", "--after", "-", "-").stderr, "only once")
}

func TestADirectoryIsReadAtAnyDepth(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.yaml": podYAML("a"), "deep/er/b.JSON": podJSON("b"), "notes.txt": "{",
		"values.yaml": "kind: Deployment\nreplicas: 2\n", "skaffold.yaml": "apiVersion: skaffold/v4beta6\nkind: Config\n", "empty.yml": "", "list.json": "[1]",
		"tsconfig.json": "{ // a comment\n}", ".hidden/c.yaml": podYAML("c"),
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	r := reviewOf(t, closing(t, dir)...)
	require.Len(t, r.Findings, 2)
	assert.Equal(t, filepath.Join(dir, "deep/er/b.JSON"), r.Findings[1].Source)
	assert.Contains(t, r.notChecked(), "5 files with no Kubernetes object")
	assert.Contains(t, command("", append([]string{"review"}, closing(t, dir, t.TempDir())...)...).stderr, "no YAML or JSON file in it")
}

func TestDifferentNamesakesAreBothReviewedAndCopiesOnce(t *testing.T) {
	plain, tolerant := file(t, deployment("x")), file(t, deployment("x", toleratesAll))
	for _, files := range [][]string{{plain, tolerant}, {tolerant, plain}, {plain, file(t, deployment("x"))}} {
		r := reviewOf(t, closing(t, files...)...)
		require.Len(t, r.Findings, 1)
		assert.Equal(t, plain, r.Findings[0].Source)
	}

	const generated = "{kind: Pod, metadata: {generateName: job-}, spec: {}}"
	assert.Len(t, reviewOf(t, closing(t, file(t, generated, generated))...).Findings, 2)
}

// kubectl prints such a list for a kind that the cluster has none of.
func TestAnEmptyListIsNoFault(t *testing.T) {
	assert.Len(t, reviewOf(t, closing(t, file(t, podJSON("a")), file(t, `{"apiVersion": "v1", "items": [], "kind": "List"}`))...).Findings, 1)
}

func TestAnAutoscalerRaisesReplicas(t *testing.T) {
	shrink := []string{"--before", file(t, "[{name: p, maxNodes: 3}]"), "--after", file(t, "[{name: p, maxNodes: 2}]")}
	x := deployment("x", oneOnEachNode("x"))
	const autoscaler = "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: h, namespace: shop}, spec: {minReplicas: 3, scaleTargetRef: {kind: Deployment, name: x}}}"
	assert.Empty(t, reviewOf(t, append(shrink, file(t, x))...).Findings)
	assert.Equal(t, "Stranded", reviewOf(t, append(shrink, file(t, x, autoscaler))...).outcomes()["x"])
}

func TestARuntimeClassIsReadWhole(t *testing.T) {
	const class = "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: vm}, handler: vm, overhead: {podFixed: {memory: 2Gi}}, scheduling: {tolerations: [{key: vm, operator: Exists}]}}"
	offering := func(memory string) string {
		return file(t, "[{name: p, taints: ['vm:NoSchedule'], allocatable: {memory: "+memory+"}}]")
	}
	r := reviewOf(t, "--before", offering("4Gi"), "--after", offering("2Gi"), file(t, class, deployment("x", "runtimeClassName: vm", asks("memory: 1Gi"))))
	assert.Equal(t, "Stranded", r.outcomes()["x"])
}

func TestObjectsThatAreNotReadAreCounted(t *testing.T) {
	custom := func(kind, spec string) string {
		return fmt.Sprintf("{apiVersion: example.com/v1, kind: %s, metadata: {name: x}, spec: {%s}}", kind, spec)
	}
	notChecked := reviewOf(t, closing(t, file(t, workload("Deployment", "idle", 0),
		custom("Kafka", ""), custom("Widget", "nodeSelector: {}"), custom("MachineDeployment", "replicas: 1"),
		custom("Rollout", "replicas: 1"), "{kind: Pod, metadata: {name: p, ownerReferences: [{apiVersion: example.com/v1, kind: Rollout, name: x}]}, spec: {}}"))...).notChecked()
	for _, want := range []string{"Kafka", "Widget", "1 MachineDeployment, which may make", "no replicas: Deployment shop/idle", "with no Nodes"} {
		assert.Contains(t, notChecked, want)
	}
	assert.NotContains(t, notChecked, "Rollout")
}

// kubeconfig names a server that a test has started.
func kubeconfig(t *testing.T, server *httptest.Server) string {
	t.Helper()
	t.Cleanup(server.Close)
	return file(t, fmt.Sprintf("{apiVersion: v1, kind: Config, current-context: c, clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: c, context: {cluster: c}}]}", server.URL))
}

func TestLiveGivesUpOnASilentServer(t *testing.T) {
	config := kubeconfig(t, httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })))
	out := command("", append([]string{"review"}, closing(t, "--live", "--kubeconfig", config, "--request-timeout", "50ms")...)...)
	assert.Equal(t, exitBadInput, out.code)
	assert.Contains(t, out.stderr, "did not answer within 50ms")
}

func TestLiveOnlyLists(t *testing.T) {
	config := kubeconfig(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, http.MethodGet, r.Method)
		switch r.URL.Path {
		case "/api/v1/pods":
			_, _ = fmt.Fprint(w, `{"apiVersion": "v1", "kind": "PodList", "items": [{"metadata": {"name": "a", "uid": "a", "ownerReferences": [{"kind": "ReplicaSet", "name": "r", "controller": true}]}, "spec": {}}]}`)
		case "/apis/karpenter.sh/v1/nodepools":
			http.NotFound(w, r)
		case "/apis/karpenter.sh/v1beta1/nodepools":
			_, _ = fmt.Fprint(w, `{"apiVersion": "karpenter.sh/v1beta1", "kind": "NodePoolList", "items": [{"metadata": {"name": "p"}, "spec": {"template": {"spec": {}}}}]}`)
		default:
			_, _ = fmt.Fprint(w, `{"kind": "List", "items": []}`)
		}
	})))
	r := reviewOf(t, "--after", file(t, nodePool("p", "taints: [{key: k, effect: NoSchedule}]")), "--live", "--kubeconfig", config)
	require.Equal(t, map[string]string{"a": "Stranded"}, r.outcomes())
	assert.Equal(t, "cluster", r.Findings[0].Source)
}
