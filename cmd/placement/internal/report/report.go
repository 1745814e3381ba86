// Package report writes the result of a review as text, Markdown, JSON or SARIF.
// The first two lay out one outline, in the same words: the verdict, the coverage,
// the changes, a block for each cause, and what was not read or checked.
package report

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/placement/placement/cmd/placement/internal/check"
)

// Formats lists the values of [Options.Format].
var Formats = []string{"text", "markdown", "json", "sarif"}

// Options says how to write a report.
type Options struct {
	Format  string
	Verbose bool   // list every reason, every workload and all that was not read
	Colour  bool   // for text
	Version string // of the command, for SARIF
}

// Write writes the report of r.
func Write(w io.Writer, r *check.Result, o Options) (err error) {
	switch o.Format {
	case "text":
		_, err = io.WriteString(w, text(outlineOf(r, o.Verbose), o.Colour))
	case "markdown":
		_, err = io.WriteString(w, markdown(outlineOf(r, o.Verbose)))
	case "json":
		err = JSON(w, r)
	case "sarif":
		err = JSON(w, sarifOf(r, o))
	default:
		err = fmt.Errorf("%q is no format of a report", o.Format)
	}
	return err
}

// JSON writes a value as indented JSON.
func JSON[T any](w io.Writer, value T) error {
	e := json.NewEncoder(w)
	e.SetIndent("", "  ")
	e.SetEscapeHTML(false)
	return e.Encode(value)
}
