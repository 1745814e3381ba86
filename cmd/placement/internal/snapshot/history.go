package snapshot

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/placement/placement/cmd/placement/internal/format"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

// An entry is one copy of an object, as one input has it.
type entry struct {
	format.Reading
	rank    rank
	sides   object.Sides
	saved   bool // it is in a file, and not from --live
	unnamed bool // it has only a generateName, so each copy makes another object
	owner   *format.ID
	digest  [8]byte // equal for identical manifests
	fault   *fault
}

// A fault is why an object cannot be read.
type fault struct {
	origin object.Origin
	name   string // empty if the error has it
	err    error
}

// Error has no Unwrap beside it, so that a fault with its place is told from one of package impact.
func (f *fault) Error() string {
	if f.name == "" {
		return fmt.Sprintf("%s: %v", f.origin, f.err)
	}
	return fmt.Sprintf("%s: %s: %v", f.origin, f.name, f.err)
}

// A rank says which copy of an object counts. A higher one takes the place of a lower.
type rank uint8

const (
	stored  rank = iota // a server holds it
	written             // an argument's file has it
	planned
	changed // in --before or --after
)

func newEntry(o object.Object, r format.Reading, err error) *entry {
	e := &entry{Reading: r, sides: o.Sides, saved: o.Input != object.FromLive, unnamed: o.Metadata.Name == ""}
	switch {
	case o.Input == object.FromChange:
		e.rank = changed
	case o.Input == object.FromPlan:
		e.rank = planned
	case o.Input == object.FromArgument && o.Metadata.UID == "":
		e.rank = written
	default:
		e.sides = object.Both
	}
	for _, ref := range o.Metadata.OwnerReferences {
		if e.owner == nil || ref.Controller != nil && *ref.Controller {
			e.owner = new(r.ID.Owner(ref))
		}
	}
	if e.rank != stored {
		e.digest = digestOf(o.JSON)
	}
	if err != nil && !r.Secret.Name {
		e.fault = &fault{o.Origin, o.String(), err}
	} else if err != nil {
		e.fault = &fault{origin: o.Origin, err: err}
	}
	return e
}

// check notes if package impact refuses the entry.
func (e *entry) check() {
	if err := e.Check(); err != nil && e.fault == nil {
		e.fault = &fault{origin: object.Origin{File: e.Objects[0].Origin.File, Line: e.Objects[0].Origin.Line}, err: err}
	}
}

// digestOf ignores the order of fields.
func digestOf(manifest []byte) [8]byte {
	canonical := jsontext.Value(manifest).Clone()
	_ = canonical.Canonicalize() // on an error it stays as it is, which is as good
	sum := sha256.Sum256(canonical)
	return [8]byte(sum[:])
}

// A history holds every copy of one object, in the order of the stream.
type history []*entry

func (h history) of(r rank, side object.Sides) (found history) {
	for _, e := range h {
		if e.rank != r || !e.sides.Has(side) {
			continue
		}
		switch {
		case r != stored && (e.unnamed || !slices.ContainsFunc(found, e.isCopyOf)):
			found = append(found, e)
		case r == stored && (found == nil || e.saved): // a server has one object of a name
			found = history{e}
		}
	}
	return found
}

func (e *entry) isCopyOf(other *entry) bool { return e.digest == other.digest }

// before returns the copies that count before the change. There are several if
// different objects share a name.
func (h history) before() history {
	if len(h) == 1 && h[0].sides == object.Both {
		return h
	}
	for _, r := range []rank{changed, planned, written, stored} {
		found := h.of(r, object.Before)
		if r == written { // a copy of what --after holds is the change itself
			edited := h.of(changed, object.After)
			found = slices.DeleteFunc(found, func(e *entry) bool { return slices.ContainsFunc(edited, e.isCopyOf) })
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// after returns the copies that count after the change. An input that has the
// object only before deletes it, from the lower inputs too.
func (h history) after() history {
	if len(h) == 1 && h[0].sides == object.Both {
		return h
	}
	for _, r := range []rank{changed, planned, written, stored} {
		if found := h.of(r, object.After); found != nil || h.of(r, object.Before) != nil {
			return found
		}
	}
	return nil
}

// saysTheSame reports whether two lists of copies differ in nothing that a review reads.
func (h history) saysTheSame(other history) bool {
	return slices.EqualFunc(h, other, func(a, b *entry) bool {
		return a == b || slices.EqualFunc(a.Objects, b.Objects, func(x, y impact.Object) bool {
			return x.Origin.Part == y.Origin.Part && x.Unknown == y.Unknown && x.Placeholders == y.Placeholders && reflect.DeepEqual(x.Object, y.Object)
		})
	})
}
