package placement

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement/internal/syntax"
)

// Validate reports what the API server would refuse in t, as [Problems].
func (t Taint) Validate() error {
	return t.problems().Err()
}

// Validate reports what the API server would refuse in a node's taints, as
// [Problems]: each bad key, value and effect, and each taint with the key and
// effect of an earlier one. One key with two effects is valid.
func (ts Taints) Validate() error {
	var seen identities
	var ps Problems
	for i := range ts {
		if !ts[i].isValid() {
			ps.add(ts[i].problems(), index(i))
		}
		if first := seen.first(ts, i); first != i {
			ps.add(ts.duplicate(first, i))
		}
	}
	return ps.Err()
}

// isValid spares the loop over a list the cost of gathering no problems.
func (t *Taint) isValid() bool {
	return syntax.IsKey(t.Key) && syntax.IsValue(t.Value) && t.Effect.known()
}

func (t *Taint) problems() (ps Problems) {
	ps.add(checkKey(t.Key), named("key"))
	ps.add(checkValue(t.Value), named("value"))
	ps.add(checkChoice(t.Effect, effects), named("effect"))
	return ps
}

func (ts Taints) duplicate(first, second int) Problems {
	return Problems{{
		Path: Path{index(second)}, Kind: KindDuplicate, Value: ts[second].String(),
		Detail: fmt.Sprintf("[%d] and [%d] have the same key and effect; keep one", first, second),
	}}
}

// Validate reports what the API server would refuse in a node's labels, as
// [Problems] in key order. A path cannot point into a map, so each problem has
// an empty one and names its key.
func (l Labels) Validate() error {
	return l.problems().Err()
}

func (l Labels) problems() (ps Problems) {
	for _, key := range slices.Sorted(maps.Keys(l)) {
		ps.add(checkKey(key))
		for _, p := range checkValue(l[key]) {
			ps.add(problem(p.Kind, p.Value, p.Detail+" (at key "+syntax.Show(key)+")"))
		}
	}
	return ps
}

func checkKey(key string) Problems {
	switch {
	case syntax.IsKey(key):
		return nil
	case key == "":
		return problem(KindRequired, "", "a key may not be empty")
	}
	return problem(KindInvalid, key, syntax.WhyNotKey(key))
}

func checkValue(value string) Problems {
	if syntax.IsValue(value) {
		return nil
	}
	return problem(KindInvalid, value, syntax.WhyNotValue(value))
}

// checkChoice reports a word that is not among the choices.
func checkChoice[T ~string](word T, choices []T) Problems {
	if slices.Contains(choices, word) {
		return nil
	}
	if word == "" {
		return problem(KindRequired, "", "want "+syntax.Choices(choices...))
	}
	if meant := recognise(string(word), choices); meant != word {
		return problem(KindUnsupported, string(word), "Kubernetes spells it "+string(meant))
	}
	return problem(KindUnsupported, string(word), "want "+syntax.Choices(choices...))
}

// Validate reports what the API server would refuse in t, as [Problems].
// [OpGt] and [OpLt] are among them, since their feature gate is off by default.
func (t Toleration) Validate() error {
	return t.problems().Err()
}

func (t Toleration) problems() (ps Problems) {
	op := t.operator()
	if t.Key != "" {
		ps.add(checkKey(t.Key), named("key"))
	} else if op != OpExists {
		ps.add(problem(KindInvalid, string(t.Operator), "an empty key means every key, and needs the operator Exists"), named("operator"))
	}
	switch {
	case op == OpEqual:
		ps.add(checkValue(t.Value), named("value"))
	case op == OpExists && t.Value != "":
		ps.add(problem(KindInvalid, t.Value, "Exists takes no value; drop it, or use Equal"), named("value"))
	case op.compares():
		detail := "want Equal or Exists; Gt and Lt need the feature gate TaintTolerationComparisonOperators, which is off by default"
		ps.add(problem(KindUnsupported, string(op), detail), named("operator"))
	default:
		ps.add(checkChoice(op, tolerationOperators), named("operator"))
	}
	if t.Effect != "" {
		ps.add(checkChoice(t.Effect, effects), named("effect"))
	}
	if t.Seconds != nil && t.Effect != NoExecute {
		ps.add(problem(KindInvalid, string(t.Effect), "tolerationSeconds needs the effect NoExecute"), named("effect"))
	}
	return ps
}

// Validate reports what the API server would refuse in a new pod's
// tolerations, as [Problems]. Repeats are valid.
func (ts Tolerations) Validate() error {
	return each(ts, Toleration.problems).Err()
}

