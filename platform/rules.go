package platform

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/syntax"
)

// Rules is what one platform adds to Kubernetes's rules for taints. A provider
// declares its own, or starts from [Platform.Rules]. The zero value is plain
// Kubernetes.
//
// In every list of keys or taints, a key that ends in "/" stands for
// every key with that prefix. Effects may have any spelling.
type Rules struct {
	Name      string           // for messages
	OnePerKey bool             // the API holds taints in a map, so no key may repeat
	Reserved  []string         // keys that it refuses
	Adds      placement.Taints // what it adds by itself; an empty value or effect stands for any

	Unreserved    []string           // exceptions to Reserved
	ValueRequired bool               // it refuses an empty value
	MaxTaints     int                // 0 for no limit
	Effects       []placement.Effect // the effects that it takes; none for all three
	Only          placement.Taints   // if any, a taint must match one; an empty field stands for any

	AddsLabels []string // the keys of the labels that it adds by itself; no constant has any

	Spelling      placement.Spelling // how its API writes effects
	UnsetEffect   string             // its API's word for no effect, such as EFFECT_UNSPECIFIED
	DefaultEffect placement.Effect   // what no effect means
	Rollout       Rollout            // how a change reaches nodes
	PoolNames     Naming             // the zero value if it has no rule for names

	unknown bool // of a Platform that is none of the constants
}

func (r Rules) name() string {
	return cmp.Or(r.Name, "this platform")
}

// isUnset reports whether s is the platform's way to give no effect.
func (r Rules) isUnset(s string) bool {
	return s == "" || s == r.UnsetEffect
}

// EffectOf is [placement.EffectOf] for what the platform's API returns: no
// effect, or UnsetEffect, gives DefaultEffect.
func (r Rules) EffectOf(s string) placement.Effect {
	if r.isUnset(s) {
		s = string(r.DefaultEffect)
	}
	return placement.EffectOf(s)
}

// Normalize returns ts with each effect passed through [Rules.EffectOf]. Where
// there is a DefaultEffect, call it on a configuration before Keeper, Diff or
// Reconcile, or a taint with no effect will never equal what the API returns.
func (r Rules) Normalize(ts placement.Taints) placement.Taints {
	ts = slices.Clone(ts)
	for i, t := range ts {
		ts[i].Effect = r.EffectOf(string(t.Effect))
	}
	return ts
}

// UserTaints returns live, in order, without the taints that the platform,
// Kubernetes or cluster-autoscaler adds by itself. One with the key and effect
// of a declared taint is never left out. On read, declared is the
// configuration or the prior state; on import it is nil.
func (r Rules) UserTaints(live, declared placement.Taints) placement.Taints {
	var added placement.Taints
	for _, t := range live {
		if matchesAny(onAnyCluster, t) || matchesAny(r.Adds, t) {
			added = append(added, t)
		}
	}
	return live.Without(added.Without(r.Normalize(declared)...)...)
}

// UserLabels is [Rules.UserTaints] for labels: it returns live without those
// whose key is in AddsLabels and is not declared.
func (r Rules) UserLabels(live, declared placement.Labels) placement.Labels {
	live = maps.Clone(live)
	maps.DeleteFunc(live, func(key, _ string) bool {
		_, isDeclared := declared[key]
		return !isDeclared && slices.ContainsFunc(r.AddsLabels, func(pattern string) bool { return keyMatches(pattern, key) })
	})
	return live
}

// Validate reports what Kubernetes would refuse in a pool's taints, and then
// what the platform would, as [placement.Problems]. A missing effect counts as
// DefaultEffect.
func (r Rules) Validate(ts placement.Taints) error {
	if r.unknown {
		return placement.Problems{problem("", placement.KindUnsupported, r.Name, "unknown platform")}
	}
	ts = slices.Clone(ts)
	for i, t := range ts {
		// Only a missing effect: one in another spelling must still be refused.
		if r.isUnset(string(t.Effect)) {
			ts[i].Effect = r.EffectOf("")
		}
	}
	ps := placement.ProblemsOf(ts.Validate())
	if r.MaxTaints > 0 && len(ts) > r.MaxTaints {
		ps = append(ps, problem("", placement.KindInvalid, "", fmt.Sprintf("%s takes at most %d taints, not %d", r.name(), r.MaxTaints, len(ts))))
	}
	if r.OnePerKey {
		ps = append(ps, r.repeatedKeys(ts)...)
	}
	for i, t := range ts {
		ps = append(ps, placement.ProblemsOf(r.refusals(t).Err(), placement.Step{Index: i})...)
	}
	return ps.Err()
}

