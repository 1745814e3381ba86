// Testprovider serves the resources that put the adapters through real plans.
// Named terraform-provider-sdk it serves SDKv2's, and otherwise the framework's.
package main

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
)

func main() {
	if strings.HasSuffix(os.Args[0], "-sdk") {
		plugin.Serve(&plugin.ServeOpts{ProviderFunc: sdkProvider})
		return
	}
	newProvider := func() provider.Provider { return frameworkProvider{} }
	if err := providerserver.Serve(context.Background(), newProvider, providerserver.ServeOpts{Address: "terraform.local/placement/fw"}); err != nil {
		log.Fatal(err)
	}
}
