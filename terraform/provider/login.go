package main

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

var loginSchema = schema.Schema{
	Attributes: map[string]schema.Attribute{
		"config_path":            schema.StringAttribute{Optional: true, Description: "The kubeconfig file. The default is KUBECONFIG, or else ~/.kube/config."},
		"config_context":         schema.StringAttribute{Optional: true, Description: "The context in it. The default is its current one."},
		"host":                   schema.StringAttribute{Optional: true, Description: "The API server's URL. With it, no kubeconfig is read."},
		"cluster_ca_certificate": schema.StringAttribute{Optional: true, Description: "The root certificates of host, in PEM. The default is the system's."},
		"token":                  schema.StringAttribute{Optional: true, Sensitive: true, Description: "A bearer token for host."},
		"client_certificate":     schema.StringAttribute{Optional: true, Description: "A client certificate for host, in PEM."},
		"client_key":             schema.StringAttribute{Optional: true, Sensitive: true, Description: "The key of client_certificate, in PEM."},
		"proxy_url":              schema.StringAttribute{Optional: true, Sensitive: true, Description: "An http, https or socks5 proxy through which to reach the API server. It overrides a kubeconfig's."},
		"tls_server_name":        schema.StringAttribute{Optional: true, Description: "The name to expect in the API server's certificate. It overrides a kubeconfig's."},
	},
	Blocks: map[string]schema.Block{"exec": schema.ListNestedBlock{
		Description: "A credential plugin for host. At most one.",
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"api_version": schema.StringAttribute{Required: true, Description: "The version of its output, such as client.authentication.k8s.io/v1beta1."},
			"command":     schema.StringAttribute{Required: true, Description: "The program to run."},
			"args":        schema.ListAttribute{Optional: true, Sensitive: true, ElementType: types.StringType, Description: "Its arguments."},
			"env":         schema.MapAttribute{Optional: true, Sensitive: true, ElementType: types.StringType, Description: "Variables to add to its environment."},
		}},
	}},
}

// login is the provider's block. An empty string is the same as no setting, unless
// that would leave the choice of the cluster to a default.
type login struct {
	Path        types.String `tfsdk:"config_path"`
	Context     types.String `tfsdk:"config_context"`
	Host        types.String `tfsdk:"host"`
	CA          types.String `tfsdk:"cluster_ca_certificate"`
	Token       types.String `tfsdk:"token"`
	Certificate types.String `tfsdk:"client_certificate"`
	Key         types.String `tfsdk:"client_key"`
	Proxy       types.String `tfsdk:"proxy_url"`
	ServerName  types.String `tfsdk:"tls_server_name"`
	Exec        []plugin     `tfsdk:"exec"`
}

type plugin struct {
	APIVersion string                  `tfsdk:"api_version"`
	Command    string                  `tfsdk:"command"`
	Args       []types.String          `tfsdk:"args"`
	Env        map[string]types.String `tfsdk:"env"`
}

func given(s types.String) bool { return s.ValueString() != "" }

// isBlank reports whether s is written but empty, as from an unset variable.
func isBlank(s types.String) bool { return !s.IsNull() && !given(s) }

func (l login) namesKubeconfig() bool { return given(l.Path) || given(l.Context) }

func (l login) namesHost() bool {
	return given(l.Host) || given(l.CA) || given(l.Token) || given(l.Certificate) || given(l.Key) || len(l.Exec) > 0
}

// conflict reports settings of which client-go would silently ignore one.
func (l login) conflict() error {
	switch {
	case l.namesKubeconfig() && l.namesHost():
		return errors.New("config_path and config_context cannot be combined with host, cluster_ca_certificate, token, client_certificate, client_key or exec; use a kubeconfig or a host")
	case len(l.Exec) > 1:
		return errors.New("there may be only one exec block")
	case len(l.Exec) == 1 && (given(l.Token) || given(l.Certificate)):
		return errors.New("exec cannot be combined with token or client_certificate, because it would never run")
	case given(l.Certificate) != given(l.Key):
		return errors.New("client_certificate and client_key must be set together")
	}
	return nil
}

