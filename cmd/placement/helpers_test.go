package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/report"
	"github.com/placement/placement/impact"
)

var formats = report.Formats

type output struct {
	code           int
	stdout, stderr string
}

func command(stdin string, args ...string) output {
	var stdout, stderr bytes.Buffer
	code := run(args, strings.NewReader(stdin), &stdout, &stderr)
	return output{code, stdout.String(), stderr.String()}
}

// file writes the documents to a new file.
func file(t testing.TB, documents ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.yaml")
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(documents, "\n---\n")), 0o600))
	return path
}

func recorded(name string) string { return filepath.Join("testdata", "plans", name+".json") }

type reviewed struct {
	check.Result
	code int
}

func reviewOf(t *testing.T, args ...string) (r reviewed) {
	t.Helper()
	out := command("", append([]string{"review", "-o", "json"}, args...)...)
	require.Empty(t, out.stderr)
	require.NoError(t, json.Unmarshal([]byte(out.stdout), &r.Result))
	r.code = out.code
	return r
}

// outcomes returns each workload's outcomes by its name, as in "Dropped gpu, Evicted gpu".
func (r reviewed) outcomes() map[string]string {
	outcomes := map[string]string{}
	for _, f := range r.Findings {
		outcomes[f.Name] = strings.TrimPrefix(outcomes[f.Name]+", "+strings.TrimSpace(string(f.Outcome)+" "+f.Pool), ", ")
	}
	return outcomes
}

func (r reviewed) notChecked() string { return strings.Join(r.NotChecked, "\n") }

type sides struct{ Before, After []impact.Pool }

func poolsOf(t *testing.T, args ...string) (s sides) {
	t.Helper()
	out := command("", append([]string{"pools"}, args...)...)
	require.Empty(t, out.stderr)
	require.NoError(t, json.Unmarshal([]byte(out.stdout), &s))
	return s
}

func names(groups []impact.Pool) (names []string) {
	for _, g := range groups {
		names = append(names, g.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func named(t *testing.T, groups []impact.Pool, name string) impact.Pool {
	t.Helper()
	i := slices.IndexFunc(groups, func(g impact.Pool) bool { return g.Name == name })
	require.GreaterOrEqual(t, i, 0, "no pool %s among %v", name, names(groups))
	return groups[i]
}

// workload returns a manifest whose pods have these fields, in YAML's flow style.
func workload(kind, name string, replicas int, fields ...string) string {
	if !strings.Contains(strings.Join(fields, ""), "containers:") {
		fields = append(fields, "containers: [{name: c, image: i}]")
	}
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: shop}, spec: {replicas: %d, template: {metadata: {labels: {app: %[2]s}}, spec: {%[4]s}}}}`,
		kind, name, replicas, strings.Join(fields, ", "))
}

func deployment(name string, fields ...string) string {
	return workload("Deployment", name, 1, fields...)
}

func daemonSet(name string, fields ...string) string {
	return workload("DaemonSet", name, 1, fields...)
}

func selects(labels string) string { return "nodeSelector: {" + labels + "}" }

func tolerates(key string) string { return "tolerations: [{key: " + key + ", operator: Exists}]" }

const toleratesAll = "tolerations: [{operator: Exists}]"

func requires(key, operator string, values ...string) string {
	return fmt.Sprintf("affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: %s, values: [%s]}]}]}}}",
		key, operator, strings.Join(values, ", "))
}

func asks(resources string) string {
	return "containers: [{name: c, image: i, resources: {limits: {" + resources + "}}}]"
}

func oneOnEachNode(name string) string {
	return "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: " + name + "}}}]}}"
}

// withVolume returns a Deployment, and its volume on nodes with this label.
func withVolume(name, key, value string, fields ...string) string {
	return deployment(name, append(fields, "volumes: [{name: v, persistentVolumeClaim: {claimName: "+name+"}}]")...) + fmt.Sprintf(`
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s, namespace: shop}, spec: {volumeName: %[1]s}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: %[1]s}, spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}}}}`,
		name, key, value)
}

func node(name, labels, allocatable string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %[1]s, %s}}, status: {allocatable: {%s}}}", name, labels, allocatable)
}

// edited returns a copy of a recorded plan, once edit has changed the resource at an address.
func edited(t *testing.T, name, address string, edit func(change map[string]any)) string {
	t.Helper()
	data, err := os.ReadFile(recorded(name))
	require.NoError(t, err)
	var plan map[string]any
	require.NoError(t, json.Unmarshal(data, &plan))
	changes := plan["resource_changes"].([]any)
	i := slices.IndexFunc(changes, func(c any) bool { return at(c)["address"] == address })
	require.GreaterOrEqual(t, i, 0, address)
	edit(at(changes[i], "change"))
	data, err = json.Marshal(plan)
	require.NoError(t, err)
	return file(t, string(data))
}

// at follows fields, and takes the first of each list on the way.
func at(v any, fields ...string) map[string]any {
	if list, ok := v.([]any); ok {
		v = list[0]
	}
	if len(fields) == 0 {
		return v.(map[string]any)
	}
	return at(v.(map[string]any)[fields[0]], fields[1:]...)
}

// planOf returns a plan with these resource changes, each a JSON object.
func planOf(t *testing.T, changes ...string) string {
	t.Helper()
	return file(t, `{"format_version": "1.2", "resource_changes": [`+strings.Join(changes, ",")+`]}`)
}

// resource returns one resource change. rest holds the fields of its change.
func resource(address, action, rest string) string {
	kind, name, _ := strings.Cut(address, ".")
	return fmt.Sprintf(`{"address": %q, "mode": "managed", "type": %q, "name": %q, "change": {"actions": ["%s"], %s}}`,
		address, kind, name, strings.ReplaceAll(action, ",", `","`), rest)
}
