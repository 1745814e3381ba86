package blocks

import (
	"errors"
	"maps"
	"slices"
)

// Replaces reports whether a plan of the framework changes what k holds, which
// lies at the given attribute names below the three values.
func Replaces(k Kind, below []string, state, plan, config any) (bool, error) {
	within, next := Within(k, below...), plan
	_, err := within.Keeper(plan)
	// The framework makes a computed attribute unknown on every update. Only
	// an unknown that the user wrote may replace the resource.
	if errors.Is(err, ErrUnknown) {
		next = config
		if _, err = within.Keeper(config); errors.Is(err, ErrUnknown) {
			return true, nil
		}
	}
	if err != nil {
		return false, err
	}
	if _, err := within.Keeper(state); err != nil {
		return true, nil //nolint:nilerr // a state that cannot be read differs from a plan that can
	}
	levels := levelsOf(below, []any{plan}, []any{next})
	return !same(treeOf(k, levels, state), treeOf(k, levels, next)), nil
}

// A level is what the plan tells of one attribute on the way down. It holds for
// all the blocks there, since in a set the plan's cannot be matched with the
// configuration's.
type level struct {
	computed bool            // null leaves it to the provider
	name     string          // the attribute of its blocks that leads on
	ignored  map[string]bool // that one, and those whose next value cannot be seen
}

func levelsOf(below []string, plans, nexts []any) []level {
	l := level{computed: slices.ContainsFunc(plans, isUnknown)}
	if len(below) == 0 {
		return []level{l}
	}
	l.name, l.ignored = below[0], map[string]bool{below[0]: true}
	planned, next := columns(plans), columns(nexts)
	for name, values := range planned {
		defaulted := slices.Contains(next[name], nil) && !slices.Contains(values, nil)
		if defaulted || HasUnknown(values) {
			l.ignored[name] = true
		}
	}
	return append([]level{l}, levelsOf(below[1:], planned[l.name], next[l.name])...)
}

// columns returns the values of each attribute of the blocks in v.
func columns(v any) map[string][]any {
	byName := map[string][]any{}
	for _, block := range blocksIn(v) {
		for name, value := range block {
			byName[name] = append(byName[name], value)
		}
	}
	return byName
}

func blocksIn(v any) (blocks []map[string]any) {
	switch v := v.(type) {
	case map[string]any:
		return []map[string]any{v}
	case []any:
		for _, entry := range v {
			blocks = append(blocks, blocksIn(entry)...)
		}
	}
	return blocks
}

// A tree is an attribute on the way down, reduced to what decides on
// replacement. The zero value holds nothing.
type tree struct {
	others map[string]string // the other attributes of the block that it lies in
	unset  bool              // it is left to the provider
	keeper string            // at the end of the way
	blocks []tree            // before the end
}

func treeOf(k Kind, levels []level, v any) tree {
	l := levels[0]
	t := tree{unset: v == nil && l.computed}
	if len(levels) == 1 {
		t.keeper, _ = k.Keeper(v) // Replaces has read it
		return t
	}
	for _, block := range blocksIn(v) {
		inner := treeOf(k, levels[1:], block[l.name])
		inner.others = map[string]string{}
		for name, value := range block {
			if !l.ignored[name] {
				inner.others[name] = Text(value)
			}
		}
		t.blocks = append(t.blocks, inner)
	}
	return t
}

func sameOthers(was, next tree) bool { return maps.Equal(was.others, next.others) }

// identifying returns the attributes that tell the blocks apart and have the
// same values on both sides, as a name does while a size changes.
func identifying(olds, news []tree) (names []string) {
	if len(olds) < 2 {
		return nil
	}
	column := func(blocks []tree, name string) (values []string) {
		for _, b := range blocks {
			values = append(values, b.others[name])
		}
		slices.Sort(values)
		return values
	}
	for name := range olds[0].others {
		if was := column(olds, name); slices.Equal(was, column(news, name)) && len(slices.Compact(was)) == len(olds) {
			names = append(names, name)
		}
	}
	return names
}

// same reports whether next holds what was does. Blocks pair up by their other
// attributes, and then, since those may change too, by what they hold.
func same(was, next tree) bool {
	if next.unset || was.keeper != next.keeper {
		return next.unset
	}
	olds, news := unpaired(was.blocks, next.blocks, func(a, b tree) bool { return sameOthers(a, b) && same(a, b) })
	if names := identifying(olds, news); names != nil {
		sameNames := func(a, b tree) bool {
			return !slices.ContainsFunc(names, func(name string) bool { return a.others[name] != b.others[name] })
		}
		if strays, _ := unpaired(olds, news, sameNames); len(strays) == 0 {
			strays, _ = unpaired(olds, news, func(a, b tree) bool { return sameNames(a, b) && same(a, b) })
			return len(strays) == 0
		}
	}
	if strays, _ := unpaired(olds, news, sameOthers); len(strays) < len(olds) {
		// A block has kept its other attributes and holds something else, unless
		// those attributes were all edited in place, as sizes from 1, 2 to 2, 3.
		return len(strays) > 0 && slices.EqualFunc(was.blocks, next.blocks, same)
	}
	olds, news = unpaired(olds, news, same)
	return !slices.ContainsFunc(olds, func(t tree) bool { return !same(t, tree{}) }) &&
		!slices.ContainsFunc(news, func(t tree) bool { return !same(tree{}, t) })
}

// unpaired returns the blocks that find no match on the other side. Unset ones
// match anything, so they choose last.
func unpaired(was, next []tree, match func(was, next tree) bool) (olds, news []tree) {
	olds = slices.Clone(was)
	for _, unset := range []bool{false, true} {
		for _, b := range next {
			if b.unset != unset {
				continue
			}
			if i := slices.IndexFunc(olds, func(a tree) bool { return match(a, b) }); i >= 0 {
				olds = slices.Delete(olds, i, i+1)
			} else {
				news = append(news, b)
			}
		}
	}
	return olds, news
}