// restConfig finds the cluster, and the way to it. rules and inPod are the
// places to look in when the block does not say.
func (l login) restConfig(rules clientcmd.ClientConfigLoadingRules, inPod func() (*rest.Config, error)) (*rest.Config, error) {
	config, err := l.findCluster(rules, inPod)
	if err != nil {
		return nil, err
	}
	config.ServerName = cmp.Or(l.ServerName.ValueString(), config.ServerName)
	if given(l.Proxy) {
		// The message leaves the text out, since it may hold a password.
		proxy, err := url.Parse(l.Proxy.ValueString())
		if err != nil || proxy.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme) {
			return nil, errors.New("proxy_url must be an http, https or socks5 URL")
		}
		config.Proxy = http.ProxyURL(proxy)
	}
	return config, nil
}

func (l login) findCluster(rules clientcmd.ClientConfigLoadingRules, inPod func() (*rest.Config, error)) (*rest.Config, error) {
	// An empty host or credential is usually the output of a cluster that does not exist.
	blank := slices.ContainsFunc([]types.String{l.Host, l.CA, l.Token, l.Certificate, l.Key}, isBlank)
	switch {
	case l.namesHost() || blank && !l.namesKubeconfig():
		return l.fromHost()
	case isBlank(l.Path):
		return nil, errors.New("config_path is empty; set it, or make it null to use KUBECONFIG or ~/.kube/config")
	case isBlank(l.Context):
		return nil, errors.New("config_context is empty; set it, or make it null to use the current context")
	}
	return l.fromKubeconfig(rules, inPod)
}

func (l login) fromHost() (*rest.Config, error) {
	host := l.Host.ValueString()
	if host == "" {
		return nil, errors.New("host is empty or missing; set it, or remove it and its credentials to use a kubeconfig")
	}
	if !strings.Contains(host, "://") { // as GKE gives its endpoint
		host = "https://" + host
	}
	// The message leaves the text out, since it may hold a password.
	if u, err := url.Parse(host); err != nil || u.Hostname() == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("host must be an https or http URL, or a host name with an optional port, and hold no user or password")
	}
	cluster := clientcmdapi.Cluster{Server: host, CertificateAuthorityData: []byte(l.CA.ValueString())}
	user := clientcmdapi.AuthInfo{
		Token:                 l.Token.ValueString(),
		ClientCertificateData: []byte(l.Certificate.ValueString()),
		ClientKeyData:         []byte(l.Key.ValueString()),
	}
	if given(l.CA) && !x509.NewCertPool().AppendCertsFromPEM(cluster.CertificateAuthorityData) {
		return nil, errors.New("cluster_ca_certificate holds no certificate in PEM; if it is base64, pass it through base64decode")
	}
	if _, err := tls.X509KeyPair(user.ClientCertificateData, user.ClientKeyData); err != nil && given(l.Key) {
		return nil, fmt.Errorf("client_certificate and client_key are not a pair in PEM: %w", err)
	}
	if len(l.Exec) > 0 {
		user.Exec = l.Exec[0].config()
		// client-go would shorten ./login to login, and then run one from PATH.
		if command := user.Exec.Command; command != "" && filepath.Base(command) != command {
			var err error
			if user.Exec.Command, err = filepath.Abs(command); err != nil {
				return nil, fmt.Errorf("exec: %w", err)
			}
		}
	}
	return clientcmd.NewDefaultClientConfig(clientcmdapi.Config{}, &clientcmd.ConfigOverrides{ClusterInfo: cluster, AuthInfo: user}).ClientConfig()
}

func (p plugin) config() *clientcmdapi.ExecConfig {
	config := &clientcmdapi.ExecConfig{APIVersion: p.APIVersion, Command: p.Command, InteractiveMode: clientcmdapi.NeverExecInteractiveMode}
	for _, arg := range p.Args {
		config.Args = append(config.Args, arg.ValueString())
	}
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		if value := p.Env[name]; !value.IsNull() {
			config.Env = append(config.Env, clientcmdapi.ExecEnvVar{Name: name, Value: value.ValueString()})
		}
	}
	return config
}
