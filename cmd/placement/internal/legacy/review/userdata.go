package review

import (
	"maps"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/wellknown"
)

// The same user data adds the same labels and taints, whatever they are. But package
// impact takes what is unknown of a pool to differ as soon as anything else does. So a
// second review, in which that user data suits every workload, finds out which Unsure
// findings rest on nothing else.

// ifUserDataSuits returns the groups of a pool whose user data stays the same and is
// all that is unknown of it, as if that added no taint and whatever label is needed.
func (c *change) ifUserDataSuits(n needs) (before, after []impact.Pool, ok bool) {
	if len(c.before) == 0 || len(c.after) == 0 || c.shrinks() || c.After.Opaque != c.Before.Opaque || c.After.Opaque == "" || c.After.Opaque == pool.Unknown {
		return nil, nil, false
	}
	suited := *c
	suited.Before, suited.After = c.Before.Clone(), c.After.Clone()
	suited.Before.Opaque, suited.After.Opaque = "", ""
	before, after = suited.groups(suited.Before, n), suited.groups(suited.After, n)
	for _, groups := range [][]impact.Pool{before, after} {
		for i, g := range groups {
			if g.UnknownTaints || len(g.UnknownLabels) > 0 {
				return nil, nil, false
			}
			for _, key := range slices.Sorted(maps.Keys(n.values)) {
				anyOrNone := placement.Requirement{Key: key, Operator: placement.OpNotIn, Values: []string{pool.NewName}}
				if pool.Stated(g, key) == nil && !wellknown.IsFilledIn(key) && anyOrNone.Validate() == nil {
					groups[i].Requirements = append(groups[i].Requirements, anyOrNone)
				}
			}
		}
	}
	return before, after, true
}

// withoutSameUserData drops each Unsure that rests only on user data that does not change.
func (ps *Pools) withoutSameUserData(findings []impact.Finding) ([]impact.Finding, error) {
	// With any other cause, the workload loses something and the user data may decide.
	suspect := func(f impact.Finding) bool {
		return f.Outcome == impact.Unsure && !slices.ContainsFunc(f.Causes, func(c impact.Cause) bool {
			return c.Pool != "" && !ps.sameUserData[c.Pool] || c.Kind != impact.CauseUnknown && c.Kind != impact.CauseNodes
		})
	}
	if len(ps.sameUserData) == 0 || !slices.ContainsFunc(findings, suspect) {
		return findings, nil
	}
	again, err := impact.Review(ps.cluster.Workloads, ps.suited.Before, ps.suited.After)
	subject := func(f impact.Finding) [4]string {
		return [4]string{f.Workload.Kind, f.Workload.Pod.Namespace, f.Workload.Pod.Name, f.Pool}
	}
	stands := map[[4]string]bool{}
	for _, f := range again {
		stands[subject(f)] = stands[subject(f)] || f.Outcome != impact.Evicted
	}
	return slices.DeleteFunc(findings, func(f impact.Finding) bool { return suspect(f) && !stands[subject(f)] }), err
}
