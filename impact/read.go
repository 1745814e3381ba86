package impact

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement"
)

// Workloads reads Deployments, ReplicaSets, StatefulSets, DaemonSets, Jobs,
// CronJobs and Pods, typed or unstructured, alone, in lists or as an [Object], and
// returns them in order. Give it the PersistentVolumeClaims, PersistentVolumes,
// RuntimeClasses and DeviceClasses that they use too. For drains, give it
// PodDisruptionBudgets, HorizontalPodAutoscalers and KEDA's ScaledObjects, and the
// Nodes unless [Pool.Nodes] names them. It skips other kinds and static pods.
//
// An object whose controller is also given is no workload. Its Pods still show where
// the controller's run, and what admission adds to them. A finished Job or Pod has
// no replicas, and an autoscaled workload has at least one, and its autoscaler's minimum.
//
// The error joins an [ObjectError] for every object that cannot be read, or whose node
// selector, affinity, tolerations or budget the API server would refuse, and then there
// is no result.
func Workloads(objects ...runtime.Object) ([]Workload, error) {
	r := &reader{
		inventory: inventory{controllers: map[objectName][]int{}},
		volumes:   newVolumes(), budgets: newBudgets(), classes: map[string]*nodev1.RuntimeClass{}, served: map[string]bool{},
		nodes: map[string]*placement.Node{}, autoscaled: map[objectName]span{},
		fleets: map[int]*fleet{}, siblings: map[objectName]*spec{}, blueprints: map[int]*blueprint{},
	}
	plain := &Object{}
	for i, o := range objects {
		r.add(o, plain, 0, func() string { return fmt.Sprintf("objects[%d]", i) })
	}
	var tops, pods []int
	for i, o := range r.objects {
		switch {
		case o.given.Superseded:
		case kinds[o.kind].rank == 0:
			r.note(o)
		case r.topsOf(r.ownersOf(o)) != nil:
			if o.kind == "Pod" {
				pods = append(pods, i)
			}
		case controllerKind(o) != "Node":
			tops = append(tops, i)
		}
	}
	r.budgets.index()
	ws := slices.Grow([]Workload(nil), len(tops))
	for _, i := range tops {
		w, err := r.top(i)
		if err != nil {
			r.errs = append(r.errs, err)
		}
		ws = append(ws, w)
	}
	for _, i := range pods {
		if err := r.attach(r.objects[i]); err != nil {
			r.errs = append(r.errs, err)
		}
	}
	if len(r.errs) > 0 {
		return nil, errors.Join(r.errs...)
	}
	for _, s := range r.siblings {
		slices.SortStableFunc(s.running.fleet.pods, func(a, b replica) int { return strings.Compare(a.name, b.name) })
	}
	return ws, nil
}

// note takes in an object that workloads refer to, or that refers to them.
func (r *reader) note(o object) {
	typed, err := o.typed()
	switch typed := typed.(type) {
	case *corev1.PersistentVolumeClaim:
		r.volumes.addClaim(typed)
	case *corev1.PersistentVolume:
		r.volumes.addVolume(typed)
	case *nodev1.RuntimeClass:
		r.classes[typed.Name] = typed
	case *deviceClass:
		r.served[typed.Spec.ExtendedResourceName] = true
	case *corev1.Node:
		n := placement.NodeFromCoreV1(typed)
		r.nodes[typed.Name] = &n
	case *policyv1.PodDisruptionBudget:
		err = r.budgets.add(o, typed)
	case interface{ scales() (objectName, span) }:
		target, limits := typed.scales()
		if other, found := r.autoscaled[target]; found {
			limits = limits.or(other)
		}
		r.autoscaled[target] = limits
	}
	if err != nil {
		r.errs = append(r.errs, err)
	}
}

// top reads an object that no other stands for.
func (r *reader) top(i int) (Workload, error) {
	o := r.objects[i]
	typed, err := o.typed()
	if err != nil {
		return Workload{}, err
	}
	w, err := r.workload(o, typed)
	if err != nil {
		return w, o.fault(err)
	}
	if pod, isPod := typed.(*corev1.Pod); isPod && isLive(pod) {
		r.joinSiblings(&w, o, pod)
	} else {
		w.spec.running.fleet = r.newFleet(o, typed)
		r.fleets[i], r.blueprints[i] = w.spec.running.fleet, blueprintOf(&w, typed)
	}
	if limits := w.spec.running.fleet.autoscaled; limits != nil {
		w.Replicas = max(w.Replicas, int(limits.lo), 1)
	}
	return w, nil
}

