package impact

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/placement/placement"
)

// Workloads reads Deployments, ReplicaSets, StatefulSets, DaemonSets, Jobs,
// CronJobs and Pods, typed or unstructured, alone or in lists, and returns them
// in order. Give it the PersistentVolumeClaims, PersistentVolumes, RuntimeClasses
// and DeviceClasses that they use too. It skips other kinds, static pods, and any
// object whose controller is also given. A finished Job or Pod has no replicas.
//
// The error names every object that cannot be read, or whose node selector, affinity
// or tolerations the API server would refuse, and then there is no result.
func Workloads(objects ...runtime.Object) ([]Workload, error) {
	in := inventory{uids: map[objectName][]types.UID{}}
	plain := &Object{}
	for i, o := range objects {
		in.add(o, plain, 0, func() string { return fmt.Sprintf("objects[%d]", i) })
	}
	r := reader{volumes: newVolumes(), classes: map[string]*nodev1.RuntimeClass{}, served: map[string]bool{}}
	type owner struct {
		object
		typed metav1.Object
	}
	var owners []owner
	for _, o := range in.objects {
		if in.controlled(o) && kinds[o.kind].rank > 0 {
			continue
		}
		typed, err := o.typed()
		switch typed := typed.(type) {
		case nil:
			in.errs = append(in.errs, err)
		case *corev1.PersistentVolumeClaim:
			r.volumes.addClaim(typed)
		case *corev1.PersistentVolume:
			r.volumes.addVolume(typed)
		case *nodev1.RuntimeClass:
			r.classes[typed.Name] = typed
		case *deviceClass:
			r.served[typed.Spec.ExtendedResourceName] = true
		default:
			if controllerKind(typed) != "Node" {
				owners = append(owners, owner{o, typed})
			}
		}
	}
	ws := slices.Grow([]Workload(nil), len(owners))
	for _, o := range owners {
		w, err := r.workload(o.object, o.typed)
		if err != nil {
			in.errs = append(in.errs, o.fault(err))
		}
		ws = append(ws, w)
	}
	if len(in.errs) > 0 {
		return nil, errors.Join(in.errs...)
	}
	return ws, nil
}

func controllerKind(o metav1.Object) string {
	if owner := metav1.GetControllerOfNoCopy(o); owner != nil {
		return owner.Kind
	}
	return ""
}

// A reader holds the objects that workloads refer to.
type reader struct {
	volumes volumes
	classes map[string]*nodev1.RuntimeClass
	served  map[string]bool // the extended resources of DeviceClasses
}

func (r reader) workload(o object, typed metav1.Object) (w Workload, err error) {
	template, replicas := podSpecOf(typed)
	if replicas < 0 {
		return w, fmt.Errorf("it asks for %d replicas", replicas)
	}
	s, path := &template.Spec, kinds[o.kind].podSpec
	w = Workload{Kind: o.reportedKind(), Replicas: int(replicas), Origin: o.given.Origin, Unknown: o.given.Unknown}
	w.Pod = placement.PodFromCoreV1(&corev1.Pod{Spec: *s})
	w.Pod.Namespace, w.Pod.Name = typed.GetNamespace(), o.name()
	w.spec = &spec{labels: maps.Clone(template.Labels), actsAs: o.kind, nodeName: s.NodeName, ports: portsOf(s)}
	if s.SchedulerName != corev1.DefaultSchedulerName {
		w.spec.scheduler = s.SchedulerName
	}

	pod, isPod := typed.(*corev1.Pod)
	live := isPod && (pod.UID != "" || pod.Status.Phase != "" || len(pod.OwnerReferences) > 0)
	// A server has accepted an object with a UID, perhaps by older rules than ours.
	if !live && typed.GetUID() == "" {
		if err := validate(w.Pod, path); err != nil {
			return w, err
		}
	}
	if live {
		readLivePod(&w, pod)
	}
	if o.kind == "DaemonSet" || w.spec.daemonPod {
		w.Pod.Tolerations = withDaemonTolerations(w.Pod.Tolerations, s.HostNetwork)
	}
	w.Pod.Tolerations = withDefaultTolerations(w.Pod.Tolerations)
	overhead := s.Overhead
	if name := valueOr(s.RuntimeClassName, ""); name != "" && !live {
		if added := r.applyRuntimeClass(&w, name); overhead == nil {
			overhead = added
		}
	}

	whole, err := podLevelResources(o, s, path)
	if err != nil {
		return w, fmt.Errorf("%s.resources: %w", path, err)
	}
	if w.spec.requests, err = requestsOf(s, whole, overhead); err != nil {
		return w, fmt.Errorf("%s.%w", path, err)
	}
	for i, request := range w.spec.requests {
		w.spec.requests[i].served = request.extended && r.served[request.name]
	}
	if w.spec.spreads, err = spreadsOf(s.TopologySpreadConstraints, &w); err != nil {
		return w, err
	}
	set, _ := typed.(*appsv1.StatefulSet)
	w.spec.storage = r.volumes.storageOf(namespaceOf(w.Pod.Namespace), s.Volumes, set)
	return w, nil
}

// readLivePod reads a pod that has been through admission, and whose node is only
// where it runs now.
func readLivePod(w *Workload, pod *corev1.Pod) {
	kind := controllerKind(pod)
	w.spec.nodeName, w.spec.daemonPod, w.spec.passing = "", kind == "DaemonSet", kind == "Job" || pod.DeletionTimestamp != nil
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && pod.DeletionTimestamp == nil {
		w.spec.controller = owner.Kind + "/" + owner.Name + "/" + string(owner.UID)
	}
	if w.spec.daemonPod {
		w.Pod.Affinity.Node.Required = unpinned(w.Pod.Affinity.Node.Required)
	}
}

func podSpecOf(o metav1.Object) (template *corev1.PodTemplateSpec, replicas int32) {
	atOnce := func(job *batchv1.JobSpec) int32 {
		parallelism := valueOr(job.Parallelism, 1)
		return min(parallelism, valueOr(job.Completions, parallelism))
	}
	switch o := o.(type) {
	case *appsv1.Deployment:
		return &o.Spec.Template, valueOr(o.Spec.Replicas, 1)
	case *appsv1.ReplicaSet:
		return &o.Spec.Template, valueOr(o.Spec.Replicas, 1)
	case *appsv1.StatefulSet:
		return &o.Spec.Template, valueOr(o.Spec.Replicas, 1)
	case *appsv1.DaemonSet:
		return &o.Spec.Template, 1
	case *batchv1.CronJob:
		return &o.Spec.JobTemplate.Spec.Template, atOnce(&o.Spec.JobTemplate.Spec)
	case *batchv1.Job:
		if slices.ContainsFunc(o.Status.Conditions, func(c batchv1.JobCondition) bool {
			return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
		}) {
			return &o.Spec.Template, 0
		}
		return &o.Spec.Template, atOnce(&o.Spec)
	}
	pod := o.(*corev1.Pod) // the last of the kinds that have a rank
	if pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
		replicas = 1
	}
	return &corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}, replicas
}

// unpinned removes what ties a DaemonSet's pod to its node.
func unpinned(terms []placement.Term) []placement.Term {
	for i, t := range terms {
		if len(t.MatchFields) > 0 && len(t.MatchExpressions) == 0 {
			return nil
		}
		terms[i].MatchFields = nil
	}
	return terms
}
