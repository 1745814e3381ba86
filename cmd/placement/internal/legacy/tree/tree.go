// Package tree reads the settings of a pool from decoded JSON, of which a plan may
// mark any part as unknown or sensitive.
package tree

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/internal/order"
)

// Marked is a value as a plan gives it. Unknown and Sensitive have the shape of
// Data, with true at the parts that are.
type Marked struct {
	Data, Unknown, Sensitive any

	// For a resource that is created or replaced, what it was before, if anything.
	Created bool
	Old     any
}

// A Value is a place in a tree. A place that does not exist is null, and so is one
// of the wrong type, which [Value.Err] then reports.
type Value struct {
	m    Marked
	path string
	log  *log
}

type log struct {
	isNew   bool
	err     error
	secrets []string
}

// New returns the root of a tree.
func New(m Marked) Value { return Value{m: m, log: &log{isNew: m.Created && m.Old == nil}} }

// Err returns the first fault that was met anywhere in the tree.
func (v Value) Err() error { return v.log.err }

// Secrets returns the sensitive texts that were read anywhere in the tree.
func (v Value) Secrets() []string { return v.log.secrets }

// Fail records that the value is not what it should be.
func (v Value) Fail(want string) {
	if v.log.err == nil {
		v.log.err = fmt.Errorf("%s: want %s", strings.TrimPrefix(v.path, "."), want)
	}
}

// IsNew reports whether the tree is of a resource that did not exist before.
func (v Value) IsNew() bool { return v.log.isNew }

// IsUnknown reports whether the whole value is known only after the apply.
func (v Value) IsUnknown() bool { return v.m.Unknown == true }

// IsSensitive reports whether the whole value is marked sensitive.
func (v Value) IsSensitive() bool { return v.m.Sensitive == true }

// IsNull reports whether there is certainly nothing here.
func (v Value) IsNull() bool { return v.m.Data == nil && !v.IsUnknown() }

// IsEmpty is IsNull, but also true for an empty text, list or map.
func (v Value) IsEmpty() bool { return isEmpty(v.m.Data) && !v.IsUnknown() }

// IsMap reports whether the value is a map.
func (v Value) IsMap() bool {
	_, ok := v.m.Data.(map[string]any)
	return ok
}

// Equal reports whether two values have the same known parts.
func (v Value) Equal(other Value) bool { return reflect.DeepEqual(v.m.Data, other.m.Data) }

// Digest returns a text that changes with the known parts. It may hold sensitive ones.
func (v Value) Digest() string { return fmt.Sprint(v.m.Data) }

// IsCreated reports whether the value belongs to a resource that is created or replaced.
func (v Value) IsCreated() bool { return v.m.Created }

func isEmpty(data any) bool {
	switch data := data.(type) {
	case []any:
		return len(data) == 0
	case map[string]any:
		return len(data) == 0
	}
	return data == nil || data == ""
}

func (v Value) descend(path string, step func(any) any) Value {
	mark := func(m any) any {
		if m == true {
			return m
		}
		return step(m)
	}
	m := Marked{step(v.m.Data), mark(v.m.Unknown), mark(v.m.Sensitive), v.m.Created, step(v.m.Old)}
	return Value{m, v.path + path, v.log}
}

// Get follows fields.
func (v Value) Get(fields ...string) Value {
	for _, field := range fields {
		if v.m.Data != nil && !v.IsMap() {
			v.Fail("a map")
		}
		v = v.descend("."+field, func(data any) any {
			m, _ := data.(map[string]any)
			return m[field]
		})
	}
	return v
}

func (v Value) at(i int) Value {
	return v.descend(fmt.Sprintf("[%d]", i), func(data any) any {
		if list, _ := data.([]any); i < len(list) {
			return list[i]
		}
		return nil
	})
}

// Block returns a block of Terraform that may be given once, and is a list of one.
func (v Value) Block(field string) Value { return v.Get(field).at(0) }

// List returns the entries of a list. An unknown list has one, which is unknown.
func (v Value) List() (entries []Value) {
	if v.IsUnknown() {
		return []Value{v.at(0)}
	}
	list, ok := v.m.Data.([]any)
	if !ok && v.m.Data != nil {
		v.Fail("a list")
	}
	for i := range list {
		entries = append(entries, v.at(i))
	}
	return entries
}

// Keys returns the keys of a map, sorted. An unknown map has the key pool.Unknown.
func (v Value) Keys() []string {
	if v.IsUnknown() {
		return []string{pool.Unknown}
	}
	known, ok := v.m.Data.(map[string]any)
	if !ok && v.m.Data != nil {
		v.Fail("a map")
	}
	unknown, _ := v.m.Unknown.(map[string]any)
	return order.Set(slices.AppendSeq(slices.Collect(maps.Keys(known)), maps.Keys(unknown)))
}

// Text returns a text, number or truth value as text, or pool.Unknown.
func (v Value) Text() string {
	if v.IsUnknown() {
		return pool.Unknown
	}
	switch data := v.m.Data.(type) {
	case string:
		if v.IsSensitive() {
			v.log.secrets = append(v.log.secrets, data)
		}
		return data
	case bool:
		return strconv.FormatBool(data)
	case float64:
		return strconv.FormatFloat(data, 'f', -1, 64)
	case nil:
	default:
		v.Fail("a text")
	}
	return ""
}

// Texts returns the Text of each entry of a list.
func (v Value) Texts() (texts []string) {
	for _, entry := range v.List() {
		texts = append(texts, entry.Text())
	}
	return texts
}

// Bool reports whether the value is certainly true.
func (v Value) Bool() bool { return v.Text() == "true" }

// Size returns a number of nodes, pool.UnknownSize, or for null the default.
func (v Value) Size(otherwise int) int {
	if v.IsUnknown() {
		return pool.UnknownSize
	}
	if v.IsNull() {
		return otherwise
	}
	n, err := strconv.Atoi(v.Text())
	if err != nil || n < 0 || n > math.MaxInt32 {
		v.Fail("a whole number of 0 or more")
	}
	return n
}

// Unset returns null for a value that is probably unknown only because it is not
// set, and otherwise v. A plan cannot tell that from a reference, so it is taken to
// be so if the resource is new, or is replaced and had none or one of the defaults.
// A list is a default if its entries, sorted and joined by commas, are.
func (v Value) Unset(defaults ...string) Value {
	if !v.IsUnknown() || !v.m.Created {
		return v
	}
	old := v.Old()
	if list, ok := old.m.Data.([]any); ok && len(list) > 0 {
		old.m.Data = strings.Join(order.Set(old.Texts()), ",")
	}
	if old.IsEmpty() || slices.ContainsFunc(defaults, func(d string) bool { return strings.EqualFold(d, old.Text()) }) {
		v.m.Unknown = nil
	}
	return v
}

// Old returns what a replaced resource had here. Its faults are not reported.
func (v Value) Old() Value { return New(Marked{Data: v.m.Old}) }

// TextOr returns the text, or the first default if it is empty or [Value.Unset].
func (v Value) TextOr(defaults ...string) string {
	if text := v.Unset(defaults...).Text(); text != "" {
		return text
	}
	return defaults[0]
}
