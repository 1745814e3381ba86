package impact

// A reviewed is one workload after the change.
type reviewed struct {
	now, was *Workload    // as they were given; was is nil if it is new
	t, old   *podTemplate // of now and of was; nil with no replicas
	findings []Finding    // without the workload, and shared with others
}

// addDrains adds to each workload's findings what the drains of pools do to it.
func addDrains([]reviewed, *evidence, *change) {}
