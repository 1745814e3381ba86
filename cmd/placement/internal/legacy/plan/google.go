package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/legacy/cloud"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/legacy/tree"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/platform"
)

const (
	gkeClusterType = "google_container_cluster"
	gkeDefaultPool = "default-pool"
)

// A gkeCluster is what its pools need to know of a cluster, on one side.
type gkeCluster struct {
	name, location string
	resource       *resource // nil if it is not in the plan
	zones          []string  // of a pool that names none; nil if they are not known
	metadataMode   string    // of a pool that sets none
}

// A gkePool is a pool on one side, until its cluster's other pools are known too.
type gkePool struct {
	cloud.GKEPool
	reader  tree.Reader
	source  string
	value   tree.Value
	config  tree.Value // its node_config
	cluster gkeCluster
	notes   []string
}

// A gkeChange is one pool on both sides.
type gkeChange struct {
	pools    [2]*gkePool
	replaced bool
}

// A gkeID names a pool that a cluster may list on a side.
type gkeID struct {
	cluster, name string
	side          side
}

func readGKE(p *plan, set *pool.Set) {
	var changes []gkeChange
	declared := map[gkeID]bool{}
	resources := p.managed("google_container_node_pool")
	for _, r := range resources {
		c := gkeChange{replaced: r.replaced}
		for _, s := range sides {
			if v := r.values[s]; !v.IsNull() {
				c.pools[s] = newGKEPool(v, v.Block("node_config"), gkeClusterOf(p, r, s), r.address)
				cluster, name := c.pools[s].Cluster, c.pools[s].Name
				declared[gkeID{cluster, name, s}], declared[gkeID{cluster, name, after}] = pool.IsKnown(name), pool.IsKnown(name)
			}
		}
		changes = append(changes, c)
	}
	for _, r := range p.managed(gkeClusterType) {
		if v := r.latest(); v.Get("enable_autopilot").Bool() {
			set.NotChecked = append(set.NotChecked, "The pools of "+r.address+", which GKE Autopilot makes to suit each pod.")
			continue
		} else if v.Block("cluster_autoscaling").Get("enabled").Bool() {
			set.NotChecked = append(set.NotChecked, "The pools that node auto-provisioning may create in "+r.address+".")
		}
		changes = append(changes, inlinePools(r, declared)...)
	}
	for _, c := range changes {
		c.followCluster()
		c.settleTaints(changes)
	}

	of := map[*resource]gkeChange{}
	for i, r := range resources {
		of[r] = changes[i]
	}
	set.Changes = append(set.Changes, changesOf(resources, func(r *resource, s side) *pool.Pool { return of[r].pools[s].finish() })...)
	for _, c := range changes[len(resources):] {
		set.Changes = append(set.Changes, pool.Change{Before: c.pools[before].finish(), After: c.pools[after].finish(), Replaced: c.replaced})
	}
}

// gkeClusterOf finds the cluster of a pool, which names it by its name or its id.
func gkeClusterOf(p *plan, r *resource, s side) gkeCluster {
	v := r.values[s]
	id := v.Get("cluster").Text()
	c := gkeCluster{name: path.Base(id), location: v.Get("location").Text()}
	if _, rest, found := strings.Cut(id, "/locations/"); found {
		c.location, _, _ = strings.Cut(rest, "/")
	}
	found := p.find(gkeClusterType, s, func(v tree.Value) bool {
		return v.Get("name").Text() == c.name && (!pool.IsKnown(c.location) || v.Get("location").Text() == c.location)
	})
	if id == pool.Unknown {
		found = p.referredTo(gkeClusterType, r)
	}
	if found != nil {
		return newGKECluster(found, s)
	}
	if !pool.IsKnown(c.location) {
		c.location = v.Get("location").Old().Text()
	}
	if cloud.IsGKEZone(c.location) {
		c.zones = []string{c.location}
	} else if old := v.Get("node_locations").Old().Texts(); len(old) == 3 {
		c.zones = old // what a regional cluster has by default
	}
	return c
}

