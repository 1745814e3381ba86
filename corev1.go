package placement

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ToCoreV1 converts t. Like every conversion, it does not validate.
func (t Taint) ToCoreV1() corev1.Taint {
	return corev1.Taint{Key: t.Key, Value: t.Value, Effect: corev1.TaintEffect(t.Effect)}
}

// TaintFromCoreV1 converts t, without its TimeAdded.
func TaintFromCoreV1(t corev1.Taint) Taint {
	return Taint{Key: t.Key, Value: t.Value, Effect: Effect(t.Effect)}
}

// ToCoreV1 converts ts. Nil stays nil and empty stays empty.
func (ts Taints) ToCoreV1() []corev1.Taint {
	return mapSlice(ts, Taint.ToCoreV1)
}

// TaintsFromCoreV1 converts ts. Nil stays nil and empty stays empty.
func TaintsFromCoreV1(ts []corev1.Taint) Taints {
	return mapSlice(ts, TaintFromCoreV1)
}

// ToCoreV1 converts t. An empty operator stays empty.
func (t Toleration) ToCoreV1() corev1.Toleration {
	return corev1.Toleration{
		Key:               t.Key,
		Operator:          corev1.TolerationOperator(t.Operator),
		Value:             t.Value,
		Effect:            corev1.TaintEffect(t.Effect),
		TolerationSeconds: clonePointer(t.Seconds),
	}
}

// TolerationFromCoreV1 converts t.
func TolerationFromCoreV1(t corev1.Toleration) Toleration {
	return Toleration{
		Key:      t.Key,
		Operator: Operator(t.Operator),
		Value:    t.Value,
		Effect:   Effect(t.Effect),
		Seconds:  clonePointer(t.TolerationSeconds),
	}
}

// ToCoreV1 converts ts. Nil stays nil and empty stays empty.
func (ts Tolerations) ToCoreV1() []corev1.Toleration {
	return mapSlice(ts, Toleration.ToCoreV1)
}

// TolerationsFromCoreV1 converts ts. Nil stays nil and empty stays empty.
func TolerationsFromCoreV1(ts []corev1.Toleration) Tolerations {
	return mapSlice(ts, TolerationFromCoreV1)
}

// ToCoreV1 converts r.
func (r Requirement) ToCoreV1() corev1.NodeSelectorRequirement {
	return corev1.NodeSelectorRequirement{Key: r.Key, Operator: corev1.NodeSelectorOperator(r.Operator), Values: slices.Clone(r.Values)}
}

// RequirementFromCoreV1 converts r.
func RequirementFromCoreV1(r corev1.NodeSelectorRequirement) Requirement {
	return Requirement{Key: r.Key, Operator: Operator(r.Operator), Values: slices.Clone(r.Values)}
}

// ToCoreV1 converts rs. Nil stays nil and empty stays empty.
func (rs Requirements) ToCoreV1() []corev1.NodeSelectorRequirement {
	return mapSlice(rs, Requirement.ToCoreV1)
}

// RequirementsFromCoreV1 converts rs. Nil stays nil and empty stays empty.
func RequirementsFromCoreV1(rs []corev1.NodeSelectorRequirement) Requirements {
	return mapSlice(rs, RequirementFromCoreV1)
}

// ToCoreV1 converts a. The zero value gives nil.
func (a NodeAffinity) ToCoreV1() *corev1.NodeAffinity {
	if a.IsZero() {
		return nil
	}
	out := &corev1.NodeAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: mapSlice(a.Preferred, func(p Preference) corev1.PreferredSchedulingTerm {
			return corev1.PreferredSchedulingTerm{Weight: p.Weight, Preference: p.Term.toCoreV1()}
		}),
	}
	if a.Required != nil {
		out.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{NodeSelectorTerms: mapSlice(a.Required, Term.toCoreV1)}
	}
	return out
}

// NodeAffinityFromCoreV1 converts a, which may be nil. A required selector
// with no terms allows no node, and so gives an empty Required, not a nil one.
func NodeAffinityFromCoreV1(a *corev1.NodeAffinity) NodeAffinity {
	if a == nil {
		return NodeAffinity{}
	}
	out := NodeAffinity{
		Preferred: mapSlice(a.PreferredDuringSchedulingIgnoredDuringExecution, func(p corev1.PreferredSchedulingTerm) Preference {
			return Preference{Weight: p.Weight, Term: termFromCoreV1(p.Preference)}
		}),
	}
	if required := a.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		out.Required = append([]Term{}, mapSlice(required.NodeSelectorTerms, termFromCoreV1)...)
	}
	return out
}

// ToCoreV1 converts a. The zero value gives nil.
func (a Affinity) ToCoreV1() *corev1.Affinity {
	if a.IsZero() {
		return nil
	}
	return &corev1.Affinity{
		NodeAffinity:    a.Node.ToCoreV1(),
		PodAffinity:     a.Pod.toCoreV1(),
		PodAntiAffinity: (*corev1.PodAntiAffinity)(a.PodAnti.toCoreV1()),
	}
}

