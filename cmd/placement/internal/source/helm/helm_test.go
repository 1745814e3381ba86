package helm_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
	st "github.com/placement/placement/cmd/placement/internal/source/sourcetest"
)

func renderIn(t *testing.T, dir, values string) (helm.Rendered, error) {
	t.Helper()
	r := helm.Release{Name: "web", Namespace: "shop"}
	require.NoError(t, r.Values.Merge([]byte(values)))
	chart, err := new(helm.Loader).Local(st.Tree(dir), "c")
	if err != nil {
		return helm.Rendered{}, err
	}
	return chart.Render(t.Context(), r)
}

func withTier(expression string) st.Files {
	return st.Chart("c").With(st.Files{"c/templates/app.yaml": st.Deployment("web", expression)})
}

// umbrella has aliases, conditions, tags, imported and global values, hooks and an ignored file.
var umbrella = st.Chart("c").With(st.Chart("c/charts/sub")).With(st.Chart("c/charts/tagged")).With(st.Files{
	"c/Chart.yaml": `apiVersion: v2
name: c
version: 1.0.0
dependencies:
- {name: sub, version: 1.x, alias: one, condition: one.enabled, import-values: [{child: shared, parent: imported}]}
- {name: sub, version: 1.x, alias: two, condition: two.enabled}
- {name: tagged, version: 1.x, tags: [extra]}
`,
	"c/values.yaml":                      "tier: default\nglobal: {zone: a}\ntags: {extra: false}\none: {tier: first}\ntwo: {enabled: false}\nbig: 1000000\n",
	"c/.helmignore":                      "*.bak\n",
	"c/templates/old.bak":                "{{ fail `read` }}",
	"c/templates/NOTES.txt":              "Installed: yes: really",
	"c/templates/empty.yaml":             "# nothing\n---\n---\n{{ include `job` `pre-install` }}\n---\n{{ include `job` `test` }}",
	"c/templates/_job.tpl":               "{{ define `job` }}apiVersion: batch/v1\nkind: Job\nmetadata: {generateName: {{ . }}-, annotations: {helm.sh/hook: {{ . }} }}{{ end }}",
	"c/templates/more.yaml":              st.Deployment("more", `{{ printf "%v %v %v %s" .Values.imported .Values.big (.Files.Get "a.txt") .Release.Namespace | quote }}`),
	"c/a.txt":                            "text",
	"c/charts/sub/values.yaml":           "tier: sub\nshared: {a: b}\n",
	"c/charts/sub/templates/app.yaml":    st.Deployment("{{ .Chart.Name }}", "{{ .Values.tier }}-{{ .Values.global.zone }}"),
	"c/charts/tagged/templates/app.yaml": st.Deployment("tagged", "{{ .Values.tier }}"),
})

func TestDependenciesAndHooks(t *testing.T) {
	chart, err := new(helm.Loader).Local(st.Tree(umbrella.Dir(t)), "c")
	require.NoError(t, err)
	for _, c := range [][2]string{{"one: {enabled: false}\ntwo: {enabled: true}", "Deployment two tier=sub-a charts/two/templates/app.yaml"}, {"", "Deployment one tier=first-a charts/one/templates/app.yaml"}} {
		r := helm.Release{Name: "web", Namespace: "shop"}
		require.NoError(t, r.Values.Merge([]byte(c[0])))
		rendered, err := chart.Render(t.Context(), r)
		require.NoError(t, err)
		lines := st.Lines(rendered.Objects)
		require.Len(t, lines, 4, "one release leaves the chart as it was for the next")
		assert.Equal(t, []string{c[1], "Deployment web tier=default templates/app.yaml", "Job templates/empty.yaml"}, lines[:3])
	}
}

