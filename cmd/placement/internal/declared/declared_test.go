package declared_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

var secret = setting.Mark{Secret: true}

func TestAGroupStatesOnlyWhatIsKnown(t *testing.T) {
	var g declared.Group
	g.State("one", setting.Is("a"))
	g.StateAny("some", setting.Derived([]string{"b", "a", "b"}, secret))
	g.State("unset", setting.Text{})
	g.State("late", setting.NotKnown[string]())
	g.State("invalid", setting.Is("a b"))
	g.State("rendered", setting.Is(object.Placeholder))
	g.StateIf(setting.Derived(false, secret), "off", "true")
	assert.Equal(t, placement.Labels{"one": "a"}, g.Labels)
	assert.Equal(t, "some in (a,b),!off", g.Requirements.String())
	assert.Equal(t, []string{"late", "invalid", "rendered"}, g.UnknownLabels)
	assert.Equal(t, []string{"some", "off"}, g.SecretValues)

	g.Requirements = append(g.Requirements, placement.Requirement{Key: "some", Operator: placement.OpNotIn, Values: []string{"a"}})
	assert.Equal(t, []string{"b"}, g.Values("some"))
}

func TestSizes(t *testing.T) {
	for size, want := range map[setting.Number][]int{{}: {0}, setting.NotKnown[int](): {0}, setting.Is(3): {3}, setting.Is(0): nil} {
		var s declared.Shape
		var got []int
		s.Resize(declared.Group{}, size)
		for _, g := range s.Groups {
			got = append(got, g.MaxNodes)
		}
		assert.Equal(t, want, got, size)
		assert.Equal(t, size.IsUnknown(), s.SizeUnknown)
	}
}

func TestEdits(t *testing.T) {
	var was, now declared.Settings
	was.Texts("reordered", setting.Is([]string{"a", "b"}), 0)
	now.Texts("reordered", setting.Is([]string{"b", "a"}), 0)
	was.Text("late", setting.Text{}, 0)
	now.Text("late", setting.NotKnown[string](), declared.Rolls)
	now.Text("new", setting.Is("x"), 0)
	assert.Equal(t, []declared.Edit{{Setting: now[1]}}, now.EditsFrom(was))
}

func TestASplitTaintKeepsItsMarkAndItsFaults(t *testing.T) {
	taint := declared.SplitTaint(setting.Derived("k=a:b c:Never", secret))
	assert.Equal(t, placement.Taint{Key: "k", Value: "a:b c", Effect: "Never"}, taint.Plain())
	assert.True(t, taint.Key.Secret && taint.Value.Secret)
	assert.Equal(t, "(sensitive)", declared.TaintProblem("taint", taint, "").Text.String())
}
