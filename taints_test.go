package placement_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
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
