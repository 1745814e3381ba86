// Package source turns the command's files, directories and plan into one stream
// of objects. It reads a directory as the tools that deploy it would.
package source

import (
	"context"
	"io"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// Options are the inputs, as the command line gives them.
type Options struct {
	Paths         []string
	Before, After []string
	Plan          string
	Base          string
	Values        []string
	Exclude       []string
	Render        []string
	Pull          bool
	Cluster       string

	Stdin    io.Reader
	Progress func(text string) // says what is being rendered or downloaded
}

// Read gives the sink every object, each with its Input and Sides.
func Read(ctx context.Context, o Options, sink object.Sink) error { return read(o, sink) }
