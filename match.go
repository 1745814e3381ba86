package placement

import (
	"slices"

	"github.com/placement/placement/internal/syntax"
)

// Matches reports whether a allows the node: Required is nil, or one of its
// terms matches. As in the scheduler, a term that is empty or cannot be parsed
// matches nothing, while the other terms still count. It does not allocate.
func (a NodeAffinity) Matches(n Node) bool {
	for i := range a.Required {
		if a.Required[i].matches(&n) {
			return true
		}
	}
	return a.Required == nil
}

// Score returns the sum of the weights of the preferences that match the node.
func (a NodeAffinity) Score(n Node) int {
	score := 0
	for i := range a.Preferred {
		if p := &a.Preferred[i]; p.Term.matches(&n) {
			score += int(p.Weight)
		}
	}
	return score
}

func (t *Term) matches(n *Node) bool {
	for i := range t.MatchExpressions {
		r := &t.MatchExpressions[i]
		if value, present := n.Labels[r.Key]; !r.holds(value, present) {
			return false
		}
	}
	for i := range t.MatchFields {
		if r := &t.MatchFields[i]; !r.holds(n.field(r.Key), true) {
			return false
		}
	}
	// Syntax comes last: most terms have failed by now, more cheaply.
	return !t.isEmpty() && t.isReadable()
}

// holds reports whether a label or field with this value satisfies r.
func (r *Requirement) holds(value string, present bool) bool {
	switch r.Operator {
	case OpIn:
		return present && slices.Contains(r.Values, value)
	case OpNotIn:
		return !present || !slices.Contains(r.Values, value)
	case OpExists:
		return present
	case OpDoesNotExist:
		return !present
	default:
		bound, isBound := r.bound()
		have, isNumber := syntax.Int(value)
		return isBound && isNumber && r.Operator.compare(have, bound)
	}
}

// bound returns the integer that r compares with, if it has one.
func (r *Requirement) bound() (int64, bool) {
	if len(r.Values) != 1 {
		return 0, false
	}
	return syntax.Int(r.Values[0])
}

// isReadable reports whether the scheduler can parse t, given that all its
// requirements hold. It is [Term.unreadable] without the allocations.
func (t *Term) isReadable() bool {
	for i := range t.MatchExpressions {
		r := &t.MatchExpressions[i]
		if !r.hasRightCount() || !syntax.IsKey(r.Key) {
			return false
		}
		for _, value := range r.Values {
			if !syntax.IsValue(value) {
				return false
			}
		}
	}
	for i := range t.MatchFields {
		if r := &t.MatchFields[i]; !r.Operator.takesSet() || len(r.Values) != 1 {
			return false
		}
	}
	return true
}

// field returns a field of the node. To the scheduler an unknown one is "".
func (n *Node) field(key string) string {
	if key == nameField {
		return n.Name
	}
	return ""
}
