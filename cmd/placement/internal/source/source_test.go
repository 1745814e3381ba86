package source_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source"
	st "github.com/placement/placement/cmd/placement/internal/source/sourcetest"
)

func try(t *testing.T, o source.Options) (*st.Sink, error) {
	t.Helper()
	sink := &st.Sink{}
	return sink, source.Read(t.Context(), o, sink)
}

func read(t *testing.T, o source.Options) *st.Sink {
	t.Helper()
	sink, err := try(t, o)
	require.NoError(t, err)
	return sink
}

func paths(names ...string) source.Options { return source.Options{Paths: names} }
func based(names ...string) source.Options { return source.Options{Paths: names, Base: "HEAD"} }

func kustomization(name, path, more string) string {
	return fmt.Sprintf(`apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: %s, namespace: flux-system}
spec: {path: %s, sourceRef: {kind: GitRepository, name: flux-system}, %s}
`, name, path, more)
}

func application(name, path, destination string) string {
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s}
spec: {source: {repoURL: '%s', path: %s}, destination: {%s}}
`, name, st.Remote, path, destination)
}

func TestTheWalkSkipsWhatIsNoManifest(t *testing.T) {
	outside := st.Files{"secret.yaml": st.Deployment("outside", "a")}.Dir(t)
	st.Files{
		"k8s/a.yaml": st.Deployment("a", "a"), "k8s/deep/b.YML": st.Deployment("b", "b"), "shared.yaml": st.Deployment("linked", "c"),
		"k8s/.hidden/c.yaml": "{", "k8s/.d.yaml": "{", "k8s/e.txt": "{", "k8s/values.yaml": "replicas: 1\n",
		"k8s/f.tpl.yaml":    "apiVersion: v1\nkind: Pod\n%{ if a }\nmetadata: {name: ${name}}\n%{ endif }\n",
		"k8s/helmfile.yaml": "releases: []\n",
	}.Enter(t)
	require.NoError(t, errors.Join(syscall.Mkfifo("k8s/pipe.yaml", 0o600), os.Symlink("../shared.yaml", "k8s/link.yaml"),
		os.Symlink(outside+"/secret.yaml", "k8s/out.yaml"), os.Symlink(".", "k8s/loop"), os.Symlink("gone", "k8s/gone.yaml")))
	sink := read(t, paths("k8s"))
	assert.Equal(t, []string{
		"Deployment a tier=a k8s/a.yaml:1", "Deployment b tier=b k8s/deep/b.YML:1", "Deployment linked tier=c shared.yaml:1",
		"unread file k8s/f.tpl.yaml: it is a template --render", "unread program k8s/helmfile.yaml: its tool is not built in --render",
	}, sink.Lines())
	require.Len(t, sink.Notes, 3)
	assert.Contains(t, sink.Notes[0], "k8s/loop, which is a link")
	assert.Contains(t, sink.Notes[1], "k8s/out.yaml, which")
	assert.Equal(t, "1 file with no Kubernetes object, skipped: k8s/values.yaml.", sink.Notes[2])
}

func TestFilesAreNamedAsTheUserWouldTypeThem(t *testing.T) {
	st.Files{"apps/web.yaml": st.Deployment("web", "a"), "clusters/prod/apps.yaml": kustomization("apps", "./apps", "")}.Enter(t)
	st.Files{"apps/web.yaml": "\n" + st.Deployment("web", "b")}.Write(t, ".")
	t.Chdir("clusters")
	assert.Equal(t, []string{"-Deployment web tier=a ../apps/web.yaml:1", "+Deployment web tier=b ../apps/web.yaml:2"}, read(t, based("prod")).Lines())

	elsewhere := st.Files{"a.yaml": st.Deployment("a", "a")}.Dir(t)
	assert.Equal(t, []string{"Deployment a tier=a " + filepath.Join(elsewhere, "a.yaml") + ":1"}, read(t, based(elsewhere)).Lines())
}

func TestWhatIsUsedIsReadOnlyThroughWhatUsesIt(t *testing.T) {
	st.Chart("charts/used").With(st.Chart("charts/alone")).With(st.Files{
		"base/kustomization.yaml":     "resources: [web.yaml]",
		"base/web.yaml":               st.Deployment("web", "base"),
		"base/disabled.yaml":          st.Deployment("disabled", "base"),
		"base/pools.yaml":             "- {name: a, maxNodes: 1, labels: {a: b}}",
		"prod/kustomization.yaml":     "resources: [../base, ../loose/job.yaml]\nnamespace: shop\npatches: [{path: patch.yaml}]",
		"prod/patch.yaml":             st.Deployment("web", "prod"),
		"loose/job.yaml":              st.Deployment("job", "loose"),
		"component/kustomization.yml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [a.yaml]",
		"component/a.yaml":            st.Deployment("optional", "a"),
		"app.yaml":                    application("app", "charts/used", "namespace: apps"),
	}).Enter(t)
	sink := read(t, paths("."))
	assert.Equal(t, []string{
		"Deployment apps/app tier=default app.yaml:1", "Deployment alone tier=default charts/alone/templates/app.yaml:2",
		"Deployment shop/web tier=prod base/web.yaml:1", "Deployment shop/job tier=loose loose/job.yaml:1", "PoolList base/pools.yaml:1",
	}, sink.Lines())
	assert.Equal(t, "prod/kustomization.yaml", sink.Objects[2].Via)
	require.Len(t, sink.Notes, 1)
	assert.Contains(t, sink.Notes[0], "2 files below a kustomization that does not use them: base/disabled.yaml and component/a.yaml.")

	// As a shell's pattern gives them.
	assert.Equal(t, []string{"Deployment shop/web tier=prod base/web.yaml:1", "Deployment shop/job tier=loose loose/job.yaml:1"},
		read(t, paths("prod/kustomization.yaml", "prod/patch.yaml")).Lines())
}

func TestWhatDeploysItselfIsReadOnce(t *testing.T) {
	for name, files := range map[string]st.Files{
		"Flux's own folder": {"c/sync.yaml": strings.Replace(kustomization("flux-system", "./c", "targetNamespace: shop"), "namespace: flux-system", "namespace: shop", 1)},
		"an app of apps":    {"c/self.yaml": application("self", "c", "namespace: shop")},
		"each other":        {"c/a.yaml": application("a", "d", "namespace: argocd"), "d/b.yaml": application("b", "c", "namespace: shop")},
	} {
		t.Run(name, func(t *testing.T) {
			files.With(st.Files{"c/web.yaml": st.Deployment("web", "a")}).Enter(t)
			assert.Equal(t, []string{"Deployment shop/web tier=a c/web.yaml:1"}, read(t, paths(".")).Lines())
		})
	}
}

func TestEndlessRecursionIsRefused(t *testing.T) {
	st.Chart("loop").With(st.Files{
		"loop/templates/app.yaml": application("{{ .Release.Name }}x", "loop", ""), "app.yaml": application("a", "loop", ""),
	}).Enter(t)
	_, err := try(t, paths("app.yaml"))
	assert.ErrorContains(t, err, "app.yaml: what it deploys is past the limit of 64 levels")
}

func TestBaseGivesEachObjectItsSides(t *testing.T) {
	live := func(tier string) string {
		return strings.Replace(st.Deployment("live", tier), "metadata:", "metadata:\n  uid: u", 1)
	}
	st.Chart("old").With(st.Files{
		".gitignore": "/k8s/built\n", "k8s/gone.yaml": st.Deployment("gone", "a"), "k8s/dump.yaml": live("a"),
		"k8s/two.yaml": st.Deployment("edited", "a") + "---\n" + st.Deployment("same", "a"),
	}).Enter(t)
	require.NoError(t, errors.Join(os.Remove("k8s/gone.yaml"), os.RemoveAll("old")))
	st.Chart("new").With(st.Files{
		"k8s/built/x.yaml": st.Deployment("ignored", "a"), "k8s/dump.yaml": live("b"),
		"k8s/two.yaml": "# a comment\n" + st.Deployment("edited", "b") + "---\n" + st.Deployment("same", "a"),
	}).Write(t, ".")
	o := based("k8s", "old", "new", "-")
	o.Stdin = strings.NewReader(st.Deployment("piped", "a"))
	assert.ElementsMatch(t, []string{
		"Deployment piped tier=a stdin:1", "Deployment ignored tier=a k8s/built/x.yaml:1", "Deployment live tier=b k8s/dump.yaml:1",
		"-Deployment gone tier=a k8s/gone.yaml:1", "Deployment same tier=a k8s/two.yaml:13",
		"-Deployment edited tier=a k8s/two.yaml:1", "+Deployment edited tier=b k8s/two.yaml:2",
		"-Deployment old tier=default old/templates/app.yaml:2", "+Deployment new tier=default new/templates/app.yaml:2",
	}, read(t, o).Lines())

	_, err := try(t, based("never"))
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestAChartThatLosesItsReleaseIsNotRenderedAlone(t *testing.T) {
	st.Chart("chart").With(st.Files{"app.yaml": application("app", "chart", "")}).Enter(t)
	require.NoError(t, os.Remove("app.yaml"))
	assert.Equal(t, []string{"-Deployment default/app tier=default app.yaml:1"}, read(t, based(".")).Lines())
}

func TestWhatCanNoLongerBeReadIsNotDeleted(t *testing.T) {
	st.Files{"c/a.yaml": kustomization("a", "./a", ""), "a/b.yaml": kustomization("b", "./b", ""), "b/web.yaml": st.Deployment("web", "a")}.Enter(t)
	st.Files{"c/a.yaml": kustomization("a", "./a", "suspend: true")}.Write(t, ".")
	assert.Equal(t, []string{"Deployment web tier=a b/web.yaml:1", "+unread Kustomization a: it is suspended"}, read(t, based("c")).Lines())
}

func TestWhatGoesIsDeletedBesideAPartThatWasNeverRead(t *testing.T) {
	const remote = "resources:\n- https://example.com/a.yaml\n"
	st.Files{"k/kustomization.yaml": remote + "- a.yaml", "k/a.yaml": st.Deployment("a", "a")}.Enter(t)
	st.Files{"k/kustomization.yaml": remote}.Write(t, ".")
	assert.Equal(t, "-Deployment a tier=a k/a.yaml:1", read(t, based("k")).Lines()[0])
}

func TestFailures(t *testing.T) {
	const broken = "apiVersion: v1\nkind: Pod\nmetadata: {name: [\n"
	st.Chart("chart").With(st.Files{
		"web.yaml": st.Deployment("web", "a"), "old.yaml": broken, "mended.yaml": broken, "k/kustomization.yaml": "resources: [a.yaml]", "k/a.yaml": st.Deployment("a", "a"),
	}).Enter(t)
	st.Files{"old.yaml": "# more\n" + broken, "mended.yaml": st.Deployment("mended", "a")}.Write(t, ".")
	sink := read(t, based("."))
	assert.Contains(t, sink.Lines(), "+Deployment mended tier=a mended.yaml:1")
	require.Len(t, sink.Unreads, 1)
	assert.Contains(t, sink.Unreads[0].Reason, "it fails, as it did before the change: old.yaml:")
	require.Len(t, sink.Notes, 1)
	assert.Contains(t, sink.Notes[0], "What mended.yaml held before the change")

	st.Files{"new.yaml": broken, "chart/templates/app.yaml": "{{ if }}", "k/kustomization.yaml": "resources: [b.yaml]"}.Write(t, ".")
	_, err := try(t, based("."))
	require.Error(t, err)
	lines := strings.Split(err.Error(), "\n")
	require.Len(t, lines, 4)
	for i, part := range []string{"chart chart: parse error at (chart/templates/app.yaml:1)", "k/kustomization.yaml: k/b.yaml: no such file", "new.yaml:", "--exclude"} {
		assert.Contains(t, lines[i], part)
	}

	o := paths(".")
	o.Exclude = []string{"./chart/", "k", "{old,new}.yaml"}
	assert.Equal(t, []string{"Deployment mended tier=a mended.yaml:1", "Deployment web tier=a web.yaml:1"}, read(t, o).Lines())
}

type refusing struct{ st.Sink }

func (s *refusing) Object(o object.Object) error { return fmt.Errorf("%s: invalid", o.Origin) }

func TestAnObjectThatTheSinkRefusesFailsAsAFileDoes(t *testing.T) {
	st.Files{"a.yaml": st.Deployment("a", "a")}.Enter(t)
	require.EqualError(t, source.Read(t.Context(), paths("a.yaml"), &refusing{}), "a.yaml:1: invalid")
	sink := &refusing{}
	require.NoError(t, source.Read(t.Context(), based("a.yaml"), sink))
	assert.Equal(t, []string{"unread Deployment a: it fails, as it did before the change: a.yaml:1: invalid"}, sink.Lines())
}

func TestExcludeReachesIntoWhatIsFollowed(t *testing.T) {
	st.Files{
		"c/all.yaml":           kustomization("a", "./a", "") + "---\n" + kustomization("b", "./b", ""),
		"a/kustomization.yaml": "resources: [kept.yaml, bad.yaml]\npatches: [{path: patch.yaml}]",
		"a/kept.yaml":          st.Deployment("kept", "a"), "a/bad.yaml": "{", "a/patch.yaml": st.Deployment("bad", "b"), "b/b.yaml": "apiVersion: {",
	}.Enter(t)
	assert.Equal(t, []string{"Deployment kept tier=a a/kept.yaml:1"}, read(t, source.Options{Paths: []string{"c"}, Exclude: []string{"bad.yaml", "b"}}).Lines())
}

func TestValuesAreThoseOfEachSide(t *testing.T) {
	st.Chart("chart").With(st.Files{"all.yaml": "tier: all", "prod.yaml": "tier: a"}).Enter(t)
	st.Files{"prod.yaml": "tier: b\napps:\n- name: chart"}.Write(t, ".")
	o := based("chart")
	o.Values = []string{"all.yaml", "prod.yaml"}
	assert.Equal(t, []string{"-Deployment chart tier=a prod.yaml", "+Deployment chart tier=b prod.yaml:3"}, read(t, o).Lines())
}

func TestAChartWithNoValuesIsOnlyUnread(t *testing.T) {
	st.Chart("a").With(st.Chart("b")).With(st.Files{
		"a/templates/app.yaml": `{{ required "give an env" .Values.env }}`,
		"b/templates/app.yaml": strings.Replace(application("c", "a", ""), "path: a", "path: a, helm: {valueFiles: ['values-{{ .Values.env }}.yaml']}", 1),
	}).Enter(t)
	assert.Equal(t, []string{"chart a a/values.yaml values: its chart needs values: execution error at (a/templates/app.yaml:1:3): give an env --values"},
		read(t, paths("a")).Lines())
	sink := read(t, paths("."))
	assert.Contains(t, sink.Lines()[len(sink.Lines())-1], "unread Application c: it comes of a chart that was given no values")
}

func TestRenderRunsAtTheTopOfEachSide(t *testing.T) {
	st.Files{"apps.in": st.Deployment("web", "a"), "sub/x": ""}.Enter(t)
	st.Files{"apps.in": st.Deployment("web", "b"), "new.in": st.Deployment("new", "a")}.Write(t, ".")
	t.Chdir("sub")
	sink := read(t, source.Options{Base: "HEAD", Render: []string{"cat apps.in", "cat new.in"}})
	assert.Equal(t, []string{"-Deployment web tier=a --render 1:1", "+Deployment web tier=b --render 1:1", "+Deployment new tier=a --render 2:1"}, sink.Lines())
	assert.Len(t, sink.Notes, 1)

	_, err := try(t, source.Options{Render: []string{"echo no such tool >&2; exit 3"}})
	assert.EqualError(t, err, "--render: exit status 3: no such tool")
}

func TestBeforeAndAfterAreReadLikeArguments(t *testing.T) {
	st.Isolate(t)
	t.Chdir(st.Chart("new/chart").With(st.Files{"old/a.yaml": st.Deployment("a", "a")}).Dir(t))
	sink := read(t, source.Options{Before: []string{"old"}, After: []string{"new"}})
	assert.Equal(t, []string{"-Deployment a tier=a old/a.yaml:1", "+Deployment chart tier=default new/chart/templates/app.yaml:2"}, sink.Lines())
	assert.Equal(t, object.FromChange, sink.Objects[0].Input)
}

func TestWithoutGitNothingOutsideTheArgumentIsRead(t *testing.T) {
	st.Isolate(t)
	t.Chdir(st.Files{"a/kustomization.yaml": "resources: [../web.yaml]", "web.yaml": st.Deployment("web", "a")}.Dir(t))
	_, err := try(t, paths("a"))
	require.ErrorContains(t, err, "web.yaml: it is outside the repository")
	assert.Len(t, read(t, paths(".")).Objects, 1)
}

func TestAReviewIsOfOneCluster(t *testing.T) {
	st.Files{
		"a/a.yaml": st.Deployment("a", "a"), "b/b.yaml": st.Deployment("b", "b"), "c/c.yaml": st.Deployment("c", "c"), "root.yaml": application("root", "apps", "name: in-cluster"),
		"apps/all.yaml": application("a", "a", "name: prod") + "---\n" + application("b", "b", "server: 'https://staging.example.com'") +
			"---\n" + kustomization("c", "./c", "kubeConfig: {secretRef: {name: dev-kubeconfig}}"),
	}.Enter(t)
	for cluster, name := range map[string]string{"prod": "a", "staging": "b", "dev": "c"} {
		assert.Equal(t, []string{fmt.Sprintf("Deployment %s tier=%[1]s %[1]s/%[1]s.yaml:1", name)}, read(t, source.Options{Paths: []string{"."}, Cluster: cluster}).Lines())
	}
	for _, cluster := range []string{"", "typo"} {
		_, err := try(t, source.Options{Paths: []string{"."}, Cluster: cluster})
		require.ErrorContains(t, err, "give --cluster with one of dev-kubeconfig, https://staging.example.com and prod")
	}
	st.Files{"apps/own.yaml": st.Deployment("own", "hub")}.Write(t, ".")
	sink := read(t, paths("."))
	assert.Equal(t, []string{"Deployment own tier=hub apps/own.yaml:1"}, sink.Lines())
	assert.Contains(t, sink.Notes[0], "What is deployed to clusters dev-kubeconfig")
}

// A counting sink says how much had been read when it got its first object.
type counting struct {
	st.Sink
	io.Reader
	read, readAtFirst int
}

func (c *counting) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.read += n
	return n, err
}

func (c *counting) Object(object.Object) error {
	if c.readAtFirst == 0 {
		c.readAtFirst = c.read
	}
	return nil
}

func TestStdinAndLargeFilesAreStreamed(t *testing.T) {
	pod := `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a"},"note":"` + strings.Repeat("x", 1<<20) + "\"}\n"
	c := &counting{Reader: strings.NewReader(strings.Repeat(pod, 20))}
	require.NoError(t, source.Read(t.Context(), source.Options{Paths: []string{"-"}, Stdin: c}, c))
	assert.Less(t, c.readAtFirst, c.read)

	st.Files{"k8s/same.json": strings.Repeat(pod, 9), "k8s/a.yaml": st.Deployment("a", "a")}.Enter(t)
	sink := read(t, based("k8s"))
	require.Len(t, sink.Objects, 10)
	assert.Equal(t, "Pod a k8s/same.json:1", sink.Lines()[0], "it comes before the files that are held, and once for both sides")
}

func TestAnEmptyListIsNoFault(t *testing.T) {
	assert.Equal(t, &st.Sink{}, read(t, paths(st.Files{"a.yaml": "{apiVersion: v1, kind: List, items: []}"}.Dir(t)+"/a.yaml")))
}

func TestBadOptions(t *testing.T) {
	st.Isolate(t)
	t.Chdir(st.Files{"a.yaml": st.Deployment("a", "a"), "none/values.yaml": "a: b", "empty/x.txt": ""}.Dir(t))
	for want, o := range map[string]source.Options{
		"--values is for a chart":        {Paths: []string{"a.yaml"}, Values: []string{"a.yaml"}},
		"--exclude \"[\" is not":         {Exclude: []string{"["}},
		"--base needs a git repository":  based("a.yaml"),
		"stdin (-) is given twice":       {Paths: []string{"-", "-"}, Stdin: strings.NewReader(st.Deployment("a", "a"))},
		"none: no YAML or JSON file in":  paths("a.yaml", "none"),
		"empty: no YAML or JSON file in": paths("empty"),
		"none: no YAML":                  {Before: []string{"none"}, After: []string{"empty"}},
		"none/values.yaml":               paths("none/values.yaml"),
	} {
		_, err := try(t, o)
		assert.ErrorContains(t, err, want)
	}
}
