package object

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

// readYAML reads one document. The parser takes many times the size of its input,
// so a long list is cut between its items, and parsed in batches.
func (f *file) readYAML(r io.Reader, line int) error {
	d := &document{file: f}
	var (
		text  []byte
		list  listFinder
		uncut bool
	)
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, MaxSize)
	for next := line; lines.Scan(); next++ {
		if list.startsItem(lines.Bytes()) && len(text) > batchSize && !uncut {
			data, err := f.yaml.convert(text, line)
			if err != nil {
				return err
			}
			if uncut = f.yaml.hasAnchors; !uncut { // a later item may refer to one
				if err := d.read(newScanner(bytes.NewReader(data), line)); err != nil {
					return err
				}
				text, line, d.resumed = append(text[:0], list.key...), next-strings.Count(list.key, "\n"), true
			}
		}
		if text = append(append(text, lines.Bytes()...), '\n'); len(text) > MaxSize {
			return faultf(line, "%w: %w", errSyntax, errTooLarge)
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return faultf(line, "%w: %w", errSyntax, errTooLarge)
	} else if err != nil {
		return err
	}
	data, err := f.yaml.convert(text, line)
	if err != nil || data == nil {
		return err
	}
	return d.readWhole(newScanner(bytes.NewReader(data), line))
}

// A listFinder follows the lines of a document that is a sequence, or has one as its items.
type listFinder struct {
	key            string // what stands before the sequence
	dash           string // what each item starts with
	started, ended bool
}

// startsItem reports whether a line starts an item other than the first.
func (l *listFinder) startsItem(line []byte) bool {
	content := bytes.TrimLeft(line, " ")
	if l.ended || len(content) == 0 || content[0] == '#' {
		return false
	}
	indent, first := len(line)-len(content), !l.started
	isItem := content[0] == '-' && (len(content) == 1 || content[1] == ' ')
	l.started = true
	switch {
	case l.dash != "":
		l.ended = indent < len(l.dash) && !(isItem && bytes.HasPrefix(line, []byte(l.dash)))
		return !l.ended && indent < len(l.dash)
	case isItem && (first || l.key != ""):
		l.dash = string(line[:indent+1])
	case l.key != "":
		l.ended = true
	case string(bytes.TrimRight(line, " \t")) == "items:":
		l.key = "items:\n"
	}
	return false
}
