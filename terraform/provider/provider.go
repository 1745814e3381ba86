package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/clientcmd"
)

type placementProvider struct{}

func (placementProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "placement"
}

func (placementProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"config_path":    schema.StringAttribute{Optional: true, Description: "The kubeconfig file. The default is KUBECONFIG, or else ~/.kube/config."},
		"config_context": schema.StringAttribute{Optional: true, Description: "The context in it. The default is its current one."},
	}
}

func (placementProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var c config
	resp.Diagnostics.Append(req.Config.Get(ctx, &c)...)
	// Connect on first use: a plan that only creates needs no cluster yet.
	resp.ResourceData = cluster(sync.OnceValues(c.connect))
}

func (placementProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return &nodeTaints{} }}
}

func (placementProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (placementProvider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{
		func() function.Function { return keeper{} },
		func() function.Function { return gkeModuleKeeper{} },
		func() function.Function { return parseTaints{} },
	}
}

type config struct {
	Path    types.String `tfsdk:"config_path"`
	Context types.String `tfsdk:"config_context"`
}

func (c config) connect() (corev1.NodeInterface, error) {
	if c.Path.IsUnknown() || c.Context.IsUnknown() {
		// Falling back on the defaults would read some other cluster.
		return nil, errors.New("config_path or config_context is not known until apply; apply what they depend on first")
	}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = c.Path.ValueString()
	if rest, found := strings.CutPrefix(rules.ExplicitPath, "~/"); found {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		rules.ExplicitPath = filepath.Join(home, rest)
	}
	overrides := &clientcmd.ConfigOverrides{CurrentContext: c.Context.ValueString()}
	rest, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides).ClientConfig()
	if err != nil {
		return nil, err
	}
	rest.QPS, rest.Burst, rest.Timeout = 50, 100, time.Minute
	client, err := corev1.NewForConfig(rest)
	if err != nil {
		return nil, err
	}
	return client.Nodes(), nil
}
