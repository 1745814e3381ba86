package placement_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
)

func TestListOperationsGoByKeyAndEffect(t *testing.T) {
	ts := testkit.Taints("a=1:NoSchedule,a=2:NoExecute,b=3:NoSchedule")
	other := testkit.Taints("c=4:NoSchedule,b=5:NoSchedule,a=6:NoSchedule")
	assert.Equal(t, "a=6:NoSchedule,a=2:NoExecute,b=5:NoSchedule,c=4:NoSchedule", ts.With(other...).String())
	assert.Equal(t, "a=2:NoExecute", ts.Without(other...).String())
	assert.Equal(t, "b=3:NoSchedule,a=1:NoSchedule", ts.Only(other).String())
	assert.Equal(t, placement.Diff{Add: other[:1], Update: other[1:], Remove: ts[1:2]}, ts.Diff(other))
}

func TestLastOfARepeatedIdentityCounts(t *testing.T) {
	repeated, last := testkit.Taints("a=1:NoSchedule,a=2:NoSchedule"), testkit.Taints("a=2:NoSchedule")
	assert.Equal(t, last, repeated.With())
	assert.Equal(t, last, repeated.Only(repeated))
	assert.Zero(t, repeated.Diff(last))
	assert.Equal(t, placement.Diff{Remove: last}, repeated.Diff(nil))
	assert.Equal(t, placement.Diff{Add: last}, placement.Taints{}.Diff(repeated))
}

func TestConversionForAnSDKKeepsEveryTaint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ts, spelling := placementtest.Taints().Draw(t, "taints"), rapid.SampledFrom(spellings).Draw(t, "spelling")
		theirs := placement.TaintsTo(ts, spelling, func(key, value, effect string) [3]string { return [3]string{key, value, effect} })
		require.NotNil(t, theirs)
		for i, taint := range ts {
			require.Equal(t, taint.Effect.Spell(spelling), theirs[i][2])
		}
		require.Equal(t, append(placement.Taints{}, ts...), placement.TaintsFrom(theirs, func(t [3]string) (key, value, effect string) { return t[0], t[1], t[2] }))
	})
}

func TestMapReadsBackUnlessAKeyRepeats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ts := placementtest.Taints().Draw(t, "taints")
		var want []string
		for i, taint := range ts {
			if slices.ContainsFunc(ts[:i], func(earlier placement.Taint) bool { return earlier.Key == taint.Key }) {
				want = append(want, fmt.Sprintf("[%d] duplicate", i))
			}
		}
		byKey, err := ts.Map()
		require.Equal(t, want, testkit.Places(err))
		require.Equal(t, err != nil, byKey == nil)
		if err == nil {
			back, err := placement.DecodeTaints(byKey)
			require.NoError(t, err)
			require.Equal(t, ts.Keeper(), back.Keeper())
		}
	})
}

func TestMapKeepsAValueFromNamingTheEffect(t *testing.T) {
	byKey, err := placement.Taints{{Key: "a", Value: "x:NoExecute", Effect: placement.NoSchedule}, {Key: "b", Effect: placement.NoExecute}}.Map()
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"a": `"x:NoExecute":NoSchedule`, "b": ":NoExecute"}, byKey)
}
