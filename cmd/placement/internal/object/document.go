package object

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A document is an object, a list or an array, which may be read in several
// parts. It passes items on as they come, although kubectl prints them before the
// kind that makes them a list.
type document struct {
	file *file
	list *document // if it is an item of one

	line     int
	isArray  bool
	fields   []byte // as an object that is not yet closed, without the items
	hasItems bool
	streamed bool      // it has passed an item on
	waiting  []element // what cannot be told until the end
	ended    bool
	resumed  bool // this part goes on with the items of the last

	apiVersion, kind, name string
	kinds, metadatas       int
	depth, waitingSize     int
	scratch                []byte
}

// An element is an item as it was written.
type element struct {
	text []byte
	line int
}

func (d *document) readWhole(s *scanner) error {
	if err := d.read(s); err != nil {
		return err
	}
	return d.failing(d.end())
}

// failing sees to it that the fault of a document with an apiVersion is reported.
func (d *document) failing(err error) error {
	d.file.holdsObjects = d.file.holdsObjects || err != nil && d.apiVersion != ""
	return err
}

func (d *document) read(s *scanner) error {
	t, err := s.token()
	if err != nil || t.Kind() == jsontext.KindNull {
		return err
	}
	d.line = cmp.Or(d.line, s.line())
	switch t.Kind() {
	case jsontext.KindBeginArray:
		d.isArray = true
		return d.readItems(s)
	case jsontext.KindBeginObject:
		for s.PeekKind() != jsontext.KindEndObject {
			if err := d.readField(s); err != nil {
				return d.failing(err)
			}
		}
		_, err := s.token()
		return err
	}
	return faultf(d.line, "it is not a Kubernetes object, but a plain value; kubectl needs -o yaml or -o json")
}

func (d *document) readField(s *scanner) error {
	t, err := s.token()
	if err != nil {
		return err
	}
	key, line := t.String(), s.line()
	if key == "items" {
		if d.hasItems && !d.resumed {
			return repeated(line, key)
		}
		if d.resumed = false; s.PeekKind() == jsontext.KindBeginArray {
			if _, err := s.token(); err != nil {
				return err
			}
			d.hasItems = true
			return d.readItems(s)
		}
	}
	value, _, err := s.value()
	switch {
	case err != nil:
		return err
	case key == "Pulled" || key == "Digest": // Helm prints these before a chart from a registry
		return nil
	case len(d.fields)+len(value) > MaxSize:
		return faultf(d.line, "%w: %w", errSyntax, errTooLarge)
	case d.losesObject(key, value):
		return repeated(line, key)
	}
	d.fields, _ = jsontext.AppendQuote(append(d.fields, ','), key) // it mends invalid UTF-8
	d.fields = unindent(append(d.fields, ':'), value)
	return nil
}

func repeated(line int, key string) error {
	return faultf(line, "the key %q is repeated, which would lose an object; if two documents were joined, put --- between them", key)
}

// losesObject notes a field, and reports whether it belongs to a second object.
// What has the wrong type is reported at the end.
func (d *document) losesObject(key string, value []byte) bool {
	differs := func(last *string, next string) bool {
		first := cmp.Or(*last, next)
		*last = cmp.Or(next, first)
		return first != *last
	}
	switch key {
	case "apiVersion":
		_ = json.Unmarshal(value, &d.apiVersion)
	case "kind":
		var kind string
		_ = json.Unmarshal(value, &kind)
		d.kinds++
		return differs(&d.kind, kind) || d.kinds > 1 && d.metadatas > 1
	case "metadata":
		var m Metadata
		_ = json.Unmarshal(value, &m, lenient)
		d.metadatas++
		return differs(&d.name, m.Name) || d.kinds > 1 && d.metadatas > 1
	}
	return false
}

func (d *document) readItems(s *scanner) error {
	for s.PeekKind() != jsontext.KindEndArray {
		text, line, err := s.value()
		if err != nil {
			return err
		}
		if err := d.add(element{text, line}); err != nil {
			return err
		}
	}
	_, err := s.token()
	return err
}

