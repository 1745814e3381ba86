package pull_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/source"
	st "github.com/placement/placement/cmd/placement/internal/source/sourcetest"
)

// packed returns the archive of a chart named c, whose default tier is its version.
func packed(t *testing.T, version string) string {
	t.Helper()
	var b bytes.Buffer
	zip := gzip.NewWriter(&b)
	w := tar.NewWriter(zip)
	for name, text := range st.Chart("c").With(st.Files{"c/Chart.yaml": "{apiVersion: v2, name: c, version: " + version + "}", "c/values.yaml": "tier: " + version}) {
		require.NoError(t, w.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: int64(len(text))}))
		_, err := io.WriteString(w, text)
		require.NoError(t, err)
	}
	require.NoError(t, errors.Join(w.Close(), zip.Close()))
	return b.String()
}

func digest(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

// A server is a chart repository, an OCI registry and a git server, with versions 1.0.0 and 1.1.0 in each.
type server struct {
	*httptest.Server
	files    map[string]string
	password string

	mu       sync.Mutex
	requests map[string]int
}

func serve(t *testing.T) *server {
	t.Helper()
	st.Isolate(t)
	s := &server{requests: map[string]int{}, files: map[string]string{
		"/charts/index.yaml": "apiVersion: v1\nentries:\n  c:\n", "/v2/oci/c/tags/list": `{"tags": ["1.0.0", "1.1.0"]}`,
		"/a.yaml": st.Deployment("web", "file"), "/values.yaml": "tier: file",
	}}
	repositories := t.TempDir()
	for _, version := range []string{"1.0.0", "1.1.0"} {
		archive, config := packed(t, version), `{"name": "c", "version": "`+version+`"}`
		s.files["/charts/c-"+version+".tgz"] = archive
		s.files["/charts/index.yaml"] += fmt.Sprintf("  - {apiVersion: v2, name: c, version: %s, digest: %s, urls: [c-%[1]s.tgz]}\n", version, digest(archive)[7:])
		manifest := fmt.Sprintf(`{"schemaVersion": 2, "config": {"mediaType": "application/vnd.cncf.helm.config.v1+json", "digest": %q, "size": %d},
			"layers": [{"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "digest": %q, "size": %d}]}`, digest(config), len(config), digest(archive), len(archive))
		s.files["/v2/oci/c/manifests/"+version], s.files["/v2/oci/c/manifests/"+digest(manifest)] = manifest, manifest
		s.files["/v2/oci/c/blobs/"+digest(config)], s.files["/v2/oci/c/blobs/"+digest(archive)] = config, archive

		st.Chart("c").With(st.Files{"c/values.yaml": "tier: " + version, "k/kustomization.yaml": "resources: [../a.yaml]", "a.yaml": st.Deployment("web", version)}).Write(t, repositories+"/git/other")
		st.Commit(t, repositories+"/git/other")
		st.Git(t, repositories+"/git/other", "tag", "v"+version)
	}
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + repositories, "GIT_HTTP_EXPORT_ALL=1"}, Stderr: io.Discard}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests[r.URL.Path]++
		s.mu.Unlock()
		text, found := s.files[r.URL.Path]
		switch _, password, _ := r.BasicAuth(); {
		case s.password != "" && password != s.password:
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasPrefix(r.URL.Path, "/git/"):
			backend.ServeHTTP(w, r)
		case !found:
			http.NotFound(w, r)
		default:
			if strings.Contains(r.URL.Path, "/manifests/") {
				w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
				w.Header().Set("Docker-Content-Digest", digest(text))
			}
			w.Header().Set("Content-Length", strconv.Itoa(len(text)))
			_, _ = io.WriteString(w, text)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// read reads one file, in which HOST is the server's.
func (s *server) read(t *testing.T, pull bool, name, text string) []string {
	t.Helper()
	t.Chdir(st.Files{name: strings.ReplaceAll(text, "HOST", s.Listener.Addr().String())}.Dir(t))
	sink := &st.Sink{}
	require.NoError(t, source.Read(t.Context(), source.Options{Paths: []string{"."}, Pull: pull}, sink), text)
	return sink.Lines()
}

func application(name, source string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: " + name + "}\nspec: {source: {" + source + "}}\n---\n"
}

func flux(kind, spec, sourceKind, source string) string {
	group := map[string]string{"HelmRelease": "helm", "Kustomization": "kustomize"}[kind]
	return "apiVersion: " + group + ".toolkit.fluxcd.io/v1\nkind: " + kind + "\nmetadata: {name: web}\nspec: {" + strings.ReplaceAll(spec, "REF", "{kind: "+sourceKind+", name: s}") +
		"}\n---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: " + sourceKind + "\nmetadata: {name: s}\nspec: {" + source + "}"
}

