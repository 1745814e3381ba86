package resolve

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/platform"
)

// A side is a pool before or after the change, as its platform makes it.
type side struct {
	declared *declared.Pool
	kind     declared.Kind
	declared.Shape

	labels []declared.Label // those that its owner or its user data declares, less what is refused
	taints []declared.Taint

	secretUserData bool
}

// newSide also returns what the platform would refuse, if it is asked to check. What
// exists already is only cleared of what no node could have.
func newSide(p *declared.Pool, describe func(*declared.Pool) declared.Shape, check bool) (s *side, problems []declared.Problem) {
	if p == nil {
		return nil, nil
	}
	s = &side{declared: p, kind: p.Spec.Kind(), Shape: describe(p)}
	s.Groups = slices.Clone(s.Groups)
	s.edit(func(g *declared.Group) {
		if *g = g.Clone(); s.kind.NameLabel != "" && g.Stated(s.kind.NameLabel) == nil {
			g.State(s.kind.NameLabel, p.NameInLabels())
		}
	})
	if s.secretUserData = s.Opaque.Secret; s.isOpaque() && s.OpaqueLabels == nil && !s.OpaqueTaints {
		s.OpaqueLabels, s.OpaqueTaints = []string{declared.AnyLabel}, true
	}
	var rules platform.Rules
	if check {
		rules = s.Rules
	}
	own, refusedLabels := validLabels(p.Labels, rules)
	fromUserData, _ := validLabels(s.Labels, platform.Rules{})
	s.labels = slices.Concat(fromUserData, own)
	s.taints, problems = validTaints(p.Taints, rules)
	if !check {
		return s, nil
	}
	return s, slices.Concat(refusedLabels, problems, p.Problems, s.Problems)
}

// standIn gives what is unknown a valid value, so that the rest is still checked.
func standIn(value setting.Text) string {
	if value.IsUnknown() {
		return declared.NewValue
	}
	return value.Value
}

func validLabels(labels []declared.Label, rules platform.Rules) (valid []declared.Label, problems []declared.Problem) {
	for _, l := range labels {
		var refused placement.Problems
		if key := l.Key.Value; !l.Key.IsUnknown() && (!l.Value.IsUnknown() || len(rules.LabelValues[key]) == 0) {
			refused = placement.ProblemsOf(rules.ValidateLabels(placement.Labels{key: standIn(l.Value)}))
		}
		if refused == nil {
			valid = append(valid, l)
		}
		for _, r := range refused {
			text := setting.Is(l.Key.Value + "=" + l.Value.String())
			text.Secret = l.Key.Secret || l.Value.Secret
			problems = append(problems, declared.Problem{What: "label", Key: l.Key.Value, Text: text, Detail: r.Detail})
		}
	}
	return valid, problems
}

func validTaints(taints []declared.Taint, rules platform.Rules) (valid []declared.Taint, problems []declared.Problem) {
	var checked []declared.Taint
	var standIns placement.Taints
	for _, t := range taints {
		if t.Key.IsUnknown() || t.Effect.IsUnknown() {
			valid = append(valid, t)
			continue
		}
		checked, standIns = append(checked, t), append(standIns, withStandIn(t))
	}
	refused := map[int]bool{}
	for _, problem := range placement.ProblemsOf(rules.Validate(standIns)) {
		if len(problem.Path) == 0 {
			problems = append(problems, declared.Problem{What: "taints", Detail: problem.Detail})
			continue
		}
		i := problem.Path[0].Index
		refused[i], problems = true, append(problems, declared.TaintProblem("taint", checked[i], problem.Detail))
	}
	for i, t := range checked {
		if !refused[i] {
			valid = append(valid, t)
		}
	}
	return valid, problems
}

func withStandIn(t declared.Taint) placement.Taint {
	plain := t.Plain()
	plain.Value = standIn(t.Value)
	return plain
}

func (s *side) isWritten() bool { return s.kind.Name == "" }

func (s *side) edit(edit func(*declared.Group)) {
	for i := range s.Groups {
		edit(&s.Groups[i])
	}
}

// groups returns the groups, or none if the pool does not exist on this side.
func (s *side) groups() []declared.Group {
	if s == nil {
		return nil
	}
	return s.Groups
}

// declaredKeys returns the labels of which the pool's owner says anything, sorted.
func (s *side) declaredKeys() []string {
	keys := slices.Clone(s.Keys)
	for _, l := range s.labels {
		if !l.Key.IsUnknown() {
			keys = append(keys, l.Key.Value)
		}
	}
	return order.Set(keys)
}

func (s *side) hasLabel(key string) bool {
	return slices.ContainsFunc(s.labels, func(l declared.Label) bool { return l.Key.Value == key })
}

func (s *side) declares(key string) bool { return s.hasLabel(key) || slices.Contains(s.Keys, key) }

// states reports whether the pool's owner or its platform says anything of a label.
func (s *side) states(key string) bool {
	return s.declares(key) || slices.ContainsFunc(s.Groups, func(g declared.Group) bool { return g.Stated(key) != nil })
}

// settles reports whether it states a label, or says that the label is unknown.
func (s *side) settles(key string) bool {
	return s.states(key) || slices.ContainsFunc(s.Groups, func(g declared.Group) bool { return slices.Contains(g.UnknownLabels, key) })
}

func (s *side) hasUnknownKeys() bool {
	return slices.ContainsFunc(s.labels, func(l declared.Label) bool { return l.Key.IsUnknown() })
}

// instanceTypes returns every type that the pool can make, or nil if that is not known.
func (s *side) instanceTypes() (types []string) {
	for _, g := range s.Groups {
		some := g.Values(corev1.LabelInstanceTypeStable)
		if some == nil {
			return nil
		}
		types = append(types, some...)
	}
	return order.Set(types)
}
