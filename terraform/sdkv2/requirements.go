package sdkv2

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement"
	"github.com/placement/placement/terraform/internal/blocks"
)

// Requirements describes a list or set of blocks with the strings key and
// operator, and a list or set of strings named values. The zero value is ready
// to use.
type Requirements struct {
	// Spelling is how the schema writes operators. Any spelling is read; this
	// one is used for a requirement that the prior value lacks.
	Spelling placement.Spelling
}

func (r Requirements) kind() blocks.Requirements {
	return blocks.Requirements{Spelling: r.Spelling}
}

// Schema is [Taints.Schema] for requirements.
func (r Requirements) Schema() *schema.Schema {
	return r.schema(schema.TypeSet, optional)
}

func (r Requirements) schema(collection schema.ValueType, values func(schema.ValueType, string) *schema.Schema) *schema.Schema {
	return nested(collection, "A requirement on labels.", fields{
		"key":      required(schema.TypeString, "The label's key."),
		"operator": required(schema.TypeString, r.kind().Choices()),
		"values":   values(schema.TypeList, "The values to compare the label with."),
	})
}

// Validator is [Taints.Validator] with the rules of a required node term.
func (r Requirements) Validator(key string) schema.ValidateRawResourceConfigFunc {
	return validator(key, r.kind().Check)
}

// RequiresReplace is [Taints.RequiresReplace] for requirements. The order of
// values does not count either.
func (r Requirements) RequiresReplace(s *schema.Schema) *schema.Schema {
	return requiresReplace(s, comparer{kind: r.kind()})
}

// IgnoreOrder is [Taints.IgnoreOrder] for requirements.
func (r Requirements) IgnoreOrder(s *schema.Schema) *schema.Schema {
	return ignoreOrder(s, r.kind())
}

// Expand is [Taints.Expand] for requirements.
func (r Requirements) Expand(v any) (placement.Requirements, error) {
	return r.kind().Expand(plain(v))
}

// Flatten is [Taints.Flatten] for requirements.
func (r Requirements) Flatten(live placement.Requirements, prior any) []any {
	return r.kind().Flatten(live, plain(prior))
}
