package main

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/sdkv2"
)

// These resources have the shapes of published providers. Their schemas are
// written out, so that they owe nothing to the adapter's prebuilt ones.

type fields = map[string]*schema.Schema

func optional(t schema.ValueType) *schema.Schema { return &schema.Schema{Type: t, Optional: true} }
func required(t schema.ValueType) *schema.Schema { return &schema.Schema{Type: t, Required: true} }

func texts(collection schema.ValueType) *schema.Schema {
	return &schema.Schema{Type: collection, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}}
}

func list(fs fields) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: fs}}
}

func single(fs fields) *schema.Schema {
	s := list(fs)
	s.MaxItems = 1
	return s
}

const (
	requiredBlock  = "required_during_scheduling_ignored_during_execution"
	preferredBlock = "preferred_during_scheduling_ignored_during_execution"
)

func expressions(values schema.ValueType) *schema.Schema {
	return list(fields{"key": optional(schema.TypeString), "operator": optional(schema.TypeString), "values": texts(values)})
}

func weighted(name string, term fields) *schema.Schema {
	return list(fields{"weight": required(schema.TypeInt), name: single(term)})
}

func tolerationFields(seconds schema.ValueType) fields {
	return fields{
		"key": optional(schema.TypeString), "operator": optional(schema.TypeString), "value": optional(schema.TypeString),
		"effect": optional(schema.TypeString), "toleration_seconds": optional(seconds),
	}
}

// kubernetesShape is a pod of hashicorp/kubernetes. Its values are sets, and its
// pod terms have no label keys and no namespace selector.
func kubernetesShape() *schema.Resource {
	term := fields{"match_expressions": expressions(schema.TypeSet), "match_fields": expressions(schema.TypeSet)}
	podTerm := fields{
		"label_selector": list(fields{"match_labels": texts(schema.TypeMap), "match_expressions": expressions(schema.TypeSet)}),
		"namespaces":     texts(schema.TypeSet),
		"topology_key":   required(schema.TypeString),
	}
	pods := single(fields{requiredBlock: list(podTerm), preferredBlock: weighted("pod_affinity_term", podTerm)})
	toleration := tolerationFields(schema.TypeString)
	toleration["operator"].Default = "Equal"
	return podResource(sdkv2.Tolerations{}, list(toleration), single(fields{
		"node_affinity":     single(fields{requiredBlock: single(fields{"node_selector_term": list(term)}), preferredBlock: weighted("preference", term)}),
		"pod_affinity":      pods,
		"pod_anti_affinity": pods,
	}))
}

// castAIShape is a pod mutation of castai/castai. Its affinity has preferred
// node terms only, and its tolerations have integer seconds and, as that
// provider's others do, an extra attribute.
func castAIShape() *schema.Resource {
	toleration := tolerationFields(schema.TypeInt)
	toleration["comment"] = optional(schema.TypeString)
	return podResource(sdkv2.Tolerations{IntSeconds: true}, list(toleration), single(fields{
		"node_affinity": single(fields{preferredBlock: weighted("preference", fields{"match_expressions": expressions(schema.TypeList)})}),
	}))
}

func podResource(tolerations sdkv2.Tolerations, tolerationSchema, affinitySchema *schema.Schema) *schema.Resource {
	var affinity sdkv2.Affinity
	r := sdkResource(func(d *schema.ResourceData) (object, error) {
		ts, errTolerations := tolerations.Expand(d.Get("toleration"))
		a, err := affinity.Expand(d.Get("affinity"))
		return object{Tolerations: ts, Affinity: a}, errors.Join(errTolerations, err)
	}, func(d *schema.ResourceData, o object) error {
		return errors.Join(
			d.Set("toleration", tolerations.Flatten(o.Tolerations, d.Get("toleration"))),
			d.Set("affinity", affinity.Flatten(o.Affinity, d.Get("affinity"))),
		)
	})
	r.Schema = fields{"toleration": tolerationSchema, "affinity": affinitySchema}
	r.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{tolerations.Validator("toleration"), affinity.Validator("affinity")}
	return r
}

// mapRules are Exoscale's, with the taint that the fake cloud adds.
var mapRules = &platform.Rules{Name: "Example", OnePerKey: true, ValueRequired: true, Adds: added}

// exoscaleShape is a node pool of exoscale/exoscale, whose taints are a map.
// Unlike that one it is replaced on a change, so that replacement is tested.
func exoscaleShape() *schema.Resource {
	taints, labels := sdkv2.Taints{Rules: mapRules}, sdkv2.Labels{}
	r := sdkResource(func(d *schema.ResourceData) (object, error) {
		ts, errTaints := taints.Expand(d.Get("taints"))
		ls, err := labels.Expand(d.Get("labels"))
		return object{Taints: ts, Labels: ls}, errors.Join(errTaints, err)
	}, func(d *schema.ResourceData, o object) error {
		flat, err := taints.FlattenMap(o.Taints, d.Get("taints"))
		if err != nil {
			return err
		}
		return errors.Join(d.Set("taints", flat), d.Set("labels", labels.Flatten(o.Labels, d.Get("labels"))))
	})
	r.Schema = fields{
		"taints": taints.RequiresReplace(texts(schema.TypeMap)),
		"labels": labels.RequiresReplace(texts(schema.TypeMap)),
		"note":   optional(schema.TypeString),
	}
	r.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{taints.Validator("taints"), labels.Validator("labels")}
	return r
}

// sdkNode is the node data source of hashicorp/kubernetes.
func sdkNode() *schema.Resource {
	text := &schema.Schema{Type: schema.TypeString, Computed: true}
	shown := list(fields{"key": text, "value": text, "effect": text})
	shown.Optional, shown.Computed = false, true
	return &schema.Resource{
		Schema: fields{"taints": shown},
		ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			o, err := load()
			d.SetId("node")
			return diag.FromErr(errors.Join(err, d.Set("taints", sdkv2.Taints{ShowAll: true, ValueNeverNull: true}.Flatten(o.Taints, nil))))
		},
	}
}