func TestAllThatIsElsewhereIsPulled(t *testing.T) {
	s := serve(t)
	const manifest, kustomization = "a.yaml", "kustomization.yaml"
	cases := []struct{ name, text, tier string }{
		{manifest, application("web", "repoURL: 'http://HOST/charts/', chart: c, targetRevision: 1.0.0"), "1.0.0"},
		{manifest, application("web", "repoURL: 'http://HOST/charts', chart: c, targetRevision: 1.x, helm: {valueFiles: [values.yaml]}"), "1.1.0"},
		{manifest, application("web", "repoURL: 'http://HOST/charts', chart: c, targetRevision: 1.x, helm: {valueFiles: ['val*.yaml']}"), "1.1.0"},
		{manifest, application("web", "repoURL: 'HOST/oci', chart: c, targetRevision: 1.0.0"), "1.0.0"},
		{manifest, application("web", "repoURL: 'oci://HOST/oci/c', path: ., targetRevision: 1.0.0, helm: {valueFiles: ['http://HOST/values.yaml']}"), "file"},
		{manifest, application("web", "repoURL: 'http://HOST/git/other', path: c"), "1.1.0"},
		{manifest, flux("HelmRelease", "chart: {spec: {chart: c, version: '*', sourceRef: REF}}", "HelmRepository", "url: 'oci://HOST/oci', type: oci"), "1.1.0"},
		{manifest, flux("HelmRelease", "chartRef: REF", "OCIRepository", "url: 'oci://HOST/oci/c', ref: {tag: 1.0.0}"), "1.0.0"},
		{manifest, flux("HelmRelease", "chartRef: REF", "OCIRepository", "url: 'oci://HOST/oci/c', ref: {digest: '"+digest(s.files["/v2/oci/c/manifests/1.0.0"])+"'}"), "1.0.0"},
		{manifest, flux("Kustomization", "path: k, sourceRef: REF", "GitRepository", "url: 'http://HOST/git/other', ref: {semver: <1.1}"), "1.0.0"},
		{kustomization, "resources: ['http://HOST/a.yaml']", "file"},
		{kustomization, "resources: ['http://HOST/git/other//k?ref=v1.0.0']", "1.0.0"},
		{kustomization, "resources: ['http://HOST/git/other/k']", "1.1.0"},
		{kustomization, "helmCharts: [{name: c, releaseName: web, repo: 'http://HOST/charts', version: 1.0.0}]", "1.0.0"},
		{"Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0, dependencies: [{name: c, version: ~1.0, repository: 'http://HOST/charts'}]}", "1.0.0"},
	}
	for _, c := range cases {
		assert.Regexp(t, "--pull$", s.read(t, false, c.name, c.text)[0])
	}
	require.Empty(t, s.requests, "nothing reaches the network without --pull")
	for _, c := range cases {
		lines := s.read(t, true, c.name, c.text)
		require.Len(t, lines, 1, c.text)
		assert.Regexp(t, `^Deployment \S*web tier=`+c.tier+" "+c.name, lines[0], c.text)
	}
}

func TestAChartIsDownloadedOnceAndThenComesFromTheCache(t *testing.T) {
	s := serve(t)
	const source = "repoURL: 'http://HOST/charts', chart: c, targetRevision: 1.0.0"
	for range 2 {
		assert.Len(t, s.read(t, true, "a.yaml", application("a", source)+application("b", source)), 2)
	}
	assert.Equal(t, map[string]int{"/charts/index.yaml": 1, "/charts/c-1.0.0.tgz": 1}, s.requests)
}

func TestHelmsLoginsAreUsed(t *testing.T) {
	s := serve(t)
	s.password = "s3cr3t"
	both := application("a", "repoURL: 'http://HOST/charts', chart: c, helm: {values: 'tier: own'}") + application("b", "repoURL: 'HOST/oci', chart: c, targetRevision: 1.0.0")
	for _, line := range s.read(t, true, "a.yaml", both) {
		assert.Regexp(t, "^Application .* values: its chart could not be downloaded: ", line)
	}
	st.Files{
		"repositories.yaml":    "repositories: [{name: own, url: '" + s.URL + "/charts', username: user, password: s3cr3t}]",
		"registry/config.json": fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, s.Listener.Addr(), base64.StdEncoding.EncodeToString([]byte("user:s3cr3t"))),
	}.Write(t, os.Getenv("HELM_CONFIG_HOME"))
	assert.Equal(t, []string{"Deployment default/a tier=own a.yaml:1", "Deployment default/b tier=1.0.0 a.yaml:6"}, s.read(t, true, "a.yaml", both))
}

func TestWhatCannotBeDownloadedIsUnread(t *testing.T) {
	s := serve(t)
	local := st.Files{"a.yaml": st.Deployment("a", "a")}.Dir(t)
	st.Commit(t, local)
	for source, want := range map[string]string{
		"repoURL: 'http://HOST/charts', chart: c, targetRevision: 9.0.0":                   "has no chart c 9.0.0",
		"repoURL: 'http://user:s3cr3t@HOST/none', chart: c":                                "404",
		"repoURL: 'http://user:s3cr3t@HOST/git/none', path: k":                             "not found",
		"repoURL: 'http://HOST/git/other', path: k, targetRevision: '--upload-pack=false'": "it has no revision",
		"repoURL: 'file://" + local + "', path: .":                                         "not allowed",
	} {
		line := s.read(t, true, "a.yaml", application("a", source))[0]
		assert.Contains(t, line, want)
		assert.NotContains(t, line, "s3cr3t")
	}
}