func controllerKind(o metav1.Object) string {
	if owner := metav1.GetControllerOfNoCopy(o); owner != nil {
		return owner.Kind
	}
	return ""
}

// A reader holds the objects, and what is known of them so far.
type reader struct {
	inventory
	volumes    volumes
	budgets    *budgets
	classes    map[string]*nodev1.RuntimeClass
	served     map[string]bool // the extended resources of DeviceClasses
	nodes      map[string]*placement.Node
	autoscaled map[objectName]span // the replicas that an autoscaler allows

	fleets     map[int]*fleet       // by the index of a workload's object
	blueprints map[int]*blueprint   // by that of any controller; nil if it cannot be read
	siblings   map[objectName]*spec // of the last Pod of each controller that is not given
}

func (r *reader) workload(o object, typed metav1.Object) (w Workload, err error) {
	meta, s, replicas := podSpecOf(typed)
	if replicas < 0 {
		return w, fmt.Errorf("it asks for %d replicas", replicas)
	}
	path := kinds[o.kind].podSpec
	w = Workload{Kind: o.reportedKind(), Replicas: int(replicas), Origin: o.given.Origin, Unknown: o.given.Unknown}
	w.Pod = placement.PodFromCoreV1(&corev1.Pod{Spec: *s})
	w.Pod.Namespace, w.Pod.Name = typed.GetNamespace(), o.name()
	w.spec = &spec{labels: maps.Clone(meta.Labels), actsAs: o.kind, placeholders: o.given.Placeholders, nodeName: s.NodeName, ports: portsOf(s)}
	if s.SchedulerName != corev1.DefaultSchedulerName {
		w.spec.scheduler = s.SchedulerName
	}

	if s.OS != nil {
		w.spec.running.os = string(s.OS.Name)
	}

	pod, isPod := typed.(*corev1.Pod)
	live := isPod && isLive(pod)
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
	} else {
		w.Pod.Tolerations = withComputeClasses(w.Pod)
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

// isLive tells a cluster's pod from a manifest.
func isLive(pod *corev1.Pod) bool {
	return pod.UID != "" || pod.Status.Phase != "" || len(pod.OwnerReferences) > 0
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

func podSpecOf(o metav1.Object) (meta *metav1.ObjectMeta, spec *corev1.PodSpec, replicas int32) {
	atOnce := func(job *batchv1.JobSpec) int32 {
		parallelism := valueOr(job.Parallelism, 1)
		return min(parallelism, valueOr(job.Completions, parallelism))
	}
	of := func(t *corev1.PodTemplateSpec, replicas int32) (*metav1.ObjectMeta, *corev1.PodSpec, int32) {
		return &t.ObjectMeta, &t.Spec, replicas
	}
	switch o := o.(type) {
	case *appsv1.Deployment:
		return of(&o.Spec.Template, valueOr(o.Spec.Replicas, 1))
	case *appsv1.ReplicaSet:
		return of(&o.Spec.Template, valueOr(o.Spec.Replicas, 1))
	case *appsv1.StatefulSet:
		return of(&o.Spec.Template, valueOr(o.Spec.Replicas, 1))
	case *appsv1.DaemonSet:
		return of(&o.Spec.Template, 1)
	case *batchv1.CronJob:
		return of(&o.Spec.JobTemplate.Spec.Template, atOnce(&o.Spec.JobTemplate.Spec))
	case *batchv1.Job:
		if slices.ContainsFunc(o.Status.Conditions, func(c batchv1.JobCondition) bool {
			return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
		}) {
			return of(&o.Spec.Template, 0)
		}
		return of(&o.Spec.Template, atOnce(&o.Spec))
	}
	pod := o.(*corev1.Pod) // the last of the kinds that have a rank
	if pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
		replicas = 1
	}
	return &pod.ObjectMeta, &pod.Spec, replicas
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
