package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/framework"
)

var (
	taints       = framework.Taints{Platform: platform.GKE, Spelling: placement.UpperSnake}
	requirements = framework.Requirements{}
)

type frameworkProvider struct{}

func (frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "fw"
}

func (frameworkProvider) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (frameworkProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (frameworkProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (frameworkProvider) Resources(context.Context) []func() resource.Resource {
	asSet := func(b schema.SetNestedBlock, _ framework.Validator, m framework.PlanModifier) schema.Block {
		b.PlanModifiers = []planmodifier.Set{m}
		return b
	}
	asList := func(b schema.SetNestedBlock, v framework.Validator, m framework.PlanModifier) schema.Block {
		return schema.ListNestedBlock{NestedObject: b.NestedObject, Validators: []validator.List{v}, PlanModifiers: []planmodifier.List{m}}
	}
	return []func() resource.Resource{
		func() resource.Resource { return nestedPool{} },
		func() resource.Resource {
			return pool[types.List]{"fw_list", asList, taints.FlattenList, requirements.FlattenList}
		},
		func() resource.Resource {
			return pool[types.Set]{"fw_set", asSet, taints.FlattenSet, requirements.FlattenSet}
		},
	}
}

// A pool keeps its blocks in the collection C.
type pool[C attr.Value] struct {
	name                string
	block               func(schema.SetNestedBlock, framework.Validator, framework.PlanModifier) schema.Block
	flattenTaints       func(context.Context, placement.Taints, C) (C, diag.Diagnostics)
	flattenRequirements func(context.Context, placement.Requirements, C) (C, diag.Diagnostics)
}

type model[C attr.Value] struct {
	Note        types.String `tfsdk:"note"`
	Taint       C            `tfsdk:"taint"`
	Requirement C            `tfsdk:"requirement"`
}

func (p pool[C]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = p.name
}

func (p pool[C]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{"note": schema.StringAttribute{Optional: true}}
	resp.Schema.Blocks = map[string]schema.Block{
		"taint":       p.block(taints.Block(), taints.Validator(), taints.RequiresReplace()),
		"requirement": p.block(requirements.Block(), requirements.Validator(), requirements.RequiresReplace()),
	}
}

func (p pool[C]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	p.write(ctx, req.Plan, &resp.State, &resp.Diagnostics)
}

func (p pool[C]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	p.write(ctx, req.Plan, &resp.State, &resp.Diagnostics)
}

func (p pool[C]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m model[C]
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	p.read(ctx, m, &resp.State, &resp.Diagnostics)
}

func (pool[C]) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

func (pool[C]) ImportState(ctx context.Context, _ resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("note"), types.StringNull())...)
}

func (p pool[C]) write(ctx context.Context, plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics) {
	var m model[C]
	diags.Append(plan.Get(ctx, &m)...)
	ts, ofTaints := taints.Expand(ctx, m.Taint)
	rs, ofRequirements := requirements.Expand(ctx, m.Requirement)
	diags.Append(append(ofTaints, ofRequirements...)...)
	if err := store(object{Taints: ts, Requirements: rs}); err != nil {
		diags.AddError("The cloud refused", err.Error())
	}
	p.read(ctx, m, state, diags)
}

func (p pool[C]) read(ctx context.Context, m model[C], state *tfsdk.State, diags *diag.Diagnostics) {
	o, err := load()
	if err != nil {
		diags.AddError("The cloud failed", err.Error())
	}
	var ofTaints, ofRequirements diag.Diagnostics
	m.Taint, ofTaints = p.flattenTaints(ctx, o.Taints, m.Taint)
	m.Requirement, ofRequirements = p.flattenRequirements(ctx, o.Requirements, m.Requirement)
	diags.Append(append(ofTaints, ofRequirements...)...)
	diags.Append(state.Set(ctx, m)...)
}
