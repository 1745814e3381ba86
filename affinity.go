package placement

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

// String returns "{zone in (a),!spot}", then " fields {metadata.name in (n1)}"
// if t has any.
func (t Term) String() string {
	return t.text(asWritten)
}

func (t Term) isEmpty() bool {
	return len(t.MatchExpressions) == 0 && len(t.MatchFields) == 0
}

// String returns "{app=web,tier in (a)}": labels in key order, then
// expressions.
func (s Selector) String() string {
	return s.text(asWritten)
}

// String returns "per zone pods {app=web}", then the other fields that are set.
func (t PodTerm) String() string {
	return t.text(asWritten)
}

// IsZero reports whether a asks for nothing. It keeps YAML's omitempty from
// dropping an empty Required, which allows no node.
func (a NodeAffinity) IsZero() bool {
	return a.Required == nil && len(a.Preferred) == 0
}

// String returns "require {zone in (a)} or {gpu}; prefer 50 {!spot}".
func (a NodeAffinity) String() string {
	return Affinity{Node: a}.String()
}

// Keeper is [Affinity.Keeper] for node affinity alone.
func (a NodeAffinity) Keeper() string {
	return Affinity{Node: a}.Keeper()
}

// Hash returns the SHA-256 of Keeper in lower-case hex.
func (a NodeAffinity) Hash() string {
	return Affinity{Node: a}.Hash()
}

// Equal reports whether a and other have the same Keeper.
func (a NodeAffinity) Equal(other NodeAffinity) bool {
	return a.Keeper() == other.Keeper()
}

// IsZero reports whether a has no terms.
func (a PodAffinity) IsZero() bool {
	return len(a.Required) == 0 && len(a.Preferred) == 0
}

// IsZero reports whether a asks for nothing.
func (a Affinity) IsZero() bool {
	return a.Node.IsZero() && a.Pod.IsZero() && a.PodAnti.IsZero()
}

// String returns the clauses of a in order, such as
// "require {gpu}; anti-pod prefer 10 per zone pods {app=web}".
func (a Affinity) String() string {
	return a.text(asWritten)
}

// Keeper returns String with every list sorted, and without the repeats that
// mean nothing. It is empty for the zero value. The format is frozen.
func (a Affinity) Keeper() string {
	return a.text(canonical)
}

// Hash returns the SHA-256 of Keeper in lower-case hex.
func (a Affinity) Hash() string {
	return hash([]byte(a.Keeper()))
}

// Equal reports whether a and other have the same Keeper. That compares
// structure and not logic: the label app=web is not "app in (web)".
func (a Affinity) Equal(other Affinity) bool {
	return a.Keeper() == other.Keeper()
}
