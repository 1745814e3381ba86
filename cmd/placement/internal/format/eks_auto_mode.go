package format

import (
	"slices"

	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

var (
	_ = registerPools(readAutoMode, object.Terraform, "aws_eks_cluster")
	_ = registerPools(readAutoMode, "eksctl.io", "ClusterConfig")
)

// autoMode is what a cluster says of EKS Auto Mode.
type autoMode struct {
	cluster, region, version setting.Text
	enabled                  setting.Flag
	pools                    setting.Texts // of the built-in ones
}

func autoModeOf(cluster *entry) autoMode {
	if cluster.Group == object.Terraform {
		config := cluster.Block("compute_config")
		if cluster.Get("compute_config").IsUnknown() { // The provider fills the block in if it is left out.
			config = setting.Reader{}
		}
		return autoMode{
			cluster.Get("name").Text(), cluster.Get("region").Text(), cluster.Get("version").Text(),
			config.Get("enabled").Computed("false").Flag(), config.Get("node_pools").Texts(),
		}
	}
	metadata, config := cluster.Get("metadata"), cluster.Get("autoModeConfig")
	a := autoMode{
		metadata.Get("name").Text(), metadata.Get("region").Text(), metadata.Get("version").Text(),
		config.Get("enabled").Flag(), config.Get("nodePools").Texts(),
	}
	if config.Get("nodePools").IsNull() {
		a.pools = setting.Is(cloud.AutoModePools)
	}
	return a
}

func (a autoMode) mayBeOn() bool { return a.enabled.Value || a.enabled.IsUnknown() }

func readAutoMode(from *entry) (pools []*declared.Pool) {
	a := autoModeOf(from)
	for _, name := range cloud.AutoModePools {
		if !a.mayBeOn() || !a.pools.IsUnknown() && !slices.Contains(a.pools.Value, name) {
			continue
		}
		p := cloud.AutoModePool(name)
		p.Cluster, p.Location, p.Name.Secret = a.cluster, a.region, a.pools.Secret
		p.Settings.Text("version", a.version, declared.Rolls|declared.Computed)
		if a.enabled.IsUnknown() || a.pools.IsUnknown() {
			mayNotExist(p)
		}
		pools = append(pools, p)
	}
	return pools
}

// mayNotExist makes it unknown whether any pod can run on a pool.
func mayNotExist(p *declared.Pool) {
	p.Taints = append(p.Taints, declared.SplitTaint(setting.NotKnown[string]()))
	p.NotChecked = append(p.NotChecked, "whether it exists will be known only after the apply.")
}

// autoModeEnds reports whether from is on the side after a change that turns Auto Mode
// off, which ends the nodes of the cluster's own NodePools too.
func autoModeEnds(from *entry) bool {
	on := func(side object.Sides) bool {
		return slices.ContainsFunc([]object.Type{terraform("aws_eks_cluster"), {Group: "eksctl.io", Kind: "ClusterConfig"}}, func(t object.Type) bool {
			counted := map[string]bool{} // the first of a name takes the others' place
			return slices.ContainsFunc(from.all.byType[typeOnSide{t, side}], func(cluster *entry) bool {
				a := autoModeOf(cluster)
				repeated := counted[a.cluster.Value]
				counted[a.cluster.Value] = true
				return !repeated && a.mayBeOn()
			})
		})
	}
	return from.side == object.After && on(object.Before) && !on(object.After)
}
