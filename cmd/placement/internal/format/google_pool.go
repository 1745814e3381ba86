package format

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/platform"
)

// A gkePool is a pool as its own block has it, with no regard for the others.
type gkePool struct {
	declared.Pool
	spec    cloud.GKEPool
	from    *entry
	config  setting.Reader // its node_config
	cluster gkeCluster
}

// newGKEPool reads a pool's block, which for a new cluster's default pool is the cluster.
func newGKEPool(from *entry, v, config setting.Reader, cluster gkeCluster) gkePool {
	p := gkePool{from: from, config: config, cluster: cluster}
	k, s := &p.spec, &p.Settings
	p.Name, p.Prefix, p.Cluster, p.Location = v.Get("name").Text(), v.Get("name_prefix").Text(), cluster.name, cluster.location
	k.Zones = setting.Map(v.Get("node_locations").Computed(strings.Join(cluster.zones.Value, ",")).Texts(), order.Set).Else(cluster.zones)
	if from.Kind == gkeClusterType && !v.Get("node_pool").IsNull() {
		p.Name, k.Zones = setting.Is(gkeDefaultPool), cluster.zones
	}
	readComputedLabels(&p.Pool, from, config.Get("labels"))
	// The provider computes none of these, so they are unknown for being unset only
	// if all of node_config is.
	plain := func(field string) setting.Reader {
		if config.IsUnknown() {
			return config.Get(field).Computed("false", "0")
		}
		return config.Get(field)
	}
	p.Taints = readAPITaints(plain("taint"), platform.GKE)
	k.MaxNodes, k.PerZone = gkeSize(from, v)
	s.Texts("node_locations", k.Zones, declared.Subnets|declared.Quiet)

	k.MachineType = s.Text("machine_type", config.Get("machine_type").TextOr("e2-medium"), declared.Rolls|declared.Machine)
	k.ImageType = s.Text("image_type", setting.Map(config.Get("image_type").TextOr("cos_containerd"), strings.ToLower), declared.Rolls|declared.Machine)
	k.GPU = gkeGPU(s, config)
	k.Provisioning = setting.Is("standard")
	for _, field := range []string{"flex_start", "preemptible", "spot"} {
		name, flag := k.Provisioning.Value, plain(field).Flag()
		if flag.Value {
			name = strings.ReplaceAll(field, "_", "-")
		}
		k.Provisioning = setting.Derived(name, k.Provisioning.Mark, flag.Mark)
	}
	s.Text("provisioning", k.Provisioning, 0)
	k.MetadataMode = config.Block("workload_metadata_config").Get("mode").Computed(cluster.metadataMode.Value).Text().Else(cluster.metadataMode)
	sandbox := plain("sandbox_config").First()
	k.GVisor = setting.Map(sandbox.Get("sandbox_type").Computed().Text().Else(sandbox.Get("type").Computed().Text()), func(t string) bool { return strings.EqualFold(t, "gvisor") })
	k.NoArchTaint = config.Block("taint_config").Get("architecture_taint_behavior").Text().Value == "NONE"
	k.TPUTopology = v.Block("placement_policy").Get("tpu_topology").Text()
	k.Queued = v.Block("queued_provisioning").Get("enabled").Flag()
	k.Private = v.Block("network_config").Get("enable_private_nodes").Flag()
	k.LocalSSDs = setting.Map(positive(plain("ephemeral_storage_local_ssd_config").First().Get("local_ssd_count")), func(int) bool { return true })
	k.ThreadsPerCore = positive(plain("advanced_machine_features").First().Get("threads_per_core"))
	gkeNodes(&p, v)

	drain := v.Block("node_drain_config")
	k.RespectsBudgets = drain.Get("respect_pdb_during_node_pool_deletion").Flag().Value
	timeout := drain.Get("pdb_timeout_duration").Text()
	if wait, err := time.ParseDuration(timeout.Value); err == nil && wait > 0 {
		k.BudgetSeconds = setting.Derived(int64(wait.Seconds()), timeout.Mark)
	}
	s.Text("name", p.Name, declared.Recreates)
	return p
}

