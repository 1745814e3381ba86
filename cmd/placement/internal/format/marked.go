package format

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// A marked is a part of a manifest, with what is unknown or secret in it. Formats
// move such parts into the shape of a built-in workload.
type marked struct {
	data            any
	unknown, secret object.Marks
}

func markedOf(o object.Object) (marked, error) {
	data, unknown, err := o.Data()
	return marked{data, unknown, o.Secret}, err
}

// literal is a part that a format makes up.
func literal[T string | float64 | bool | []any | map[string]any](data T) marked {
	return marked{data: data}
}

func (m marked) exists() bool { return m.data != nil || m.unknown.Any() }

func (m marked) fields() map[string]any {
	fields, _ := m.data.(map[string]any)
	return fields
}

func (m marked) keys() []string { return slices.Sorted(maps.Keys(m.fields())) }

func (m marked) text() string {
	text, _ := m.data.(string)
	return text
}

// count returns a number of replicas, which charts also take as a text.
func (m marked) count() (n float64, ok bool) {
	n, ok = m.data.(float64)
	if parsed, err := strconv.Atoi(m.text()); err == nil {
		n, ok = float64(parsed), true
	}
	return n, ok && n >= 0 && n <= math.MaxInt32 && n == math.Trunc(n)
}

// at follows fields, and indexes in decimal.
func (m marked) at(path ...string) marked {
	for _, step := range path {
		if list, ok := m.data.([]any); !ok {
			m.data = m.fields()[step]
		} else if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			m.data = list[i]
		} else {
			m.data = nil
		}
	}
	return marked{m.data, m.unknown.At(path...), m.secret.At(path...)}
}

func (m marked) entries() (entries []marked) {
	list, _ := m.data.([]any)
	for i := range list {
		entries = append(entries, m.at(strconv.Itoa(i)))
	}
	return entries
}

// or returns m, or if it does not exist the first of the others that does.
func (m marked) or(others ...marked) marked {
	for _, other := range others {
		if !m.exists() {
			m = other
		}
	}
	return m
}

// derived returns a part that was worked out from others, and so has their marks.
func derived(data any, from ...marked) marked {
	m := marked{data: data}
	for _, f := range from {
		m.unknown.Whole, m.secret.Whole = m.unknown.Whole || f.unknown.Any(), m.secret.Whole || f.secret.Any()
	}
	return m
}

// with returns a copy of a map with a part put at a path, if the part exists.
func (m marked) with(part marked, path ...string) marked {
	if !part.exists() {
		return m
	}
	if len(path) == 0 {
		return part
	}
	inner, fields := m.at(path[0]).with(part, path[1:]...), map[string]any{}
	maps.Copy(fields, m.fields())
	fields[path[0]] = inner.data
	return marked{fields, withMarks(m.unknown, path[0], inner.unknown), withMarks(m.secret, path[0], inner.secret)}
}

func withMarks(m object.Marks, step string, part object.Marks) object.Marks {
	if m.Whole {
		return m
	}
	parts := map[string]object.Marks{}
	maps.Copy(parts, m.Parts)
	if delete(parts, step); part.Any() {
		parts[step] = part
	}
	return object.Marks{Parts: parts}
}

// taking returns a copy of a map with some fields of another.
func (m marked) taking(from marked, fields ...string) marked {
	for _, field := range fields {
		m = m.with(from.at(field), field)
	}
	return m
}

// listOf returns a list of the parts that exist.
func listOf(parts ...marked) (m marked) {
	var list []any
	for _, part := range parts {
		if part.exists() {
			m.unknown.Set(part.unknown, strconv.Itoa(len(list)))
			m.secret.Set(part.secret, strconv.Itoa(len(list)))
			list = append(list, part.data)
			m.data = list
		}
	}
	return m
}

// holdsSecret reports whether any part that exists is secret.
func (m marked) holdsSecret() bool {
	if m.secret.Whole {
		return m.data != nil
	}
	for step := range m.secret.Parts {
		if m.at(step).holdsSecret() {
			return true
		}
	}
	return false
}
