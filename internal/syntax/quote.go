package syntax

import (
	"strconv"
	"strings"
)

// AppendField appends s as the text forms write it: quoted, unless it is all
// of a frozen alphabet that holds none of the bytes that separate fields.
func AppendField(b []byte, s string) []byte {
	if classify(s)&plain != 0 {
		return append(b, s...)
	}
	return strconv.AppendQuoteToASCII(b, s)
}

// Field returns what [AppendField] appends.
func Field(s string) string {
	return string(AppendField(nil, s))
}

// AppendWord is [AppendField] for places where an empty string must still show.
func AppendWord(b []byte, s string) []byte {
	if s == "" {
		return append(b, `""`...)
	}
	return AppendField(b, s)
}

// Word returns what [AppendWord] appends.
func Word(s string) string {
	return string(AppendWord(nil, s))
}

// Cut shortens s to a length that suits a message.
func Cut(s string) string {
	const limit = 80
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "..."
}

// Show quotes s for a message, cut if long.
func Show(s string) string {
	return strconv.QuoteToASCII(Cut(s))
}

// Choices joins options for a message: "a, b or c".
func Choices[T ~string](options ...T) string {
	var b strings.Builder
	for i, o := range options {
		if i > 0 && i == len(options)-1 {
			b.WriteString(" or ")
		} else if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(string(o))
	}
	return b.String()
}
