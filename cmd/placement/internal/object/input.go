package object

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An input is a file in UTF-8 with plain line feeds. As a reader it ends at the
// end of each document, which is at a line of --- or of three dots.
type input struct {
	r       *bufio.Reader
	line    int // of the next byte
	midLine bool
	started bool
	err     error // of the file itself
}

func newInput(r io.Reader) *input {
	text := transform.NewReader(bufio.NewReaderSize(r, 32<<10), unicode.BOMOverride(transform.Nop))
	return &input{r: bufio.NewReaderSize(&lineFeeds{r: text}, 16<<10), line: 1}
}

const (
	bom       = "\ufeff"
	lookahead = len(bom + "---\n")
)

// marker returns the length of the mark that ends a document, if a line starts with one.
func marker(line []byte) int {
	rest := bytes.TrimPrefix(line, []byte(bom)) // of a file that was appended to another
	if (bytes.HasPrefix(rest, []byte("---")) || bytes.HasPrefix(rest, []byte("..."))) && (len(rest) == 3 || isSpace(rest[3])) {
		return len(line) - len(rest) + 3
	}
	return 0
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\t' }

// peek returns what is buffered, which is enough to tell a marker.
func (in *input) peek() []byte {
	if _, err := in.r.Peek(lookahead); err != nil && !errors.Is(err, io.EOF) {
		in.err = err
	}
	text, _ := in.r.Peek(in.r.Buffered())
	return text
}

func (in *input) skip(n int) { _, _ = in.r.Discard(n) } // they are buffered

// nextDocument skips what is left of this one, and reports whether there is another.
func (in *input) nextDocument() bool {
	if in.started {
		_, _ = io.Copy(io.Discard, in) // it keeps the error
	}
	in.started = true
	text := in.peek()
	if n := marker(text); n > 0 {
		in.skip(n)
		in.midLine = true
		if bytes.HasPrefix(in.peek(), []byte("\n"+bom)) {
			in.skip(len("\n" + bom))
			in.line, in.midLine = in.line+1, false
		}
	}
	return len(text) > 0 && in.err == nil
}

func (in *input) Read(p []byte) (int, error) {
	text := in.peek()
	if in.err != nil {
		return 0, in.err
	}
	if len(text) == 0 || !in.midLine && marker(text) > 0 {
		return 0, io.EOF
	}
	text = text[:min(len(text), len(p))]
	for _, suspect := range []string{"\n--", "\n..", "\n" + bom[:2]} {
		if i := bytes.Index(text, []byte(suspect[1:])); i >= 0 { // the line feed is too common to search for
			if j := bytes.Index(text[max(i-1, 0):], []byte(suspect)); j >= 0 {
				text = text[:max(i-1, 0)+j+1]
			}
		}
	}
	if n := len(text); n > 1 && text[n-2] == '\n' && text[n-1] != '\n' { // too little of the last line to tell
		text = text[:n-1]
	}
	n := copy(p, text)
	in.line, in.midLine = in.line+bytes.Count(text, newline), text[n-1] != '\n'
	in.skip(n)
	return n, nil
}

var newline = []byte{'\n'}

// lineFeeds turns CRLF and CR into LF.
type lineFeeds struct {
	r       io.Reader
	afterCR bool
}

func (l *lineFeeds) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := p[:0]
	for _, b := range p[:n] {
		if b == '\r' {
			kept = append(kept, '\n')
		} else if b != '\n' || !l.afterCR {
			kept = append(kept, b)
		}
		l.afterCR = b == '\r'
	}
	return len(kept), err
}

// What can be told of a document without parsing it.
var (
	startsAsJSON   = regexp.MustCompile(`^\s*[{\[]`).Match
	quotesFirstKey = regexp.MustCompile(`^[\s\[]*\{\s*"`).Match
	hasActions     = regexp.MustCompile(`\{\{|\{%`).Match

	blockAPIVersion = regexp.MustCompile(`(?m)^["']?apiVersion["']?[ \t]*:\s*[^\s\d]`) // Grafana's is a number
	flowToken       = regexp.MustCompile(`["']?\bapiVersion["']?\s*:|"(?:[^"\\\n]|\\.)*"|[{}]`)
	startsAsFlowMap = regexp.MustCompile(`^(?:\s|(?:#|//).*\n)*\{[^{%#]`).Match
)

// hasAPIVersion reports whether text that cannot be parsed has that key at its top level.
func hasAPIVersion(text []byte) bool {
	if !startsAsFlowMap(text) {
		return blockAPIVersion.Match(text)
	}
	depth := 0
	for _, token := range flowToken.FindAll(text, -1) {
		switch last := token[len(token)-1]; {
		case last == '{':
			depth++
		case last == '}':
			depth--
		case last == ':' && depth == 1:
			return true
		}
	}
	return false
}
