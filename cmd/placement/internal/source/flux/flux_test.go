package flux_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/source"
	st "github.com/placement/placement/cmd/placement/internal/source/sourcetest"
)

func try(t *testing.T, files st.Files) (*st.Sink, error) {
	t.Helper()
	files.Enter(t)
	sink := &st.Sink{}
	return sink, source.Read(t.Context(), source.Options{Paths: []string{"c"}}, sink)
}

func read(t *testing.T, files st.Files) []string {
	t.Helper()
	sink, err := try(t, files)
	require.NoError(t, err)
	return sink.Lines()
}

func document(apiVersion, kind, name, body string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: ops}\n%s\n---\n", apiVersion, kind, name, body)
}

func kustomization(name, spec string) string {
	if !strings.Contains(spec, "sourceRef") {
		spec += ", sourceRef: {kind: GitRepository, name: flux-system}"
	}
	return document("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, "spec: {"+spec+"}")
}

func release(spec string) string {
	if !strings.Contains(spec, "chart") {
		spec = "chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}}, " + spec
	}
	return document("helm.toolkit.fluxcd.io/v2", "HelmRelease", "web", "spec: {"+spec+"}")
}

func fluxSource(kind, name, spec string) string {
	return document("source.toolkit.fluxcd.io/v1", kind, name, "spec: {"+spec+"}")
}

func configMap(name, data string) string {
	return document("v1", "ConfigMap", name, "data: {"+data+"}")
}

func secret(key, value string) string {
	return document("v1", "Secret", "s", fmt.Sprintf("data: {%s: %s}", key, base64.StdEncoding.EncodeToString([]byte(value))))
}

func TestAKustomizationAddsToTheFolder(t *testing.T) {
	assert.Equal(t, []string{
		"Deployment shop/x-a tier=patched apps/a.yaml:1", "Deployment shop/x-b tier=b apps/sub/b.yaml:1",
		"NodePool x-pool apps/z/pool.yml:1", "Deployment shop/x-c tier=c part/c.yaml:1",
	}, read(t, st.Files{
		"c/k.yaml": kustomization("apps", `path: /apps, targetNamespace: shop, namePrefix: x-, components: [../part, ../none], ignoreMissingComponents: true,
  patches: [{target: {name: a}, patch: '- {op: replace, path: /spec/template/spec/nodeSelector/tier, value: patched}'}]`),
		"apps/a.yaml": st.Deployment("a", "a"), "apps/values.yaml": "a: b", "apps/a.json": "{", "apps/old/x.yaml": "apiVersion: {", ".sourceignore": "# a comment\nold/\n",
		"apps/sub/kustomization.yaml": "resources: [b.yaml]", "apps/sub/b.yaml": st.Deployment("b", "b"), "apps/sub/unlisted.yaml": st.Deployment("unlisted", "b"),
		"apps/z/pool.yml":         "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: pool}\n",
		"part/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [c.yaml]", "part/c.yaml": st.Deployment("c", "c"),
	}))
}

func TestAKustomizationMayBeEmptyOrLax(t *testing.T) {
	assert.Equal(t, []string{"Deployment a tier=a lax/a.yaml:1"}, read(t, st.Files{
		"c/kustomization.yaml": kustomization("a", "path: empty") + kustomization("b", "path: none") + kustomization("c", "path: lax"),
		"empty/README.md":      "", "none/kustomization.yaml": "resources: []",
		"lax/kustomization.yaml": "resources: [a.yaml]\nspec: {}", "lax/a.yaml": st.Deployment("a", "a"),
	}))
}

func TestSubstitution(t *testing.T) {
	const from = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}, {kind: Secret, name: more}], substitute: {B: inline}}"
	for name, c := range map[string]struct{ spec, objects, tier, want string }{
		"none without postBuild":      {"", "", "${A:=a}", "${A:=a}"},
		"a default":                   {"postBuild: {substitute: {B: b}}", "", "${A:=a}-${B^^}", "a-B"},
		"never empty":                 {"postBuild: {substitute: {B: b}}", "", "${A}", "${A}"},
		"an escape":                   {"postBuild: {substitute: {B: b}}", "", "$${B}", "${B}"},
		"inline last":                 {from, configMap("vars", "A: a, B: b"), "${A}-${B}", "a-inline"},
		"no default if any is absent": {from, configMap("vars", "A: a"), "${C:=c}", "${C:=c}"},
		"encrypted":                   {from, configMap("vars", "A: a") + document("v1", "Secret", "more", "stringData: {A: 'ENC[x]'}"), "${A}-${C:=c}", "${A}-c"},
	} {
		t.Run(name, func(t *testing.T) {
			// The variables are deployed by another Kustomization, which is built at the same time.
			assert.Equal(t, []string{"Deployment a tier=" + c.want + " apps/a.yaml:1"}, read(t, st.Files{
				"c/k.yaml": kustomization("apps", strings.TrimSuffix("path: apps, "+c.spec, ", ")) + kustomization("vars", "path: vars"), "vars/v.yaml": c.objects, "apps/a.yaml": st.Deployment("a", c.tier),
			}))
		})
	}
}

