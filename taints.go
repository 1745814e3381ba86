package placement

// Taints is the list of a node's or a pool's taints. Its order means nothing
// to Kubernetes. Nil and empty are equal, though conversion and encoding keep
// them apart.
type Taints []Taint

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
