package placement

import (
	"math"
	"time"

	"github.com/placement/placement/internal/syntax"
)

// Untolerated returns the taints, of every effect, that no toleration matches,
// or nil. [OpGt] and [OpLt] match as they do with their feature gate on: Gt
// tolerates a greater value, both being integers with no leading zero or '+'.
func (ts Tolerations) Untolerated(taints Taints) Taints {
	var out Taints
	for i, taint := range taints {
		if ts.first(&taints[i]) == nil {
			out = append(out, taint)
		}
	}
	return out
}

// EvictAfter reports whether a running pod with these tolerations is evicted
// from a node that gets the taints, and how long after. Only [NoExecute] taints
// evict. The time is never negative, and saturates rather than overflows.
func (ts Tolerations) EvictAfter(taints Taints) (after time.Duration, evicted bool) {
	seconds := int64(math.MaxInt64)
	for i := range taints {
		if taints[i].Effect != NoExecute {
			continue
		}
		t := ts.first(&taints[i])
		if t == nil {
			return 0, true
		}
		if t.Seconds != nil {
			seconds, evicted = min(seconds, max(*t.Seconds, 0)), true
		}
	}
	switch {
	case !evicted:
		return 0, false
	case seconds > int64(math.MaxInt64/time.Second):
		return math.MaxInt64, true
	}
	return time.Duration(seconds) * time.Second, true
}

// blockedBy reports whether the taint keeps the scheduler from placing a pod.
func (ts Tolerations) blockedBy(taint *Taint) bool {
	return (taint.Effect == NoSchedule || taint.Effect == NoExecute) && ts.first(taint) == nil
}

// first returns the first toleration that matches the taint, or nil.
func (ts Tolerations) first(taint *Taint) *Toleration {
	for i := range ts {
		if ts[i].tolerates(taint) {
			return &ts[i]
		}
	}
	return nil
}

func (t *Toleration) tolerates(taint *Taint) bool {
	if t.Effect != "" && t.Effect != taint.Effect || t.Key != "" && t.Key != taint.Key {
		return false
	}
	switch op := t.operator(); op {
	case OpEqual:
		return t.Value == taint.Value
	case OpExists:
		return true
	default:
		have, isNumber := syntax.CanonicalInt(taint.Value)
		bound, isBound := syntax.CanonicalInt(t.Value)
		return isNumber && isBound && op.compare(have, bound)
	}
}
