package placement

import (
	"fmt"
	"slices"

	"github.com/placement/placement/internal/shape"
)

// A Term is one alternative of a [NodeAffinity]: a node matches it if all its
// requirements hold. The zero Term is valid and matches no node.
type Term struct {
	MatchExpressions Requirements `json:"matchExpressions,omitempty" yaml:"matchExpressions,omitempty"` // on labels
	MatchFields      Requirements `json:"matchFields,omitempty" yaml:"matchFields,omitempty"`           // on metadata.name
}

// A Preference adds its weight, 1 to 100, to the nodes that match its term.
type Preference struct {
	Weight int32 `json:"weight" yaml:"weight"`
	Term   Term  `json:"preference" yaml:"preference"`
}

// A NodeAffinity says which nodes a pod may use and which it prefers. The zero
// value allows every node. In JSON and YAML it has core/v1's shape.
type NodeAffinity struct {
	// Required holds alternatives. Nil allows every node; an empty list that
	// is not nil is invalid and allows none.
	Required  []Term
	Preferred []Preference
}

// A Selector picks pods or namespaces by their labels. The zero value picks
// them all.
type Selector struct {
	MatchLabels      map[string]string `json:"matchLabels,omitempty" yaml:"matchLabels,omitempty"`
	MatchExpressions Requirements      `json:"matchExpressions,omitempty" yaml:"matchExpressions,omitempty"`
}

// A PodTerm picks the pods to be near or away from. Near means on a node with
// the same value of the label TopologyKey. An empty selector picks everything. A
// nil LabelSelector picks no pod; a nil NamespaceSelector with no Namespaces
// means the pod's own namespace.
type PodTerm struct {
	TopologyKey       string    `json:"topologyKey" yaml:"topologyKey"`
	LabelSelector     *Selector `json:"labelSelector,omitempty" yaml:"labelSelector,omitempty"`
	NamespaceSelector *Selector `json:"namespaceSelector,omitempty" yaml:"namespaceSelector,omitempty"`
	Namespaces        []string  `json:"namespaces,omitempty" yaml:"namespaces,omitempty"`
	MatchLabelKeys    []string  `json:"matchLabelKeys,omitempty" yaml:"matchLabelKeys,omitempty"`
	MismatchLabelKeys []string  `json:"mismatchLabelKeys,omitempty" yaml:"mismatchLabelKeys,omitempty"`
}

// A PodPreference is a [PodTerm] with a weight from 1 to 100.
type PodPreference struct {
	Weight int32   `json:"weight" yaml:"weight"`
	Term   PodTerm `json:"podAffinityTerm" yaml:"podAffinityTerm"`
}

// A PodAffinity places a pod relative to others. Unlike node terms, all its
// required terms must hold. The zero value asks for nothing. To validate, print
// or compare one, put it in an [Affinity].
type PodAffinity struct {
	Required  []PodTerm       `json:"requiredDuringSchedulingIgnoredDuringExecution,omitempty" yaml:"requiredDuringSchedulingIgnoredDuringExecution,omitempty"`
	Preferred []PodPreference `json:"preferredDuringSchedulingIgnoredDuringExecution,omitempty" yaml:"preferredDuringSchedulingIgnoredDuringExecution,omitempty"`
}

// An Affinity is all of a pod's affinity. The zero value allows every node.
// In JSON and YAML it has core/v1's shape.
type Affinity struct {
	Node    NodeAffinity
	Pod     PodAffinity
	PodAnti PodAffinity
}

// The names that core/v1 gives to the two halves of an affinity.
const (
	requiredField  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferredField = "preferredDuringSchedulingIgnoredDuringExecution"
)

func (t Term) isEmpty() bool {
	return len(t.MatchExpressions) == 0 && len(t.MatchFields) == 0
}

// IsZero reports whether a asks for nothing. It keeps YAML's omitempty from
// dropping an empty Required, which allows no node.
func (a NodeAffinity) IsZero() bool {
	return a.Required == nil && len(a.Preferred) == 0
}

// IsZero reports whether a has no terms.
func (a PodAffinity) IsZero() bool {
	return len(a.Required) == 0 && len(a.Preferred) == 0
}

// IsZero reports whether a asks for nothing.
func (a Affinity) IsZero() bool {
	return a.Node.IsZero() && a.Pod.IsZero() && a.PodAnti.IsZero()
}

// And returns the affinity that allows the nodes that both a and other allow,
// with the preferences of both. Terms are alternatives, so each of a's is
// paired with each of other's; appending them would allow more nodes, not
// fewer. It returns [ErrTooLarge] if there would be more than 10,000 pairs.
func (a NodeAffinity) And(other NodeAffinity) (NodeAffinity, error) {
	var out NodeAffinity
	switch {
	case a.Required == nil:
		out.Required = mapSlice(other.Required, Term.clone)
	case other.Required == nil:
		out.Required = mapSlice(a.Required, Term.clone)
	default:
		// An empty term matches nothing, but would vanish into its partner.
		notEmpty := func(t Term) bool { return !t.isEmpty() }
		left, right := filter(a.Required, notEmpty), filter(other.Required, notEmpty)
		if len(right) > 0 && len(left) > shape.MaxEntries/len(right) {
			return NodeAffinity{}, fmt.Errorf("%w: %d terms paired with %d make more than %d", ErrTooLarge, len(left), len(right), shape.MaxEntries)
		}
		for _, l := range left {
			for _, r := range right {
				pair := Term{slices.Concat(l.MatchExpressions, r.MatchExpressions), slices.Concat(l.MatchFields, r.MatchFields)}
				out.Required = append(out.Required, pair.clone())
			}
		}
		if out.Required == nil {
			out.Required = []Term{{}} // the valid way to allow no node
		}
	}
	out.Preferred = mapSlice(slices.Concat(a.Preferred, other.Preferred), Preference.clone)
	return out, nil
}
