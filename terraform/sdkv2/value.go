package sdkv2

import (
	"maps"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement/terraform/internal/blocks"
)

type object = map[string]any

// plain returns a deep copy of what Get returns, with its sets as lists.
func plain(v any) any {
	switch v := v.(type) {
	case *schema.Set:
		if v == nil {
			return nil
		}
		return plain(v.List())
	case []any:
		out := make([]any, len(v))
		for i, entry := range v {
			out[i] = plain(entry)
		}
		return out
	case map[string]any:
		out := make(map[string]any, len(v))
		for name, field := range v {
			out[name] = plain(field)
		}
		return out
	}
	return v
}

// plainRaw is plain for a raw configuration or state, which shows unknowns.
func plainRaw(v cty.Value) any {
	switch t := v.Type(); {
	case !v.IsKnown():
		return blocks.Unknown{}
	case v.IsNull():
		return nil
	case t == cty.String:
		return v.AsString()
	case t == cty.Bool:
		return v.True()
	case t == cty.Number:
		return v.AsBigFloat().Text('f', -1)
	case t.IsObjectType() || t.IsMapType():
		out := map[string]any{}
		for name, field := range v.AsValueMap() {
			out[name] = plainRaw(field)
		}
		return out
	}
	out := []any{}
	for _, entry := range v.AsValueSlice() {
		out = append(out, plainRaw(entry))
	}
	return out
}

// isEmpty reports whether v is null, "", or a list or map with no entries.
func isEmpty(v any) bool {
	switch v := v.(type) {
	case []any:
		return len(v) == 0
	case object:
		return len(v) == 0
	}
	return v == nil || v == ""
}

// withoutEmpty removes the empty attributes of block, since Set refuses one
// that the schema lacks even if it holds nothing.
func withoutEmpty(block object) object {
	maps.DeleteFunc(block, func(_ string, v any) bool { return isEmpty(v) })
	return block
}

// unlessEqual returns prior if it means the same as live, and otherwise flat.
func unlessEqual[T interface{ Equal(T) bool }](live T, prior any, expand func(any) (T, error), flat []any) []any {
	if was, err := expand(prior); err == nil && was.Equal(live) {
		if entries, ok := plain(prior).([]any); ok {
			return entries
		}
	}
	return flat
}

func each[T any](list []T, flatten func(T) any) []any {
	out := make([]any, len(list))
	for i, entry := range list {
		out[i] = flatten(entry)
	}
	return out
}
