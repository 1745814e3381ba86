package impact

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/syntax"
)

// A rule places a pod relative to other pods.
type rule struct {
	kind ruleKind
	key  string // the topology key
	pods selection

	// outward is for a pod that names its node. The kubelet does not check the rule,
	// but the scheduler still keeps other pods away for it.
	outward bool

	// The rest is for a spread.
	maxSkew, minDomains        int64
	honorAffinity, honorTaints bool
}

// A ruleKind completes "its … key", or "its … port".
type ruleKind string

const (
	spreadOver ruleKind = "spread over"
	apartOn    ruleKind = "anti-affinity on"
	portOn     ruleKind = "host port"
	nearOn     ruleKind = "pod affinity on"
)

func (r *rule) text() Sentence {
	if r.kind == portOn {
		return say("its host port %s", nameText(r.pods.port))
	}
	return say("its "+string(r.kind)+" %s", keyText(r.key))
}

// spreadsText is equal for spreads that mean the same in one namespace.
func spreadsText(spreads []rule) (text string) {
	for _, r := range spreads {
		text += fmt.Sprintln(r.key, r.maxSkew, r.minDomains, r.honorAffinity, r.honorTaints, r.pods.own, r.pods.exclusive, r.pods.requirements)
	}
	return text
}

// A selection says which pods a rule counts.
type selection struct {
	requirements placement.Requirements
	namespaces   []string // nil for any
	own          bool     // it certainly counts every replica of the workload
	exclusive    bool     // it certainly counts no other pod
	port         string   // it counts the pods with this host port, whatever their labels
}

// A stamp is a label that some controllers add to their pods.
type stamp struct {
	by     []string // the kinds
	shared bool     // all the replicas of a workload have the same value, and no other pod
}

var (
	byJobs = []string{"Job", "CronJob"}
	stamps = map[string]stamp{
		appsv1.DefaultDeploymentUniqueLabelKey: {[]string{"Deployment"}, true},
		appsv1.ControllerRevisionHashLabelKey:  {[]string{"StatefulSet", "DaemonSet"}, true},
		appsv1.StatefulSetPodNameLabel:         {[]string{"StatefulSet"}, false},
		appsv1.PodIndexLabel:                   {[]string{"StatefulSet"}, false},
		"pod-template-generation":              {[]string{"DaemonSet"}, false},
		batchv1.ControllerUidLabel:             {byJobs, true},
		batchv1.JobNameLabel:                   {byJobs, true},
		"controller-uid":                       {byJobs, true},
		"job-name":                             {byJobs, true},
		batchv1.JobCompletionIndexAnnotation:   {byJobs, false},
	}
)

func requirementsOf(s *placement.Selector) (rs placement.Requirements) {
	for _, key := range slices.Sorted(maps.Keys(s.MatchLabels)) {
		rs = append(rs, oneOf(key, s.MatchLabels[key]))
	}
	return append(rs, s.MatchExpressions...)
}

// selectionOf reads the term of a workload's pod. The term has a LabelSelector.
func selectionOf(t placement.PodTerm, w *Workload) selection {
	labels, namespace := w.spec.labels, namespaceOf(w.Pod.Namespace)
	// pending reports whether the pods may get a label that the template lacks.
	pending := func(key string) bool {
		_, has := labels[key]
		return !has && slices.Contains(stamps[key].by, w.kind())
	}
	s := selection{requirements: requirementsOf(t.LabelSelector), own: true}
	for _, r := range s.requirements {
		s.own = s.own && !pending(r.Key)
	}
	for _, key := range t.MatchLabelKeys {
		if value, has := labels[key]; has {
			s.requirements = append(s.requirements, oneOf(key, value))
		} else if pending(key) {
			s.own, s.exclusive = s.own && stamps[key].shared, s.exclusive || stamps[key].shared
		}
	}
	for _, key := range t.MismatchLabelKeys {
		if value, has := labels[key]; has {
			s.requirements = append(s.requirements, placement.Requirement{Key: key, Operator: placement.OpNotIn, Values: []string{value}})
		}
		s.own = s.own && !pending(key)
	}

	inNamespace := slices.Contains(t.Namespaces, namespace)
	switch {
	case t.NamespaceSelector != nil:
		// Of a namespace's labels we know only its name.
		rs := requirementsOf(t.NamespaceSelector)
		byName := !slices.ContainsFunc(rs, func(r placement.Requirement) bool { return r.Key != corev1.LabelMetadataName })
		inNamespace = inNamespace || byName && rs.Matches(map[string]string{corev1.LabelMetadataName: namespace})
	case len(t.Namespaces) > 0:
		s.namespaces = order.Set(t.Namespaces)
	default:
		s.namespaces, inNamespace = []string{namespace}, true
	}
	s.own = s.own && inNamespace && s.requirements.Matches(labels)
	return s
}

