package format

import (
	"errors"
	"reflect"
	"slices"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

var _ = register(format{alone: readPod}, "", "Pod")

// readPod keeps little of a cluster's Pod, as there may be 150,000 of them.
func readPod(o object.Object, r *Reading) error {
	if o.Metadata.UID == "" || o.Unknown.Any() || o.Secret.Any() {
		return readBuiltIn(o, r)
	}
	var slim slimPod
	if err := object.Decode(o.JSON, &slim); err != nil {
		return err
	}
	if slim.Spec == nil {
		return errors.New("it has no spec")
	}
	pod := slim.typed(o.Metadata)
	if last := lastPod.Load(); last != nil {
		shareParts(pod, last)
	}
	lastPod.Store(pod)

	r.Objects = []impact.Object{{Object: pod, Origin: originOf(o, "")}}
	return nil
}

// A slimPod is what bears on where a pod runs, and on its eviction.
type slimPod struct {
	Metadata struct {
		Labels      map[string]string `json:"labels"`
		Annotations struct {
			DoNotDisrupt string `json:"karpenter.sh/do-not-disrupt"`
			Mirror       string `json:"kubernetes.io/config.mirror"`
		} `json:"annotations"`
		DeletionTimestamp *metav1.Time `json:"deletionTimestamp"`
	} `json:"metadata"`
	Spec *struct {
		NodeName                  string                            `json:"nodeName"`
		NodeSelector              map[string]string                 `json:"nodeSelector"`
		Affinity                  *corev1.Affinity                  `json:"affinity"`
		Tolerations               []corev1.Toleration               `json:"tolerations"`
		TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints"`
		SchedulerName             string                            `json:"schedulerName"`
		RuntimeClassName          *string                           `json:"runtimeClassName"`
		HostNetwork               bool                              `json:"hostNetwork"`
		OS                        *corev1.PodOS                     `json:"os"`
		Overhead                  corev1.ResourceList               `json:"overhead"`
		Resources                 *corev1.ResourceRequirements      `json:"resources"`
		RestartPolicy             corev1.RestartPolicy              `json:"restartPolicy"`
		ActiveDeadlineSeconds     *int64                            `json:"activeDeadlineSeconds"`
		Containers                []slimContainer                   `json:"containers"`
		InitContainers            []slimContainer                   `json:"initContainers"`
		Volumes                   []struct {
			Name  string                                    `json:"name"`
			Claim *corev1.PersistentVolumeClaimVolumeSource `json:"persistentVolumeClaim"`
		} `json:"volumes"`
	} `json:"spec"`
	Status struct {
		Phase      corev1.PodPhase `json:"phase"`
		Conditions []struct {
			Type   corev1.PodConditionType `json:"type"`
			Status corev1.ConditionStatus  `json:"status"`
		} `json:"conditions"`
	} `json:"status"`
}

type slimContainer struct {
	Name          string                         `json:"name"`
	Resources     corev1.ResourceRequirements    `json:"resources"`
	Ports         []corev1.ContainerPort         `json:"ports"`
	RestartPolicy *corev1.ContainerRestartPolicy `json:"restartPolicy"`
}

func typedContainers(slim []slimContainer) []corev1.Container {
	containers := slices.Grow([]corev1.Container(nil), len(slim))
	for _, c := range slim {
		containers = append(containers, corev1.Container{Name: c.Name, Resources: c.Resources, Ports: c.Ports, RestartPolicy: c.RestartPolicy})
	}
	return containers
}

func (p *slimPod) typed(m object.Metadata) *corev1.Pod {
	s := p.Spec
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: m.Name, GenerateName: m.GenerateName, Namespace: m.Namespace, UID: m.UID, OwnerReferences: m.OwnerReferences,
			Labels: p.Metadata.Labels, DeletionTimestamp: p.Metadata.DeletionTimestamp,
		},
		Spec: corev1.PodSpec{
			NodeName: s.NodeName, NodeSelector: s.NodeSelector, Affinity: s.Affinity, Tolerations: s.Tolerations,
			TopologySpreadConstraints: s.TopologySpreadConstraints, SchedulerName: s.SchedulerName, RuntimeClassName: s.RuntimeClassName,
			HostNetwork: s.HostNetwork, OS: s.OS, Overhead: s.Overhead, Resources: s.Resources,
			RestartPolicy: s.RestartPolicy, ActiveDeadlineSeconds: s.ActiveDeadlineSeconds,
			Containers: typedContainers(s.Containers), InitContainers: typedContainers(s.InitContainers),
		},
		Status: corev1.PodStatus{Phase: p.Status.Phase},
	}
	if value := p.Metadata.Annotations.DoNotDisrupt; value != "" {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "karpenter.sh/do-not-disrupt", value)
	}
	if value := p.Metadata.Annotations.Mirror; value != "" {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, corev1.MirrorPodAnnotationKey, value)
	}
	for _, v := range s.Volumes {
		if v.Claim != nil {
			pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: v.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: v.Claim}})
		}
	}
	for _, c := range p.Status.Conditions {
		if c.Type == corev1.PodReady {
			pod.Status.Conditions = []corev1.PodCondition{{Type: c.Type, Status: c.Status}}
		}
	}
	return pod
}

// lastPod is the one that was read last. A server lists pods by name, so it is most
// often a sibling of the next. Nothing changes a pod once it is read.
var lastPod atomic.Pointer[corev1.Pod]

// shareParts makes a pod use the memory of another for all that they have in common.
func shareParts(pod, other *corev1.Pod) {
	share(&pod.Labels, &other.Labels)
	share(&pod.Annotations, &other.Annotations)
	share(&pod.OwnerReferences, &other.OwnerReferences)
	share(&pod.Spec.NodeSelector, &other.Spec.NodeSelector)
	share(&pod.Spec.Affinity, &other.Spec.Affinity)
	share(&pod.Spec.Tolerations, &other.Spec.Tolerations)
	share(&pod.Spec.TopologySpreadConstraints, &other.Spec.TopologySpreadConstraints)
	share(&pod.Spec.Containers, &other.Spec.Containers)
	share(&pod.Spec.InitContainers, &other.Spec.InitContainers)
	share(&pod.Status.Conditions, &other.Status.Conditions)
}

func share[T any](part, other *T) {
	if reflect.DeepEqual(part, other) {
		*part = *other
	}
}
