package main

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/sdkv2"
)

// Each of these resources needs one of the adapter's options, or has a schema
// that is easy to get wrong.

var gkeRules = platform.GKE.Rules()

func taintFields() fields {
	return fields{"key": required(schema.TypeString), "value": optional(schema.TypeString), "effect": required(schema.TypeString)}
}

// sdkOptions returns a resource with the attributes "taint" and "labels".
func sdkOptions(cloud api, taints sdkv2.Taints, taint *schema.Schema) *schema.Resource {
	labels := sdkv2.Labels{Rules: &gkeRules, Warn: taints.Warn}
	r := sdkResource(func(d *schema.ResourceData) (object, error) {
		ts, errTaints := taints.Expand(d.Get("taint"))
		ls, err := labels.Expand(d.Get("labels"))
		return object{api: cloud, Taints: ts, Labels: ls}, errors.Join(errTaints, err)
	}, func(d *schema.ResourceData, o object) error {
		return errors.Join(
			d.Set("taint", taints.Flatten(o.Taints, d.Get("taint"))),
			d.Set("labels", labels.Flatten(o.Labels, d.Get("labels"))),
		)
	})
	r.Schema = fields{"taint": taint, "labels": texts(schema.TypeMap), "note": optional(schema.TypeString)}
	r.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{taints.Validator("taint"), labels.Validator("labels")}
	return r
}

// sdkReplaced is sdkOptions for a pool that a change of taints replaces.
func sdkReplaced(cloud api, taints sdkv2.Taints, taint *schema.Schema) *schema.Resource {
	return sdkOptions(cloud, taints, taints.RequiresReplace(taint))
}

// sdkText has a list or set of strings, as hashicorp/azurerm's node_taints is.
func sdkText(collection schema.ValueType) *schema.Resource {
	return sdkReplaced(strict, sdkv2.Taints{Platform: platform.GKE, AsText: true}, texts(collection))
}

// sdkMaps has a list of maps, whose names Terraform does not check.
func sdkMaps(taints sdkv2.Taints) *schema.Resource {
	return sdkReplaced(verbatim, taints, &schema.Schema{Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeMap}})
}

// sdkBorrowed takes the function that RequiresReplace sets, and not its schema.
func sdkBorrowed() *schema.Resource {
	taints, taint := sdkv2.Taints{Platform: platform.GKE}, list(taintFields())
	taint.DiffSuppressFunc = taints.RequiresReplace(taint).DiffSuppressFunc
	return sdkOptions(strict, taints, taint)
}

// sdkDeclared is a node pool of hashicorp/google, which shows only the keys that
// its state has.
func sdkDeclared() *schema.Resource {
	taints := sdkv2.Taints{Platform: platform.GKE, Spelling: placement.UpperSnake, DeclaredOnly: true}
	r := sdkReplaced(strict, taints, list(taintFields()))
	r.Importer.StateContext = func(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
		o, err := load()
		return []*schema.ResourceData{d}, errors.Join(err, importTaints(d, taints, o.Taints))
	}
	return r
}

func importTaints(d *schema.ResourceData, taints sdkv2.Taints, live placement.Taints) error {
	taints.DeclaredOnly = false
	return d.Set("taint", taints.Flatten(live, nil))
}

// sdkIDs has blocks with an id that the API gives.
func sdkIDs() *schema.Resource {
	taints, attributes := sdkv2.Taints{Platform: platform.GKE}, taintFields()
	attributes["id"] = &schema.Schema{Type: schema.TypeString, Computed: true}
	r := sdkResource(func(d *schema.ResourceData) (object, error) {
		ts, err := taints.Expand(d.Get("taint"))
		return object{Taints: ts}, err
	}, func(d *schema.ResourceData, o object) error {
		live, ids := o.Taints, o.ids()
		blocks := taints.Flatten(live, d.Get("taint"))
		shown, err := taints.Expand(blocks) // one taint for each block, in order
		for i, taint := range shown {
			blocks[i].(map[string]any)["id"] = ids[taint]
		}
		return errors.Join(err, d.Set("taint", blocks))
	})
	r.Schema = fields{"taint": taints.IgnoreOrder(list(attributes)), "note": optional(schema.TypeString)}
	return r
}

// sdkFilled has a value and an effect that are Optional and Computed, on a cloud
// that fills in the value.
func sdkFilled(collection schema.ValueType, plan planner[sdkv2.Taints]) *schema.Resource {
	taints := sdkv2.Taints{Platform: platform.GKE, DefaultEffect: placement.NoSchedule}
	computed := &schema.Schema{Type: schema.TypeString, Optional: true, Computed: true}
	taint := list(fields{"key": required(schema.TypeString), "value": computed, "effect": computed})
	taint.Type = collection
	return sdkOptions(filling, taints, plan(taints, taint))
}

// sdkLimits has an attribute for each of the SDK's limits, and only stores its plans.
func sdkLimits() *schema.Resource {
	var taints sdkv2.Taints
	asSet := func(s *schema.Schema) *schema.Schema {
		s.Type = schema.TypeSet
		return s
	}
	commented := taintFields()
	commented["comment"] = optional(schema.TypeString)
	enclosing := func(taint *schema.Schema) *schema.Schema {
		return list(fields{"size": optional(schema.TypeInt), "taint": taints.RequiresReplace(taint)})
	}
	forced := enclosing(list(taintFields()))
	forced.ForceNew = true
	r := sdkResource(func(*schema.ResourceData) (object, error) { return object{}, nil }, func(*schema.ResourceData, object) error { return nil })
	r.Schema = fields{
		"listed":      taints.RequiresReplace(list(commented)),
		"unordered":   taints.RequiresReplace(asSet(list(commented))),
		"group":       asSet(enclosing(list(taintFields()))),
		"with_list":   enclosing(list(taintFields())),
		"with_set":    enclosing(taints.Schema()),
		"with_forced": forced,
		"labels":      sdkv2.Labels{}.RequiresReplace(texts(schema.TypeMap)),
	}
	return r
}
