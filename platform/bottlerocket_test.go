package platform_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/placementtest"
	"github.com/placement/placement/platform"
)

func TestBottlerocketTaintsReadBack(t *testing.T) {
	assert.Equal(t, map[string][]string{}, platform.BottlerocketTaints(nil))
	rapid.Check(t, func(t *rapid.T) {
		ts := placementtest.Taints().Draw(t, "taints")
		back, err := placement.DecodeTaints(platform.BottlerocketTaints(ts))
		require.NoError(t, err)
		require.ElementsMatch(t, ts, back)
	})
}
