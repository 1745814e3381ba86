package amend

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// Disguise returns an object with something else in each part that is marked secret.
func Disguise(o object.Object) object.Object {
	if !o.Secret.Any() {
		return o
	}
	o.JSON = Encode(replace(decode(o.JSON), o.Secret, false, func(secret any) any {
		switch secret := secret.(type) {
		case string:
			return object.Placeholder
		case json.Number:
			n, _ := secret.Float64()
			return n + 1
		case bool:
			return !secret
		}
		return nil
	}))
	if o.Secret.At("metadata", "name").Whole {
		o.Metadata.Name = object.Placeholder
	}
	if o.Secret.At("metadata", "namespace").Whole {
		o.Metadata.Namespace = object.Placeholder
	}
	o.Secret = object.Marks{}
	return o
}

// MarkSecrets marks as secret all in which objects differ from those that were
// rendered without the secrets. An object with no counterpart is secret as a whole.
func MarkSecrets(objects, without []object.Object) []object.Object {
	type name struct {
		object.Type
		namespace, name string
	}
	nameOf := func(o object.Object) name { return name{o.Type, o.Metadata.Namespace, o.Metadata.Name} }
	names := map[name]bool{}
	for _, o := range objects {
		names[nameOf(o)] = true
	}
	// An object whose name is secret has its counterpart among those with no namesake.
	counterparts := map[name][]object.Object{}
	for _, o := range without {
		n := nameOf(o)
		if !names[n] {
			n = name{Type: o.Type}
		}
		counterparts[n] = append(counterparts[n], o)
	}
	objects = slices.Clone(objects)
	for i, o := range objects {
		n := nameOf(o)
		if len(counterparts[n]) == 0 {
			n = name{Type: o.Type}
		}
		secret := object.Marks{Whole: true}
		if found := counterparts[n]; len(found) > 0 {
			if secret, counterparts[n] = (object.Marks{}), found[1:]; !bytes.Equal(o.JSON, found[0].JSON) {
				secret = differences(decode(o.JSON), decode(found[0].JSON), false)
			}
		}
		secret.Set(o.Secret)
		objects[i].Secret = secret
	}
	return objects
}

// The maps whose keys are the user's data, and not the names of fields.
var keyedByData = regexp.MustCompile(`(?i)(selector|labels|^requests|^limits)$`)

func differences(a, b any, keysAreData bool) (m object.Marks) {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		m.Whole = !ok
		for key, value := range a {
			other, has := b[key]
			if !has && keysAreData {
				return object.Marks{Whole: true}
			}
			m.Set(differences(value, other, keyedByData.MatchString(key)), key)
		}
	case []any:
		b, ok := b.([]any)
		m.Whole = !ok
		for i, entry := range a {
			var other any
			if i < len(b) {
				other = b[i]
			}
			m.Set(differences(entry, other, false), strconv.Itoa(i))
		}
	default:
		m.Whole = a != b
	}
	return m
}