// spreadsOf reads the constraints that can keep a pod Pending.
func spreadsOf(constraints []corev1.TopologySpreadConstraint, w *Workload) (rules []rule, err error) {
	for i, c := range constraints {
		if c.WhenUnsatisfiable == corev1.ScheduleAnyway {
			continue
		}
		r := rule{
			kind: spreadOver, key: c.TopologyKey, maxSkew: int64(c.MaxSkew), minDomains: int64(valueOr(c.MinDomains, 1)),
			honorAffinity: valueOr(c.NodeAffinityPolicy, "") != corev1.NodeInclusionPolicyIgnore,
			honorTaints:   valueOr(c.NodeTaintsPolicy, "") == corev1.NodeInclusionPolicyHonor,
		}
		if r.maxSkew < 1 || !syntax.IsKey(r.key) || c.WhenUnsatisfiable != corev1.DoNotSchedule {
			return nil, fmt.Errorf("topologySpreadConstraints[%d] needs a maxSkew of 1 or more, a label's key as topologyKey, and DoNotSchedule or ScheduleAnyway", i)
		}
		if c.LabelSelector != nil {
			asTerm := corev1.PodAffinityTerm{LabelSelector: c.LabelSelector, MatchLabelKeys: c.MatchLabelKeys}
			a := placement.AffinityFromCoreV1(&corev1.Affinity{PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{asTerm}}})
			r.pods = selectionOf(a.Pod.Required[0], w)
		}
		// With an empty selector the scheduler counts no pod, as with none.
		if len(r.pods.requirements) == 0 && !r.pods.exclusive {
			r.pods = selection{exclusive: true}
		}
		rules = append(rules, r)
	}
	return rules, nil
}

// rulesOf returns all of a workload's rules.
func rulesOf(w *Workload) (rules []rule) {
	for _, port := range w.spec.ports {
		rules = append(rules, rule{kind: portOn, key: hostname, pods: selection{own: true, port: port}})
	}
	scheduled := w.spec.nodeName == ""
	if scheduled {
		rules = append(rules, w.spec.spreads...)
	}
	for _, t := range w.Pod.Affinity.PodAnti.Required {
		if t.LabelSelector != nil {
			rules = append(rules, rule{kind: apartOn, key: t.TopologyKey, pods: selectionOf(t, w), outward: !scheduled})
		}
	}
	if !scheduled {
		return rules
	}
	for _, t := range w.Pod.Affinity.Pod.Required {
		r := rule{kind: nearOn, key: t.TopologyKey, pods: selection{exclusive: true}}
		if t.LabelSelector != nil {
			r.pods = selectionOf(t, w)
		}
		rules = append(rules, r)
	}
	return rules
}

// selectedKeys returns the keys of the pod labels that some rule looks at.
func selectedKeys(ws []Workload) map[string]bool {
	keys := map[string]bool{}
	add := func(rs placement.Requirements) {
		for _, r := range rs {
			keys[r.Key] = true
		}
	}
	for i := range ws {
		for _, t := range slices.Concat(ws[i].Pod.Affinity.Pod.Required, ws[i].Pod.Affinity.PodAnti.Required) {
			add(requirementsOf(cmp.Or(t.LabelSelector, &placement.Selector{})))
			for _, key := range slices.Concat(t.MatchLabelKeys, t.MismatchLabelKeys) {
				keys[key] = true
			}
		}
		for _, r := range cmp.Or(ws[i].spec, &plainSpec).spreads {
			add(r.pods.requirements)
		}
	}
	return keys
}
