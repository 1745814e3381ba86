package impact

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement"
)

// running is what the given Pods and budgets show of a workload.
type running struct {
	os    string // its spec.os.name
	fleet *fleet // nil unless it comes from Workloads
	sightings
}

// A fleet is the pods of one controller. If that is not given, each Pod is a workload,
// and they share the fleet.
type fleet struct {
	manager  manager
	next     replica   // the pod that its template makes
	ordinals []replica // a StatefulSet's next pods, if budgets tell them apart
	pods     []replica // the given ones, unless they are finished or being deleted
	finished []*budget // those that select its finished Pods
	ofPods   bool      // its workloads are its pods, which are then sorted by name
	added    additions
	nodes    map[string]*placement.Node // all that were given

	stored     bool  // its replicas are those of a cluster
	defaulted  bool  // it does not state them
	autoscaled *span // what an autoscaler allows
	manual     bool  // an edit of its template leaves the running pods alone
}

// A manager is the sort of controller that pods have.
type manager int

const (
	unmanaged manager = iota
	scalable          // it has replicas that a budget can count, or is taken to
	byDaemonSet
	byJob
)

func managerOf(kind string) manager {
	switch kind {
	case "", "Pod":
		return unmanaged
	case "DaemonSet":
		return byDaemonSet
	case "Job", "CronJob":
		return byJob
	}
	return scalable
}

// A replica is one pod, as a drain sees it.
type replica struct {
	name, node string
	budgets    []*budget
	health     health
	held       bool // it has Karpenter's annotation, and does not end by itself
	ends       bool
}

type health uint8

const (
	ready   health = iota
	unready        // it runs, but counts toward no budget
	pending        // the eviction API deletes it without asking a budget
)

// doNotDisrupt keeps Karpenter from evicting a pod. With a duration for a value it
// only delays a drain.
const doNotDisrupt = "karpenter.sh/do-not-disrupt"

func (r *reader) replicaOf(namespace string, m manager, meta *metav1.ObjectMeta, s *corev1.PodSpec) replica {
	ends := m == byJob || s.ActiveDeadlineSeconds != nil || s.RestartPolicy == corev1.RestartPolicyNever || s.RestartPolicy == corev1.RestartPolicyOnFailure
	return replica{budgets: r.budgets.selecting(namespaceOf(namespace), meta.Labels), held: meta.Annotations[doNotDisrupt] == "true" && !ends, ends: ends}
}

// maxOrdinals bounds the pods of a StatefulSet that are matched with budgets one by one.
const maxOrdinals = 1000

// newFleet reads a controller, or the manifest of a Pod.
func (r *reader) newFleet(o object, typed metav1.Object) *fleet {
	f := &fleet{manager: managerOf(o.kind), nodes: r.nodes, stored: o.GetUID() != ""}
	if f.manager == unmanaged {
		f.manager = managerOf(o.given.Kind)
	}
	id := o.id()
	if limits, found := r.autoscaled[objectName{o.reportedKind(), id.namespace, id.name}]; found && f.manager == scalable {
		f.autoscaled = &limits
	}
	template, podSpec, replicas := podSpecOf(typed)
	meta := metav1.ObjectMeta{Labels: map[string]string{}, Annotations: template.Annotations}
	for key, s := range stamps {
		if slices.Contains(s.by, o.kind) && r.budgets.keys[scopedLabel{id.namespace, key, ""}] {
			meta.Labels[key] = id.name // right for a Job's name, and no selector can know a hash
		}
	}
	maps.Copy(meta.Labels, template.Labels)
	f.next = r.replicaOf(id.namespace, f.manager, &meta, podSpec)

	switch typed := typed.(type) {
	case *appsv1.Deployment:
		f.defaulted, f.manual = typed.Spec.Replicas == nil, typed.Spec.Paused
	case *appsv1.ReplicaSet:
		f.defaulted, f.manual = typed.Spec.Replicas == nil, true
	case *appsv1.StatefulSet:
		f.defaulted, f.manual = typed.Spec.Replicas == nil, typed.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
		if meta.Labels[appsv1.StatefulSetPodNameLabel] == "" && meta.Labels[appsv1.PodIndexLabel] == "" {
			break
		}
		for i := range min(int(replicas), maxOrdinals) {
			ordinal := strconv.Itoa(int(valueOr(typed.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start) + i)
			meta.Labels[appsv1.StatefulSetPodNameLabel], meta.Labels[appsv1.PodIndexLabel] = id.name+"-"+ordinal, ordinal
			f.ordinals = append(f.ordinals, r.replicaOf(id.namespace, f.manager, &meta, podSpec))
		}
	}
	return f
}

// joinSiblings puts a Pod whose controller is not given in that controller's fleet.
// Like pods share their spec, as there may be very many.
func (r *reader) joinSiblings(w *Workload, o object, pod *corev1.Pod) {
	f := &fleet{manager: managerOf(o.given.Kind), nodes: r.nodes, stored: true, ofPods: true}
	w.spec.running.fleet = f
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		f.manager = max(managerOf(owner.Kind), scalable)
		id := objectName{owner.Kind, namespaceOf(pod.Namespace), owner.Name}
		if last := r.siblings[id]; last != nil {
			if w.spec.running.fleet = last.running.fleet; reflect.DeepEqual(w.spec, last) {
				w.spec = last
			}
		}
		r.siblings[id] = w.spec
	}
	r.enlist(w.spec.running.fleet, o, pod)
}

