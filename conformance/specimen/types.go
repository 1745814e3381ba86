// +groupName=example.com
// +versionName=v1
// +kubebuilder:object:generate=true

// Package specimen is a custom resource with a field of every type that
// belongs in a spec, and with no marker on any of them. The live tests install
// the CRD that controller-gen makes of it.
package specimen

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
)

// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,path=specimens

// A Specimen holds a Spec.
type Specimen struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec Spec `json:"spec"`
}

// Spec has each type alone, and then some inside an importer's own types.
type Spec struct {
	Taint         *placement.Taint                 `json:"taint,omitempty"`
	Taints        placement.Taints                 `json:"taints,omitempty"`
	Toleration    *placement.Toleration            `json:"toleration,omitempty"`
	Tolerations   placement.Tolerations            `json:"tolerations,omitempty"`
	Requirement   *placement.Requirement           `json:"requirement,omitempty"`
	Requirements  placement.Requirements           `json:"requirements,omitempty"`
	Term          *placement.Term                  `json:"term,omitempty"`
	Preference    *placement.Preference            `json:"preference,omitempty"`
	NodeAffinity  placement.NodeAffinity           `json:"nodeAffinity,omitempty"`
	Selector      *placement.Selector              `json:"selector,omitempty"`
	PodTerm       *placement.PodTerm               `json:"podTerm,omitempty"`
	PodPreference *placement.PodPreference         `json:"podPreference,omitempty"`
	PodAffinity   placement.PodAffinity            `json:"podAffinity,omitempty"`
	Affinity      placement.Affinity               `json:"affinity,omitempty"`
	Labels        placement.Labels                 `json:"labels,omitempty"`
	Pod           placement.Pod                    `json:"pod,omitempty"`
	Node          placement.Node                   `json:"node,omitempty"`
	Diff          placement.Diff                   `json:"diff,omitempty"`
	Karpenter     platform.KarpenterRequirements   `json:"karpenter,omitempty"`
	Dedicated     platform.DedicatedNodeAffinities `json:"dedicated,omitempty"`
	OneKarpenter  *platform.KarpenterRequirement   `json:"oneKarpenter,omitempty"`
	OneDedicated  *platform.DedicatedNodeAffinity  `json:"oneDedicated,omitempty"`

	TaintLists   []placement.Taints            `json:"taintLists,omitempty"`
	TaintsByName map[string]placement.Taints   `json:"taintsByName,omitempty"`
	Alternatives []placement.NodeAffinity      `json:"alternatives,omitempty"`
	Affinities   map[string]placement.Affinity `json:"affinities,omitempty"`
	Groups       map[string][]Group            `json:"groups,omitempty"`
}

// A Group is an importer's struct that sits in lists of any length.
type Group struct {
	Taints      []PropagatedTaint                `json:"taints,omitempty"`
	Tolerations placement.Tolerations            `json:"tolerations,omitempty"`
	Affinity    *placement.Affinity              `json:"affinity,omitempty"`
	Karpenter   platform.KarpenterRequirements   `json:"karpenter,omitempty"`
	Dedicated   platform.DedicatedNodeAffinities `json:"dedicated,omitempty"`
}

// A PropagatedTaint adds a field to a taint, as Cluster API does.
type PropagatedTaint struct {
	placement.Taint `json:",inline"`

	Propagation string `json:"propagation"`
}
