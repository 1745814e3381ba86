package format

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

var _ = register(format{alone: readController}, "", "Deployment", "ReplicaSet", "Job")

// isStored reports whether an object is as a server holds it, with nothing unknown or secret.
func isStored(o object.Object) bool {
	return o.Metadata.UID != "" && !o.Unknown.Any() && !o.Secret.Any()
}

// readController is readPod for the controllers that a cluster has thousands of.
func readController(o object.Object, r *Reading) error {
	if !isStored(o) {
		return readBuiltIn(o, r)
	}
	var slim struct {
		Metadata struct {
			Labels            shared[map[string]string] `json:"labels"`
			Generation        int64                     `json:"generation"`
			DeletionTimestamp *metav1.Time              `json:"deletionTimestamp"`
		} `json:"metadata"`
		Spec *struct {
			Replicas    *int32  `json:"replicas"`
			Paused      bool    `json:"paused"`
			Parallelism *int32  `json:"parallelism"`
			Completions *int32  `json:"completions"`
			Suspend     *bool   `json:"suspend"`
			Template    slimPod `json:"template"`
		} `json:"spec"`
		Status struct {
			Conditions []struct {
				Type   batchv1.JobConditionType `json:"type"`
				Status corev1.ConditionStatus   `json:"status"`
			} `json:"conditions"`
		} `json:"status"`
	}
	if err := object.Decode(o.JSON, &slim); err != nil {
		return err
	}
	s := slim.Spec
	if s == nil || s.Template.Spec == nil {
		return readBuiltIn(o, r)
	}
	meta := metav1.ObjectMeta{
		Name: o.Metadata.Name, GenerateName: o.Metadata.GenerateName, Namespace: o.Metadata.Namespace, UID: o.Metadata.UID, OwnerReferences: o.Metadata.OwnerReferences,
		Labels: slim.Metadata.Labels.value, Generation: slim.Metadata.Generation, DeletionTimestamp: slim.Metadata.DeletionTimestamp,
	}
	pod := s.Template.typed(object.Metadata{})
	template := corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}

	var typed runtime.Object
	switch o.Kind {
	case "Deployment":
		typed = &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Replicas: s.Replicas, Paused: s.Paused, Template: template}}
	case "ReplicaSet":
		typed = &appsv1.ReplicaSet{ObjectMeta: meta, Spec: appsv1.ReplicaSetSpec{Replicas: s.Replicas, Template: template}}
	default:
		job := &batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{Parallelism: s.Parallelism, Completions: s.Completions, Suspend: s.Suspend, Template: template}}
		for _, c := range slim.Status.Conditions {
			job.Status.Conditions = append(job.Status.Conditions, batchv1.JobCondition{Type: c.Type, Status: c.Status})
		}
		typed = job
	}
	r.Objects = []impact.Object{{Object: typed, Origin: originOf(o, "")}}
	return nil
}
