package report

import (
	"html"
	"regexp"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/words"
)

// Any word of a line may be the user's. So only ordinary words are written as they are,
// and the rest is set as code, in which GitHub makes no link, mention, emoji or formula.
var (
	ordinary = regexp.MustCompile(`^(\pL+(['-]\pL+)*|\d+([.,]\d+)*(%|\pL*)|(\d+[hms])+|)$`)
	commit   = regexp.MustCompile(`^[[:xdigit:]]{7,40}$`)

	// What needs no care between backticks, in any renderer.
	harmless = regexp.MustCompile(`^[\w./:=,;+~%!?()"'{} -]+$`)

	// Markdown still applies between <code> tags. A space of no width ends an address.
	escapes = strings.NewReplacer(
		"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@&#8203;", ":", `\:`, ".", `\.`, `\`, `\\`, "`", "\\`",
		"*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`,
	)
)

// inline returns a line as Markdown in which all of it stays text. It clips each word at
// width characters, and stops once it has written more than most bytes.
func inline(l line, width, most int) string {
	var out strings.Builder
	for i, w := range wordsOf(l) {
		if i > 0 {
			out.WriteByte(' ')
		}
		if out.Len() > most {
			return out.String() + "…"
		}
		core := clip(w.core, width)
		switch {
		case core == "->" && !w.hasName:
			core = "→"
		case core != "" && (w.hasName || !ordinary.MatchString(core) || commit.MatchString(core)):
			core = code(core)
		case i == 0 && strings.Trim(core, "0123456789") == "" && w.after != "":
			core += `\` // "1." would begin a list
		}
		out.WriteString(w.before + core + w.after)
	}
	return out.String()
}

func code(text string) string {
	if harmless.MatchString(text) && strings.TrimSpace(text) == text {
		return "`" + text + "`"
	}
	return "<code>" + escapes.Replace(text) + "</code>"
}

// inlineHTML is inline for where Markdown does not apply. Its prose must be our own.
func inlineHTML(l line, width int) string {
	var out strings.Builder
	for _, s := range l {
		if s.isName {
			out.WriteString("<code>" + html.EscapeString(clip(words.Printable(s.text), width)) + "</code>")
		} else {
			out.WriteString(s.text)
		}
	}
	return out.String()
}

// A word is what stands between two spaces of prose, with its punctuation apart. So a
// label is one word, although its key and its value are two names.
type word struct {
	before, core, after string
	hasName             bool
}

func wordsOf(l line) (all []word) {
	var text string
	from, to := -1, 0 // where the names in text begin and end
	flush := func() {
		if text == "" {
			return
		}
		start := min(len(text)-len(strings.TrimLeft(text, `("`)), 2)
		if from >= 0 {
			start = min(start, from)
		}
		end := max(len(strings.TrimRight(text, `.,;:)"`)), len(text)-3, start, to)
		all = append(all, word{text[:start], text[start:end], text[end:], from >= 0})
		text, from, to = "", -1, 0
	}
	for _, s := range l {
		printable := words.Printable(s.text)
		if s.isName {
			if from < 0 {
				from = len(text)
			}
			text += printable
			to = len(text)
			continue
		}
		for i, piece := range strings.Split(printable, " ") {
			if i > 0 {
				flush()
			}
			text += piece
		}
	}
	flush()
	return all
}

// clip shortens a text to at most width characters, and marks where.
func clip(text string, width int) string {
	if len(text) > width {
		if runes := []rune(text); len(runes) > width {
			return string(runes[:width-1]) + "…"
		}
	}
	return text
}
