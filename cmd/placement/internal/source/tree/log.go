package tree

import (
	"bytes"
	"crypto/sha256"
	"io"
	"os"
	"slices"
	"sync"
)

// A Log records what one piece of work asked of its trees.
type Log struct {
	mu      sync.Mutex
	entries map[entry]struct{}
}

type entry struct {
	store store
	name  string
	op    op
}

type op int

const (
	opStat op = iota
	opList
	opRead
)

// Logged returns the same tree, with a new log.
func (t *Tree) Logged() (*Tree, *Log) {
	log := &Log{entries: map[entry]struct{}{}}
	return &Tree{store: t.store, log: log}, log
}

func (l *Log) add(e entry) {
	if l != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.entries[e] = struct{}{}
	}
}

func (l *Log) all() []entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	entries := make([]entry, 0, len(l.entries))
	for e := range l.entries {
		entries = append(entries, e)
	}
	return entries
}

// Read returns the Disk of each file that was read, in no order.
func (l *Log) Read() []string {
	var read []string
	for _, e := range l.all() {
		if f, err := e.store.stat(e.name); err == nil && e.op == opRead && !f.IsDir {
			read = append(read, f.Disk)
		}
	}
	return read
}

// holdsIn reports whether another store gives the same answer.
func (e entry) holdsIn(other store) bool {
	a, errA := e.store.stat(e.name)
	b, errB := other.stat(e.name)
	switch {
	case errA != nil || errB != nil:
		return errA != nil && errB != nil
	case a.IsDir != b.IsDir || a.Path != b.Path || a.Name != b.Name || a.IsLink != b.IsLink:
		return false
	case a.IsDir && e.op == opList:
		inA, _ := e.store.list(e.name)
		inB, _ := other.list(e.name)
		return slices.Equal(inA, inB)
	}
	return a.IsDir || e.op != opRead || Same(a, b)
}

// Same reports whether two files can be read, and have the same content.
func Same(a, b File) bool {
	if a.Disk == b.Disk || a.Size != b.Size {
		return a.Disk == b.Disk
	}
	sum := digest(a)
	return sum != nil && bytes.Equal(sum, digest(b))
}

func digest(f File) []byte {
	r, err := os.Open(f.Disk)
	if err != nil {
		return nil
	}
	defer func() { _ = r.Close() }()
	h := sha256.New()
	if _, err := io.Copy(h, r); err != nil {
		return nil
	}
	return h.Sum(nil)
}

// A Memo keeps the results of work on trees. The zero value is ready for use.
type Memo[V any] struct{ slots sync.Map }

type slot[V any] struct {
	mu   sync.Mutex
	runs []run[V]
}

type run[V any] struct {
	stores  []store // those that it is known to hold in
	entries []entry
	value   V
	err     error
}

// Do calls work, unless it has run under this key on a tree that has the same of
// all that it asked for. So what a change leaves alone is done once for both
// sides. work may read no tree of the user's but the one that it is given.
func (m *Memo[V]) Do(t *Tree, key string, work func(*Tree) (V, error)) (V, error) {
	stored, _ := m.slots.LoadOrStore(sha256.Sum256([]byte(key)), &slot[V]{})
	s := stored.(*slot[V])
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.runs, func(r run[V]) bool {
		return slices.Contains(r.stores, t.store) || !slices.ContainsFunc(r.entries, func(e entry) bool { return !e.holdsIn(t.store) })
	})
	if i < 0 {
		logged, log := t.Logged()
		value, err := work(logged)
		i, s.runs = len(s.runs), append(s.runs, run[V]{entries: log.all(), value: value, err: err})
	}
	r := &s.runs[i]
	if !slices.Contains(r.stores, t.store) {
		r.stores = append(r.stores, t.store)
	}
	for _, e := range r.entries {
		t.log.add(entry{t.store, e.name, e.op})
	}
	return r.value, r.err
}
