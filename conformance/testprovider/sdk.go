package main

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/sdkv2"
)

func sdkProvider() *schema.Provider {
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{
		"sdk_list":           sdkPool(schema.TypeList, sdkv2.Taints.RequiresReplace, sdkv2.Requirements.RequiresReplace),
		"sdk_set":            sdkPool(schema.TypeSet, sdkv2.Taints.RequiresReplace, sdkv2.Requirements.RequiresReplace),
		"sdk_inplace":        sdkPool(schema.TypeSet, unchanged[sdkv2.Taints], unchanged[sdkv2.Requirements]),
		"sdk_unordered_list": sdkPool(schema.TypeList, sdkv2.Taints.IgnoreOrder, sdkv2.Requirements.IgnoreOrder),
		"sdk_unordered_set":  sdkPool(schema.TypeSet, sdkv2.Taints.IgnoreOrder, sdkv2.Requirements.IgnoreOrder),
		"sdk_template":       sdkTemplate(),

		"sdk_kubernetes": kubernetesShape(),
		"sdk_castai":     castAIShape(),
		"sdk_exoscale":   exoscaleShape(),

		"sdk_kept":          sdkReplaced(verbatim, sdkv2.Taints{KeepAdded: true}, list(taintFields())),
		"sdk_warned":        sdkReplaced(verbatim, sdkv2.Taints{Warn: true}, list(taintFields())),
		"sdk_contradictory": sdkReplaced(strict, sdkv2.Taints{DeclaredOnly: true, KeepAdded: true, Warn: true}, list(taintFields())),
		"sdk_declared":      sdkDeclared(),
		"sdk_borrowed":      sdkBorrowed(),
		"sdk_text_list":     sdkText(schema.TypeList),
		"sdk_text_set":      sdkText(schema.TypeSet),
		"sdk_maps":          sdkMaps(sdkv2.Taints{}),
		"sdk_warned_maps":   sdkMaps(sdkv2.Taints{Warn: true}),
		"sdk_ids":           sdkIDs(),

		"sdk_filled_list":           sdkFilled(schema.TypeList, sdkv2.Taints.RequiresReplace),
		"sdk_filled_set":            sdkFilled(schema.TypeSet, sdkv2.Taints.RequiresReplace),
		"sdk_filled_unordered_list": sdkFilled(schema.TypeList, sdkv2.Taints.IgnoreOrder),
		"sdk_filled_unordered_set":  sdkFilled(schema.TypeSet, sdkv2.Taints.IgnoreOrder),
		"sdk_limits":                sdkLimits(),
	}, DataSourcesMap: map[string]*schema.Resource{"sdk_node": sdkNode()}}
}

// sdkResource returns a resource that stores what expand gives, and reads it
// back with flatten.
func sdkResource(expand func(*schema.ResourceData) (object, error), flatten func(*schema.ResourceData, object) error) *schema.Resource {
	read := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		o, err := load()
		return diag.FromErr(errors.Join(err, flatten(d, o)))
	}
	write := func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		o, err := expand(d)
		if err := errors.Join(err, store(o)); err != nil {
			return diag.FromErr(err)
		}
		d.SetId("pool")
		return read(ctx, d, nil)
	}
	return &schema.Resource{
		CreateContext: write, UpdateContext: write, ReadContext: read, DeleteContext: schema.NoopContext,
		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
	}
}

// A planner is a method that says what a change to the adapter A's schema plans.
type planner[A any] func(A, *schema.Schema) *schema.Schema

func unchanged[A any](_ A, s *schema.Schema) *schema.Schema { return s }

func sdkPool(collection schema.ValueType, planTaints planner[sdkv2.Taints], planRequirements planner[sdkv2.Requirements]) *schema.Resource {
	taints := sdkv2.Taints{Platform: platform.GKE, Spelling: placement.UpperSnake}
	requirements := sdkv2.Requirements{}
	r := sdkResource(func(d *schema.ResourceData) (object, error) {
		ts, errTaints := taints.Expand(d.Get("taint"))
		rs, err := requirements.Expand(d.Get("requirement"))
		return object{Taints: ts, Requirements: rs}, errors.Join(errTaints, err)
	}, func(d *schema.ResourceData, o object) error {
		return errors.Join(
			d.Set("taint", taints.Flatten(o.Taints, d.Get("taint"))),
			d.Set("requirement", requirements.Flatten(o.Requirements, d.Get("requirement"))),
		)
	})
	taint, requirement := taints.Schema(), requirements.Schema()
	taint.Type, requirement.Type = collection, collection
	taint, requirement = planTaints(taints, taint), planRequirements(requirements, requirement)
	r.Schema = map[string]*schema.Schema{"taint": taint, "requirement": requirement, "note": {Type: schema.TypeString, Optional: true}}
	r.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{taints.Validator("taint"), requirements.Validator("requirement")}
	return r
}

// sdkTemplate has CAST AI's blocks where CAST AI has them, and the Kubernetes
// provider's tolerations and affinity.
func sdkTemplate() *schema.Resource {
	const dedicatedKey = "constraints.0.dedicated_node_affinity"
	dedicated, tolerations, affinity := sdkv2.DedicatedNodeAffinities{}, sdkv2.Tolerations{}, sdkv2.Affinity{}
	r := sdkResource(func(d *schema.ResourceData) (object, error) {
		ds, errDedicated := dedicated.Expand(d.Get(dedicatedKey))
		ts, errTolerations := tolerations.Expand(d.Get("toleration"))
		a, err := affinity.Expand(d.Get("affinity"))
		return object{Dedicated: ds, Tolerations: ts, Affinity: a}, errors.Join(errDedicated, errTolerations, err)
	}, func(d *schema.ResourceData, o object) error {
		return errors.Join(
			d.Set("constraints", []any{map[string]any{"dedicated_node_affinity": dedicated.Flatten(o.Dedicated, d.Get(dedicatedKey))}}),
			d.Set("toleration", tolerations.Flatten(o.Tolerations, d.Get("toleration"))),
			d.Set("affinity", affinity.Flatten(o.Affinity, d.Get("affinity"))),
		)
	})
	r.Schema = map[string]*schema.Schema{
		"constraints": {Type: schema.TypeList, Required: true, MaxItems: 1, Elem: &schema.Resource{
			Schema: map[string]*schema.Schema{"dedicated_node_affinity": dedicated.Schema()},
		}},
		"toleration": tolerations.Schema(),
		"affinity":   affinity.Schema(),
	}
	r.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{
		dedicated.Validator(dedicatedKey), tolerations.Validator("toleration"), affinity.Validator("affinity"),
	}
	return r
}
