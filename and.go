package placement

import (
	"fmt"
	"slices"

	"github.com/placement/placement/internal/shape"
)

// And returns the affinity that asks for all that a and other do. It has
// [NodeAffinity.And] of their node affinities, and in each list of pod terms a's
// followed by those of other's that a lacks. Repeats add to a score, so a term
// comes as often as on the side that has it most. It returns the errors of
// NodeAffinity.And, and [ErrTooLarge] for more than 10,000 pod terms in a list.
// Validate both first, as for NodeAffinity.And. Do not merge into an earlier
// result again: its node terms and node preferences would be repeated.
func (a Affinity) And(other Affinity) (Affinity, error) {
	node, err := a.Node.And(other.Node)
	if err != nil {
		return Affinity{}, err
	}
	pod, anti := a.Pod.and(other.Pod), a.PodAnti.and(other.PodAnti)
	if err := shape.CheckEntries(max(len(pod.Required), len(pod.Preferred), len(anti.Required), len(anti.Preferred))); err != nil {
		return Affinity{}, err
	}
	return Affinity{Node: node, Pod: *pod.DeepCopy(), PodAnti: *anti.DeepCopy()}, nil
}

func (a PodAffinity) and(other PodAffinity) PodAffinity {
	return PodAffinity{
		Required: union(a.Required, other.Required, PodTerm.String),
		Preferred: union(a.Preferred, other.Preferred, func(p PodPreference) string {
			return string(p.appendText(nil, asWritten))
		}),
	}
}

// And returns the affinity that allows the nodes that both a and other allow,
// with the preferences of both. Terms are alternatives, so each of a's is
// paired with each of other's; appending them would allow more nodes, not
// fewer. It returns [ErrTooLarge] if there would be more than 10,000 pairs, or
// more than a million requirements and values in them.
//
// Validate both first, since the result can be valid where they are not. An
// empty list of terms, which the server refuses, comes out of a pairing as one
// empty term, which the server accepts and which matches no node.
func (a NodeAffinity) And(other NodeAffinity) (NodeAffinity, error) {
	var out NodeAffinity
	switch {
	case a.Required == nil:
		out.Required = other.Required
	case other.Required == nil:
		out.Required = a.Required
	default:
		// An empty term matches nothing, but would vanish into its partner.
		notEmpty := func(t Term) bool { return !t.isEmpty() }
		left, right := filter(a.Required, notEmpty), filter(other.Required, notEmpty)
		if len(right) > 0 && len(left) > shape.MaxEntries/len(right) {
			return NodeAffinity{}, fmt.Errorf("%w: %d terms paired with %d make more than %d", ErrTooLarge, len(left), len(right), shape.MaxEntries)
		}
		if size := sizeOf(left)*int64(len(right)) + sizeOf(right)*int64(len(left)); size > maxAndSize {
			return NodeAffinity{}, fmt.Errorf("%w: the paired terms would hold %d requirements and values, more than %d", ErrTooLarge, size, maxAndSize)
		}
		for _, l := range left {
			for _, r := range right {
				pair := Term{slices.Concat(l.MatchExpressions, r.MatchExpressions), slices.Concat(l.MatchFields, r.MatchFields)}
				out.Required = append(out.Required, pair)
			}
		}
		if out.Required == nil {
			out.Required = []Term{{}} // the valid way to allow no node
		}
	}
	out.Preferred = slices.Concat(a.Preferred, other.Preferred)
	return *out.DeepCopy(), nil
}

// maxAndSize is more requirements and values than an API server stores in one object.
const maxAndSize = 1_000_000

// sizeOf counts the requirements and values in the terms.
func sizeOf(terms []Term) (n int64) {
	for _, t := range terms {
		for _, r := range slices.Concat(t.MatchExpressions, t.MatchFields) {
			n += 1 + int64(len(r.Values))
		}
	}
	return n
}
