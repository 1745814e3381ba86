package plan

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/words"
)

var (
	readTypes = []string{"aws_eks_node_group", "google_container_node_pool", "azurerm_kubernetes_cluster_node_pool"}

	looksLikePool = regexp.MustCompile(`(node_?(pool|group|template)s?|(machine|worker|agent)_?pool|fargate_profile|^aws_autoscaling_group|` +
		`ocean_.*(launch_spec|aws|gke|aks|aks_np)|^kubernetes_node_taint|^placement_node_taints)(_v\d+)?$`)
	holdsPods = regexp.MustCompile(`^(helm_release|kubernetes_(deployment|stateful_set|daemon_?set|replication_controller|job|cron_job|pod)(_v\d+)?)$`)
)

// noteUnread says what a plan may do to pools besides what is read.
func noteUnread(p *plan, set *pool.Set) {
	for _, kind := range slices.Sorted(maps.Keys(p.byType)) {
		if found := addresses(p.managed(kind)); found != nil && looksLikePool.MatchString(kind) && !slices.Contains(readTypes, kind) {
			set.NotChecked = append(set.NotChecked, fmt.Sprintf("%d %s, which may make or change nodes and %s not read: %s.",
				len(found), kind, words.Pick(len(found), "is", "are"), words.Some(found)))
		}
	}
	for _, kind := range []string{"aws_eks_cluster", gkeClusterType, aksClusterType} {
		for _, r := range p.managed(kind) {
			if r.replaced {
				set.NotChecked = append(set.NotChecked, "The plan replaces the cluster "+r.address+". That destroys all its pools and workloads, even those that the plan leaves unchanged.")
			}
		}
	}
	var deferred []string
	for _, d := range p.deferred {
		if d != nil && d.ResourceChange != nil {
			deferred = append(deferred, d.ResourceChange.Address)
		}
	}
	if deferred != nil {
		set.NotChecked = append(set.NotChecked, "The changes that the plan defers: "+words.Some(deferred)+".")
	}
}

// noteWorkloads says that a plan's workloads are not read: these manifests, and
// the resources that hold pods.
func noteWorkloads(p *plan, manifests []string, set *pool.Set) {
	for _, r := range p.resources {
		if !r.isData && !r.values[after].IsNull() && holdsPods.MatchString(r.kind) {
			manifests = append(manifests, r.address)
		}
	}
	if manifests != nil {
		set.NotChecked = append(set.NotChecked, "Workloads and charts in the plan: "+words.Some(manifests)+". Give their manifests, or --live.")
	}
}

func addresses(resources []*resource) (found []string) {
	for _, r := range resources {
		found = append(found, r.address)
	}
	return found
}
