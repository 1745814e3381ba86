package format

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	strict "sigs.k8s.io/json"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
)

var _ = registerPools(readPoolList, object.PoolList.Group, object.PoolList.Kind)

// readPoolList reads the lists of impact.Pool in a file, when it is given the first.
// Entries that share a name are one pool.
func readPoolList(from *entry) (pools []*declared.Pool) {
	var lists []*entry
	for _, e := range from.others(from.Type) {
		if e.Origin.File == from.Origin.File && e.Input == from.Input && !slices.ContainsFunc(lists, func(seen *entry) bool {
			return seen.Origin == e.Origin && slices.Equal(seen.Object.JSON, e.Object.JSON)
		}) {
			lists = append(lists, e)
		}
	}
	if lists[0] != from {
		return nil
	}
	named := map[string]*declared.Pool{}
	for _, list := range lists {
		groups, problems, err := writtenGroups(list.Object.JSON)
		if err != nil {
			list.Refuse(err)
			return nil
		}
		entries := list.List()
		for i, g := range groups {
			p := named[g.Name]
			if p == nil {
				p = &declared.Pool{Origin: list.Origin, Name: setting.Is(g.Name), Spec: cloud.Written{}}
				named[g.Name], pools = p, append(pools, p)
			}
			p.Spec, p.Problems = append(p.Spec.(cloud.Written), g), append(p.Problems, problems[i]...)
			p.Placeholders += entries[i].Placeholders()
		}
	}
	return pools
}

// writtenGroups refuses unknown fields, since a misspelled "taints" would hide a change.
func writtenGroups(data []byte) (groups []impact.Pool, problems [][]declared.Problem, err error) {
	// This goes first, since only it refuses a quantity that would take minutes to work out.
	var sizes []struct {
		MaxNodes       *int                `json:"maxNodes"`
		Allocatable    corev1.ResourceList `json:"allocatable"`
		MinAllocatable corev1.ResourceList `json:"minAllocatable"`
		Limits         corev1.ResourceList `json:"limits"`
	}
	if err := object.Decode(data, &sizes); err != nil {
		return nil, nil, fmt.Errorf("want a list of pools: %w", err)
	}
	faults, err := strict.UnmarshalStrict(data, &groups)
	if err = errors.Join(append(faults, err)...); err != nil {
		return nil, nil, fmt.Errorf("want a list of pools: %w", err)
	}
	for i, size := range sizes {
		if size.MaxNodes != nil && *size.MaxNodes == 0 {
			return nil, nil, fmt.Errorf("[%d].maxNodes: 0 would mean no limit; leave out the field for no limit, or the pool if it has no nodes", i)
		}
		problems = append(problems, clean(&groups[i]))
	}
	if _, err := impact.Review(nil, groups, nil); err != nil {
		faults := slices.Clone(placement.ProblemsOf(err))
		for i, p := range faults {
			faults[i].Path = p.Path[min(1, len(p.Path)):] // without Review's "before"
		}
		return nil, nil, faults.Err()
	}
	return groups, problems, nil
}

// clean makes placeholders unknown, and takes out the taints and labels that no node could have.
func clean(g *impact.Pool) (problems []declared.Problem) {
	for _, key := range slices.Sorted(maps.Keys(g.Labels)) {
		value := g.Labels[key]
		faults := placement.ProblemsOf(placement.Labels{key: value}.Validate())
		switch {
		case object.IsPlaceholder(key):
			g.UnknownLabels = append(g.UnknownLabels, declared.AnyLabel)
		case object.IsPlaceholder(value):
			g.UnknownLabels = append(g.UnknownLabels, key)
		case faults != nil:
			problems = append(problems, declared.Problem{What: "label", Key: key, Text: setting.Is(key + "=" + value), Detail: faults[0].Detail})
		default:
			continue
		}
		delete(g.Labels, key)
	}
	g.Requirements = slices.DeleteFunc(g.Requirements, func(r placement.Requirement) bool {
		unknown := slices.ContainsFunc(r.Values, object.IsPlaceholder)
		if unknown {
			g.UnknownLabels = append(g.UnknownLabels, r.Key)
		}
		return unknown
	})
	var kept placement.Taints
	for _, t := range g.Taints {
		if slices.ContainsFunc([]string{t.Key, t.Value, string(t.Effect)}, object.IsPlaceholder) {
			g.UnknownTaints = true
		} else if faults := placement.ProblemsOf(append(slices.Clip(kept), t).Validate()); faults != nil {
			taint := declared.Taint{Key: setting.Is(t.Key), Value: setting.Is(t.Value), Effect: setting.Is(string(t.Effect))}
			problems = append(problems, declared.TaintProblem("taint", taint, faults[0].Detail))
		} else {
			kept = append(kept, t)
		}
	}
	g.Taints = kept
	return problems
}
