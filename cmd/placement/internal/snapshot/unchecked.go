package snapshot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
)

// Describe names a workload, as in "Deployment shop/web".
func (p *Pair) Describe(w impact.Workload) string {
	if p.TraitsOf(w).Secret.Name {
		return w.Kind + " " + setting.HiddenText
	}
	return w.Kind + " " + strings.TrimPrefix(w.Pod.Namespace+"/"+w.Pod.Name, "/")
}

// idleWorkloads names the workloads that have no replicas now, and may have some
// later. A Job or Pod that has finished will not, and nor will an old ReplicaSet.
func (p *Pair) idleWorkloads() []string {
	var idle []string
	for _, w := range p.After {
		if w.Replicas == 0 && !slices.Contains([]string{"Job", "Pod", "ReplicaSet"}, w.Kind) {
			idle = append(idle, p.Describe(w))
		}
	}
	if idle == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s with no replicas: %s.", words.Count(len(idle), "workload"), words.Some(idle))}
}

// podlessKinds names the custom resources in which no pods were found, though their
// operators may make some. The rarest come first, since a cluster has many routes and
// certificates and few databases.
func podlessKinds(counts map[string]int) []string {
	if len(counts) == 0 {
		return nil
	}
	kinds := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(kinds, func(a, b string) int { return counts[a] - counts[b] })
	return []string{fmt.Sprintf("%s of custom resource with no pods in sight: %s. If an operator makes pods for one, --live shows them.",
		words.Count(len(kinds), "kind"), words.Some(kinds))}
}
