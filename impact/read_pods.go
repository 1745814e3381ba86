package impact

// running is what the given Pods and budgets show of a workload.
type running struct{}

// text is equal for workloads that a drain treats alike.
func (running) text() string { return "" }
