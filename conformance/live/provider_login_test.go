package live_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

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
