// Package snapshot sorts the stream of objects into a cluster before a change and after it.
package snapshot

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/format"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

// A Pair is a cluster before a change and after it.
type Pair struct {
	Before, After []impact.Workload // one slice, if the change leaves them alone
	Pools         declared.Set
	Nodes         []*corev1.Node

	Edited     int // how many objects with pods the change adds, edits or deletes
	Unread     []object.Unread
	NotChecked []string

	traits map[workloadKey]Traits
}

// Traits are what a report needs to know of a workload, and package impact does not.
type Traits struct {
	Inferred bool
	Secret   format.Secret
}

type workloadKey struct {
	impact.Origin
	kind, namespace, name string
}

// TraitsOf returns the traits of a workload of either side.
func (p *Pair) TraitsOf(w impact.Workload) Traits {
	return p.traits[workloadKey{w.Origin, w.Kind, format.Namespace(w.Pod.Namespace), w.Pod.Name}]
}

// A Builder is the sink of every source. Its zero value is ready to use.
type Builder struct {
	// Base says that the arguments were read at a merge base too.
	Base bool

	// Cluster picks the pools of one cluster, if the inputs have several.
	Cluster string

	histories []history // in the order of their first entries
	index     map[format.ID]int
	forPools  []object.Object
	unread    []object.Unread
	notes     []string
}

// Object reads an object, and keeps only what it says.
func (b *Builder) Object(o object.Object) error {
	r, err := format.Read(o)
	switch {
	case r.ForPools:
		b.forPools = append(b.forPools, o)
		return nil
	case r.Note != "" && o.Sides.Has(object.After):
		b.Note(r.Note)
	}
	if err == nil && r.Objects == nil && r.Node == nil && r.Unread == nil && !r.NoPods && !r.StandsIn {
		return nil
	}
	i, known := b.index[r.ID]
	if !known || r.ID.Name == "" {
		if b.index == nil {
			b.index = map[format.ID]int{}
		}
		i, b.histories = len(b.histories), append(b.histories, nil)
		b.index[r.ID] = i
	}
	b.histories[i] = append(b.histories[i], newEntry(o, r, err))
	return nil
}

// Unread counts something that could not be read, unless the change deletes it.
func (b *Builder) Unread(u object.Unread) {
	if u.Sides != object.Before {
		u.Sides = object.After
		b.unread = append(b.unread, u)
	}
}

// Note adds a sentence to "Not checked".
func (b *Builder) Note(sentence string) {
	if !slices.Contains(b.notes, sentence) {
		b.notes = append(b.notes, sentence)
	}
}

// Pair returns the two snapshots. Its error names every object that cannot be read.
func (b *Builder) Pair() (*Pair, error) {
	p := &Pair{traits: map[workloadKey]Traits{}}
	var poolErr error
	p.Pools, poolErr = Pools(b.forPools, b.Cluster)
	before, after, err := b.read(p)
	if _, refused := errors.AsType[*impact.ObjectError](err); refused {
		// Only each copy alone shows which is at fault, and whether the merge base had that fault.
		for _, e := range slices.Concat(b.histories...) {
			e.check()
		}
		before, after, err = b.read(p)
	}
	if err = errors.Join(poolErr, err); err != nil {
		return nil, err
	}
	b.histories, b.index, b.forPools = nil, nil, nil // they may be large

	podless := map[string]int{}
	for _, e := range after.entries {
		switch {
		case e.Node != nil:
			p.Nodes = append(p.Nodes, e.Node)
		case e.Unread != nil:
			b.Unread(*e.Unread)
		case e.NoPods && !after.owners[e.ID]:
			podless[e.ID.Kind]++
		}
	}
	for _, e := range slices.Concat(before.entries, after.entries) {
		p.noteTraits(e)
	}
	p.Edited = after.edited
	p.Unread, p.NotChecked = distinct(b.unread), slices.Concat(b.notes, podlessKinds(podless), p.idleWorkloads())
	return p, nil
}

// read gives p its workloads.
func (b *Builder) read(p *Pair) (before, after side, err error) {
	before, after, faults := b.sides()
	p.After, err = after.workloads()
	if p.Before = p.After; err == nil && !before.isSameAs(after) {
		p.Before, err = before.workloads()
	}
	return before, after, errors.Join(faults, err)
}

func (p *Pair) noteTraits(e *entry) {
	if traits := (Traits{e.Inferred, e.Secret}); traits != (Traits{}) {
		for _, o := range e.Objects {
			p.traits[workloadKey{o.Origin, e.ID.Kind, e.ID.Namespace, e.ID.Name}] = traits
		}
	}
}

func distinct(all []object.Unread) []object.Unread {
	seen := map[object.Unread]bool{}
	return slices.DeleteFunc(append([]object.Unread{}, all...), func(u object.Unread) bool {
		repeated := seen[u]
		seen[u] = true
		return repeated
	})
}
