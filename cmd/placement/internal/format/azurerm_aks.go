package format

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/cmd/placement/internal/words"
)

const aksClusterType = "azurerm_kubernetes_cluster"

var _ = registerPools(readAKS, object.Terraform, aksClusterType, "azurerm_kubernetes_cluster_node_pool")

// rotates is the role of the attributes for which the provider makes a temporary pool,
// deletes this one and makes it again.
const rotates = declared.Recreates

func readAKS(from *entry) []*declared.Pool {
	p, v := aksPool(from)
	if p == nil {
		return nil
	}
	if earlier := from.earlier(); earlier != nil && !from.Resource.Created && v.Get("temporary_name_for_rotation").IsEmpty() {
		var names []string
		if was, _ := aksPool(earlier); was != nil {
			for _, e := range p.Settings.EditsFrom(was.Settings) {
				if e.Role&rotates != 0 && !e.Value.IsUnknown() {
					names = append(names, e.Name)
				}
			}
		}
		if names != nil {
			p.Problems = append(p.Problems, declared.Problem{
				What: "temporary_name_for_rotation", Detail: "it must be set, since a change of " + words.List(names) + " makes the provider rotate the pool",
			})
		}
	}
	return []*declared.Pool{p}
}

// aksPool reads a pool, or a cluster's default pool, and also returns its block.
func aksPool(from *entry) (*declared.Pool, setting.Reader) {
	v, cluster, mode := from.Block("default_node_pool"), from, setting.Is("System")
	p := &declared.Pool{}
	if from.Kind != aksClusterType {
		v, mode = from.Reader, from.Get("mode").TextOr("User")
		cluster = aksClusterOf(from, p)
	}
	if v.IsNull() {
		return nil, v
	}
	var a cloud.AKSPool
	var parent setting.Reader
	if cluster != nil {
		parent = cluster.Reader
		p.Cluster, p.Location, a.Region = parent.Get("name").Text(), setting.Map(parent.Get("resource_group_name").Text(), strings.ToLower), parent.Get("location").Text()
	}
	readComputedLabels(p, from, v.Get("node_labels"))
	for _, entry := range v.Get("node_taints").List() {
		p.Taints = append(p.Taints, declared.SplitTaint(entry.Text()))
	}

	s := &p.Settings
	p.Name, a.Mode = s.Text("name", v.Get("name").Text(), rotates), s.Text("mode", mode, 0)
	// The provider fills in this default itself, so an unknown priority is a reference.
	a.Priority = s.Text("priority", v.Get("priority").Text().Or("Regular"), declared.Machine)
	a.VMSize = s.Text("vm_size", v.Get("vm_size").Computed().Text(), rotates|declared.Machine)
	a.OSType = s.Text("os_type", v.Get("os_type").TextOr("Linux"), declared.Machine)
	if a.OSSKU = v.Get("os_sku").Computed().Text(); a.OSType.Value == "Linux" {
		a.OSSKU = s.Text("os_sku", v.Get("os_sku").TextOr("Ubuntu"), declared.Rolls|declared.Machine)
	}
	a.OnlyCriticalAddons = v.Get("only_critical_addons_enabled").Flag()
	s.Text("only_critical_addons_enabled", v.Get("only_critical_addons_enabled").Text().Or("false"), rotates)
	if a.Zones = v.Get("zones").Texts(); a.Region.Has() && !a.Zones.IsUnknown() {
		s.Texts("zones", a.Zones, rotates|declared.Subnets|declared.Quiet)
	} else {
		s.Texts("zones", a.Zones, rotates|declared.Subnets)
	}
	aksNodes(&a, s, v, parent)

	size := v.Get("node_count")
	if a.FixedSize = !v.Get("auto_scaling_enabled").Flag().Value && !v.Get("enable_auto_scaling").Flag().Value; !a.FixedSize { // its name before azurerm 4
		size = v.Get("max_count")
	}
	a.MaxNodes = size.Number().Else(setting.NotKnown[int]())
	a.DrainMinutes = v.Block("upgrade_settings").Get("drain_timeout_in_minutes").Number()
	p.Spec = a
	return p, v
}

// aksNodes reads what bears on the room in a node, and all else that makes new ones.
func aksNodes(a *cloud.AKSPool, s *declared.Settings, v, cluster setting.Reader) {
	a.Version = s.Text("orchestrator_version", v.Get("orchestrator_version").Text(), declared.Rolls|declared.Computed|declared.Minor)
	if !a.Version.Has() { // a new pool has the cluster's
		a.Version = cluster.Get("kubernetes_version").Text()
	}
	a.MaxPods, a.DiskGiB = positive(v.Get("max_pods").Computed("0")), positive(v.Get("os_disk_size_gb").Computed("0"))
	s.Text("max_pods", setting.Map(a.MaxPods, strconv.Itoa), rotates|declared.Computed)
	s.Text("os_disk_size_gb", setting.Map(a.DiskGiB, strconv.Itoa), rotates|declared.Computed)
	if network := cluster.Block("network_profile"); a.MaxPods.IsAbsent() {
		switch {
		case strings.EqualFold(network.Get("network_plugin_mode").Text().Value, "overlay"):
			a.MaxPods = a.MaxPods.Or(250)
		case network.Get("network_plugin").Text().Value == "kubenet" || v.Get("pod_subnet_id").Text().Has():
			a.MaxPods = a.MaxPods.Or(110)
		}
	}
	a.TemporaryFS, a.SplitsGPUs = v.Get("kubelet_disk_type").Text().Value == "Temporary", !v.Get("gpu_instance").IsEmpty()
	for _, field := range []string{"os_disk_type", "kubelet_disk_type"} {
		s.Text(field, v.Get(field).Text(), rotates|declared.Computed)
	}
	for _, field := range []string{"fips_enabled", "host_encryption_enabled", "node_public_ip_enabled", "ultra_ssd_enabled"} {
		s.Text(field, v.Get(field).Text().Or("false"), rotates|declared.Expected)
	}
	for _, field := range []string{"kubelet_config", "linux_os_config", "pod_subnet_id", "vnet_subnet_id", "snapshot_id"} {
		s.Text(field, v.Get(field).Digest(), rotates|declared.Digest|declared.Expected)
	}
}

// aksClusterOf finds a pool's cluster. If the plan lacks it, p gets what its id says.
func aksClusterOf(from *entry, p *declared.Pool) *entry {
	id := from.Get("kubernetes_cluster_id").Text()
	if id.IsUnknown() {
		return from.referredTo(terraform(aksClusterType))
	}
	p.Cluster = setting.Map(id, path.Base)
	p.Location = setting.Map(id, func(id string) string {
		parts := strings.Split(strings.ToLower(id), "/")
		if i := slices.Index(parts, "resourcegroups"); i >= 0 && i+1 < len(parts) {
			return parts[i+1]
		}
		return ""
	})
	return from.find(terraform(aksClusterType), func(c *entry) bool { return strings.EqualFold(c.Get("id").Text().Value, id.Value) })
}
