package impact

// filterAdmission covers what happens to a pod before the scheduler sees it.
func filterAdmission(p *pod, _ *nodeGroup) (s status) {
	if p.spec.classConflict != "" {
		s.blockedBy(classConflict(p.spec.classConflict))
	}
	if p.spec.runtimeClass != "" {
		s.restsOn(unknownRuntimeClass(p.spec.runtimeClass))
	}
	if p.Unknown&UnknownSelector != 0 {
		s.restsOn(unknownSelector{})
	}
	if p.spec.daemonPod {
		s.restsOn(unknownDaemonSet{})
	}
	return s
}

// A classConflict is a key to which a pod's node selector and its RuntimeClass give
// different values.
type classConflict string

func (classConflict) cause() (CauseKind, string)    { return CauseLabel, "" }
func (classConflict) fact(_, _ *nodeGroup) Sentence { return say("gets no pod") }
func (c classConflict) effect() Sentence            { return say("since %s %s", it, c.hindrance(nil)) }

func (c classConflict) hindrance(Sentence) Sentence {
	return say("is refused by admission: its node selector and its RuntimeClass disagree on %s", keyText(string(c)))
}

// An unknownRuntimeClass was not given, and may select on any label.
type unknownRuntimeClass string

func (unknownRuntimeClass) detail() string             { return "" }
func (unknownRuntimeClass) outlasts(d difference) bool { return d.keepsEveryLabel() }

func (u unknownRuntimeClass) advice(pools Sentence) Sentence {
	return say("gets a node selector and tolerations from RuntimeClass %s, which decide about %s%s", nameText(string(u)), pools, advise(NeedRuntimeClass, "; give the RuntimeClass"))
}

// An unknownDaemonSet has a node affinity that its live pod no longer shows.
type unknownDaemonSet struct{}

func (unknownDaemonSet) detail() string             { return "" }
func (unknownDaemonSet) outlasts(d difference) bool { return d.keepsEveryLabel() }

func (unknownDaemonSet) advice(pools Sentence) Sentence {
	return say("does not show the node affinity of its DaemonSet, which decides about %s%s", pools, advise(NeedDaemonSet, "; give the DaemonSet"))
}

// An unknownSelector is what a workload may ask of labels besides what it shows.
type unknownSelector struct{}

func (unknownSelector) detail() string             { return "" }
func (unknownSelector) outlasts(d difference) bool { return d.keepsEveryLabel() }

func (unknownSelector) advice(pools Sentence) Sentence {
	return say("may select labels that are not known, which decide about %s%s", pools, advise(NeedWorkload, ""))
}
