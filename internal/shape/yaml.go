package shape

import (
	"reflect"
	"strconv"
	"strings"
)

// FromYAML reads a value through the callback that YAML libraries pass to
// UnmarshalYAML. Scalars keep their source text: 1.10 is not 1.1.
func FromYAML(unmarshal func(any) error) (Value, error) {
	// Measuring the library's own reading first refuses a pile of aliases far
	// sooner than the walk below, which asks for each node several times.
	var whole any
	if err := unmarshal(&whole); err != nil {
		return Value{}, err
	}
	if _, err := FromAny(whole); err != nil {
		return Value{}, err
	}
	var m meter
	v := m.fromYAML(deferred{unmarshal}, 0)
	return v, m.err
}

// A deferred holds the callback that reads one node, or nothing for a null.
// It is a slice because yaml.v3 drops a null from a list of structs.
type deferred []func(any) error

func (d *deferred) UnmarshalYAML(unmarshal func(any) error) error {
	*d = deferred{unmarshal}
	return nil
}

// UnmarshalText is how yaml.v2 hands over a quoted "null" or "~".
func (d *deferred) UnmarshalText(b []byte) error {
	s := string(b)
	return d.UnmarshalYAML(func(v any) error {
		reflect.ValueOf(v).Elem().Set(reflect.ValueOf(s))
		return nil
	})
}

func (m *meter) fromYAML(d deferred, depth int) Value {
	if len(d) == 0 || m.err != nil {
		return Value{}
	}
	unmarshal := d[0]
	var v any
	m.fail(unmarshal(&v))
	switch t := reflect.TypeOf(v); {
	case t == nil || t.Kind() == reflect.String:
		return m.fromAny(v, depth)
	case t.Kind() == reflect.Map || t.Kind() == reflect.Slice && isMapItem(t.Elem()):
		return m.yamlObject(unmarshal, depth)
	case t == reflect.TypeFor[[]any]():
		return m.yamlList(unmarshal, depth)
	}
	source, err := sourceText(unmarshal)
	m.fail(err)
	return m.scalar(literal, source)
}

func (m *meter) yamlList(unmarshal func(any) error, depth int) Value {
	var nodes []deferred
	m.fail(unmarshal(&nodes))
	if !m.enter(len(nodes), depth) {
		return Value{}
	}
	items := make([]item, len(nodes))
	for i, node := range nodes {
		items[i].value = m.fromYAML(node, depth+1)
	}
	return Value{kind: list, items: items}
}

func (m *meter) yamlObject(unmarshal func(any) error, depth int) Value {
	// The keys must be plain strings for the libraries to apply "<<" rightly.
	var nodes map[string]deferred
	m.fail(unmarshal(&nodes))
	if !m.enter(len(nodes), depth) {
		return Value{}
	}
	var sources map[string]string
	items := make([]item, 0, len(nodes))
	for name, node := range nodes {
		if sources == nil && looksRewritten(name) {
			sources = keySources(unmarshal)
		}
		if source, ok := sources[name]; ok {
			name = source
		}
		items = append(items, item{name, m.fromYAML(node, depth+1)})
	}
	return objectOf(items)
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

func (k *yamlKey) UnmarshalYAML(unmarshal func(any) error) (err error) {
	var v any
	if unmarshal(&k.read) != nil || unmarshal(&v) != nil {
		return nil
	}
	if _, isText := v.(string); !isText {
		k.source, err = sourceText(unmarshal)
	}
	return err
}

// sourceText returns an unquoted scalar as its author wrote it.
func sourceText(unmarshal func(any) error) (string, error) {
	if s := tokenText(unmarshal(new([]deferred))); s != "" && s[0] != '!' && s[0] != '*' {
		return s, nil
	}
	var s source
	err := unmarshal(&s)
	return string(s), err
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
// points at, or "". That library goes through the whole document to fill one
// [source], which would make a long list of bare numbers take quadratic time.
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
