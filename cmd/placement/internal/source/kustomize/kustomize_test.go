package kustomize_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/kustomize"
	st "github.com/placement/placement/cmd/placement/internal/source/sourcetest"
)

func build(t *testing.T, dir string) (kustomize.Built, error) {
	t.Helper()
	return deploy.NewTools(nil).Kustomize.Build(t.Context(), st.Tree(dir), "k", kustomize.Overlay{})
}

func setTier(tier string) string {
	return `'[{"op": "add", "path": "/spec/template/spec/nodeSelector/tier", "value": "` + tier + `"}]'`
}

// everything uses each field that names a file.
var everything = st.Chart("k/charts/c").With(st.Files{
	"k/kustomization.yaml": `bases: [../base]
resources: [a@b/own.yaml]
components: [../part]
namespace: shop
namePrefix: x-
commonLabels: {team: a}
replicas: [{name: one, count: 3}]
patchesStrategicMerge: [merge.yaml]
patchesJson6902: [{target: {group: apps, version: v1, kind: Deployment, name: two}, path: json.yaml}]
replacements: [{path: replace.yaml}]
transformers: [../transformers, "{apiVersion: builtin, kind: AnnotationsTransformer, metadata: {name: a}, annotations: {a: b}, fieldSpecs: [{path: metadata/annotations, create: true}]}"]
configMapGenerator: [{name: vars, envs: [vars.env], files: [../base/kustomization.yaml]}]
helmCharts: [{name: c, releaseName: chart, namespace: own, valuesFile: values.yaml, valuesInline: {tier: inline}}]
`,
	"k/charts/c/templates/app.yaml": st.Deployment("{{ .Release.Name }}\n  namespace: {{ .Release.Namespace }}", "{{ .Values.tier }}"),
	"k/a@b/own.yaml":                st.Deployment("own", "own"), "k/merge.yaml": st.Deployment("one", "merged"), "k/vars.env": "TIER=env\n", "k/values.yaml": "tier: file",
	"k/json.yaml":             strings.Trim(setTier("json"), "'"),
	"k/replace.yaml":          "{source: {name: vars, fieldPath: data.TIER}, targets: [{select: {name: own}, fieldPaths: [spec.template.spec.nodeSelector.tier]}]}",
	"base/kustomization.yaml": "resources: [all.yaml]", "base/all.yaml": st.Deployment("one", "a") + "---\n" + st.Deployment("two", "a"),
	"part/kustomization.yaml":         "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, resources: [part.yaml]}",
	"part/part.yaml":                  st.Deployment("part", "a"),
	"transformers/kustomization.yaml": "resources: [patch.yaml]",
	"transformers/patch.yaml":         "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, target: {name: part}, patch: " + setTier("transformed") + "}",
})

func TestEachObjectKnowsItsOwnFile(t *testing.T) {
	built, err := build(t, everything.Dir(t))
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{
		"Deployment shop/x-one tier=merged base/all.yaml:1", "Deployment shop/x-two tier=json base/all.yaml:12", "Deployment shop/x-own tier=env k/a@b/own.yaml:1",
		"Deployment shop/x-part tier=transformed part/part.yaml:1", "Deployment own/x-chart tier=inline k/kustomization.yaml:13",
	}, st.Lines(built.Objects))
}

func TestKustomizeBuildsTheSame(t *testing.T) {
	st.Isolate(t)
	dir := everything.Dir(t)
	out, err := exec.Command(st.Program(t, "kustomize"), "build", "--load-restrictor=LoadRestrictionsNone", "--enable-helm", "--helm-command="+st.Program(t, "helm"), dir+"/k").Output()
	require.NoError(t, err)
	var want, got []any
	add := func(to *[]any, o object.Object) error {
		*to = append(*to, nil)
		return json.Unmarshal(o.JSON, &(*to)[len(*to)-1])
	}
	require.NoError(t, object.Read("kustomize", bytes.NewReader(out), func(o object.Object) error { return add(&want, o) }))
	built, err := build(t, dir)
	require.NoError(t, err)
	for _, o := range built.Objects {
		require.NoError(t, add(&got, o))
	}
	assert.ElementsMatch(t, want, got)
}

func TestNothingIsFetchedOrRun(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("it asked for %s", r.URL) }))
	defer server.Close()
	const builtin = "{apiVersion: builtin, metadata: {name: a}, kind: "
	for field, doubts := range map[string]bool{
		"bases: [URL/a.yaml]": false, "bases: ['URL/a/b.git//c?ref=v1']": false, "bases: ['git::URL/a/b']": false, "crds: [URL]": false, "configurations: [URL]": false,
		"openapi: {path: URL}": false, "configMapGenerator: [{name: a, files: [k=URL]}]": false, "secretGenerator: [{name: a, env: URL}]": false,
		"generators: [URL]": false, `generators: ["` + builtin + `ConfigMapGenerator, files: [k=URL]}"]`: false, "generators: [exec.yaml]": false,
		"components: [URL/a/b]": true, "patches: [{path: URL}]": true, "patchesStrategicMerge: [URL]": true, "patchesJson6902: [{path: URL}]": true,
		"replacements: [{path: URL}]": true, "transformers: [URL]": true, "transformers: [../composed]": true, "transformers: [exec.yaml]": true,
		`transformers: ["` + builtin + `PatchTransformer, Path: URL}"]`:                         true,
		`transformers: ["` + builtin + `ReplacementTransformer, replacements: [{path: URL}]}"]`: true,
	} {
		dir := st.Files{
			"k/kustomization.yaml": "resources: [a.yaml]\nvalidators: [exec.yaml]\n" + strings.ReplaceAll(field, "URL", server.URL), "k/a.yaml": st.Deployment("a", "a"),
			"k/exec.yaml":                 "{apiVersion: a/v1, kind: A, metadata: {name: a, annotations: {config.kubernetes.io/function: 'exec: {path: ./run}'}}}",
			"composed/kustomization.yaml": "resources: [a.yaml]\npatches: [{target: {name: a}, patch: '- {op: add, path: /path, value: \"" + server.URL + "\"}'}]",
			"composed/a.yaml":             builtin + "PatchTransformer}",
		}.Dir(t)
		built, err := build(t, dir)
		require.NoError(t, err, field)
		require.Len(t, built.Missing, 1, field)
		assert.Equal(t, "k/kustomization.yaml", built.Missing[0].Origin.File)
		assert.Equal(t, doubts, built.Objects[0].Unknown.Any(), field)
	}
}

