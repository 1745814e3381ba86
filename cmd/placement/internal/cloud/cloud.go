// Package cloud knows what each platform does to the nodes of a pool: the labels and
// taints that it adds, what a node offers, and how it drains them. It knows nothing
// of how a file spells a pool. Each platform has a file, with a declared.Spec.
//
// A fact marked † is known only second-hand.
package cloud

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/internal/wellknown"
)

var (
	karpenter      = declared.Kind{Name: "Karpenter", NameLabel: wellknown.KarpenterPool, Sources: []wellknown.Source{wellknown.Karpenter}, ToOrder: true}
	computeClass   = declared.Kind{Name: "ComputeClass", NameLabel: gkePrefix + "compute-class", Sources: []wellknown.Source{wellknown.GKE}, ToOrder: true}
	eksManaged     = declared.Kind{Name: "EKS", NameLabel: wellknown.EKSPool, Sources: []wellknown.Source{wellknown.EKS, onAWS}}
	eksSelfManaged = declared.Kind{Name: "eksctl", NameLabel: wellknown.EksctlPool, Sources: []wellknown.Source{{Adds: []string{"alpha.eksctl.io/"}, Shares: []string{nodeLifecycle}}, onAWS}}
	gke            = declared.Kind{Name: "GKE", NameLabel: wellknown.GKEPool, Sources: []wellknown.Source{wellknown.GKE}}
	aks            = declared.Kind{Name: "AKS", NameLabel: wellknown.AKSPool, Sources: []wellknown.Source{wellknown.AKS}}
)

// onAWS holds what the cloud's controller and its network plugin set on any node.
var onAWS = wellknown.Source{Adds: []string{"k8s.io/cloud-provider-aws", "topology.k8s.aws/"}, Shares: []string{"vpc.amazonaws.com/"}}

// Kinds lists the sorts of pool that a label names. A node is of the first known
// pool that its labels name.
var Kinds = []declared.Kind{karpenter, eksManaged, eksSelfManaged, gke, computeClass, aks}

// TellingKeys are the labels by which workloads most often tell those apart.
var TellingKeys = []string{karpenter.NameLabel, capacityType, eksManaged.NameLabel, eksPrefix + "capacityType", gke.NameLabel, aks.NameLabel}

const (
	amd64, arm64   = "amd64", "arm64"
	linux, windows = "linux", "windows"

	gpu = "nvidia.com/gpu"

	eksPrefix    = "eks.amazonaws.com/"
	gkePrefix    = "cloud.google.com/"
	aksPrefix    = "kubernetes.azure.com/"
	capacityType = "karpenter.sh/capacity-type"

	nodeLifecycle = "node-lifecycle"
)

// IsAccelerator reports whether an extended resource is hardware that only some
// machines have, rather than something that a device plugin may offer anywhere.
func IsAccelerator(resource string) bool {
	return wellknown.MatchAny([]string{"nvidia.com/", "amd.com/", "google.com/tpu", "habana.ai/"}, resource) ||
		strings.HasPrefix(resource, "aws.amazon.com/neuron")
}

// DescribesRelease reports whether a label may change whenever the nodes are replaced.
func DescribesRelease(key string) bool {
	return slices.Contains([]string{eksPrefix + "nodegroup-image", aksPrefix + "node-image-version", aksPrefix + "os-sku-effective"}, key) ||
		strings.HasPrefix(key, wellknown.FeatureDiscovery+"kernel-version.")
}

// stateZones leaves zones that are not all known unstated. Whether they can have
// changed is for the pool's subnets to say.
func stateZones(g *declared.Group, zones setting.Texts) {
	if !zones.IsUnknown() {
		g.StateAny(corev1.LabelTopologyZone, zones)
	}
}

// imageOS returns the OS of a kind of image, as any of the platforms names it,
// or nothing for the owner's own image.
func imageOS(image string) string {
	switch image = strings.ToLower(image); {
	case strings.HasPrefix(image, "custom"):
		return ""
	case strings.HasPrefix(image, windows):
		return windows
	}
	return linux
}
