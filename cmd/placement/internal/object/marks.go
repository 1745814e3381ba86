package object

// Marks picks out parts of an object's JSON. The zero value picks none.
type Marks struct {
	Whole bool
	Parts map[string]Marks // by field, or by index in decimal; none of them is the zero value
}

// At returns the marks of a part. Every part of a marked whole is marked.
func (m Marks) At(path ...string) Marks {
	for _, step := range path {
		if m.Whole {
			break
		}
		m = m.Parts[step]
	}
	return m
}

// Any reports whether anything is marked.
func (m Marks) Any() bool { return m.Whole || len(m.Parts) > 0 }

// Set marks a part. It changes the maps in m, so it is for whoever builds them.
func (m *Marks) Set(part Marks, path ...string) {
	switch {
	case m.Whole || !part.Any():
	case len(path) == 0 && part.Whole:
		*m = Marks{Whole: true}
	case len(path) == 0:
		for step, inner := range part.Parts {
			m.Set(inner, step)
		}
	default:
		if m.Parts == nil {
			m.Parts = map[string]Marks{}
		}
		inner := m.Parts[path[0]]
		inner.Set(part, path[1:]...)
		m.Parts[path[0]] = inner
	}
}
