// Package words builds the phrases of reports and errors.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Count returns "1 node" or "2 nodes".
func Count(n int, noun string) string {
	return fmt.Sprint(n, " ", noun, Pick(n, "", "s"))
}

// Pick returns the singular if n is 1, and otherwise the plural.
func Pick(n int, singular, plural string) string {
	if n == 1 {
		return singular
	}
	return plural
}

// List returns "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Some is List for the first five items, and counts the rest.
func Some(items []string) string {
	const most = 5
	if len(items) > most+1 {
		items = append(items[:most:most], fmt.Sprint(len(items)-most, " more"))
	}
	return List(items)
}

// Pools returns "pool a" or "pools a and b", as Some lists them.
func Pools(names []string) string { return Pick(len(names), "pool ", "pools ") + Some(names) }

// Printable writes each character that a terminal would act on, or not show, as
// Go escapes it.
func Printable(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
