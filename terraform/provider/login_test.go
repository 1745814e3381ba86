package main

import (
	"crypto/tls"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/cert"
)

const (
	secret = "s3cr3t"
	// Nothing connects to these.
	podHost, fileHost = "https://127.0.0.1:1", "https://127.0.0.1:2"
)

var str = types.StringValue

func TestMain(m *testing.M) {
	for _, variable := range []string{"KUBE_CONFIG_PATH", "KUBE_CONFIG_PATHS", "KUBE_CTX", "KUBE_HOST"} {
		_ = os.Unsetenv(variable)
	}
	m.Run()
}

func tempFile(t *testing.T, content string) string {
	name := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	return name
}

func kubeconfig(t *testing.T, current string) string {
	return tempFile(t, `{"current-context": "`+current+`", "contexts": [{"name": "x", "context": {"cluster": "x"}}],
		"clusters": [{"name": "x", "cluster": {"server": "`+fileHost+`"}}]}`)
}

// inFakePod finds the cluster as the provider would in a pod whose default kubeconfig is this file.
func inFakePod(l login, file string) (*rest.Config, error) {
	if err := l.conflict(); err != nil {
		return nil, err
	}
	return l.restConfig(clientcmd.ClientConfigLoadingRules{Precedence: []string{file}}, func() (*rest.Config, error) {
		return &rest.Config{Host: podHost}, nil
	})
}

func TestThePodsClusterIsUsedOnlyIfNothingIsNamed(t *testing.T) {
	t.Setenv("KUBECONFIG", "")
	empty, absent := tempFile(t, ""), filepath.Join(t.TempDir(), "absent")
	config, err := inFakePod(login{}, absent)
	require.NoError(t, err)
	assert.Equal(t, podHost, config.Host)

	for _, file := range []string{empty, absent, kubeconfig(t, ""), tempFile(t, "{"), t.TempDir()} {
		_, err = inFakePod(login{Path: str(file)}, kubeconfig(t, "x"))
		require.ErrorContains(t, err, "config_path")
	}
	_, err = inFakePod(login{Context: str("prod")}, absent)
	require.ErrorContains(t, err, "prod")

	t.Setenv("KUBECONFIG", empty)
	_, err = inFakePod(login{}, empty)
	require.ErrorContains(t, err, "KUBECONFIG")
}

func TestEmptySettingsAreUnsetIfOthersNameTheCluster(t *testing.T) {
	for want, l := range map[string]login{
		fileHost:                  {Path: str(kubeconfig(t, "")), Context: str("x"), Host: str(""), Token: str("")},
		"https://127.0.0.1:3":     {Path: str(""), Context: str(""), Proxy: str(""), ServerName: str(""), Host: str("127.0.0.1:3"), Token: str(secret)},
		"https://127.0.0.1:3/a/b": {Host: str("https://127.0.0.1:3/a/b")},
	} {
		config, err := inFakePod(l, tempFile(t, ""))
		require.NoError(t, err)
		assert.Equal(t, want, config.Host)
	}
}

func TestBadSettingsReachNoClusterAndShowNoSecret(t *testing.T) {
	host, run := str("https://127.0.0.1:3"), []plugin{{Command: "x"}}
	for _, c := range []struct {
		login
		want string
	}{
		{login{Host: host, Path: str("f")}, "cannot be combined"},
		{login{Token: str(secret), Context: str("x")}, "cannot be combined"},
		{login{Host: host, Token: str(secret), Exec: run}, "would never run"},
		{login{Host: host, Exec: append(run, run...)}, "only one"},
		{login{Host: host, Key: str(secret)}, "together"},
		{login{Host: host, Certificate: str("x"), Key: str(secret)}, "not a pair"},
		{login{Host: host, CA: str("LS0tLS1CRUdJTg==")}, "base64decode"},
		{login{Path: str("")}, "config_path is empty"},
		{login{Path: str(""), Context: str("x")}, "config_path is empty"},
		{login{Context: str("")}, "config_context is empty"},
		{login{Path: str(kubeconfig(t, "x")), Context: str("")}, "config_context is empty"},
		{login{Host: str("")}, "host is empty"},
		{login{Token: str(secret)}, "host is empty"},
		{login{Token: str("")}, "host is empty"},
		{login{Exec: run}, "host is empty"},
		{login{Host: host, Proxy: str("ftp://me:" + secret + "@127.0.0.1")}, "proxy_url must be"},
		{login{Proxy: str("127.0.0.1:3")}, "proxy_url must be"},
		{login{Host: str("https://")}, "host must be"},
		{login{Host: str("ftp://127.0.0.1")}, "host must be"},
		{login{Host: str("https://me:" + secret + "@127.0.0.1")}, "host must be"},
	} {
		_, err := inFakePod(c.login, kubeconfig(t, "x"))
		require.ErrorContains(t, err, c.want)
		assert.NotContains(t, err.Error(), secret)
	}
}

