package shape

import (
	"reflect"
	"strconv"
	"strings"
)

func asList(unmarshal func(any) error) (nodes []deferred, ok bool) {
	defer func() { _ = recover() }() // goccy/go-yaml panics on a tagged node that is no list
	err := unmarshal(&nodes)
	return nodes, err == nil && nodes != nil
}

// looksRewritten reports whether a key may have been a number or a boolean,
// which goccy/go-yaml turns into text of its own: 007 into 7.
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

// A source is filled with a scalar's text by yaml.v2 and yaml.v3 because it
// is a string, and by goccy/go-yaml through its method.
type source string

func (s *source) UnmarshalYAML(b []byte) error {
	// The scalar is the last word, after any tag.
	if words := strings.Fields(string(b)); len(words) > 0 {
		*s = source(words[len(words)-1])
	}
	return nil
}

// tokenText returns the text of the token that an error of goccy/go-yaml
// points at, or "".
func tokenText(err error) string {
	v := reflect.ValueOf(err)
	for _, field := range []string{"Token", "Value"} {
		if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
			return ""
		}
		v = v.FieldByName(field)
	}
	if v.Kind() != reflect.String {
		return ""
	}
	return v.String()
}
