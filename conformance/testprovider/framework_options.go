package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/framework"
)

// These resources are those of sdk_options.go, in the framework.

type optionsModel struct {
	Note   types.String `tfsdk:"note"`
	Taint  types.List   `tfsdk:"taint"`
	Labels types.Map    `tfsdk:"labels"`
}

// frameworkOptions returns a resource with labels and a list of blocks "taint".
// A change of taints replaces it.
func frameworkOptions(name string, cloud api, taints framework.Taints) frameworkResource[optionsModel] {
	labels := framework.Labels{Rules: &gkeRules, Warn: taints.Warn}
	return frameworkResource[optionsModel]{
		name:       name,
		attributes: map[string]schema.Attribute{"labels": labels.Attribute()},
		blocks: taintList(taints, map[string]schema.Attribute{
			"key": requiredString, "value": schema.StringAttribute{Optional: true}, "effect": requiredString,
		}),
		expand: func(ctx context.Context, m optionsModel) (object, diag.Diagnostics) {
			ts, diags := taints.Expand(ctx, m.Taint)
			ls, more := labels.Expand(ctx, m.Labels)
			return object{api: cloud, Taints: ts, Labels: ls}, append(diags, more...)
		},
		flatten: func(ctx context.Context, m optionsModel, o object) (optionsModel, diag.Diagnostics) {
			ts, diags := taints.FlattenList(ctx, o.Taints, m.Taint)
			ls, more := labels.FlattenMap(ctx, o.Labels, m.Labels)
			return optionsModel{m.Note, ts, ls}, append(diags, more...)
		},
	}
}

func taintList(taints framework.Taints, attributes map[string]schema.Attribute) map[string]schema.Block {
	return map[string]schema.Block{"taint": schema.ListNestedBlock{
		NestedObject:  schema.NestedBlockObject{Attributes: attributes},
		Validators:    []validator.List{taints.Validator()},
		PlanModifiers: []planmodifier.List{taints.RequiresReplace()},
	}}
}

func frameworkMaps(name string, taints framework.Taints) resource.Resource {
	r := frameworkOptions(name, verbatim, taints)
	r.blocks = nil
	r.attributes["taint"] = schema.ListAttribute{
		ElementType:   types.MapType{ElemType: types.StringType},
		Optional:      true,
		Validators:    []validator.List{taints.Validator()},
		PlanModifiers: []planmodifier.List{taints.RequiresReplace()},
	}
	return r
}

type frameworkDeclared struct {
	frameworkResource[optionsModel]
}

func newFrameworkDeclared() resource.Resource {
	declared := taints
	declared.DeclaredOnly = true
	return frameworkDeclared{frameworkOptions("fw_declared", strict, declared)}
}

// ImportState flattens without DeclaredOnly.
func (frameworkDeclared) ImportState(ctx context.Context, _ resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	all, diags := taints.FlattenList(ctx, loadFor(&resp.Diagnostics).Taints, types.List{})
	resp.Diagnostics.Append(diags...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("taint"), all)...)
}

// computedAttributes has a value and an effect that are Optional and Computed.
func computedAttributes() map[string]schema.Attribute {
	computed := schema.StringAttribute{Optional: true, Computed: true}
	return map[string]schema.Attribute{"key": requiredString, "value": computed, "effect": computed}
}

var defaulted = framework.Taints{Platform: platform.GKE, DefaultEffect: placement.NoSchedule}

func frameworkComputed() resource.Resource {
	r := frameworkOptions("fw_computed", strict, defaulted)
	r.blocks = taintList(defaulted, computedAttributes())
	return r
}

// frameworkFilledList is frameworkComputed on a cloud that fills in the value.
func frameworkFilledList() resource.Resource {
	r := frameworkOptions("fw_filled_list", filling, defaulted)
	r.blocks = taintList(defaulted, computedAttributes())
	return r
}

func frameworkFilledSet() resource.Resource {
	type model struct {
		Note  types.String `tfsdk:"note"`
		Taint types.Set    `tfsdk:"taint"`
	}
	block := defaulted.Block()
	block.NestedObject.Attributes, block.PlanModifiers = computedAttributes(), []planmodifier.Set{defaulted.RequiresReplace()}
	return frameworkResource[model]{
		name:   "fw_filled_set",
		blocks: map[string]schema.Block{"taint": block},
		expand: func(ctx context.Context, m model) (object, diag.Diagnostics) {
			ts, diags := defaulted.Expand(ctx, m.Taint)
			return object{api: filling, Taints: ts}, diags
		},
		flatten: func(ctx context.Context, m model, o object) (model, diag.Diagnostics) {
			ts, diags := defaulted.FlattenSet(ctx, o.Taints, m.Taint)
			return model{m.Note, ts}, diags
		},
	}
}

func frameworkIDs() resource.Resource {
	type taint struct {
		ID     types.String `tfsdk:"id"`
		Key    types.String `tfsdk:"key"`
		Value  types.String `tfsdk:"value"`
		Effect types.String `tfsdk:"effect"`
	}
	type model struct {
		Note   types.String `tfsdk:"note"`
		Taints []taint      `tfsdk:"taint"`
	}
	taints, attributes := defaulted, computedAttributes()
	attributes["id"] = schema.StringAttribute{Computed: true}
	return frameworkResource[model]{
		name:   "fw_ids",
		blocks: taintList(taints, attributes),
		expand: func(ctx context.Context, m model) (object, diag.Diagnostics) {
			ts, diags := framework.ExpandSlice(ctx, taints, m.Taints)
			return object{Taints: ts}, diags
		},
		flatten: func(ctx context.Context, m model, o object) (model, diag.Diagnostics) {
			live, ids := o.Taints, o.ids()
			blocks, diags := framework.FlattenSlice(ctx, taints, live, m.Taints)
			shown, more := framework.ExpandSlice(ctx, taints, blocks)
			for i, taint := range shown {
				blocks[i].ID = types.StringValue(ids[taint])
			}
			return model{m.Note, blocks}, append(diags, more...)
		},
	}
}
