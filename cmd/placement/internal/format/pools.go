package format

import (
	"fmt"
	"slices"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

// A poolReader reads the pools that an object declares. It is called once for each
// side that the object is on, and reports bad input with [setting.Reader.Fail].
type poolReader func(from *entry) []*declared.Pool

// registerPools is called as "var _ = registerPools(…)". A type may have several
// readers, as a cluster has one for each sort of pool in it.
func registerPools(read poolReader, group string, kinds ...string) bool { //nolint:unparam // the result lets a declaration call it
	for _, kind := range kinds {
		both := read
		if first := registry[object.Type{Group: group, Kind: kind}].pools; first != nil {
			both = func(from *entry) []*declared.Pool { return append(first(from), read(from)...) }
		}
		register(format{pools: both}, group, kind)
	}
	return true
}

// A Declaration is a pool on one side, as one object has it.
type Declaration struct {
	Pool *declared.Pool
	Side object.Sides
	From *object.Object
}

// Pools reads the objects that are [Reading.ForPools]. The notes are for "Not checked".
func Pools(objects []object.Object) (found []Declaration, notes []string, err error) {
	all := newIndex(objects)
	for _, e := range all.entries {
		read := registry[e.Type].pools
		if read == nil {
			refuseMisspelled(e)
		}
		if read == nil || e.Resource != nil && e.Resource.IsData {
			continue
		}
		for _, p := range read(e) {
			if p.Origin == (object.Origin{}) {
				p.Origin = e.Origin
			}
			if p.Placeholders == "" {
				p.Placeholders = e.Placeholders()
			}
			found = append(found, Declaration{p, e.side, e.Object})
		}
	}
	for _, e := range all.entries {
		if err := e.Err(); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", e.Origin, err)
		}
	}
	return found, append(all.notes, unreadMakers(objects)...), nil
}

// note adds a sentence to "Not checked", once however often it is said.
func (e *entry) note(sentence string) {
	if !slices.Contains(e.all.notes, sentence) {
		e.all.notes = append(e.all.notes, sentence)
	}
}

// readLabels reads a map of labels.
func readLabels(r setting.Reader) (labels []declared.Label) {
	for _, e := range r.Entries() {
		if !e.Value.IsNull() {
			labels = append(labels, declared.Label{Key: e.Key, Value: e.Value.Text()})
		}
	}
	return labels
}

// readTaints reads a list of taints, each a map of key, value and effect.
func readTaints(r setting.Reader) (taints []declared.Taint) {
	for _, t := range r.List() {
		taints = append(taints, declared.Taint{Key: t.Get("key").Text(), Value: t.Get("value").Text(), Effect: t.Get("effect").Text()})
	}
	return taints
}
