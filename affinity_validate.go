package placement

import (
	"maps"
	"slices"
	"strconv"

	"github.com/placement/placement/internal/syntax"
)

// Validate reports what the API server would refuse in a new pod's node
// affinity, as [Problems]. See also [NodeAffinity.Lint].
func (a NodeAffinity) Validate() error {
	return a.problems().err()
}

// Validate reports what the API server would refuse in a new pod's affinity,
// as [Problems]. It takes the pod to have none of the labels that
// MatchLabelKeys names; [Affinity.Lint] covers the pod that has them.
func (a Affinity) Validate() error {
	return a.check(NodeAffinity.problems, PodAffinity.problems).err()
}

func (a Affinity) check(node func(NodeAffinity) Problems, pod func(PodAffinity) Problems) (ps Problems) {
	ps.add(node(a.Node), named("nodeAffinity"))
	ps.add(pod(a.Pod), named("podAffinity"))
	ps.add(pod(a.PodAnti), named("podAntiAffinity"))
	return ps
}

func (t Term) problems(value func(string) Problems) (ps Problems) {
	ps.add(t.MatchExpressions.problems(nodeOperators, value), named("matchExpressions"))
	ps.add(each(t.MatchFields, Requirement.fieldProblems), named("matchFields"))
	return ps
}

func (a NodeAffinity) problems() (ps Problems) {
	required := each(a.Required, func(t Term) Problems { return t.problems(checkValue) })
	if a.Required != nil && len(a.Required) == 0 {
		required = problem(KindRequired, "", "want at least one term; to allow every node, leave the field out")
	}
	ps.add(required, named(requiredField), named("nodeSelectorTerms"))
	for i, p := range a.Preferred {
		ps.add(checkWeight(p.Weight), named(preferredField), index(i), named("weight"))
		// The server takes any text as a preferred value.
		anyValue := func(string) Problems { return nil }
		ps.add(p.Term.problems(anyValue), named(preferredField), index(i), named("preference"))
	}
	return ps
}

func (a PodAffinity) problems() (ps Problems) {
	ps.add(each(a.Required, PodTerm.problems), named(requiredField))
	for i, p := range a.Preferred {
		ps.add(checkWeight(p.Weight), named(preferredField), index(i), named("weight"))
		ps.add(p.Term.problems(), named(preferredField), index(i), named("podAffinityTerm"))
	}
	return ps
}

func (t PodTerm) problems() (ps Problems) {
	ps.add(checkKey(t.TopologyKey), named("topologyKey"))
	ps.add(t.LabelSelector.problems(), named("labelSelector"))
	ps.add(t.NamespaceSelector.problems(), named("namespaceSelector"))
	ps.add(each(t.Namespaces, checkNamespace), named("namespaces"))
	ps.add(t.labelKeyProblems(t.MatchLabelKeys), named("matchLabelKeys"))
	ps.add(t.labelKeyProblems(t.MismatchLabelKeys), named("mismatchLabelKeys"))

	mismatched, uses := setOf(t.MismatchLabelKeys), t.LabelSelector.keyUses()
	for i, key := range t.MatchLabelKeys {
		if mismatched[key] {
			ps.add(problem(KindInvalid, key, "the key is also in mismatchLabelKeys"), named("matchLabelKeys"), index(i))
		}
		// The server adds an expression for each such label that the pod has,
		// then refuses a key that the selector uses twice.
		if uses[key] > 1 {
			ps.add(problem(KindInvalid, key, "the key is also in labelSelector"), named("matchLabelKeys"), index(i))
		}
	}
	return ps
}

func (t PodTerm) labelKeyProblems(keys []string) Problems {
	if len(keys) > 0 && t.LabelSelector == nil {
		return problem(KindInvalid, commas(keys), "these keys need a labelSelector, if only an empty one")
	}
	return each(keys, checkKey)
}

// keyUses counts the labels and expressions of s by key.
func (s *Selector) keyUses() map[string]int {
	uses := map[string]int{}
	for _, r := range s.requirements() {
		uses[r.Key]++
	}
	return uses
}

// requirements returns the labels of s, in key order, then its expressions.
func (s *Selector) requirements() (rs Requirements) {
	if s == nil {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(s.MatchLabels)) {
		rs = append(rs, Requirement{key, OpIn, []string{s.MatchLabels[key]}})
	}
	return append(rs, s.MatchExpressions...)
}

func (s *Selector) problems() (ps Problems) {
	if s == nil {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(s.MatchLabels)) {
		ps.add(checkKey(key), named("matchLabels"))
		for _, p := range checkValue(s.MatchLabels[key]) {
			ps.add(problem(p.Kind, p.Value, p.Detail+" (at key "+syntax.Show(key)+")"), named("matchLabels"))
		}
	}
	ps.add(s.MatchExpressions.problems(selectorOperators, checkValue), named("matchExpressions"))
	return ps
}

func checkWeight(weight int32) Problems {
	if weight < 1 || weight > 100 {
		return problem(KindInvalid, strconv.Itoa(int(weight)), "a weight must be from 1 to 100")
	}
	return nil
}

func checkNamespace(name string) Problems {
	if syntax.IsDNSLabel(name) {
		return nil
	}
	return problem(KindInvalid, name, syntax.WhyNotDNSLabel("a namespace", name))
}
