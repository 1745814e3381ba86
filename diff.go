package placement

import (
	"fmt"
	"slices"

	"github.com/placement/placement/internal/syntax"
)

// positions maps each identity in ts to its last entry, which is the one that
// counts where an invalid list repeats an identity.
func (ts Taints) positions() map[identity]int {
	at := make(map[identity]int, len(ts))
	for i, t := range ts {
		at[t.identity()] = i
	}
	return at
}

// With returns ts with more. A taint replaces the one with its key and effect,
// at the same position, or else is appended. Where an invalid list repeats a
// key and effect, the result has it once, with the last value.
func (ts Taints) With(more ...Taint) Taints {
	if ts == nil && len(more) == 0 {
		return nil
	}
	n := len(ts) + len(more)
	out, at := make(Taints, 0, n), make(map[identity]int, n)
	for _, list := range []Taints{ts, more} {
		for _, t := range list {
			if i, ok := at[t.identity()]; ok {
				out[i] = t
			} else {
				at[t.identity()] = len(out)
				out = append(out, t)
			}
		}
	}
	return out
}

// Without returns ts without the taints that have the key and effect of one in
// less, whatever their values.
func (ts Taints) Without(less ...Taint) Taints {
	unwanted := Taints(less).positions()
	return filter(ts, func(t Taint) bool {
		_, found := unwanted[t.identity()]
		return !found
	})
}

// Only returns the taints of ts that have the key and effect of one in owned,
// in owned's order. It is how a Read sees its own taints on a shared node.
func (ts Taints) Only(owned Taints) Taints {
	if ts == nil {
		return nil
	}
	out, at := make(Taints, 0, min(len(ts), len(owned))), ts.positions()
	for _, t := range owned {
		if i, ok := at[t.identity()]; ok {
			out = append(out, ts[i])
			delete(at, t.identity())
		}
	}
	return out
}

// A Diff is a change to a list of taints. One from [Taints.Diff] or
// [Reconcile] has each key and effect in at most one list. The zero value
// changes nothing.
type Diff struct {
	Add    Taints `json:"add,omitempty" yaml:"add,omitempty"`
	Update Taints `json:"update,omitempty" yaml:"update,omitempty"` // with their new values
	Remove Taints `json:"remove,omitempty" yaml:"remove,omitempty"` // with their old values
}

// Diff returns the change that turns ts into want. Where others also write
// taints, use [Reconcile].
func (ts Taints) Diff(want Taints) Diff {
	var d Diff
	at := ts.positions()
	for _, t := range want.With() {
		if i, ok := at[t.identity()]; !ok {
			d.Add = append(d.Add, t)
		} else if ts[i].Value != t.Value {
			d.Update = append(d.Update, t)
		}
	}
	d.Remove = append(d.Remove, ts.Without(want...).With()...)
	return d
}

// Empty reports whether d has nothing to add, update or remove.
func (d Diff) Empty() bool {
	return len(d.Add) == 0 && len(d.Update) == 0 && len(d.Remove) == 0
}

// Apply returns ts after the change. Other taints keep their order.
func (d Diff) Apply(ts Taints) Taints {
	return ts.Without(d.Remove...).With(slices.Concat(d.Update, d.Add)...)
}

// Reconcile returns the change that brings live to want and touches only what
// the caller owns. owned is what the caller applied last time; after applying
// the change, it owns want.
//
// A wanted taint that is live but not owned is adopted if its value agrees,
// and is [ErrConflict] if not. To take it over anyway, add it to owned. An
// invalid want gives [Problems]. With any error the Diff is zero.
func Reconcile(live, owned, want Taints) (Diff, error) {
	if err := want.Validate(); err != nil {
		return Diff{}, err
	}
	d := live.Only(slices.Concat(owned, want)).Diff(want)
	if taken := d.Update.Without(owned...); len(taken) > 0 {
		at := live.positions()
		return Diff{}, fmt.Errorf("%w: %s", ErrConflict, abridge(taken, func(t Taint) string {
			return fmt.Sprintf("want %s, but another writer set the value %s", t, syntax.Show(live[at[t.identity()]].Value))
		}, "; "))
	}
	return d, nil
}
