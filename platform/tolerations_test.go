package platform_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/platform"
)

func TestUserTolerationsHideOnlyWhatKubernetesAdds(t *testing.T) {
	own := func(key string, effect placement.Effect, seconds ...int64) placement.Toleration {
		t := placement.Toleration{Key: "node.kubernetes.io/" + key, Operator: "Exists", Effect: effect}
		for _, n := range seconds {
			t.Seconds = &n
		}
		return t
	}
	declared := testkit.Taints("team=db:NoSchedule").Tolerations()
	live := declared.With(own("not-ready", "NoExecute", 300), own("unreachable", "NoExecute", 45), own("unreachable", "NoExecute"))
	for _, key := range []string{"disk-pressure", "memory-pressure", "pid-pressure", "unschedulable", "network-unavailable"} {
		live = live.With(own(key, "NoSchedule"))
	}
	assert.Equal(t, declared, platform.UserTolerations(live, declared))
	assert.Equal(t, declared, platform.UserTolerations(live, nil))

	// The seconds of a declared one have changed, which must show as drift.
	assert.Equal(t, live[:2], platform.UserTolerations(live, declared.With(own("not-ready", "NoExecute", 10))))

	others := placement.Tolerations{
		own("not-ready", "NoSchedule"), own("not-ready", ""), own("out-of-service", "NoExecute"), own("disk-pressure", "NoExecute"),
		{Key: "node.kubernetes.io/not-ready", Effect: "NoExecute"}, {Key: "nvidia.com/gpu", Operator: "Exists", Effect: "NoSchedule"},
	}
	assert.Equal(t, others, platform.UserTolerations(others, nil))
	assert.Nil(t, platform.UserTolerations(nil, declared))
}
