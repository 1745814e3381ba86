package sdkv2

import (
	"errors"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/internal/blocks"
)

// Taints describes a list or set of blocks with the strings key, value and
// effect, a list or set of "key=value:Effect" strings, or a map of key to
// "value:Effect". The zero value suits blocks or a map on plain Kubernetes.
type Taints struct {
	// Platform adds its rules to validation, and its own taints are hidden on
	// flattening.
	Platform platform.Platform

	// Spelling is how the schema writes effects, whatever the platform's API
	// does. Any spelling is read; this one is used for a taint that the prior
	// value lacks, as on import.
	Spelling placement.Spelling

	// DefaultEffect is what a missing effect means, if the schema allows one.
	// Set it if the schema has a Default, which validation cannot see.
	DefaultEffect placement.Effect

	// AsText says that a list or set holds strings and not blocks.
	AsText bool

	// Rules describes a platform of the provider's own. If it is set, Platform
	// is not used.
	Rules *platform.Rules

	// KeyName, ValueName and EffectName are the schema's names for the
	// attributes, if they are not "key", "value" and "effect".
	KeyName, ValueName, EffectName string

	// ValueNeverNull says that the schema's value is Required, so a taint with
	// none has "" and not null. To refuse "", use [platform.Rules].
	ValueNeverNull bool

	// ShowAll is for a data source. Flattening hides no taint.
	ShowAll bool

	// KeepAdded says that the API returns only the taints that were declared, so
	// flattening hides none, even on import.
	KeepAdded bool

	// DeclaredOnly makes flattening hide every key that the prior value lacks, so
	// a taint that someone adds by hand is no drift. An import has no prior value,
	// so flatten without it there. With KeepAdded or ShowAll it is an error.
	DeclaredOnly bool

	// Warn makes validation report problems as warnings. It is for the release in
	// which a provider starts to validate.
	Warn bool
}

func (t Taints) kind() blocks.Taints {
	return blocks.Taints{
		Platform: t.Platform, Rules: t.Rules, Spelling: t.Spelling, DefaultEffect: t.DefaultEffect,
		KeyName: t.KeyName, ValueName: t.ValueName, EffectName: t.EffectName, ValueNeverNull: t.ValueNeverNull, ShowAll: t.ShowAll,
		KeepAdded: t.KeepAdded, DeclaredOnly: t.DeclaredOnly, Warn: t.Warn, AsText: t.AsText,
	}
}

// Schema returns a prebuilt, optional set. Add [Taints.Validator] to the
// resource as well, since the SDK cannot validate a collection from its schema.
func (t Taints) Schema() *schema.Schema {
	if t.AsText {
		return &schema.Schema{Type: schema.TypeSet, Optional: true, Elem: text(), Description: "The taints of the nodes, as key=value:Effect."}
	}
	effect := required(schema.TypeString, t.kind().Choices())
	if t.kind().HasDefault() {
		effect = optional(schema.TypeString, t.kind().Choices())
	}
	// Without the default, the SDK plans null or "" for a missing value as it
	// pleases, and Terraform can then fail to match up the elements of the set.
	value := optional(schema.TypeString, "The taint's value.")
	value.Default = ""
	if t.ValueNeverNull {
		value = required(schema.TypeString, value.Description)
	}
	keyName, valueName, effectName := t.kind().Names()
	return nested(schema.TypeSet, "A taint of the nodes.", fields{
		keyName:    required(schema.TypeString, "The taint's key."),
		valueName:  value,
		effectName: effect,
	})
}

// Validator returns a function for a resource's ValidateRawResourceConfigFuncs.
// It reports what Kubernetes or the platform would refuse in the attribute at
// key, each problem at its place. What is unknown is checked once it is known.
//
// A key such as "node_config.0.taint" leads through blocks. Without an index,
// as in "node_pool.taint", it leads through every one of them.
func (t Taints) Validator(key string) schema.ValidateRawResourceConfigFunc {
	return rawValidator(key, func(v cty.Value) []blocks.Finding {
		k := t.kind()
		k.InMaps = isCollection(v.Type()) && v.Type().ElementType().IsMapType()
		return k.Check(plainRaw(v))
	})
}

// RequiresReplace returns a copy of s, the schema of the taints, that replaces
// the resource when their set changes or is unknown. A reorder or another
// spelling plans nothing. A value or effect that is Computed and unset keeps what
// the state has for that taint. It sets ForceNew and DiffSuppressFunc, and keeps
// any DiffSuppressFunc that s has.
//
// s may lie inside list blocks; give those ForceNew if they may be unknown. It
// may not lie inside a set, where any change makes a new element. For the same
// reason, a change to an extra attribute of its blocks replaces the resource
// if s is a set, or a list in another order than the state's.
func (t Taints) RequiresReplace(s *schema.Schema) *schema.Schema {
	return requiresReplace(s, comparer{kind: t.kind(), heldBack: t.isOnlyWarnedOf})
}

// isOnlyWarnedOf reports whether Warn lets through a configuration that Expand will
// refuse. Replacing for it would destroy the resource, and then fail to create it.
func (t Taints) isOnlyWarnedOf(config any) bool {
	if !t.Warn {
		return false
	}
	_, err := t.kind().Expand(config)
	return err != nil && !errors.Is(err, blocks.ErrUnknown)
}

// IgnoreOrder is [Taints.RequiresReplace] for a platform that changes taints in
// place. A reorder or another spelling plans nothing, and a real change plans an
// update. It sets DiffSuppressFunc.
//
// In a list, it also clears Computed on an Optional value or effect, which
// Terraform would hand on to the next taint when one is removed. What the cloud
// fills in is still no change, but a plan shows it as null and not as unknown.
func (t Taints) IgnoreOrder(s *schema.Schema) *schema.Schema {
	return ignoreOrder(s, t.kind())
}

// Expand returns the taints in v, which is what Get returns, without validating
// them. It is for Create, Read and Update: at plan time Get hides unknowns.
func (t Taints) Expand(v any) (placement.Taints, error) {
	return t.kind().Expand(plain(v))
}

// Flatten returns the value to Set for the taints that an API returned. prior
// is what Get returns before that. The result keeps its order and spelling,
// and leaves out the taints that the platform adds unless prior has them. Set
// refuses a value that the schema has no attribute for, so check its error.
//
// Where other writers share the node, pass live.Only(owned). Flatten cannot
// report options that contradict each other; the validator and Expand do.
func (t Taints) Flatten(live placement.Taints, prior any) []any {
	return t.kind().Flatten(live, plain(prior), t.AsText)
}

// FlattenMap is [Taints.Flatten] for a map. Two taints with one key are an
// error.
func (t Taints) FlattenMap(live placement.Taints, prior any) (map[string]any, error) {
	return t.kind().FlattenMap(live, plain(prior))
}
