package shape

import (
	"bytes"
	"encoding/json"

	"github.com/placement/placement/internal/syntax"
)

// FromJSON reads one JSON value. It goes by tokens, because decoding into a
// map would hide a repeated field.
func FromJSON(data []byte) (Value, error) {
	if err := CheckText(len(data)); err != nil {
		return Value{}, err
	}
	data = bytes.TrimPrefix(data, []byte(syntax.BOM))
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return Value{}, err
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	var m meter
	v := m.fromJSON(dec, 0)
	return v, m.err
}

func (m *meter) fromJSON(dec *json.Decoder, depth int) Value {
	token, err := dec.Token()
	m.fail(err)
	open, nested := token.(json.Delim)
	if !nested {
		return m.fromAny(token, depth)
	}
	var items []item
	for dec.More() && m.enter(1, depth) {
		var it item
		if open == '{' {
			it.name = m.fromJSON(dec, depth).text
		}
		it.value = m.fromJSON(dec, depth+1)
		items = append(items, it)
		m.fail(CheckEntries(len(items)))
	}
	_, err = dec.Token()
	m.fail(err)
	if open == '{' {
		return objectOf(items)
	}
	return Value{kind: list, items: items}
}
