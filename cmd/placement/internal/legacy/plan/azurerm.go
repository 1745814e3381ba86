package plan

import (
	"cmp"
	"path"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/legacy/cloud"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/legacy/tree"
)

const aksClusterType = "azurerm_kubernetes_cluster"

func readAKS(p *plan, set *pool.Set) {
	clusters := p.managed(aksClusterType)
	set.Changes = append(set.Changes, changesOf(clusters, func(r *resource, s side) *pool.Pool {
		cluster := r.values[s]
		if cluster.Block("default_node_pool").IsNull() {
			return nil
		}
		a := inCluster(cluster)
		a.Mode = "System"
		return aksPool(a, cluster.Block("default_node_pool"), r.address)
	})...)
	set.Changes = append(set.Changes, changesOf(p.managed("azurerm_kubernetes_cluster_node_pool"), func(r *resource, s side) *pool.Pool {
		a := aksClusterOf(p, r, s)
		a.Mode = r.values[s].Get("mode").TextOr("User")
		return aksPool(a, r.values[s], r.address)
	})...)

	for _, r := range clusters {
		if r.latest().Block("node_provisioning_profile").Get("mode").Text() == "Auto" {
			set.NotChecked = append(set.NotChecked, "The pools of node auto-provisioning in "+r.address+". Give its NodePools, or --live.")
		}
	}
}

// inCluster returns a pool with the settings that it takes from its cluster.
func inCluster(cluster tree.Value) (a cloud.AKSPool) {
	a.Cluster, a.ResourceGroup = cluster.Get("name").Text(), cluster.Get("resource_group_name").Text()
	a.Location = cluster.Get("location").Text()
	return a
}

func aksClusterOf(p *plan, r *resource, s side) (a cloud.AKSPool) {
	id := r.values[s].Get("kubernetes_cluster_id").Text()
	cluster := p.find(aksClusterType, s, func(v tree.Value) bool { return strings.EqualFold(v.Get("id").Text(), id) })
	if id == pool.Unknown {
		cluster = p.referredTo(aksClusterType, r)
	}
	if cluster != nil {
		return inCluster(cluster.values[s])
	}
	_, rest, _ := strings.Cut(strings.ToLower(id), "/resourcegroups/")
	a.ResourceGroup, _, _ = strings.Cut(rest, "/")
	a.Cluster = path.Base(id)
	return a
}

func aksPool(a cloud.AKSPool, v tree.Value, source string) *pool.Pool {
	var r tree.Reader
	var notes []string
	a.Name = r.Setting("name", v.Get("name").Text())
	a.Labels, notes = readLabels(&r, v.Get("node_labels"))
	a.Taints = r.TaintTexts(v.Get("node_taints"))
	r.Setting("mode", a.Mode)
	// The provider fills in this default itself, so an unknown priority is a reference.
	a.Priority = r.Setting("priority", cmp.Or(v.Get("priority").Text(), "Regular"))
	a.VMSize = r.Setting("vm_size", v.Get("vm_size").Unset().Text())
	a.OSType = r.Setting("os_type", v.Get("os_type").TextOr("Linux"))
	if a.OSSKU = v.Get("os_sku").Unset().Text(); a.OSType == "Linux" {
		a.OSSKU = r.Setting("os_sku", v.Get("os_sku").TextOr("Ubuntu"))
	}
	a.OnlyCriticalAddons = r.Flag(v, "only_critical_addons_enabled")
	if a.Zones = v.Get("zones").Texts(); !pool.IsKnown(a.Location) || a.Zones == nil {
		r.Settings("zones", a.Zones)
	}

	size := v.Get("node_count")
	if v.Get("auto_scaling_enabled").Bool() || v.Get("enable_auto_scaling").Bool() { // its name before azurerm 4
		size = v.Get("max_count")
	}
	a.MaxNodes = size.Size(pool.UnknownSize)

	p := a.Pool()
	p.NotChecked = append(p.NotChecked, notes...)
	return r.Finish(p, source, v)
}
