package object

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// errSyntax marks a fault that keeps a document from being parsed.
var errSyntax = errors.New("it cannot be parsed")

// A scanner reads JSON, knows its line, and refuses a value that is too large.
type scanner struct {
	*jsontext.Decoder
	r       io.Reader
	read    int64
	endLine int // of what was read
}

func newScanner(r io.Reader, line int) *scanner {
	s := &scanner{r: r, endLine: line}
	s.Decoder = jsontext.NewDecoder(s, lenient)
	return s
}

func (s *scanner) Read(p []byte) (int, error) {
	if s.read-s.InputOffset() > MaxSize {
		return 0, errTooLarge
	}
	n, err := s.r.Read(p[:min(len(p), 16<<10)]) // line counts what is read ahead
	s.read, s.endLine = s.read+int64(n), s.endLine+bytes.Count(p[:n], newline)
	return n, err
}

// line returns that of the end of the last token.
func (s *scanner) line() int { return s.endLine - bytes.Count(s.UnreadBuffer(), newline) }

// value returns the next value, which is valid until the next read, and its first line.
func (s *scanner) value() (data []byte, line int, err error) {
	v, err := s.ReadValue()
	if err != nil {
		return nil, 0, s.fault(err)
	}
	return v, s.line() - bytes.Count(v, newline), nil
}

func (s *scanner) token() (jsontext.Token, error) {
	t, err := s.ReadToken()
	if err != nil {
		err = s.fault(err)
	}
	return t, err
}

// fault leaves out the decoder's own words, which quote the text.
func (s *scanner) fault(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch unread := s.UnreadBuffer(); {
	case errors.Is(err, errTooLarge):
		return faultf(s.line(), "%w: %w", errSyntax, errTooLarge)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return faultf(s.endLine, "%w as JSON: %w", errSyntax, io.ErrUnexpectedEOF)
	case ok:
		valid := unread[:min(max(syntax.ByteOffset-s.InputOffset(), 0), int64(len(unread)))]
		return faultf(s.line()+bytes.Count(valid, newline), "%w as JSON", errSyntax)
	}
	return err
}

// atEnd reports whether no value follows, which an error may be the cause of.
func (s *scanner) atEnd() (bool, error) {
	if s.PeekKind() != jsontext.KindInvalid {
		return false, nil
	}
	_, err := s.token()
	if errors.Is(err, io.EOF) {
		return true, nil
	}
	return true, err
}

func checkJSON(text []byte, line int) error {
	for s := newScanner(bytes.NewReader(text), line); ; {
		if _, err := s.ReadValue(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return s.fault(err)
		}
	}
}

// readJSON reads values that stand back to back.
func (f *file) readJSON(r io.Reader, line int) error {
	for s := newScanner(r, line); ; {
		if end, err := s.atEnd(); end {
			return err
		}
		if err := (&document{file: f}).readWhole(s); err != nil {
			return err
		}
	}
}

// unindent appends valid JSON with its lines joined. Indentation is more
// than half of what kubectl prints, and json.Compact takes several times as long.
func unindent(buffer, text []byte) []byte {
	for line := range bytes.Lines(text) {
		for len(line) > 8 && string(line[:8]) == "        " {
			line = line[8:]
		}
		buffer = append(buffer, bytes.TrimSpace(line)...)
	}
	return buffer
}

// keepLast returns valid JSON with only the last of each repeated key, as kubectl does.
func keepLast(data []byte) ([]byte, error) {
	if jsontext.Value(data).IsValid() {
		return unindent(nil, data), nil
	}
	var v any
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	if err := d.Decode(&v); err != nil {
		return nil, err
	}
	return json.Marshal(v)
}
