package impact

import (
	"math"
	"slices"
	"time"

	"github.com/placement/placement"
)

// evictions returns an Evicted for each pool that has one.
func evictions(t *podTemplate, c *change) (findings []Finding) {
	for _, pool := range c.pools {
		updates := evicting(t, pool)
		if updates == nil {
			continue
		}
		var x explanation
		earliest := time.Duration(math.MaxInt64)
		for _, u := range updates {
			after, _ := evictAfter(t, u.to.Taints)
			earliest = min(earliest, after)
			for _, taint := range u.gained {
				if after, evicted := evictAfter(t, placement.Taints{taint}); evicted {
					x.addObstacle(eviction{untolerated{taint}, after}, u.from, u.to)
				}
			}
		}
		f := x.finding(Evicted, pool.name)
		f.After = earliest
		findings = append(findings, f)
	}
	return findings
}

// evicting returns the updates of a pool that evict pods of t.
func evicting(t *podTemplate, pool *poolChange) []update {
	return those(pool.updates, func(u update) bool {
		_, evicted := evictAfter(t, u.gained)
		return evicted && t.mayRunOn(u.from)
	})
}

// evictAfter is [placement.Tolerations.EvictAfter] for a template's pods. The
// DaemonSet controller deletes a pod at once if the template does not tolerate a
// taint, whatever its RuntimeClass adds.
func evictAfter(t *podTemplate, taints placement.Taints) (after time.Duration, evicted bool) {
	own, taints := t.Pod.Tolerations, t.unexcused(taints)
	if t.spec.classTolerations == nil || slices.ContainsFunc(own.Untolerated(taints), evicts) {
		return own.EvictAfter(taints)
	}
	return withClassTolerations(own, t.spec.classTolerations).EvictAfter(taints)
}

// An eviction is a taint that a running pod does not outlast.
type eviction struct {
	untolerated
	after time.Duration
}

func (e eviction) effect() Sentence {
	if e.after == 0 {
		return say("which evicts %s at once", it)
	}
	return say("which %s tolerates for only %s", it, numberText("", e.after.String()))
}
