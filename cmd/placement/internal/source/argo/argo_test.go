package argo_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/source"
	st "github.com/placement/placement/cmd/placement/internal/source/sourcetest"
)

var repository = st.Chart("chart").With(st.Files{
	"chart/prod.yaml": "tier: prod", "env/1.yaml": "tier: one", "env/2.yaml": "tier: two", "tier.txt": "a,b",
	"plain/a.yaml": st.Deployment("a", "a"), "plain/deep/b.yaml": st.Deployment("b", "b"), "plain/skip.yaml": "# +argocd:skip-file-rendering\n" + st.Deployment("skip", "a"),
	"k/kustomization.yaml": "resources: [a.yaml]", "k/a.yaml": st.Deployment("a", "k"),
	"jsonnet/main.jsonnet": "{}", "teams/a/config.json": `{"team": {"tier": "x"}}`, "teams/b_c/config.json": `{"team": {"tier": "w"}}`,
	"teams/a/.hidden.json": `{"values": "own"}`, "env/0/deep.yaml": "tier: deep", "both/kustomization.yaml": "resources: [../k]",
}).With(st.Chart("both")).With(st.Chart("written")).With(st.Files{"written/.argocd-source.yaml": "helm: {parameters: [{name: tier, value: back}]}"})

func read(t *testing.T, kind, spec string) ([]string, error) {
	t.Helper()
	text := "apiVersion: argoproj.io/v1alpha1\nkind: " + kind + "\nmetadata: {name: web}\nspec: {" + strings.ReplaceAll(spec, "HERE", "repoURL: '"+st.Remote+"'") + "}"
	st.Files{"app.yaml": text}.Write(t, ".")
	sink := &st.Sink{}
	err := source.Read(t.Context(), source.Options{Paths: []string{"app.yaml"}}, sink)
	return sink.Lines(), err
}

