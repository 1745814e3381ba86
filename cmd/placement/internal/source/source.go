// Package source turns the command's files, directories and plan into one stream
// of objects. It reads a directory as the tools that deploy it would.
//
// What is too large to hold goes straight to the sink. The rest is expanded on each
// side of the change into a graph, whose roots are what the walk finds and whose
// edges lead from Flux's, Argo CD's and Terraform's objects to what they deploy.
package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/pull"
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

// Read gives the sink every object, each with its Input and Sides. Its error has every cause.
func Read(ctx context.Context, o Options, sink object.Sink) error {
	log.SetOutput(io.Discard) // Helm and Kustomize log advice to a chart's author, with values in it
	temp, err := os.MkdirTemp("", "placement")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	r := &reading{Options: o, sink: sink, empty: map[string]bool{}}
	if r.temp, err = filepath.EvalSymlinks(temp); err != nil {
		return err
	}
	var puller *pull.Puller
	if o.Pull {
		puller = &pull.Puller{Temp: r.temp, Progress: r.progress}
	}
	r.tools = deploy.NewTools(puller)
	if err := r.findRepositories(ctx); err != nil {
		return err
	}
	if err := r.gather(ctx); err != nil {
		return err
	}
	before, after := r.newGraph(object.Before), r.newGraph(object.After)
	if err := before.expand(ctx); err != nil {
		return err
	}
	if err := r.checkLacking(ctx, before); err != nil {
		return err
	}
	after.retire(before)
	if err := after.expand(ctx); err != nil {
		return err
	}
	if err := r.emit(before, after); err != nil {
		return err
	}
	return r.verdict()
}

// A reading is the state of one call of Read.
type reading struct {
	Options
	sink  object.Sink
	temp  string
	tools deploy.Tools
	repositories

	roots     []root
	referable []object.Object // of the objects that went straight to the sink, those that others may refer to
	held      int64           // the size of the files that are roots
	values    []valuesFile
	empty     map[string]bool // the arguments that are folders, until something is found in them
	stdinUsed bool
	failures  []failure

	progressing sync.Mutex
}

func (r *reading) progress(text string) {
	if r.Progress != nil {
		r.progressing.Lock()
		defer r.progressing.Unlock()
		r.Progress(text)
	}
}

// gather finds the roots of every input. It reads the change first, since a mistake there is quick to find.
func (r *reading) gather(ctx context.Context) error {
	if r.Plan != "" {
		if err := r.readPlan(ctx); err != nil {
			return err
		}
	}
	for i, command := range r.Render { // first, since it may write files
		name := "--render"
		if len(r.Render) > 1 {
			name = fmt.Sprint(name, " ", i+1)
		}
		if err := r.run(ctx, name, command); err != nil {
			return err
		}
	}
	if err := r.readValues(ctx); err != nil {
		return err
	}
	for _, in := range []struct {
		paths []string
		input object.Input
		sides object.Sides
	}{{r.Before, object.FromChange, object.Before}, {r.After, object.FromChange, object.After}, {r.Paths, object.FromArgument, object.Both}} {
		for _, path := range in.paths {
			if err := r.addArgument(ctx, path, in.input, in.sides); err != nil {
				return err
			}
		}
	}
	if len(r.Values) > 0 && !slices.ContainsFunc(r.roots, func(root root) bool { return root.hasValues }) {
		return errors.New("--values is for a chart that is an argument, and none is")
	}
	return nil
}
