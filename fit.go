package placement

import (
	"fmt"
	"maps"
	"slices"

	"github.com/placement/placement/internal/syntax"
)

// +kubebuilder:object:generate=true

// A Node is what placement looks at in a node, or in a pool's template. A
// template usually has no name, and then a term's fields see the name "".
type Node struct {
	// Name is the node's name. A template usually has none.
	Name string `json:"name,omitempty" yaml:"name,omitempty"`

	// Labels are what pods' node selectors and node affinities test.
	Labels map[string]string `json:"labels,omitempty" yaml:"labels,omitempty"`

	// Taints keep away the pods that do not tolerate them.
	Taints Taints `json:"taints,omitempty" yaml:"taints,omitempty"`
}

// +kubebuilder:object:generate=true

// A Pod is what placement looks at in a pod. The zero value fits every node
// that has no NoSchedule or NoExecute taint.
type Pod struct {
	// Namespace is the pod's namespace.
	Namespace string `json:"namespace,omitempty" yaml:"namespace,omitempty"`

	// Name is the pod's name.
	Name string `json:"name,omitempty" yaml:"name,omitempty"`

	// NodeSelector holds labels that a node must have, with these values.
	NodeSelector map[string]string `json:"nodeSelector,omitempty" yaml:"nodeSelector,omitempty"`

	// +optional

	// Affinity holds the pod's nodeAffinity, podAffinity and podAntiAffinity.
	Affinity Affinity `json:"affinity" yaml:"affinity,omitempty"`

	// Tolerations let the pod use nodes that have matching taints.
	Tolerations Tolerations `json:"tolerations,omitempty" yaml:"tolerations,omitempty"`
}

// Fits reports whether the pod passes the scheduler's taint, node selector and
// node affinity filters on the node. It does not allocate.
//
// It does not look at resources, ports, volumes, topology spread or other
// pods, and so not at pod affinity: a pod that fits may still stay Pending.
// For the reasons why a pod does not fit, use [Pod.Explain].
func (p Pod) Fits(n Node) bool {
	for i := range n.Taints {
		if p.Tolerations.blockedBy(&n.Taints[i]) {
			return false
		}
	}
	for key, want := range p.NodeSelector {
		if value, present := n.Labels[key]; !present || value != want {
			return false
		}
	}
	return p.Affinity.Node.Matches(n)
}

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

// Matches reports whether labels satisfy every requirement, as they do if there
// are none. As in the scheduler, one that cannot be parsed is never satisfied.
func (rs Requirements) Matches(labels map[string]string) bool {
	t := Term{MatchExpressions: rs}
	return len(rs) == 0 || t.matches(&Node{Labels: labels})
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

// Explain returns a sentence for each reason why the pod does not fit the
// node, and nil exactly when [Pod.Fits] is true:
//
//	taint dedicated=gpu:NoSchedule is not tolerated
//	label zone is "c", want one of a, b
//
// Where the node affinity has several terms, each reason names its term, and
// satisfying any one term is enough. The wording may change between releases.
func (p Pod) Explain(n Node) []string {
	var reasons []string
	for _, taint := range n.Taints {
		if p.Tolerations.blockedBy(&taint) {
			reasons = append(reasons, "taint "+taint.String()+" is not tolerated")
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.NodeSelector)) {
		for _, reason := range (Requirement{key, OpIn, []string{p.NodeSelector[key]}}).explainLabel(n) {
			reasons = append(reasons, reason+" (node selector)")
		}
	}
	return append(reasons, p.Affinity.Node.explain(n)...)
}

func (a NodeAffinity) explain(n Node) (reasons []string) {
	if a.Matches(n) {
		return nil
	}
	if len(a.Required) == 0 {
		return []string{"node affinity has an empty list of terms, which allows no node"}
	}
	for i, t := range a.Required {
		for _, reason := range t.explain(n) {
			if len(a.Required) > 1 {
				reason += fmt.Sprintf(" (alternative %d of %d)", i+1, len(a.Required))
			}
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

func (t Term) explain(n Node) (reasons []string) {
	if t.isEmpty() {
		return []string{"node affinity has an empty term, which matches no node"}
	}
	for _, r := range t.MatchExpressions {
		if ps := r.unreadable(); ps != nil {
			reasons = append(reasons, r.explainUnreadable(ps))
		} else {
			reasons = append(reasons, r.explainLabel(n)...)
		}
	}
	for _, r := range t.MatchFields {
		if ps := r.fieldShape(); ps != nil {
			reasons = append(reasons, r.explainUnreadable(ps))
		} else if value := n.field(r.Key); !r.holds(value, true) {
			reasons = append(reasons, fmt.Sprintf("field %s is %s, want %s", syntax.Word(r.Key), syntax.Show(value), r.wish()))
		}
	}
	return reasons
}

func (r Requirement) explainUnreadable(ps Problems) string {
	return "requirement " + syntax.Cut(r.String()) + " matches no node: " + ps[0].Detail
}

// explainLabel returns the one reason why r does not hold, or none.
func (r Requirement) explainLabel(n Node) []string {
	value, present := n.Labels[r.Key]
	if r.holds(value, present) {
		return nil
	}
	state := "missing"
	if present {
		state = syntax.Show(value)
	}
	return []string{fmt.Sprintf("label %s is %s, want %s", syntax.Word(r.Key), state, r.wish())}
}

// wish words what a well-formed requirement asks for.
func (r Requirement) wish() string {
	switch values := abridge(r.Values, syntax.Word, ", "); {
	case r.Operator == OpExists:
		return "it set"
	case r.Operator == OpDoesNotExist:
		return "it absent"
	case r.Operator == OpGt:
		return "an integer above " + values
	case r.Operator == OpLt:
		return "an integer below " + values
	case r.Operator == OpNotIn:
		return "anything but " + values
	case len(r.Values) > 1:
		return "one of " + values
	default:
		return values
	}
}
