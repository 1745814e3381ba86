package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/placement/placement/cmd/placement/internal/words"
)

// A line is a text that knows which of its parts are names, so that Markdown can set
// those as code. Nothing in it is markup.
type line []span

type span struct {
	text   string
	isName bool
}

func prose(text string) line { return line{{text: text}} }
func name(text string) line  { return line{{text: text, isName: true}} }

// compose puts the parts in place of each %s of a format.
func compose(format string, parts ...line) (l line) {
	for i, text := range strings.Split(format, "%s") {
		if i > 0 {
			l = append(l, parts[i-1]...)
		}
		if text != "" {
			l = append(l, span{text: text})
		}
	}
	return l
}

func (l line) String() string {
	var text strings.Builder
	for _, s := range l {
		text.WriteString(s.text)
	}
	return text.String()
}

// sentence adds a capital and a last mark. A name keeps its spelling.
func (l line) sentence(mark string) line {
	l = append(slices.Clone(l), span{text: mark})
	if first, size := utf8.DecodeRuneInString(l[0].text); size > 0 && !l[0].isName {
		l[0].text = string(unicode.ToUpper(first)) + l[0].text[size:]
	}
	return l
}

// join returns "a, b" and then last before the last item.
func join(items []line, last string) (l line) {
	for i, item := range items {
		switch {
		case i == 0:
		case i == len(items)-1:
			l = append(l, span{text: last})
		default:
			l = append(l, span{text: ", "})
		}
		l = append(l, item...)
	}
	return l
}

// few is how many things a line names before it counts the rest.
const few = 3

// some returns "a, b, c and 4 more".
func some[T any](items []T, word func(T) line) line { return abridged(items, word, " and ") }

func abridged[T any](items []T, word func(T) line, last string) line {
	if len(items) <= few+1 {
		return join(each(items, word), last)
	}
	return join(append(each(items[:few], word), prose(fmt.Sprint(len(items)-few, " more"))), last)
}

// poolNames returns "pool a" or "pools a and b".
func poolNames(names []string) line {
	return compose(words.Pick(len(names), "pool %s", "pools %s"), some(names, name))
}

func each[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func those[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// groupBy groups items in the order in which their keys first appear.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, found := index[k]
		if !found {
			i, index[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// distinct returns the first item that has each key.
func distinct[T any, K comparable](items []T, key func(T) K) []T {
	if len(items) == 1 { // as with most findings' pools, causes and reasons
		return []T{items[0]}
	}
	return each(groupBy(items, key), func(same []T) T { return same[0] })
}

func itself[T any](item T) T { return item }
