package placement

import (
	"slices"
	"strings"

	"github.com/placement/placement/internal/shape"
)

// A Spelling is a way to write an [Effect] or an [Operator]. The zero value is
// Kubernetes's own.
type Spelling int

// The spellings.
const (
	Camel      Spelling = iota // NoSchedule
	UpperSnake                 // NO_SCHEDULE
	Kebab                      // no-schedule
)

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// spell writes word, if it is among known, in the spelling s.
func spell[T ~string](word T, known []T, s Spelling) string {
	if s != UpperSnake && s != Kebab || !slices.Contains(known, word) {
		return string(word)
	}
	separator, recase := byte('_'), strings.ToUpper
	if s == Kebab {
		separator, recase = '-', strings.ToLower
	}
	var b []byte
	for i := range len(word) {
		if i > 0 && isUpper(word[i]) {
			b = append(b, separator)
		}
		b = append(b, word[i])
	}
	return recase(string(b))
}

// recognise returns the known word that s spells, or else s.
func recognise[T ~string](s string, known []T) T {
	if slices.Contains(known, T(s)) {
		return T(s)
	}
	for _, word := range known {
		if spells(s, string(word)) {
			return word
		}
	}
	return T(s)
}

// spells reports whether s is camel in any ASCII letter case, with at most one
// '_' or '-' between its words.
func spells(s, camel string) bool {
	const caseBit = 'a' - 'A'
	for i := range len(camel) {
		if i > 0 && isUpper(camel[i]) && s != "" && (s[0] == '_' || s[0] == '-') {
			s = s[1:]
		}
		if s == "" || s[0]|caseBit != camel[i]|caseBit {
			return false
		}
		s = s[1:]
	}
	return s == ""
}

// parseChoice returns the known word that s spells, or else a problem.
func parseChoice[T ~string](s string, known []T) (T, error) {
	if err := shape.CheckText(len(s)); err != nil {
		return "", err
	}
	word := recognise(s, known)
	if ps := checkChoice(word, known); ps != nil {
		return "", ps
	}
	return word, nil
}
