package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement/impact"
)

// mostReasons is how many reasons a workload has, unless the report is verbose.
const mostReasons = 4

// runs groups the entries of a part by their reasons, and takes out those that all of them have.
func (r review) runs(entries []entry) (runs []run, shared run) {
	if len(entries) == 0 {
		return nil, shared
	}
	type explained struct {
		item
		sentences []impact.Sentence
	}
	workloads := each(entries, func(e entry) explained { return explained{itemOf(e[0]), r.sentencesOf(e)} })
	count := map[string]int{}
	for _, w := range workloads {
		for _, s := range w.sentences {
			count[shapeOfOne(s)]++
		}
	}
	isShared := func(s impact.Sentence) bool { return count[shapeOfOne(s)] == len(workloads) }

	// Doubts that differ only in a claim's name or an amount are one, and get one example.
	var free []impact.PhraseKind
	if entries[0][0].Outcome == impact.Unsure && !r.verbose {
		free = []impact.PhraseKind{impact.PhraseName, impact.PhraseAmount}
	}
	groups := groupBy(workloads, func(w explained) string { return shapeOf(w.sentences, free...) })
	for _, same := range groups {
		one, own := same[0], same[0].sentences
		if len(groups) > 1 {
			own = those(own, func(s impact.Sentence) bool { return !isShared(s) })
		}
		lead := forEach(len(same))
		if want := shapeOf(one.sentences); !all(same, func(w explained) bool { return shapeOf(w.sentences) == want }) {
			lead = compose("For %s, and likewise for the others:", name(one.name))
		}
		runs = append(runs, run{each(same, func(w explained) item { return w.item }), lead, r.abridge(own)})
	}
	// A workload with no reason of its own would seem to belong to the run after it.
	slices.SortStableFunc(runs, func(a, b run) int { return min(len(b.reasons), 1) - min(len(a.reasons), 1) })
	if len(groups) > 1 {
		shared = run{lead: prose(fmt.Sprintf("For all %d:", len(workloads))), reasons: r.abridge(those(workloads[0].sentences, isShared))}
	}
	if pools := entries[0].pools(); len(pools) > 1 && (len(runs[0].reasons) > 0 || len(shared.reasons) > 0) {
		shared.reasons = append(shared.reasons, compose("The same holds on %s.", poolNames(pools[1:])))
		if len(groups) == 1 {
			runs[0].reasons, shared = append(runs[0].reasons, shared.reasons...), run{}
		}
	}
	return runs, shared
}

// forEach introduces the reasons that n items share.
func forEach(n int) line {
	if n == 1 {
		return nil
	}
	return prose(fmt.Sprintf("For each of these %d:", n))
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
	lines := each(sentences, func(s impact.Sentence) line { return reason(s, prose("it")) })
	// The last reason draws the conclusion, so it is always kept.
	if left := len(lines) - mostReasons; !r.verbose && left > 1 {
		lines = slices.Replace(lines, mostReasons-1, len(lines)-1, prose(fmt.Sprintf("(%d more reasons with --verbose)", left)))
	}
	return lines
}

// reason words a sentence about a subject. Its advice is for programs that write
// pools, so [review.howToSettle] takes the place of that.
func reason(s impact.Sentence, subject line) (l line) {
	for _, p := range s {
		switch {
		case p.Text == "" || p.Kind == impact.PhraseAdvice:
		case p.Kind == impact.PhraseWorkload:
			l = append(l, subject...)
		default:
			l = append(l, span{p.Text, p.Kind != impact.PhraseProse && p.Kind != impact.PhraseAmount})
		}
	}
	return l.sentence(".")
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
