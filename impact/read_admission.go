package impact

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/added"
)

// validate reports what the API server would refuse in a pod whose spec is at path.
func validate(p placement.Pod, path string) error {
	// Some clusters turn on the feature gate for Gt and Lt, and matching honors them.
	tolerations := slices.Clone(p.Tolerations)
	for i, t := range tolerations {
		if t.Operator == placement.OpGt || t.Operator == placement.OpLt {
			tolerations[i].Operator, tolerations[i].Value = placement.OpEqual, ""
		}
	}
	var ps placement.Problems
	for i, err := range []error{placement.Labels(p.NodeSelector).Validate(), p.Affinity.Validate(), tolerations.Validate()} {
		if err != nil {
			var under []placement.Step
			for _, field := range append(strings.Split(path, "."), []string{"nodeSelector", "affinity", "tolerations"}[i]) {
				under = append(under, placement.Step{Field: field})
			}
			ps = append(ps, placement.ProblemsOf(err, under...)...)
		}
	}
	return ps.Err()
}

// applyRuntimeClass does what admission does, and returns the class's overhead.
func (r *reader) applyRuntimeClass(w *Workload, name string) corev1.ResourceList {
	class := r.classes[name]
	if class == nil {
		w.spec.runtimeClass = name
		return nil
	}
	if class.Scheduling != nil {
		selector := map[string]string{}
		maps.Copy(selector, class.Scheduling.NodeSelector)
		for _, key := range slices.Sorted(maps.Keys(w.Pod.NodeSelector)) {
			if value, both := selector[key]; both && value != w.Pod.NodeSelector[key] {
				w.spec.classConflict = key
			}
			selector[key] = w.Pod.NodeSelector[key]
		}
		w.Pod.NodeSelector = selector
		// The DaemonSet controller chooses nodes by the template, before admission.
		if more := placement.TolerationsFromCoreV1(class.Scheduling.Tolerations); w.isDaemon() {
			w.spec.classTolerations = more
		} else {
			w.Pod.Tolerations = withClassTolerations(w.Pod.Tolerations, more)
		}
	}
	return valueOr(class.Overhead, nodev1.Overhead{}).PodFixed
}

// withClassTolerations does what admission does with a RuntimeClass's tolerations:
// it joins the lists, and drops each that another includes.
func withClassTolerations(own, more placement.Tolerations) (kept placement.Tolerations) {
	all := slices.Concat(own, more)
	for i, t := range all {
		earlier := slices.ContainsFunc(kept, func(wide placement.Toleration) bool { return includes(wide, t) })
		later := slices.ContainsFunc(all[i+1:], func(wide placement.Toleration) bool { return !identical(wide, t) && includes(wide, t) })
		if !earlier && !later {
			kept = append(kept, t)
		}
	}
	return kept
}

func identical(a, b placement.Toleration) bool { return a.Operator == b.Operator && a.Equal(b) }

// includes reports whether admission takes wide to tolerate all that t does, for as
// long. It does not take an empty operator in t for Equal.
func includes(wide, t placement.Toleration) bool {
	exists, equal := wide.Operator == placement.OpExists, wide.Operator == placement.OpEqual || wide.Operator == ""
	key := wide.Key == t.Key || wide.Key == "" && exists
	effect := wide.Effect == t.Effect || wide.Effect == ""
	value := exists || equal && t.Operator == placement.OpEqual && wide.Value == t.Value
	asLong := wide.Effect != placement.NoExecute || wide.Seconds == nil || t.Seconds != nil && *t.Seconds <= *wide.Seconds
	return identical(wide, t) || key && effect && value && asLong
}

// withDaemonTolerations does what the DaemonSet controller does: its toleration
// replaces one that differs only in seconds.
func withDaemonTolerations(ts placement.Tolerations, hostNetwork bool) placement.Tolerations {
	for _, add := range added.ByDaemonSet(hostNetwork) {
		replaced := false
		for i, t := range ts {
			if t.Seconds = nil; t == add {
				ts[i], replaced = add, true
			}
		}
		if !replaced {
			ts = append(ts, add)
		}
	}
	return ts
}

// withDefaultTolerations does what admission does, which looks at neither the
// operator nor the value of the pod's own tolerations.
func withDefaultTolerations(ts placement.Tolerations) placement.Tolerations {
	for _, add := range added.ByAdmission() {
		if !slices.ContainsFunc(ts, func(t placement.Toleration) bool {
			return (t.Key == "" || t.Key == add.Key) && (t.Effect == "" || t.Effect == add.Effect)
		}) {
			ts = append(ts, add)
		}
	}
	return ts
}

