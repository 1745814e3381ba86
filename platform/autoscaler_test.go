package platform_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
	"github.com/placement/placement/platform"
)

const tag = "k8s.io/cluster-autoscaler/node-template/taint/"

func TestTagKeepsItsColonWithNoValue(t *testing.T) {
	tags, err := platform.AutoscalerTags(testkit.Taints("quiet:NoSchedule"))
	require.NoError(t, err)
	assert.Equal(t, map[string]string{tag + "quiet": ":NoSchedule"}, tags)
}

func TestTagsRefuseWhatTheyCannotHold(t *testing.T) {
	tags, err := platform.AutoscalerTags(testkit.Taints("lane=a:NoSchedule,lane=b:NoExecute,x=a b:NoSchedule"))
	assert.Nil(t, tags)
	assert.Equal(t, []string{"[2].value invalid", "[1] duplicate"}, testkit.Places(err))
}

func TestTagsReadBackOrAreRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ts := placementtest.Taints().Draw(t, "taints")
		keys := map[string]bool{}
		for _, taint := range ts {
			keys[taint.Key] = true
		}
		tags, err := platform.AutoscalerTags(ts)
		require.Equal(t, len(keys) == len(ts), err == nil)
		if err == nil {
			tags["Name"] = "unrelated"
			back, err := platform.TaintsFromAutoscalerTags(tags)
			require.NoError(t, err)
			require.ElementsMatch(t, ts, back)
		}
	})
}

func TestTagsThatTheAutoscalerSkipsAreReported(t *testing.T) {
	for _, value := range []string{"NoSchedule", "a:NO_SCHEDULE", "a:", "a:b:NoSchedule", ""} {
		ts, err := platform.TaintsFromAutoscalerTags(map[string]string{tag + "team": value, tag + "ok": ":NoExecute"})
		assert.Equal(t, "ok=:NoExecute", ts.String())
		require.ErrorContains(t, err, `"team"`, value)
	}
}

func TestTagNameFitsTheLimitOfAWS(t *testing.T) {
	taint := func(length int) placement.Taints {
		return placement.Taints{{Key: strings.Repeat("p", length-2) + "/a", Effect: placement.NoSchedule}}
	}
	tags, err := platform.AutoscalerTags(taint(82))
	require.NoError(t, err)
	assert.Len(t, slices.Collect(maps.Keys(tags))[0], 128)
	_, err = platform.AutoscalerTags(taint(83))
	assert.Equal(t, []string{"[0].key invalid"}, testkit.Places(err))
	require.ErrorContains(t, err, "at most 82 characters")
}
