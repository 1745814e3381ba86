package sdkv2_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/terraform/sdkv2"
)

type block = map[string]any

func TestUnsetIntegerSecondsAreForEver(t *testing.T) {
	integers := sdkv2.Tolerations{IntSeconds: true}
	d := schema.TestResourceDataRaw(t, map[string]*schema.Schema{"x": integers.Schema()}, block{"x": []any{
		block{"key": "a", "effect": "NoExecute"},
		block{"key": "b", "effect": "NoExecute", "toleration_seconds": 5},
	}})
	ts, err := integers.Expand(d.Get("x"))
	require.NoError(t, err)
	assert.Equal(t, "a=:NoExecute,b=:NoExecute for 5s", ts.String())

	_, err = sdkv2.Tolerations{}.Expand(d.Get("x"))
	require.ErrorContains(t, err, "IntSeconds")

	ts[0].Seconds = new(int64)
	require.NoError(t, d.Set("x", integers.Flatten(ts, d.Get("x"))))
	assert.Equal(t, -1, d.Get("x.0.toleration_seconds"), "at once must not become for ever")

	s := serve(t, integers.Schema(), integers.Validator("spec.x"))
	assert.Empty(t, s.validate(`[{"key":"a"},{"key":"b","effect":"NoExecute","toleration_seconds":-1}]`))
	requirePrefixes(t, s.validate(`[{"key":"?","toleration_seconds":0}]`), "spec.0.x.0.toleration_seconds Invalid toleration")
}

func TestExtraAttributesOfATolerationAreIgnoredAndKept(t *testing.T) {
	var tolerations sdkv2.Tolerations
	prior := []any{block{"key": "a", "value": "1", "note": "first"}, block{"key": "a", "value": "2", "note": "second"}, block{"key": "gone", "note": "third"}}
	ts, err := tolerations.Expand(prior)
	require.NoError(t, err)
	assert.Equal(t, prior, tolerations.Flatten(ts, prior))

	live := placement.Tolerations{{Key: "new"}, {Key: "a", Value: "3"}, {Key: "a", Value: "1"}}
	want := []any{block{"key": "new"}, block{"key": "a", "value": "3", "note": "second"}, block{"key": "a", "value": "1", "note": "first"}}
	assert.Equal(t, want, tolerations.Flatten(live, prior))

	x := tolerations.Schema()
	x.Elem.(*schema.Resource).Schema["note"] = &schema.Schema{Type: schema.TypeString, Optional: true}
	requirePrefixes(t, serve(t, x, tolerations.Validator("spec.x")).validate(`[{"key":"a b","note":"?"}]`), "spec.0.x.0.key Invalid toleration")
}

func TestAMisnamedFieldOfATolerationIsNotIgnored(t *testing.T) {
	for _, b := range []block{{"key": "a", "seconds": 5}, {"key": "a", "schedule_type": "NoSchedule"}, {"taint_key": "a", "operator": "Exists"}} {
		_, err := sdkv2.Tolerations{}.Expand([]any{b})
		require.ErrorContains(t, err, "unknown field", "%v", b)
	}
	ts, err := sdkv2.Tolerations{}.Expand([]any{block{"Key": "a", "tolerationSeconds": 5}})
	require.NoError(t, err)
	assert.Equal(t, "a=:* for 5s", ts.String())
}