func newGKECluster(r *resource, s side) gkeCluster {
	v := r.values[s]
	c := gkeCluster{name: v.Get("name").Text(), location: v.Get("location").Unset().Text(), resource: r}
	c.zones = v.Get("node_locations").Unset().Texts()
	if cloud.IsGKEZone(c.location) {
		c.zones = append(c.zones, c.location)
	}
	c.zones, c.metadataMode = order.Set(c.zones), "GCE_METADATA"
	if !v.Get("workload_identity_config").Unset().IsEmpty() {
		c.metadataMode = "GKE_METADATA"
	}
	return c
}

// inlinePools returns the pools that only a cluster lists. It also lists those that
// other resources declare, and goes on doing so after they are deleted or replaced.
func inlinePools(r *resource, declared map[gkeID]bool) (changes []gkeChange) {
	named := map[string]int{}
	for _, s := range sides {
		for _, p := range listedPools(r, s) {
			removed := p.Name == gkeDefaultPool && r.values[s].Get("remove_default_node_pool").Bool()
			if removed || declared[gkeID{p.Cluster, p.Name, s}] {
				continue
			}
			i, found := named[p.Name]
			if !found || p.Name == pool.Unknown {
				i, changes = len(changes), append(changes, gkeChange{replaced: r.replaced})
			}
			changes[i].pools[s], named[p.Name] = p, i
		}
	}
	return changes
}

func listedPools(r *resource, s side) (pools []*gkePool) {
	v, cluster := r.values[s], newGKECluster(r, s)
	list := v.Get("node_pool")
	if list.IsUnknown() && (r.replaced || r.values[before].IsNull()) {
		// With no node_pool block, the cluster's own settings make one pool.
		p := newGKEPool(v, v.Block("node_config"), cluster, r.address)
		p.Name, p.Zones = gkeDefaultPool, cluster.zones
		return []*gkePool{p}
	}
	if list.IsUnknown() {
		list = r.values[before].Get("node_pool")
	}
	for _, entry := range list.List() {
		config := entry.Block("node_config")
		// The cluster's own node_config is that of its default pool, and the list lags behind it.
		if entry.Get("name").Text() == gkeDefaultPool && s == after && !r.values[before].IsNull() && !v.Get("node_config").Equal(r.values[before].Get("node_config")) {
			config = v.Block("node_config")
		}
		pools = append(pools, newGKEPool(entry, config, cluster, r.address))
	}
	return pools
}

func newGKEPool(v, config tree.Value, cluster gkeCluster, source string) *gkePool {
	p := &gkePool{source: source, value: v, config: config, cluster: cluster}
	r := &p.reader
	p.Name, p.Cluster, p.Location = v.Get("name").Text(), cluster.name, cluster.location
	p.Labels, p.notes = readLabels(r, config.Get("labels"))
	// The provider computes none of these, so they are unknown for being unset only
	// if all of node_config is.
	plain := func(field string) tree.Value {
		if config.IsUnknown() {
			return config.Get(field).Unset("false")
		}
		return config.Get(field)
	}
	p.Taints = r.Taints(plain("taint"), platform.GKE.EffectOf)

	if p.Zones = v.Get("node_locations").Unset(strings.Join(cluster.zones, ",")).Texts(); p.Zones == nil {
		p.Zones = cluster.zones
	}
	p.MaxNodes, p.PerZone = gkeSize(v)

	p.MachineType = r.Setting("machine_type", config.Get("machine_type").TextOr("e2-medium"))
	p.ImageType = r.Setting("image_type", strings.ToLower(config.Get("image_type").TextOr("cos_containerd")))
	p.GPU = gkeGPU(r, config)
	p.Provisioning = "standard"
	for _, field := range []string{"flex_start", "preemptible", "spot"} {
		if flag := plain(field); flag.IsUnknown() {
			p.Provisioning = pool.Unknown
		} else if flag.Bool() {
			p.Provisioning = strings.ReplaceAll(field, "_", "-")
		}
	}
	r.Setting("provisioning", p.Provisioning)
	p.MetadataMode = config.Block("workload_metadata_config").Get("mode").TextOr(cluster.metadataMode)
	sandbox := config.Block("sandbox_config")
	p.GVisor = strings.EqualFold(cmp.Or(sandbox.Get("sandbox_type").Unset().Text(), sandbox.Get("type").Text()), "gvisor")
	p.NoArchTaint = config.Block("taint_config").Get("architecture_taint_behavior").Text() == "NONE"
	p.TPUTopology = v.Block("placement_policy").Get("tpu_topology").Text()
	p.Queued = v.Block("queued_provisioning").Get("enabled").Bool()
	return p
}

