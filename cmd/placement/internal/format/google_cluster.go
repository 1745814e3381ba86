package format

import (
	"path"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/platform"
)

const (
	gkeClusterType = "google_container_cluster"
	gkePoolType    = "google_container_node_pool"
	gkeDefaultPool = "default-pool"
)

var _ = registerPools(readGKE, object.Terraform, gkeClusterType, gkePoolType)

// A gkeCluster is what its pools need to know of a cluster, on one side.
type gkeCluster struct {
	name, location setting.Text
	entry          *entry         // nil if it is not in the plan
	zones          setting.Texts  // of a pool that names none
	metadataMode   setting.Text   // of a pool that sets none
	maxPods        setting.Number // likewise
}

func readGKE(from *entry) (pools []*declared.Pool) {
	if from.Kind == gkeClusterType && from.Get("enable_autopilot").Flag().Value {
		from.note("The pools of " + from.Resource.Address + ", which GKE Autopilot makes to suit each pod.")
	}
	var earlier []gkePool
	if e := from.earlier(); e != nil {
		earlier = gkePools(e)
	}
	for _, p := range gkePools(from) {
		i := slices.IndexFunc(earlier, func(was gkePool) bool { return from.Kind == gkePoolType || was.Name.Same(p.Name) })
		if from.side == object.Before {
			p = p.asItRuns()
		} else if p.spec.GPUTaint = p.hasPlainSibling(); i >= 0 {
			p = p.following(earlier[i].asItRuns())
		}
		if p.Spec = p.spec; from.Get("deletion_policy").Text().Value == "PREVENT" && from.side == object.Before && (from.Resource.Replaced || from.later() == nil) {
			p.Undeletable = &declared.Problem{What: "deletion_policy", Detail: "it is PREVENT, so the provider refuses to delete the pool"}
		}
		pools = append(pools, &p.Pool)
	}
	return pools
}

// gkePools returns the pool of a resource, or those that only a cluster lists.
func gkePools(from *entry) (pools []gkePool) {
	if from.Kind == gkePoolType {
		return []gkePool{newGKEPool(from, from.Reader, from.Block("node_config"), gkeClusterOf(from))}
	}
	if from.Get("enable_autopilot").Flag().Value {
		return nil
	}
	return slices.DeleteFunc(listedPools(from), func(p gkePool) bool {
		return p.Name.Value == gkeDefaultPool && from.Get("remove_default_node_pool").Flag().Value || hasOwnResource(from, p)
	})
}

// hasOwnResource reports whether another resource declares a pool that a cluster lists.
// The list goes on to show those after they are deleted or replaced.
func hasOwnResource(cluster *entry, p gkePool) bool {
	declares := func(e *entry) bool {
		return !e.Resource.IsData && e.Get("name").Text().Same(p.Name) && gkeClusterOf(e).name.Same(p.Cluster)
	}
	kind := terraform(gkePoolType)
	return p.Name.Has() && (cluster.find(kind, declares) != nil || first(cluster.all.byType[typeOnSide{kind, object.Before}], declares) != nil)
}

func listedPools(from *entry) (pools []gkePool) {
	cluster, list, earlier := newGKECluster(from), from.Get("node_pool"), from.earlier()
	if list.IsUnknown() && (from.Resource.Replaced || earlier == nil) {
		// With no node_pool block, the cluster's own settings make one pool.
		return []gkePool{newGKEPool(from, from.Reader, from.Block("node_config"), cluster)}
	}
	if list.IsUnknown() {
		list = earlier.Get("node_pool")
	}
	for _, v := range list.List() {
		config := v.Block("node_config")
		// The cluster's own node_config is that of its default pool, and the list lags behind it.
		if v.Get("name").Text().Value == gkeDefaultPool && earlier != nil && !from.Get("node_config").Digest().Same(earlier.Get("node_config").Digest()) {
			config = from.Block("node_config")
		}
		p := newGKEPool(from, v, config, cluster)
		if p.Name.Value == gkeDefaultPool {
			p.Settings.Text("node_version", from.Get("node_version").Text(), declared.Rolls|declared.Computed)
		}
		pools = append(pools, p)
	}
	return pools
}

