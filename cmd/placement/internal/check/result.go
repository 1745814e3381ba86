// Package check compares two snapshots with one call of impact.Compare, and gives
// findings that hold no secret.
package check

import (
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/resolve"
	"github.com/placement/placement/impact"
)

// Outcomes lists the outcomes, the worst first.
var Outcomes = []impact.Outcome{impact.Stranded, impact.Dropped, impact.Crowded, impact.Blocked, impact.Evicted, impact.Unsure, impact.Unplaced}

// A Result is all that a review says. Its JSON is the command's, and no list in it is null.
type Result struct {
	Findings   []Finding        `json:"findings"`
	Problems   []string         `json:"problems"`
	NotChecked []string         `json:"notChecked"`
	Unread     []object.Unread  `json:"unread"`
	Changes    []resolve.Change `json:"changes"`
	Workloads  int              `json:"workloads"` // how many were read, the inferred ones included
	Inferred   int              `json:"inferred"`
	Ignored    int              `json:"ignored"` // how many findings were left out

	Edited int  `json:"-"` // how many workloads the change adds, edits or deletes
	Alone  bool `json:"-"` // there was no change: "placement check" judged one side
	Gate   Gate `json:"-"`

	HasNodes bool `json:"-"` // some were given
}

// A Gate is what --fail-on lists.
type Gate struct {
	Outcomes []impact.Outcome
	Unread   bool
}

// Fails reports whether the command exits with 1.
func (r *Result) Fails() bool {
	return len(r.Problems) > 0 || r.Gate.Unread && len(r.Unread) > 0 ||
		slices.ContainsFunc(r.Findings, func(f Finding) bool { return slices.Contains(r.Gate.Outcomes, f.Outcome) })
}

// A Finding is an impact.Finding, with the place of its workload.
type Finding struct {
	Outcome      impact.Outcome        `json:"outcome"`
	Kind         string                `json:"kind"`
	Namespace    string                `json:"namespace"`
	Name         string                `json:"name"`
	Part         string                `json:"part"`
	Pool         string                `json:"pool"`
	Source       string                `json:"source"`
	Line         int                   `json:"line"` // 0 if the source is no file
	Reasons      []string              `json:"reasons"`
	Causes       []impact.Cause        `json:"causes"`
	Tolerations  placement.Tolerations `json:"tolerations"`
	AfterSeconds int64                 `json:"afterSeconds,omitempty"` // of an eviction

	Subject   string            `json:"-"` // the workload, as in "Deployment shop/web", without its part
	Sentences []impact.Sentence `json:"-"` // the reasons as values
	Inferred  bool              `json:"-"`
}
