package live_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

func apiServerLogin(t *testing.T) *rest.Config {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig())
	require.NoError(t, err)
	return config
}

func TestConfigPathAndContext(t *testing.T) {
	w, node := onNode(t, "")
	config := func(settings string) string { return providerBlock(settings) + nodeTaints("a", node, "a:NoSchedule") }
	w.apply(config(`config_path = "~/kubeconfig"`), "create")
	require.NoError(t, os.WriteFile(filepath.Join(w.dir, "empty"), nil, 0o600))
	for settings, want := range map[string]string{
		`config_context = "stranger"`:           "Unauthorized",
		`config_context = "absent"`:             "absent",
		`config_path = "absent.yaml"`:           "absent.yaml",
		`config_path = "empty"`:                 `config_path "empty" names no cluster`,
		`config_path = terraform_data.x.output`: "config_path is not known until apply",
	} {
		assert.Contains(t, w.plan(late("x", `"f"`)+config(settings)).errors, want)
	}
}

// KUBECONFIG leads to the same server, so any fallback on it would succeed.
func TestLoginToAClusterThatTheSameApplyMakes(t *testing.T) {
	w, node := onNode(t, "")
	server := apiServerLogin(t)
	config := func(credentials string) string {
		return late("host", fmt.Sprintf("%q", server.Host)) + nodeTaints("a", node, "a:NoSchedule") + providerBlock(fmt.Sprintf(
			"host = terraform_data.host.output\ncluster_ca_certificate = file(%q)\n%s", filepath.Join(scratch, "certs/apiserver.crt"), credentials))
	}
	plugin := func(script, token string) string {
		return fmt.Sprintf("exec {\napi_version = \"client.authentication.k8s.io/v1\"\ncommand = \"/bin/sh\"\nargs = [\"-c\", %q]\nenv = { TOKEN = %s }\n}", script, token)
	}
	const credential = `printf '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "%s"}}' "$TOKEN"`

	w.apply(config(fmt.Sprintf("token = %q", server.BearerToken)), "create")
	for credentials, want := range map[string]string{
		`token = "s3cr3t"`:                               "Unauthorized",
		`token = "s3cr3t\n"`:                             "Authorization",
		`token = terraform_data.x.output`:                "token is not known until apply",
		"token = \"s3cr3t\"\nconfig_context = \"admin\"": "cannot be combined",
		plugin(credential, `"s3cr3t"`):                   "Unauthorized",
		plugin(credential, "terraform_data.x.output"):    "exec is not known until apply",
		plugin(`echo "$TOKEN"`, `"s3cr3t"`):              "decoding stdout",
		plugin(`echo "$TOKEN" >&2; exit 3`, `"s3cr3t"`):  "exit code 3",
	} {
		w.write(late("x", `"f"`) + config(credentials))
		out, err := w.command("plan", "-json").CombinedOutput() // with the lines that it quotes
		require.Error(t, err, credentials)
		assert.Contains(t, string(out), want)
		assert.NotContains(t, string(out), "s3cr3t")
	}
	w.write(config(plugin(credential, fmt.Sprintf("%q", server.BearerToken))))
	w.destroy()
	requireOnly(t, node, "")
}

// KUBECONFIG leads to the test's server, so a fallback on it would taint the node.
func TestADoubtfulDefaultTaintsNoNode(t *testing.T) {
	w, node := onNode(t, "")
	for _, c := range []struct{ settings, variable, want string }{
		{`config_path = ""`, "", "config_path is empty"},
		{`config_context = ""`, "", "config_context is empty"},
		{"", "KUBE_CONFIG_PATH=" + filepath.Join(w.dir, "production"), "set config_path"},
		{"", "KUBE_CTX=production", "set config_context"},
	} {
		w.env = strings.Fields(c.variable)
		w.write(providerBlock(c.settings) + nodeTaints("a", node, "a:NoExecute"))
		assert.Contains(t, w.run("apply", "-auto-approve").errors, c.want)
		assert.Empty(t, taintsOf(t, node))
	}
	w.apply(providerBlock(`config_context = "admin"`)+nodeTaints("a", node, "a:NoExecute"), "create")
}

// The test's API server has no issuer, so a gateway checks the token.
func TestAKubeconfigWithOIDC(t *testing.T) {
	w, node := onNode(t, "")
	claims := fmt.Appendf(nil, `{"exp": %d}`, time.Now().Add(time.Hour).Unix())
	token := "e30." + base64.RawURLEncoding.EncodeToString(claims) + ".c2ln"
	g := newGateway(&w)
	front := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer "+token, r.Header.Get("Authorization"))
		r.Header.Del("Authorization")
		g.ServeHTTP(w, r)
	}))
	defer front.Close()
	require.NoError(t, os.WriteFile(filepath.Join(w.dir, "oidc"), fmt.Appendf(nil, `{"current-context": "x",
		"contexts": [{"name": "x", "context": {"cluster": "x", "user": "x"}}],
		"clusters": [{"name": "x", "cluster": {"server": %q, "insecure-skip-tls-verify": true}}],
		"users": [{"name": "x", "user": {"auth-provider": {"name": "oidc",
			"config": {"idp-issuer-url": %[1]q, "client-id": "x", "id-token": %q}}}}]}`, front.URL, token), 0o600))
	w.apply(providerBlock(`config_path = "oidc"`)+nodeTaints("a", node, "a:NoSchedule"), "create")
	assert.Equal(t, "a=:NoSchedule", taintsOf(t, node))
}

// tunnel is a proxy that connects every client to one address.
func tunnel(t *testing.T, address string, used *atomic.Bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, http.MethodConnect, r.Method)
		used.Store(true)
		server, err := net.Dial("tcp", address)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer func() { _ = server.Close() }()
		// Answer only after the hijack: until then net/http reads on, and could take the client's first byte.
		client, _, err := http.NewResponseController(w).Hijack()
		if !assert.NoError(t, err) {
			return
		}
		defer func() { _ = client.Close() }()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.Copy(server, client)
	}
}

func TestAClusterBehindAProxy(t *testing.T) {
	w, node := onNode(t, "")
	server := apiServerLogin(t)
	var used atomic.Bool
	proxy := httptest.NewServer(tunnel(t, strings.TrimPrefix(server.Host, "https://"), &used))
	defer proxy.Close()
	config := func(settings string) string {
		return providerBlock(fmt.Sprintf("proxy_url = %q\n%s", proxy.URL, settings)) + nodeTaints("a", node, "a:NoSchedule")
	}
	// Only the proxy leads from this address to the server, whose certificate does not name it.
	host := fmt.Sprintf("host = \"127.0.0.2:1\"\ntoken = %q\ncluster_ca_certificate = file(%q)\n", server.BearerToken, filepath.Join(scratch, "certs/apiserver.crt"))

	w.apply(config(host+`tls_server_name = "kubernetes.default"`), "create")
	assert.Equal(t, "a=:NoSchedule", taintsOf(t, node))
	assert.Contains(t, w.plan(config(host)).errors, "certificate")

	used.Store(false)
	w.requireSettled(config(`config_path = "~/kubeconfig"`))
	assert.True(t, used.Load(), "a kubeconfig's server is reached through it too")
}
