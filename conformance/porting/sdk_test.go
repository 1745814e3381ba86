package porting_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/platform"
)

var effects = map[corev1.TaintEffect]ekstypes.TaintEffect{
	"NoSchedule": "NO_SCHEDULE", "PreferNoSchedule": "PREFER_NO_SCHEDULE", "NoExecute": "NO_EXECUTE",
}

func toEKSByHand(ts []corev1.Taint) (out []ekstypes.Taint) {
	for _, t := range ts {
		out = append(out, ekstypes.Taint{Key: &t.Key, Value: &t.Value, Effect: effects[t.Effect]})
	}
	return out
}

func toEKS(ts placement.Taints) []ekstypes.Taint {
	return placement.TaintsTo(ts, placement.UpperSnake, func(key, value, effect string) ekstypes.Taint {
		return ekstypes.Taint{Key: &key, Value: &value, Effect: ekstypes.TaintEffect(effect)}
	})
}

func fromEKS(list []ekstypes.Taint) placement.Taints {
	return placement.TaintsFrom(list, func(t ekstypes.Taint) (key, value, effect string) {
		return aws.ToString(t.Key), aws.ToString(t.Value), string(t.Effect)
	})
}

func toAKS(ts placement.Taints) []*string {
	return placement.TaintsTo(ts, placement.Camel, func(key, value, effect string) *string {
		text := placement.Taint{Key: key, Value: value, Effect: placement.Effect(effect)}.String()
		return &text
	})
}

func TestAnSDK(t *testing.T) {
	ts := testkit.Taints("a=1:NoSchedule,b:PreferNoSchedule,c=x:NoExecute")
	assert.Equal(t, toEKSByHand(ts.ToCoreV1()), toEKS(ts))
	assert.Equal(t, ts, fromEKS(toEKS(ts)))

	assert.Nil(t, toEKSByHand(nil))
	assert.NotNil(t, toEKS(nil))
	newer := testkit.Taints("a:NoAdmit")
	assert.Empty(t, toEKSByHand(newer.ToCoreV1())[0].Effect)
	assert.Equal(t, newer, fromEKS(toEKS(newer)))
}

func TestAnSDKOfTextOrMaps(t *testing.T) {
	ts := testkit.Taints("a=1:NoSchedule,b:NoExecute")
	byKey, err := ts.Map()
	require.NoError(t, err)
	for _, sent := range []any{toAKS(ts), byKey, platform.BottlerocketTaints(ts)} {
		back, err := placement.DecodeTaints(sent)
		require.NoError(t, err)
		assert.Equal(t, ts, back)
	}
}