func TestApplications(t *testing.T) {
	repository.Enter(t)
	tier := func(tier string) []string { return []string{"Deployment shop/web tier=" + tier + " app.yaml:1"} }
	const a, b = "Deployment shop/a tier=a plain/a.yaml:1", "Deployment shop/b tier=b plain/deep/b.yaml:1"
	for spec, want := range map[string][]string{
		"source: {HERE, path: chart}": tier("default"),
		"source: {HERE, path: chart, helm: {valueFiles: [../env/1.yaml, prod.yaml]}}":                                  tier("prod"),
		"source: {HERE, path: chart, helm: {valueFiles: [/env/1.yaml, none], ignoreMissingValueFiles: true}}":          tier("one"),
		"source: {HERE, path: chart, helm: {valueFiles: ['../env/*.yaml']}}":                                           tier("two"),
		"source: {HERE, path: chart, helm: {valueFiles: [../env/2.yaml, '../env/*.yaml']}}":                            tier("one"),
		"source: {HERE, path: chart, helm: {valueFiles: ['../env/**/*.yaml']}}":                                        tier("deep"),
		"source: {HERE, path: chart, helm: {valueFiles: ['../env/*.yaml', '../env/1*.yaml']}}":                         tier("two"),
		"project: p, source: {HERE, path: chart, helm: {parameters: [{name: tier, value: $ARGOCD_APP_PROJECT_NAME}]}}": tier("p"),
		"source: {HERE, path: both}": {"Deployment shop/a tier=k k/a.yaml:1"},
		"source: {HERE, path: chart, helm: {valueFiles: [prod.yaml], values: 'tier: text'}}":                                 tier("text"),
		"source: {HERE, path: chart, helm: {values: 'tier: text', valuesObject: {other: 1}}}":                                tier("default"),
		"source: {HERE, path: chart, helm: {values: 'tier: text', parameters: [{name: tier, value: '$ARGOCD_APP_NAME,b'}]}}": tier("web,b"),
		"source: {HERE, path: chart, helm: {fileParameters: [{name: tier, path: ../tier.txt}]}}":                             tier("a,b"),
		"source: {HERE, path: written, helm: {parameters: [{name: tier, value: own}]}}":                                      tier("back"),
		"sources: [{HERE, path: chart, helm: {valueFiles: [$values/env/1.yaml]}}, {HERE, ref: values}]":                      tier("one"),
		"source: {HERE, path: chart, helm: {releaseName: other}}":                                                            {"Deployment shop/other tier=default app.yaml:1"},
		"source: {HERE, path: chart, helm: {valuesObject: '${values}'}}":                                                     {tier("default")[0] + " unknown(affinity,nodeSelector,tolerations)"},
		"source: {HERE, path: plain}":                                                     {a},
		"source: {HERE, path: plain, directory: {recurse: true}}":                         {a, b},
		"source: {HERE, path: plain, directory: {recurse: true, include: '{*b.yaml,c}'}}": {b},
		"source: {HERE, path: plain, directory: {recurse: true, exclude: 'deep/*'}}":      {a},
		"source: {HERE, path: k, kustomize: {nameSuffix: -x, namespace: own}}":            {"Deployment own/a-x tier=k k/a.yaml:1"},
		"source: {HERE, path: chart, directory: {recurse: false}}":                        tier("default"),
		"sources: [{HERE, path: plain}, {HERE, path: k}]":                                 {"Deployment shop/a tier=k k/a.yaml:1"},
		"source: {HERE, path: plain, plugin: {name: p}}":                                  {"unread Application web: a plugin renders it, and none is run --render"},
		"source: {HERE, path: jsonnet}":                                                   {"unread Application web: it has Jsonnet, which is not run --render"},
		"source: {repoURL: 'https://example.com/other', path: plain}":                     {"unread Application web: its source is in another repository --pull"},
		"sources: [{repoURL: example.com/charts, chart: c, targetRevision: 1.2, helm: {valueFiles: [$v/env/2.yaml]}}, {HERE, ref: v}]": {
			"Application web tier=two app.yaml:1 values: its chart is in another repository --pull",
		},
	} {
		got, err := read(t, "Application", spec+", destination: {namespace: shop}")
		require.NoError(t, err, spec)
		assert.Equal(t, want, got, spec)
	}
	for spec, want := range map[string]string{
		"source: {HERE, path: chart, helm: {valueFiles: [none.yaml]}}":      "chart/none.yaml: no such file",
		"source: {HERE, path: chart, helm: {valueFiles: [../../a.yaml]}}":   "outside the repository",
		"source: {HERE, path: chart, helm: {valueFiles: [../.git/config]}}": "outside the repository",
		"source: {HERE, path: plain, helm: {releaseName: a}}":               "plain: it has no Chart.yaml",
		"source: {HERE, path: chart, helm: {valueFiles: ['none/*']}}":       "none/*: no such file",
		"source: {HERE, path: [a]}":                                         "path: want",
	} {
		_, err := read(t, "Application", spec)
		assert.ErrorContains(t, err, want, spec)
	}
}