// repeatedKeys reports each taint whose key first came with another effect.
// With the same effect, Kubernetes refuses it already.
func (r Rules) repeatedKeys(ts placement.Taints) (ps placement.Problems) {
	first := make(map[string]int, len(ts))
	for i, t := range ts {
		if j, repeated := first[t.Key]; !repeated {
			first[t.Key] = i
		} else if ts[j].Effect != t.Effect {
			ps = append(ps, placement.Problem{
				Path: placement.Path{{Index: i}}, Kind: placement.KindDuplicate, Value: t.String(),
				Detail: fmt.Sprintf("[%d] and [%d] have the same key, and %s takes one taint for each key; keep one", j, i, r.name()),
			})
		}
	}
	return ps
}

func (r Rules) refusals(t placement.Taint) (ps placement.Problems) {
	hasKey := func(pattern string) bool { return keyMatches(pattern, t.Key) }
	hasEffect := func(e placement.Effect) bool { return spells(e, t.Effect) }
	if slices.ContainsFunc(r.Reserved, hasKey) && !slices.ContainsFunc(r.Unreserved, hasKey) {
		ps = append(ps, problem("key", placement.KindUnsupported, t.Key, r.name()+" reserves this key"))
	}
	if r.ValueRequired && t.Value == "" {
		ps = append(ps, problem("value", placement.KindRequired, "", r.name()+" needs a value in every taint"))
	}
	if len(r.Effects) > 0 && !slices.ContainsFunc(r.Effects, hasEffect) && isEffect(string(t.Effect)) {
		ps = append(ps, problem("effect", placement.KindUnsupported, string(t.Effect), r.name()+" takes only "+syntax.Choices(r.Effects...)))
	}
	if len(r.Only) > 0 && !slices.ContainsFunc(r.Only, func(p placement.Taint) bool { return (p.Key == "" || hasKey(p.Key)) && restMatches(p, t) }) {
		ps = append(ps, problem("", placement.KindUnsupported, t.String(), r.name()+" takes only a taint with "+describe(r.Only)))
	}
	return ps
}

// isEffect reports whether s is an effect as Kubernetes spells it.
func isEffect(s string) bool {
	effect, err := placement.ParseEffect(s)
	return err == nil && string(effect) == s
}

func matchesAny(patterns placement.Taints, t placement.Taint) bool {
	return slices.ContainsFunc(patterns, func(p placement.Taint) bool { return keyMatches(p.Key, t.Key) && restMatches(p, t) })
}

func keyMatches(pattern, key string) bool {
	return key == pattern || strings.HasSuffix(pattern, "/") && strings.HasPrefix(key, pattern)
}

func restMatches(pattern, t placement.Taint) bool {
	return (pattern.Value == "" || pattern.Value == t.Value) && (pattern.Effect == "" || spells(pattern.Effect, t.Effect))
}

// spells reports whether a rule's effect, in any spelling, is the given one.
func spells(inRule, e placement.Effect) bool {
	return placement.EffectOf(string(inRule)) == e
}

// describe words patterns as "the key a or the effect NoSchedule".
func describe(patterns placement.Taints) string {
	texts := make([]string, len(patterns))
	for i, p := range patterns {
		parts := []string{"the key " + p.Key, "the value " + p.Value, "the effect " + string(p.Effect)}
		texts[i] = strings.Join(slices.DeleteFunc(parts, func(s string) bool { return strings.HasSuffix(s, " ") }), " and ")
	}
	return syntax.Choices(texts...)
}

// problem returns a problem at a field, or at the value itself for "".
func problem(field string, kind placement.Kind, value, detail string) placement.Problem {
	p := placement.Problem{Kind: kind, Value: value, Detail: detail}
	if field != "" {
		p.Path = placement.Path{{Field: field}}
	}
	return p
}
