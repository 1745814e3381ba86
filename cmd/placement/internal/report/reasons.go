package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement/impact"
)

// Unless a report is verbose, it is shortened beyond these.
const (
	mostReasons   = 4  // of a workload
	manyWorkloads = 10 // in a part
)

// An explanation is some reasons, with the words that say whose they are. None of
// them has a capital or a full stop yet.
type explanation struct {
	whose   line // such as "for each"; may be empty
	reasons []line
}

func (x explanation) sentences() []line {
	return each(x.reasons, func(l line) line { return l.sentence(".") })
}

// paragraph returns all of it as one line.
func (x explanation) paragraph() (l line) {
	for i, sentence := range x.sentences() {
		switch {
		case i > 0:
			l = compose("%s %s", l, sentence)
		case x.whose != nil:
			l = compose("%s, %s", x.whose, x.reasons[0]).sentence(".")
		default:
			l = sentence
		}
	}
	return l
}

// lines returns the sentences, and the lead that they stand under if they need one.
func (x explanation) lines() (lead line, sentences []line) {
	switch {
	case x.whose == nil || len(x.reasons) == 0:
		return nil, x.sentences()
	case len(x.reasons) == 1:
		return nil, []line{x.paragraph()}
	}
	return x.whose.sentence(":"), x.sentences()
}

// forEach is the lead of the reasons that n items in a longer list share.
func forEach(n int) line {
	if n == 1 {
		return nil
	}
	return prose(fmt.Sprint("for each of these ", n))
}

// runs takes out the reasons that all the entries of a part have, and groups them by the rest.
func (r review) runs(entries []entry) (shared explanation, runs []run) {
	if len(entries) == 0 {
		return shared, nil
	}
	type workload struct {
		item
		sentences []impact.Sentence
	}
	workloads := each(entries, func(e entry) workload { return workload{itemOf(e[0]), r.sentencesOf(e)} })
	count := map[string]int{}
	for _, w := range workloads {
		for _, s := range w.sentences {
			count[shapeOfOne(s)]++
		}
	}
	isShared := func(s impact.Sentence) bool { return len(workloads) > 1 && count[shapeOfOne(s)] == len(workloads) }
	common := r.abridge(those(workloads[0].sentences, isShared))

	// Reasons that differ only in the name of a claim or a budget get one example, if they
	// are many. So do doubts, whatever their amounts.
	var free []impact.PhraseKind
	switch {
	case r.verbose:
	case entries[0][0].Outcome == impact.Unsure:
		free = []impact.PhraseKind{impact.PhraseName, impact.PhraseAmount}
	case len(entries) > manyWorkloads:
		free = []impact.PhraseKind{impact.PhraseName}
	}
	for _, same := range groupBy(workloads, func(w workload) string { return shapeOf(w.sentences, free...) }) {
		one, lead := same[0], forEach(len(same))
		if want := shapeOf(one.sentences); !all(same, func(w workload) bool { return shapeOf(w.sentences) == want }) {
			lead = compose("for %s, and likewise for the others", name(one.name))
		}
		own := r.abridge(those(one.sentences, func(s impact.Sentence) bool { return !isShared(s) }))
		runs = append(runs, run{each(same, func(w workload) item { return w.item }), explanation{lead, own}})
	}
	// A workload with no reason of its own would seem to belong to the run after it.
	slices.SortStableFunc(runs, func(a, b run) int { return min(len(b.reasons), 1) - min(len(a.reasons), 1) })

	if len(common) > 0 {
		shared = explanation{prose("for each"), common}
	}
	if pools := entries[0].pools(); len(pools) > 1 && len(common)+len(runs[0].reasons) > 0 {
		shared.reasons = append(shared.reasons, compose("the reasons are those on pool %s, and are alike on the others", name(pools[0])))
	}
	return shared, runs
}

// sentencesOf returns the reasons of an entry, but for those that its heading says in full:
// that a pool has a taint which the workload does not tolerate.
func (r review) sentencesOf(e entry) []impact.Sentence {
	f := e[0]
	sentences := distinct(f.Sentences, shapeOfOne)
	if r.verbose || r.Alone || isDoubt(f.Outcome) || f.AfterSeconds > 0 || !all(f.Causes, isTaint) || len(r.clausesOf(e)) > mostClauses {
		return sentences
	}
	pools := poolsOf(f.Causes)
	return those(sentences, func(s impact.Sentence) bool {
		return !slices.ContainsFunc(s, func(p impact.Phrase) bool { return p.Kind == impact.PhraseKey }) ||
			slices.ContainsFunc(s, func(p impact.Phrase) bool {
				return p.Kind == impact.PhraseAmount || p.Kind == impact.PhrasePool && !slices.Contains(pools, p.Text)
			})
	})
}

func (r review) abridge(sentences []impact.Sentence) []line {
	lines := each(sentences, reason)
	// The last reason draws the conclusion, so it is always kept.
	if left := len(lines) - mostReasons; !r.verbose && left > 1 {
		lines = slices.Replace(lines, mostReasons-1, len(lines)-1, prose(fmt.Sprintf("--verbose gives %d more reasons", left)))
	}
	return lines
}

// reason words a sentence, with no capital and no full stop. Its advice is for programs
// that write pools, so [review.howToSettle] takes the place of that.
func reason(s impact.Sentence) (l line) {
	for _, p := range s {
		switch {
		case p.Text == "" || p.Kind == impact.PhraseAdvice:
		case p.Kind == impact.PhraseWorkload:
			l = append(l, span{text: "it"})
		default:
			l = append(l, span{p.Text, p.Kind != impact.PhraseProse && p.Kind != impact.PhraseAmount})
		}
	}
	return l
}

// shapeOf is equal for reasons that differ only in their workload, and in phrases of the free kinds.
func shapeOf(sentences []impact.Sentence, free ...impact.PhraseKind) string {
	var shape strings.Builder
	for _, s := range sentences {
		for _, p := range s {
			if p.Kind != impact.PhraseWorkload && !slices.Contains(free, p.Kind) {
				shape.WriteString(p.Text)
			}
		}
		shape.WriteByte('\n')
	}
	return shape.String()
}

func shapeOfOne(s impact.Sentence) string { return shapeOf([]impact.Sentence{s}) }
