package placement_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
)

func TestAndMatchesExactlyWhenBothDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := placementtest.AnyAffinity().Draw(t, "a").Node, placementtest.NodeAffinity().Draw(t, "b")
		both, err := a.And(b)
		require.NoError(t, err)
		if a.Validate() == nil {
			require.NoError(t, both.Validate())
		}
		for _, n := range rapid.SliceOfN(placementtest.Node(), 5, 5).Draw(t, "nodes") {
			require.Equal(t, a.Matches(n) && b.Matches(n), both.Matches(n))
			require.Equal(t, a.Score(n)+b.Score(n), both.Score(n))
		}
	})
}

func TestAndPairsTerms(t *testing.T) {
	zones, arm := requiring(term(req("zone", "In", "a")), term(req("zone", "In", "b"))), requiring(term(req("arch", "In", "arm64")))
	for want, pair := range map[string][2]placement.NodeAffinity{
		"require {zone in (a),arch in (arm64)} or {zone in (b),arch in (arm64)}": {zones, arm},
		"require {arch in (arm64)}": {{}, arm},
		"require {}":                {zones, requiring(term())},
		"require none":              {requiring(), {}},
	} {
		got, err := pair[0].And(pair[1])
		require.NoError(t, err)
		assert.Equal(t, want, got.String())
		assert.False(t, got.Matches(sampleNode()))
	}
	hundred := requiring(slices.Repeat(arm.Required, 100)...)
	require.NoError(t, errOf(hundred.And(hundred)))
	require.ErrorIs(t, errOf(hundred.And(requiring(slices.Repeat(arm.Required, 101)...))), placement.ErrTooLarge)
}

func TestAndRefusesMoreThanAMillionRequirementsAndValues(t *testing.T) {
	many := requiring(slices.Repeat([]placement.Term{term(req("b", "Exists"))}, 10_000)...)
	wide := func(values int) placement.NodeAffinity {
		return requiring(fields(req("a", "In", make([]string, values)...)))
	}
	for _, values := range []int{99, 10_000} {
		require.ErrorIs(t, errOf(wide(values).And(many)), placement.ErrTooLarge)
		require.ErrorIs(t, errOf(many.And(wide(values))), placement.ErrTooLarge)
	}
	both, err := wide(98).And(many) // exactly a million
	require.NoError(t, err)
	assert.Len(t, both.Required, 10_000)
}

func TestAffinityAndHasEachPodTermAsOftenAsEitherSide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := struct{ A, B placement.Affinity }{placementtest.Affinity().Draw(t, "a"), placementtest.Affinity().Draw(t, "b")}
		if rapid.Bool().Draw(t, "overlap") {
			in.B.Pod.Required = slices.Concat(in.B.Pod.Required, in.A.Pod.Required)
			in.B.PodAnti.Preferred = slices.Concat(in.A.PodAnti.Preferred, in.B.PodAnti.Preferred)
		}
		if rapid.Bool().Draw(t, "repeats") {
			in.A.Pod.Required, in.B.PodAnti.Preferred = slices.Repeat(in.A.Pod.Required, 2), slices.Repeat(in.B.PodAnti.Preferred, 3)
		}
		a, b := in.A, in.B
		node, err := a.Node.And(b.Node)
		require.NoError(t, err)
		want := placement.Affinity{
			Node:    node,
			Pod:     placement.PodAffinity{Required: union(t, a.Pod.Required, b.Pod.Required), Preferred: union(t, a.Pod.Preferred, b.Pod.Preferred)},
			PodAnti: placement.PodAffinity{Required: union(t, a.PodAnti.Required, b.PodAnti.Required), Preferred: union(t, a.PodAnti.Preferred, b.PodAnti.Preferred)},
		}
		both, err := a.And(b)
		require.NoError(t, err)
		require.Equal(t, want.String(), both.String())
		require.NoError(t, both.Validate())
		requireIsolated(t, &in, func() any { return []any{both} })
	})
}

// union is the slow way to join two lists, with each entry as often as either has it.
func union[T any](t require.TestingT, a, b []T) []T {
	count := func(list []T, entry T) (n int) {
		want, err := json.Marshal(entry)
		require.NoError(t, err)
		for _, other := range list {
			if got, _ := json.Marshal(other); string(got) == string(want) {
				n++
			}
		}
		return n
	}
	out := slices.Clone(a)
	for i, entry := range b {
		if count(out, entry) < count(b[:i+1], entry) {
			out = append(out, entry)
		}
	}
	return out
}

func TestAndWithNothingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := placementtest.Affinity().Draw(t, "a")
		a.Pod.Preferred, a.PodAnti.Required = slices.Repeat(a.Pod.Preferred, 2), slices.Repeat(a.PodAnti.Required, 2)
		for _, pair := range [][2]placement.Affinity{{a, {}}, {{}, a}} {
			both, err := pair[0].And(pair[1])
			require.NoError(t, err)
			require.Equal(t, a.String(), both.String())
		}
	})
}

func TestAffinityAndsCorners(t *testing.T) {
	both, err := placement.Affinity{}.And(placement.Affinity{})
	require.NoError(t, err)
	assert.Zero(t, both)

	spread := func(weight int32) placement.Affinity {
		return placement.Affinity{PodAnti: placement.PodAffinity{Preferred: []placement.PodPreference{{Weight: weight, Term: placement.PodTerm{TopologyKey: "zone"}}}}}
	}
	both, err = spread(10).And(spread(20))
	require.NoError(t, err)
	assert.Equal(t, "anti-pod prefer 10 per zone; anti-pod prefer 20 per zone", both.String())

	var many placement.Affinity
	for i := range 10_000 {
		many.Pod.Required = append(many.Pod.Required, placement.PodTerm{TopologyKey: strconv.Itoa(i)})
	}
	require.NoError(t, errOf(many.And(many)))
	require.ErrorIs(t, errOf(many.And(placement.Affinity{Pod: placement.PodAffinity{Required: []placement.PodTerm{{}}}})), placement.ErrTooLarge)
	wide := placement.Affinity{Node: placement.NodeAffinity{Required: slices.Repeat(testkit.EverydayAffinity().Node.Required, 34)}}
	require.ErrorIs(t, errOf(wide.And(wide)), placement.ErrTooLarge)
}

func TestAndMakesAnEmptyListOfTermsValidButStillAllowsNoNode(t *testing.T) {
	nowhere := placement.Affinity{Node: placement.NodeAffinity{Required: []placement.Term{}}}
	require.Error(t, nowhere.Validate())
	both, err := nowhere.And(testkit.EverydayAffinity())
	require.NoError(t, err)
	require.NoError(t, both.Validate())
	assert.Equal(t, "require {}", both.Node.String())
}
