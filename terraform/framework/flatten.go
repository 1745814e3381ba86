package framework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// A flattener makes the new state from the prior one.
type flattener struct {
	// entries gives a plain list or map, given the prior one.
	entries func(prior any, element tftypes.Type) (any, error)

	// Without either of these, no entries is null only where the prior is.
	neverEmpty, neverNull bool
}

// In these three, a prior that is the zero value has no element type, and takes
// the prebuilt schema's.

func flattenList(ctx context.Context, prior types.List, prebuilt schema.SetNestedBlock, f flattener) (types.List, diag.Diagnostics) {
	if prior.ElementType(ctx) == nil {
		prior = types.ListNull(prebuilt.NestedObject.Type())
	}
	return flatten(ctx, prior, f)
}

func flattenSet(ctx context.Context, prior types.Set, prebuilt schema.SetNestedBlock, f flattener) (types.Set, diag.Diagnostics) {
	if prior.ElementType(ctx) == nil {
		prior = types.SetNull(prebuilt.NestedObject.Type())
	}
	return flatten(ctx, prior, f)
}

func flattenMap(ctx context.Context, prior types.Map, f flattener) (types.Map, diag.Diagnostics) {
	if prior.ElementType(ctx) == nil {
		prior = types.MapNull(types.StringType)
	}
	return flatten(ctx, prior, f)
}

func flatten[V attr.Value](ctx context.Context, prior V, f flattener) (V, diag.Diagnostics) {
	plain, diags := read(ctx, prior)
	if diags.HasError() {
		return prior, diags
	}
	value, err := f.value(ctx, prior.Type(ctx), plain)
	if state, ok := value.(V); ok {
		return state, nil
	}
	return prior, failure(cannotHold, err)
}

func (f flattener) value(ctx context.Context, t attr.Type, prior any) (attr.Value, error) {
	rawType := t.TerraformType(ctx)
	entries, err := f.next(prior, elementType(rawType))
	if err != nil {
		return nil, err
	}
	raw, err := fromPlain(rawType, entries)
	if err != nil {
		return nil, err
	}
	return t.ValueFromTerraform(ctx, raw)
}

// next returns the new entries, or nil for null.
func (f flattener) next(prior any, element tftypes.Type) (any, error) {
	entries, err := f.entries(prior, element)
	if isEmpty(entries) && (f.neverEmpty || prior == nil && !f.neverNull) {
		return nil, err
	}
	return entries, err
}
