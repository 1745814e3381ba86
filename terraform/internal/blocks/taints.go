package blocks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/syntax"
	"github.com/placement/placement/platform"
)

// Taints is a list of blocks with a key, a value and an effect, or a list of
// "key=value:Effect" strings.
type Taints struct {
	Platform      platform.Platform
	Spelling      placement.Spelling
	DefaultEffect placement.Effect
}

// Fields names the attributes of a block.
func (Taints) Fields() []string { return []string{"key", "value", "effect"} }

// Expand decodes v and fills in default effects. It does not validate.
func (k Taints) Expand(v any) (placement.Taints, error) {
	return expand(k, v, k.Decode)
}

// Decode is Expand for a value that no schema has checked, in which an
// attribute that is not a taint's is an error.
func (k Taints) Decode(v any) (placement.Taints, error) {
	ts, err := placement.DecodeTaints(v)
	for i, t := range ts {
		ts[i].Effect = cmp.Or(t.Effect, k.DefaultEffect)
	}
	return k.Platform.Normalize(ts), err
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
		v = map[string]any{"key": v, "effect": v}
	}
	ts, err := k.Expand([]any{withStandIns(v, fmt.Sprintf("(unknown %d)", i))})
	if len(ts) == 0 {
		return t, err == nil, err
	}
	return ts[0], false, nil
}

// Check validates v for Kubernetes and the platform.
func (k Taints) Check(v any) (findings []Finding) {
	const summary = "Invalid taint"
	entries, _ := v.([]any)
	entries = slices.Clone(entries)
	ts := make(placement.Taints, len(entries))
	for i, entry := range entries {
		t, blank, err := k.entry(i, entry)
		for _, f := range Findings(summary, err, func(int) string { return "taint" }) {
			f.Path = placement.Path{{Index: i}}
			findings = append(findings, f)
		}
		if blank || err != nil { // nothing more can be said of it
			entries[i] = Unknown{}
			t, _, _ = k.entry(i, Unknown{})
		}
		ts[i] = t
	}
	name := func(i int) string { return "taint " + syntax.Cut(ts[i].String()) }
	for _, f := range Findings(summary, k.Platform.Validate(ts), name) {
		// A problem with a whole taint rests on its key and effect.
		whole := len(f.Path) == 1 &&
			(unknownAt(entries, f.Path[0], placement.Step{Field: "key"}) || unknownAt(entries, f.Path[0], placement.Step{Field: "effect"}))
		if whole || unknownAt(entries, f.Path...) {
			continue
		}
		if f.Kind == placement.KindDuplicate { // positions would mean nothing in a set
			i := f.Path[0].Index
			f.Detail = fmt.Sprintf("%s: duplicate of %s, which has the same key and effect; keep one", name(i), syntax.Cut(ts[:i].Only(ts[i:i+1]).String()))
		}
		findings = append(findings, f)
	}
	return findings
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
	live = k.Platform.UserTaints(k.Platform.Normalize(live), declared)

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
	block["value"] = now.Value
	return block
}

func (k Taints) write(t placement.Taint, asText bool) any {
	t.Effect = placement.Effect(t.Effect.Spell(k.Spelling))
	if asText {
		return t.String()
	}
	block := map[string]any{"key": t.Key, "effect": string(t.Effect)}
	if t.Value != "" {
		block["value"] = t.Value
	}
	return block
}

// HasDefault reports whether a block may leave out its effect.
func (k Taints) HasDefault() bool {
	return k.Platform.EffectOf(string(k.DefaultEffect)) != ""
}

// Choices lists the effects, for the description in a ready schema.
func (k Taints) Choices() string {
	return choices(k.Spelling, placement.NoSchedule, placement.PreferNoSchedule, placement.NoExecute)
}
