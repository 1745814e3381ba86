package shape

import (
	"errors"
	"fmt"
)

// The limits of all parsing and decoding.
const (
	MaxText    = 4 << 20
	MaxEntries = 10_000

	// maxDepth is twice what any of our shapes needs. It is what stops a
	// value that contains itself.
	maxDepth = 32
)

// ErrTooLarge is wrapped by every error about a limit.
var ErrTooLarge = errors.New("input too large")

// CheckText refuses n bytes of text if they are too many.
func CheckText(n int) error {
	if n > MaxText {
		return fmt.Errorf("%w: more than %d MiB of text", ErrTooLarge, MaxText>>20)
	}
	return nil
}

// CheckEntries refuses a list of n entries if they are too many.
func CheckEntries(n int) error {
	if n > MaxEntries {
		return fmt.Errorf("%w: more than %d entries in one list", ErrTooLarge, MaxEntries)
	}
	return nil
}

// A meter measures a value while it is read. Shared parts count each time
// they occur, so that a small input cannot unfold into a huge one.
type meter struct {
	size int
	err  error
}

func (m *meter) fail(err error) {
	if m.err == nil {
		m.err = err
	}
}

func (m *meter) spend(bytes int) {
	m.size += bytes
	m.fail(CheckText(m.size))
}

// enter accounts for a list or object of n entries, each as a byte of
// punctuation, and reports whether to read on.
func (m *meter) enter(n, depth int) bool {
	if depth > maxDepth {
		m.fail(fmt.Errorf("%w: it contains itself, or is nested more than %d deep", ErrTooLarge, maxDepth))
	}
	m.fail(CheckEntries(n))
	m.spend(n)
	return m.err == nil
}

func (m *meter) scalar(k kind, text string) Value {
	m.spend(len(text))
	return Value{kind: k, text: text}
}
