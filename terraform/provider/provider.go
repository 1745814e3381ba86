package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

type placementProvider struct{}

func (placementProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "placement"
}

func (placementProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = loginSchema
}

func (placementProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	if names := unknownSettings(req.Config.Raw); len(names) > 0 {
		// Falling back on the defaults would read some other cluster.
		resp.ResourceData = newCluster(func() (*rest.Config, error) {
			return nil, fmt.Errorf("the provider's %s is not known until apply; first apply what it depends on, with -target", strings.Join(names, " and "))
		})
		return
	}
	var l login
	resp.Diagnostics.Append(req.Config.Get(ctx, &l)...)
	if err := l.conflict(); err != nil {
		// With an attribute's path, Terraform would print its line, secret and all.
		resp.Diagnostics.AddError("Conflicting provider settings", err.Error())
	}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	resp.ResourceData = newCluster(func() (*rest.Config, error) { return l.restConfig(*rules, rest.InClusterConfig) })
}

func unknownSettings(block tftypes.Value) (names []string) {
	var settings map[string]tftypes.Value
	if block.As(&settings) != nil {
		return []string{"block"}
	}
	for name, value := range settings {
		if !value.IsFullyKnown() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (placementProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return &nodeTaints{} }}
}

func (placementProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (placementProvider) Functions(context.Context) (list []func() function.Function) {
	for _, f := range functions {
		list = append(list, func() function.Function { return f })
	}
	return list
}
