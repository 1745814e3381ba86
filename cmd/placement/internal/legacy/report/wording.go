package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/review"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
)

const (
	noChange          = "No pool changes in a way that bears on where pods run."
	problemsHeading   = "The apply would fail:"
	notCheckedHeading = "Not checked:"

	mostCauses  = 2 // in a heading; with more, the reasons say them
	mostReasons = 4 // for a workload, unless the report is verbose
)

// wording puts findings into words.
type wording struct {
	changes map[string]review.PoolChange // by pool
	verbose bool
}

func verb(action review.Action) string {
	switch action {
	case review.Emptied:
		return "is scaled to 0"
	case review.Rebuilt:
		return "gets new nodes"
	}
	return "is " + string(action)
}

// headline sums up a pool's change. name and text prepare what the user wrote.
func headline(c review.PoolChange, name, text func(string) string) string {
	line := "Pool " + name(c.Pool) + " " + verb(c.Action)
	if c.Settings != nil {
		line += ": " + text(strings.Join(c.Settings, "; "))
	}
	return line
}

// heading introduces n findings like f. Only the first of a block gives the causes.
func (w wording) heading(f review.Finding, n int, first bool) string {
	causes := sharedCauses(f)
	switch {
	case causes == nil:
		return w.consequence(f, n) + ":"
	case !first:
		return "For the same reason, " + w.consequence(f, n) + ":"
	}
	return w.consequence(f, n) + ", because " + w.because(causes, f.Pool, n) + ":"
}

// alsoEvicted says that the workloads just listed are evicted as f is, and introduces more that are.
func alsoEvicted(f review.Finding, listed, more int) string {
	text := words.Pick(listed, "Its", "Their") + " running pods will also be evicted from pool " + f.Pool
	if more == 0 {
		return text + "."
	}
	return text + ", and so will those of " + words.Count(more, "more workload") + ":"
}

func (w wording) consequence(f review.Finding, n int) string {
	workloads, daemons := words.Count(n, "workload"), words.Count(n, "DaemonSet")
	switch {
	case f.Outcome == impact.Stranded && slices.ContainsFunc(f.Causes, w.leavesSomeRoom):
		return workloads + " will have pods with nowhere to run"
	case f.Outcome == impact.Stranded:
		return workloads + " will have nowhere to run"
	case f.Outcome == impact.Dropped:
		return daemons + " will not run on pool " + f.Pool
	case f.Outcome == impact.Crowded:
		return "The pods of " + workloads + " will not all fit"
	case f.Outcome == impact.Evicted:
		return workloads + " will be evicted from pool " + f.Pool
	case f.Outcome == impact.Unplaced:
		return workloads + words.Pick(n, " fits", " fit") + " no pool, before or after the change"
	case f.Pool != "":
		return daemons + " may not run on pool " + f.Pool
	}
	return workloads + " may be affected"
}

// leavesSomeRoom reports whether a cause may strand only some of a workload's replicas.
func (w wording) leavesSomeRoom(c impact.Cause) bool {
	return c.Kind == impact.CauseTopology || c.Kind == impact.CauseVolume || c.Kind == impact.CauseNodes && w.changes[c.Pool].Shrinks
}

// because words the causes. here is the pool that the sentence has named already.
func (w wording) because(causes []impact.Cause, here string, n int) string {
	var clauses, taints, pools []string
	for i, c := range causes {
		switch pools = append(pools, c.Pool); {
		case c.Kind == impact.CauseResource && i > 0 && causes[i-1].Kind == c.Kind && causes[i-1].Pool == c.Pool:
			clauses[len(clauses)-1] += " and " + c.Detail
		case c.Kind != impact.CauseTaint:
			clauses = append(clauses, w.clause(c, n))
		case c.Pool == here:
			taints = append(taints, c.Detail)
		default:
			taints = append(taints, c.Detail+" on pool "+c.Pool)
		}
	}
	if pools = order.Set(pools); len(causes) > mostCauses {
		return "of the changes to " + words.Pools(pools)
	}
	if taints != nil {
		clauses = append(clauses, words.Pick(n, "it does", "they do")+" not tolerate "+strings.Join(taints, " or "))
	}
	return words.List(clauses)
}

