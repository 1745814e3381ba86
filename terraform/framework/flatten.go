package framework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// A flattener gives the new entries, as strings if asText, given the prior ones.
type flattener func(prior any, asText bool) []any

// In both of these, a prior that is the zero value has no element type, and
// takes the ready schema's.

func flattenList(ctx context.Context, prior types.List, ready schema.SetNestedBlock, f flattener) (types.List, diag.Diagnostics) {
	if prior.ElementType(ctx) == nil {
		prior = types.ListNull(ready.NestedObject.Type())
	}
	return flatten(ctx, prior, f)
}

func flattenSet(ctx context.Context, prior types.Set, ready schema.SetNestedBlock, f flattener) (types.Set, diag.Diagnostics) {
	if prior.ElementType(ctx) == nil {
		prior = types.SetNull(ready.NestedObject.Type())
	}
	return flatten(ctx, prior, f)
}

func flatten[V attr.Value](ctx context.Context, prior V, f flattener) (V, diag.Diagnostics) {
	plain, diags := read(ctx, prior)
	t := prior.Type(ctx).TerraformType(ctx)
	entries := f(plain, elementType(t).Is(tftypes.String))
	if diags.HasError() || len(entries) == 0 && prior.IsNull() {
		return prior, diags
	}
	raw, err := fromPlain(t, entries)
	var value attr.Value
	if err == nil {
		value, err = prior.Type(ctx).ValueFromTerraform(ctx, raw)
	}
	if state, ok := value.(V); ok {
		return state, nil
	}
	return prior, failure("The schema cannot hold the value", err)
}
