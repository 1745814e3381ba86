package shape

import "reflect"

// FromYAML reads a value through the callback that YAML libraries pass to
// UnmarshalYAML. Scalars keep their source text: 1.10 is not 1.1.
func FromYAML(unmarshal func(any) error) (Value, error) {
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
		if p, ok := v.(*any); ok {
			*p = s
		}
		return nil
	})
}

// nodeCost is what a node adds to the size besides its text, for its
// indentation and punctuation. It bounds the work that aliases can cause.
const nodeCost = 12

// fromYAML reads one level at a time. Asking for a whole list or object would
// let the library expand its aliases, which not every one limits.
func (m *meter) fromYAML(d deferred, depth int) Value {
	if m.spend(nodeCost); len(d) == 0 || m.err != nil {
		return Value{}
	}
	unmarshal := d[0]
	if nodes, ok := asList(unmarshal); ok {
		return m.yamlList(nodes, depth)
	}
	// The keys must be plain strings for the libraries to apply "<<" rightly.
	var members map[string]deferred
	notObject := unmarshal(&members)
	if notObject == nil && members != nil {
		return m.yamlObject(members, unmarshal, depth)
	}
	var v any
	m.fail(unmarshal(&v))
	if k := reflect.ValueOf(v).Kind(); k == reflect.Map || k == reflect.Slice {
		m.fail(notObject)
	}
	if _, isText := v.(string); isText || v == nil || m.err != nil {
		return m.fromAny(v, depth)
	}
	s, err := scalarSource(unmarshal, notObject)
	m.fail(err)
	return m.scalar(literal, s)
}

func (m *meter) yamlList(nodes []deferred, depth int) Value {
	if !m.enter(len(nodes), depth) {
		return Value{}
	}
	items := make([]item, len(nodes))
	for i, node := range nodes {
		items[i].value = m.fromYAML(node, depth+1)
	}
	return Value{kind: list, items: items}
}

func (m *meter) yamlObject(nodes map[string]deferred, unmarshal func(any) error, depth int) Value {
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
		m.spend(len(name))
		items = append(items, item{name, m.fromYAML(node, depth+1)})
	}
	// As a string, a bare null key is dropped by yaml.v3 and made "" by the others.
	var keys map[any]deferred
	_ = unmarshal(&keys) // the keys have been read once, so an error is no news
	if _, found := keys[nil]; found {
		items = append(items, item{"null", badKey})
	}
	return objectOf(items)
}
