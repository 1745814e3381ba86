package format

import (
	"errors"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

var _ = register(format{alone: readPod}, "", "Pod")

// readPod keeps little of a cluster's Pod, as there may be 150,000 of them.
func readPod(o object.Object, r *Reading) error {
	if !isStored(o) {
		return readBuiltIn(o, r)
	}
	var slim slimPod
	if err := object.Decode(o.JSON, &slim); err != nil {
		return err
	}
	if slim.Spec == nil {
		return errors.New("it has no spec")
	}
	r.Objects = []impact.Object{{Object: slim.typed(o.Metadata), Origin: originOf(o, "")}}
	return nil
}

// A slimPod is what bears on where a pod runs, and on its eviction.
type slimPod struct {
	Metadata struct {
		Labels      shared[map[string]string]       `json:"labels"`
		Owners      shared[[]metav1.OwnerReference] `json:"ownerReferences"`
		Annotations struct {
			DoNotDisrupt string `json:"karpenter.sh/do-not-disrupt"`
			Mirror       string `json:"kubernetes.io/config.mirror"`
		} `json:"annotations"`
		DeletionTimestamp *metav1.Time `json:"deletionTimestamp"`
	} `json:"metadata"`
	Spec *struct {
		NodeName                  string                                    `json:"nodeName"`
		NodeSelector              shared[map[string]string]                 `json:"nodeSelector"`
		Affinity                  shared[*corev1.Affinity]                  `json:"affinity"`
		Tolerations               shared[[]corev1.Toleration]               `json:"tolerations"`
		TopologySpreadConstraints shared[[]corev1.TopologySpreadConstraint] `json:"topologySpreadConstraints"`
		SchedulerName             string                                    `json:"schedulerName"`
		RuntimeClassName          *string                                   `json:"runtimeClassName"`
		HostNetwork               bool                                      `json:"hostNetwork"`
		OS                        *corev1.PodOS                             `json:"os"`
		Overhead                  shared[corev1.ResourceList]               `json:"overhead"`
		Resources                 shared[*corev1.ResourceRequirements]      `json:"resources"`
		RestartPolicy             corev1.RestartPolicy                      `json:"restartPolicy"`
		ActiveDeadlineSeconds     *int64                                    `json:"activeDeadlineSeconds"`
		Containers                []slimContainer                           `json:"containers"`
		InitContainers            []slimContainer                           `json:"initContainers"`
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
	Name          string                                 `json:"name"`
	Resources     shared[corev1.ResourceRequirements]    `json:"resources"`
	Ports         shared[[]corev1.ContainerPort]         `json:"ports"`
	RestartPolicy shared[*corev1.ContainerRestartPolicy] `json:"restartPolicy"`
}

// typedContainers shares the list too, although its text names a token of the pod's own.
func typedContainers(slim []slimContainer) []corev1.Container {
	var key []byte
	for _, c := range slim {
		key = strconv.AppendQuote(key, c.Name)
		key = append(append(append(append(key, c.Resources.text...), c.Ports.text...), c.RestartPolicy.text...), 0)
	}
	list, _ := recall(key, func(containers *[]corev1.Container) error {
		*containers = slices.Grow(*containers, len(slim))
		for _, c := range slim {
			*containers = append(*containers, corev1.Container{Name: c.Name, Resources: c.Resources.value, Ports: c.Ports.value, RestartPolicy: c.RestartPolicy.value})
		}
		return nil
	})
	return list.value
}

var readiness = map[corev1.ConditionStatus][]corev1.PodCondition{
	corev1.ConditionTrue:    {{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
	corev1.ConditionFalse:   {{Type: corev1.PodReady, Status: corev1.ConditionFalse}},
	corev1.ConditionUnknown: {{Type: corev1.PodReady, Status: corev1.ConditionUnknown}},
}

func (p *slimPod) typed(m object.Metadata) *corev1.Pod {
	s := p.Spec
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: m.Name, GenerateName: m.GenerateName, Namespace: m.Namespace, UID: m.UID, OwnerReferences: p.Metadata.Owners.value,
			Labels: p.Metadata.Labels.value, DeletionTimestamp: p.Metadata.DeletionTimestamp,
		},
		Spec: corev1.PodSpec{
			NodeName: s.NodeName, NodeSelector: s.NodeSelector.value, Affinity: s.Affinity.value, Tolerations: s.Tolerations.value,
			TopologySpreadConstraints: s.TopologySpreadConstraints.value, SchedulerName: s.SchedulerName, RuntimeClassName: s.RuntimeClassName,
			HostNetwork: s.HostNetwork, OS: s.OS, Overhead: s.Overhead.value, Resources: s.Resources.value,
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
			pod.Status.Conditions = readiness[c.Status]
		}
	}
	return pod
}
