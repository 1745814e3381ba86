package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/plan"
	"github.com/placement/placement/cmd/placement/internal/source/terraform"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// open opens a file that the user typed, or standard input for "-".
func (r *reading) open(typed string) (name string, f io.ReadCloser, err error) {
	if typed != "-" {
		f, err = os.Open(typed)
		return typed, f, err
	}
	if r.stdinUsed {
		return "", nil, errors.New("stdin (-) is given twice, and can be read only once")
	}
	r.stdinUsed = true
	return object.Stdin, io.NopCloser(r.Stdin), nil
}

// stream gives the sink the objects of a file as they are read.
func (r *reading) stream(name string, file io.Reader, from root, wasFound bool) {
	yield := func(o object.Object) error {
		o.Input, o.Sides = from.input, sidesOf(o, from.input, from.sides)
		if o.Sides == 0 {
			return nil
		}
		return r.take(o, from)
	}
	var err error
	if wasFound {
		_, err = object.ReadFound(name, file, yield)
	} else {
		err = object.Read(name, file, yield)
	}
	if err != nil {
		r.fail(from, name, err)
	}
}

// sidesOf returns the sides of an object that was read on some. One from a server
// is so on both as the work tree has it, whatever the merge base had.
func sidesOf(o object.Object, input object.Input, read object.Sides) object.Sides {
	switch {
	case input != object.FromArgument || o.Metadata.UID == "":
		return read
	case read.Has(object.After):
		return object.Both
	}
	return 0
}

// take passes a streamed object on, and keeps it if the graphs need it.
func (r *reading) take(o object.Object, from root) error {
	if o.Type == terraform.Release {
		if o.Resource != nil && o.Resource.IsData {
			return nil
		}
		o = terraform.Prepare(o)
	}
	switch entries, isEntries := terraform.Entries(o); {
	case followers[o.Type] != nil:
		r.roots = append(r.roots, root{kind: followedRoot, input: o.Input, sides: o.Sides, repo: from.repo, dirs: from.dirs, object: o, isBased: from.repo.exported != ""})
	case isEntries:
		r.referable = append(r.referable, entries)
	case isReferable(o.Type):
		r.referable = append(r.referable, o)
	}
	if isConsumed(o.Type) {
		return nil
	}
	return r.sink.Object(o)
}

// A planSink keeps back the releases of a plan.
type planSink struct {
	object.Sink
	reading *reading
	from    root
}

func (s planSink) Object(o object.Object) error { return s.reading.take(o, s.from) }

func (r *reading) readPlan(ctx context.Context) error {
	name, f, err := r.open(r.Plan)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	// A plan does not say where it was made: beside its file, or in the current directory.
	from := root{repo: r.main}
	for _, dir := range []string{filepath.Dir(r.Plan), "."} {
		if p, inside, err := r.place(ctx, dir); err == nil && (p == from.repo || from.repo == nowhere) {
			from.repo, from.dirs = p, append(from.dirs, path.Clean(inside))
		}
	}
	return plan.Read(name, f, planSink{r.sink, r, from})
}

// run reads what a command of --render prints on each side.
func (r *reading) run(ctx context.Context, name, command string) error {
	from := root{input: object.FromArgument, sides: object.Both, repo: r.main, isTyped: true}
	after, err := r.output(ctx, command, cmp.Or(r.main.top, r.cwd))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	outputs := map[object.Sides]tree.File{object.Both: after}
	if r.main.exported != "" {
		if before, err := r.output(ctx, command, r.main.exported); err != nil {
			from.sides, outputs = object.Before, map[object.Sides]tree.File{object.After: after}
			r.fail(from, name, errors.New(strings.ReplaceAll(err.Error(), r.main.exported, r.main.top)))
		} else if !tree.Same(before, after) {
			outputs = map[object.Sides]tree.File{object.Before: before, object.After: after}
		}
	}
	for _, from.sides = range []object.Sides{object.Before, object.After, object.Both} {
		// On one side, nothing is what a command prints that has nothing to deploy.
		if output, ok := outputs[from.sides]; ok && (output.Size > 0 || from.sides == object.Both) {
			f, err := os.Open(output.Disk)
			if err != nil {
				return err
			}
			r.stream(name, f, from, false)
			_ = f.Close() // it was only read
		}
	}
	return nil
}

// output runs a command in a shell, and returns a file with what it printed.
func (r *reading) output(ctx context.Context, command, dir string) (tree.File, error) {
	r.progress("Running " + command)
	f, err := os.CreateTemp(r.temp, "render")
	if err != nil {
		return tree.File{}, err
	}
	defer func() { _ = f.Close() }()
	var stderr bytes.Buffer
	c := exec.CommandContext(ctx, "sh", "-c", command)
	c.Dir, c.Stdout, c.Stderr, c.WaitDelay = dir, f, &stderr, time.Second
	if err := c.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
		return tree.File{}, errors.New(strings.TrimSuffix(fmt.Sprintf("%v: %s", err, strings.Join(lines[max(0, len(lines)-5):], "; ")), ": "))
	}
	size, err := f.Seek(0, io.SeekEnd)
	return tree.File{Disk: f.Name(), Size: size}, err
}