func (w wording) clause(c impact.Cause, n int) string {
	name, change := "pool "+c.Pool, w.changes[c.Pool]
	switch {
	case c.Kind == impact.CauseLabel && change.Action == review.Created:
		return "the new " + name + " does not match on the label " + c.Detail
	case c.Kind == impact.CauseLabel:
		return "the label " + c.Detail + " changes on " + name
	case c.Kind == impact.CauseResource:
		return name + " offers too little " + c.Detail
	case c.Kind == impact.CauseVolume:
		return name + " cannot reach " + words.Pick(n, "its volumes", "their volumes")
	case c.Kind == impact.CauseTopology:
		return name + " changes how " + words.Pick(n, "it", "they") + " can spread over " + c.Detail
	case change.Shrinks || change.Action == review.Updated || change.Action == "":
		return name + " shrinks"
	}
	return name + " " + verb(change.Action)
}

// reasons returns the sentences to show under a workload, without its name.
func (w wording) reasons(f review.Finding) (sentences []string) {
	// The heading says all that there is to say of a taint.
	if causes := sharedCauses(f); !w.verbose && causes != nil && len(causes) <= mostCauses && !slices.ContainsFunc(causes, isNotTaint) {
		if f.AfterSeconds > 0 {
			return []string{fmt.Sprint("It is evicted after ", time.Duration(f.AfterSeconds)*time.Second, ".")}
		}
		return nil
	}
	reword := strings.NewReplacer(
		"the spread of "+f.Subject+" ", "its spread ", f.Subject+" ", "it ", f.Subject+",", "it,",
		// Package impact asks for more of a pool, but here the user has not written it.
		"; state its values for ", ", which the inputs do not show for ", "; state the resources of ", ", which the inputs do not show for ",
	)
	for _, reason := range f.Reasons {
		reason = reword.Replace(reason + " ")
		sentences = append(sentences, strings.ToUpper(reason[:1])+strings.TrimSuffix(reason[1:], " ")+".")
	}
	// The last reason draws the conclusion, so it is always kept.
	if left := len(sentences) - mostReasons; !w.verbose && left > 1 {
		sentences = slices.Replace(sentences, mostReasons-1, len(sentences)-1, fmt.Sprintf("(%d more reasons with --verbose)", left))
	}
	return sentences
}

func isNotTaint(c impact.Cause) bool { return c.Kind != impact.CauseTaint }

// A fix is what to add to the pods of a block.
type fix struct {
	lead string
	yaml []string
}

func fixOf(findings []review.Finding) *fix {
	first := findings[0]
	if len(first.Tolerations) == 0 {
		return nil
	}
	whom := "it"
	if slices.ContainsFunc(findings, func(f review.Finding) bool { return f.Subject != first.Subject }) {
		whom = "them"
	}
	f := &fix{lead: "To allow " + whom + " there, add:", yaml: []string{"tolerations:"}}
	for _, t := range first.Tolerations {
		fields := []string{"key: " + scalar(t.Key)}
		if t.Operator == placement.OpExists {
			fields = append(fields, "operator: Exists")
		} else if t.Value != "" {
			fields = append(fields, "value: "+scalar(t.Value))
		}
		f.yaml = append(f.yaml, "- {"+strings.Join(append(fields, "effect: "+string(t.Effect)), ", ")+"}")
	}
	return f
}

// scalar quotes a text that YAML would read as something else, such as "true".
func scalar(text string) string {
	quoted, _ := yaml.Marshal(text) // a string always has a YAML form
	return strings.TrimSpace(string(quoted))
}

// verdict sums up the review in a line or two.
func verdict(r *review.Result, verbose bool) []string {
	counts := map[impact.Outcome]int{}
	for _, f := range r.Findings {
		counts[f.Outcome]++
	}
	var parts []string
	for _, outcome := range review.Outcomes {
		if counts[outcome] > 0 && outcome != impact.Unplaced {
			parts = append(parts, fmt.Sprint(counts[outcome], " ", strings.ToLower(string(outcome))))
		}
	}
	if parts == nil {
		parts = []string{"no findings"}
	}
	if r.Ignored > 0 {
		parts = append(parts, words.Count(r.Ignored, "finding")+" ignored")
	}
	if len(r.Problems) > 0 {
		parts = append(parts, words.Count(len(r.Problems), "problem")+" with the pools")
	}
	lines := []string{fmt.Sprintf("Reviewed %s: %s.", words.Count(r.Workloads, "workload"), strings.Join(parts, ", "))}
	if n := counts[impact.Unplaced]; n > 0 && !verbose {
		lines = append(lines, fmt.Sprintf("%s %s no pool, before or after the change (unplaced). --verbose lists %s.",
			words.Count(n, "workload"), words.Pick(n, "fits", "fit"), words.Pick(n, "it", "them")))
	}
	return lines
}

// forEach introduces the reasons that several workloads share.
func forEach(r run) string { return fmt.Sprintf("For each of these %d:", len(r.findings)) }
