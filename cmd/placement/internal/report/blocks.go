package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
)

// A block is the findings that have the same causes, and so the same fix.
type block struct {
	parts  []part
	advice line     // what to do, or which input would settle a doubt; may be empty
	yaml   []string // what the advice says to add
}

// A part is the findings of a block that have one outcome.
type part struct {
	outcome impact.Outcome
	fails   bool
	heading line
	shared  explanation // what holds for all of its workloads, if there are several
	runs    []run
	omitted int // how many workloads only --verbose lists
}

// A run is some items, and the reasons that each of them has.
type run struct {
	items []item
	explanation
}

func itemsOf(runs []run) (items []item) {
	for _, r := range runs {
		items = append(items, r.items...)
	}
	return items
}

// first returns the runs of the first n items, and how many items that leaves out.
func first(n int, runs []run) (kept []run, left int) {
	for _, r := range runs {
		shown := min(n, len(r.items))
		if left += len(r.items) - shown; shown > 0 {
			r.items, n = r.items[:shown], n-shown
			kept = append(kept, r)
		}
	}
	return kept, left
}

// An entry is the findings of one workload that differ only in their pool.
type entry []*check.Finding

func (e entry) pools() []string { return each(e, func(f *check.Finding) string { return f.Pool }) }

// causes leaves out what differs from one workload to the next, which the reasons still
// say: the names of claims and budgets, and all that an Unsure rests on.
func (e entry) causes() (causes []impact.Cause) {
	for _, f := range e {
		for _, c := range f.Causes {
			if c.Kind == impact.CauseVolume || c.Kind == impact.CauseBudget {
				c.Detail = ""
			}
			if c.Kind != impact.CauseUnknown {
				causes = append(causes, c)
			}
		}
	}
	return distinct(causes, itself)
}

// causesText is equal for the same causes, but for the name of one pool.
func causesText(causes []impact.Cause, anyPool string) string {
	var text strings.Builder
	for _, c := range causes {
		if c.Pool == anyPool {
			c.Pool = ""
		}
		text.WriteString(string(c.Kind) + "\x00" + c.Pool + "\x00" + c.Detail + "\x00")
	}
	return text.String()
}

func entriesOf(findings []*check.Finding) []entry {
	type key struct {
		item
		outcome impact.Outcome
		after   int64
		why     string
	}
	alike := groupBy(findings, func(f *check.Finding) key {
		why := causesText(f.Causes, f.Pool) + f.Tolerations.String() + shapeOf(f.Sentences, impact.PhrasePool)
		return key{itemOf(f), f.Outcome, f.AfterSeconds, why}
	})
	return each(alike, func(same []*check.Finding) entry {
		return distinct(same, func(f *check.Finding) string { return f.Pool })
	})
}

// blocks groups the findings, which come with the worst outcome first. Those that fail
// the review are moved to the front.
func (r review) blocks() []block {
	type key struct {
		causes, fix string
		doubt       impact.Outcome
	}
	blocks := each(groupBy(entriesOf(r.listed()), func(e entry) key {
		k := key{causes: causesText(e.causes(), ""), fix: e[0].Tolerations.String()}
		if isDoubt(e[0].Outcome) {
			k.doubt = e[0].Outcome
		}
		return k
	}), r.block)
	return slices.Concat(those(blocks, block.fails), those(blocks, func(b block) bool { return !b.fails() }))
}

func (b block) fails() bool {
	return slices.ContainsFunc(b.parts, func(p part) bool { return p.fails })
}

func isDoubt(outcome impact.Outcome) bool {
	return outcome == impact.Unsure || outcome == impact.Unplaced
}

func (r review) block(entries []entry) (b block) {
	listed := map[item]bool{}
	for _, alike := range groupBy(entries, func(e entry) string { return string(e[0].Outcome) + "\x00" + strings.Join(e.pools(), "\x00") }) {
		heading := r.heading(alike, len(b.parts) == 0)
		outcome := alike[0][0].Outcome
		// A NoExecute taint both strands and evicts, which would list each workload twice.
		rest := those(alike, func(e entry) bool {
			return outcome != impact.Evicted || e[0].AfterSeconds > 0 || !listed[itemOf(e[0])] || !all(e.causes(), isTaint)
		})
		if len(listed) > 0 && len(alike)-len(rest) == len(listed) {
			heading, alike = alsoEvicted(alike[0].pools(), len(listed), len(rest)), rest
		}
		for _, e := range alike {
			listed[itemOf(e[0])] = true
		}
		p := part{outcome: outcome, fails: r.failsOn(outcome), heading: heading}
		p.shared, p.runs = r.runs(alike)
		if outcome == impact.Unsure && !p.fails && !r.verbose && len(alike) > manyWorkloads+1 {
			p.runs, p.omitted = first(manyWorkloads, p.runs)
		}
		b.parts = append(b.parts, p)
	}
	if tolerations := entries[0][0].Tolerations; len(tolerations) > 0 {
		b.advice, b.yaml = prose("To allow "+words.Pick(len(listed), "it", "them")+" there, add:"), tolerationsYAML(tolerations)
	} else if isDoubt(entries[0][0].Outcome) {
		b.advice = r.howToSettle(slices.Concat(entries...))
	}
	return b
}

func omitted(n int) line { return prose(fmt.Sprintf("--verbose lists %d more.", n)) }
