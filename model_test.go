package placement_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/placementtest"
)

// meaning is a slow, obvious twin of Keeper that shares none of its text: two
// values mean the same exactly when it gives the same string.
func meaning(v any) string {
	switch v := v.(type) {
	case placement.Taints:
		return asSet(v, func(t placement.Taint) string { return tuple(t.Key, t.Value, string(t.Effect)) })
	case placement.Tolerations:
		one := func(t placement.Toleration) string {
			seconds, _ := json.Marshal(t.Seconds)
			return tuple(t.Key, string(cmp.Or(t.Operator, "Equal")), t.Value, string(t.Effect), string(seconds))
		}
		if orderMatters(v) {
			return "ordered" + tuple(texts(v, one)...)
		}
		return asSet(v, one)
	case placement.Requirements:
		return asSet(v, func(r placement.Requirement) string {
			if r.Operator == placement.OpIn || r.Operator == placement.OpNotIn {
				return tuple(r.Key, string(r.Operator), asSet(r.Values, itself))
			}
			return withRepeats(r)
		})
	case placement.Term:
		return tuple(meaning(v.MatchExpressions), asSet(v.MatchFields, withRepeats))
	case placement.Preference:
		return fmt.Sprint(v.Weight, meaning(v.Term))
	case placement.NodeAffinity:
		return fmt.Sprint(v.Required == nil, asSet(v.Required, meaningOf), asBag(v.Preferred, meaningOf))
	case *placement.Selector:
		if v == nil {
			return "nil"
		}
		return fmt.Sprintf("%q%s", v.MatchLabels, meaning(v.MatchExpressions))
	case placement.PodTerm:
		return tuple(v.TopologyKey, meaning(v.LabelSelector), meaning(v.NamespaceSelector),
			asSet(v.Namespaces, itself), asSet(v.MatchLabelKeys, itself), asSet(v.MismatchLabelKeys, itself))
	case placement.PodPreference:
		return fmt.Sprint(v.Weight, meaning(v.Term))
	case placement.PodAffinity:
		return asBag(v.Required, meaningOf) + asBag(v.Preferred, meaningOf)
	case placement.Affinity:
		return tuple(meaning(v.Node), meaning(v.Pod), meaning(v.PodAnti))
	}
	panic(fmt.Sprintf("no model of %T", v))
}

func meaningOf[T any](v T) string { return meaning(v) }
func itself(s string) string      { return s }

func withRepeats(r placement.Requirement) string {
	return tuple(r.Key, string(r.Operator), asBag(r.Values, itself))
}

func orderMatters(ts placement.Tolerations) bool {
	return slices.ContainsFunc(ts, func(t placement.Toleration) bool { return t.Seconds != nil })
}

func tuple(parts ...string) string {
	s := "("
	for _, part := range parts {
		s += fmt.Sprintf("%d:%s", len(part), part)
	}
	return s + ")"
}

func texts[T any](list []T, text func(T) string) (out []string) {
	for _, entry := range list {
		out = append(out, text(entry))
	}
	return out
}

func asBag[T any](list []T, text func(T) string) string {
	return tuple(slices.Sorted(slices.Values(texts(list, text)))...)
}

func asSet[T any](list []T, text func(T) string) string {
	return tuple(slices.Compact(slices.Sorted(slices.Values(texts(list, text))))...)
}

// walk visits v and everything exported that it holds.
func walk(v reflect.Value, visit func(reflect.Value)) {
	visit(v)
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			walk(v.Elem(), visit)
		}
	case reflect.Slice:
		for i := range v.Len() {
			walk(v.Index(i), visit)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				walk(v.Field(i), visit)
			}
		}
	}
}

// shuffle reorders, in place, every list in v whose order means nothing.
func shuffle(t *rapid.T, v reflect.Value) {
	walk(v, func(v reflect.Value) {
		if ts, ok := v.Interface().(placement.Tolerations); v.Kind() != reflect.Slice || ok && orderMatters(ts) {
			return
		}
		for i := v.Len() - 1; i > 0; i-- {
			reflect.Swapper(v.Interface())(i, rapid.IntRange(0, i).Draw(t, "swap"))
		}
	})
}

// repeat gives one list in v an entry twice, which may or may not matter.
func repeat(t *rapid.T, v reflect.Value) {
	var lists []reflect.Value
	walk(v, func(v reflect.Value) {
		if v.Kind() == reflect.Slice && v.Len() > 0 {
			lists = append(lists, v)
		}
	})
	if len(lists) > 0 {
		list := lists[spread(t, "list", len(lists))]
		list.Set(reflect.Append(list, list.Index(spread(t, "entry", list.Len()))))
	}
}

// spread draws a position below n. A plain draw would favour the first ones.
func spread(t *rapid.T, label string, n int) int {
	return int(rapid.Uint64().Draw(t, label) * 2654435761 % uint64(n))
}

// edit makes one small change somewhere in v, which may or may not matter.
func edit(t *rapid.T, v reflect.Value) {
	var edits []func()
	walk(v.Elem(), func(v reflect.Value) {
		edits = append(edits, v.SetZero)
		switch {
		case v.Kind() == reflect.String:
			edits = append(edits, func() { v.SetString(placementtest.AnyText().Draw(t, "text")) })
		case v.CanInt():
			edits = append(edits, func() { v.SetInt(v.Int() + 1) })
		case v.Kind() == reflect.Pointer:
			edits = append(edits, func() { v.Set(reflect.New(v.Type().Elem())) })
		case v.Kind() == reflect.Slice:
			edits = append(edits, func() { v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem()))) })
			if v.Len() > 0 {
				edits = append(edits, func() { v.Set(reflect.Append(v, v.Index(0))) }, func() { v.SetLen(0) })
			}
		}
	})
	edits[spread(t, "edit", len(edits))]()
}

// requireIsolated fails if call changes what input points at, or if writing to
// its result does.
func requireIsolated(t *rapid.T, input any, call func() any) {
	snapshot := func() (s string) {
		walk(reflect.ValueOf(input), func(v reflect.Value) {
			if k := v.Kind(); k == reflect.String || k == reflect.Map || v.CanInt() {
				s += fmt.Sprintf("%#v", v)
			}
		})
		return s
	}
	before := snapshot()
	result := call()
	require.Equal(t, before, snapshot(), "the input was changed")
	walk(reflect.ValueOf(result), func(v reflect.Value) {
		switch {
		case v.Kind() == reflect.Map:
			v.Clear()
		case v.CanSet() && v.Kind() == reflect.String:
			v.SetString("overwritten")
		case v.CanSet() && v.CanInt():
			v.SetInt(77)
		}
	})
	require.Equal(t, before, snapshot(), "the result shares memory with the input")
}
