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

	// In Schema. The ready block has its validator; an existing one lists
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
