package main

import (
	"context"
	"maps"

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

func (frameworkProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return frameworkNode{} }}
}

func (frameworkProvider) Resources(context.Context) []func() resource.Resource {
	asSet := func(b schema.SetNestedBlock, _ framework.Validator, m framework.PlanModifier) schema.Block {
		b.PlanModifiers = []planmodifier.Set{m}
		return b
	}
	asList := func(b schema.SetNestedBlock, v framework.Validator, m framework.PlanModifier) schema.Block {
		return schema.ListNestedBlock{NestedObject: b.NestedObject, Validators: []validator.List{v}, PlanModifiers: []planmodifier.List{m}}
	}
	return []func() resource.Resource{
		nestedBlocks, nestedAttributes, linodeShape, rhcsShape, mapShape,
		newFrameworkDeclared, frameworkComputed, frameworkIDs, frameworkFilledList, frameworkFilledSet,
		always(frameworkOptions("fw_kept", verbatim, framework.Taints{KeepAdded: true})),
		always(frameworkOptions("fw_warned", verbatim, framework.Taints{Warn: true})),
		always(frameworkOptions("fw_contradictory", strict, framework.Taints{DeclaredOnly: true, ShowAll: true, Warn: true})),
		always(frameworkMaps("fw_maps", framework.Taints{})),
		always(frameworkMaps("fw_warned_maps", framework.Taints{Warn: true})),
		always(pool("fw_list", asList, taints.FlattenList, requirements.FlattenList)),
		always(pool("fw_set", asSet, taints.FlattenSet, requirements.FlattenSet)),
	}
}

func always(r resource.Resource) func() resource.Resource {
	return func() resource.Resource { return r }
}

// pool returns a resource that keeps its blocks in the collection C.
func pool[C attr.Value](
	name string,
	block func(schema.SetNestedBlock, framework.Validator, framework.PlanModifier) schema.Block,
	flattenTaints func(context.Context, placement.Taints, C) (C, diag.Diagnostics),
	flattenRequirements func(context.Context, placement.Requirements, C) (C, diag.Diagnostics),
) resource.Resource {
	type model struct {
		Note        types.String `tfsdk:"note"`
		Taint       C            `tfsdk:"taint"`
		Requirement C            `tfsdk:"requirement"`
	}
	return frameworkResource[model]{
		name: name,
		blocks: map[string]schema.Block{
			"taint":       block(taints.Block(), taints.Validator(), taints.RequiresReplace()),
			"requirement": block(requirements.Block(), requirements.Validator(), requirements.RequiresReplace()),
		},
		expand: func(ctx context.Context, m model) (object, diag.Diagnostics) {
			ts, diags := taints.Expand(ctx, m.Taint)
			rs, more := requirements.Expand(ctx, m.Requirement)
			return object{Taints: ts, Requirements: rs}, append(diags, more...)
		},
		flatten: func(ctx context.Context, m model, o object) (model, diag.Diagnostics) {
			ts, diags := flattenTaints(ctx, o.Taints, m.Taint)
			rs, more := flattenRequirements(ctx, o.Requirements, m.Requirement)
			return model{m.Note, ts, rs}, append(diags, more...)
		},
	}
}

// A frameworkResource stores what expand gives, and reads it back with flatten.
// Its model M has the attribute "note", besides those that it lists.
type frameworkResource[M any] struct {
	name       string
	attributes map[string]schema.Attribute
	blocks     map[string]schema.Block
	expand     func(context.Context, M) (object, diag.Diagnostics)
	flatten    func(context.Context, M, object) (M, diag.Diagnostics)
}

func (r frameworkResource[M]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.name
}

func (r frameworkResource[M]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{"note": schema.StringAttribute{Optional: true}}
	maps.Copy(resp.Schema.Attributes, r.attributes)
	resp.Schema.Blocks = r.blocks
}

func (r frameworkResource[M]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.write(ctx, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r frameworkResource[M]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.write(ctx, req.Plan, &resp.State, &resp.Diagnostics)
}

func (r frameworkResource[M]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m M
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	r.read(ctx, m, &resp.State, &resp.Diagnostics)
}

func (frameworkResource[M]) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {
}

func (frameworkResource[M]) ImportState(ctx context.Context, _ resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("note"), types.StringNull())...)
}

func (r frameworkResource[M]) write(ctx context.Context, plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics) {
	var m M
	diags.Append(plan.Get(ctx, &m)...)
	o, problems := r.expand(ctx, m)
	diags.Append(problems...)
	if err := store(o); err != nil {
		diags.AddError("The cloud refused", err.Error())
	}
	r.read(ctx, m, state, diags)
}

func (r frameworkResource[M]) read(ctx context.Context, m M, state *tfsdk.State, diags *diag.Diagnostics) {
	m, problems := r.flatten(ctx, m, loadFor(diags))
	diags.Append(problems...)
	diags.Append(state.Set(ctx, m)...)
}

func loadFor(diags *diag.Diagnostics) object {
	o, err := load()
	if err != nil {
		diags.AddError("The cloud failed", err.Error())
	}
	return o
}
