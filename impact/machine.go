package impact

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
)

// A Machine is one of the types that a pool picks among to suit a pod, as Karpenter
// does. Pools may share a Machine, which is then read only once.
type Machine struct {
	// Name is its type, such as "m6i.large".
	Name string

	// Labels follow from the type, under their current keys. Lacks are the keys
	// that it is known not to have. A key that it has in neither, while another
	// machine of the pool does, is unknown within what the pool says of it.
	Labels placement.Labels
	Lacks  []string

	// Allocatable and MinAllocatable are as in a [Pool]. A resource that it does not
	// list is as the pool has it, so list 0 of a GPU that it lacks.
	Allocatable    corev1.ResourceList
	MinAllocatable corev1.ResourceList
}
