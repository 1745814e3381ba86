package cloud

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/internal/stated"
	"github.com/placement/placement/internal/wellknown"
)

// Drifts implements declared.Drifter. Karpenter replaces a node that no longer meets
// the requirements, and leaves the others alone.
func (np NodePool) Drifts(before *declared.Pool) (some, all bool) {
	old, ok := before.Spec.(NodePool)
	if !ok {
		return false, false
	}
	was, possible := old.required(before)
	if !possible {
		return false, false
	}
	now, c := np.asked(), catalog{Provider: old.Class.Provider}
	some = slices.ContainsFunc(now.UnknownLabels, func(key string) bool { return !leavesOpen(was, key) })
	machines := allowedBy(was, slices.Concat(labelledMachines(c.Provider), c.named(was.Values)))
	for _, key := range now.Keys() {
		had, allowed := stated.Set(was.Stated(key)), stated.Set(now.Stated(key))
		undecided := len(machines) == 0 || slices.ContainsFunc(machines, func(m choice) bool { return m.Labels[key] == "" && !slices.Contains(m.Lacks, key) })
		some, all = some || undecided && !had.Within(allowed), all || !had.Meets(allowed)
	}
	kept := allowedBy(now, machines)
	all = all || len(machines) > 0 && len(kept) == 0
	return some || all || len(kept) < len(machines), all
}

// Keeps implements declared.Drifter.
func (np NodePool) Keeps(n *corev1.Node) bool {
	now := np.asked()
	// A Node that was trimmed may lack a label that the real one has, but not one that its type lacks.
	var ofType map[string]string
	if t, listed := np.Class.Provider.Cloud().Lookup(n.Labels[corev1.LabelInstanceTypeStable]); listed {
		ofType = np.Class.Provider.Labels(t)
	}
	return !slices.ContainsFunc(now.Requirements, func(r placement.Requirement) bool {
		_, has := n.Labels[r.Key]
		return (has || ofType[r.Key] == machine.Absent || !wellknown.IsFilledIn(r.Key)) && !(placement.Requirements{r}).Matches(n.Labels)
	})
}
