package format

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

// An entry is an object on one side of the change, with a reader of its data.
type entry struct {
	*object.Object
	setting.Reader
	side object.Sides
	all  *index
}

// An index finds the objects that a format refers to.
type index struct {
	entries []*entry
	byType  map[typeOnSide][]*entry // the one that counts most is first
	before  map[string]*entry       // a plan's resources, by address
	notes   []string
}

type typeOnSide struct {
	object.Type
	side object.Sides
}

func newIndex(objects []object.Object) *index {
	all := &index{byType: map[typeOnSide][]*entry{}, before: map[string]*entry{}}
	for _, side := range []object.Sides{object.Before, object.After} {
		for i := range objects {
			o := &objects[i]
			if !o.Sides.Has(side) {
				continue
			}
			e := &entry{o, setting.Read(*o), side, all}
			if side == object.Before && o.Resource != nil && o.Resource.Deposed == "" {
				all.before[o.Resource.Address] = e
			} else if old := e.earlier(); old != nil && o.Resource.Created {
				e.Reader = e.Replacing(old.Reader)
			}
			key := typeOnSide{o.Type, side}
			all.entries, all.byType[key] = append(all.entries, e), append(all.byType[key], e)
		}
	}
	for _, entries := range all.byType {
		slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(Rank(b.Object), Rank(a.Object)) })
	}
	return all
}

// Rank orders objects of one name: one of a greater rank takes the other's place.
func Rank(o *object.Object) int {
	if o.Metadata.UID != "" && o.Input <= object.FromArgument || o.Resource != nil && o.Resource.IsData {
		return 2 * int(o.Input)
	}
	return 2*int(o.Input) + 1
}

// earlier returns the resource at e's address before the apply, or nil.
func (e *entry) earlier() *entry {
	if e.Resource == nil || e.side == object.Before {
		return nil
	}
	return e.all.before[e.Resource.Address]
}

// later returns the resource at e's address after the apply, or nil.
func (e *entry) later() *entry {
	return first(e.all.byType[typeOnSide{e.Type, object.After}], func(o *entry) bool { return o.Resource == e.Resource })
}

// others returns the objects of a type on e's side, from every input.
func (e *entry) others(t object.Type) []*entry { return e.all.byType[typeOnSide{t, e.side}] }

// find returns the object of a type that matches on e's side, or nil. It prefers a
// later input, and a resource to a data source.
func (e *entry) find(t object.Type, matches func(*entry) bool) *entry {
	return first(e.others(t), matches)
}

func first(entries []*entry, matches func(*entry) bool) *entry {
	if i := slices.IndexFunc(entries, matches); i >= 0 {
		return entries[i]
	}
	return nil
}

// named returns the Kubernetes object that the cluster has under a name on a side, or
// nil if none is given or the change deletes it.
func (e *entry) named(t object.Type, name string, side object.Sides) *entry {
	hasName := func(o *entry) bool { return o.Metadata.Name == name }
	now := first(e.all.byType[typeOnSide{t, object.After}], hasName)
	was := first(e.all.byType[typeOnSide{t, object.Before}], func(o *entry) bool {
		return hasName(o) && (now == nil || !IsTheChange(o.Object, now.Object))
	})
	switch {
	case side == object.Before:
		return was
	case was != nil && now != nil && Rank(was.Object) > Rank(now.Object):
		return nil
	}
	return now
}

// contradicts reports whether another object has e's name and rank, and another spec.
func (e *entry) contradicts(other *entry) bool {
	return other.Metadata.Name == e.Metadata.Name && Rank(other.Object) == Rank(e.Object) && other.Input != object.FromPlan &&
		!bytes.Equal(other.Get("spec").JSON(), e.Get("spec").JSON())
}

// IsTheChange reports whether an argument's object is only a copy of one in --after,
// and so says nothing of the side before.
func IsTheChange(argument, after *object.Object) bool {
	return argument.Input == object.FromArgument && argument.Metadata.UID == "" && argument.Sides == object.Both &&
		after.Input == object.FromChange && after.Sides.Has(object.After) && argument.Type == after.Type && argument.Metadata.Name == after.Metadata.Name &&
		bytes.Equal(setting.Read(*argument).JSON(), setting.Read(*after).JSON())
}

// terraform returns the type of a plan's resource.
func terraform(kind string) object.Type { return object.Type{Group: object.Terraform, Kind: kind} }

// referredTo guesses which resource of a type e refers to, when the reference is
// unknown. It must be one whose id is unknown too; of several, modules put the two
// side by side, or give them the same index or name. It returns nil if in doubt.
func (e *entry) referredTo(t object.Type) *entry {
	candidates := slices.DeleteFunc(slices.Clone(e.others(t)), func(c *entry) bool { return !c.Get("id").IsUnknown() })
	for _, differs := range []func(*entry) bool{
		func(c *entry) bool { return c.Resource.Module != e.Resource.Module },
		func(c *entry) bool { return c.Resource.Index != e.Resource.Index },
		func(c *entry) bool { return c.Resource.Name != e.Resource.Name },
	} {
		if closer := slices.DeleteFunc(slices.Clone(candidates), differs); len(closer) > 0 {
			candidates = closer
		}
	}
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}
