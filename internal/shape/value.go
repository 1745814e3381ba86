// Package shape is the one decoder. It turns Go values, JSON and YAML into a
// [Value] of bounded size, and walks that with a [Node], which notes each
// place whose shape is wrong. It knows nothing of Kubernetes.
package shape

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

type kind uint8

const (
	null     kind = iota
	text          // a string
	literal       // a boolean or number whose text is certain
	fraction      // a number whose text may not be what its author wrote
	list
	object
	foreign // a Go value with no counterpart in JSON; its text is its type
)

// A Value is outside data, in one form whatever its source.
type Value struct {
	kind  kind
	text  string
	items []item // an object's are sorted by name, and may repeat one
}

// IsNull reports whether v is null.
func (v Value) IsNull() bool {
	return v.kind == null
}

// An item is an entry of a list, which has no name, or of an object.
type item struct {
	name  string
	value Value
}

func objectOf(members []item) Value {
	slices.SortStableFunc(members, func(a, b item) int { return strings.Compare(a.name, b.name) })
	return Value{kind: object, items: members}
}

// FromAny reads what a JSON or YAML library or a Terraform SDK hands over.
// It fails on [ErrTooLarge], and on a json.RawMessage that is not JSON.
func FromAny(v any) (Value, error) {
	var m meter
	value := m.fromAny(v, 0)
	return value, m.err
}

func (m *meter) fromAny(v any, depth int) Value {
	rv := reflect.ValueOf(v)
	if m.err != nil || v == nil || isNil(rv) {
		return Value{}
	}
	switch v := v.(type) {
	case Value:
		return v
	case json.RawMessage:
		value, err := FromJSON(v)
		m.fail(err)
		m.spend(len(v))
		return value
	case json.Number:
		return m.number(string(v))
	case interface{ List() []any }:
		// A set that exists is present, even when it is empty.
		return m.fromSlice(reflect.ValueOf(v.List()), depth)
	case []byte:
		return Value{kind: foreign, text: "[]byte"}
	}
	switch k := rv.Kind(); {
	case k == reflect.String:
		return m.scalar(text, rv.String())
	case k == reflect.Bool:
		return m.scalar(literal, strconv.FormatBool(rv.Bool()))
	case rv.CanInt():
		return m.scalar(literal, strconv.FormatInt(rv.Int(), 10))
	case rv.CanUint():
		return m.scalar(literal, strconv.FormatUint(rv.Uint(), 10))
	case rv.CanFloat():
		return m.float(rv.Float(), rv.Type().Bits())
	case k == reflect.Slice || k == reflect.Array:
		return m.fromSlice(rv, depth)
	case k == reflect.Map:
		return m.fromMap(rv, depth)
	case k == reflect.Pointer && m.enter(1, depth):
		return m.fromAny(rv.Elem().Interface(), depth+1)
	}
	return Value{kind: foreign, text: fmt.Sprintf("%T", v)}
}

func isNil(v reflect.Value) bool {
	k := v.Kind()
	return (k == reflect.Pointer || k == reflect.Slice || k == reflect.Map || k == reflect.Func) && v.IsNil()
}

func (m *meter) number(source string) Value {
	if strings.ContainsAny(source, ".eE") {
		return m.scalar(fraction, source)
	}
	return m.scalar(literal, source)
}

func (m *meter) float(f float64, bits int) Value {
	// From here on a float stands for several integers, so digits may be lost.
	inexact := float64(1 << 53)
	if bits == 32 {
		inexact = 1 << 24
	}
	if f != math.Trunc(f) || math.Abs(f) >= inexact {
		return m.scalar(fraction, strconv.FormatFloat(f, 'g', -1, bits))
	}
	return m.scalar(literal, strconv.FormatInt(int64(f), 10))
}

func (m *meter) fromSlice(v reflect.Value, depth int) Value {
	if !m.enter(v.Len(), depth) {
		return Value{}
	}
	items := make([]item, v.Len())
	if isMapItem(v.Type().Elem()) {
		for i := range items {
			items[i] = m.member(v.Index(i).Field(0), v.Index(i).Field(1), depth)
		}
		return objectOf(items)
	}
	for i := range items {
		items[i].value = m.fromAny(v.Index(i).Interface(), depth+1)
	}
	return Value{kind: list, items: items}
}

// isMapItem recognises the entries of the YAML libraries' ordered maps.
func isMapItem(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[struct{ Key, Value any }]())
}

func (m *meter) fromMap(v reflect.Value, depth int) Value {
	if !m.enter(v.Len(), depth) {
		return Value{}
	}
	items := make([]item, 0, v.Len())
	for it := v.MapRange(); it.Next(); {
		items = append(items, m.member(it.Key(), it.Value(), depth))
	}
	return objectOf(items)
}

// badKey takes the place of the value of a key that is not text, so that the
// entry is refused wherever it is read.
var badKey = Value{kind: foreign, text: "an entry whose key needs quotes"}

func (m *meter) member(key, value reflect.Value, depth int) item {
	name := m.fromAny(key.Interface(), depth+1)
	if name.kind != text && name.kind != literal {
		return item{name.text, badKey}
	}
	return item{name.text, m.fromAny(value.Interface(), depth+1)}
}
