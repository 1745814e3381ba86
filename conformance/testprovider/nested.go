package main

import (
	"context"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/placement/placement"
)

func nestedBlocks() resource.Resource {
	return nestedPool{"fw_nested", "node_config", schema.NestedBlockObject{Blocks: map[string]schema.Block{"taint": taints.Block()}}}
}

// nestedAttributes has groups with other attributes, and taints that the
// provider chooses where the user does not.
func nestedAttributes() resource.Resource {
	taint := schema.SetAttribute{ElementType: taints.Block().NestedObject.Type(), Optional: true, Computed: true}
	return nestedPool{"fw_groups", "group", schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
		"id":    schema.StringAttribute{Computed: true},
		"name":  schema.StringAttribute{Required: true},
		"size":  schema.Int64Attribute{Optional: true},
		"taint": taint,
	}}}
}

// A nestedPool has its taints inside a list of other blocks, and only stores
// its plans.
type nestedPool struct {
	name, blockName string
	block           schema.NestedBlockObject
}

func (p nestedPool) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = p.name
}

func (p nestedPool) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Blocks = map[string]schema.Block{p.blockName: schema.ListNestedBlock{
		NestedObject:  p.block,
		PlanModifiers: []planmodifier.List{taints.RequiresReplace("taint")},
	}}
}

func (p nestedPool) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	p.write(ctx, req.Plan, &resp.State, &resp.Diagnostics)
}

func (p nestedPool) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	p.write(ctx, req.Plan, &resp.State, &resp.Diagnostics)
}

func (nestedPool) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (nestedPool) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

// write stores the plan, and fills in what is computed.
func (p nestedPool) write(ctx context.Context, plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics) {
	state.Raw = plan.Raw
	var groups types.List
	diags.Append(plan.GetAttribute(ctx, path.Root(p.blockName), &groups)...)
	chosen, problems := taints.FlattenSet(ctx, placement.Taints{{Key: "chosen", Effect: placement.NoSchedule}}, types.Set{})
	diags.Append(problems...)
	for i, group := range groups.Elements() {
		for name, value := range map[string]attr.Value{"id": types.StringValue(strconv.Itoa(i)), "taint": chosen} {
			if planned := group.(types.Object).Attributes()[name]; planned != nil && planned.IsUnknown() {
				diags.Append(state.SetAttribute(ctx, path.Root(p.blockName).AtListIndex(i).AtName(name), value)...)
			}
		}
	}
}