// computeClass is the key of the label and the taint on the nodes of a GKE ComputeClass.
const computeClass = "cloud.google.com/compute-class"

// withComputeClasses does what GKE does: a pod tolerates the classes that it selects.
func withComputeClasses(p placement.Pod) placement.Tolerations {
	var classes []string
	if class, found := p.NodeSelector[computeClass]; found {
		classes = append(classes, class)
	}
	for _, t := range p.Affinity.Node.Required {
		for _, r := range t.MatchExpressions {
			if r.Key == computeClass && r.Operator == placement.OpIn {
				classes = append(classes, r.Values...)
			}
		}
	}
	for _, class := range classes {
		untolerated := p.Tolerations.Untolerated(placement.Taints{{Key: computeClass, Value: class, Effect: placement.NoSchedule}})
		p.Tolerations = append(p.Tolerations, untolerated.Tolerations()...)
	}
	return p.Tolerations
}

// A blueprint is a controller's template, with all that we know admission to add.
type blueprint struct {
	selector    placement.Labels
	tolerations placement.Tolerations

	// The label that names a pod's revision, and its value for this template.
	revisionKey, revision string
}

func blueprintOf(w *Workload, typed metav1.Object) *blueprint {
	b := &blueprint{selector: w.Pod.NodeSelector, tolerations: w.Pod.Tolerations}
	switch typed := typed.(type) {
	case *appsv1.StatefulSet:
		b.revisionKey, b.revision = appsv1.ControllerRevisionHashLabelKey, typed.Status.UpdateRevision
	case *appsv1.DaemonSet:
		b.revisionKey, b.revision = "pod-template-generation", typed.Annotations[appsv1.DeprecatedTemplateGeneration]
	}
	return b
}

// blueprintFor returns the template of the best witness among a pod's owners: one
// from the server, since a manifest may have been edited since.
func (r *reader) blueprintFor(owners []int) *blueprint {
	i := owners[max(slices.IndexFunc(owners, func(i int) bool { return r.objects[i].GetUID() != "" }), 0)]
	if _, read := r.blueprints[i]; !read {
		r.blueprints[i] = nil
		if typed, err := r.objects[i].typed(); err == nil {
			if w, err := r.workload(r.objects[i], typed); err == nil {
				r.blueprints[i] = blueprintOf(&w, typed)
			}
		}
	}
	return r.blueprints[i]
}

// made reports whether the pod may come from this template, and not from an older one.
func (b *blueprint) made(pod *corev1.Pod) bool {
	revision := pod.Labels[b.revisionKey]
	return (revision == "" || b.revision == "" || revision == b.revision) && hasLabels(pod.Spec.NodeSelector, b.selector)
}

func hasLabels(all, some map[string]string) bool {
	for key, value := range some {
		if has, found := all[key]; !found || has != value {
			return false
		}
	}
	return true
}

// additions are what admission gave every one of a workload's Pods. What it gave
// only some, it may not give the next.
type additions struct {
	measured    bool
	selector    placement.Labels
	tolerations placement.Tolerations
}

func (a *additions) isEmpty() bool { return len(a.selector) == 0 && len(a.tolerations) == 0 }

// measure takes in one more pod, which was made from b.
func (a *additions) measure(pod *corev1.Pod, b *blueprint) {
	tolerations := placement.TolerationsFromCoreV1(pod.Spec.Tolerations)
	if !a.measured {
		a.measured, a.selector = true, maps.Clone(pod.Spec.NodeSelector)
		// A cluster may give its default tolerations other seconds than we assume.
		a.tolerations = those(tolerations, func(t placement.Toleration) bool {
			return !slices.ContainsFunc(added.ByAdmission(), func(usual placement.Toleration) bool { return usual.Key == t.Key })
		})
	}
	maps.DeleteFunc(a.selector, func(key, value string) bool {
		_, own := b.selector[key]
		has, found := pod.Spec.NodeSelector[key]
		return own || !found || has != value
	})
	a.tolerations = those(a.tolerations, func(t placement.Toleration) bool {
		return slices.ContainsFunc(tolerations, t.Equal) && !slices.ContainsFunc(b.tolerations, t.Equal)
	})
}
