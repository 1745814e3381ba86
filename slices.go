package placement

import "slices"

// mapSlice returns f of each entry. Nil stays nil and empty stays empty.
func mapSlice[From, To any](list []From, f func(From) To) []To {
	if list == nil {
		return nil
	}
	out := make([]To, len(list))
	for i, entry := range list {
		out[i] = f(entry)
	}
	return out
}

// filter returns a new list of the entries to keep. Nil stays nil.
func filter[S ~[]T, T any](list S, keep func(T) bool) S {
	if list == nil {
		return nil
	}
	out := S{}
	for _, entry := range list {
		if keep(entry) {
			out = append(out, entry)
		}
	}
	return out
}

// union returns a, and then the entries of b beyond as many as a has with their text.
func union[T any](a, b []T, text func(T) string) []T {
	spare := make(map[string]int, len(a))
	for _, entry := range a {
		spare[text(entry)]++
	}
	return slices.Concat(a, filter(b, func(entry T) bool {
		s := text(entry)
		spare[s]--
		return spare[s] < 0
	}))
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	v := *p
	return &v
}

func setOf[T comparable](list []T) map[T]bool {
	members := make(map[T]bool, len(list))
	for _, entry := range list {
		members[entry] = true
	}
	return members
}
