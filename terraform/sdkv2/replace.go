package sdkv2

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement/terraform/internal/blocks"
)

// requiresReplace forces every leaf, and suppresses the diff of a set that has
// not changed. A CustomizeDiff that forces only the changed leaves cannot do
// the job: it sees an unknown as "", so when an empty value becomes unknown the
// SDK refuses to force it, and the apply fails with an inconsistent plan.
func requiresReplace(s *schema.Schema, kind blocks.Kind) *schema.Schema {
	if s == nil {
		return nil // for InternalValidate to report
	}
	out := *s
	out.ForceNew = true
	var attributes fields
	if block, ok := s.Elem.(*schema.Resource); ok {
		attributes = maps.Clone(block.SchemaMap())
		for _, name := range kind.Fields() {
			if attributes[name] != nil {
				leaf := *attributes[name]
				leaf.ForceNew = true
				attributes[name] = &leaf
			}
		}
		forced := *block
		forced.Schema, forced.SchemaFunc = attributes, nil
		out.Elem = &forced
	}
	out.DiffSuppressFunc = func(key, before, after string, d *schema.ResourceData) bool {
		if s.DiffSuppressFunc != nil && s.DiffSuppressFunc(key, before, after, d) {
			return true
		}
		// Get would answer from the state for whatever the user removed.
		parts := collectionKey(key, attributes)
		state, inState := rawAt(d.GetRawState(), parts)
		config, inConfig := rawAt(d.GetRawConfig(), parts)
		if !inState || !inConfig || !blocks.Same(kind, state, config) {
			return false
		}
		had, has := others(kind, attributes, state), others(kind, attributes, config)
		maps.DeleteFunc(had, func(text string, computed bool) bool { return computed && !has[text] })
		return maps.Equal(had, has)
	}
	return &out
}

// collectionKey cuts the key of a diff, such as "a.0.taint.2.value" or
// "a.0.taint.#", down to that of the collection.
func collectionKey(key string, attributes fields) []string {
	parts := strings.Split(key, ".")
	for i := len(parts) - 1; i >= 2; i-- {
		if attributes[parts[i]] != nil {
			return parts[:i-1]
		}
	}
	return parts[:len(parts)-1]
}

func rawAt(root cty.Value, parts []string) (v any, found bool) {
	if root.IsNull() {
		return nil, false
	}
	places := place{value: root}.find(parts)
	if len(places) != 1 || places[0].inSet {
		return nil, false
	}
	return plainRaw(places[0].value), true
}

// others returns, as text, each attribute in v that the provider added to the
// kind's, and whether it is computed. A change to those must not be suppressed.
func others(kind blocks.Kind, attributes fields, v any) map[string]bool {
	set := map[string]bool{}
	entries, _ := v.([]any)
	for _, entry := range entries {
		block, _ := entry.(map[string]any)
		keeper, _ := kind.Keeper([]any{entry}) // blocks.Same has read it
		for name, s := range attributes {
			value := block[name]
			if value == nil {
				value, _ = s.DefaultValue() // the SDK reports its error
			}
			// The SDK's state does not tell null from zero.
			text := fmt.Sprint(value)
			isZero := slices.Contains([]string{"<nil>", "", "0", "false", "[]", "map[]"}, text)
			if !isZero && !slices.Contains(kind.Fields(), name) {
				set[fmt.Sprintf("%q %s %q", keeper, name, text)] = s.Computed
			}
		}
	}
	return set
}
