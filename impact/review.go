package impact

import "slices"

// A Cluster is one side of a change.
type Cluster struct {
	Pools     []Pool
	Workloads []Workload

	// Partial says that there may be other pools. A new workload whose labels match no
	// pool is then [Unsure] and not [Stranded], and so is an edited one that requires a
	// key that no pool has on either side.
	Partial bool
}

// Compare returns what a change of pools, of workloads or of both does to the
// workloads that are there after it: the worst outcome first, then by namespace,
// name, kind and pool. Give it every pool and workload on both sides, including
// those that do not change. With nothing before, it says what does not fit.
//
// Workloads are paired by kind, namespace, name and [Origin.Part]; among namesakes,
// equal ones first and then by [Origin.File]. An edited one is judged by what it could
// run before against what it can run now, and must have room for any replicas that it
// gains. A new one gets only findings that are certain.
//
// Invalid pools give [placement.Problems], with paths such as
// "after[1].taints[0].effect". A workload whose node affinity and volumes make
// too many alternatives together gives [placement.ErrTooLarge].
func Compare(before, after Cluster) ([]Finding, error) {
	if err := append(poolProblems("before", before.Pools), poolProblems("after", after.Pools)...).Err(); err != nil {
		return nil, err
	}
	e := newEvidence(before.Pools)
	ws, err := pairWorkloads(before.Workloads, after.Workloads, e)
	if err != nil {
		return nil, err
	}
	c := pair(before.Pools, after.Pools, ws)
	c.partial, c.isCheck = before.Partial || after.Partial, len(before.Pools)+len(before.Workloads) == 0

	for _, t := range ws.after {
		markLosses(t, c)
	}
	for _, t := range ws.after {
		t.findings = findingsOf(t, c)
		addFixes(t, c)
	}
	markCrowded(ws, c)
	for i, w := range ws.all {
		if w.t != nil {
			ws.all[i].findings = w.t.findings
		}
	}
	addDrains(ws.all, e, c)
	return report(slices.DeleteFunc(ws.all, func(w reviewed) bool { return len(w.findings) == 0 })), nil
}

// Review is [Compare] for a change of pools alone.
func Review(ws []Workload, before, after []Pool) ([]Finding, error) {
	return Compare(Cluster{Pools: before, Workloads: ws}, Cluster{Pools: after, Workloads: ws})
}
