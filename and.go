package placement

import (
	"fmt"
	"slices"

	"github.com/placement/placement/internal/shape"
)

// And returns the affinity that allows the nodes that both a and other allow,
// with the preferences of both. Terms are alternatives, so each of a's is
// paired with each of other's; appending them would allow more nodes, not
// fewer. It returns [ErrTooLarge] if there would be more than 10,000 pairs.
func (a NodeAffinity) And(other NodeAffinity) (NodeAffinity, error) {
	var out NodeAffinity
	switch {
	case a.Required == nil:
		out.Required = mapSlice(other.Required, Term.clone)
	case other.Required == nil:
		out.Required = mapSlice(a.Required, Term.clone)
	default:
		// An empty term matches nothing, but would vanish into its partner.
		notEmpty := func(t Term) bool { return !t.isEmpty() }
		left, right := filter(a.Required, notEmpty), filter(other.Required, notEmpty)
		if len(right) > 0 && len(left) > shape.MaxEntries/len(right) {
			return NodeAffinity{}, fmt.Errorf("%w: %d terms paired with %d make more than %d", ErrTooLarge, len(left), len(right), shape.MaxEntries)
		}
		for _, l := range left {
			for _, r := range right {
				pair := Term{slices.Concat(l.MatchExpressions, r.MatchExpressions), slices.Concat(l.MatchFields, r.MatchFields)}
				out.Required = append(out.Required, pair.clone())
			}
		}
		if out.Required == nil {
			out.Required = []Term{{}} // the valid way to allow no node
		}
	}
	out.Preferred = mapSlice(slices.Concat(a.Preferred, other.Preferred), Preference.clone)
	return out, nil
}
