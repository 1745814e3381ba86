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
	t, ps := splitTaint(s)
	if ps == nil {
		ps = t.problems()
	}
	if ps != nil {
		return Taint{}, ps
	}
	return t, nil
}

// splitTaint checks the shape of a taint's text, and not its content.
func splitTaint(s string) (Taint, Problems) {
	s = strings.TrimSpace(s)
	pair, effect, found := strings.Cut(s, ":")
	t := Taint{Effect: Effect(effect)}
	if !t.Effect.known() {
		switch {
		case strings.HasSuffix(s, "-"):
			return Taint{}, problem(KindInvalid, s, `a final "-" is kubectl's removal of a taint; leave the taint out instead`)
		case !found:
			return Taint{}, problem(KindInvalid, s, "no effect; want key=value:Effect or key:Effect")
		case strings.Contains(effect, ":"):
			return Taint{}, problem(KindInvalid, s, "more than one ':'; want a single key=value:Effect")
		}
		t.Effect = EffectOf(strings.TrimSpace(effect))
	}
	key, value, _ := strings.Cut(pair, "=")
	t.Key, t.Value = strings.TrimSpace(key), strings.TrimSpace(value)
	return t, nil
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

// An identity is what a node's taints may not share.
type identity struct {
	key    string
	effect Effect
}

func (t Taint) identity() identity {
	return identity{t.Key, t.Effect}
}
