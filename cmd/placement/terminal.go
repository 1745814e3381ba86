package main

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/placement/placement/cmd/placement/internal/words"
)

// terminal returns the descriptor of w, if w is a terminal that takes escape codes.
func terminal(w io.Writer) (fd int, ok bool) {
	f, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0, false
	}
	return int(f.Fd()), term.IsTerminal(int(f.Fd()))
}

// colourOn reports whether a report that is written to w gets colour.
func colourOn(w io.Writer) bool {
	_, ok := terminal(w)
	return ok && os.Getenv("NO_COLOR") == ""
}

// showProgress keeps one line up to date on a terminal, and writes nothing elsewhere.
// done erases the line for good. Both may be called from any goroutine.
func showProgress(w io.Writer) (progress func(text string), done func()) {
	fd, ok := terminal(w)
	if !ok {
		return func(string) {}, func() {}
	}
	line := &statusLine{w: w, columns: 80}
	if columns, _, err := term.GetSize(fd); err == nil && columns > 0 {
		line.columns = columns
	}
	return line.show, line.erase
}

// A statusLine is the line of a terminal that the cursor is on.
type statusLine struct {
	mu      sync.Mutex
	w       io.Writer
	columns int
}

const eraseLine = "\r\x1b[K"

func (l *statusLine) show(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// A line that wrapped could not be erased.
	_, _ = fmt.Fprintf(l.w, "%s%.*s", eraseLine, l.columns-1, words.Printable(text))
}

func (l *statusLine) erase() {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = io.WriteString(l.w, eraseLine)
	l.w = io.Discard
}
