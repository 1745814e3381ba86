package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
)

// A nestedPool has its taints inside another block, and only stores its plans.
type nestedPool struct{}

func (nestedPool) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "fw_nested"
}

func (nestedPool) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Blocks = map[string]schema.Block{"node_config": schema.ListNestedBlock{
		NestedObject:  schema.NestedBlockObject{Blocks: map[string]schema.Block{"taint": taints.Block()}},
		PlanModifiers: []planmodifier.List{taints.RequiresReplace("taint")},
	}}
}

func (nestedPool) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (nestedPool) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (nestedPool) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (nestedPool) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
