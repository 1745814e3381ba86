package snapshot

import (
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement/cmd/placement/internal/format"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

// A side holds the objects that exist before the change, or after it.
type side struct {
	entries    []*entry
	superseded []*entry           // a server's controllers, whose place a manifest takes
	owners     map[format.ID]bool // what owns a given workload, at any remove
	edited     int
}

// sides picks the copies of each object that count on each side.
func (b *Builder) sides() (before, after side, err error) {
	var errs []error
	family := b.family()
	before.owners = family.ownersOfPods()
	after.owners = before.owners
	replaced, deleted := map[format.ID]bool{}, map[format.ID]bool{}
	for _, h := range b.histories {
		was, now := h.before(), h.after()
		was, now, faults := b.withoutFaults(was, now)
		errs = append(errs, faults...)
		id, same := h[0].ID, was.saysTheSame(now)
		switch standsIn := slices.ContainsFunc(h, func(e *entry) bool { return e.StandsIn }); {
		case same:
			was = now
			if standsIn && before.owners[id] { // its running pods say more than the table
				continue
			}
		case standsIn:
			replaced[id], after.edited = true, after.edited+1
		case h[0].HoldsPods():
			deleted[id], after.edited = now == nil, after.edited+1
		}
		before.add(was, h)
		after.add(now, h)
	}
	before.entries = family.without(before.entries, replaced)
	after.entries = family.without(family.without(after.entries, replaced), deleted)
	return before, after, errors.Join(errs...)
}

// withoutFaults leaves out the copies that cannot be read. That is an error only after
// the change, and not if the merge base had the same fault.
func (b *Builder) withoutFaults(was, now history) (_, _ history, errs []error) {
	isFaulty := func(e *entry) bool { return e.fault != nil }
	if !slices.ContainsFunc(was, isFaulty) && !slices.ContainsFunc(now, isFaulty) {
		return was, now, nil
	}
	for _, e := range now {
		isSame := func(old *entry) bool { return old.fault != nil && old.fault.err.Error() == e.fault.err.Error() }
		switch {
		case e.fault == nil:
		case b.Base && e.rank == written && slices.ContainsFunc(was, isSame):
			u := object.Unread{Kind: e.ID.Kind, Source: e.fault.origin.File, Line: e.fault.origin.Line, Reason: "it fails at the merge base too: " + e.fault.err.Error()}
			if !e.Secret.Name {
				u.Namespace, u.Name = e.ID.Namespace, e.ID.Name
			}
			b.Unread(u)
		default:
			errs = append(errs, e.fault)
		}
	}
	return slices.DeleteFunc(slices.Clone(was), isFaulty), slices.DeleteFunc(slices.Clone(now), isFaulty), errs
}

func (s *side) add(chosen, all history) {
	s.entries = append(s.entries, chosen...)
	if len(chosen) > 0 && chosen[0].rank != stored && !chosen[0].StandsIn && chosen[0].HoldsPods() {
		s.superseded = append(s.superseded, all.of(stored, object.Both)...)
	}
}

func (s *side) isSameAs(other side) bool {
	return slices.Equal(s.entries, other.entries) && slices.Equal(s.superseded, other.superseded)
}

func (s *side) workloads() ([]impact.Workload, error) {
	objects := make([]runtime.Object, 0, len(s.entries)+len(s.superseded))
	for _, e := range s.entries {
		for _, o := range e.Objects {
			objects = append(objects, o)
		}
	}
	for _, e := range s.superseded {
		for _, o := range e.Objects {
			o.Superseded = true
			objects = append(objects, o)
		}
	}
	return impact.Workloads(objects...)
}

// A family knows the owner of each object that has one.
type family struct {
	owner map[format.ID]format.ID // but for Pods, which own nothing
	pods  map[format.ID]bool      // the owners of workloads
}

func (b *Builder) family() family {
	f := family{map[format.ID]format.ID{}, map[format.ID]bool{}}
	for _, h := range b.histories {
		for _, e := range h {
			if e.owner != nil && e.ID.Kind != "Pod" {
				f.owner[e.ID] = *e.owner
			}
			if e.owner != nil && e.HoldsPods() {
				f.pods[*e.owner] = true
			}
		}
	}
	return f
}

// maxOwners ends a cycle of owners.
const maxOwners = 8

// line returns an object, and then its owners.
func (f family) line(id format.ID) []format.ID {
	line := []format.ID{id}
	for len(line) < maxOwners {
		owner, known := f.owner[id]
		// The ReplicaSet between a pod and its Deployment is often left out of a saved list.
		if hash := strings.LastIndex(id.Name, "-"); !known && id.Kind == "ReplicaSet" && hash > 0 {
			owner, known = format.ID{Type: object.Type{Kind: "Deployment"}, Namespace: id.Namespace, Name: id.Name[:hash]}, true
		}
		if !known {
			break
		}
		id, line = owner, append(line, owner)
	}
	return line
}

func (f family) ownersOfPods() map[format.ID]bool {
	owners := map[format.ID]bool{}
	for id := range f.pods {
		for _, owner := range f.line(id) {
			owners[owner] = true
		}
	}
	return owners
}

// without leaves out what some objects own, at any remove.
func (f family) without(entries []*entry, owners map[format.ID]bool) []*entry {
	if len(owners) == 0 {
		return entries
	}
	return slices.DeleteFunc(entries, func(e *entry) bool {
		return e.owner != nil && slices.ContainsFunc(f.line(*e.owner), func(id format.ID) bool { return owners[id] })
	})
}
