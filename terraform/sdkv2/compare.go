package sdkv2

import (
	"strconv"

	"github.com/placement/placement/terraform/internal/blocks"
)

// A comparer finds what is unchanged between a collection's raw state and its
// raw configuration.
type comparer struct {
	kind     blocks.Kind
	inPlace  bool                  // a change is only an update
	heldBack func(config any) bool // optional: a configuration that must plan nothing

	// From the provider's schema, as it was given.
	isList     bool
	attributes fields
}

type unchanged struct {
	all       bool
	positions map[string]bool // in a list of blocks, those that hold the same entry as before
}

func (c comparer) compare(state, config any) unchanged {
	if c.heldBack != nil && c.heldBack(config) {
		return unchanged{all: true}
	}
	config = blocks.Inherit(c.kind, state, c.withDefaults(config), c.isUnset)
	if blocks.Same(c.kind, state, config) && sameExtras(c.kind, c.attributes, state, config) && !c.dropsARepeat(state, config) {
		return unchanged{all: true}
	}
	u := unchanged{positions: map[string]bool{}}
	if c.isList && c.attributes != nil {
		was, _ := state.([]any)
		next, _ := config.([]any)
		for i := range min(len(was), len(next)) {
			u.positions[strconv.Itoa(i)] = blocks.Same(c.kind, was[i:i+1], next[i:i+1])
		}
	}
	return u
}

// withDefaults fills in the schema's defaults for the kind's attributes, which the
// state has and a raw configuration lacks. It changes config.
func (c comparer) withDefaults(config any) any {
	entries, _ := config.([]any)
	for _, entry := range entries {
		for _, name := range c.kind.Fields() {
			if block, ok := entry.(object); ok && block[name] == nil && c.attributes[name] != nil {
				block[name], _ = c.attributes[name].DefaultValue() // the SDK reports its error
			}
		}
	}
	return config
}

// isUnset reports whether a block leaves an attribute to the cloud. In a list, the
// SDK takes a written "" to mean that too.
func (c comparer) isUnset(name string, v any) bool {
	return c.attributes[name] != nil && c.attributes[name].Computed && (v == nil || c.isList && v == "")
}

// dropsARepeat reports whether an update can remove a repeat from the state, which
// every later Update would send again. The two hold the same set.
func (c comparer) dropsARepeat(state, config any) bool {
	return c.inPlace && c.count(state) > c.count(config)
}

// count leaves out blank strings.
func (c comparer) count(v any) (n int) {
	entries, _ := v.([]any)
	for i := range entries {
		if keeper, _ := c.kind.Keeper(entries[i : i+1]); keeper != "" {
			n++
		}
	}
	return n
}
