// Terraform-provider-placement manages the taints of Kubernetes nodes without
// disturbing other writers' taints, and gives module authors keepers as
// functions. It is also an example of a provider built on the framework adapter.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
)

func main() {
	newProvider := func() provider.Provider { return placementProvider{} }
	opts := providerserver.ServeOpts{Address: "terraform.local/placement/placement"}
	if err := providerserver.Serve(context.Background(), newProvider, opts); err != nil {
		log.Fatal(err)
	}
}
