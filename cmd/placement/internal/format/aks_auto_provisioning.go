package format

import (
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

const automaticCluster = "azurerm_kubernetes_automatic_cluster"

var _ = registerPools(readAutoProvisioning, object.Terraform, "azurerm_kubernetes_cluster", automaticCluster)

// readAutoProvisioning reads the NodePools that AKS makes by itself.
func readAutoProvisioning(from *entry) []*declared.Pool {
	profile := from.Get("node_provisioning_profile").Computed().List()
	var mode, defaults setting.Text
	if len(profile) > 0 {
		mode, defaults = profile[0].Get("mode").Text(), profile[0].Get("default_node_pools").Text()
	}
	if from.Kind == automaticCluster {
		mode = setting.Is("Auto")
	}
	if mode.Value != "Auto" && !mode.IsUnknown() || defaults.Value == "None" {
		return nil
	}
	pools := cloud.AutoProvisionedPools()
	for _, p := range pools {
		p.Cluster, p.Location = from.Get("name").Text(), from.Get("resource_group_name").Text()
		p.Settings.Text("kubernetes_version", from.Get("kubernetes_version").Text(), declared.Rolls|declared.Computed)
		if mode.IsUnknown() || defaults.IsUnknown() {
			mayNotExist(p)
		}
	}
	return pools
}
