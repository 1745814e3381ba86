package review

import (
	"fmt"
	"path"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/cluster"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
)

// Outcomes lists the outcomes, the worst first.
var Outcomes = []impact.Outcome{impact.Stranded, impact.Dropped, impact.Crowded, impact.Evicted, impact.Unsure, impact.Unplaced}

// A Result is all that a review says. Its JSON is the command's, and no list in it is null.
type Result struct {
	Findings   []Finding    `json:"findings"`
	Problems   []string     `json:"problems"`
	NotChecked []string     `json:"notChecked"`
	Changes    []PoolChange `json:"changes"`
	Workloads  int          `json:"workloads"` // how many were read
	Ignored    int          `json:"ignored"`   // how many findings were left out
}

// A Finding is an impact.Finding, with the file of its workload.
type Finding struct {
	Outcome      impact.Outcome        `json:"outcome"`
	Kind         string                `json:"kind"`
	Namespace    string                `json:"namespace"`
	Name         string                `json:"name"`
	Pool         string                `json:"pool"`
	Source       string                `json:"source"`
	Reasons      []string              `json:"reasons"`
	Causes       []impact.Cause        `json:"causes"`
	Tolerations  placement.Tolerations `json:"tolerations"`
	AfterSeconds int64                 `json:"afterSeconds,omitempty"` // of an eviction

	Subject string `json:"-"` // the workload, as the reasons name it
}

// Sides returns the pools as they were understood, with sensitive values hidden.
func (ps *Pools) Sides() Sides {
	return Sides{ps.secrets.groups(ps.understood.Before), ps.secrets.groups(ps.understood.After)}
}

// Review says what the change breaks. It only counts the findings whose
// namespace/name fits one of the patterns, which must be valid for path.Match.
func (ps *Pools) Review(ignore []string) (*Result, error) {
	findings, err := impact.Review(ps.cluster.Workloads, ps.reviewed.Before, ps.reviewed.After)
	if err == nil {
		findings, err = ps.withoutSameUserData(findings)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot review the change: %s", ps.secrets.text(err.Error()))
	}
	r := &Result{
		Findings: make([]Finding, 0, len(findings)), Problems: []string{}, Changes: []PoolChange{},
		NotChecked: []string{}, Workloads: len(ps.cluster.Workloads),
	}
	for _, line := range ps.notChecked {
		if !slices.Contains(r.NotChecked, line) {
			r.NotChecked = append(r.NotChecked, line)
		}
	}
	for _, c := range ps.changes {
		if summary, matters := c.summary(ps.secrets); matters {
			r.Changes = append(r.Changes, summary)
		}
		for _, p := range c.problems {
			r.Problems = append(r.Problems, ps.problemText(c.name, p))
		}
	}
	for _, f := range findings {
		name := cluster.Namespace(f.Workload.Pod.Namespace) + "/" + f.Workload.Pod.Name
		if slices.ContainsFunc(ignore, func(pattern string) bool { matches, _ := path.Match(pattern, name); return matches }) {
			r.Ignored++
		} else {
			r.Findings = append(r.Findings, ps.finding(f))
		}
	}
	return r, nil
}

func (ps *Pools) finding(f impact.Finding) Finding {
	w := f.Workload
	out := Finding{
		Outcome: f.Outcome, Kind: w.Kind, Namespace: cluster.Namespace(w.Pod.Namespace), Name: w.Pod.Name, Pool: f.Pool,
		Source: ps.cluster.Source(w), Causes: []impact.Cause{}, Tolerations: ps.secrets.fix(f.Tolerations),
		AfterSeconds: int64(f.After.Seconds()), Subject: cluster.Describe(w),
	}
	for _, reason := range f.Reasons {
		out.Reasons = append(out.Reasons, ps.secrets.text(reason))
	}
	for _, c := range f.Causes {
		c.Detail = ps.secrets.text(c.Detail)
		out.Causes = append(out.Causes, c)
	}
	return out
}

func (ps *Pools) problemText(name string, p pool.Problem) string {
	switch {
	case p.Text == "":
		return fmt.Sprintf("Pool %s: %s: %s", name, p.What, p.Detail)
	case ps.secrets.has(p.Key):
		return fmt.Sprintf("Pool %s: %s %s=%s is refused; the reason could show the value", name, p.What, p.Key, hidden)
	}
	return fmt.Sprintf("Pool %s: %s %q: %s", name, p.What, p.Text, p.Detail)
}
