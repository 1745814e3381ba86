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
	if err := shape.CheckText(len(s)); err != nil {
		return nil, err
	}
	separators := strings.Count(s, ",") + strings.Count(s, "\n") + strings.Count(s, "\r")
	ts := make(Taints, min(separators+1, shape.MaxEntries))
	var seen identities
	var ps Problems
	n := 0
	for i, entry := range entries(s) {
		if n++; n > len(ts) {
			return nil, shape.CheckEntries(n)
		}
		if faults := ts[i].parse(entry); faults != nil {
			ps.add(faults, index(i))
		}
		// An entry of the wrong shape is left zero, and duplicates nothing.
		if first := seen.first(ts, i); first != i && ts[i] != (Taint{}) {
			ps.add(ts.duplicate(first, i))
		}
	}
	if ps != nil || n == 0 {
		return nil, ps.err()
	}
	return ts[:n:n], nil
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
					if comma := strings.IndexByte(line, ','); comma >= 0 {
						entry, line = line[:comma], line[comma+1:]
					} else {
						entry, line = line, ""
					}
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

// textSize returns the length of ts.String() if nothing in it needs quotes.
func (ts Taints) textSize() (n int) {
	for i := range ts {
		n += len(ts[i].Key) + len(ts[i].Value) + len(ts[i].Effect) + len("=:,")
	}
	return n
}

// scratch returns a buffer for n bytes. It is inlined, so the first two sizes
// are on the caller's stack. The second holds eight of the longest valid
// taints; the first is there because clearing that much takes time.
func scratch(n int) []byte {
	switch {
	case n <= 512:
		return make([]byte, 0, 512)
	case n <= 3200:
		return make([]byte, 0, 3200)
	}
	return make([]byte, 0, n)
}

// String returns the taints in order, joined with commas, as kubelet's
// --register-with-taints takes them. To detect a change, use [Taints.Keeper].
func (ts Taints) String() string {
	b := scratch(ts.textSize())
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
