package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
)

const (
	widestTitle = 60 // keeps one long name from pushing every file to the right
	screenful   = 50 // after more lines the verdict has scrolled away, and is repeated
)

// A style is the parameters of a terminal's escape code.
type style string

const (
	plain      style = ""
	bold       style = "1"
	faint      style = "2"
	red        style = "31"
	green      style = "32"
	yellow     style = "33"
	boldRed    style = "1;31"
	boldGreen  style = "1;32"
	boldYellow style = "1;33"
)

var styleOfSign = map[byte]style{'+': green, '-': red, '~': yellow}

type textWriter struct {
	strings.Builder
	colour bool
}

// text returns the report for a terminal.
func text(o outline, colour bool) string {
	w := &textWriter{colour: colour}
	w.opening(o)
	if len(o.changes)+len(o.edits) > 0 {
		w.WriteString("\n")
	}
	for _, c := range o.changes {
		w.line(0, plain, c.headline)
		for _, detail := range c.details {
			w.line(1, styleOfSign[detail[0]], prose(detail))
		}
	}
	w.line(0, plain, o.edits)
	w.section(boldRed, problemsHeading, o.problems)
	for _, b := range o.blocks {
		w.block(b)
	}
	if len(o.unread) > 0 {
		w.WriteString("\n")
		w.line(0, bold, prose(unreadHeading))
	}
	for _, sort := range o.unread {
		w.line(1, plain, sort.summary)
		w.runs(2, sort.runs)
	}
	w.section(bold, notCheckedHeading, o.notChecked)
	if strings.Count(w.String(), "\n") > screenful {
		w.WriteString("\n")
		w.opening(o)
	}
	return w.String()
}

func (w *textWriter) opening(o outline) {
	s := boldGreen
	if o.fails {
		s = boldRed
	} else if len(o.blocks)+len(o.unread) > 0 {
		s = boldYellow
	}
	w.line(0, s, o.verdict)
	w.line(0, plain, o.coverage)
}

func (w *textWriter) section(s style, heading string, lines []line) {
	if len(lines) == 0 {
		return
	}
	w.WriteString("\n")
	w.line(0, s, prose(heading))
	for _, l := range lines {
		w.line(1, plain, l)
	}
}

func (w *textWriter) block(b block) {
	w.WriteString("\n")
	for _, p := range b.parts {
		s := boldYellow
		if p.fails {
			s = boldRed
		} else if p.outcome == impact.Unplaced {
			s = bold
		}
		w.line(0, s, p.heading)
		w.explanation(1, p.shared)
		w.runs(1, p.runs)
		if p.omitted > 0 {
			w.line(1, faint, omitted(p.omitted))
		}
	}
	w.line(1, plain, b.advice)
	for _, text := range b.yaml {
		w.line(2, green, prose(text))
	}
}

func (w *textWriter) runs(indent int, runs []run) {
	titles, width := each(itemsOf(runs), func(it item) string { return words.Printable(it.title().String()) }), 0
	for _, title := range titles {
		width = max(width, min(utf8.RuneCountInString(title), widestTitle))
	}
	for _, r := range runs {
		for _, it := range r.items {
			fmt.Fprintf(&w.Builder, "%s%-*s   %s\n", strings.Repeat("  ", indent), width, titles[0], w.paint(faint, it.at.String()))
			titles = titles[1:]
		}
		w.explanation(indent+1, r.explanation)
	}
}

func (w *textWriter) explanation(indent int, x explanation) {
	lead, sentences := x.lines()
	if lead != nil {
		w.line(indent, plain, lead)
		indent++
	}
	for _, l := range sentences {
		w.line(indent, plain, l)
	}
}

// line writes nothing for an empty line.
func (w *textWriter) line(indent int, s style, l line) {
	if len(l) > 0 {
		w.WriteString(strings.Repeat("  ", indent) + w.paint(s, l.String()) + "\n")
	}
}

func (w *textWriter) paint(s style, text string) string {
	if text = words.Printable(text); !w.colour || s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
