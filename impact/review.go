package impact

// A Cluster is one side of a change.
type Cluster struct {
	Pools     []Pool
	Workloads []Workload
	Partial   bool // there may be other pools
}

// Compare returns what a change does to the workloads.
func Compare(before, after Cluster) ([]Finding, error) {
	return Review(after.Workloads, before.Pools, after.Pools)
}

// Review returns what changing the pools from before to after does to the
// workloads: the worst outcome first, then by namespace, name, kind and pool.
// Give it every pool on both sides, including those that do not change.
//
// Invalid pools give [placement.Problems], with paths such as
// "after[1].taints[0].effect". A workload whose node affinity and volumes make
// too many alternatives together gives [placement.ErrTooLarge].
func Review(ws []Workload, before, after []Pool) ([]Finding, error) {
	if err := append(poolProblems("before", before), poolProblems("after", after)...).Err(); err != nil {
		return nil, err
	}
	templates, templateOf, err := readTemplates(ws)
	if err != nil {
		return nil, err
	}
	c := pair(before, after, readingOf(templates))

	connect(templates)
	for _, t := range templates {
		t.setConstraints()
		markLosses(t, c)
	}
	for _, t := range templates {
		t.findings = findingsOf(t, c)
		addFixes(t, c)
	}
	markCrowded(templates, c)
	return report(ws, templateOf), nil
}
