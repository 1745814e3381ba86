// Package document reads files of YAML or JSON, and gives each of their documents
// as JSON.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on the size of one input. YAML takes far more memory to parse.
const (
	MaxSize     = 1 << 30
	MaxYAMLSize = 256 << 20
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d GiB; split it, or use --live", MaxSize>>30)

// A File is the text of an input, in UTF-8.
type File struct {
	Name string
	Text []byte
}

// An Opener reads files, and standard input for the path "-".
type Opener struct {
	Stdin     io.Reader
	stdinUsed bool
}

// Open reads a whole file.
func (o *Opener) Open(path string) (File, error) {
	if path == "-" {
		if o.stdinUsed {
			return File{}, errors.New("stdin (-) is given twice, and can be read only once")
		}
		o.stdinUsed = true
		return read("stdin", o.Stdin, 0)
	}
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return File{}, err
	}
	return read(path, f, info.Size())
}

func read(name string, r io.Reader, size int64) (File, error) {
	if size > MaxSize {
		return File{}, fmt.Errorf("%s: %w", name, errTooLarge)
	}
	text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := text.ReadFrom(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxSize+1))
	if err == nil && text.Len() > MaxSize {
		err = errTooLarge
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	return File{name, text.Bytes()}, nil
}

// A Document is one value of a file.
type Document struct {
	Place string // such as "web.yaml: document 2"
	JSON  []byte
}

// Documents returns the file's documents, without the empty ones. It may
// overwrite the file's text.
func (f File) Documents() ([]Document, error) {
	values, err := splitJSON(f.Text)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) { // JSON that is cut short is no YAML either
		values, err = splitYAML(f.Text)
	}
	place := func(i int) string { return fmt.Sprintf("%s: document %d", f.Name, i+1) }
	if err != nil {
		return nil, fmt.Errorf("%s: %w", place(len(values)), err)
	}
	var documents []Document
	for i, v := range values {
		if string(v) != "null" {
			documents = append(documents, Document{place(i), v})
		}
	}
	return documents, nil
}

// ErrEmpty is the error for an input that was named and has no document.
func (f File) ErrEmpty() error {
	return fmt.Errorf("%s: it is empty; did the command that writes it fail?", f.Name)
}

// splitJSON returns the values up to the first error.
func splitJSON(text []byte) (values [][]byte, err error) {
	if json.Valid(text) {
		return [][]byte{unindent(text)}, nil
	}
	for d := json.NewDecoder(bytes.NewReader(text)); ; {
		var v json.RawMessage
		if err := d.Decode(&v); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return values, err
		}
		values = append(values, v)
	}
}

// unindent joins the lines of valid JSON, and overwrites text to do so. Indentation
// is more than half of what kubectl prints, and each later pass would read it again.
// json.Compact takes several times as long.
func unindent(text []byte) []byte {
	joined := text[:0]
	for line := range bytes.Lines(text) {
		joined = append(joined, bytes.TrimSpace(line)...)
	}
	if len(joined) < len(text)/2 {
		return bytes.Clone(joined) // so that the rest can be freed
	}
	return joined
}
