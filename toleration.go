package placement

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/placement/placement/internal/syntax"
)

// A Toleration lets a pod use nodes that have matching taints. The zero value
// is invalid. Compare with Equal, since == compares Seconds by address.
type Toleration struct {
	Key      string   `json:"key,omitempty" yaml:"key,omitempty"`           // empty, with OpExists, for every key
	Operator Operator `json:"operator,omitempty" yaml:"operator,omitempty"` // empty for OpEqual
	Value    string   `json:"value,omitempty" yaml:"value,omitempty"`
	Effect   Effect   `json:"effect,omitempty" yaml:"effect,omitempty"` // empty for every effect

	// Seconds is how long a running pod stays once a NoExecute taint matches.
	// Nil is for ever; 0 is not at all.
	Seconds *int64 `json:"tolerationSeconds,omitempty" yaml:"tolerationSeconds,omitempty"`
}

// Tolerations is the list of a pod's tolerations. Its order matters only for
// eviction, which uses the first one that matches each taint.
type Tolerations []Toleration

// Tolerations returns the narrowest tolerations for ts: one for each taint,
// with its key, value and effect, and no time limit. Validate ts first: in a
// toleration, a missing key or effect means every one.
func (ts Taints) Tolerations() Tolerations {
	return mapSlice(ts, func(t Taint) Toleration {
		return Toleration{Key: t.Key, Operator: OpEqual, Value: t.Value, Effect: t.Effect}
	})
}

func (t *Toleration) operator() Operator {
	return cmp.Or(t.Operator, OpEqual)
}

// String returns "key=value:Effect", "key=*:Effect" for Exists, or
// "key>5:Effect", then " for 300s" if t has seconds. An empty key or effect
// is "*". The format is frozen.
func (t Toleration) String() string {
	s, value := cmp.Or(syntax.Field(t.Key), "*"), syntax.Field(t.Value)
	switch op := t.operator(); {
	case op == OpEqual:
		s += "=" + value
	case op == OpExists && value == "":
		s += "=*"
	case op.compares():
		s += op.sign() + value
	default:
		s += " " + strconv.QuoteToASCII(string(op)) + " (" + value + ")"
	}
	s += ":" + cmp.Or(syntax.Field(string(t.Effect)), "*")
	if t.Seconds != nil {
		s += " for " + strconv.FormatInt(*t.Seconds, 10) + "s"
	}
	return s
}

// Equal reports whether t and other are the same, an empty operator being
// [OpEqual].
func (t Toleration) Equal(other Toleration) bool {
	return t.String() == other.String()
}

// Validate reports what the API server would refuse in t, as [Problems].
// [OpGt] and [OpLt] are among them, since their feature gate is off by default.
func (t Toleration) Validate() error {
	return t.problems().err()
}

func (t Toleration) problems() (ps Problems) {
	op := t.operator()
	if t.Key != "" {
		ps.add(checkKey(t.Key), named("key"))
	} else if op != OpExists {
		ps.add(problem(KindInvalid, string(t.Operator), "an empty key means every key, and needs the operator Exists"), named("operator"))
	}
	switch {
	case op == OpEqual:
		ps.add(checkValue(t.Value), named("value"))
	case op == OpExists && t.Value != "":
		ps.add(problem(KindInvalid, t.Value, "Exists takes no value; drop it, or use Equal"), named("value"))
	case op.compares():
		detail := "want Equal or Exists; Gt and Lt need the feature gate TaintTolerationComparisonOperators, which is off by default"
		ps.add(problem(KindUnsupported, string(op), detail), named("operator"))
	default:
		ps.add(checkChoice(op, tolerationOperators), named("operator"))
	}
	if t.Effect != "" {
		ps.add(checkChoice(t.Effect, effects), named("effect"))
	}
	if t.Seconds != nil && t.Effect != NoExecute {
		ps.add(problem(KindInvalid, string(t.Effect), "tolerationSeconds needs the effect NoExecute"), named("effect"))
	}
	return ps
}

// Validate reports what the API server would refuse in a new pod's
// tolerations, as [Problems]. Repeats are valid.
func (ts Tolerations) Validate() error {
	return each(ts, Toleration.problems).err()
}

// String returns the tolerations in order, joined with commas.
func (ts Tolerations) String() string {
	return commas(mapSlice(ts, Toleration.String))
}

// Keeper returns String sorted and without repeats. If any toleration has
// seconds it returns String as it is, because order then decides when the pod
// is evicted. The format is frozen.
func (ts Tolerations) Keeper() string {
	if slices.ContainsFunc(ts, func(t Toleration) bool { return t.Seconds != nil }) {
		return ts.String()
	}
	return commas(set(canonical, ts, func(t Toleration, _ form) string { return t.String() }))
}

// Hash returns the SHA-256 of Keeper in lower-case hex.
func (ts Tolerations) Hash() string {
	return hash([]byte(ts.Keeper()))
}

// Equal reports whether ts and other have the same Keeper.
func (ts Tolerations) Equal(other Tolerations) bool {
	return ts.Keeper() == other.Keeper()
}
