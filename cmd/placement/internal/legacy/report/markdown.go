package report

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/legacy/cluster"
	"github.com/placement/placement/cmd/placement/internal/legacy/review"
	"github.com/placement/placement/cmd/placement/internal/words"
)

// foldAbove is how many workloads a heading has under it before it is folded.
const foldAbove = 20

// Markdown returns the report for a comment on a pull request.
func Markdown(r *review.Result, verbose bool) string {
	var out strings.Builder
	write := func(format string, args ...any) { fmt.Fprintf(&out, format, args...) }
	list := func(indent string, texts []string) {
		for _, text := range texts {
			write("%s- %s\n", indent, prose(text))
		}
	}
	section := func(heading string, texts []string) {
		if len(texts) > 0 {
			write("\n**%s**\n\n", heading)
			list("", texts)
		}
	}

	write("### Node pool review\n\n%s\n\n", prose(strings.Join(verdict(r, verbose), " ")))
	if len(r.Changes) == 0 {
		write("%s\n", noChange)
	}
	for _, c := range r.Changes {
		write("- %s\n", headline(c, code, prose))
		for _, detail := range c.Details {
			write("  - `%s` %s\n", detail[:1], prose(detail[2:]))
		}
	}
	section(problemsHeading, r.Problems)

	for _, b := range blocksOf(r, verbose) {
		for _, p := range b.parts {
			if write("\n**%s**\n", prose(p.heading)); p.size > 0 {
				write("\n")
			}
			if p.size > foldAbove {
				write("<details><summary>Show all %d</summary>\n\n", p.size)
			}
			for _, run := range p.runs {
				for _, f := range run.findings {
					source := code(f.Source)
					if f.Source == cluster.LiveSource {
						source = "the cluster"
					}
					write("- %s %s in %s\n", prose(f.Kind), code(strings.TrimPrefix(f.Subject, f.Kind+" ")), source)
				}
				if len(run.findings) > 1 && run.reasons != nil {
					list("  ", []string{forEach(run)})
					list("    ", run.reasons)
				} else {
					list("  ", run.reasons)
				}
			}
			if p.size > foldAbove {
				write("\n</details>\n")
			}
		}
		if b.fix != nil {
			write("\n%s\n\n```yaml\n%s\n```\n", b.fix.lead, strings.Join(b.fix.yaml, "\n"))
		}
	}
	section(notCheckedHeading, r.NotChecked)
	return out.String()
}

var (
	plain = regexp.MustCompile(`^[\w./:=,-]+$`)

	// A word is set as code if it is a label, a taint, a flag or a name with underscores.
	technical = regexp.MustCompile(`^([("]?)(--\w[\w-]*|[\w./:=,-]*[/=_][\w./:=,-]*\w)([.,;:)"]*)$`)

	// Besides markup, this covers what GitHub turns into a mention, a link or a formula.
	escapes = strings.NewReplacer(
		"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@&#8203;", "://", ":&#8203;//", `\`, `\\`, "`", "\\`",
		"*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`,
	)
)

// code sets a name as code, unless it has a character that could break out.
func code(name string) string {
	if plain.MatchString(name) {
		return "`" + name + "`"
	}
	return escapes.Replace(words.Printable(name))
}

// prose writes a sentence so that all of it stays text.
func prose(text string) string {
	parts := strings.Split(words.Printable(text), " ")
	for i, word := range parts {
		switch m := technical.FindStringSubmatch(word); {
		case word == "->":
			parts[i] = "→"
		case m != nil:
			parts[i] = m[1] + code(m[2]) + m[3]
		default:
			parts[i] = escapes.Replace(word)
		}
	}
	return strings.Join(parts, " ")
}
