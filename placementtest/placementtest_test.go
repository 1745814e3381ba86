package placementtest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/placement/placement/internal/testkit" // seeds rapid
	"github.com/placement/placement/placementtest"
)

func TestValidGeneratorsGiveValidValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		require.NoError(t, placementtest.Taint().Draw(t, "taint").Validate())
		require.NoError(t, placementtest.Taints().Draw(t, "taints").Validate())
		require.NoError(t, placementtest.Tolerations().Draw(t, "tolerations").Validate())
		require.NoError(t, placementtest.Requirements().Draw(t, "requirements").Validate())
		require.NoError(t, placementtest.NodeAffinity().Draw(t, "node affinity").Validate())
		require.NoError(t, placementtest.Affinity().Draw(t, "affinity").Validate())
		require.NoError(t, placementtest.Node().Draw(t, "node").Taints.Validate())
	})
}

// A property proves little if its generator nearly always lands on one side.
func TestBothOutcomesAreCommon(t *testing.T) {
	for name, outcome := range map[string]func(seed int) bool{
		"taints":       func(seed int) bool { return placementtest.AnyTaints().Example(seed).Validate() == nil },
		"tolerations":  func(seed int) bool { return placementtest.AnyTolerations().Example(seed).Validate() == nil },
		"requirements": func(seed int) bool { return placementtest.AnyRequirements().Example(seed).Validate() == nil },
		"affinity":     func(seed int) bool { return placementtest.AnyAffinity().Example(seed).Validate() == nil },
		"lint":         func(seed int) bool { return placementtest.NodeAffinity().Example(seed).Lint() == nil },
		"fit": func(seed int) bool {
			return placementtest.Pod().Example(seed).Fits(placementtest.Node().Example(seed + 1000))
		},
	} {
		yes := 0
		for seed := range 500 {
			if outcome(seed) {
				yes++
			}
		}
		assert.InDelta(t, 250, yes, 190, name)
	}
}
