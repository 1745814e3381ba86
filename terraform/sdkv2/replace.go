package sdkv2

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement/terraform/internal/blocks"
)

// requiresReplace forces every leaf, and suppresses the diff of a set that has
// not changed. A CustomizeDiff that forces only the changed leaves cannot do
// the job: it sees an unknown as "", so when an empty value becomes unknown the
// SDK refuses to force it, and the apply fails with an inconsistent plan.
func requiresReplace(s *schema.Schema, c comparer) *schema.Schema {
	if s == nil {
		return nil // for InternalValidate to report
	}
	out := suppressing(s, c)
	out.ForceNew = true
	editLeaves(out, c.kind, func(leaf *schema.Schema) { leaf.ForceNew = true })
	return out
}

// ignoreOrder returns a copy of s that suppresses the diff of a set that has not
// changed.
func ignoreOrder(s *schema.Schema, kind blocks.Kind) *schema.Schema {
	if s == nil {
		return nil // for InternalValidate to report
	}
	out := suppressing(s, comparer{kind: kind, inPlace: true})
	if s.Type == schema.TypeList {
		// Terraform carries a Computed attribute over by position, and so would give
		// one entry's value to the next. The comparer keeps such values instead.
		editLeaves(out, kind, func(leaf *schema.Schema) { leaf.Computed = leaf.Computed && !leaf.Optional })
	}
	return out
}

// editLeaves gives out, which is already a copy, edited copies of the kind's attributes.
func editLeaves(out *schema.Schema, kind blocks.Kind, edit func(*schema.Schema)) {
	block, ok := out.Elem.(*schema.Resource)
	if !ok {
		return
	}
	edited := *block
	edited.Schema, edited.SchemaFunc = maps.Clone(block.SchemaMap()), nil
	for _, name := range kind.Fields() {
		if edited.Schema[name] != nil {
			leaf := *edited.Schema[name]
			edit(&leaf)
			edited.Schema[name] = &leaf
		}
	}
	out.Elem = &edited
}

// suppressing returns a copy of s that suppresses the diffs that c finds empty.
func suppressing(s *schema.Schema, c comparer) *schema.Schema {
	c.isList = s.Type == schema.TypeList
	if block, ok := s.Elem.(*schema.Resource); ok {
		c.attributes = maps.Clone(block.SchemaMap())
	}
	out, own := *s, s.DiffSuppressFunc
	var answers memo
	out.DiffSuppressFunc = func(key, before, after string, d *schema.ResourceData) bool {
		if own != nil && own(key, before, after, d) {
			return true
		}
		// Get would answer from the state for whatever the user removed.
		rawState, rawConfig := d.GetRawState(), d.GetRawConfig()
		if rawState.IsNull() || rawConfig.IsNull() {
			return false
		}
		parts, inside := splitKey(rawConfig.Type(), key, c.attributes)
		u := answers.get(question{d, strings.Join(parts, ".")}, func() unchanged {
			state, inState := rawAt(rawState, parts)
			config, inConfig := rawAt(rawConfig, parts)
			if !inState || !inConfig {
				return unchanged{}
			}
			return c.compare(state, config)
		})
		return u.all || len(inside) >= 2 && u.positions[inside[0]] && slices.Contains(c.kind.Fields(), inside[1])
	}
	return &out
}

// A memo remembers what is unchanged in a collection, because the SDK asks again
// for every attribute of every element. Plans run side by side, and nothing says
// when one ends, so it forgets them all once it has too many.
type memo struct {
	mu      sync.Mutex
	answers map[question]unchanged
}

const maxAnswers = 64

// A question is one collection in one plan.
type question struct {
	plan *schema.ResourceData
	key  string
}

func (m *memo) get(q question, work func() unchanged) unchanged {
	m.mu.Lock()
	defer m.mu.Unlock()
	answer, ok := m.answers[q]
	if !ok {
		if m.answers == nil || len(m.answers) == maxAnswers {
			m.answers = map[question]unchanged{}
		}
		answer = work()
		m.answers[q] = answer
	}
	return answer
}

// splitKey cuts the key of a diff, such as "a.0.taint.2.value" or
// "labels.example.com/team", after that of the collection. It goes by the
// resource's type t, since a map's keys may hold dots and attributes' names.
func splitKey(t cty.Type, key string, attributes fields) (collection, inside []string) {
	parts := strings.Split(key, ".")
	for i, part := range parts {
		if isCollection(t) {
			t = t.ElementType()
		} else if t.IsObjectType() && t.HasAttribute(part) {
			t = t.AttributeType(part)
		}
		if t.IsMapType() || isCollection(t) && isEntry(t.ElementType(), attributes) {
			return parts[:i+1], parts[i+1:]
		}
	}
	return parts, nil
}

// isEntry reports whether t is a string, or a block with these attributes.
func isEntry(t cty.Type, attributes fields) bool {
	return !t.IsObjectType() || maps.EqualFunc(t.AttributeTypes(), attributes, func(cty.Type, *schema.Schema) bool { return true })
}

func rawAt(root cty.Value, parts []string) (v any, found bool) {
	places := place{value: root}.find(parts)
	if len(places) != 1 || places[0].inSet {
		return nil, false
	}
	return plainRaw(places[0].value), true
}