func TestSubstitutionCanBeDisabledAndMakesNumbers(t *testing.T) {
	sink, err := try(t, st.Files{
		"c/k.yaml":    kustomization("apps", "path: apps, postBuild: {substitute: {A: '3'}}"),
		"apps/a.yaml": st.Deployment("a", "x") + "  replicas: ${A}\n",
		"apps/b.yaml": strings.Replace(st.Deployment("b", "${A}"), "metadata:", "metadata:\n  annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}", 1),
	})
	require.NoError(t, err)
	assert.Contains(t, string(sink.Objects[0].JSON), `"replicas":3`)
	assert.Equal(t, "Deployment b tier=${A} apps/b.yaml:1", sink.Lines()[1])
}

func TestEachClusterHasItsOwnVariables(t *testing.T) {
	files := st.Files{"apps/a.yaml": st.Deployment("a", "${A}")}
	for _, name := range []string{"prod", "test"} {
		files["c/"+name+"/k.yaml"] = kustomization("apps", "path: apps, postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}")
		files["c/"+name+"/vars.yaml"] = configMap("vars", "A: "+name)
	}
	assert.Equal(t, []string{"Deployment a tier=prod apps/a.yaml:1", "Deployment a tier=test apps/a.yaml:1"}, read(t, files))
}

func TestWhichSourceIsThisRepository(t *testing.T) {
	const here = "Deployment a tier=a apps/a.yaml:1"
	for name, c := range map[string]struct{ path, source, want string }{
		"not at hand":       {"apps", "", here},
		"the same name":     {"apps", fluxSource("GitRepository", "s", "url: 'ssh://git@mirror.example.com/other/Infra'"), here},
		"another":           {"apps", fluxSource("GitRepository", "s", "url: 'https://example.com/shop/apps'"), "unread Kustomization k: its path is in another repository --pull"},
		"no such path":      {"gone", fluxSource("GitRepository", "s", "url: '"+st.Remote+"'"), "unread Kustomization k: its path gone is not in the repository"},
		"a top is anyone's": {"./", "", "unread Kustomization k: its source, GitRepository s, is not at hand"},
		"included":          {"copy", fluxSource("GitRepository", "s", "include: [{repository: {name: flux-system}, fromPath: apps, toPath: copy}]"), here},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, []string{c.want}, read(t, st.Files{
				"c/k.yaml":       kustomization("k", "path: "+c.path+", sourceRef: {kind: GitRepository, name: s}") + kustomization("sources", "path: sources"),
				"sources/s.yaml": c.source, "apps/a.yaml": st.Deployment("a", "a"),
			}))
		})
	}
}

