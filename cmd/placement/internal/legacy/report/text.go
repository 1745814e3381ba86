package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/placement/placement/cmd/placement/internal/legacy/review"
	"github.com/placement/placement/cmd/placement/internal/words"
)

// widestSubject keeps one long name from pushing every file to the right.
const widestSubject = 60

// Text returns the report for a terminal.
func Text(r *review.Result, verbose bool) string {
	var out strings.Builder
	line := func(indent int, text string) {
		out.WriteString(strings.Repeat("  ", indent) + words.Printable(text) + "\n")
	}
	list := func(indent int, texts []string) {
		for _, text := range texts {
			line(indent, text)
		}
	}
	section := func(heading string, texts []string) {
		if len(texts) > 0 {
			out.WriteString("\n")
			line(0, heading)
			list(1, texts)
		}
	}
	same := func(s string) string { return s }

	if len(r.Changes) == 0 {
		line(0, noChange)
	}
	for _, c := range r.Changes {
		line(0, headline(c, same, same))
		list(1, c.Details)
	}
	section(problemsHeading, r.Problems)

	for _, b := range blocksOf(r, verbose) {
		out.WriteString("\n")
		for _, p := range b.parts {
			line(0, p.heading)
			width := p.subjectWidth()
			for _, run := range p.runs {
				for _, f := range run.findings {
					line(1, fmt.Sprintf("%-*s   %s", width, f.Subject, f.Source))
				}
				if len(run.findings) > 1 && run.reasons != nil {
					line(2, forEach(run))
				}
				list(2, run.reasons)
			}
		}
		if b.fix != nil {
			line(1, b.fix.lead)
			list(2, b.fix.yaml)
		}
	}

	section(notCheckedHeading, r.NotChecked)
	out.WriteString("\n")
	list(0, verdict(r, verbose))
	return out.String()
}

func (p part) subjectWidth() (width int) {
	for _, run := range p.runs {
		for _, f := range run.findings {
			width = max(width, min(utf8.RuneCountInString(f.Subject), widestSubject))
		}
	}
	return width
}
