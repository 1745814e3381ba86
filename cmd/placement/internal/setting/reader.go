package setting

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/internal/order"
)

// A Reader is a place in an object. A place that does not exist is null, and so is
// one of the wrong type, which [Reader.Err] then reports. The zero value is null.
type Reader struct {
	data            any
	unknown, secret object.Marks
	assumed         bool
	path            string
	err             *error

	// For a resource that a plan creates.
	created   bool
	old       any // what it was, if it is replaced
	oldSecret object.Marks
	config    config
}

// Read returns the top of an object.
func Read(o object.Object) Reader {
	data, unknown, err := o.Data()
	r := Reader{data: data, unknown: unknown, secret: o.Secret, err: &err}
	if o.Resource != nil && o.Group == object.Terraform && o.Resource.Created && o.Sides == object.After {
		r.created, r.config = true, config{block: o.Resource.Config}
	}
	return r
}

// Replacing returns r, which knows what the resource was before the plan replaced it.
func (r Reader) Replacing(old Reader) Reader {
	r.old, r.oldSecret = old.data, old.secret
	return r
}

// Err returns the first fault that was met anywhere in the object. It quotes no value.
func (r Reader) Err() error {
	if r.err == nil {
		return nil
	}
	return *r.err
}

// Fail records that the value is not what it should be.
func (r Reader) Fail(want string) {
	r.Refuse(fmt.Errorf("%s: want %s", strings.TrimPrefix(r.path, "."), want))
}

// Refuse records a fault of the object.
func (r Reader) Refuse(err error) {
	if r.err != nil && *r.err == nil {
		*r.err = err
	}
}

// IsUnknown reports whether the whole value is unknown.
func (r Reader) IsUnknown() bool { return r.unknown.Whole }

// IsNull reports whether there is nothing here.
func (r Reader) IsNull() bool { return r.data == nil && !r.IsUnknown() }

// IsEmpty is IsNull, but also true for an empty text, list or map.
func (r Reader) IsEmpty() bool {
	switch data := r.data.(type) {
	case []any:
		return len(data) == 0 && !r.unknown.Any()
	case map[string]any:
		return len(data) == 0 && !r.unknown.Any()
	}
	return (r.data == nil || r.data == "") && !r.IsUnknown()
}

// IsMap reports whether the value is a map.
func (r Reader) IsMap() bool {
	_, ok := r.data.(map[string]any)
	return ok
}

// Mark returns the mark of the value as a whole. It is secret if any part is.
func (r Reader) Mark() Mark {
	m := Mark{Known, r.secret.Any()}
	switch {
	case r.IsUnknown():
		m.State = Unknown
	case r.assumed:
		m.State = Assumed
	case r.IsEmpty():
		m.State = Unset
	}
	return m
}

func (r Reader) descend(step, path string, child func(any) any) Reader {
	r.data, r.old, r.path = child(r.data), child(r.old), r.path+path
	r.unknown, r.secret, r.oldSecret = r.unknown.At(step), r.secret.At(step), r.oldSecret.At(step)
	return r
}

// Get follows fields.
func (r Reader) Get(fields ...string) Reader {
	for _, field := range fields {
		if r.data != nil && !r.IsMap() && !r.IsUnknown() {
			r.Fail("a map")
		}
		r.config = r.config.field(field, r.IsUnknown())
		r = r.descend(field, "."+field, func(data any) any {
			m, _ := data.(map[string]any)
			return m[field]
		})
	}
	return r
}

func (r Reader) at(i int) Reader {
	r.config = r.config.entry(i, r.IsUnknown())
	return r.descend(strconv.Itoa(i), fmt.Sprintf("[%d]", i), func(data any) any {
		if list, _ := data.([]any); i < len(list) {
			return list[i]
		}
		return nil
	})
}

// First returns the first entry of a list.
func (r Reader) First() Reader { return r.at(0) }

// Block follows blocks of Terraform that may be given once, and so are lists of one.
func (r Reader) Block(fields ...string) Reader {
	for _, field := range fields {
		r = r.Get(field).at(0)
	}
	return r
}

// List returns the entries of a list. An unknown list has one, which is unknown.
func (r Reader) List() (entries []Reader) {
	if r.IsUnknown() {
		return []Reader{r.at(0)}
	}
	list, ok := r.data.([]any)
	if !ok && r.data != nil {
		r.Fail("a list")
	}
	for i := range list {
		entries = append(entries, r.at(i))
	}
	return entries
}

// An Entry is one of a map.
type Entry struct {
	Key   Text
	Value Reader
}

// Entries returns those of a map, by key. An unknown map has one, whose key is
// unknown. A key is secret if the whole map is.
func (r Reader) Entries() (entries []Entry) {
	if r.IsUnknown() {
		return []Entry{{Derived("", r.Mark()), r}}
	}
	known, ok := r.data.(map[string]any)
	if !ok && r.data != nil {
		r.Fail("a map")
		return nil
	}
	for _, key := range order.Set(slices.AppendSeq(slices.Collect(maps.Keys(known)), maps.Keys(r.unknown.Parts))) {
		e := Entry{Text{key, Mark{Known, r.secret.Whole}}, r.Get(key)}
		if e.Value.IsUnknown() && object.IsPlaceholder(key) {
			e.Key = Derived("", e.Key.Mark, e.Value.Mark())
		}
		e.Value.path = r.path + "." + e.Key.String()
		entries = append(entries, e)
	}
	return entries
}

// Text returns a text, number or truth value as text. An empty one is unset.
func (r Reader) Text() Text {
	t := Text{Mark: r.Mark()}
	if r.IsUnknown() {
		return t
	}
	switch data := r.data.(type) {
	case string:
		t.Value = data
	case bool:
		t.Value = strconv.FormatBool(data)
	case float64:
		t.Value = strconv.FormatFloat(data, 'f', -1, 64)
	case nil:
	default:
		r.Fail("a text")
	}
	return t
}

// Verbatim is Text, but a placeholder stays as it is written and is known. It is for
// names that only have to match each other, and for scripts.
func (r Reader) Verbatim() Text {
	if _, written := r.data.(string); written {
		r.unknown = object.Marks{}
	}
	return r.Text()
}

// Texts returns a list of texts. An empty one is unset.
func (r Reader) Texts() Texts {
	texts := []Text{{Mark: r.Mark()}}
	for _, entry := range r.List() {
		texts = append(texts, entry.Text())
	}
	return List(texts...)
}

// Flag returns a truth value.
func (r Reader) Flag() Flag { return Map(r.Text(), func(text string) bool { return text == "true" }) }

// Number returns a whole number of 0 or more.
func (r Reader) Number() Number {
	t := r.Text()
	if !t.Has() {
		return Number{Mark: t.Mark}
	}
	n, err := strconv.Atoi(t.Value)
	if err != nil || n < 0 || n > math.MaxInt32 {
		r.Fail("a whole number of 0 or more")
		n = 0
	}
	return Number{n, t.Mark}
}

// JSON returns the value's known parts, with no regard for secrets.
func (r Reader) JSON() []byte {
	data, _ := json.Marshal(r.data) // it was decoded from JSON
	return data
}