// nameField is the only field of a node that a term may match.
const nameField = "metadata.name"

// Validate reports what the API server would refuse in r as an expression of
// a required node term, as [Problems].
func (r Requirement) Validate() error {
	return r.problems(nodeOperators, checkValue).Err()
}

// Validate reports what the API server would refuse in rs as the expressions
// of a required node term, as [Problems]. To find requirements that can never
// hold, call Lint on [Requirements.NodeAffinity].
func (rs Requirements) Validate() error {
	return rs.problems(nodeOperators, checkValue).Err()
}

func (rs Requirements) problems(allowed []Operator, value func(string) Problems) Problems {
	return each(rs, func(r Requirement) Problems { return r.problems(allowed, value) })
}

func (r Requirement) problems(allowed []Operator, value func(string) Problems) (ps Problems) {
	ps.add(checkKey(r.Key), named("key"))
	if unknown := checkChoice(r.Operator, allowed); unknown != nil {
		if slices.Contains(karpenterOperators, recognise(string(r.Operator), karpenterOperators)) {
			unknown[0].Detail += "; Gte and Lte are Karpenter's, and need platform.KarpenterRequirements"
		}
		ps.add(unknown, named("operator"))
	} else if !r.hasRightCount() {
		ps.add(r.wrongCount(), named("values"))
	}
	ps.add(each(r.Values, value), named("values"))
	return ps
}

// unreadable reports why Kubernetes cannot turn r into a selector: what
// Validate reports, and a comparison with something that is no integer.
func (r Requirement) unreadable() Problems {
	ps := r.problems(nodeOperators, checkValue)
	if r.Operator.compares() && len(r.Values) == 1 && syntax.IsValue(r.Values[0]) {
		if _, ok := syntax.Int(r.Values[0]); !ok {
			detail := string(r.Operator) + " needs an integer that fits in 64 bits"
			ps.add(problem(KindInvalid, r.Values[0], detail), named("values"), index(0))
		}
	}
	return ps
}

// hasRightCount reports whether r has as many values as its operator takes.
func (r *Requirement) hasRightCount() bool {
	n := len(r.Values)
	return r.Operator.takesSet() && n > 0 || r.Operator.takesNone() && n == 0 || r.Operator.compares() && n == 1
}

func (r Requirement) wrongCount() Problems {
	switch {
	case r.Operator.takesSet():
		return problem(KindRequired, "", string(r.Operator)+" needs at least one value")
	case r.Operator.takesNone():
		return problem(KindInvalid, strings.Join(r.Values, ","), string(r.Operator)+" takes no values")
	}
	return r.needsOneValue()
}

func (r Requirement) needsOneValue() Problems {
	kind := KindInvalid
	if len(r.Values) == 0 {
		kind = KindRequired
	}
	return problem(kind, strings.Join(r.Values, ","), fmt.Sprintf("%s needs exactly one value here, not %d", r.Operator, len(r.Values)))
}

// fieldShape reports what keeps the scheduler from reading r as a field
// requirement.
func (r Requirement) fieldShape() (ps Problems) {
	if unknown := checkChoice(r.Operator, fieldOperators); unknown != nil {
		ps.add(unknown, named("operator"))
	} else if len(r.Values) != 1 {
		ps.add(r.needsOneValue(), named("values"))
	}
	return ps
}

func (r Requirement) fieldProblems() (ps Problems) {
	ps.add(checkChoice(r.Key, []string{nameField}), named("key"))
	ps.add(r.fieldShape())
	if r.Key == nameField {
		ps.add(each(r.Values, checkNodeName), named("values"))
	}
	return ps
}

func checkNodeName(name string) Problems {
	if syntax.IsSubdomain(name) {
		return nil
	}
	return problem(KindInvalid, name, syntax.WhyNotSubdomain("a node's name", name))
}

// Validate reports what the API server would refuse in a new pod's node
// affinity, as [Problems]. See also [NodeAffinity.Lint].
func (a NodeAffinity) Validate() error {
	return a.problems().Err()
}

// Validate reports what the API server would refuse in a new pod's affinity,
// as [Problems]. It takes the pod to have none of the labels that
// MatchLabelKeys names; [Affinity.Lint] covers the pod that has them.
func (a Affinity) Validate() error {
	return a.check(NodeAffinity.problems, PodAffinity.problems).Err()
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
		return problem(KindInvalid, strings.Join(keys, ","), "these keys need a labelSelector, if only an empty one")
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
	ps.add(Labels(s.MatchLabels).problems(), named("matchLabels"))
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
