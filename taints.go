package placement

import (
	"iter"
	"strings"

	"github.com/placement/placement/internal/shape"
	"github.com/placement/placement/internal/syntax"
)

// Taints is the list of a node's or a pool's taints. Its order means nothing
// to Kubernetes. Nil and empty are equal, though conversion and encoding keep
// them apart.
type Taints []Taint

// ParseTaints reads and validates taints separated by commas or line ends,
// each as [ParseTaint] does. Blank entries are skipped and not counted in
// paths. Text with no taint gives nil.
func ParseTaints(s string) (Taints, error) {
	n, err := countEntries(s)
	if n == 0 || err != nil {
		return nil, err
	}
	ts := make(Taints, 0, n)
	var malformed map[int]Problems
	for i, entry := range entries(s) {
		t, ps := splitTaint(entry)
		if ps != nil {
			if malformed == nil {
				malformed = map[int]Problems{}
			}
			malformed[i] = ps
		}
		ts = append(ts, t)
	}
	if ps := ts.problems(malformed); ps != nil {
		return nil, ps
	}
	return ts, nil
}

// entries yields the pieces of s between commas and line ends that are not
// blank, and their positions.
func entries(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		// Three searches for one byte are much quicker than one for any of three.
		i := 0
		for rest := strings.TrimPrefix(s, syntax.BOM); rest != ""; {
			var piece, line, entry string
			for piece, rest, _ = strings.Cut(rest, "\n"); piece != ""; {
				for line, piece, _ = strings.Cut(piece, "\r"); line != ""; {
					entry, line, _ = strings.Cut(line, ",")
					if entry = strings.TrimSpace(entry); entry == "" {
						continue
					}
					if !yield(i, entry) {
						return
					}
					i++
				}
			}
		}
	}
}

// countEntries counts what [entries] yields, within the limits.
func countEntries(s string) (n int, err error) {
	if err := shape.CheckText(len(s)); err != nil {
		return 0, err
	}
	for range entries(s) {
		n++
	}
	return n, shape.CheckEntries(n)
}

// scratchSize is the size of the stack buffers that text is built in. It holds
// eight of the longest valid taints; more text moves to the heap.
const scratchSize = 3200

// String returns the taints in order, joined with commas, as kubelet's
// --register-with-taints takes them. To detect a change, use [Taints.Keeper].
func (ts Taints) String() string {
	b := make([]byte, 0, scratchSize)
	for i := range ts {
		if i > 0 {
			b = append(b, ',')
		}
		b = ts[i].appendText(b)
	}
	return string(b)
}

// Equal reports whether ts and other hold the same taints, whatever their
// order and repeats.
func (ts Taints) Equal(other Taints) bool {
	return ts.Keeper() == other.Keeper()
}