func TestExecRunsTheNamedFileAndNotOneFromPath(t *testing.T) {
	dir, err := os.Getwd()
	require.NoError(t, err)
	for command, want := range map[string]string{"./login.sh": filepath.Join(dir, "login.sh"), "aws": "aws"} {
		config, err := login{Host: str(podHost), Exec: []plugin{{APIVersion: "client.authentication.k8s.io/v1", Command: command}}}.fromHost()
		require.NoError(t, err)
		assert.Equal(t, want, config.ExecProvider.Command)
	}
}

func TestClientCertificateIsPresentedToAVerifiedServer(t *testing.T) {
	certificate, key, err := cert.GenerateSelfSignedCertKey("me", nil, nil)
	require.NoError(t, err)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.True(t, strings.HasPrefix(r.TLS.PeerCertificates[0].Subject.CommonName, "me@"))
		reply{200, jsonType, nodeBefore}.ServeHTTP(w, r)
	}))
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	server.StartTLS()
	defer server.Close()

	get := func(ca []byte) error {
		l := login{Host: str(server.URL), CA: str(string(ca)), Certificate: str(string(certificate)), Key: str(string(key))}
		_, err := newCluster(l.fromHost).get(t.Context(), "n")
		return err
	}
	require.NoError(t, get(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	require.ErrorContains(t, get(certificate), "unknown authority")
}

func TestADefaultIsRefusedIfTheKubernetesProviderUsesAnother(t *testing.T) {
	used, other := kubeconfig(t, "x"), kubeconfig(t, "x")
	t.Setenv("HOME", filepath.Dir(used))
	t.Setenv("KUBECONFIG", "")
	for _, c := range []struct {
		login
		variable, value string
		refused         bool
	}{
		{login{}, "KUBE_CONFIG_PATH", other, true},
		{login{Context: str("x")}, "KUBE_CONFIG_PATH", other, true},
		{login{}, "KUBE_CONFIG_PATHS", used + string(filepath.ListSeparator) + other, true},
		{login{}, "KUBE_CONFIG_PATH", "", false},
		{login{}, "KUBE_CONFIG_PATH", "~/" + filepath.Base(used), false},
		{login{Path: str(used)}, "KUBE_CONFIG_PATH", other, false},
		{login{Host: str(podHost)}, "KUBE_CONFIG_PATH", other, false},
		{login{}, "KUBE_CTX", "prod", true},
		{login{Path: str(used)}, "KUBE_CTX", "prod", true},
		{login{}, "KUBE_CTX", "x", false},
		{login{Context: str("x")}, "KUBE_CTX", "prod", false},
		{login{}, "KUBE_HOST", podHost, true},
		{login{}, "KUBE_HOST", strings.TrimPrefix(fileHost, "https://") + "/", false},
		{login{Context: str("x")}, "KUBE_HOST", podHost, false},
	} {
		t.Run(c.variable, func(t *testing.T) {
			t.Setenv(c.variable, c.value)
			if _, err := inFakePod(c.login, used); c.refused {
				require.ErrorContains(t, err, c.variable)
			} else {
				require.NoError(t, err)
			}
		})
	}

	t.Setenv("KUBE_CONFIG_PATH", other)
	_, err := inFakePod(login{}, filepath.Join(t.TempDir(), "absent"))
	require.ErrorContains(t, err, "KUBE_CONFIG_PATH", "the pod's own cluster is a default too")
}
