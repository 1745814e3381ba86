package impact

// running is what the given Pods and budgets show of a workload.
type running struct {
	os string // its spec.os.name
}

// text is equal for workloads that a drain treats alike.
func (running) text() string { return "" }

// outlives reports whether a Pod runs on a group from before the change, though the
// group's taints keep new pods out.
func (running) outlives(*nodeGroup) bool { return false }

// daemonOn reports whether a DaemonSet runs on a pool before the change, if its Pods show that.
func (running) daemonOn(string) (runs, known bool) { return false, false }
