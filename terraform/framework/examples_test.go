package framework_test

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/framework"
)

func Example() {
	ctx := context.Background()
	taints := framework.Taints{Platform: platform.GKE, Spelling: placement.UpperSnake}

	// In Schema. The prebuilt block has its validator; an existing one lists
	// taints.Validator() itself.
	block := taints.Block()
	block.PlanModifiers = []planmodifier.Set{taints.RequiresReplace()}
	pool := schema.Schema{Blocks: map[string]schema.Block{"taint": block}}

	// In Read. Create and Update pass the plan in place of the state.
	live, _ := placement.ParseTaints("nvidia.com/gpu=present:NoSchedule,team=ml:NoSchedule")
	var prior types.Set // none, as on import
	state, diags := taints.FlattenSet(ctx, live, prior)

	// In Create and Update.
	want, more := taints.Expand(ctx, state)

	fmt.Println(state)
	fmt.Println(want, diags, more, pool.ValidateImplementation(ctx))
	// Output:
	// [{"effect":"NO_SCHEDULE","key":"team","value":"ml"}]
	// team=ml:NoSchedule [] [] []
}

func ExampleFlattenSlice() {
	type taint struct {
		Key          types.String `tfsdk:"key"`
		Value        types.String `tfsdk:"value"`
		ScheduleType types.String `tfsdk:"schedule_type"`
	}
	ctx := context.Background()
	taints := framework.Taints{EffectName: "schedule_type", ValueNeverNull: true, NeverEmpty: true}

	live, _ := placement.ParseTaints("gpu:NoSchedule")
	var prior []taint // none, as on import
	state, diags := framework.FlattenSlice(ctx, taints, live, prior)
	want, more := framework.ExpandSlice(ctx, taints, state)

	fmt.Println(state, want, diags, more)
	// Output: [{"gpu" "" "NoSchedule"}] gpu=:NoSchedule [] []
}

func ExampleLabels() {
	ctx := context.Background()
	labels := framework.Labels{NeverEmpty: true}

	state, _ := labels.FlattenMap(ctx, placement.Labels{"team": "ml"}, types.MapNull(types.StringType))
	want, _ := labels.Expand(ctx, state)
	cleared, _ := labels.FlattenMap(ctx, nil, state)

	fmt.Println(state, want, cleared)
	// Output: {"team":"ml"} team=ml <null>
}
