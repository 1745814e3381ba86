// Package blocks holds what the two Terraform adapters share: how to expand,
// check, compare and flatten lists of blocks that may be partly unknown.
//
// It works on plain values: nil, string, []any, map[string]any and [Unknown].
// The adapters translate their SDK's values to and from those.
//
// An adapter may be built with a newer root module than its own release, so
// the exported names here are only ever added to.
package blocks

import (
	"errors"
	"maps"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/syntax"
)

// Unknown stands for a value that is not known until apply.
type Unknown struct{}

// ErrUnknown is the error of expanding a value that holds an [Unknown].
var ErrUnknown = errors.New("part of the value is unknown; expand only at apply, and give a default to any part that is Computed")

// A Kind is what a list of blocks holds: [Taints] or [Requirements].
type Kind interface {
	// Fields names the attributes of a block that the kind reads.
	Fields() []string
	// Check returns the faults in v that do not depend on anything unknown.
	Check(v any) []Finding
	// Keeper returns the keeper of v, or [ErrUnknown].
	Keeper(v any) (string, error)
}

// A Finding is a fault, worded for a diagnostic. The detail names the entry,
// because a diagnostic cannot point inside a set.
type Finding struct {
	Path            placement.Path
	Kind            placement.Kind
	Summary, Detail string
}

// Same reports whether a and b are known to hold the same set.
func Same(k Kind, a, b any) bool {
	keeperA, errA := k.Keeper(a)
	keeperB, errB := k.Keeper(b)
	return errA == nil && errB == nil && keeperA == keeperB
}

// HasUnknown reports whether anything in v is unknown.
func HasUnknown(v any) bool {
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, HasUnknown)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), HasUnknown)
	}
	return isUnknown(v)
}

func isUnknown(v any) bool {
	_, unknown := v.(Unknown)
	return unknown
}

// eachEntry returns f of each entry if v is a list, and otherwise v.
func eachEntry(v any, f func(i int, entry any) any) any {
	list, ok := v.([]any)
	if !ok {
		return v
	}
	out := make([]any, len(list))
	for i, entry := range list {
		out[i] = f(i, entry)
	}
	return out
}

// own returns v without the attributes that a provider's blocks have besides
// the kind's. Each block gets all the kind's, so none reads as a map of taints.
func own(k Kind, v any) any {
	return eachEntry(v, func(_ int, entry any) any {
		block, ok := entry.(map[string]any)
		if !ok {
			return entry
		}
		out := map[string]any{}
		for _, field := range k.Fields() {
			out[field] = block[field]
		}
		return out
	})
}

// expand decodes the kind's own part of v.
func expand[L any](k Kind, v any, decode func(any) (L, error)) (list L, err error) {
	if v = own(k, v); HasUnknown(v) {
		return list, ErrUnknown
	}
	return decode(v)
}

// unknownAt reports whether the path in v leads to or through an unknown.
func unknownAt(v any, path ...placement.Step) bool {
	for _, step := range path {
		if block, ok := v.(map[string]any); ok {
			v = block[step.Field]
		} else if list, ok := v.([]any); ok && step.Index < len(list) {
			v = list[step.Index]
		}
	}
	return isUnknown(v)
}

// withStandIns returns v with text in the place of each unknown.
func withStandIns(v any, text string) any {
	switch v := v.(type) {
	case Unknown:
		return text
	case map[string]any:
		out := maps.Clone(v)
		for name, field := range v {
			out[name] = withStandIns(field, text)
		}
		return out
	}
	return eachEntry(v, func(_ int, entry any) any { return withStandIns(entry, text) })
}

// Findings words the problems in err. name, if not nil, names an entry.
func Findings(summary string, err error, name func(i int) string) (findings []Finding) {
	var problems placement.Problems
	if err != nil && !errors.As(err, &problems) {
		return []Finding{{Summary: summary, Detail: err.Error()}}
	}
	for _, p := range problems {
		f := Finding{Path: p.Path, Kind: p.Kind, Summary: summary, Detail: p.String()}
		if name != nil && len(p.Path) > 0 {
			entry := name(p.Path[0].Index)
			p.Path = p.Path[1:]
			f.Detail = entry + ": " + p.String()
		}
		findings = append(findings, f)
	}
	return findings
}

// asBlock returns a copy of a prior entry to build on, or a new block.
func asBlock(prior any) map[string]any {
	if block, ok := prior.(map[string]any); ok {
		return maps.Clone(block)
	}
	return map[string]any{}
}

func choices[T interface {
	Spell(placement.Spelling) string
}](s placement.Spelling, words ...T) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Spell(s)
	}
	return "One of " + syntax.Choices(texts...) + "."
}