// gkeNodes reads what bears on the room in a node, and all else that makes new ones.
func gkeNodes(p *gkePool, v setting.Reader) {
	const role = declared.Rolls | declared.Computed
	k, s, config := &p.spec, &p.Settings, p.config
	k.Version = s.Text("version", v.Get("version").Text(), role)

	// A newer block says the same as two older attributes, and the one that is not edited lags behind.
	boot := config.Block("boot_disk")
	k.DiskType = config.Get("disk_type").Computed("pd-balanced").Text()
	k.DiskGiB = positive(config.Get("disk_size_gb").Computed("100", "0"))
	if earlier := p.from.earlier(); k.DiskGiB.IsAbsent() || earlier != nil && !boot.Digest().Same(earlier.Block("node_config", "boot_disk").Digest()) && p.from.Kind == gkePoolType {
		if size := positive(boot.Get("size_gb")); size.Has() {
			k.DiskGiB = size
		}
		if kind := boot.Get("disk_type").Text(); kind.Has() {
			k.DiskType = kind
		}
	}
	s.Text("disk_type", k.DiskType, role)
	s.Text("disk_size_gb", setting.Map(k.DiskGiB, strconv.Itoa), role)

	k.MaxPods = positive(v.Get("max_pods_per_node").Computed("110", "0", strconv.Itoa(p.cluster.maxPods.Value))).Else(p.cluster.maxPods)
	s.Text("max_pods_per_node", setting.Map(k.MaxPods, strconv.Itoa), declared.Computed)

	k.ImageStreaming, k.Confidential = config.Block("gcfs_config").Get("enabled").Flag(), config.Block("confidential_nodes").Get("enabled").Flag()
	pages := config.Block("linux_node_config", "hugepages_config")
	small, large := pages.Get("hugepage_size_2m").Number(), pages.Get("hugepage_size_1g").Number()
	k.HugePagesMiB = setting.Derived(2*small.Value+1024*large.Value, small.Mark, large.Mark)
	for _, field := range []string{"gcfs_config", "gvnic", "kubelet_config", "linux_node_config", "confidential_nodes", "storage_pools"} {
		s.Text(field, config.Get(field).Digest(), role|declared.Digest)
	}
}

func gkeSize(from *entry, v setting.Reader) (most setting.Number, perZone bool) {
	if scaling := v.Block("autoscaling"); !scaling.IsNull() {
		if total := positive(scaling.Get("total_max_node_count")); !total.IsAbsent() {
			return total, false
		}
		return scaling.Get("max_node_count").Number().Or(0), true
	}
	count := v.Get("node_count")
	if count.IsNull() || count.IsUnknown() && from.Resource.Created {
		count = v.Get("initial_node_count")
	}
	return count.Number().Else(setting.NotKnown[int]()), true
}

func gkeGPU(s *declared.Settings, config setting.Reader) (gpu cloud.GPU) {
	accelerators := config.Get("guest_accelerator").Computed()
	// The API lists the GPUs that are built in, so the old value was the default.
	if accelerators.IsUnknown() && cloud.HasBuiltInGPU(config.Get("machine_type").Old().Text().Value) {
		return gpu
	}
	var shown setting.Text
	for _, a := range accelerators.List() {
		count := positive(a.Get("count"))
		if count.IsAbsent() { // how modules turn the block off
			continue
		}
		sharing := a.Get("gpu_sharing_config").Computed().First()
		gpu = cloud.GPU{
			Type: a.Get("type").Text(), Count: count, Partition: a.Get("gpu_partition_size").Text(),
			Sharing: sharing.Get("gpu_sharing_strategy").Text(), Clients: positive(sharing.Get("max_shared_clients_per_gpu")),
			Driver: s.Text("gpu_driver_version", a.Block("gpu_driver_installation_config").Get("gpu_driver_version").Computed().Text(), declared.Machine),
		}
		if shown = gpu.Type; count.Has() {
			shown = setting.Derived(fmt.Sprint(count.Value, " x ", gpu.Type.Value), gpu.Type.Mark, count.Mark)
		}
	}
	s.Text("guest_accelerator", shown, declared.Machine)
	return gpu
}
