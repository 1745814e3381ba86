package impact

import (
	"slices"

	"github.com/placement/placement"
)

// filterTaints is the scheduler's TaintToleration.
func filterTaints(p *pod, g *nodeGroup) (s status) {
	if (len(g.Taints) > 0 || g.UnknownTaints) && g.isBefore && p.spec.running.outlives(g) {
		return s
	}
	for _, t := range p.Pod.Tolerations.Untolerated(p.unexcused(g.Taints)) {
		switch {
		case !p.isKeptOutBy(t):
		case t.Effect == placement.NoSchedule && isExtended(t.Key) && p.requests(t.Key) && !p.isJudgedByTemplate():
			s.restsOn(resourceTaint{untolerated{t}})
		case p.spec.runtimeClass != "" && !p.isJudgedByTemplate():
			s.restsOn(classTaint{untolerated{t}, unknownRuntimeClass(p.spec.runtimeClass)})
		case p.Unknown&UnknownTolerations != 0:
			s.restsOn(hiddenToleration{untolerated{t}})
		default:
			s.blockedBy(untolerated{t})
		}
	}
	if g.UnknownTaints && !p.toleratesEverything() {
		s.restsOn(unknownTaints{})
	}
	return s
}

// isJudgedByTemplate reports whether the tolerations that admission adds come too
// late: the DaemonSet controller makes no pod for a node that its template does not tolerate.
func (p *pod) isJudgedByTemplate() bool { return p.kind() == "DaemonSet" }

func (p *pod) toleratesEverything() bool {
	// Only a toleration of every key matches a taint with none.
	anyTaint := placement.Taints{{Effect: placement.NoSchedule}, {Effect: placement.NoExecute}}
	return !slices.ContainsFunc(p.Pod.Tolerations.Untolerated(anyTaint), p.isKeptOutBy)
}

// isKeptOutBy reports whether a taint matters to the pod. One that names its
// node bypasses the scheduler, and the kubelet checks only NoExecute.
func (p *pod) isKeptOutBy(t placement.Taint) bool {
	return evicts(t) || blocks(t) && (p.spec.nodeName == "" || p.isDaemon())
}

func blocks(t placement.Taint) bool { return t.Effect != placement.PreferNoSchedule }
func evicts(t placement.Taint) bool { return t.Effect == placement.NoExecute }

// isOnlyTaints reports whether taints, and nothing else, keep the pod out.
func (s status) isOnlyTaints() bool {
	return !s.possible() && !slices.ContainsFunc(s.obstacles, func(o obstacle) bool { _, isTaint := o.(untolerated); return !isTaint })
}

type untolerated struct{ taint placement.Taint }

func (u untolerated) cause() (CauseKind, string) { return CauseTaint, u.taint.String() }
func (untolerated) effect() Sentence             { return say("which %s does not tolerate", it) }

func (u untolerated) hindrance(pools Sentence) Sentence {
	return say("does not tolerate %s on %s", taintText(u.taint), pools)
}

func (u untolerated) fact(from, _ *nodeGroup) Sentence {
	if from == nil {
		return say("has the taint %s", taintText(u.taint))
	}
	return say("gains the taint %s", taintText(u.taint))
}

// A hiddenToleration is a taint that the workload may tolerate without showing it.
type hiddenToleration struct{ untolerated }

func (h hiddenToleration) detail() string         { return h.taint.String() }
func (hiddenToleration) outlasts(difference) bool { return true }

func (h hiddenToleration) advice(pools Sentence) Sentence {
	return say("is not known to tolerate %s on %s%s", taintText(h.taint), pools, advise(NeedWorkload, ""))
}

// A resourceTaint is named for a resource that the pod requests. Only some
// clusters run the admission plugin that makes the pod tolerate it.
type resourceTaint struct{ untolerated }

func (r resourceTaint) detail() string         { return r.taint.String() }
func (resourceTaint) outlasts(difference) bool { return true }

func (r resourceTaint) advice(pools Sentence) Sentence {
	return say("tolerates %s on %s only if the cluster runs ExtendedResourceToleration; add the toleration to the pod", taintText(r.taint), pools)
}

// A classTaint may be tolerated by a RuntimeClass that was not given.
type classTaint struct {
	untolerated
	unknownRuntimeClass
}

// unknownTaints are those that a group may have besides the ones that it states.
type unknownTaints struct{}

func (unknownTaints) detail() string             { return "" }
func (unknownTaints) outlasts(d difference) bool { return !d.reopened }

func (unknownTaints) advice(pools Sentence) Sentence {
	return say("may be kept out by unknown taints on %s%s", pools, advise(NeedTaints, ""))
}
