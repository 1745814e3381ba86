package format

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/placement/placement/cmd/placement/internal/object"
)

var clusterScoped = []string{"Node", "PersistentVolume", "RuntimeClass", "DeviceClass"}

// Namespace gives an object without a namespace the one that kubectl would.
func Namespace(namespace string) string { return cmp.Or(namespace, metav1.NamespaceDefault) }

func idOf(o object.Object) ID {
	id := ID{typeOf(o), Namespace(o.Metadata.Namespace), cmp.Or(o.Metadata.Name, o.Metadata.GenerateName)}
	if slices.Contains(clusterScoped, o.Kind) {
		id.Namespace = ""
	}
	return id
}

// Owner returns the ID of the object that another one names as its owner.
func (id ID) Owner(ref metav1.OwnerReference) ID {
	group := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).Group
	return ID{typeOf(object.Object{Type: object.Type{Group: group, Kind: ref.Kind}}), id.Namespace, ref.Name}
}
