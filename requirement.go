package placement

// A Requirement is one condition on a label, such as "zone in (a,b)". The zero
// value is invalid. Compare with Equal.
type Requirement struct {
	Key      string   `json:"key" yaml:"key"`
	Operator Operator `json:"operator" yaml:"operator"`
	Values   []string `json:"values,omitempty" yaml:"values,omitempty"`
}

// Requirements is a list of conditions that must all hold.
type Requirements []Requirement

// String returns r in the syntax of kubectl's -l flag: "zone in (a,b)",
// "zone notin (a)", "gpu", "!spot", "cores>8" or "cores<64". What that syntax
// cannot say is written like `cores "Gt" (5,6)`.
func (r Requirement) String() string {
	return r.text(asWritten)
}

// Equal reports whether r and other are the same but for the order of their
// values and, for In and NotIn, repeats.
func (r Requirement) Equal(other Requirement) bool {
	return r.text(canonical) == other.text(canonical)
}

// String returns the requirements in order, joined with commas. If they are
// valid, compare only with integers and have no empty value,
// [ParseRequirements] and kubectl read the text back.
func (rs Requirements) String() string {
	return rs.text(asWritten)
}

// Keeper returns String with the requirements and their values sorted, and
// without the repeats that mean nothing. The format is frozen.
func (rs Requirements) Keeper() string {
	return rs.text(canonical)
}

// Hash returns the SHA-256 of Keeper in lower-case hex.
func (rs Requirements) Hash() string {
	return hash([]byte(rs.Keeper()))
}

// Equal reports whether rs and other have the same Keeper.
func (rs Requirements) Equal(other Requirements) bool {
	return rs.Keeper() == other.Keeper()
}

// NodeAffinity returns the affinity that requires rs as its one term. With no
// requirements it is the zero value, which allows every node.
func (rs Requirements) NodeAffinity() NodeAffinity {
	if len(rs) == 0 {
		return NodeAffinity{}
	}
	return NodeAffinity{Required: []Term{{MatchExpressions: rs.clone()}}}
}