func TestHelmRendersTheSame(t *testing.T) {
	program := st.Program(t, "helm")
	st.Isolate(t)
	dir := umbrella.Dir(t)
	for _, values := range []string{"", "tier: null\nglobal: {zone: b}", "two: {enabled: true, tier: 1e3}\ntags: {extra: true}", "one: {enabled: false}\nimported: {c: d}"} {
		c := exec.Command(program, "template", "web", dir+"/c", "--namespace=shop", "--skip-tests", "--kube-version=1.34.0", "--values=-")
		c.Stdin = strings.NewReader(values)
		out, err := c.Output()
		require.NoError(t, err)
		var want []object.Object
		require.NoError(t, object.Read("helm", bytes.NewReader(out), func(o object.Object) error {
			want = append(want, o)
			return nil
		}))
		rendered, err := renderIn(t, dir, values)
		require.NoError(t, err)
		assert.ElementsMatch(t, decoded(t, want), decoded(t, rendered.Objects), values)
	}
}

func decoded(t *testing.T, objects []object.Object) []any {
	t.Helper()
	all := make([]any, len(objects))
	for i, o := range objects {
		require.NoError(t, json.Unmarshal(o.JSON, &all[i]))
	}
	return all
}

func TestASeparatorMayRunIntoItsDocument(t *testing.T) {
	rendered, err := renderIn(t, st.Chart("c").With(st.Files{"c/templates/app.yaml": "---\n{{- if true -}}\n" + st.Deployment("a", "a") + "{{ end }}"}).Dir(t), "")
	require.NoError(t, err)
	assert.Equal(t, []string{"Deployment a tier=a templates/app.yaml"}, st.Lines(rendered.Objects))
}

func TestWhatIsRandomRendersTheSameTwice(t *testing.T) {
	dir := withTier(`{{ $ca := genCA "a" 1 }}{{ list (randAlphaNum 9) (randNumeric 9) (randBytes 9) (randInt 1 999) uuidv4 now (htpasswd "a" "b") (shuffle "abcdef")
		(genSignedCert "a" nil nil 1 $ca).Key (genPrivateKey "rsa") (keys (dict "a" 1 "b" 2 "c" 3 "d" 4 "e" 5 "f" 6)) | toJson | sha256sum }}`).Dir(t)
	first, err := renderIn(t, dir, "")
	require.NoError(t, err)
	second, err := renderIn(t, dir, "")
	require.NoError(t, err)
	assert.Equal(t, first, second)
}

func TestCapabilitiesAreThoseOfAServer(t *testing.T) {
	rendered, err := renderIn(t, withTier(`{{ .Capabilities.KubeVersion }}{{ range list "policy/v1/PodDisruptionBudget" "apiextensions.k8s.io/v1" "policy/v1beta1" -}}
		-{{ $.Capabilities.APIVersions.Has . }}{{ end }}`).Dir(t), "")
	require.NoError(t, err)
	assert.Contains(t, st.Lines(rendered.Objects)[0], "-true-true-false")
	assert.Contains(t, st.Lines(rendered.Objects)[0], "v1.34.0")
}

func TestDependenciesThatAreNotInTheChart(t *testing.T) {
	files := st.Chart("c").With(st.Chart("beside")).With(st.Files{
		"c/Chart.yaml": `{apiVersion: v2, name: c, version: 1.0.0, dependencies: [{name: beside, version: 1.x, repository: 'file://../beside'},
			{name: db, version: ^2, repository: 'https://example.com', condition: db.enabled}]}`,
		"c/values.yaml": "tier: a\ndb: {nodeSelector: {tier: db}}",
	})
	rendered, err := renderIn(t, files.Dir(t), "db: {replicas: 2}")
	require.NoError(t, err)
	assert.Len(t, rendered.Objects, 2)
	require.EqualError(t, rendered.Lack, "the chart's dependency db is in another repository")
	assert.Subset(t, rendered.Values["db"], map[string]any{"replicas": 2.0, "nodeSelector": map[string]any{"tier": "db"}})

	rendered, err = renderIn(t, files.Dir(t), "db: {enabled: false}")
	require.NoError(t, err)
	assert.Nil(t, rendered.Lack)

	rendered, err = renderIn(t, files.With(st.Files{"c/templates/app.yaml": `{{ include "db.name" . }}`}).Dir(t), "")
	require.NoError(t, err)
	assert.Empty(t, rendered.Objects)
	assert.Equal(t, "a", rendered.Values["tier"], "all of its values stand for it")
}

