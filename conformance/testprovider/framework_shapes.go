package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/framework"
)

// These resources have the shapes of published providers. Their schemas are
// written out, so that they owe nothing to the adapter's prebuilt ones.

var requiredString = schema.StringAttribute{Required: true}

// linodeShape is a node pool of linode/linode: a set of blocks whose value is
// Required, a slice of structs in the model, and labels that default to empty.
func linodeShape() resource.Resource {
	type taint struct {
		Effect types.String `tfsdk:"effect"`
		Key    types.String `tfsdk:"key"`
		Value  types.String `tfsdk:"value"`
	}
	type model struct {
		Note   types.String `tfsdk:"note"`
		Taints []taint      `tfsdk:"taint"`
		Labels types.Map    `tfsdk:"labels"`
	}
	taints, labels := framework.Taints{Rules: &platform.Rules{Adds: added}, ValueNeverNull: true}, framework.Labels{NeverNull: true}
	return frameworkResource[model]{
		name: "fw_linode",
		blocks: map[string]schema.Block{"taint": schema.SetNestedBlock{
			NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{"key": requiredString, "value": requiredString, "effect": requiredString}},
			Validators:   []validator.Set{taints.Validator()},
		}},
		attributes: map[string]schema.Attribute{"labels": schema.MapAttribute{
			ElementType: types.StringType, Optional: true, Computed: true,
			Default:    mapdefault.StaticValue(types.MapValueMust(types.StringType, map[string]attr.Value{})),
			Validators: []validator.Map{labels.Validator()},
		}},
		expand: func(ctx context.Context, m model) (object, diag.Diagnostics) {
			ts, diags := framework.ExpandSlice(ctx, taints, m.Taints)
			ls, more := labels.Expand(ctx, m.Labels)
			return object{Taints: ts, Labels: ls}, append(diags, more...)
		},
		flatten: func(ctx context.Context, m model, o object) (model, diag.Diagnostics) {
			ts, diags := framework.FlattenSlice(ctx, taints, o.Taints, m.Taints)
			ls, more := labels.FlattenMap(ctx, o.Labels, m.Labels)
			return model{m.Note, ts, ls}, append(diags, more...)
		},
	}
}

// rhcsShape is a machine pool of terraform-redhat/rhcs: a list whose effect is
// schedule_type and whose value is Required. Neither it nor the labels may be
// empty.
func rhcsShape() resource.Resource {
	taints := framework.Taints{Rules: &platform.Rules{Adds: added}, EffectName: "schedule_type", ValueNeverNull: true, NeverEmpty: true}
	return attributeShape("fw_rhcs", taints, taints.FlattenList, framework.Labels{NeverEmpty: true}, schema.ListNestedAttribute{
		NestedObject:  schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{"key": requiredString, "value": requiredString, "schedule_type": requiredString}},
		Optional:      true,
		Validators:    []validator.List{taints.Validator()},
		PlanModifiers: []planmodifier.List{taints.RequiresReplace()},
	})
}

// mapShape is exoscaleShape in the framework.
func mapShape() resource.Resource {
	taints := framework.Taints{Rules: mapRules}
	return attributeShape("fw_exoscale", taints, taints.FlattenMap, framework.Labels{}, schema.MapAttribute{
		ElementType:   types.StringType,
		Optional:      true,
		Validators:    []validator.Map{taints.MapValidator()},
		PlanModifiers: []planmodifier.Map{taints.MapRequiresReplace()},
	})
}

// attributeShape returns a resource with the attributes "taints" and "labels".
// It is replaced on a change, so that replacement is tested.
func attributeShape[C attr.Value](
	name string, taints framework.Taints, flatten func(context.Context, placement.Taints, C) (C, diag.Diagnostics),
	labels framework.Labels, taintsSchema schema.Attribute,
) resource.Resource {
	type model struct {
		Note   types.String `tfsdk:"note"`
		Taints C            `tfsdk:"taints"`
		Labels types.Map    `tfsdk:"labels"`
	}
	labelsSchema := labels.Attribute()
	labelsSchema.PlanModifiers = []planmodifier.Map{labels.RequiresReplace()}
	return frameworkResource[model]{
		name:       name,
		attributes: map[string]schema.Attribute{"taints": taintsSchema, "labels": labelsSchema},
		expand: func(ctx context.Context, m model) (object, diag.Diagnostics) {
			ts, diags := taints.Expand(ctx, m.Taints)
			ls, more := labels.Expand(ctx, m.Labels)
			return object{Taints: ts, Labels: ls}, append(diags, more...)
		},
		flatten: func(ctx context.Context, m model, o object) (model, diag.Diagnostics) {
			ts, diags := flatten(ctx, o.Taints, m.Taints)
			ls, more := labels.FlattenMap(ctx, o.Labels, m.Labels)
			return model{m.Note, ts, ls}, append(diags, more...)
		},
	}
}

// frameworkNode is sdkNode in the framework.
type frameworkNode struct{}

func (frameworkNode) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "fw_node"
}

func (frameworkNode) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	text := dataschema.StringAttribute{Computed: true}
	resp.Schema.Attributes = map[string]dataschema.Attribute{"taints": dataschema.ListNestedAttribute{
		Computed:     true,
		NestedObject: dataschema.NestedAttributeObject{Attributes: map[string]dataschema.Attribute{"key": text, "value": text, "effect": text}},
	}}
}

func (frameworkNode) Read(ctx context.Context, _ datasource.ReadRequest, resp *datasource.ReadResponse) {
	shown, diags := framework.Taints{ShowAll: true, ValueNeverNull: true}.FlattenList(ctx, loadFor(&resp.Diagnostics).Taints, types.List{})
	resp.Diagnostics.Append(diags...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("taints"), shown)...)
}
