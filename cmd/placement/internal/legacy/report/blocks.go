// Package report writes the result of a review as text, Markdown or JSON. The
// first two lay out the same blocks, in the same words.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/legacy/review"
	"github.com/placement/placement/impact"
)

// A block is the findings that have the same causes, and so the same fix.
type block struct {
	parts []part
	fix   *fix
}

// A part is the findings of a block that have one outcome.
type part struct {
	heading string
	size    int
	runs    []run
}

// A run is the findings of a part that have the same reasons.
type run struct {
	findings []review.Finding
	reasons  []string
}

// groupBy groups findings in the order in which their keys first appear.
func groupBy(findings []review.Finding, key func(review.Finding) string) (groups [][]review.Finding) {
	index := map[string]int{}
	for _, f := range findings {
		k := key(f)
		i, found := index[k]
		if !found {
			i, index[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

// blocksOf groups the findings, which come with the worst outcome first.
func blocksOf(r *review.Result, verbose bool) (blocks []block) {
	w := wording{changes: map[string]review.PoolChange{}, verbose: verbose}
	for _, c := range r.Changes {
		w.changes[c.Pool] = c
	}
	shown := slices.DeleteFunc(slices.Clone(r.Findings), func(f review.Finding) bool { return f.Outcome == impact.Unplaced && !verbose })
	for _, caused := range groupBy(shown, blockKey) {
		b, listed := block{fix: fixOf(caused)}, map[string]bool{}
		for _, alike := range groupBy(caused, func(f review.Finding) string { return string(f.Outcome) + f.Pool }) {
			p := part{heading: w.heading(alike[0], len(alike), len(b.parts) == 0), size: len(alike)}
			// A NoExecute taint both strands and evicts, which would list each workload twice.
			repeated := func(f review.Finding) bool {
				return f.Outcome == impact.Evicted && f.AfterSeconds == 0 && listed[f.Subject]
			}
			if rest := slices.DeleteFunc(slices.Clone(alike), repeated); len(listed) > 0 && len(alike)-len(rest) == len(listed) {
				p, alike = part{heading: alsoEvicted(alike[0], len(listed), len(rest)), size: len(rest)}, rest
			}
			for _, f := range alike {
				listed[f.Subject] = true
			}
			for _, same := range groupBy(alike, func(f review.Finding) string { return strings.Join(w.reasons(f), "\n") }) {
				p.runs = append(p.runs, run{same, w.reasons(same[0])})
			}
			b.parts = append(b.parts, p)
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func blockKey(f review.Finding) string {
	if causes := sharedCauses(f); causes != nil {
		return fmt.Sprintf("%q %s", causes, f.Tolerations)
	}
	return string(f.Outcome) + f.Pool
}

// sharedCauses leaves out what differs from one workload to the next, which the
// reasons still say: the names of claims, and all that an Unsure may rest on.
func sharedCauses(f review.Finding) (causes []impact.Cause) {
	if f.Outcome == impact.Unsure {
		return nil
	}
	for _, c := range f.Causes {
		if c.Kind == impact.CauseVolume {
			c.Detail = ""
		}
		if !slices.Contains(causes, c) {
			causes = append(causes, c)
		}
	}
	return causes
}