func gkeSize(v tree.Value) (most int, perZone bool) {
	if scaling := v.Block("autoscaling"); !scaling.IsNull() {
		if total := scaling.Get("total_max_node_count").Size(0); total != 0 {
			return total, false
		}
		return scaling.Get("max_node_count").Size(0), true
	}
	count := v.Get("node_count")
	if count.IsNull() || count.IsUnknown() && count.IsCreated() {
		count = v.Get("initial_node_count")
	}
	return count.Size(pool.UnknownSize), true
}

func gkeGPU(r *tree.Reader, config tree.Value) (gpu cloud.GPU) {
	accelerators := config.Get("guest_accelerator").Unset()
	// The API lists the GPUs that are built in, so the old value was the default.
	if accelerators.IsUnknown() && cloud.HasBuiltInGPU(config.Get("machine_type").Old().Text()) {
		return gpu
	}
	shown := ""
	for _, a := range accelerators.List() {
		count := a.Get("count").Size(0)
		if count == 0 { // how modules turn the block off
			continue
		}
		gpu.Type = a.Get("type").Text()
		gpu.Driver = r.Setting("gpu_driver_version", a.Block("gpu_driver_installation_config").Get("gpu_driver_version").Unset().Text())
		if shown = gpu.Type; count > 0 {
			shown = fmt.Sprint(count, " x ", gpu.Type)
		}
		if a.Get("gpu_partition_size").IsEmpty() && a.Get("gpu_sharing_config").Unset().IsEmpty() {
			gpu.Count = max(count, 0)
		}
	}
	r.Setting("guest_accelerator", shown)
	return gpu
}

// followCluster moves a pool that has its cluster's zones when those change, which
// GKE does and the plan does not show.
func (c gkeChange) followCluster() {
	was, now := c.pools[before], c.pools[after]
	if was != nil && now != nil && now.cluster.resource != nil && len(now.cluster.zones) > 0 &&
		slices.Equal(order.Set(was.Zones), was.cluster.zones) && slices.Equal(order.Set(now.Zones), was.cluster.zones) {
		now.Zones = now.cluster.zones
	}
}

// settleTaints decides on the taints that the configuration does not show.
// effective_taints has them all before the change, but is stale after an update.
func (c gkeChange) settleTaints(all []gkeChange) {
	was, now := c.pools[before], c.pools[after]
	if was != nil {
		was.GPUTaint = was.hasPlainSibling(all, before)
		effective := was.config.Get("effective_taints")
		if !effective.IsNull() && was.GPU.Type != "" {
			was.GPUTaint = cloud.No
		}
		for _, t := range was.reader.Taints(effective, platform.GKE.EffectOf).Without(was.Taints...) {
			if t == cloud.GKEGPUTaint && was.HasGPU() {
				was.GPUTaint = cloud.Yes
			} else if !slices.ContainsFunc(was.Pool().Added, func(a pool.AddedTaint) bool { return a.Taint == t }) {
				was.Undeclared = append(was.Undeclared, t)
			}
		}
	}
	if now == nil {
		return
	}
	now.GPUTaint = now.hasPlainSibling(all, after)
	if was != nil && !c.replaced {
		now.Undeclared = was.Undeclared
	}
	if was != nil && was.HasGPU() && (!c.replaced || now.GPUTaint == cloud.Maybe) {
		now.GPUTaint = was.GPUTaint
	}
}

// hasPlainSibling says whether p's cluster has a pool with no GPU.
func (p *gkePool) hasPlainSibling(all []gkeChange, s side) cloud.Answer {
	for _, c := range all {
		if other := c.pools[s]; other != nil && other.Cluster == p.Cluster && !other.HasGPU() {
			return cloud.Yes
		}
	}
	if p.cluster.resource == nil || p.cluster.resource.isData {
		return cloud.Maybe
	}
	return cloud.No
}

func (p *gkePool) finish() *pool.Pool {
	if p == nil {
		return nil
	}
	p.reader.Setting("name", p.Name)
	made := p.Pool()
	made.Prefix = p.value.Get("name_prefix").Text()
	made.NotChecked = append(made.NotChecked, p.notes...)
	return p.reader.Finish(made, p.source, p.value)
}
