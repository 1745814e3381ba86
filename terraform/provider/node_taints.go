package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/placement/placement"
)

// nodeTaints is the resource placement_node_taints. Each instance is a
// [placement.Owner], so the node itself records which taints are whose.
type nodeTaints struct{ cluster *cluster }

func (*nodeTaints) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_node_taints"
}

func (*nodeTaints) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Some of the taints of one node. Its other taints are left alone.",
		Attributes: map[string]schema.Attribute{
			"node": schema.StringAttribute{
				Required: true, Description: "The node's name.",
				PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()},
			},
			"id": schema.StringAttribute{
				Computed: true, Description: "Names the record of the owned taints, which is the node's annotation " + recordPrefix + "ID.",
				PlanModifiers: []planmodifier.String{stringplanmodifier.UseNonNullStateForUnknown()},
			},
			"assumed_node_uid": schema.StringAttribute{
				Computed: true, Description: "After an import or an upgrade, and until a record is written, the UID of the node on which the taints in the state are owned.",
			},
			"stale_record": schema.BoolAttribute{
				Computed: true, Description: "True if the record may differ from the taints in the state. The next apply rewrites it.",
			},
		},
		Blocks: map[string]schema.Block{"taint": taints.Block()},
	}
}

func (r *nodeTaints) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.cluster, _ = req.ProviderData.(*cluster) // nil while Terraform only validates
}

func (*nodeTaints) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var node types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("node"), &node)...)
	if faults := validation.IsDNS1123Subdomain(node.ValueString()); len(faults) > 0 && !node.IsUnknown() && !node.IsNull() {
		resp.Diagnostics.AddAttributeError(path.Root("node"), "Invalid node name", node.String()+": "+strings.Join(faults, "; "))
	}
}

// ModifyPlan says that any write leaves a true record, and so plans an update
// where the record is stale.
func (*nodeTaints) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("stale_record"), types.BoolNull())...)
	if !resp.Plan.Raw.Equal(req.State.Raw) {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("assumed_node_uid"), types.StringNull())...)
	}
}

func (r *nodeTaints) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	state, _ := load(ctx, req.Plan, &resp.Diagnostics)
	state.ID = newID()
	r.apply(ctx, state, nil, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r *nodeTaints) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	state, inState := load(ctx, req.State, &resp.Diagnostics)
	r.apply(ctx, state, inState, req.Plan, &resp.State, &resp.Diagnostics)
}

// apply brings the node from state to the plan, and stores the result.
func (r *nodeTaints) apply(ctx context.Context, state instance, inState placement.Taints, planned source, result *tfsdk.State, diags *diag.Diagnostics) {
	plan, want := load(ctx, planned, diags)
	if diags.HasError() {
		return
	}
	sent, err := r.cluster.write(ctx, state.Node.ValueString(), func(node *corev1.Node) ([]byte, error) {
		patch, _, err := state.owner(node, inState).NodePatch(node, want, nil)
		return patch, withAdvice(err, node, state.annotation())
	})
	switch {
	case err == nil:
		plan.ID = state.ID
		diags.Append(result.Set(ctx, plan)...)
	case sent:
		// Terraform saves this beside the error, so the id is not lost.
		state.Stale = types.BoolValue(true)
		diags.Append(result.Set(ctx, state)...)
		err = fmt.Errorf("%w\n\nThe change may have reached the node. The next apply or destroy cleans it up", err)
	}
	report(err, state, diags)
}

func (r *nodeTaints) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, inState := load(ctx, req.State, &resp.Diagnostics)
	node, err := r.cluster.get(ctx, state.Node.ValueString())
	if errors.Is(err, errGone) {
		resp.State.RemoveResource(ctx)
		return
	}
	if report(err, state, &resp.Diagnostics) {
		return
	}
	owner := state.owner(node, inState)
	owned, err := owner.Owned(node)
	if report(withAdvice(err, node, owner.Annotation), state, &resp.Diagnostics) {
		return
	}
	if left := placement.TaintsFromCoreV1(node.Spec.Taints).Only(inState).Without(owned...); len(left) > 0 && state.Stale.IsNull() {
		resp.Diagnostics.AddWarning("Taints of node "+state.Node.String()+" are no longer owned",
			fmt.Sprintf("The node was made anew, or its annotation %s was changed. A destroy leaves %s, unless an apply adopts it first.", owner.Annotation, left))
	}
	state.setTaints(ctx, owned, &resp.Diagnostics)

	// The record may list a taint that is gone from the node. If it is gone from
	// the configuration too, nothing else would plan the update that gives it up.
	patch, _, err := owner.NodePatch(node, owned, nil)
	state.Stale = types.BoolNull()
	if patch != nil && state.AssumedUID.IsNull() {
		state.Stale = types.BoolValue(true)
	}
	if !report(err, state, &resp.Diagnostics) {
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
}

func (r *nodeTaints) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state, inState := load(ctx, req.State, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	_, err := r.cluster.write(ctx, state.Node.ValueString(), func(node *corev1.Node) ([]byte, error) {
		patch, _, err := state.owner(node, inState).ReleasePatch(node)
		return patch, withAdvice(err, node, state.annotation())
	})
	if !errors.Is(err, errGone) {
		report(err, state, &resp.Diagnostics)
	}
}

// report adds err to diags, and tells whether there was one.
func report(err error, in instance, diags *diag.Diagnostics) bool {
	if err != nil {
		diags.AddError("Cannot manage the taints of node "+in.Node.String(), err.Error())
	}
	return err != nil
}
