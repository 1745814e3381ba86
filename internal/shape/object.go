package shape

import (
	"iter"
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

// A Foreign is a field that another project adds to an object, and what to
// tell a user who gives it.
type Foreign struct{ Name, Advice string }

// Object reads the fields that n has, and reports whether n is present. Names
// match in any letter case, with or without underscores.
func (n *Node) Object(fields Fields, foreign ...Foreign) (present bool) {
	items, present := n.members()
	seen := make([]string, 0, len(fields))
	for _, it := range items {
		names := fields.find(it.name)
		name, _, _ := strings.Cut(names, "|")
		switch field := n.child(Step{Field: name}, it.value); {
		case names == "":
			n.Report(Unsupported, it.name, "unknown field; "+advise(it.name, fields, foreign))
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

// Members yields the entries of an object whose names are the user's own, in
// order of name. A path cannot point into a map, so a fault that is noted
// while an entry is read points at n, and names the entry's key.
func (n *Node) Members() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		items, _ := n.members()
		for i, it := range items {
			if i > 0 && it.name == items[i-1].name {
				n.Report(Duplicate, it.name, "the key is given more than once")
			}
			inner := walk{}
			more := yield(it.name, &Node{Value: it.value, walk: &inner})
			for _, f := range inner.faults {
				place := syntax.Show(it.name)
				if last := len(f.Path) - 1; last >= 0 && f.Path[last].Field != "" {
					place += ", in its " + f.Path[last].Field
				}
				n.Report(f.Kind, f.Value, f.Detail+" (at key "+place+")")
			}
			if !more {
				return
			}
		}
	}
}

// TextMap reads an object of text under the user's own names. It is nil if absent.
func (n *Node) TextMap() map[string]string {
	if n.kind == null || n.kind == list && len(n.items) == 0 {
		return nil
	}
	out := make(map[string]string, len(n.items))
	for name, value := range n.Members() {
		out[name] = value.Text()
	}
	return out
}

// Peek is [Node.Members] for a look that notes no fault.
func (n *Node) Peek() iter.Seq2[string, *Node] {
	return (&Node{Value: n.Value, walk: &walk{}}).Members()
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

func advise(unknown string, fields Fields, foreign []Foreign) string {
	for _, f := range foreign {
		if fold(unknown) == fold(f.Name) {
			return f.Advice
		}
	}
	return fields.suggest(unknown)
}

// IsSlipFor reports whether name is the field but for one slip: a letter that
// is missing, extra or wrong, or letters out of order.
func IsSlipFor(name, field string) bool {
	name, field = fold(syntax.Cut(name)), fold(field)
	sorted := func(s string) []byte { return slices.Sorted(slices.Values([]byte(s))) }
	return distance(name, field) <= 1 || slices.Equal(sorted(name), sorted(field))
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
