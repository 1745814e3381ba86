package report

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
)

const (
	// mostBytes leaves room to add a few lines, since GitHub refuses a comment of
	// more than 65,536 characters.
	mostBytes = 60_000

	// quietMark is the last line of a report with nothing to say. Scripts look for it.
	quietMark = "<!-- placement: nothing to say -->"

	openLines  = 10 // a list with more is folded
	openBlocks = 5  // those that follow are folded together
)

// markdown returns the report for a comment on a pull request. It shortens all lists
// alike until the report fits, and as a last resort the lines too.
func markdown(o outline) string {
	const width = 400
	if w := writeMarkdown(o, math.MaxInt, width); !w.isFull() {
		return w.String()
	}
	// Hardly an entry is shorter than 30 bytes.
	if most := sort.Search(mostBytes/30, func(i int) bool { return writeMarkdown(o, i+1, width).isFull() }); most > 0 {
		return writeMarkdown(o, most, width).String()
	}
	return writeMarkdown(o, 1, width/10).String()
}

type markdownWriter struct {
	strings.Builder
	most  int // entries in a list
	width int // characters in a word; a line has five times as many
}

func writeMarkdown(o outline, most, width int) *markdownWriter {
	w := &markdownWriter{most: most, width: width}
	const opening = 3000 // these two matter most, so they keep their room
	w.printf("### %s\n%s\n", inline(o.verdict, width, opening), inline(o.coverage, width, opening))
	w.changes(o.changes)
	w.paragraph(o.edits)
	if len(o.problems) > 0 {
		w.heading(prose(problemsHeading))
		w.printf("\n")
		w.list(0, o.problems)
	}
	w.blocks(o.blocks)
	w.unread(o.unread, o.failsOnUnread)
	if n := len(o.notChecked); n > 0 {
		w.fold(true, fmt.Sprintf("Not checked (%d)", n), func() { w.list(0, o.notChecked) })
	}
	if o.isQuiet() {
		w.printf("\n%s\n", quietMark)
	}
	return w
}

// isFull reports whether the attempt has failed, so that the rest need not be written.
func (w *markdownWriter) isFull() bool { return w.Len() >= mostBytes }

func (w *markdownWriter) printf(format string, args ...any) {
	fmt.Fprintf(&w.Builder, format, args...)
}

func (w *markdownWriter) inline(l line) string { return inline(l, w.width, 5*w.width) }

func (w *markdownWriter) heading(l line) { w.printf("\n**%s**\n", w.inline(l)) }

func (w *markdownWriter) paragraph(l line) {
	if len(l) > 0 {
		w.printf("\n%s\n", w.inline(l))
	}
}

func (w *markdownWriter) bullet(indent int, l line) {
	w.printf("%s- %s\n", strings.Repeat("  ", indent), w.inline(l))
}

func (w *markdownWriter) list(indent int, lines []line) {
	bullets(w, indent, lines, func(l line) { w.bullet(indent, l) })
}

// bullets writes the first items of a list, and counts the rest.
func bullets[T any](w *markdownWriter, indent int, items []T, write func(T)) {
	shown := min(len(items), w.most)
	for _, item := range items[:shown] {
		if w.isFull() {
			return
		}
		write(item)
	}
	w.leftOut(indent, len(items)-shown)
}

func (w *markdownWriter) leftOut(indent, n int) {
	if n > 0 {
		w.bullet(indent, prose(fmt.Sprint(n, " more ", words.Pick(n, "is", "are"), " left out; -o text lists all")))
	}
}

// fold writes a body, behind its summary if it is folded. The summary is HTML.
func (w *markdownWriter) fold(folded bool, summary string, body func()) {
	if folded {
		w.printf("\n<details><summary>%s</summary>\n", summary)
		defer w.printf("\n</details>\n")
	}
	w.printf("\n")
	body()
}

func (w *markdownWriter) changes(changes []change) {
	if len(changes) == 0 {
		return
	}
	var pools []string
	lines := len(changes)
	for _, c := range changes {
		pools, lines = append(pools, c.pools...), lines+len(c.details)
	}
	summary := compose("What happens to %s", poolNames(pools))
	w.fold(lines > openLines, inlineHTML(summary, w.width), func() {
		bullets(w, 0, changes, func(c change) {
			w.bullet(0, c.headline)
			w.list(1, each(c.details, prose))
		})
	})
}

