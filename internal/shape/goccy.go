package shape

import (
	"reflect"
	"strconv"
	"strings"
)

// This file holds the workarounds for github.com/goccy/go-yaml, each with the
// version that it was last seen to be needed in. The other libraries pass
// through them unharmed.

// asList reads a node as a list, if it is one.
//
// v1.19.2 panics on a tagged node that is no list.
func asList(unmarshal func(any) error) (nodes []deferred, ok bool) {
	defer func() { _ = recover() }()
	err := unmarshal(&nodes)
	return nodes, err == nil && nodes != nil
}

// scalarSource returns the text of a scalar that is no string. notObject is the
// error of reading it as an object.
//
// v1.19.2 rewrites a number that it reads into a string, and goes through the
// whole document to fill one [source], so a list of numbers would take
// quadratic time. Its error points at the token, which is the quick way there.
func scalarSource(unmarshal func(any) error, notObject error) (string, error) {
	token := fieldOf(reflect.ValueOf(notObject), "Token")
	for {
		value := fieldOf(token, "Value")
		switch {
		case value.Kind() != reflect.String || value.Len() == 0:
			var s source
			err := unmarshal(&s)
			return string(s), err
		case value.String() == "&": // an anchor, then its name
			token = fieldOf(token, "Next")
		case value.String()[0] != '!': // no tag either
			return value.String(), nil
		}
		token = fieldOf(token, "Next")
	}
}

// fieldOf returns a field of the struct at v, or the zero Value.
func fieldOf(v reflect.Value, name string) reflect.Value {
	if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	return v.FieldByName(name)
}

// A source is filled with a scalar's text by yaml.v2 and yaml.v3 because it is
// a string, and by v1.19.2 through its method.
type source string

func (s *source) UnmarshalYAML(b []byte) error {
	// The scalar is the last word, after any tag.
	if words := strings.Fields(string(b)); len(words) > 0 {
		*s = source(words[len(words)-1])
	}
	return nil
}

// looksRewritten reports whether a key may have been a number or a boolean.
//
// v1.19.2 turns those into text of its own: 007 into 7.
func looksRewritten(key string) bool {
	_, err := strconv.ParseFloat(key, 64)
	return err == nil || key == "true" || key == "false"
}

// keySources maps such keys of an object to their source text.
func keySources(unmarshal func(any) error) map[string]string {
	var keys map[yamlKey]deferred
	_ = unmarshal(&keys) // a key that fails here keeps the library's text
	sources := map[string]string{}
	for k := range keys {
		if k.source != "" {
			sources[k.read] = k.source
		}
	}
	return sources
}

type yamlKey struct{ read, source string }

func (k *yamlKey) UnmarshalYAML(unmarshal func(any) error) error {
	var m meter
	if v := m.fromYAML(deferred{unmarshal}, maxDepth); v.kind == literal {
		k.source = v.text
	}
	return unmarshal(&k.read)
}
