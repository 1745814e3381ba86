package impact

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
)

// An Object is an argument of [Workloads], with what its reader knows besides. Its
// workloads and its errors get the Origin.
type Object struct {
	runtime.Object
	Origin  Origin
	Unknown Unknown

	// Placeholders is any text that changes with what stands in for the unknown parts.
	// If it differs across a change, so may they.
	Placeholders string

	// Kind is the kind to report, if the object only stands for the pods of another,
	// as a StatefulSet may for those of a Prometheus. They behave as the object's own.
	Kind string

	// Superseded marks a cluster's controller whose place a manifest takes. It gives
	// no workload, and only shows the template that its running Pods were made from.
	Superseded bool
}

// An Origin says where a workload is declared.
type Origin struct {
	Part string // tells apart the workloads of one object, as "spec.driver" does
	File string
	Line int
}

// An Unknown is a set of things that a workload's source does not show in full.
// What they could change is at most [Unsure].
type Unknown uint8

// What may be unknown of a workload.
const (
	UnknownSelector    Unknown = 1 << iota // it may ask more of a node's labels than it states
	UnknownTolerations                     // it may tolerate more
	UnknownAmounts                         // it may ask for more resources or replicas
	UnknownPods                            // it is a guess that it has such pods at all
)

// An ObjectError is why [Workloads] cannot read an object.
type ObjectError struct {
	Origin Origin // the zero value unless it was given as an [Object]
	Err    error  // it names the object
}

func (e *ObjectError) Error() string { return e.Err.Error() }
func (e *ObjectError) Unwrap() error { return e.Err }

// Requests returns what the scheduler counts for one pod, with its init containers
// and overhead. It is empty unless w comes from [Workloads].
func (w Workload) Requests() corev1.ResourceList {
	list := corev1.ResourceList{}
	for _, r := range valueOr(w.spec, plainSpec).requests {
		switch name := corev1.ResourceName(r.name); name {
		case corev1.ResourcePods:
		case corev1.ResourceCPU:
			list[name] = *resource.NewMilliQuantity(int64(r.amount), resource.DecimalSI)
		default:
			list[name] = *resource.NewQuantity(int64(r.amount), resource.BinarySI)
		}
	}
	return list
}
