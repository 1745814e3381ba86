package impact

import (
	"cmp"
	"slices"
)

// A filter judges one pod on one node group, other pods aside. Each has a file of
// its own, with the types of its obstacles and unknowns.
type filter func(*pod, *nodeGroup) status

var filters = []filter{
	filterTaints,
	filterLabels,
	filterResources,
	filterVolumes,
	filterAdmission,
}

// A status is a filter's verdict together with its reasons. With an obstacle the
// pod is unschedulable. Otherwise it fits if every unknown turns out well, so the
// zero value fits for certain.
type status struct {
	obstacles []obstacle
	unknowns  []unknown

	// If the node affinity rests on unknown labels, terms holds the indexes of
	// the alternatives that may match.
	terms []int

	room    nodeRoom
	allowed allowance
}

// An obstacle is one reason why a pod cannot run on a node group.
type obstacle interface {
	cause() (kind CauseKind, detail string)

	// fact says how the obstacle came about, to follow "pool p". With no group
	// to come from, it says only what is so.
	fact(from, to *nodeGroup) Sentence

	// effect says why that matters, to follow the fact and a comma.
	effect() Sentence

	// hindrance says how it keeps the pod off some pools, to follow the workload's name.
	hindrance(pools Sentence) Sentence
}

// A need is an obstacle that is something a group lacks.
type need interface {
	obstacle
	needed() Sentence
}

// An unknown is a missing fact that a pod's fit rests on. Equal values are the
// same fact. One that is also an obstacle says what is in the way if it turns out badly.
type unknown interface {
	detail() string

	// outlasts reports whether the fact is the same for a group's counterpart.
	outlasts(difference) bool

	// advice says what is missing and how to supply it, to follow the workload's name.
	advice(pools Sentence) Sentence
}

// runFilters returns the verdict of all the filters, with every reason.
func runFilters(p *pod, g *nodeGroup) (s status) {
	for _, f := range filters {
		s.add(f(p, g))
	}
	return s
}

// runUntilBlocked is runFilters for a caller that needs no list of obstacles.
func runUntilBlocked(p *pod, g *nodeGroup) (s status) {
	for _, f := range filters {
		if s.add(f(p, g)); !s.possible() {
			break
		}
	}
	return s
}

func (s *status) add(other status) {
	if s.obstacles == nil {
		s.obstacles = other.obstacles
	} else {
		s.obstacles = append(s.obstacles, other.obstacles...)
	}
	if other.terms != nil {
		s.terms = append(s.terms, other.terms...)
	}
	for _, u := range other.unknowns {
		s.restsOn(u)
	}
	if other.room.most > 0 {
		s.room.narrow(other.room)
	}
	if other.allowed.most > 0 {
		s.allowed = other.allowed
	}
}

// perNode returns how many replicas fit on one node, their own rules aside.
func (s status) perNode() span {
	return span{cmp.Or(s.room.least, unlimited), cmp.Or(s.room.most, unlimited)}.atMost(exactly(unlimited))
}

func (s *status) blockedBy(o obstacle) { s.obstacles = append(s.obstacles, o) }

func (s *status) restsOn(u unknown) {
	if !slices.Contains(s.unknowns, u) {
		s.unknowns = append(s.unknowns, u)
	}
}

func (s status) possible() bool { return len(s.obstacles) == 0 }
func (s status) certain() bool  { return s.possible() && len(s.unknowns) == 0 }

// covers reports whether s holds whenever old does, whatever the unknown facts
// are. They are the statuses on a group's counterpart and on the group.
func (s status) covers(old status, d difference) bool {
	lostTerm := func(term int) bool { _, kept := slices.BinarySearch(s.terms, term); return !kept }
	return old.possible() && s.possible() && s.unknownsSince(old, d) == nil && (s.terms == nil || !slices.ContainsFunc(old.terms, lostTerm))
}

// unknownsSince returns the unknowns that may turn out otherwise than they did for old.
func (s status) unknownsSince(old status, d difference) []unknown {
	return those(s.unknowns, func(u unknown) bool { return !old.restedOn(u) || !u.outlasts(d) })
}

// restedOn reports whether a fit was as much in doubt as u puts it.
func (s status) restedOn(u unknown) bool {
	switch u := u.(type) {
	case unknownClaim: // one that an edit adds gets its volume where the pod goes
		return true
	case scantResource:
		return slices.ContainsFunc(s.unknowns, func(other unknown) bool { old, is := other.(scantResource); return is && u.isNoWorseThan(old) })
	}
	return slices.Contains(s.unknowns, u)
}

// withoutClaims returns s as it would be if every volume were within reach.
func (s status) withoutClaims() status {
	s.unknowns = those(s.unknowns, func(u unknown) bool { _, is := u.(unknownClaim); return !is })
	return s
}

// mayRunOn reports whether the pod may fit some of the groups.
func (p *pod) mayRunOn(groups ...*nodeGroup) bool {
	return slices.ContainsFunc(groups, func(g *nodeGroup) bool {
		for _, f := range filters {
			if len(f(p, g).obstacles) > 0 {
				return false
			}
		}
		return true
	})
}

// mayRunOn reports whether some replica may fit some of the groups.
func (t *podTemplate) mayRunOn(groups ...*nodeGroup) bool {
	return slices.ContainsFunc(t.pods, func(p *pod) bool { return p.mayRunOn(groups...) })
}
