package sdkv2

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement/terraform/internal/blocks"
)

// sameExtras reports whether each entry keeps the attributes that the provider
// added to the kind's. A change to those must not be suppressed.
func sameExtras(kind blocks.Kind, attributes fields, state, config any) bool {
	for name, s := range attributes {
		if slices.Contains(kind.Fields(), name) {
			continue
		}
		had, _ := extras(kind, name, s, state)
		has, unset := extras(kind, name, s, config)
		if s.Computed { // where it is unset, it keeps the state's value
			kept := func(e extra, _ bool) bool { return unset[e.entry] }
			maps.DeleteFunc(had, kept)
			maps.DeleteFunc(has, kept)
		}
		if !maps.Equal(had, has) {
			return false
		}
	}
	return true
}

// An extra is the value of an extra attribute, and the keeper of its entry.
type extra struct{ entry, value string }

// extras returns the values of one attribute in v, and the entries in which it
// is null.
func extras(kind blocks.Kind, name string, s *schema.Schema, v any) (values map[extra]bool, unset map[string]bool) {
	values, unset = map[extra]bool{}, map[string]bool{}
	entries, _ := v.([]any)
	for _, entry := range entries {
		block, _ := entry.(object)
		keeper, _ := kind.Keeper([]any{entry}) // blocks.Same has read it
		values[extra{keeper, blocks.Text(asStored(s, block[name]))}] = true
		unset[keeper] = unset[keeper] || block[name] == nil
	}
	return values, unset
}

// asStored returns v as the SDK's state would have it, which has defaults filled
// in and does not tell null from zero.
func asStored(s *schema.Schema, v any) any {
	if v == nil {
		v, _ = s.DefaultValue() // the SDK reports its error
	}
	switch v := v.(type) {
	case []any:
		if block, ok := s.Elem.(*schema.Resource); ok && len(v) > 0 {
			return each(v, func(entry any) any {
				was, _ := entry.(object)
				stored := object{}
				for name, field := range block.SchemaMap() {
					stored[name] = asStored(field, was[name])
				}
				return stored
			})
		}
	case bool, int, float64, string:
		if text := fmt.Sprint(v); text != fmt.Sprint(s.Type.Zero()) {
			return text
		}
		return nil
	}
	if isEmpty(v) {
		return nil
	}
	return v
}
