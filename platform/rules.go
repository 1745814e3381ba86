package platform

import (
	"fmt"
	"slices"

	"github.com/placement/placement"
)

// Validate reports what Kubernetes would refuse in a pool's taints, and then
// what the platform would, as [placement.Problems]. A missing effect counts as
// the platform's default, if it has one; see [Platform.Normalize].
func (p Platform) Validate(ts placement.Taints) error {
	f := p.facts()
	if f.name == "" {
		return placement.Problems{problem("", placement.KindUnsupported, p.String(), "unknown platform")}
	}
	ts = slices.Clone(ts)
	for i, t := range ts {
		// Only a missing effect: one in another spelling must still be refused.
		if f.isUnset(string(t.Effect)) {
			ts[i].Effect = f.defaultEffect
		}
	}
	ps := placement.ProblemsOf(ts.Validate())
	if f.maxTaints > 0 && len(ts) > f.maxTaints {
		ps = append(ps, problem("", placement.KindInvalid, "", fmt.Sprintf("%s takes at most %d taints, not %d", p, f.maxTaints, len(ts))))
	}
	if f.refuses != nil {
		for i, t := range ts {
			if why, refused := f.refuses(t); refused {
				ps = append(ps, placement.ProblemsOf(placement.Problems{why}, placement.Step{Index: i})...)
			}
		}
	}
	return ps.Err()
}

// ValidateKarpenter is [Karpenter].Validate for both lists of a NodePool, which
// may not share a key and effect. Paths start at "taints" or "startupTaints".
func ValidateKarpenter(taints, startupTaints placement.Taints) error {
	startup := placement.Step{Field: "startupTaints"}
	ps := append(placement.ProblemsOf(Karpenter.Validate(taints), placement.Step{Field: "taints"}), placement.ProblemsOf(Karpenter.Validate(startupTaints), startup)...)
	positions := map[placement.Taint]int{}
	for i, t := range slices.Backward(taints) {
		positions[placement.Taint{Key: t.Key, Effect: t.Effect}] = i
	}
	for i, t := range startupTaints {
		if first, shared := positions[placement.Taint{Key: t.Key, Effect: t.Effect}]; shared {
			ps = append(ps, placement.Problem{
				Path: placement.Path{startup, {Index: i}}, Kind: placement.KindDuplicate, Value: t.String(),
				Detail: fmt.Sprintf("taints[%d] and startupTaints[%d] have the same key and effect; keep one", first, i),
			})
		}
	}
	return ps.Err()
}

// problem returns a problem at a field, or at the value itself for "".
func problem(field string, kind placement.Kind, value, detail string) placement.Problem {
	p := placement.Problem{Kind: kind, Value: value, Detail: detail}
	if field != "" {
		p.Path = placement.Path{{Field: field}}
	}
	return p
}