func TestApplicationSets(t *testing.T) {
	repository.Enter(t)
	template := func(name, tier string) string {
		return ", template: {metadata: {name: '" + name + "'}, spec: {destination: {namespace: shop}, source: {HERE, path: chart, helm: {valuesObject: {tier: '" + tier + "'}}}}}"
	}
	const list, goTemplate = "{list: {elements: [{name: a, tier: x}, {name: b, tier: z}]}}", ", goTemplate: true"
	for spec, want := range map[string]string{
		"generators: [" + list + "]" + template("{{name}}", "{{ tier }}"):                                                                                        "a=x b=z",
		"generators: [" + list + "]" + goTemplate + template("{{ .name }}", "{{ .tier | upper }}"):                                                               "a=X b=Z",
		"generators: [{list: {elements: [{name: a}, {name: b}]}, selector: {matchLabels: {name: b}}}]" + template("{{name}}", "{{other}}"):                       "b={{other}}",
		"generators: [{list: {elements: [{name: a}], template: {metadata: {name: own}, spec: {source: {path: ''}}}}}]" + template("{{name}}", "x"):               "own=x",
		"generators: [{git: {HERE, directories: [{path: 'teams/*'}, {path: teams/a, exclude: true}]}}]" + template("{{path.basenameNormalized}}", "{{path[0]}}"): "b-c=teams",
		"generators: [{git: {HERE, files: [{path: '**/config.json'}]}}]" + template("{{team.tier}}", "{{path}}"):                                                 "x=teams/a w=teams/b_c",
		"generators: [{matrix: {generators: [{list: {elements: [{dir: a}]}}, {git: {HERE, files: [{path: 'teams/{{.dir}}/*.json'}], values: {v: '{{.path.filename}}'}}}]}}]" +
			goTemplate + template("{{.dir}}{{.team.tier}}", "{{.values.v}}"): "ax=config.json",
		"generators: [{merge: {mergeKeys: [name], generators: [" + list + ", {list: {elements: [{name: b, tier: own}, {name: c}]}}]}}]" + template("{{name}}", "{{tier}}"):                      "a=x b=own",
		"generators: [" + list + "], templatePatch: '{{ if eq .name \"b\" }}metadata: {name: patched}{{ end }}'" + goTemplate + template("{{.name}}", "x"):                                      "a=x patched=x",
		"generators: [{git: {HERE, files: [{path: '*.json'}, {path: teams/b_c, exclude: true}]}}]" + template("{{team.tier}}", "{{path}}"):                                                      "x=teams/a",
		"generators: [{git: {HERE, files: [{path: 'teams/*/.hidden.json'}]}}]" + goTemplate + template("a", "{{.values}}"):                                                                      "a=own",
		"generators: [{git: {HERE, directories: [{path: 'teams/*'}, {path: teams/a/, exclude: true}], files: [{path: teams}]}}]" + template("{{path.basenameNormalized}}", "x"):                 "a=x b-c=x",
		"generators: [{git: {HERE, directories: [{path: 'teams/*'}]}, selector: {matchExpressions: [{key: path, operator: NotIn, values: [teams/b_c]}]}}]" + template("{{path.basename}}", "x"): "a=x",
		"generators: [{matrix: {generators: [" + list + ", {git: {HERE, directories: [{path: teams/a}], values: {v: '{{.tier}}'}}}]}}]" + goTemplate + template("{{.name}}", "{{.values.v}}"):   "a=x b=z",
		"generators: [{merge: {mergeKeys: [path], generators: [{git: {HERE, directories: [{path: 'teams/*'}], values: {v: all}}}, {git: {HERE, directories: [{path: teams/a}], values: {v: own}}}]}}]" +
			goTemplate + template("{{.path.basenameNormalized}}", "{{.values.v}}"): "a=own b-c=all",
		"generators: [{list: {elements: [{name: a}], template: {spec: {source: {helm: {valuesObject: {other: 1}}}}}}}]" + template("{{name}}", "x"):   "a=default",
		"generators: [{list: {elements: [{name: a}], template: {spec: {source: {helm: {valuesObject: {tier: null}}}}}}}]" + template("{{name}}", "x"): "a=default",
		"generators: [{list: {elements: [{name: Feature__one.two}]}}]" + goTemplate + template("{{slugify 12 .name}}", "{{slugify 10 false .name}}"):  "feature-one=feature-o",
		"generators: [{clusters: {}}, " + list + "]" + template("{{name}}", "x"):                                                                      "a=x b=x unread ApplicationSet web: its generator clusters needs what only Argo CD knows",
	} {
		got, err := read(t, "ApplicationSet", spec)
		require.NoError(t, err, spec)
		assert.Equal(t, want, strings.NewReplacer("Deployment shop/", "", " tier=", "=", " app.yaml:1", "").Replace(strings.Join(got, " ")), spec)
	}
	_, err := read(t, "ApplicationSet", "generators: ["+list+"]"+goTemplate+template(`{{ env "HOME" }}`, "x"))
	assert.ErrorContains(t, err, `function "env" not defined`)
}
