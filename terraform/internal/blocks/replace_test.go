package blocks_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement/terraform/internal/blocks"
)

func TestReplacesFromEnclosingBlocks(t *testing.T) {
	// A capital letter stands for a list of one taint, and t holds the taints.
	letter, name := regexp.MustCompile(`\b[A-Z]\b`), regexp.MustCompile(`(\w+):`)
	read := func(text string) any {
		return value(t, letter.ReplaceAllString(name.ReplaceAllString(text, `"$1":`), `["$0:NoSchedule"]`))
	}
	for _, c := range []struct {
		name, state, plan, config string // config is the plan, if it is empty
		want                      bool
	}{
		{"swapped", `[{n:1,t:A},{n:2,t:B}]`, `[{n:1,t:B},{n:2,t:A}]`, ``, true},
		{"swapped and reordered", `[{n:1,t:A},{n:2,t:B}]`, `[{n:2,t:A},{n:1,t:B}]`, ``, true},
		{"swapped, and one renamed", `[{n:1,t:A},{n:2,t:B}]`, `[{n:3,t:B},{n:2,t:A}]`, ``, true},
		{"swapped, and both resized", `[{n:1,s:1,t:A},{n:2,s:1,t:B}]`, `[{n:1,s:2,t:B},{n:2,s:2,t:A}]`, ``, true},
		{"reordered, and both resized", `[{n:1,s:1,t:A},{n:2,s:1,t:B}]`, `[{n:2,s:2,t:B},{n:1,s:2,t:A}]`, ``, false},
		{"sizes swapped", `[{n:1,s:1,t:A},{n:2,s:2,t:B}]`, `[{n:1,s:2,t:A},{n:2,s:1,t:B}]`, ``, false},
		{"moved to another block", `[{n:1,t:A},{n:2,t:[]}]`, `[{n:1,t:null},{n:2,t:A}]`, ``, true},
		{"reordered", `[{n:1,t:A},{n:2,t:B}]`, `[{n:2,t:B},{n:1,t:A}]`, ``, false},
		{"reordered, with nothing else", `[{t:A},{t:B}]`, `[{t:B},{t:A}]`, ``, false},
		{"another attribute", `[{n:1,t:A},{n:2,t:B}]`, `[{n:2,t:A},{n:2,t:B}]`, ``, false},
		{"another attribute of each", `[{n:1,t:A},{n:2,t:B}]`, `[{n:2,t:A},{n:3,t:B}]`, ``, false},
		{"another attribute, and reordered", `[{n:1,t:A},{n:2,t:B}]`, `[{n:2,t:B},{n:3,t:A}]`, ``, false},
		{"a block without taints comes", `[{n:1,t:A}]`, `[{n:2,t:[]},{n:1,t:A}]`, ``, false},
		{"a block with taints comes", `[{n:1,t:A}]`, `[{n:2,t:A},{n:1,t:A}]`, ``, true},
		{"a block with taints goes", `[{n:1,t:A},{n:2,t:B}]`, `[{n:2,t:B}]`, ``, true},
		{"swapped beside a computed id", `[{id:7,n:1,t:A},{id:8,n:2,t:B}]`, `[{id:"?",n:1,t:B},{id:"?",n:2,t:A}]`, `[{id:null,n:1,t:B},{id:null,n:2,t:A}]`, true},
		{"computed", `{n:1,t:A}`, `{n:2,t:"?"}`, `{n:2,t:null}`, false},
		{"computed in a list", `[{n:1,t:A},{n:2,t:B}]`, `[{n:3,t:"?"},{n:4,t:A}]`, `[{n:3,t:null},{n:4,t:A}]`, false},
		{"computed, and another changes", `[{n:1,t:A},{n:2,t:B}]`, `[{n:1,t:"?"},{n:2,t:C}]`, `[{n:1,t:null},{n:2,t:C}]`, true},
		{"computed, and another takes its taints", `[{d:0,n:1,t:A},{d:0,n:2,t:B}]`, `[{d:0,n:1,t:"?"},{d:0,n:2,t:A}]`, `[{d:null,n:1,t:null},{d:null,n:2,t:A}]`, true},
		{"computed, and a block goes", `[{n:1,t:A},{n:2,t:B}]`, `[{n:1,t:"?"}]`, `[{n:1,t:null}]`, true},
		{"the block is computed", `{n:1,t:A}`, `"?"`, `null`, false},
		{"unknown", `{n:1,t:A}`, `{n:1,t:"?"}`, ``, true},
		{"removed", `{n:1,t:A}`, `{n:1,t:null}`, ``, true},
	} {
		if c.config == "" {
			c.config = c.plan
		}
		got, err := blocks.Replaces(blocks.Taints{}, []string{"t"}, read(c.state), read(c.plan), read(c.config))
		require.NoError(t, err, c.name)
		assert.Equal(t, c.want, got, c.name)

		outer := func(text string) any { return read(`[{m:1,in:` + text + `},{m:2,in:null}]`) }
		got, err = blocks.Replaces(blocks.Taints{}, []string{"in", "t"}, outer(c.state), outer(c.plan), outer(c.config))
		require.NoError(t, err, c.name)
		assert.Equal(t, c.want, got, "%s, one level down", c.name)
	}
}

func TestNamedBlocksReplaceExactlyWhenOneHasOtherTaints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 1, 4).Draw(t, "keys")
		shuffled := rapid.Permutation(keys).Draw(t, "next keys")
		groups := func(keys []string) (list []any) {
			for name, key := range keys {
				list = append(list, map[string]any{"name": name, "taint": []any{key + ":NoSchedule"}})
			}
			return list
		}
		plan := rapid.Permutation(groups(shuffled)).Draw(t, "order")
		got, err := blocks.Replaces(blocks.Taints{}, []string{"taint"}, groups(keys), plan, plan)
		require.NoError(t, err)
		require.Equal(t, !assert.ObjectsAreEqual(keys, shuffled), got)
	})
}
