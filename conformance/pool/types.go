// +groupName=example.com
// +versionName=v1

// Package pool is a small controller, written as an importer would write it: a
// Pool puts its taints on the nodes that it selects, and takes them off when
// it is deleted. The live tests run it, and docs/controllers.md explains it.
package pool

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/placement/placement"
)

// +kubebuilder:object:generate=true

// Spec says which nodes get which taints.
type Spec struct {
	// Nodes selects the nodes of the pool.
	Nodes placement.NodeAffinity `json:"nodes"`
	// Taints are kept on the nodes.
	Taints placement.Taints `json:"taints,omitempty"`
	// StartupTaints are set once, for an agent on the node to remove.
	StartupTaints placement.Taints `json:"startupTaints,omitempty"`
}

// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="the name is part of an annotation's key, so it may have 63 characters at most"

// A Pool is a group of nodes with the same taints.
type Pool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec Spec `json:"spec"`
}

// +kubebuilder:object:root=true

// A PoolList is a list of pools.
type PoolList struct { //nolint:revive // Kubernetes derives this name from the kind
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Pool `json:"items"`
}

// AddToScheme registers the types.
func AddToScheme(s *runtime.Scheme) {
	version := schema.GroupVersion{Group: "example.com", Version: "v1"}
	s.AddKnownTypes(version, &Pool{}, &PoolList{})
	metav1.AddToGroupVersion(s, version)
}