// AffinityFromCoreV1 converts a, which may be nil.
func AffinityFromCoreV1(a *corev1.Affinity) Affinity {
	if a == nil {
		return Affinity{}
	}
	return Affinity{
		Node:    NodeAffinityFromCoreV1(a.NodeAffinity),
		Pod:     podAffinityFromCoreV1(a.PodAffinity),
		PodAnti: podAffinityFromCoreV1((*corev1.PodAffinity)(a.PodAntiAffinity)),
	}
}

// NodeFromCoreV1 converts n, which may be nil. A cordoned node gets the taint
// node.kubernetes.io/unschedulable:NoSchedule, as the scheduler sees it.
func NodeFromCoreV1(n *corev1.Node) Node {
	if n == nil {
		return Node{}
	}
	out := Node{Name: n.Name, Labels: maps.Clone(n.Labels), Taints: TaintsFromCoreV1(n.Spec.Taints)}
	cordon := Taint{Key: corev1.TaintNodeUnschedulable, Effect: NoSchedule}
	if n.Spec.Unschedulable && !slices.Contains(out.Taints, cordon) {
		out.Taints = append(out.Taints, cordon)
	}
	return out
}

// PodFromCoreV1 converts p, which may be nil.
func PodFromCoreV1(p *corev1.Pod) Pod {
	if p == nil {
		return Pod{}
	}
	return Pod{
		Namespace:    p.Namespace,
		Name:         p.Name,
		NodeSelector: maps.Clone(p.Spec.NodeSelector),
		Affinity:     AffinityFromCoreV1(p.Spec.Affinity),
		Tolerations:  TolerationsFromCoreV1(p.Spec.Tolerations),
	}
}

func (t Term) toCoreV1() corev1.NodeSelectorTerm {
	return corev1.NodeSelectorTerm{MatchExpressions: t.MatchExpressions.ToCoreV1(), MatchFields: t.MatchFields.ToCoreV1()}
}

func termFromCoreV1(t corev1.NodeSelectorTerm) Term {
	return Term{MatchExpressions: RequirementsFromCoreV1(t.MatchExpressions), MatchFields: RequirementsFromCoreV1(t.MatchFields)}
}

func (a PodAffinity) toCoreV1() *corev1.PodAffinity {
	if a.IsZero() {
		return nil
	}
	return &corev1.PodAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: mapSlice(a.Required, PodTerm.toCoreV1),
		PreferredDuringSchedulingIgnoredDuringExecution: mapSlice(a.Preferred, func(p PodPreference) corev1.WeightedPodAffinityTerm {
			return corev1.WeightedPodAffinityTerm{Weight: p.Weight, PodAffinityTerm: p.Term.toCoreV1()}
		}),
	}
}

func podAffinityFromCoreV1(a *corev1.PodAffinity) PodAffinity {
	if a == nil {
		return PodAffinity{}
	}
	return PodAffinity{
		Required: mapSlice(a.RequiredDuringSchedulingIgnoredDuringExecution, podTermFromCoreV1),
		Preferred: mapSlice(a.PreferredDuringSchedulingIgnoredDuringExecution, func(p corev1.WeightedPodAffinityTerm) PodPreference {
			return PodPreference{Weight: p.Weight, Term: podTermFromCoreV1(p.PodAffinityTerm)}
		}),
	}
}

func (t PodTerm) toCoreV1() corev1.PodAffinityTerm {
	return corev1.PodAffinityTerm{
		TopologyKey:       t.TopologyKey,
		LabelSelector:     t.LabelSelector.toCoreV1(),
		NamespaceSelector: t.NamespaceSelector.toCoreV1(),
		Namespaces:        slices.Clone(t.Namespaces),
		MatchLabelKeys:    slices.Clone(t.MatchLabelKeys),
		MismatchLabelKeys: slices.Clone(t.MismatchLabelKeys),
	}
}

func podTermFromCoreV1(t corev1.PodAffinityTerm) PodTerm {
	return PodTerm{
		TopologyKey:       t.TopologyKey,
		LabelSelector:     selectorFromCoreV1(t.LabelSelector),
		NamespaceSelector: selectorFromCoreV1(t.NamespaceSelector),
		Namespaces:        slices.Clone(t.Namespaces),
		MatchLabelKeys:    slices.Clone(t.MatchLabelKeys),
		MismatchLabelKeys: slices.Clone(t.MismatchLabelKeys),
	}
}

func (s *Selector) toCoreV1() *metav1.LabelSelector {
	if s == nil {
		return nil
	}
	return &metav1.LabelSelector{
		MatchLabels: maps.Clone(s.MatchLabels),
		MatchExpressions: mapSlice(s.MatchExpressions, func(r Requirement) metav1.LabelSelectorRequirement {
			return metav1.LabelSelectorRequirement{Key: r.Key, Operator: metav1.LabelSelectorOperator(r.Operator), Values: slices.Clone(r.Values)}
		}),
	}
}

func selectorFromCoreV1(s *metav1.LabelSelector) *Selector {
	if s == nil {
		return nil
	}
	return &Selector{
		MatchLabels: maps.Clone(s.MatchLabels),
		MatchExpressions: mapSlice(s.MatchExpressions, func(r metav1.LabelSelectorRequirement) Requirement {
			return Requirement{Key: r.Key, Operator: Operator(r.Operator), Values: slices.Clone(r.Values)}
		}),
	}
}