func TestItIsBuiltWithoutItsRemoteResources(t *testing.T) {
	files := st.Files{"k/a.yaml": st.Deployment("a", "a"), "k/patch.yaml": st.Deployment("remote", "b") + "---\n" + st.Deployment("a", "patched")}
	for field, want := range map[string]string{
		"patches: [{path: patch.yaml}]": "tier=patched k/a.yaml:1",
		"patchesStrategicMerge: [patch.yaml]\nreplicas: [{name: remote, count: 2}]\nconfigMapGenerator: [{name: a, behavior: merge}]": "tier=patched k/a.yaml:1",
		"replacements: [{source: {name: remote}, targets: [{select: {name: a}}]}]":                                                    "tier=a k/a.yaml:1 unknown(affinity,nodeSelector,tolerations)",
	} {
		built, err := build(t, files.With(st.Files{"k/kustomization.yaml": "namespace: shop\nresources: [a.yaml, 'https://user:token@example.com/a.yaml?key=token']\n" + field}).Dir(t))
		require.NoError(t, err, field)
		assert.Equal(t, []string{"Deployment shop/a " + want}, st.Lines(built.Objects))
		assert.Equal(t, "https://example.com/a.yaml k/kustomization.yaml:2 --pull", fmt.Sprint(built.Missing[0].Name, " ", built.Missing[0].Origin, " ", built.Missing[0].Remedy))
	}
}

func TestAChartThatIsElsewhereGivesItsValues(t *testing.T) {
	built, err := build(t, st.Files{"k/kustomization.yaml": "helmCharts: [{name: db, repo: 'https://example.com', valuesInline: {tier: a}}]\nsecretGenerator: [{name: a, envs: [.env]}]"}.Dir(t))
	require.NoError(t, err)
	assert.Contains(t, st.Lines(built.Objects), "HelmChart db tier=a k/kustomization.yaml:1 values: its chart is in another repository --pull")
}

func TestBrokenKustomizations(t *testing.T) {
	outside := st.Files{"a.yaml": st.Deployment("a", "a")}.Dir(t)
	for text, want := range map[string]string{
		"resources: [link.yaml]":                                "k/link.yaml: it is outside the repository",
		"resources: [../../a.yaml]":                             "it is outside the repository",
		"resources: [" + outside + "/a.yaml]":                   "the path is not relative",
		"resources: [../other]":                                 "cycle detected",
		"transformers: [.]":                                     "it includes itself",
		"resources: [../bare]":                                  "bare: it has no kustomization.yaml",
		"resources: [bomb.yaml]":                                "k/bomb.yaml: its aliases expand",
		"resources: [../bare/typo.yaml]":                        "bare/typo.yaml:",
		"resource: []":                                          `unknown field "resource"`,
		"patches: [{path: ../bare/a.yaml}]":                     "no resource matches",
		"secretGenerator: [{name: a, literals: [s3cr3t]}]":      "literal",
		"patches: [{patch: 'stringData: {a: s3cr3t}'}]":         "unable to parse",
		"secretGenerator: [{name: a, envs: [../bare/bad.env]}]": "",
		"resources: [../bare/secret.yaml]":                      "",
	} {
		dir := st.Files{
			"k/kustomization.yaml": text, "other/kustomization.yaml": "resources: [../k]", "bare/a.yaml": st.Deployment("a", "a"), "bare/bad.env": "a=s3cr3t\xff",
			"bare/typo.yaml":   "apiVersion: v1\nmetadata:\n  name: a\n kind: Pod",
			"bare/secret.yaml": "{apiVersion: v1, kind: Secret, stringData: {a: s3cr3t}}",
			"k/bomb.yaml":      "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 99) + "]",
		}.Dir(t)
		require.NoError(t, os.Symlink(outside+"/a.yaml", dir+"/k/link.yaml"))
		_, err := build(t, dir)
		require.ErrorContains(t, err, want, text)
		assert.NotRegexp(t, `s3cr3t|/\.home`, err.Error())
	}
}

func TestWhatAReplacementCopiesFromASecretIsSecret(t *testing.T) {
	const replacement = "{source: {kind: %s, name: s, fieldPath: data.tier}, targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.nodeSelector.tier]}]}"
	for _, kind := range []string{"Secret", "ConfigMap"} {
		for _, entry := range []string{fmt.Sprintf(replacement, kind), "{path: r.yaml}"} {
			built, err := build(t, st.Files{
				"k/kustomization.yaml": "{resources: [web.yaml, s.yaml], replacements: [" + entry + "]}",
				"k/web.yaml":           st.Deployment("web", "a"),
				"k/s.yaml":             "{apiVersion: v1, kind: " + kind + ", metadata: {name: s}, data: {tier: czNj}}",
				"k/r.yaml":             fmt.Sprintf(replacement, kind),
			}.Dir(t))
			require.NoError(t, err)
			assert.Equal(t, kind == "Secret", built.Objects[0].Secret.At("spec", "template", "spec", "nodeSelector", "tier").Whole, entry)
		}
	}
}