// gkeClusterOf finds the cluster of a pool, which names it by its name or its id.
func gkeClusterOf(from *entry) gkeCluster {
	id := from.Get("cluster").Text()
	c := gkeCluster{name: setting.Map(id, path.Base), location: from.Get("location").Text()}
	if _, rest, found := strings.Cut(id.Value, "/locations/"); found {
		location, _, _ := strings.Cut(rest, "/")
		c.location = setting.Derived(location, id.Mark)
	}
	found := from.find(terraform(gkeClusterType), func(e *entry) bool {
		return e.Get("name").Text().Same(c.name) && (!c.location.Has() || e.Get("location").Text().Same(c.location))
	})
	if id.IsUnknown() {
		found = from.referredTo(terraform(gkeClusterType))
	}
	if found != nil {
		known := newGKECluster(found)
		known.name.Secret, known.location.Secret = known.name.Secret || c.name.Secret, known.location.Secret || c.location.Secret
		return known
	}
	if !c.location.Has() {
		c.location = from.Get("location").Old().Text()
	}
	if old := from.Get("node_locations").Old().Texts(); cloud.IsGKEZone(c.location.Value) {
		c.zones = setting.List(c.location)
	} else if len(old.Value) == 3 {
		c.zones = setting.Map(old, order.Set) // what a regional cluster has by default
	}
	return c
}

func newGKECluster(e *entry) gkeCluster {
	c := gkeCluster{
		name: e.Get("name").Text(), location: e.Get("location").Computed().Text(), entry: e,
		zones: e.Get("node_locations").Computed().Texts(), metadataMode: setting.Is("GCE_METADATA"),
		maxPods: positive(e.Get("default_max_pods_per_node").Computed("110")),
	}
	if cloud.IsGKEZone(c.location.Value) {
		c.zones = setting.Derived(append(c.zones.Value, c.location.Value), c.zones.Mark, c.location.Mark)
	}
	c.zones = setting.Map(c.zones, order.Set)
	if !e.Get("workload_identity_config").Computed().IsEmpty() {
		c.metadataMode = setting.Is("GKE_METADATA")
	}
	return c
}

// asItRuns adds the taints that the configuration does not show. effective_taints has
// them all before the change, but is stale after an update.
func (p gkePool) asItRuns() gkePool {
	effective := p.config.Get("effective_taints")
	if p.spec.GPUTaint = p.hasPlainSibling(); !effective.IsNull() && p.spec.GPU.Type.Has() {
		p.spec.GPUTaint = setting.Is(false)
	}
	p.spec.TaintsSeen = !effective.IsNull()
	known := slices.Clone(p.Taints)
	for _, added := range p.spec.Describe(&p.Pool, declared.Needs{}).Added {
		known = append(known, added.Taint)
	}
	for _, t := range readAPITaints(effective, platform.GKE) {
		isIt := func(other declared.Taint) bool { return other.Plain() == t.Plain() }
		switch {
		case slices.ContainsFunc(p.Taints, isIt):
		case t.Plain() == cloud.GKEGPUTaint && p.spec.HasGPU():
			p.spec.GPUTaint = setting.Is(true)
		case !slices.ContainsFunc(known, isIt):
			p.spec.Undeclared = append(p.spec.Undeclared, t)
		}
	}
	return p
}

// following adds what a pool keeps from before the change, and the plan does not show.
func (p gkePool) following(was gkePool) gkePool {
	replaced := p.from.Resource.Replaced
	if !replaced {
		p.spec.Undeclared, p.spec.TaintsSeen = was.spec.Undeclared, was.spec.TaintsSeen && p.spec.MachineType.Same(was.spec.MachineType)
	}
	if was.spec.HasGPU() && (!replaced || p.spec.GPUTaint.IsUnknown()) || !was.spec.HasGPU() && !p.spec.HasGPU() {
		p.spec.GPUTaint = was.spec.GPUTaint
	}
	// † A pool that has its cluster's zones moves when those change.
	if p.cluster.entry != nil && p.cluster.zones.Has() && was.spec.Zones.Same(was.cluster.zones) && p.spec.Zones.Same(was.cluster.zones) {
		p.spec.Zones = p.cluster.zones
	}
	return p
}

// hasPlainSibling says whether the cluster of a pool with GPUs has one with none.
func (p gkePool) hasPlainSibling() setting.Flag {
	if !p.spec.HasGPU() {
		return setting.Flag{}
	}
	for _, e := range slices.Concat(p.from.others(terraform(gkePoolType)), p.from.others(terraform(gkeClusterType))) {
		if !e.Resource.IsData && slices.ContainsFunc(gkePools(e), func(other gkePool) bool { return other.Cluster.Same(p.Cluster) && !other.spec.HasGPU() }) {
			return setting.Is(true)
		}
	}
	if p.cluster.entry == nil || p.cluster.entry.Resource.IsData {
		return setting.NotKnown[bool]()
	}
	return setting.Is(false)
}
