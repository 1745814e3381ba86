package blocks

import (
	"errors"
	"maps"
	"slices"
)

// Replaces reports whether a plan of the framework changes what k holds, which
// lies at the given attribute names below the three values.
func Replaces(k Kind, below []string, state, plan, config any) (bool, error) {
	within := Within(k, below...)
	_, err := within.Keeper(plan)
	// The framework makes a computed attribute unknown on every update. Only
	// an unknown that the user wrote may replace the resource.
	if errors.Is(err, ErrUnknown) {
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
	levels := levelsOf(below, plan)
	return !same(treeOf(k, levels, state), treeOf(k, levels, plan)), nil
}

// A level is one enclosing attribute on the way down.
type level struct {
	name    string          // the attribute of its blocks that leads on
	ignored map[string]bool // that one, and those that are unknown in any block of the plan
}

func levelsOf(below []string, plan any) (levels []level) {
	for _, name := range below {
		planned, ignored := columns(plan), map[string]bool{name: true}
		for other, values := range planned {
			ignored[other] = ignored[other] || HasUnknown(values)
		}
		levels, plan = append(levels, level{name, ignored}), planned[name]
	}
	return levels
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
	blocks []tree            // before the end of the way

	// At the end of the way: the value and its keeper. If the value leaves some
	// attributes to the provider, it has fits in the place of a keeper.
	value  any
	keeper string
	fits   func(was any) bool
}

func treeOf(k Kind, levels []level, v any) tree {
	t := tree{unset: isUnknown(v)}
	if len(levels) == 0 {
		var err error
		t.value = v
		if t.keeper, err = k.Keeper(v); err != nil { // Replaces has read what is known
			t.fits = func(was any) bool { return Same(k, was, Inherit(k, was, v, leftToProvider)) }
		}
		return t
	}
	l := levels[0]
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
	switch {
	case next.unset:
		return true
	case next.fits != nil:
		return next.fits(was.value)
	case was.keeper != next.keeper:
		return false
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

// freedom is 2 for a tree that matches anything, 1 for one that leaves a part to
// the provider, and otherwise 0.
func (t tree) freedom() int {
	switch {
	case t.unset:
		return 2
	case t.fits != nil || slices.ContainsFunc(t.blocks, func(b tree) bool { return b.freedom() > 0 }):
		return 1
	}
	return 0
}

// unpaired returns the blocks that find no match on the other side. Those that
// match the most choose last.
func unpaired(was, next []tree, match func(was, next tree) bool) (olds, news []tree) {
	olds = slices.Clone(was)
	for freedom := range 3 {
		for _, b := range next {
			if b.freedom() != freedom {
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
