package frozen_test

import (
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
)

// Never edit a generator in this file, since that moves every digest. It uses
// neither rapid nor placementtest, whose draws may change. Add new ones instead.

// A source is a SplitMix64 generator.
type source struct {
	state  uint64
	faulty bool // whether it also draws invalid parts
}

// sourceOf gives each value a seed of its own, so that subjects are independent.
func sourceOf(subject string, i int) *source {
	h := fnv.New64a()
	h.Write([]byte(subject + " " + strconv.Itoa(i)))
	return &source{state: h.Sum64(), faulty: i%2 == 1}
}

func (s *source) below(n int) int {
	s.state += 0x9e3779b97f4a7c15
	z := (s.state ^ s.state>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return int((z ^ z>>31) % uint64(n))
}

func (s *source) fault() bool { return s.faulty && s.below(6) == 0 }

func pick[T any](s *source, options ...T) T { return options[s.below(len(options))] }

// list draws up to most entries, some of them repeats. With none it is nil or empty.
func list[T any](s *source, most int, draw func(*source) T) []T {
	n := s.below(most + 1)
	if n == 0 && s.below(2) == 0 {
		return nil
	}
	out := []T{}
	for i := range n {
		if i > 0 && s.below(5) == 0 {
			out = append(out, out[s.below(i)])
		} else {
			out = append(out, draw(s))
		}
	}
	return out
}

func (s *source) text(usual ...string) string {
	if !s.fault() {
		return pick(s, usual...)
	}
	return pick(s, "", " ", "*", `""`, "a b", "a,b", "a=b", "a:b", "a)", "{a}", "a;", "!a", "-1", "+1", "a\n", `a\`, "é", "\xff", "<a>",
		"a/b/c", "/a", "A.b/c", "_", "null", strings.Repeat("n", 64), strings.Repeat("p", 254)+"/a")
}

func (s *source) key() string {
	return s.text("a", "a-b", "a.b", "a0", "B", "zone", "in", "example.com/gpu", "CriticalAddonsOnly", "node.kubernetes.io/x", strings.Repeat("n", 63))
}

func (s *source) value() string {
	return s.text("", "a", "a-b", "a_b", "B", "5", "05", "10", "1.10", "true", "9223372036854775808")
}

func (s *source) effect() placement.Effect {
	if s.fault() {
		return placement.Effect(s.text("", "NO_SCHEDULE", "Never"))
	}
	return pick[placement.Effect](s, "NoSchedule", "PreferNoSchedule", "NoExecute")
}

func (s *source) operator(usual ...placement.Operator) placement.Operator {
	if s.fault() {
		return placement.Operator(s.text("", "in", "Gt", "Lt", "Equal", "In", "Exists", "Gte"))
	}
	return pick(s, usual...)
}

func (s *source) labels() map[string]string {
	pairs := list(s, 3, func(s *source) [2]string { return [2]string{s.key(), s.value()} })
	if pairs == nil {
		return nil
	}
	labels := map[string]string{}
	for _, pair := range pairs {
		labels[pair[0]] = pair[1]
	}
	return labels
}

func (s *source) taint() placement.Taint {
	return placement.Taint{Key: s.key(), Value: s.value(), Effect: s.effect()}
}

func (s *source) taints() placement.Taints {
	return list(s, pick(s, 3, 3, 6, 6, 6, 20, 70), (*source).taint)
}

func (s *source) toleration() placement.Toleration {
	t := placement.Toleration{Key: pick(s, s.key(), s.key(), ""), Operator: s.operator("Exists", "Equal", ""), Effect: pick(s, s.effect(), s.effect(), "")}
	if t.Operator != "Exists" || s.fault() {
		t.Value = s.value()
	}
	if t.Effect == "NoExecute" && s.below(2) == 0 || s.fault() {
		seconds := pick[int64](s, 0, 60, 300, -1, 1<<62)
		t.Seconds = &seconds
	}
	return t
}

func (s *source) tolerations() placement.Tolerations { return list(s, 5, (*source).toleration) }

func (s *source) requirement() placement.Requirement {
	r := placement.Requirement{Key: s.key(), Operator: s.operator("In", "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")}
	switch {
	case s.fault():
		r.Values = list(s, 3, (*source).value)
	case r.Operator == "In" || r.Operator == "NotIn":
		r.Values = append(list(s, 3, (*source).value), s.value())
	case r.Operator == "Gt" || r.Operator == "Lt":
		r.Values = []string{s.text("0", "5", "05", "10", "2.5")}
	}
	return r
}

func (s *source) requirements() placement.Requirements { return list(s, 4, (*source).requirement) }

func (s *source) field() placement.Requirement {
	name := func(s *source) string { return s.text("n1", "n2") }
	r := placement.Requirement{Key: s.text("metadata.name"), Operator: s.operator("In", "NotIn"), Values: []string{name(s)}}
	if s.fault() {
		r.Values = list(s, 3, name)
	}
	return r
}

func (s *source) term() placement.Term {
	return placement.Term{MatchExpressions: s.requirements(), MatchFields: list(s, pick(s, 0, 0, 2), (*source).field)}
}

func (s *source) weight() int32 {
	if s.fault() {
		return pick[int32](s, 0, -1, 101)
	}
	return pick[int32](s, 1, 9, 10, 100)
}

func (s *source) nodeAffinity() placement.NodeAffinity {
	return placement.NodeAffinity{
		Required:  list(s, 3, (*source).term),
		Preferred: list(s, 3, func(s *source) placement.Preference { return placement.Preference{Weight: s.weight(), Term: s.term()} }),
	}
}

func (s *source) selector() placement.Selector {
	return placement.Selector{MatchLabels: s.labels(), MatchExpressions: list(s, 2, (*source).requirement)}
}

func (s *source) optionalSelector() *placement.Selector {
	selector := s.selector()
	return pick(s, &selector, &selector, nil, &placement.Selector{})
}

func (s *source) podTerm() placement.PodTerm {
	return placement.PodTerm{
		TopologyKey: s.key(), LabelSelector: s.optionalSelector(), NamespaceSelector: pick(s, s.optionalSelector(), nil),
		Namespaces:     list(s, 3, func(s *source) string { return s.text("default", "team-a") }),
		MatchLabelKeys: list(s, pick(s, 0, 3), (*source).key), MismatchLabelKeys: list(s, pick(s, 0, 3), (*source).key),
	}
}

func (s *source) podAffinity() placement.PodAffinity {
	return placement.PodAffinity{
		Required: list(s, 2, (*source).podTerm),
		Preferred: list(s, 2, func(s *source) placement.PodPreference {
			return placement.PodPreference{Weight: s.weight(), Term: s.podTerm()}
		}),
	}
}

func (s *source) affinity() placement.Affinity {
	var none placement.PodAffinity
	return placement.Affinity{Node: pick(s, s.nodeAffinity(), s.nodeAffinity(), placement.NodeAffinity{}), Pod: pick(s, s.podAffinity(), none), PodAnti: pick(s, s.podAffinity(), none)}
}

func (s *source) dedicated() platform.DedicatedNodeAffinities {
	return list(s, 3, func(s *source) platform.DedicatedNodeAffinity {
		count := func() int32 { return pick[int32](s, 0, 0, 2, 4, 8, s.weight()) }
		return platform.DedicatedNodeAffinity{
			Name: s.text("group", "g"), AZName: s.text("zone-a", "zone-b"),
			InstanceTypes: list(s, 3, func(s *source) string { return s.text("n1", "n2-large") }),
			Affinity:      s.requirements(), CPUsPerGPU: count(), MinGPUsPerNode: count(), MaxCPU: count(),
		}
	})
}

func (s *source) karpenter() platform.KarpenterRequirements {
	return list(s, 4, func(s *source) platform.KarpenterRequirement {
		r := s.requirement()
		if r.Operator == "Gt" || r.Operator == "Lt" {
			r.Operator += pick[placement.Operator](s, "", "e")
		}
		return platform.KarpenterRequirement{Key: r.Key, Operator: r.Operator, Values: r.Values, MinValues: pick(s, nil, nil, new(pick(s, 1, 2, int(s.weight()))))}
	})
}
