package shape

import (
	"slices"
	"strings"

	"github.com/placement/placement/internal/syntax"
)

// members returns the entries of the object at n. It also reads a block as
// SDKv2 hands it over: [x] is x, [] is absent and [null] is empty.
func (n *Node) members() (items []item, present bool) {
	at := *n
	if n.kind == list && len(n.items) <= 1 {
		if len(n.items) == 0 {
			return nil, false
		}
		at.Value = n.items[0].value
	}
	if at.kind != object && at.kind != null {
		at.mismatch("an object")
		return nil, false
	}
	return at.items, n.kind != null
}

// Fields maps each field of an object to the code that reads it. A name may
// be followed by other names for the same field, each after a "|".
type Fields map[string]func(*Node)

// Object reads the fields that n has, and reports whether n is present. Names
// match in any letter case, with or without underscores.
func (n *Node) Object(fields Fields) (present bool) {
	items, present := n.members()
	seen := make([]string, 0, len(fields))
	for _, it := range items {
		names := fields.find(it.name)
		name, _, _ := strings.Cut(names, "|")
		switch field := n.child(Step{Field: name}, it.value); {
		case names == "":
			n.Report(Unsupported, it.name, "unknown field; "+fields.suggest(it.name))
		case slices.Contains(seen, name):
			field.Report(Duplicate, it.name, "the field is given more than once")
		default:
			seen = append(seen, name)
			fields[names](field)
		}
	}
	return present
}

// Into returns the reader of a field that stores what read gives in *p.
func Into[T any](p *T, read func(*Node) T) func(*Node) {
	return func(n *Node) { *p = read(n) }
}

// IntoList is [Into] for a field that is a list.
func IntoList[S ~[]T, T any](p *S, read func(*Node) T) func(*Node) {
	return func(n *Node) { *p = List(n, read) }
}

// TextMap reads an object whose names are the user's own. It is nil if absent.
func (n *Node) TextMap() map[string]string {
	items, present := n.members()
	if !present {
		return nil
	}
	out := make(map[string]string, len(items))
	for _, it := range items {
		if _, repeated := out[it.name]; repeated {
			n.Report(Duplicate, it.name, "the key is given more than once")
		}
		// A path cannot point into a map, so a fault names the key instead.
		at, before := *n, len(n.walk.faults)
		at.Value = it.value
		out[it.name] = at.Text()
		if len(n.walk.faults) > before {
			n.walk.faults[before].Detail += " (at key " + syntax.Show(it.name) + ")"
		}
	}
	return out
}

// Strings returns the values of n if it is an object whose values are all
// strings, and otherwise nil.
func (n *Node) Strings() (values []string) {
	for _, it := range n.items {
		if n.kind != object || it.value.kind != text {
			return nil
		}
		values = append(values, it.value.text)
	}
	return values
}

// HasAny reports whether n is an object with any of the fields.
func (n *Node) HasAny(fields Fields) bool {
	return slices.ContainsFunc(n.items, func(it item) bool { return fields.find(it.name) != "" })
}

// find returns the key of the field that name stands for, or "".
func (fs Fields) find(name string) string {
	if _, ok := fs[name]; ok && !strings.Contains(name, "|") {
		return name
	}
	name = fold(name)
	for names := range fs {
		if slices.Contains(strings.Split(fold(names), "|"), name) {
			return names
		}
	}
	return ""
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '_':
			return -1
		case 'A' <= r && r <= 'Z':
			return r - 'A' + 'a'
		}
		return r
	}, name)
}

// suggest names the field that an unknown name was most likely meant as, or
// all the fields if none is near.
func (fs Fields) suggest(unknown string) string {
	unknown = fold(syntax.Cut(unknown))
	var known []string
	for names := range fs {
		name, _, _ := strings.Cut(names, "|")
		known = append(known, name)
	}
	slices.Sort(known)
	edits := func(name string) int {
		if len(unknown) > 3 && strings.Contains(fold(name), unknown) {
			return 1 // "required" is short for a long name, not a typo of another
		}
		return distance(unknown, fold(name))
	}
	if best := slices.MinFunc(known, func(a, b string) int { return edits(a) - edits(b) }); edits(best) <= max(2, len(best)/3) {
		return "did you mean " + best + "?"
	}
	return "want " + syntax.Choices(known...)
}

// distance counts the single-byte edits between a and b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
