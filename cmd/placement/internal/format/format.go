// Package format says what each type of object means to a review. A format is one
// file, which registers its types in one line.
package format

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

// A format reads one type of object. One of its fields is set.
type format struct {
	// alone reads an object that needs no other, as it streams by.
	alone func(object.Object, *Reading) error

	// pools reads one that declares pools, once all that it may refer to is known.
	pools poolReader

	// referredTo is for one that only other formats look up, such as a subnet.
	referredTo bool
}

var registry = map[object.Type]format{}

// register is called as "var _ = register(…)", so that no second list of types is needed.
//
//nolint:unparam // a declaration needs a result
func register(f format, group string, kinds ...string) format {
	for _, kind := range kinds {
		registry[object.Type{Group: group, Kind: kind}] = f
	}
	return f
}

// typeOf files the kinds of the oldest groups, such as apps and extensions, under the
// core group, since they have moved between those.
func typeOf(o object.Object) object.Type {
	if o.Group != object.Terraform && o.Type != object.PoolList && !strings.Contains(o.Group, ".") {
		return object.Type{Kind: o.Kind}
	}
	return o.Type
}

// An ID is equal for two copies of one object.
type ID struct {
	object.Type
	Namespace, Name string
}

// A Reading is what one object says.
type Reading struct {
	ID ID

	// ForPools says that the object must be kept until the pools are read.
	ForPools bool

	Node    *corev1.Node
	Objects []impact.Object // workloads, and what they need

	StandsIn bool // the objects stand for pods that an operator or a chart makes
	Inferred bool // and no table says so
	Secret   Secret

	Unread *object.Unread
	Note   string // for "Not checked"
	NoPods bool   // it is a custom resource in which none were found
}

// A Secret says what of a workload must not be printed.
type Secret struct {
	Name bool // with its namespace and part
	Spec bool
}

// Read reads one object of the stream. The ID is set even with an error.
func Read(o object.Object) (r Reading, err error) {
	r.ID = idOf(o)
	r.Secret.Name = o.Secret.At("metadata", "name").Any() || o.Secret.At("metadata", "namespace").Any()
	f, known := registry[r.ID.Type]
	switch {
	case o.Unrendered != nil:
		err = readValues(o, &r)
	case f.alone != nil:
		err = f.alone(o, &r)
	case known || mayMakeNodes(o):
		r.ForPools = true
	default:
		err = readOther(o, &r)
	}
	return r, err
}

// HoldsPods reports whether the object is a workload, or stands for some.
func (r *Reading) HoldsPods() bool {
	_, isWorkload := templates[r.ID.Kind]
	return r.Objects != nil && (r.StandsIn || isWorkload || r.ID.Kind == "ReplicationController")
}
