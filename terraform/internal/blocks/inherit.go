package blocks

import (
	"cmp"
	"maps"
	"slices"
)

// Inherit returns the list next, in which each attribute of k that is unset has
// the value of the block in prior that is otherwise the same. That is what
// Computed means, but Terraform itself matches blocks by position or by exact
// spelling. A block that prior lacks stays as it is.
func Inherit(k Kind, prior, next any, unset func(name string, v any) bool) any {
	entries, ok := next.([]any)
	if !ok || len(k.Fields()) == 0 {
		return next
	}
	key, rest := k.Fields()[0], k.Fields()[1:]

	// A block that leaves its last attributes unset matches the most, so it chooses last.
	open, order := make([]int, len(entries)), make([]int, len(entries))
	for i, entry := range entries {
		order[i] = i
		block, isBlock := entry.(map[string]any)
		for bit, name := range rest {
			if isBlock && unset(name, block[name]) {
				open[i] |= 1 << bit
			}
		}
	}
	if !slices.ContainsFunc(open, func(bits int) bool { return bits != 0 }) {
		return next
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(open[a], open[b]) })

	byKey := map[string][]map[string]any{}
	for _, was := range blocksIn(prior) {
		byKey[Text(was[key])] = append(byKey[Text(was[key])], was)
	}
	// What tells apart the blocks of one key, such as a taint's effect, goes to the block that writes it.
	last, written := k.Fields()[len(rest)], map[string][]any{}
	for _, block := range blocksIn(next) {
		if !unset(last, block[last]) {
			written[Text(block[key])] = append(written[Text(block[key])], block[last])
		}
	}
	isTaken := func(was map[string]any) bool {
		return slices.ContainsFunc(written[Text(was[key])], func(v any) bool {
			other := maps.Clone(was)
			other[last] = v
			return Same(k, []any{was}, []any{other})
		})
	}

	out := slices.Clone(entries)
	for _, i := range order {
		block := asBlock(entries[i])
		candidates, lacksLast := byKey[Text(block[key])], unset(last, block[last])
		for j, was := range candidates {
			if lacksLast && isTaken(was) {
				continue
			}
			for bit, name := range rest {
				if open[i]&(1<<bit) != 0 {
					block[name] = was[name]
				}
			}
			if Same(k, []any{was}, []any{block}) {
				out[i] = block
				// It goes to the back, where only a repeat will reach it.
				byKey[Text(block[key])] = append(slices.Delete(candidates, j, j+1), was)
				break
			}
		}
	}
	return out
}

// leftToProvider is for a plan whose configuration is known, in which only a
// Computed attribute that is unset is unknown.
func leftToProvider(_ string, v any) bool { return isUnknown(v) }

// KeepComputed returns a plan for which [Replaces] is false, with the state's
// values in the place of k's attributes that are Computed and unset. Otherwise
// an update of something else would send them empty. They stay unknown if several
// enclosing blocks could be meant, and differ in them.
func KeepComputed(k Kind, below []string, state, plan any) any {
	states := []any{state}
	for _, name := range below {
		states = columns(states)[name]
	}
	return eachBelow(below, plan, func(list any) any {
		byKeeper := map[string]any{}
		for _, was := range states {
			if kept := Inherit(k, was, list, leftToProvider); Same(k, was, kept) {
				keeper, _ := k.Keeper(was) // Same has read it
				byKeeper[keeper] = kept
			}
		}
		if len(byKeeper) != 1 {
			return list
		}
		return slices.Collect(maps.Values(byKeeper))[0]
	})
}

// eachBelow returns v with f of each value at the given attribute names below it
// that holds an unknown.
func eachBelow(below []string, v any, f func(any) any) any {
	if !HasUnknown(v) {
		return v
	}
	if len(below) == 0 {
		return f(v)
	}
	if block, ok := v.(map[string]any); ok {
		block = maps.Clone(block)
		block[below[0]] = eachBelow(below[1:], block[below[0]], f)
		return block
	}
	return eachEntry(v, func(_ int, entry any) any { return eachBelow(below, entry, f) })
}
