package sdks_test

import (
	"encoding/json"
	"testing"

	"cloud.google.com/go/container/apiv1/containerpb"
	"github.com/aws/aws-sdk-go-v2/aws"
	eks "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/digitalocean/godo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
	"github.com/placement/placement/platform"
)

func fromEKS(list []eks.Taint) placement.Taints {
	return placement.TaintsFrom(list, func(t eks.Taint) (key, value, effect string) {
		return aws.ToString(t.Key), aws.ToString(t.Value), string(t.Effect)
	})
}

func toEKS(ts placement.Taints) []eks.Taint {
	return placement.TaintsTo(ts, platform.EKS.Spelling(), func(key, value, effect string) eks.Taint {
		return eks.Taint{Key: &key, Value: &value, Effect: eks.TaintEffect(effect)}
	})
}

func fromGKE(list []*containerpb.NodeTaint) placement.Taints {
	return placement.TaintsFrom(list, func(t *containerpb.NodeTaint) (key, value, effect string) {
		return t.GetKey(), t.GetValue(), t.GetEffect().String()
	})
}

func toGKE(ts placement.Taints) []*containerpb.NodeTaint {
	return placement.TaintsTo(ts, platform.GKE.Spelling(), func(key, value, effect string) *containerpb.NodeTaint {
		return &containerpb.NodeTaint{Key: key, Value: value, Effect: containerpb.NodeTaint_Effect(containerpb.NodeTaint_Effect_value[effect])}
	})
}

func fromGodo(list []godo.Taint) placement.Taints {
	return placement.TaintsFrom(list, func(t godo.Taint) (key, value, effect string) { return t.Key, t.Value, t.Effect })
}

func toGodo(ts placement.Taints) []godo.Taint {
	return placement.TaintsTo(ts, placement.Camel, func(key, value, effect string) godo.Taint {
		return godo.Taint{Key: key, Value: value, Effect: effect}
	})
}

func TestEachSDKKeepsEveryTaint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ts := append(placement.Taints{}, placementtest.Taints().Draw(t, "taints")...)
		require.Equal(t, ts, fromEKS(toEKS(ts)))
		require.Equal(t, ts, fromGKE(toGKE(ts)))
		require.Equal(t, ts, fromGodo(toGodo(ts)))
	})
}

func TestEffectsAreTheSDKsOwnConstants(t *testing.T) {
	ts := testkit.Taints("a:NoSchedule,b:NoExecute,c:PreferNoSchedule")
	for i, want := range []eks.TaintEffect{eks.TaintEffectNoSchedule, eks.TaintEffectNoExecute, eks.TaintEffectPreferNoSchedule} {
		assert.Equal(t, want, toEKS(ts)[i].Effect)
	}
	for i, want := range []containerpb.NodeTaint_Effect{containerpb.NodeTaint_NO_SCHEDULE, containerpb.NodeTaint_NO_EXECUTE, containerpb.NodeTaint_PREFER_NO_SCHEDULE} {
		assert.Equal(t, want, toGKE(ts)[i].GetEffect())
	}
	assert.Equal(t, "b:NoExecute", toGodo(ts)[1].String())
}

func TestNilPointersAndMissingEffectsAreReadAndThenReported(t *testing.T) {
	assert.Nil(t, fromEKS(nil))
	ts := fromEKS([]eks.Taint{{Key: aws.String("a"), Effect: eks.TaintEffectNoExecute}, {}})
	assert.Equal(t, "a=:NoExecute,=:", ts.String())
	assert.Equal(t, []string{"[1].key required", "[1].effect required"}, testkit.Places(platform.EKS.Validate(ts)))

	ts = fromGKE([]*containerpb.NodeTaint{{Key: "a"}, nil})
	assert.Equal(t, "a=:,=:", platform.GKE.Normalize(ts).String())
	assert.Equal(t, []string{"[0].effect required", "[1].key required", "[1].effect required"}, testkit.Places(platform.GKE.Validate(ts)))
	assert.Equal(t, containerpb.NodeTaint_EFFECT_UNSPECIFIED, toGKE(ts)[0].GetEffect())

	assert.Equal(t, []string{"[0].effect required"}, testkit.Places(fromGodo([]godo.Taint{{Key: "a"}}).Validate()))
}

func TestUnknownEffectIsKeptAndThenReported(t *testing.T) {
	fromNewerEKS := fromEKS([]eks.Taint{{Key: aws.String("a"), Effect: "NO_ADMIT"}})
	assert.Equal(t, eks.TaintEffect("NO_ADMIT"), toEKS(fromNewerEKS)[0].Effect)
	fromNewerDO := fromGodo([]godo.Taint{{Key: "a", Effect: "NoAdmit"}})
	assert.Equal(t, "NoAdmit", toGodo(fromNewerDO)[0].Effect)
	// A protobuf enum has no name for a number that it does not know.
	fromNewerGKE := fromGKE([]*containerpb.NodeTaint{{Key: "a", Effect: 9}})
	assert.Equal(t, "a=:9", fromNewerGKE.String())

	for _, ts := range []placement.Taints{fromNewerEKS, fromNewerDO, fromNewerGKE} {
		assert.Equal(t, []string{"[0].effect unsupported"}, testkit.Places(ts.Validate()))
	}
}

func TestUpdateClearsTheList(t *testing.T) {
	none := toGodo(nil)
	data, err := json.Marshal(godo.KubernetesNodePoolUpdateRequest{Taints: &none})
	require.NoError(t, err)
	assert.JSONEq(t, `{"taints":[]}`, string(data))

	data, err = protojson.Marshal(&containerpb.UpdateNodePoolRequest{Taints: &containerpb.NodeTaints{Taints: toGKE(nil)}})
	require.NoError(t, err)
	assert.JSONEq(t, `{"taints":{}}`, string(data))

	// EKS takes changes, and not the whole list.
	live := []eks.Taint{{Key: aws.String("a"), Value: aws.String("1"), Effect: eks.TaintEffectNoSchedule}}
	diff := fromEKS(live).Diff(nil)
	assert.Equal(t, eks.UpdateTaintsPayload{AddOrUpdateTaints: []eks.Taint{}, RemoveTaints: live},
		eks.UpdateTaintsPayload{AddOrUpdateTaints: toEKS(diff.Add.With(diff.Update...)), RemoveTaints: toEKS(diff.Remove)})
}
