package pool

import (
	"maps"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
)

// A Problem is something in a pool that its platform would refuse.
type Problem struct {
	What   string // such as "label"
	Key    string // empty if the problem is with a whole list
	Text   string // the refused entry, value and all
	Detail string
}

// Validate removes the labels and taints that the rules refuse, and returns why.
func (p *Pool) Validate(rules platform.Rules) (problems []Problem) {
	// What is unknown is given a valid stand-in, so that the rest is still checked.
	known := func(s, standIn string) string {
		if s == Unknown {
			return standIn
		}
		return s
	}
	for _, key := range slices.Sorted(maps.Keys(p.Labels)) {
		value := p.Labels[key]
		if key == Unknown || value == Unknown && len(rules.LabelValues[key]) > 0 {
			continue
		}
		for _, refused := range placement.ProblemsOf(rules.ValidateLabels(placement.Labels{key: known(value, NewName)})) {
			problems = append(problems, Problem{"label", key, key + "=" + value, refused.Detail})
			delete(p.Labels, key)
		}
	}

	var checked, standIns, kept placement.Taints
	for _, t := range p.Taints {
		if t.Key == Unknown || t.Effect == Unknown {
			kept = append(kept, t)
			continue
		}
		checked = append(checked, t)
		standIns = append(standIns, placement.Taint{Key: t.Key, Value: known(t.Value, NewName), Effect: t.Effect})
	}
	refused := map[int]bool{}
	for _, problem := range placement.ProblemsOf(rules.Validate(standIns)) {
		if len(problem.Path) == 0 {
			problems = append(problems, Problem{What: "taints", Detail: problem.Detail})
			continue
		}
		i := problem.Path[0].Index
		refused[i] = true
		problems = append(problems, TaintProblem("taint", checked[i], problem.Detail))
	}
	for i, t := range checked {
		if !refused[i] {
			kept = append(kept, t)
		}
	}
	p.Taints = kept
	return problems
}

// TaintProblem returns a problem with a taint, which it shows as it was typed.
func TaintProblem(what string, t placement.Taint, detail string) Problem {
	return Problem{what, t.Key, t.Key + "=" + t.Value + ":" + string(t.Effect), detail}
}
