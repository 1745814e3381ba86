package report

import (
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/resolve"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
)

const (
	problemsHeading   = "The apply would fail:"
	unreadHeading     = "Not read:"
	notCheckedHeading = "Not checked:"
)

// An outline is all that text and Markdown say, in the order in which they say it.
type outline struct {
	verdict, coverage line
	changes           []change
	edits             line // what changes besides, or that nothing does; may be empty
	problems          []line
	blocks            []block
	unread            []unreadSort
	notChecked        []line

	fails, failsOnUnread bool
}

// isQuiet reports whether a reader would learn nothing about the change.
func (o outline) isQuiet() bool { return !o.fails && len(o.changes)+len(o.blocks) == 0 }

// A change is what happens to some pools, the same to each.
type change struct {
	pools    []string
	headline line
	details  []string // each starts with +, - or ~
}

// A review puts a result into words.
type review struct {
	*check.Result
	verbose  bool
	changeOf map[string]resolve.Change // by pool
}

func reviewOf(r *check.Result, verbose bool) review {
	rv := review{Result: r, verbose: verbose, changeOf: map[string]resolve.Change{}}
	for _, c := range r.Changes {
		rv.changeOf[c.Pool] = c
	}
	return rv
}

func outlineOf(result *check.Result, verbose bool) outline {
	r := reviewOf(result, verbose)
	o := outline{
		verdict: r.verdict(), coverage: r.coverage(), problems: each(r.Problems, prose), blocks: r.blocks(),
		unread: r.unreadSorts(), notChecked: each(r.NotChecked, prose), fails: r.Fails(), failsOnUnread: r.Gate.Unread,
	}
	if n := len(r.Findings) - len(r.listed()); n > 0 {
		o.notChecked = append(o.notChecked, prose(words.Count(n, "workload")+words.Pick(n,
			" that fits no known pool. --verbose lists it.", " that fit no known pool. --verbose lists them.")))
	}
	if !r.Alone {
		o.changes, o.edits = r.changes(), r.edits()
	}
	return o
}

func (r review) failsOn(outcome impact.Outcome) bool {
	return slices.Contains(r.Gate.Outcomes, outcome)
}

// listed returns the findings that a report names. The coverage counts the rest.
func (r review) listed() []*check.Finding {
	return r.findings(func(f *check.Finding) bool {
		return f.Outcome != impact.Unplaced || r.verbose || r.failsOn(f.Outcome)
	})
}

func (r review) findings(keep func(*check.Finding) bool) (kept []*check.Finding) {
	for i := range r.Findings {
		if f := &r.Findings[i]; keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

// changes says once what happens to several pools alike, as in an upgrade.
func (r review) changes() []change {
	alike := groupBy(r.Changes, func(c resolve.Change) [3]string {
		return [3]string{verb(c, 1), strings.Join(c.Settings, "\n"), strings.Join(c.Details, "\n")}
	})
	return each(alike, func(same []resolve.Change) change {
		c, pools := same[0], each(same, func(c resolve.Change) string { return c.Pool })
		headline := compose(words.Pick(len(pools), "Pool %s ", "Pools %s ")+verb(c, len(pools)), join(each(pools, name), " and "))
		if len(c.Settings) > 0 {
			headline = compose("%s: %s", headline, prose(strings.Join(c.Settings, "; ")))
		}
		return change{pools, headline, c.Details}
	})
}

// verb says what happens to n pools.
func verb(c resolve.Change, n int) string {
	switch {
	case c.Closes:
		return "can make no more nodes"
	case c.Action == resolve.Emptied:
		return words.Pick(n, "is", "are") + " scaled to 0"
	case c.Action == resolve.Rebuilt:
		return words.Pick(n, "gets", "get") + " new nodes"
	}
	return words.Pick(n, "is ", "are ") + string(c.Action)
}

func (r review) edits() line {
	var sentences []string
	if len(r.Changes) == 0 {
		sentences = append(sentences, "No pool changes in a way that bears on where pods run.")
	}
	if r.Edited > 0 {
		sentences = append(sentences, words.Count(r.Edited, "workload")+words.Pick(r.Edited, " is", " are")+" added, edited or deleted.")
	}
	if sentences == nil {
		return nil
	}
	return prose(strings.Join(sentences, " "))
}

// An item is a workload, or something unread, with the place to edit it.
type item struct {
	kind, name string
	part       string
	inferred   bool
	at         object.Origin
}

func itemOf(f *check.Finding) item {
	// Only the subject shows whether the object states a namespace.
	it := item{f.Kind, f.Name, f.Part, f.Inferred, object.Origin{File: f.Source, Line: f.Line}}
	if f.Namespace != "" && f.Subject != f.Kind+" "+f.Name {
		it.name = f.Namespace + "/" + f.Name
	}
	return it
}

// title returns "Deployment shop/web", or "HelmRelease shop/db (primary, inferred)".
func (it item) title() line {
	var notes []line
	if it.part != "" {
		notes = append(notes, name(it.part))
	}
	if it.inferred {
		notes = append(notes, prose("inferred"))
	}
	title := name(it.name)
	if it.kind != "" {
		title = compose("%s %s", prose(it.kind), title)
	}
	if notes != nil {
		title = compose("%s (%s)", title, join(notes, ", "))
	}
	return title
}
