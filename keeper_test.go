package placement_test

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
)

func req(key string, op placement.Operator, values ...string) placement.Requirement {
	return placement.Requirement{Key: key, Operator: op, Values: values}
}

func term(rs ...placement.Requirement) placement.Term   { return placement.Term{MatchExpressions: rs} }
func fields(rs ...placement.Requirement) placement.Term { return placement.Term{MatchFields: rs} }
func seconds(n int64) *int64                            { return &n }

func requiring(terms ...placement.Term) placement.NodeAffinity {
	return placement.NodeAffinity{Required: append([]placement.Term{}, terms...)}
}

func podRequiring(terms ...placement.PodTerm) placement.Affinity {
	return placement.Affinity{Pod: placement.PodAffinity{Required: terms}}
}

func TestTaintsKeeperAgreesWithItsDefinition(t *testing.T) {
	check := func(t require.TestingT, ts placement.Taints) {
		each := texts(ts, placement.Taint.String)
		require.Equal(t, strings.Join(each, ","), ts.String())
		slices.Sort(each)
		require.Equal(t, strings.Join(slices.Compact(each), ","), ts.Keeper())
	}
	rapid.Check(t, func(t *rapid.T) { check(t, placementtest.AnyTaints().Draw(t, "taints")) })
	for n := range 200 { // across the sizes of the stack buffers
		check(t, append(testkit.ManyTaints(n), testkit.ManyTaints(n/2)...))
	}
}

func TestChangedEffectChangesTheKeeper(t *testing.T) {
	assert.NotEqual(t, testkit.Taints("a=1:NoSchedule").Keeper(), testkit.Taints("a=1:NoExecute").Keeper())
}

func TestFrozenKeepersHash(t *testing.T) {
	// printf '7:machine,5:small,4:zone,2:é,' | sha256sum
	assert.Equal(t, "5487703b7413cfc8af99862cc6f0514bec6080e564b127da420409d3f011cf95",
		placement.Keepers{"zone": "é", "machine": "small", "taints": ""}.Hash())
}

func TestEmptyKeeperIsNoEntry(t *testing.T) {
	before, after := placement.Keepers{"machine": "small"}, placement.Keepers{"machine": "small", "taints": ""}
	assert.Empty(t, before.Changed(after))
	assert.Equal(t, before.Hash(), after.Hash())
	assert.Equal(t, []string{"disk", "machine"}, before.Changed(placement.Keepers{"disk": "ssd", "machine": "big"}))
}

func TestKeepersHashChangesExactlyWithChanged(t *testing.T) {
	text := rapid.SampledFrom([]string{"", "1", "11", "1:1,"})
	keepers := rapid.MapOfN(text, text, 0, 2)
	rapid.Check(t, func(t *rapid.T) {
		a, b := placement.Keepers(keepers.Draw(t, "a")), placement.Keepers(keepers.Draw(t, "b"))
		require.Equal(t, a.Changed(b) == nil, a.Hash() == b.Hash())
		require.Equal(t, a.Changed(b), b.Changed(a))
	})
}

func TestTaintsAreEqualAsTheirKeepersAreAtAnyLength(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ts := testkit.ManyTaints(rapid.IntRange(1, 24).Draw(t, "length"))
		repeats := rapid.SliceOfN(rapid.SampledFrom(ts), 0, 3).Draw(t, "repeats")
		other := rapid.Permutation(slices.Concat(ts, repeats)).Draw(t, "other")
		if rapid.Bool().Draw(t, "edit") {
			edit(t, reflect.ValueOf(&other))
		}
		require.Equal(t, ts.Keeper() == other.Keeper(), ts.Equal(other))
		require.Equal(t, ts.Keeper() == other.Keeper(), other.Equal(ts))
	})
}

func TestAffinityHashAllocatesTwice(t *testing.T) {
	a := testkit.EverydayAffinity()
	assert.LessOrEqual(t, testing.AllocsPerRun(20, func() { _ = a.Hash() }), 2.0)
}

func TestFrozenLabels(t *testing.T) {
	labels := placement.Labels{"b": "x", "a": "", "a-b": "1,c=2", "B": "y"}
	assert.Equal(t, `B=y,a=,a-b="1,c=2",b=x`, labels.String())
	assert.Equal(t, labels.String(), labels.Keeper())
	assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(labels.Keeper()))), labels.Hash())
	assert.Empty(t, placement.Labels{}.Keeper())
}

func TestLabelsAreEqualExactlyWhenTheirKeepersAre(t *testing.T) {
	text := rapid.SampledFrom([]string{"", "a", "b", "=", ",", "a=", ",b=", `""`})
	labels := rapid.MapOfN(text, text, 0, 2)
	rapid.Check(t, func(t *rapid.T) {
		a := placement.Labels(labels.Draw(t, "a"))
		for _, b := range rapid.SliceOfN(labels, 20, 20).Draw(t, "others") {
			require.Equal(t, a.Keeper() == placement.Labels(b).Keeper(), a.Equal(b))
		}
	})
}
