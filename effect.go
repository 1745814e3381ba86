package placement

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
