package live_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/placement/placement/internal/testkit"
)

// The cloud of these resources gives a taint with no value the value filled-KEY.

const note = "note = \"x\"\n"

func TestAValueThatTheCloudFillsInReplacesNothing(t *testing.T) {
	eachKind(t, "sdk_filled_list sdk_filled_set fw_filled_list fw_filled_set", func(t *testing.T, p pool) {
		p.apply(p.config(taintBlocks("a=1:NoSchedule", "b:NoExecute", "c:NoSchedule")), "create")
		assert.Equal(t, "a=1:NoSchedule,b=filled-b:NoExecute,c=filled-c:NoSchedule,"+injected, p.cloud().Taints.Keeper())

		// An update that sent no value would get filled-b again.
		const held = "a=1:NoSchedule,b=since:NoExecute,c=filled-c:NoSchedule," + injected
		p.setCloud(cloud{Taints: testkit.Taints(held)})
		p.apply(p.config(note+taintBlocks("a=1:NoSchedule", "b:NoExecute", "c:NoSchedule")), "update")
		assert.Equal(t, held, p.cloud().Taints.Keeper())
		p.apply(p.config(hclBlock("taint", `key = "c"`)+taintBlocks("b:NO_EXECUTE", "a=1:NoSchedule")), "update")
		assert.Equal(t, held, p.cloud().Taints.Keeper())

		for _, changed := range []string{"d:NoExecute", "b:PreferNoSchedule", "b=2:NoExecute", "b=${terraform_data.v.output}:NoExecute"} {
			o := p.plan(late("v", `"since"`) + p.config(taintBlocks("c:NoSchedule", changed, "a=1:NoSchedule")))
			assert.Equal(t, "replace", o.errors+o.actions, changed)
		}
		p.apply(p.config(taintBlocks("b:NoExecute", "a=2:NoSchedule")), "replace")
		assert.Equal(t, "a=2:NoSchedule,b=filled-b:NoExecute,"+injected, p.cloud().Taints.Keeper())
	})
}

func TestAComputedValueIsNotHandedToAnotherTaint(t *testing.T) {
	eachKind(t, "sdk_filled_unordered_list sdk_filled_unordered_set", func(t *testing.T, p pool) {
		b := hclBlock("taint", `key = "b"`)
		step := func(body, actions, want string) {
			t.Helper()
			p.apply(p.config(body), actions)
			assert.Equal(t, want+","+injected, p.cloud().Taints.Keeper())
		}
		step(taintBlocks("a=1:NoExecute")+b, "create", "a=1:NoExecute,b=filled-b:NoSchedule")
		step(b+taintBlocks("a=1:NO_EXECUTE"), "", "a=1:NoExecute,b=filled-b:NoSchedule")
		step(b, "update", "b=filled-b:NoSchedule")

		p.setCloud(cloud{Taints: testkit.Taints("b=since:NoSchedule")})
		step(b+taintBlocks("c:NoSchedule"), "update", "b=since:NoSchedule,c=filled-c:NoSchedule")
		step(taintBlocks("b=2:NoSchedule", "c:NoSchedule"), "update", "b=2:NoSchedule,c=filled-c:NoSchedule")
	})
}

// Each step shows a limit that the manual states, so a failure may mean that the
// SDK has lifted it.
func TestTheLimitsOfSDKv2(t *testing.T) {
	t.Parallel()
	taint := func(name, key, comment string) string {
		return hclBlock(name, `key = "`+key+`"`, `effect = "NoSchedule"`, `comment = "`+comment+`"`)
	}
	a := taintBlocks("a:NoSchedule")
	unknown := func(name, content string) string {
		return "dynamic \"" + name + "\" {\nfor_each = terraform_data.all.output\n" + hclBlock("content", content) + "}\n"
	}
	unknownTaints := unknown("taint", "key = taint.value\neffect = \"NoSchedule\"")
	for name, c := range map[string]struct{ before, after, actions string }{
		"an extra attribute in a list":           {taint("listed", "a", "1"), taint("listed", "a", "2"), "update"},
		"an extra attribute in a set":            {taint("unordered", "a", "1"), taint("unordered", "a", "2"), "replace"},
		"an extra attribute in a reordered list": {taint("listed", "a", "1") + taint("listed", "b", "1"), taint("listed", "b", "2") + taint("listed", "a", "1"), "replace"},
		"a neighbour in an enclosing list":       {hclBlock("with_list", "size = 1", a), hclBlock("with_list", "size = 2", a), "update"},
		"a neighbour in an enclosing set":        {hclBlock("group", "size = 1", a), hclBlock("group", "size = 2", a), "replace"},
		"an unknown enclosing block":             {hclBlock("with_list", a), unknown("with_list", a), "update"},
		"an unknown enclosing block, forced":     {hclBlock("with_forced", a), unknown("with_forced", a), "replace"},
		"a nested list becomes unknown":          {hclBlock("with_list", "size = 1"), hclBlock("with_list", "size = 1", unknownTaints), ""},
		"a nested set becomes unknown":           {hclBlock("with_set", "size = 1"), hclBlock("with_set", "size = 1", unknownTaints), "replace"},
		"a label with no value is renamed":       {"labels = { a = \"\" }\n", "labels = { b = \"\" }\n", "update"},
		"a repeat is removed":                    {strings.Repeat(taint("listed", "a", "1"), 2), taint("listed", "a", "1"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := openPool(t, "sdk_limits")
			p.write(p.config(c.before))
			p.must("apply", "-auto-approve")
			o := p.plan(late("all", `["k"]`) + p.config(c.after))
			assert.Equal(t, c.actions, o.errors+o.actions)
		})
	}
}

func TestAnEmptyComputedValueInAnSDKv2ListIsUnset(t *testing.T) {
	eachKind(t, "sdk_filled_list", func(_ *testing.T, p pool) {
		p.apply(p.config(taintBlocks("a=1:NoSchedule")), "create")
		p.requireSettled(p.config(taintBlocks("a=:NoSchedule")))
	})
}
