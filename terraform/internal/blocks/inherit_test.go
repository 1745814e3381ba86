package blocks_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/terraform/internal/blocks"
)

// shorthand reads JSON in which key=value:Effect stands for a block.
func shorthand(t *testing.T, text string) any {
	t.Helper()
	text = regexp.MustCompile(`(\w+)=([\w?]*):([\w?]+)`).ReplaceAllString(text, `{"key":"$1","value":"$2","effect":"$3"}`)
	return value(t, text)
}

func TestWhatIsComputedAndUnsetKeepsTheStatesValue(t *testing.T) {
	for _, c := range []struct {
		name, state, plan string
		kept              string // empty if the plan replaces the resource
	}{
		{"a value", `[a=1:NoSchedule]`, `[a=?:NO_SCHEDULE]`, `[a=1:NO_SCHEDULE]`},
		{"reordered", `[a=1:NoSchedule,b=2:NoSchedule]`, `[b=?:NoSchedule,a=?:NoSchedule]`, `[b=2:NoSchedule,a=1:NoSchedule]`},
		{"one key", `[a=1:NoSchedule,a=2:NoExecute]`, `[a=?:NoExecute,a=?:NoSchedule]`, `[a=2:NoExecute,a=1:NoSchedule]`},
		{"the effect that is left", `[a=1:NoExecute,a=1:NoSchedule]`, `[a=1:?,a=?:NoExecute]`, `[a=1:NoSchedule,a=1:NoExecute]`},
		{"a repeat", `[a=1:NoSchedule]`, `[a=?:NoSchedule,a=?:NoSchedule]`, `[a=1:NoSchedule,a=1:NoSchedule]`},
		{"one more of the key", `[a=1:NoExecute]`, `[a=1:NO_EXECUTE,a=1:?]`, ``},
		{"another key", `[a=1:NoSchedule]`, `[b=?:NoSchedule]`, ``},
		{"another effect", `[a=1:NoSchedule]`, `[a=?:NoExecute]`, ``},
		{"another value", `[a=1:NoSchedule]`, `[a=2:?]`, ``},
		{"a neighbour changes", `[a=1:NoSchedule,b=2:NoSchedule]`, `[a=?:NoSchedule,b=3:NoSchedule]`, ``},
		{"a neighbour goes", `[a=1:NoSchedule,b=2:NoSchedule]`, `[b=?:NoSchedule]`, ``},
		{"the first taint", `[]`, `[a=?:NoSchedule]`, ``},
	} {
		for text, below := range map[string][]string{"X": nil, `[{"n":"1","t":[]},{"n":"2","t":X}]`: {"t"}} {
			read := func(list string) any { return shorthand(t, strings.Replace(text, "X", list, 1)) }
			config := read(strings.ReplaceAll(c.plan, "?", "NoSchedule")) // only that it is known counts
			replaces, err := blocks.Replaces(blocks.Taints{}, below, read(c.state), read(c.plan), config)
			require.NoError(t, err, c.name)
			require.Equal(t, c.kept == "", replaces, "%s in %s", c.name, text)
			if !replaces {
				assert.Equal(t, read(c.kept), blocks.KeepComputed(blocks.Taints{}, below, read(c.state), read(c.plan)), "%s in %s", c.name, text)
			}
		}
	}
}

func TestAComputedValueIsNeverTakenFromAnotherEnclosingBlock(t *testing.T) {
	state := shorthand(t, `[{"t":[a=1:NoSchedule]},{"t":[a=2:NoSchedule]}]`)
	plan := shorthand(t, `[{"t":[a=?:NoSchedule]},{"t":[a=1:NoSchedule]}]`)
	replaces, err := blocks.Replaces(blocks.Taints{}, []string{"t"}, state, plan, state)
	require.NoError(t, err)
	assert.False(t, replaces)
	assert.Equal(t, plan, blocks.KeepComputed(blocks.Taints{}, []string{"t"}, state, plan))
}

func TestADefaultIsComparedBesideAComputedAttribute(t *testing.T) {
	state, config := shorthand(t, `[a=1:NoSchedule]`), value(t, `[{"key":"a","value":null,"effect":null}]`)
	for plan, want := range map[string]bool{`[a=1:?]`: false, `[a=2:?]`: true} {
		replaces, err := blocks.Replaces(blocks.Taints{}, nil, state, shorthand(t, plan), config)
		require.NoError(t, err)
		assert.Equal(t, want, replaces, plan)
	}
}

func TestAnUnsetEffectIsNotTheOneThatAnotherBlockWrites(t *testing.T) {
	state, next := shorthand(t, `[a=1:NoExecute,a=2:NoSchedule]`), shorthand(t, `[a=?:?,a=3:NoExecute]`)
	isUnset := func(_ string, v any) bool { return v == blocks.Unknown{} }
	assert.Equal(t, shorthand(t, `[a=2:NoSchedule,a=3:NoExecute]`), blocks.Inherit(blocks.Taints{}, state, next, isUnset))
}