// add passes an item on as soon as it is clear that this is a list.
func (d *document) add(e element) error {
	if len(d.waiting) == 0 && (d.streamed || strings.HasSuffix(d.kind, "List") && d.kind != "List" || d.saysWhatItIs(e)) {
		return d.pass(e)
	}
	if d.hold(e); d.isArray && d.waitingSize > MaxSize {
		return &fault{d.line, errTooLarge}
	}
	return nil
}

func (d *document) hold(e element) {
	d.waiting, d.waitingSize = append(d.waiting, element{bytes.Clone(e.text), e.line}), d.waitingSize+len(e.text)
}

func (d *document) saysWhatItIs(e element) bool {
	var h struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
	}
	_ = json.Unmarshal(e.text, &h, lenient)
	return h.Kind != "" && (h.APIVersion != "" || d.isArray && !d.file.found)
}

const maxDepth = 8

// pass reads an item of a list.
func (d *document) pass(e element) error {
	d.streamed = true
	d.scratch = unindent(d.scratch[:0], e.text)
	var h header
	if json.Unmarshal(d.scratch, &h) == nil && d.scratch[0] == '{' && !bool(h.Items) && !h.isList() {
		if h.Kind == "" && d.kind == "" && !d.ended {
			d.hold(e)
			return nil
		}
		return d.file.object(h, bytes.Clone(d.scratch), e.line, d)
	}
	// It is a list itself, repeats a key, or is wrong.
	if d.depth == maxDepth {
		return faultf(e.line, "it has lists within lists, more than %d deep", maxDepth)
	}
	return (&document{file: d.file, list: d, depth: d.depth + 1}).readWhole(newScanner(bytes.NewReader(e.text), e.line))
}

func (d *document) passWaiting() error {
	d.file.hasContent, d.ended = true, true
	for i, e := range d.waiting {
		if err := d.pass(e); err != nil {
			return err
		}
		d.waiting[i] = element{}
	}
	return nil
}

func (d *document) joinWaiting() []byte {
	data := []byte{'['}
	for _, e := range d.waiting {
		data = append(unindent(data, e.text), ',')
	}
	return append(bytes.TrimSuffix(data, []byte{','}), ']')
}

// end passes on the object, or the items that waited for their list's kind.
func (d *document) end() error {
	switch {
	case d.isArray:
		return d.endArray()
	case d.fields == nil && !d.hasItems:
		return nil
	case strings.HasPrefix(d.kind, cipher) && d.file.found:
		return nil
	case strings.HasPrefix(d.kind, cipher):
		return faultf(d.line, `even its kind is encrypted; give what "sops --decrypt" prints`)
	}
	fields := bytes.TrimPrefix(d.fields, []byte{','})
	data, err := keepLast(slices.Concat([]byte{'{'}, fields, []byte{'}'}))
	if err != nil {
		return &fault{d.line, err}
	}
	var h header
	if err := Decode(data, &h); err != nil {
		return &fault{d.line, err}
	}
	if bool(h.Items) && strings.HasSuffix(h.Kind, "List") {
		return faultf(d.line, "items: want a list")
	}
	h.Items = present(d.hasItems)
	group := h.object(nil, 0).Group
	switch isCustom := strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io"); {
	case h.isList():
		d.file.holdsObjects = d.file.holdsObjects || h.APIVersion != ""
		return d.passWaiting()
	case d.hasItems && h.Kind != "" && !isCustom:
		return faultf(d.line, "%s: it has items, as a list does; if two documents were joined, put --- between them", h.object(nil, 0))
	case d.hasItems && d.streamed && h.Kind == "":
		return faultf(d.line, "its list has no kind; was the file cut short?")
	case d.waitingSize > MaxSize:
		return &fault{d.line, errTooLarge}
	case d.hasItems && len(fields) > 0:
		if data, err = keepLast(slices.Concat([]byte(`{"items":`), d.joinWaiting(), []byte{','}, data[1:])); err != nil {
			return &fault{d.line, err}
		}
	}
	return d.file.object(h, data, d.line, d.list)
}
