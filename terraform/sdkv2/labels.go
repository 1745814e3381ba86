package sdkv2

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/internal/blocks"
)

// Labels describes a map of strings, in which a null entry is no label.
type Labels struct {
	// Rules adds the platform's rules for labels to validation. Flattening hides
	// the labels that the platform adds, unless the prior value has them. Nil is
	// plain Kubernetes.
	Rules *platform.Rules

	// Warn is [Taints.Warn] for labels.
	Warn bool
}

func (l Labels) kind() blocks.Labels { return blocks.Labels{Rules: l.Rules, Warn: l.Warn} }

// Schema returns a prebuilt, optional map. Add [Labels.Validator] to the
// resource as well.
func (Labels) Schema() *schema.Schema {
	return optional(schema.TypeMap, "The labels of the nodes.")
}

// Validator is [Taints.Validator] for labels.
func (l Labels) Validator(key string) schema.ValidateRawResourceConfigFunc {
	return validator(key, l.kind().Check)
}

// RequiresReplace is [Taints.RequiresReplace] for labels.
func (Labels) RequiresReplace(s *schema.Schema) *schema.Schema {
	return requiresReplace(s, comparer{kind: blocks.Labels{}})
}

// Expand is [Taints.Expand] for labels.
func (Labels) Expand(v any) (placement.Labels, error) {
	return blocks.Labels{}.Expand(v)
}

// Flatten is [Taints.Flatten] for labels.
func (l Labels) Flatten(live placement.Labels, prior any) map[string]any {
	return l.kind().Flatten(live, plain(prior))
}
