// Package placementtest provides rapid generators of placement's types, for
// property tests of code that handles them.
//
// Most draws come from a few keys and values, so that duplicates and matches
// really occur. Generators named Any may also give invalid values, often with a
// single fault; the others give only what the API server accepts. Which value a
// seed gives may change between releases.
package placementtest

import (
	"pgregory.net/rapid"

	"github.com/placement/placement"
)

// Taint generates a valid taint.
func Taint() *rapid.Generator[placement.Taint] { return valid(source.taint) }

// Taints generates a valid list, which may be nil or empty.
func Taints() *rapid.Generator[placement.Taints] { return valid(source.taints) }

// Tolerations generates a valid list, which may be nil or empty.
func Tolerations() *rapid.Generator[placement.Tolerations] { return valid(source.tolerations) }

// Requirements generates a valid list, which may contradict itself.
func Requirements() *rapid.Generator[placement.Requirements] { return valid(source.requirements) }

// NodeAffinity generates a valid node affinity, which may match no node.
func NodeAffinity() *rapid.Generator[placement.NodeAffinity] { return valid(source.nodeAffinity) }

// Affinity generates a valid affinity.
func Affinity() *rapid.Generator[placement.Affinity] { return valid(source.affinity) }

// Node generates a valid node, with labels and taints that [Pod] often names.
func Node() *rapid.Generator[placement.Node] { return valid(source.node) }

// Pod generates a valid pod. It has no pod affinity, so that a real scheduler
// places it exactly where it fits.
func Pod() *rapid.Generator[placement.Pod] { return valid(source.pod) }

// AnyText generates strings on both sides of the rules for keys and values,
// and strings that hold the punctuation of the text forms.
func AnyText() *rapid.Generator[string] { return anyText }

// AnyTaints generates a list that may be invalid.
func AnyTaints() *rapid.Generator[placement.Taints] { return faulty(source.taints) }

// AnyTolerations generates a list that may be invalid.
func AnyTolerations() *rapid.Generator[placement.Tolerations] { return faulty(source.tolerations) }

// AnyRequirements generates a list that may be invalid.
func AnyRequirements() *rapid.Generator[placement.Requirements] { return faulty(source.requirements) }

// AnyAffinity generates an affinity that may be invalid.
func AnyAffinity() *rapid.Generator[placement.Affinity] { return faulty(source.affinity) }

func valid[T any](draw func(source) T) *rapid.Generator[T] {
	return rapid.Custom(func(t *rapid.T) T { return draw(source{t: t}) })
}

func faulty[T any](draw func(source) T) *rapid.Generator[T] {
	return rapid.Custom(func(t *rapid.T) T {
		return draw(source{t: t, faultBits: rapid.IntRange(2, 6).Draw(t, "rarity of faults")})
	})
}
