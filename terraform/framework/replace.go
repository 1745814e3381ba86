package framework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/placement/placement/terraform/internal/blocks"
)

// A PlanModifier fits a list, a set, and an object that encloses one.
type PlanModifier interface {
	planmodifier.List
	planmodifier.Set
	planmodifier.Object
}

type replacer struct {
	kind  blocks.Kind
	below []string
	warn  bool
}

func (replacer) Description(context.Context) string {
	return "Any change but of order or spelling replaces the resource."
}

func (r replacer) MarkdownDescription(ctx context.Context) string { return r.Description(ctx) }

func (r replacer) PlanModifyList(ctx context.Context, req planmodifier.ListRequest, resp *planmodifier.ListResponse) {
	if isUpdate(req.State, req.Plan) && modify(ctx, r, req.StateValue, req.PlanValue, req.ConfigValue, &resp.PlanValue, &resp.Diagnostics) {
		resp.RequiresReplace = true
	}
}

func (r replacer) PlanModifySet(ctx context.Context, req planmodifier.SetRequest, resp *planmodifier.SetResponse) {
	if isUpdate(req.State, req.Plan) && modify(ctx, r, req.StateValue, req.PlanValue, req.ConfigValue, &resp.PlanValue, &resp.Diagnostics) {
		resp.RequiresReplace = true
	}
}

func (r replacer) PlanModifyObject(ctx context.Context, req planmodifier.ObjectRequest, resp *planmodifier.ObjectResponse) {
	if isUpdate(req.State, req.Plan) && modify(ctx, r, req.StateValue, req.PlanValue, req.ConfigValue, &resp.PlanValue, &resp.Diagnostics) {
		resp.RequiresReplace = true
	}
}

func (r replacer) PlanModifyMap(ctx context.Context, req planmodifier.MapRequest, resp *planmodifier.MapResponse) {
	if isUpdate(req.State, req.Plan) && modify(ctx, r, req.StateValue, req.PlanValue, req.ConfigValue, &resp.PlanValue, &resp.Diagnostics) {
		resp.RequiresReplace = true
	}
}

// isUpdate reports whether the resource is neither created nor destroyed.
func isUpdate(state tfsdk.State, plan tfsdk.Plan) bool {
	return !state.Raw.IsNull() && !plan.Raw.IsNull()
}

// modify reports whether the plan replaces the resource. If it does not, what is
// Computed and unset keeps the state's value in result.
func modify[V attr.Value](ctx context.Context, r replacer, state, plan, config V, result *V, diags *diag.Diagnostics) bool {
	// The validator only warned of what cannot be read, so that must not fail a
	// plan that leaves it alone.
	if r.warn && plan.Equal(state) {
		return false
	}
	plain := func(v attr.Value) any {
		out, problems := read(ctx, v)
		diags.Append(problems...)
		return out
	}
	was, next := plain(state), plain(plan)
	replaces, err := blocks.Replaces(r.kind, r.below, was, next, plain(config))
	diags.Append(failure(cannotRead, err)...)
	if err == nil && !replaces && blocks.HasUnknown(next) {
		kept := blocks.KeepComputed(r.kind, r.below, was, next)
		// This gives the plan as it was for a type that plain values cannot restore.
		*result, _ = flatten(ctx, plan, flattener{entries: func(any, tftypes.Type) (any, error) { return kept, nil }})
	}
	return replaces
}
