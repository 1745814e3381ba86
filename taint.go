package placement

import (
	"iter"
	"strings"

	"github.com/placement/placement/internal/shape"
	"github.com/placement/placement/internal/syntax"
)

// +kubebuilder:object:generate=true

// A Taint marks a node so that only pods that tolerate it go there. Its
// identity is its key and effect: a node has at most one value for each.
//
// The zero Taint is invalid. Taints can be compared with ==.
type Taint struct {
	// +kubebuilder:validation:MaxLength=317
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`

	// Key names the taint. It has the syntax of a label's key, such as
	// "example.com/gpu".
	Key string `json:"key" yaml:"key"`

	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$`

	// Value has the syntax of a label's value, and may be empty.
	Value string `json:"value,omitempty" yaml:"value,omitempty"`

	// +kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute

	// Effect is what happens to pods that do not tolerate the taint. NoSchedule
	// keeps new pods off the node, PreferNoSchedule does so if another node will
	// do, and NoExecute also evicts running pods.
	Effect Effect `json:"effect" yaml:"effect"`
}

// An Effect is what a taint does to pods that do not tolerate it. The zero
// value is invalid in a [Taint], and means every effect in a [Toleration].
type Effect string

// The effects.
const (
	NoSchedule       Effect = "NoSchedule"       // keeps new pods off the node
	PreferNoSchedule Effect = "PreferNoSchedule" // does so only if another node will do
	NoExecute        Effect = "NoExecute"        // also evicts running pods
)

var effects = []Effect{NoSchedule, PreferNoSchedule, NoExecute}

// ParseEffect reads an effect in any letter case, with one '_' or '-' allowed
// between words: "NoSchedule", "NO_SCHEDULE", "no-schedule". For what a server
// returns, use [EffectOf].
func ParseEffect(s string) (Effect, error) {
	return parseChoice(s, effects)
}

// EffectOf is [ParseEffect], except that an unknown effect is kept as it is,
// so that reading survives an effect that Kubernetes adds later.
func EffectOf(s string) Effect {
	return recognise(s, effects)
}

// Spell writes e in the given spelling. An unknown effect passes through.
func (e Effect) Spell(s Spelling) string {
	return spell(e, effects, s)
}

// UnmarshalText sets e to [EffectOf] the text.
func (e *Effect) UnmarshalText(text []byte) error {
	*e = EffectOf(string(text))
	return nil
}

// known is the quick form of slices.Contains(effects, e), for hot loops.
func (e Effect) known() bool {
	return e == NoSchedule || e == PreferNoSchedule || e == NoExecute
}

// ParseTaint reads and validates a taint as "kubectl taint" takes it:
// "key=value:Effect", "key=:Effect" or "key:Effect". It also allows white
// space around the parts, and any spelling that [ParseEffect] does. It refuses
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
// it: that needs no trimming, and its effect no normalizing.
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

// Equal reports whether t and other have the same key, value and effect.
func (t Taint) Equal(other Taint) bool {
	return t == other
}

// ParseTaints reads and validates taints separated by commas or line ends,
// each as [ParseTaint] does. Blank entries are skipped and not counted in
// paths. Text with no taint gives nil.
func ParseTaints(s string) (Taints, error) {
	if err := shape.CheckText(len(s)); err != nil {
		return nil, err
	}
	separators := strings.Count(s, ",") + strings.Count(s, "\n") + strings.Count(s, "\r")
	ts := make(Taints, min(separators+1, shape.MaxEntries))
	var seen identities
	var ps Problems
	n := 0
	for i, entry := range entries(s) {
		if n++; n > len(ts) {
			return nil, shape.CheckEntries(n)
		}
		if faults := ts[i].parse(entry); faults != nil {
			ps.add(faults, index(i))
		}
		// An entry of the wrong shape is left zero, and duplicates nothing.
		if first := seen.first(ts, i); first != i && ts[i] != (Taint{}) {
			ps.add(ts.duplicate(first, i))
		}
	}
	if ps != nil || n == 0 {
		return nil, ps.Err()
	}
	return ts[:n:n], nil
}

// entries yields the pieces of s between commas and line ends that are not
// blank, and their positions.
func entries(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		// Three searches for one byte are much quicker than one for any of three.
		i := 0
		for rest := strings.TrimPrefix(s, syntax.BOM); rest != ""; {
			var piece, line, entry string
			for piece, rest, _ = strings.Cut(rest, "\n"); piece != ""; {
				for line, piece, _ = strings.Cut(piece, "\r"); line != ""; {
					if comma := strings.IndexByte(line, ','); comma >= 0 {
						entry, line = line[:comma], line[comma+1:]
					} else {
						entry, line = line, ""
					}
					if entry = strings.TrimSpace(entry); entry == "" {
						continue
					}
					if !yield(i, entry) {
						return
					}
					i++
				}
			}
		}
	}
}
