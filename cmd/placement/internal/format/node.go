package format

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/object"
)

var _ = register(format{alone: readNode}, "", "Node")

// readNode leaves out the images, the conditions and the rest that say nothing of a pool.
func readNode(o object.Object, r *Reading) error {
	var slim struct {
		Metadata struct {
			Labels            map[string]string `json:"labels"`
			DeletionTimestamp *metav1.Time      `json:"deletionTimestamp"`
			Annotations       struct {
				DoNotDisrupt string `json:"karpenter.sh/do-not-disrupt"`
			} `json:"annotations"`
		} `json:"metadata"`
		Spec   corev1.NodeSpec `json:"spec"`
		Status struct {
			Capacity    corev1.ResourceList   `json:"capacity"`
			Allocatable corev1.ResourceList   `json:"allocatable"`
			NodeInfo    corev1.NodeSystemInfo `json:"nodeInfo"`
		} `json:"status"`
	}
	if err := object.Decode(o.JSON, &slim); err != nil {
		return err
	}
	if err := errors.Join(placement.Labels(slim.Metadata.Labels).Validate(), placement.TaintsFromCoreV1(slim.Spec.Taints).Validate()); err != nil {
		return err
	}
	r.Node = &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Name: o.Metadata.Name, UID: o.Metadata.UID, OwnerReferences: o.Metadata.OwnerReferences,
			Labels: slim.Metadata.Labels, DeletionTimestamp: slim.Metadata.DeletionTimestamp,
		},
		Spec:   slim.Spec,
		Status: corev1.NodeStatus{Capacity: slim.Status.Capacity, Allocatable: slim.Status.Allocatable, NodeInfo: slim.Status.NodeInfo},
	}
	if slim.Metadata.Annotations.DoNotDisrupt == "true" {
		r.Node.Annotations = map[string]string{"karpenter.sh/do-not-disrupt": "true"}
	}
	if slim.Status.Allocatable == nil {
		r.Node.Status.Allocatable = slim.Status.Capacity // the API server's default
	}
	return nil
}
