package check

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/format"
	"github.com/placement/placement/cmd/placement/internal/resolve"
	"github.com/placement/placement/cmd/placement/internal/snapshot"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
)

// Options say how to judge.
type Options struct {
	Alone  bool     // judge the side after alone, with every workload new
	Ignore []string // patterns for namespace/name, which must be valid for path.Match
	Gate   Gate
}

// Pools works out the pools of both snapshots.
func Pools(p *snapshot.Pair, alone bool) resolve.Resolved {
	workloads := p.After
	if len(p.Before) > 0 && (len(p.After) == 0 || &p.Before[0] != &p.After[0]) {
		workloads = slices.Concat(p.Before, p.After)
	}
	return resolve.Pools(p.Pools, resolve.Cluster{Nodes: p.Nodes, Workloads: workloads, Alone: alone})
}

// Run says what the change from one snapshot to the other breaks.
func Run(p *snapshot.Pair, o Options) (*Result, error) {
	pools := Pools(p, o.Alone)
	partial := len(p.Nodes) == 0
	before := impact.Cluster{Pools: pools.Sides.Before, Workloads: p.Before, Partial: partial}
	after := impact.Cluster{Pools: pools.Sides.After, Workloads: p.After, Partial: partial}
	if o.Alone {
		before = impact.Cluster{Partial: partial}
	}
	if err := nothingToJudge(before, after, p, pools); err != nil {
		return nil, err
	}
	hider := newHider(p, pools)
	findings, err := impact.Compare(before, after)
	if err != nil {
		return nil, hider.error(err)
	}

	r := &Result{
		Findings: make([]Finding, 0, len(findings)), Unread: p.Unread,
		Problems: append([]string{}, pools.Problems...), Changes: append([]resolve.Change{}, pools.Changes...),
		NotChecked: append(append([]string{}, pools.NotChecked...), p.NotChecked...),
		Workloads:  len(p.After), Edited: p.Edited, Alone: o.Alone, Gate: o.Gate, HasNodes: !partial,
	}
	for _, w := range p.After {
		if p.TraitsOf(w).Inferred {
			r.Inferred++
		}
	}
	for _, f := range findings {
		name := format.Namespace(f.Workload.Pod.Namespace) + "/" + f.Workload.Pod.Name
		if slices.ContainsFunc(o.Ignore, func(pattern string) bool { matches, _ := path.Match(pattern, name); return matches }) {
			r.Ignored++
		} else {
			r.Findings = append(r.Findings, hider.finding(f))
		}
	}
	return r, nil
}

// nothingToJudge keeps a command that read the wrong folder from passing.
func nothingToJudge(before, after impact.Cluster, p *snapshot.Pair, pools resolve.Resolved) error {
	var lacks []string
	if len(before.Workloads)+len(after.Workloads) == 0 {
		lacks = append(lacks, "no workloads were found; give manifests, charts or kustomizations as arguments, what another tool prints with --render, or --live")
	}
	if len(before.Pools)+len(after.Pools)+len(pools.Problems) == 0 {
		lacks = append(lacks, "no node pools were found; give a Terraform plan with --plan, a file of NodePools, Nodes or pools as an argument, or --live")
	}
	if lacks == nil {
		return nil
	}
	names := map[string][]string{}
	var reasons []string
	for _, u := range p.Unread {
		reason := u.Reason
		if u.Remedy != "" {
			reason += " (" + u.Remedy + " would read it)"
		}
		names[reason], reasons = append(names[reason], strings.TrimSpace(u.Kind+" "+u.Name)+" in "+u.Source), append(reasons, reason)
	}
	for _, reason := range order.Set(reasons) {
		lacks = append(lacks, fmt.Sprintf("not read: %s: %s", words.Some(names[reason]), reason))
	}
	for _, line := range slices.Concat(p.Pools.NotChecked, p.NotChecked) {
		lacks = append(lacks, "not checked: "+line)
	}
	return errors.New(strings.Join(lacks, "\n"))
}
