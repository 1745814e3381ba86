package framework

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/internal/blocks"
)

// Taints describes a list or set of objects with the strings key, value and
// effect, a list or set of "key=value:Effect" strings, or a map of key to
// "value:Effect". The zero value suits plain Kubernetes.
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

	// Rules describes a platform of the provider's own. If it is set, Platform
	// is not used.
	Rules *platform.Rules

	// KeyName, ValueName and EffectName are the schema's names for the
	// attributes, if they are not "key", "value" and "effect".
	KeyName, ValueName, EffectName string

	// ValueNeverNull says that the schema's value is Required, so a taint with
	// none has "" and not null. To refuse "", use [platform.Rules].
	ValueNeverNull bool

	// ShowAll is for a data source. Flattening hides no taint, and NeverNull is
	// implied.
	ShowAll bool

	// KeepAdded says that the API returns only the taints that were declared, so
	// flattening hides none, even on import. Unlike ShowAll, it does not imply
	// NeverNull.
	KeepAdded bool

	// DeclaredOnly makes flattening hide every key that the prior value lacks, so
	// a taint that someone adds by hand is no drift. An import has no prior value,
	// so flatten without it there. With KeepAdded or ShowAll it is an error.
	DeclaredOnly bool

	// Warn makes validation report problems as warnings. It is for the release in
	// which a provider starts to validate.
	Warn bool

	// NeverEmpty says that the attribute may be null but not empty. Validation
	// refuses an empty one, and flattening gives null for none.
	NeverEmpty bool

	// NeverNull makes flattening give an empty value for none, as an attribute
	// whose default is empty needs on import. NeverEmpty overrides it.
	NeverNull bool
}

func (t Taints) kind() blocks.Taints {
	return blocks.Taints{
		Platform: t.Platform, Rules: t.Rules, Spelling: t.Spelling, DefaultEffect: t.DefaultEffect,
		KeyName: t.KeyName, ValueName: t.ValueName, EffectName: t.EffectName, ValueNeverNull: t.ValueNeverNull, ShowAll: t.ShowAll,
		KeepAdded: t.KeepAdded, DeclaredOnly: t.DeclaredOnly, Warn: t.Warn,
	}
}

// inValue fits k to a value of type t.
func inValue(k blocks.Taints, t tftypes.Type) blocks.Taints {
	k.InMaps = !t.Is(tftypes.Map{}) && elementType(t).Is(tftypes.Map{})
	k.AsText = !t.Is(tftypes.Map{}) && elementType(t).Is(tftypes.String)
	return k
}

func (t Taints) attributes() map[string]schema.Attribute {
	key, value, effect := t.kind().Names()
	optional := t.kind().HasDefault()
	return map[string]schema.Attribute{
		key:    schema.StringAttribute{Required: true, Description: "The taint's key."},
		value:  schema.StringAttribute{Required: t.ValueNeverNull, Optional: !t.ValueNeverNull, Description: "The taint's value."},
		effect: schema.StringAttribute{Required: !optional, Optional: optional, Description: t.kind().Choices()},
	}
}

// Block returns a prebuilt set of blocks, with its [Taints.Validator].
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
	return checker{t.kind(), t.NeverEmpty}
}

// MapValidator is [Taints.Validator] for a map.
func (t Taints) MapValidator() validator.Map {
	return checker{t.kind(), t.NeverEmpty}
}

// RequiresReplace replaces the resource when the set of taints changes or is
// unknown, and not when only their order or spelling does. A value or effect
// that is Computed and unset keeps what the state has for that taint.
//
// The framework runs no modifier inside a block that is missing or unknown. So
// if the taints lie in another block or attribute, put the modifier on the
// outermost one, and name the way down: RequiresReplace("taint"). Several such
// blocks are paired by their other attributes, so two of them swapping their
// taints replaces the resource, and reordering whole blocks does not.
func (t Taints) RequiresReplace(below ...string) PlanModifier {
	k := t.kind()
	k.AsText = true // a null among strings is no taint, and validation refuses one among objects
	return replacer{kind: k, below: slices.Clone(below), warn: t.Warn}
}

// MapRequiresReplace is [Taints.RequiresReplace] for a map.
func (t Taints) MapRequiresReplace() planmodifier.Map {
	return replacer{kind: t.kind(), warn: t.Warn}
}

// Expand returns the taints in a list, set or map, without validating them.
// Null gives nil. A dynamic value, such as a function's argument, may have any
// form that [placement.DecodeTaints] reads. For a model's slice of structs, use
// [ExpandSlice].
//
// It is for Create, Read and Update, where only a Computed attribute that is
// unset can be unknown. So an object's unknown value gives "", and its unknown
// effect gives the default, if there is one. Any other unknown is an error.
func (t Taints) Expand(ctx context.Context, v attr.Value) (placement.Taints, diag.Diagnostics) {
	if _, dynamic := v.(types.Dynamic); dynamic {
		return expand(ctx, v, t.kind().Decode)
	}
	return expand(ctx, v, func(plain any) (placement.Taints, error) {
		if plain == nil { // v may have no type
			return t.kind().Expand(nil)
		}
		k := inValue(t.kind(), v.Type(ctx).TerraformType(ctx))
		return k.Expand(k.WithUnset(plain))
	})
}

// FlattenList returns the state for the taints that an API returned. prior is
// the plan in Create and Update, and the state in Read. The result keeps its
// order, its spelling, and null or empty as it had them, and leaves out the
// taints that the platform adds unless prior has them. A value that the schema
// has no attribute for is an error.
//
// Where other writers share the node, pass live.Only(owned).
func (t Taints) FlattenList(ctx context.Context, live placement.Taints, prior types.List) (types.List, diag.Diagnostics) {
	return flattenList(ctx, prior, t.Block(), t.flatten(live))
}

// FlattenSet is [Taints.FlattenList] for a set.
func (t Taints) FlattenSet(ctx context.Context, live placement.Taints, prior types.Set) (types.Set, diag.Diagnostics) {
	return flattenSet(ctx, prior, t.Block(), t.flatten(live))
}

// FlattenMap is [Taints.FlattenList] for a map. Two taints with one key are an
// error.
func (t Taints) FlattenMap(ctx context.Context, live placement.Taints, prior types.Map) (types.Map, diag.Diagnostics) {
	f := t.flatten(live)
	f.entries = func(prior any, _ tftypes.Type) (any, error) { return t.kind().FlattenMap(live, prior) }
	return flattenMap(ctx, prior, f)
}

func (t Taints) flatten(live placement.Taints) flattener {
	k := t.kind()
	_, _, effect := k.Names()
	return flattener{neverEmpty: t.NeverEmpty, neverNull: t.NeverNull || t.ShowAll, entries: func(prior any, element tftypes.Type) (any, error) {
		if err := k.CheckOptions(); err != nil {
			return nil, err
		}
		entries := k.Flatten(live, prior, element.Is(tftypes.String))
		// Objects with no attribute for the effect can still hold the default one.
		if object, ok := element.(tftypes.Object); ok && object.AttributeTypes[effect] == nil {
			for _, entry := range entries {
				if block, _ := entry.(map[string]any); block[effect] == k.Default().Spell(t.Spelling) {
					delete(block, effect)
				}
			}
		}
		return entries, nil
	}}
}