func TestAnArtifactIsCopiedTogether(t *testing.T) {
	assert.Equal(t, []string{"Deployment a tier=a apps/base/a.yaml:1", "Deployment b tier=prod apps/prod/b.yaml:1", "Deployment c tier=c more/c.yaml:1"}, read(t, st.Files{
		"c/k.yaml": kustomization("k", "path: ./out, sourceRef: {kind: ExternalArtifact, name: apps}") +
			document("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "g", `spec:
  sources: [{alias: repo, kind: GitRepository, name: flux-system}]
  artifacts:
  - name: apps
    copy:
    - {from: '@repo/apps/base/**', to: '@artifact/out/', exclude: ['*-test.yaml']}
    - {from: '@repo/apps/prod/b.yaml', to: '@artifact/out/b.yaml'}
    - {from: '@repo/more', to: '@artifact/out/'}`),
		"apps/base/a.yaml": st.Deployment("a", "a"), "apps/base/b.yaml": st.Deployment("b", "base"), "apps/base/a-test.yaml": st.Deployment("test", "a"),
		"apps/prod/b.yaml": st.Deployment("b", "prod"), "more/c.yaml": st.Deployment("c", "c"),
	}))
}

func TestReleases(t *testing.T) {
	values := configMap("v", "values.yaml: 'tier: from', one: target")
	const from, target = "{kind: ConfigMap, name: v}", "{kind: ConfigMap, name: v, valuesKey: one, targetPath: tier}"
	for name, c := range map[string]struct{ objects, want string }{
		"valuesFrom":         {release("valuesFrom: ["+from+"]") + values, "Deployment ops/web tier=from c/r.yaml:1"},
		"then values":        {release("valuesFrom: ["+from+"], values: {tier: inline}") + values, "Deployment ops/web tier=inline c/r.yaml:1"},
		"then targetPath":    {release("valuesFrom: ["+target+", "+from+"], values: {tier: inline}") + values, "Deployment ops/web tier=target c/r.yaml:1"},
		"missing values":     {release("valuesFrom: [" + from + "], values: {tier: inline}"), "Deployment ops/web tier=inline c/r.yaml:1 unknown(tolerations)"},
		"a missing target":   {release("valuesFrom: [" + target + "]"), "Deployment ops/web tier=placement-unknown c/r.yaml:1"},
		"a target namespace": {release("targetNamespace: shop"), "Deployment shop/shop-web tier=default c/r.yaml:1"},
		"a long name":        {release("releaseName: " + strings.Repeat("a", 54)), "Deployment ops/" + strings.Repeat("a", 40) + "-a3f01b693925 tier=default c/r.yaml:1"},
		"suspended":          {release("suspend: true"), "unread HelmRelease web: it is suspended"},
		"a post-renderer": {
			release(`postRenderers: [{kustomize: {patches: [{target: {kind: Deployment}, patch: '- {op: add, path: /spec/template/spec/nodeSelector/tier, value: post}'}]}}]`),
			"Deployment ops/web tier=post c/r.yaml:1",
		},
		"a HelmChart with files of values": {
			release("chartRef: {kind: HelmChart, name: c}") + fluxSource("HelmChart", "c", "chart: chart, valuesFiles: [prod.yaml], sourceRef: {kind: GitRepository, name: flux-system}"),
			"Deployment ops/web tier=file c/r.yaml:1",
		},
		"a chart elsewhere": {
			release("chartRef: {kind: OCIRepository, name: c}, valuesFrom: ["+from+"]") + values + fluxSource("OCIRepository", "c", "url: 'oci://example.com/c'"),
			"HelmRelease ops/web tier=from c/r.yaml:1 values: its chart is in another repository --pull",
		},
		"a Secret": {release("valuesFrom: [{kind: Secret, name: s}]") + secret("values.yaml", "tier: s3cr3t"), "Deployment ops/web tier=s3cr3t c/r.yaml:1 secret(tier)"},
		"a Secret through a variable": {
			kustomization("k", "path: apps, postBuild: {substituteFrom: [{kind: Secret, name: s}]}") + secret("A", "s3cr3t"),
			"Deployment ops/web tier=s3cr3t apps/r.yaml:1 secret(tier)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, []string{c.want}, read(t, st.Chart("chart").With(st.Files{"c/r.yaml": c.objects, "prod.yaml": "tier: file", "apps/r.yaml": release("values: {tier: '${A}'}")})))
		})
	}
}

func TestNoErrorQuotesASecret(t *testing.T) {
	for name, files := range map[string]st.Files{
		"a template's": {"chart/templates/app.yaml": `{{ if ne .Values.tier "default" }}{{ fail .Values.tier }}{{ end }}`, "c/s.yaml": secret("values.yaml", "tier: s3cr3t")},
		"its YAML's":   {"c/s.yaml": secret("values.yaml", "tier: *s3cr3t")},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := try(t, st.Chart("chart").With(files).With(st.Files{"c/r.yaml": release("valuesFrom: [{kind: Secret, name: s}]")}))
			require.ErrorContains(t, err, "c/r.yaml:1: HelmRelease ops/web: it could not be read, and the cause may hold a secret")
			assert.NotContains(t, err.Error(), "s3cr3t")
		})
	}
}

func TestAChartSeesTheCRDsOfOtherReleases(t *testing.T) {
	assert.Equal(t, []string{"Deployment ops/web tier=true c/r.yaml:1"}, read(t, st.Chart("chart").With(st.Chart("operator")).With(st.Files{
		"chart/templates/app.yaml":    st.Deployment("web", `{{ .Capabilities.APIVersions.Has "example.com/v1/Thing" | quote }}`),
		"operator/templates/app.yaml": "",
		"operator/crds/a.yaml":        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: things.example.com}\nspec: {group: example.com, names: {kind: Thing}, versions: [{name: v1}]}",
		"c/r.yaml":                    release("") + strings.Replace(release("chart: {spec: {chart: operator, sourceRef: {kind: GitRepository, name: flux-system}}}"), "web", "operator", 1),
	})))
}
