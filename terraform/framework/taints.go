package framework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/internal/blocks"
)

// Taints describes a list or set of objects with the strings key, value and
// effect, or of "key=value:Effect" strings. The zero value suits plain
// Kubernetes.
type Taints struct {
	// Platform adds its rules to validation, and its own taints are hidden on
	// flattening.
	Platform platform.Platform

	// Spelling is how the schema writes effects, whatever the platform's API
	// does. Any spelling is read; this one is used for a taint that the prior
	// value lacks, as on import.
	Spelling placement.Spelling

	// DefaultEffect is what a null effect means, if the schema allows one.
	DefaultEffect placement.Effect
}

func (t Taints) kind() blocks.Taints {
	return blocks.Taints{Platform: t.Platform, Spelling: t.Spelling, DefaultEffect: t.DefaultEffect}
}

func (t Taints) attributes() map[string]schema.Attribute {
	optional := t.kind().HasDefault()
	return map[string]schema.Attribute{
		"key":    schema.StringAttribute{Required: true, Description: "The taint's key."},
		"value":  schema.StringAttribute{Optional: true, Description: "The taint's value."},
		"effect": schema.StringAttribute{Required: !optional, Optional: optional, Description: t.kind().Choices()},
	}
}

// Block returns a ready set of blocks, with its [Taints.Validator].
func (t Taints) Block() schema.SetNestedBlock {
	return block("A taint of the nodes.", t.attributes(), t.Validator())
}

// Attribute is [Taints.Block] as an optional nested attribute.
func (t Taints) Attribute() schema.SetNestedAttribute {
	return attribute("The taints of the nodes.", t.attributes(), t.Validator())
}

// Validator reports at plan time what Kubernetes or the platform would refuse,
// each problem at its attribute. What is unknown is checked once it is known.
func (t Taints) Validator() Validator {
	return checker{t.kind()}
}

// RequiresReplace replaces the resource when the set of taints changes or is
// unknown, and not when it is reordered or respelt.
//
// The framework runs no modifier inside a block that is missing or unknown. So
// if the taints lie in another block or attribute, put the modifier on the
// outermost one, and name the way down: RequiresReplace("taint"). Several such
// blocks are compared in any order, so it does not notice two of them swapping
// their taints; to catch that, put a modifier on the taints as well.
func (t Taints) RequiresReplace(below ...string) PlanModifier {
	return replacer{blocks.Within(t.kind(), below...)}
}

// Expand returns the taints in a list or set, without validating them. Null
// gives nil, and an unknown is an error. A dynamic value, such as a function's
// argument, may have any form that [placement.DecodeTaints] reads.
func (t Taints) Expand(ctx context.Context, v attr.Value) (placement.Taints, diag.Diagnostics) {
	if _, dynamic := v.(types.Dynamic); dynamic {
		return expand(ctx, v, t.kind().Decode)
	}
	return expand(ctx, v, t.kind().Expand)
}

// FlattenList returns the state for the taints that an API returned. prior is
// the plan in Create and Update, and the state in Read. The result keeps its
// order, its spelling, and null or empty as it had them, and leaves out the
// taints that the platform adds unless prior has them.
//
// Where other writers share the node, pass live.Only(owned).
func (t Taints) FlattenList(ctx context.Context, live placement.Taints, prior types.List) (types.List, diag.Diagnostics) {
	return flattenList(ctx, prior, t.Block(), t.flatten(live))
}

// FlattenSet is [Taints.FlattenList] for a set.
func (t Taints) FlattenSet(ctx context.Context, live placement.Taints, prior types.Set) (types.Set, diag.Diagnostics) {
	return flattenSet(ctx, prior, t.Block(), t.flatten(live))
}

func (t Taints) flatten(live placement.Taints) flattener {
	return func(prior any, asText bool) []any { return t.kind().Flatten(live, prior, asText) }
}
