package placement

import (
	"strings"

	"github.com/placement/placement/internal/shape"
	"github.com/placement/placement/internal/syntax"
)

// A Taint marks a node so that only pods that tolerate it go there. Its
// identity is its key and effect: a node has at most one value for each.
//
// The zero Taint is invalid. Taints can be compared with ==.
type Taint struct {
	Key    string `json:"key" yaml:"key"`
	Value  string `json:"value,omitempty" yaml:"value,omitempty"`
	Effect Effect `json:"effect" yaml:"effect"`
}

// ParseTaint reads and validates a taint as "kubectl taint" takes it:
// "key=value:Effect", "key=:Effect" or "key:Effect". It also allows white
// space round the parts, and any spelling that [ParseEffect] does. It refuses
// kubectl's removals, which end in "-".
func ParseTaint(s string) (Taint, error) {
	if err := shape.CheckText(len(s)); err != nil {
		return Taint{}, err
	}
	var t Taint
	if ps := t.parse(s); ps != nil {
		return Taint{}, ps
	}
	return t, nil
}

// parse reads and validates s. If s has the wrong shape, t is left zero.
func (t *Taint) parse(s string) (ps Problems) {
	if t.parseTidy(s) {
		return nil
	}
	if *t, ps = splitTaint(s); ps != nil {
		return ps
	}
	return t.problems()
}

// parseTidy is the quick way through parse, for a valid taint as String writes
// it: that needs no trimming and no respelling.
func (t *Taint) parseTidy(s string) bool {
	// Unlike strings.HasSuffix, these comparisons compile to a few instructions.
	switch n := len(s); {
	case n > 11 && s[n-11:] == ":NoSchedule":
		t.Key, t.Effect = s[:n-11], NoSchedule
	case n > 10 && s[n-10:] == ":NoExecute":
		t.Key, t.Effect = s[:n-10], NoExecute
	case n > 17 && s[n-17:] == ":PreferNoSchedule":
		t.Key, t.Effect = s[:n-17], PreferNoSchedule
	default:
		return false
	}
	if i := strings.IndexByte(t.Key, '='); i >= 0 {
		t.Key, t.Value = t.Key[:i], t.Key[i+1:]
	}
	return syntax.IsKey(t.Key) && syntax.IsValue(t.Value)
}

// splitTaint checks the shape of a taint's text, and not its content.
func splitTaint(s string) (Taint, Problems) {
	s = strings.TrimSpace(s)
	pair, effect, found := strings.Cut(s, ":")
	switch {
	case strings.HasSuffix(s, "-"):
		return Taint{}, problem(KindInvalid, s, `a final "-" is kubectl's removal of a taint; leave the taint out instead`)
	case !found:
		return Taint{}, problem(KindInvalid, s, "no effect; want key=value:Effect or key:Effect")
	case strings.Contains(effect, ":"):
		return Taint{}, problem(KindInvalid, s, "more than one ':'; want a single key=value:Effect")
	}
	key, value, _ := strings.Cut(pair, "=")
	return Taint{strings.TrimSpace(key), strings.TrimSpace(value), EffectOf(strings.TrimSpace(effect))}, nil
}

// String returns "key=value:Effect", or "key=:Effect" if there is no value.
func (t Taint) String() string {
	return Taints{t}.String()
}

// Equal reports whether t and other have the same key, value and effect.
func (t Taint) Equal(other Taint) bool {
	return t == other
}

// appendText appends the frozen text of t.
func (t *Taint) appendText(b []byte) []byte {
	b = append(syntax.AppendField(b, t.Key), '=')
	b = append(syntax.AppendField(b, t.Value), ':')
	if t.Effect.known() {
		return append(b, t.Effect...)
	}
	return syntax.AppendField(b, string(t.Effect))
}
