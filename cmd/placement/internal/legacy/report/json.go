package report

import (
	"encoding/json"
	"io"
)

// JSON writes a value as indented JSON.
func JSON[T any](w io.Writer, value T) error {
	e := json.NewEncoder(w)
	e.SetIndent("", "  ")
	e.SetEscapeHTML(false)
	return e.Encode(value)
}