// blocks writes the first parts, and the first with each outcome wherever it stands.
func (w *markdownWriter) blocks(blocks []block) {
	var kept []block
	var parts, left int
	seen := map[impact.Outcome]bool{}
	for _, b := range blocks {
		b.parts = those(b.parts, func(p part) bool {
			keep := parts < w.most || !seen[p.outcome]
			if parts, seen[p.outcome] = parts+1, true; !keep {
				left += len(itemsOf(p.runs)) + p.omitted
			}
			return keep
		})
		if b.parts != nil {
			kept = append(kept, b)
		}
	}
	open := len(kept)
	if open > openBlocks+1 {
		open = openBlocks
	}
	for _, b := range kept[:open] {
		w.block(b)
	}
	if rest := kept[open:]; len(rest) > 0 {
		w.printf("\n<details><summary>%d more causes</summary>\n", len(rest))
		for _, b := range rest {
			w.block(b)
		}
		w.printf("\n</details>\n")
	}
	if left > 0 {
		w.paragraph(prose(words.Count(left, "more finding") + words.Pick(left, " is", " are") + " left out; -o text lists all."))
	}
}

func (w *markdownWriter) block(b block) {
	for _, p := range b.parts {
		if w.isFull() {
			return
		}
		w.heading(p.heading)
		if len(p.runs) > 0 {
			w.part(p)
		}
	}
	w.paragraph(b.advice)
	if len(b.yaml) > 0 {
		w.yaml(b.yaml)
	}
}

// part leaves open what holds for all of its workloads, and folds a long list of them.
func (w *markdownWriter) part(p part) {
	w.paragraph(p.shared.paragraph()) // a list would join that of the workloads
	items := itemsOf(p.runs)
	if linesIn(p.runs) <= openLines && p.omitted == 0 && (p.fails || !isDoubt(p.outcome) || len(items) == 1) {
		w.printf("\n")
		w.runs(0, p.runs, true)
		return
	}
	if example := p.runs[0]; len(example.reasons) > 0 {
		w.paragraph(compose("For %s, as an example:", name(example.items[0].name)))
		w.printf("\n")
		w.list(0, example.sentences())
	}
	names := distinct(each(items[:min(len(items), few)], func(it item) line { return name(it.name) }), line.String)
	if rest := len(items) + p.omitted - len(names); rest > 0 {
		names = append(names, prose(fmt.Sprint(rest, " more")))
	}
	summary := join(names, " and ")
	together := p.omitted == 0 && all(items, func(it item) bool { return it.at == items[0].at })
	if together {
		summary = compose("%s in %s", summary, placeOf(items[0]))
	}
	w.fold(true, inlineHTML(summary, w.width), func() {
		w.runs(0, p.runs, !together)
		if p.omitted > 0 {
			w.bullet(0, omitted(p.omitted))
		}
	})
}

func placeOf(it item) line {
	if it.at.File == object.Cluster {
		return prose("the cluster")
	}
	return name(it.at.String())
}

func linesIn(runs []run) (n int) {
	for _, r := range runs {
		n += len(r.items) + len(r.reasons)
	}
	return n
}

func (w *markdownWriter) runs(indent int, runs []run, withPlaces bool) {
	runs, left := first(w.most, runs)
	for _, r := range runs {
		for _, it := range r.items {
			if w.isFull() {
				return
			}
			if withPlaces {
				w.bullet(indent, compose("%s in %s", it.title(), placeOf(it)))
			} else {
				w.bullet(indent, it.title())
			}
		}
		if lead, sentences := r.lines(); lead != nil {
			w.bullet(indent+1, lead)
			w.list(indent+2, sentences)
		} else {
			w.list(indent+1, sentences)
		}
	}
	w.leftOut(indent, left)
}

// yaml writes a heading and its list. No such line can close the fence.
func (w *markdownWriter) yaml(lines []string) {
	if left := len(lines) - 1 - w.most; left > 0 {
		lines = append(slices.Clone(lines[:1+w.most]), fmt.Sprintf("# and %d more; -o text lists all", left))
	}
	lines = each(lines, func(text string) string { return clip(words.Printable(text), 2*w.width) })
	w.printf("\n```yaml\n%s\n```\n", strings.Join(lines, "\n"))
}

// unread is folded, since the coverage has the counts, unless it is short and fails the review.
func (w *markdownWriter) unread(sorts []unreadSort, fails bool) {
	if len(sorts) == 0 {
		return
	}
	lines, things := len(sorts), 0
	for _, s := range sorts {
		lines, things = lines+linesIn(s.runs), things+s.size
	}
	if fails {
		w.heading(prose(unreadHeading))
	}
	w.fold(!fails || lines > openLines, fmt.Sprintf("Not read (%d)", things), func() {
		bullets(w, 0, sorts, func(s unreadSort) {
			w.bullet(0, s.summary)
			w.runs(1, s.runs, true)
		})
	})
}
