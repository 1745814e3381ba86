package impact

// An evidence finds the pools of the nodes that the given Pods run on.
type evidence struct{ pools []Pool }

func newEvidence(before []Pool) *evidence { return &evidence{before} }

// admit returns w as its next pod will be. was is the same workload before the
// change, or nil if it is new.
func (*evidence) admit(w, _ *Workload) Workload { return *w }
