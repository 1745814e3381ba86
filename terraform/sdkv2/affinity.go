package sdkv2

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement"
	"github.com/placement/placement/terraform/internal/blocks"
)

// Affinity describes an affinity block, as Terraform's Kubernetes provider has
// it. A schema may have only some of its attributes, at any depth.
type Affinity struct{}

const (
	requiredBlock  = "required_during_scheduling_ignored_during_execution"
	preferredBlock = "preferred_during_scheduling_ignored_during_execution"
)

// Schema returns a prebuilt, optional block.
func (Affinity) Schema() *schema.Schema {
	expressions := func() *schema.Schema { return Requirements{}.schema(schema.TypeList, optional) }
	weight := func() *schema.Schema { return required(schema.TypeInt, "From 1 to 100.") }
	term := func() fields { return fields{"match_expressions": expressions(), "match_fields": expressions()} }
	selector := func(description string) *schema.Schema {
		return single(description, fields{"match_labels": optional(schema.TypeMap, "Labels to match."), "match_expressions": expressions()})
	}
	podTerm := func() fields {
		return fields{
			"topology_key":        required(schema.TypeString, "The node label whose value says what is near."),
			"label_selector":      selector("The pods."),
			"namespace_selector":  selector("Their namespaces, by label."),
			"namespaces":          optional(schema.TypeSet, "Their namespaces, by name."),
			"match_label_keys":    optional(schema.TypeSet, "Labels in which they agree with this pod."),
			"mismatch_label_keys": optional(schema.TypeSet, "Labels in which they differ from this pod."),
		}
	}
	pods := func(description string) *schema.Schema {
		return single(description, fields{
			requiredBlock:  nested(schema.TypeList, "A term that must hold.", podTerm()),
			preferredBlock: nested(schema.TypeList, "A preference.", fields{"weight": weight(), "pod_affinity_term": single("Its term.", podTerm())}),
		})
	}
	return single("Where the pods may run.", fields{
		"node_affinity": single("The nodes to run on.", fields{
			requiredBlock:  single("The nodes that are allowed.", fields{"node_selector_term": nested(schema.TypeList, "One alternative.", term())}),
			preferredBlock: nested(schema.TypeList, "A preference.", fields{"weight": weight(), "preference": single("Its term.", term())}),
		}),
		"pod_affinity":      pods("The pods to be near."),
		"pod_anti_affinity": pods("The pods to be away from."),
	})
}

// Validator is [Taints.Validator] for an affinity, except that it waits until
// all of it is known, and points at the whole block.
func (Affinity) Validator(key string) schema.ValidateRawResourceConfigFunc {
	return validator(key, whenKnown("affinity", placement.DecodeAffinity))
}

// Expand is [Taints.Expand] for an affinity.
func (Affinity) Expand(v any) (placement.Affinity, error) {
	return placement.DecodeAffinity(v)
}

// Flatten returns the value to Set for live. That is prior, which is what Get
// returns before, if the two are equal. It writes no attribute that is empty, so
// Set fails only if live has a part that the schema has no attribute for.
func (a Affinity) Flatten(live placement.Affinity, prior any) []any {
	return unlessEqual(live, prior, a.Expand, blockIf(!live.IsZero(), object{
		"node_affinity":     flattenNodeAffinity(live.Node),
		"pod_affinity":      flattenPodAffinity(live.Pod),
		"pod_anti_affinity": flattenPodAffinity(live.PodAnti),
	}))
}

// blockIf returns one block or none. An empty block is not none: it may turn
// "every node" into "no node".
func blockIf(present bool, block object) []any {
	if !present {
		return []any{}
	}
	return []any{withoutEmpty(block)}
}

func flattenNodeAffinity(a placement.NodeAffinity) []any {
	return blockIf(!a.IsZero(), object{
		requiredBlock: blockIf(a.Required != nil, object{"node_selector_term": each(a.Required, flattenTerm)}),
		preferredBlock: each(a.Preferred, func(p placement.Preference) any {
			return object{"weight": int(p.Weight), "preference": []any{flattenTerm(p.Term)}}
		}),
	})
}

func flattenTerm(t placement.Term) any {
	return withoutEmpty(object{
		"match_expressions": each(t.MatchExpressions, flattenRequirement),
		"match_fields":      each(t.MatchFields, flattenRequirement),
	})
}

func flattenRequirement(r placement.Requirement) any {
	return withoutEmpty(object{"key": r.Key, "operator": string(r.Operator), "values": blocks.List(r.Values)})
}

func flattenPodAffinity(a placement.PodAffinity) []any {
	return blockIf(!a.IsZero(), object{
		requiredBlock: each(a.Required, flattenPodTerm),
		preferredBlock: each(a.Preferred, func(p placement.PodPreference) any {
			return object{"weight": int(p.Weight), "pod_affinity_term": []any{flattenPodTerm(p.Term)}}
		}),
	})
}

func flattenPodTerm(t placement.PodTerm) any {
	return withoutEmpty(object{
		"topology_key":        t.TopologyKey,
		"label_selector":      flattenSelector(t.LabelSelector),
		"namespace_selector":  flattenSelector(t.NamespaceSelector),
		"namespaces":          blocks.List(t.Namespaces),
		"match_label_keys":    blocks.List(t.MatchLabelKeys),
		"mismatch_label_keys": blocks.List(t.MismatchLabelKeys),
	})
}

func flattenSelector(s *placement.Selector) []any {
	if s == nil {
		return []any{}
	}
	return []any{withoutEmpty(object{
		"match_labels":      Labels{}.Flatten(s.MatchLabels, nil),
		"match_expressions": each(s.MatchExpressions, flattenRequirement),
	})}
}
