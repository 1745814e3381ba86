package blocks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/syntax"
	"github.com/placement/placement/platform"
)

// Taints is a list of blocks with a key, a value and an effect, a list of
// "key=value:Effect" strings, or a map of key to "value:Effect". The adapters
// describe its fields.
type Taints struct {
	Platform      platform.Platform
	Spelling      placement.Spelling
	DefaultEffect placement.Effect

	Rules                          *platform.Rules
	KeyName, ValueName, EffectName string
	ValueNeverNull, ShowAll        bool
}

// rules is what a [platform.Platform] and a [platform.Rules] have in common.
type rules interface {
	Validate(placement.Taints) error
	Normalize(placement.Taints) placement.Taints
	UserTaints(live, declared placement.Taints) placement.Taints
	EffectOf(string) placement.Effect
}

func (k Taints) rules() rules {
	if k.Rules != nil {
		return k.Rules
	}
	return k.Platform
}

// Names returns the schema's names for the attributes of a block.
func (k Taints) Names() (key, value, effect string) {
	return cmp.Or(k.KeyName, "key"), cmp.Or(k.ValueName, "value"), cmp.Or(k.EffectName, "effect")
}

// Fields is [Taints.Names] as a list.
func (k Taints) Fields() []string {
	key, value, effect := k.Names()
	return []string{key, value, effect}
}

// Expand decodes v and fills in default effects. It does not validate.
func (k Taints) Expand(v any) (placement.Taints, error) {
	switch v := v.(type) {
	case map[string]any:
		// What is no map of taints may be one block, or else gets its error below.
		key, _, _ := k.Names()
		if ts, err := k.expandMap(v); err == nil && !isNull(v, key) {
			return ts, nil
		}
	case []any:
		for _, entry := range v {
			if err := k.checkNames(entry); err != nil {
				return nil, err
			}
		}
	}
	return expand(k, Taints{}.Fields(), v, k.Decode)
}

// checkNames refuses a block that lacks an attribute and seems to have it under
// another name, which would be ignored as an extra attribute. A schema may well
// have no value, or no effect if there is a default.
func (k Taints) checkNames(entry any) error {
	block, _ := entry.(map[string]any)
	names := k.Fields()
	for i, field := range (Taints{}).Fields() {
		if _, ok := block[names[i]]; ok {
			continue
		}
		needed := field == "key" || field == "effect" && !k.HasDefault()
		for name, v := range block {
			if !slices.Contains(names, name) && (needed || Resembles(name, v, field)) {
				option := []string{"KeyName", "ValueName", "EffectName"}[i]
				return fmt.Errorf("provider bug: the schema's taints have no attribute %q; set %s to its name there", names[i], option)
			}
		}
	}
	return nil
}

// Resembles reports whether an attribute with this name and value looks like
// the given field under another name.
func Resembles(name string, v any, field string) bool {
	text, _ := v.(string)
	return strings.Contains(name, field) || strings.HasPrefix(field, name) || field == "effect" && isEffect(text)
}

func isEffect(text string) bool {
	_, err := placement.ParseEffect(strings.TrimSpace(text))
	return err == nil
}

// Decode is Expand for a value that no schema has checked, in which an
// attribute that is not a taint's is an error.
func (k Taints) Decode(v any) (placement.Taints, error) {
	ts, err := placement.DecodeTaints(v)
	for i, t := range ts {
		ts[i].Effect = cmp.Or(t.Effect, k.DefaultEffect)
	}
	return k.rules().Normalize(ts), err
}

// Keeper returns the keeper of the taints in v.
func (k Taints) Keeper(v any) (string, error) {
	ts, err := k.Expand(v)
	return ts.Keeper(), err
}

// entry reads the i'th entry of a list, and is blank for a blank string. Each
// unknown gets text that no other entry has, so it is never a duplicate.
func (k Taints) entry(i int, v any) (t placement.Taint, blank bool, err error) {
	if isUnknown(v) {
		key, _, effect := k.Names()
		v = map[string]any{key: v, effect: v}
	}
	ts, err := k.Expand([]any{withStandIns(v, fmt.Sprintf("(unknown %d)", i))})
	if len(ts) == 0 {
		return t, err == nil, err
	}
	return ts[0], false, nil
}

const invalidTaint = "Invalid taint"

// Check validates v for Kubernetes and the platform.
func (k Taints) Check(v any) (findings []Finding) {
	if byKey, ok := v.(map[string]any); ok {
		return k.checkMap(byKey)
	}
	entries, _ := v.([]any)
	entries = slices.Clone(entries)
	ts := make(placement.Taints, len(entries))
	for i, entry := range entries {
		if err := k.checkNames(entry); err != nil {
			return Findings(invalidTaint, err, nil)
		}
		t, blank, err := k.entry(i, entry)
		for _, f := range Findings(invalidTaint, err, func(int) string { return "taint" }) {
			f.Path = placement.Path{{Index: i}}
			findings = append(findings, f)
		}
		if blank || err != nil { // nothing more can be said of it
			entries[i] = Unknown{}
			t, _, _ = k.entry(i, Unknown{})
		}
		ts[i] = t
	}
	return append(findings, k.validate(ts, entries)...)
}

