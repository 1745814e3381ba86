package format

import (
	"reflect"
	"sync"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// A shared is a part that many pods have in common. It is decoded once, and they
// all use its memory, so nothing may change it.
type shared[T any] struct {
	text  string
	value T
}

func (s *shared[T]) UnmarshalJSON(text []byte) (err error) {
	*s, err = recall(text, func(value *T) error { return object.Decode(text, value) })
	return err
}

// recent holds the parts that were read last, by their type and text. A server lists
// pods by name, so siblings come together.
var recent = struct {
	sync.Mutex
	parts map[reflect.Type]map[string]any
}{parts: map[reflect.Type]map[string]any{}}

const maxRecent = 256

// recall returns the part with a text, and calls decode only if it is not a recent one.
func recall[T any](text []byte, decode func(*T) error) (shared[T], error) {
	recent.Lock()
	defer recent.Unlock()
	parts := recent.parts[reflect.TypeFor[T]()]
	if part, known := parts[string(text)].(shared[T]); known {
		return part, nil
	}
	part := shared[T]{text: string(text)}
	if err := decode(&part.value); err != nil {
		return part, err
	}
	if parts == nil || len(parts) == maxRecent {
		parts = map[string]any{}
		recent.parts[reflect.TypeFor[T]()] = parts
	}
	parts[part.text] = part
	return part, nil
}