func TestWhatIsNotAtHandIsNoFailure(t *testing.T) {
	for _, c := range []struct{ tier, values, want string }{
		{`{{ required "a key" .Values.key }}`, "other: ${A}", "without the values that are not at hand"},
		{`{{ if not (lookup "v1" "Secret" "a" "b") }}{{ fail "no Secret" }}{{ end }}`, "", "its chart asks the cluster"},
		{`{{ if not (.Capabilities.APIVersions.Has "a/v1") }}{{ fail "no CRD" }}{{ end }}`, "", "its chart asks the cluster"},
	} {
		rendered, err := renderIn(t, withTier(c.tier).Dir(t), c.values)
		require.NoError(t, err)
		assert.ErrorContains(t, rendered.Lack, c.want)
	}
}

func TestBrokenCharts(t *testing.T) {
	for want, files := range map[string]st.Files{
		"a key":                             withTier(`{{ required "a key" .Values.key }}`),
		"what c/templates/app.yaml renders": withTier("a: b: c"),
		"calling indent":                    withTier(`{{ indent 9000000000 "a" }}`),
		"repetitions":                       withTier("{{ range until 2000000000 }}{{ end }}"),
		"values.yaml: its aliases":          st.Chart("c").With(st.Files{"c/values.yaml": "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 99) + "]"}),
		"it depends on itself":              st.Chart("c").With(st.Files{"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0, dependencies: [{name: c, repository: 'file://.'}]}"}),
		"outside the repository":            st.Chart("c").With(st.Files{"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0, dependencies: [{name: d, repository: 'file://../..'}]}"}),
	} {
		_, err := renderIn(t, files.Dir(t), "")
		assert.ErrorContains(t, err, want)
	}
}

func TestAChartReachesNothingOutside(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("it asked for %s", r.URL) }))
	defer server.Close()
	dir := st.Chart("c").With(st.Files{"c/values.schema.json": `{"$ref": "` + server.URL + `/schema.json"}`}).Dir(t)
	require.NoError(t, syscall.Mkfifo(dir+"/c/pipe", 0o600))
	require.NoError(t, os.Symlink(".", dir+"/c/loop"))
	_, err := renderIn(t, dir, "")
	require.NoError(t, err)

	require.NoError(t, os.Symlink(st.Files{"a": "a"}.Dir(t), dir+"/c/files"))
	_, err = renderIn(t, dir, "")
	assert.ErrorContains(t, err, "c/files: it is outside the repository")
}

func FuzzValues(f *testing.F) {
	f.Add("a: {b: [1]}", "a.b[2].c", "{x,y}")
	f.Add("${values}\na: b", "a.b", "1")
	f.Fuzz(func(t *testing.T, text, path, value string) {
		var v helm.Values
		if v.Merge([]byte(text)) == nil && v.Set(helm.Typed, path, value) == nil {
			_, err := json.Marshal(v.Tree)
			require.NoError(t, err)
		}
	})
}

// BenchmarkReleases renders 60 releases of one chart, and then, with PLACEMENT_LIVE, runs "helm template" for each.
func BenchmarkReleases(b *testing.B) {
	files := umbrella.With(nil)
	for i := range 20 {
		files[fmt.Sprintf("c/templates/%d.yaml", i)] = st.Deployment(fmt.Sprint("{{ .Release.Name }}-", i), "{{ toYaml .Values | sha256sum }}")
	}
	dir := files.Dir(b)
	b.Run("placement", func(b *testing.B) {
		for b.Loop() {
			var all errgroup.Group
			loader, files := new(helm.Loader), st.Tree(dir)
			for i := range 60 {
				all.Go(func() error {
					chart, err := loader.Local(files, "c")
					if err == nil {
						_, err = chart.Render(b.Context(), helm.Release{Name: fmt.Sprint("r", i)})
					}
					return err
				})
			}
			require.NoError(b, all.Wait())
		}
	})
	b.Run("helm", func(b *testing.B) {
		program := st.Program(b, "helm")
		st.Isolate(b)
		for b.Loop() {
			for i := range 60 {
				require.NoError(b, exec.Command(program, "template", fmt.Sprint("r", i), dir+"/c").Run())
			}
		}
	})
}
