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
	"github.com/hashicorp/terraform-plugin-framework/types"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/placement/placement"
	"github.com/placement/placement/terraform/framework"
)

var taints = framework.Taints{}

// nodeTaints is the resource placement_node_taints. Its state is the record of
// which taints it owns.
type nodeTaints struct{ cluster cluster }

type model struct {
	Node  types.String `tfsdk:"node"`
	Taint types.Set    `tfsdk:"taint"`
}

func (*nodeTaints) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_node_taints"
}

func (*nodeTaints) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Description: "Some of the taints of one node. Its other taints are left alone.",
		Attributes: map[string]schema.Attribute{"node": schema.StringAttribute{
			Required: true, Description: "The node's name.",
			PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()},
		}},
		Blocks: map[string]schema.Block{"taint": taints.Block()},
	}
}

func (r *nodeTaints) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.cluster, _ = req.ProviderData.(cluster) // nil while Terraform only validates
}

func (*nodeTaints) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var node types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("node"), &node)...)
	if faults := validation.IsDNS1123Subdomain(node.ValueString()); len(faults) > 0 && !node.IsUnknown() && !node.IsNull() {
		resp.Diagnostics.AddAttributeError(path.Root("node"), "Invalid node name", node.String()+": "+strings.Join(faults, "; "))
	}
}

func (r *nodeTaints) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, want := get(ctx, req.Plan, &resp.Diagnostics)
	if !resp.Diagnostics.HasError() && ok(r.cluster.reconcile(ctx, plan.Node.ValueString(), nil, want), plan, &resp.Diagnostics) {
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	}
}

func (r *nodeTaints) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, owned := get(ctx, req.State, &resp.Diagnostics)
	live, err := r.cluster.taints(ctx, state.Node.ValueString())
	if apierrors.IsNotFound(err) {
		resp.State.RemoveResource(ctx)
	} else if ok(err, state, &resp.Diagnostics) {
		resp.Diagnostics.Append(resp.State.Set(ctx, state.with(ctx, live.Only(owned), &resp.Diagnostics))...)
	}
}

func (r *nodeTaints) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	_, owned := get(ctx, req.State, &resp.Diagnostics)
	plan, want := get(ctx, req.Plan, &resp.Diagnostics)
	if !resp.Diagnostics.HasError() && ok(r.cluster.reconcile(ctx, plan.Node.ValueString(), owned, want), plan, &resp.Diagnostics) {
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	}
}

func (r *nodeTaints) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state, owned := get(ctx, req.State, &resp.Diagnostics)
	if err := r.cluster.reconcile(ctx, state.Node.ValueString(), owned, nil); !apierrors.IsNotFound(err) {
		ok(err, state, &resp.Diagnostics)
	}
}

// ImportState takes every taint of the node that Kubernetes did not add itself;
// flattening against no prior value leaves those out.
func (r *nodeTaints) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	state := model{Node: types.StringValue(req.ID)}
	if live, err := r.cluster.taints(ctx, req.ID); ok(err, state, &resp.Diagnostics) {
		resp.Diagnostics.Append(resp.State.Set(ctx, state.with(ctx, live, &resp.Diagnostics))...)
	}
}

// A source is a plan or a state.
type source interface {
	Get(ctx context.Context, target any) diag.Diagnostics
}

func get(ctx context.Context, from source, diags *diag.Diagnostics) (model, placement.Taints) {
	var m model
	diags.Append(from.Get(ctx, &m)...)
	ts, problems := taints.Expand(ctx, m.Taint)
	diags.Append(problems...)
	return m, ts
}

// with returns m with the live taints, written as m wrote them.
func (m model) with(ctx context.Context, live placement.Taints, diags *diag.Diagnostics) model {
	set, problems := taints.FlattenSet(ctx, live, m.Taint)
	diags.Append(problems...)
	m.Taint = set
	return m
}

// ok reports whether err is nil, and otherwise adds it to diags.
func ok(err error, m model, diags *diag.Diagnostics) bool {
	if errors.Is(err, placement.ErrConflict) {
		err = fmt.Errorf("%w. To take it over, first apply it with the value that it has", err)
	}
	if err != nil {
		diags.AddError("Cannot manage the taints of node "+m.Node.String(), err.Error())
	}
	return err == nil
}