// validate returns the faults in ts, which was read from entries, that do not
// depend on anything unknown there.
func (k Taints) validate(ts placement.Taints, entries []any) (findings []Finding) {
	key, value, effect := k.Names()
	names := map[string]string{"key": key, "value": value, "effect": effect}
	problems := placement.ProblemsOf(k.rules().Validate(ts))
	for _, p := range problems {
		if len(p.Path) == 2 {
			p.Path[1].Field = names[p.Path[1].Field]
		}
	}
	name := func(i int) string { return "taint " + syntax.Cut(ts[i].String()) }
	duplicate := sync.OnceValue(func() []string { return duplicates(ts) })
	for _, f := range Findings(invalidTaint, problems.Err(), name) {
		// A problem with a whole taint rests on its key and effect.
		whole := len(f.Path) == 1 &&
			(unknownAt(entries, f.Path[0], placement.Step{Field: key}) || unknownAt(entries, f.Path[0], placement.Step{Field: effect}))
		if whole || unknownAt(entries, f.Path...) {
			continue
		}
		if f.Kind == placement.KindDuplicate {
			f.Detail = name(f.Path[0].Index) + ": " + duplicate()[f.Path[0].Index]
		}
		findings = append(findings, f)
	}
	return findings
}

// duplicates says for each taint which earlier one it repeats. It names that
// taint, because positions would mean nothing in a set.
func duplicates(ts placement.Taints) []string {
	texts := make([]string, len(ts))
	byIdentity, byKey := map[placement.Taint]placement.Taint{}, map[string]placement.Taint{}
	for i, t := range ts {
		identity := placement.Taint{Key: t.Key, Effect: t.Effect}
		if earlier, ok := byIdentity[identity]; ok {
			texts[i] = "duplicate of " + syntax.Cut(earlier.String()) + ", which has the same key and effect; keep one"
		} else if earlier, ok := byKey[t.Key]; ok {
			texts[i] = "duplicate of " + syntax.Cut(earlier.String()) + ", since this platform takes one taint for each key; keep one"
		}
		byIdentity[identity], byKey[t.Key] = t, t
	}
	return texts
}

// shown returns the taints of live that belong in the state.
func (k Taints) shown(live, declared placement.Taints) placement.Taints {
	live = Unique(k.rules().Normalize(live), func(t placement.Taint) placement.Taint { return t })
	if k.ShowAll {
		return live
	}
	return k.rules().UserTaints(live, declared)
}

// Flatten returns the entries for the user's taints among live. Those that
// prior has come first, in its order and as it wrote them.
func (k Taints) Flatten(live placement.Taints, prior any, asText bool) []any {
	entries, _ := prior.([]any)
	declared := make(placement.Taints, len(entries))
	blank := make([]bool, len(entries))
	for i, entry := range entries {
		declared[i], blank[i], _ = k.entry(i, entry) // what cannot be read matches nothing
	}
	live = k.shown(live, declared)

	out := []any{}
	kept := live.Only(declared) // in declared's order, so one pass pairs them
	for i, was := range declared {
		if blank[i] {
			out = append(out, entries[i])
		} else if len(kept) > 0 && kept[0].Key == was.Key && kept[0].Effect == was.Effect {
			out, kept = append(out, k.update(entries[i], was, kept[0])), kept[1:]
		}
	}
	for _, t := range live.Without(declared...) {
		out = append(out, k.write(t, asText))
	}
	return out
}

// update returns a prior entry, which was read as was, with the value of now.
func (k Taints) update(entry any, was, now placement.Taint) any {
	if was == now {
		return entry
	}
	if text, ok := entry.(string); ok {
		now.Effect = placement.Effect(strings.TrimSpace(text[strings.LastIndex(text, ":")+1:]))
		return now.String()
	}
	block := asBlock(entry)
	_, value, _ := k.Names()
	block[value] = now.Value
	return block
}

func (k Taints) write(t placement.Taint, asText bool) any {
	t.Effect = placement.Effect(t.Effect.Spell(k.Spelling))
	if asText {
		return t.String()
	}
	key, value, effect := k.Names()
	block := map[string]any{key: t.Key, effect: string(t.Effect)}
	if t.Value != "" || k.ValueNeverNull {
		block[value] = t.Value
	}
	return block
}

// Default returns the effect of a block that leaves it out, or "".
func (k Taints) Default() placement.Effect {
	return k.rules().EffectOf(string(k.DefaultEffect))
}

// HasDefault reports whether a block may leave out its effect.
func (k Taints) HasDefault() bool { return k.Default() != "" }

// Choices lists the effects, for the description in a prebuilt schema.
func (k Taints) Choices() string {
	return choices(k.Spelling, placement.NoSchedule, placement.PreferNoSchedule, placement.NoExecute)
}
