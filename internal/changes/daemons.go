package changes

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
)

// missed returns the remaining pools that a DaemonSet left, and the new ones that it selects
// and misses if it ran on every pool, or if its own are all deleted and only a taint is in the way.
// Doubted are the new ones that it does not select, if it ran on every pool or now runs on none.
func (c *Change) missed(w *subject) (missed, doubted []string) {
	was, now := c.RanBefore[w.Name], c.RanAfter[w.Name]
	if len(was.Pools) == 0 {
		return nil, nil
	}
	everywhere := len(was.Pools) == len(c.Before)
	homeless := !slices.ContainsFunc(c.After, func(p Pool) bool { return slices.Contains(was.Pools, p.Name) })
	runsOn := func(p Pool) bool { return c.Simulate([]Pool{p})[w.Name].Count() > 0 }
	for _, p := range c.After {
		isNew := !slices.ContainsFunc(c.Before, func(old Pool) bool { return old.Name == p.Name })
		untainted := p
		untainted.Taints = nil
		switch {
		case slices.Contains(now.Pools, p.Name):
		case isNew && !w.selects(p):
			if (everywhere || len(now.Pools) == 0) && !slices.ContainsFunc(withEachOS(p), runsOn) {
				doubted = append(doubted, p.Name)
			}
		case slices.Contains(was.Pools, p.Name) || everywhere || homeless && isNew && runsOn(untainted):
			missed = append(missed, p.Name)
		}
	}
	slices.Sort(missed)
	slices.Sort(doubted)
	return missed, doubted
}

// selects reports whether the node selector and affinity match a node of the pool.
func (s *subject) selects(p Pool) bool {
	pod := placement.PodFromCoreV1(&corev1.Pod{Spec: s.Spec.Template.Spec})
	return slices.ContainsFunc(Nodes("node", []Pool{p}), func(n corev1.Node) bool { return pod.Fits(placement.Node{Labels: n.Labels}) })
}

// withEachOS returns the pool with each operating system that a selector can tell apart, and with none.
func withEachOS(p Pool) (pools []Pool) {
	for _, os := range []string{"linux", "windows", "other", ""} {
		p.System = maps.Clone(p.System)
		if p.System[corev1.LabelOSStable] = os; os == "" {
			delete(p.System, corev1.LabelOSStable)
		}
		pools = append(pools, p)
	}
	return pools
}