// attach adds a Pod to the fleet of each workload that stands for it.
func (r *reader) attach(o object) error {
	pod, err := o.slimPod()
	if err != nil {
		return err
	}
	owners := r.ownersOf(o)
	for _, top := range r.topsOf(owners) {
		f := r.fleets[top]
		if f == nil || !r.enlist(f, o, pod) || f.added.measured && f.added.isEmpty() {
			continue
		}
		if b := r.blueprintFor(owners); b != nil && b.made(pod) {
			f.added.measure(pod, b)
		}
	}
	return nil
}

// enlist adds a Pod to a fleet, and reports whether it is one of the current ones.
func (r *reader) enlist(f *fleet, o object, pod *corev1.Pod) bool {
	p := r.replicaOf(pod.Namespace, f.manager, &pod.ObjectMeta, &pod.Spec)
	p.name, p.node = o.name(), pod.Spec.NodeName
	switch phase := pod.Status.Phase; {
	case pod.DeletionTimestamp != nil:
		return false
	case phase == corev1.PodSucceeded || phase == corev1.PodFailed:
		f.finished = append(f.finished, those(p.budgets, func(b *budget) bool { return !slices.Contains(f.finished, b) })...)
		return f.manager == byJob // a CronJob seldom has any other
	case phase == corev1.PodPending || p.node == "":
		p.health = pending
	case slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status != corev1.ConditionTrue
	}):
		p.health = unready
	}
	f.pods = append(f.pods, p)
	return true
}

// podsOf returns the given Pods that a workload of the fleet stands for.
func (f *fleet) podsOf(w *Workload) []replica {
	if !f.ofPods {
		return f.pods
	}
	i, found := slices.BinarySearchFunc(f.pods, w.Pod.Name, func(p replica, name string) int { return strings.Compare(p.name, name) })
	if !found {
		return nil
	}
	return f.pods[i : i+1]
}

// slimPod decodes only what a Pod adds to its controller, which is far less work.
func (o object) slimPod() (*corev1.Pod, error) {
	u, loose := o.Object.(*unstructured.Unstructured)
	if !loose {
		return o.Object.(*corev1.Pod), nil
	}
	var slim struct {
		Spec struct {
			NodeName      string               `json:"nodeName"`
			NodeSelector  map[string]string    `json:"nodeSelector"`
			Tolerations   []corev1.Toleration  `json:"tolerations"`
			RestartPolicy corev1.RestartPolicy `json:"restartPolicy"`
		} `json:"spec"`
		Status struct {
			Phase      corev1.PodPhase `json:"phase"`
			Conditions []struct {
				Type   corev1.PodConditionType `json:"type"`
				Status corev1.ConditionStatus  `json:"status"`
			} `json:"conditions"`
		} `json:"status"`
	}
	if runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, &slim) != nil {
		typed, err := o.typed() // whose error names the field
		pod, _ := typed.(*corev1.Pod)
		return pod, err
	}
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: u.GetNamespace(), Labels: u.GetLabels(), Annotations: u.GetAnnotations(), DeletionTimestamp: u.GetDeletionTimestamp()},
		Spec:       corev1.PodSpec{NodeName: slim.Spec.NodeName, NodeSelector: slim.Spec.NodeSelector, Tolerations: slim.Spec.Tolerations, RestartPolicy: slim.Spec.RestartPolicy},
		Status:     corev1.PodStatus{Phase: slim.Status.Phase},
	}
	for _, c := range slim.Status.Conditions {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: c.Type, Status: c.Status})
	}
	return pod, nil
}
