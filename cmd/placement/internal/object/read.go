package object

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// MaxSize limits the text of one object, and what aliases add to a file. The API
// server takes 3 MiB. A list may have any size.
const MaxSize = 16 << 20

// What an error of [Read] may wrap.
var (
	ErrEmpty    = errors.New("it is empty; did the command that writes it fail?")
	ErrTemplate = errors.New(`if it is a chart's template, give the chart, or what "helm template" prints`)
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB for one object", MaxSize>>20)

// Read streams the objects of a file of YAML or JSON, with lists unpacked. name is
// their Origin.File; the caller sets their Input and Sides. An error of yield is
// returned as it is. Any other names the file and line, and quotes no value.
func Read(name string, r io.Reader, yield func(Object) error) error {
	f := file{name: name, yield: yield, holdsObjects: true}
	if err := f.read(r); err != nil || f.hasContent {
		return err
	}
	return fmt.Errorf("%s: %w", name, ErrEmpty)
}

// ReadFound is Read for a file that was only found in a directory. It skips one
// with no apiVersion at its top level, even if it cannot be parsed, unless that is
// a list of pools. It also skips the settings of tools, such as Chart.yaml.
func ReadFound(name string, r io.Reader, yield func(Object) error) (skipped bool, err error) {
	f := file{name: name, yield: yield, found: true}
	err = f.read(r)
	return err == nil && !f.holdsObjects, err
}

// ToJSON converts one document of YAML that is no object, such as a chart's values,
// within the same limits. An empty one is null. Like Helm, it reads only the first.
func ToJSON(text []byte) ([]byte, error) {
	in := newInput(bytes.NewReader(text))
	for in.nextDocument() {
		line := in.line
		text, err := io.ReadAll(io.LimitReader(in, MaxSize+1))
		switch {
		case err != nil:
			return nil, err
		case len(text) > MaxSize:
			return nil, errTooLarge
		}
		c := converter{lettersAreBooleans: true}
		switch data, err := c.convert(text, line); {
		case err != nil:
			return nil, err
		case data != nil:
			return keepLast(data)
		}
	}
	return []byte("null"), in.err
}

// FromJSON returns the object in one document of JSON, or the items if it is a list.
// Each has the given origin.
func FromJSON(data []byte, origin Origin) ([]Object, error) {
	var objects []Object
	f := file{holdsObjects: true, yield: func(o Object) error {
		o.Origin = origin
		objects = append(objects, o)
		return nil
	}}
	err := f.readJSON(bytes.NewReader(data), 1)
	if at, ok := errors.AsType[*fault](err); ok {
		return nil, fmt.Errorf("%s: %w", origin, at.err)
	}
	return objects, err
}

// A fault is what is wrong with the text at a line.
type fault struct {
	line int
	err  error
}

func faultf(line int, format string, args ...any) error {
	return &fault{line, fmt.Errorf(format, args...)}
}

func (f *fault) Error() string { return fmt.Sprintf("line %d: %v", f.line, f.err) }
func (f *fault) Unwrap() error { return f.err }

// A file is the state of one call of Read or ReadFound.
type file struct {
	name  string
	yield func(Object) error
	yaml  converter

	found        bool // in a directory
	holdsObjects bool // until a found file shows that it does, what it has is held back
	held         []Object
	hasContent   bool
	yieldErr     error
}

func (f *file) read(r io.Reader) error {
	var first error
	in := newInput(r)
	for in.nextDocument() {
		head, err := f.readDocument(in)
		if f.yieldErr != nil {
			return f.yieldErr
		}
		if at, ok := errors.AsType[*fault](err); ok && first == nil {
			first = fmt.Errorf("%s: %w", Origin{f.name, at.line}, at.err)
			if hasActions(head) {
				first = fmt.Errorf("%w; %w", first, ErrTemplate)
			}
		}
		if errors.Is(err, errSyntax) && hasAPIVersion(head) {
			f.holdsObjects = true
		}
		if first != nil && f.holdsObjects {
			break
		}
	}
	switch {
	case in.err != nil:
		return fmt.Errorf("%s: %w", f.name, in.err)
	case f.holdsObjects && first != nil:
		return first
	}
	return f.release()
}

// batchSize is how much of a document is read to tell JSON from YAML, and about how
// much of a list in YAML is parsed at a time.
const batchSize = 256 << 10

// readDocument also returns the start of the document's text.
func (f *file) readDocument(in *input) (head []byte, err error) {
	line := in.line
	if head, err = io.ReadAll(io.LimitReader(in, batchSize)); err != nil {
		return nil, err
	}
	whole := io.MultiReader(bytes.NewReader(head), in)
	if !startsAsJSON(head) {
		return head, f.readYAML(whole, line)
	}
	notJSON := checkJSON(head, line)
	if notJSON == nil || errors.Is(notJSON, io.ErrUnexpectedEOF) { // JSON that is cut short is no YAML either
		return head, f.readJSON(whole, line)
	}
	if err = f.readYAML(whole, line); errors.Is(err, errSyntax) && quotesFirstKey(head) {
		err = notJSON
	}
	return head, err
}

// emit yields an object. sure says that only a file of objects would have it.
func (f *file) emit(o Object, sure bool) error {
	o.Origin.File = f.name
	f.held, f.holdsObjects = append(f.held, o), f.holdsObjects || sure
	return f.release()
}

func (f *file) release() error {
	if !f.holdsObjects {
		return nil
	}
	for _, o := range f.held {
		if f.yieldErr = f.yield(o); f.yieldErr != nil {
			return f.yieldErr
		}
	}
	f.held = f.held[:0]
	return nil
}
