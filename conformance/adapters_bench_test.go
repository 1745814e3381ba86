package conformance_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/terraform/framework"
	"github.com/placement/placement/terraform/sdkv2"
)

// BenchmarkAdapters shows how the adapters' work grows with the taints. The
// validators get a list in which every taint is faulty. The others plan the
// removal of one taint from a set.
func BenchmarkAdapters(b *testing.B) {
	for _, op := range []struct {
		name    string
		prepare func(*testing.B, placement.Taints) func()
	}{
		{"SDKv2Validator", sdkValidation},
		{"FrameworkValidator", frameworkValidation},
		{"SDKv2PlanWithout", sdkPlan(false)},
		{"SDKv2PlanRequiresReplace", sdkPlan(true)},
		{"FrameworkRequiresReplace", frameworkReplacement},
	} {
		for _, n := range []int{50, 500, 5000} {
			b.Run(fmt.Sprintf("op=%s/n=%d", op.name, n), func(b *testing.B) {
				run := op.prepare(b, testkit.ManyTaints(n))
				b.ReportAllocs()
				for b.Loop() {
					run()
				}
			})
		}
	}
}

// withOneFaultEach makes the first half of ts invalid, and the rest duplicates
// of the one taint that it adds in front.
func withOneFaultEach(ts placement.Taints) placement.Taints {
	first := placement.Taint{Key: "first", Effect: placement.NoSchedule}
	for i := range ts {
		if i < len(ts)/2 {
			ts[i].Value = "not valid"
		} else {
			ts[i] = placement.Taint{Key: first.Key, Value: fmt.Sprint(i), Effect: first.Effect}
		}
	}
	return append(placement.Taints{first}, ts...)
}

func ctyBlocks(ts placement.Taints) []cty.Value {
	return placement.TaintsTo(ts, placement.Camel, func(key, value, effect string) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal(key), "value": cty.StringVal(value), "effect": cty.StringVal(effect)})
	})
}

func sdkValidation(b *testing.B, ts placement.Taints) func() {
	config := cty.ObjectVal(map[string]cty.Value{"taint": cty.ListVal(ctyBlocks(withOneFaultEach(ts)))})
	validate := sdkv2.Taints{}.Validator("taint")
	return func() {
		var resp schema.ValidateResourceConfigFuncResponse
		validate(context.Background(), schema.ValidateResourceConfigFuncRequest{RawConfig: config}, &resp)
		require.Len(b, resp.Diagnostics, len(ts))
	}
}

func frameworkValidation(b *testing.B, ts placement.Taints) func() {
	ctx := context.Background()
	config, diags := framework.Taints{}.FlattenList(ctx, withOneFaultEach(ts), types.List{})
	require.Empty(b, diags)
	return func() {
		var resp validator.ListResponse
		framework.Taints{}.Validator().ValidateList(ctx, validator.ListRequest{Path: path.Root("taint"), ConfigValue: config}, &resp)
		require.Len(b, resp.Diagnostics, len(ts))
	}
}

// sdkPlan times the SDK's diff, which is the step of a plan that runs the
// schema's functions.
func sdkPlan(replace bool) func(*testing.B, placement.Taints) func() {
	return func(b *testing.B, ts placement.Taints) func() {
		s := sdkv2.Taints{}.Schema()
		if replace {
			s = sdkv2.Taints{}.RequiresReplace(s)
		}
		r := &schema.Resource{Schema: map[string]*schema.Schema{"taint": s}}
		pool := func(id cty.Value, ts placement.Taints) cty.Value {
			return cty.ObjectVal(map[string]cty.Value{"id": id, "taint": cty.SetVal(ctyBlocks(ts))})
		}
		before, after := pool(cty.StringVal("pool"), ts), pool(cty.NullVal(cty.String), ts[1:])
		state, err := r.ShimInstanceStateFromValue(before)
		require.NoError(b, err)
		state.RawState, state.RawConfig = before, after
		config := terraform.NewResourceConfigShimmed(after, r.CoreConfigSchema())
		return func() {
			diff, err := r.SimpleDiff(context.Background(), state, config, nil)
			require.NoError(b, err)
			require.Equal(b, replace, diff.RequiresNew())
		}
	}
}

func frameworkReplacement(b *testing.B, ts placement.Taints) func() {
	ctx := context.Background()
	before, diags := framework.Taints{}.FlattenSet(ctx, ts, types.Set{})
	after, more := framework.Taints{}.FlattenSet(ctx, ts[1:], types.Set{})
	require.Empty(b, append(diags, more...))
	req := planmodifier.SetRequest{StateValue: before, PlanValue: after, ConfigValue: after}
	req.State.Raw = tftypes.NewValue(tftypes.Object{}, map[string]tftypes.Value{})
	req.Plan.Raw = req.State.Raw
	return func() {
		var resp planmodifier.SetResponse
		framework.Taints{}.RequiresReplace().PlanModifySet(ctx, req, &resp)
		require.True(b, resp.RequiresReplace)
	}
}
