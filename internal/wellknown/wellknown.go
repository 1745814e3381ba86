// Package wellknown lists the node labels that someone other than a pool's owner
// fills in. Package platform hides them, and package impact takes them to be
// unknown unless a pool states them.
package wellknown

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// A Source is a program that labels nodes. Its lists hold patterns for [Match].
type Source struct {
	Adds   []string // the keys that only it sets
	Shares []string // where it sets some keys, and users may set others
}

// The labels whose value is the name of a node's pool.
const (
	GKEPool       = "cloud.google.com/gke-nodepool"
	EKSPool       = "eks.amazonaws.com/nodegroup"
	EksctlPool    = "alpha.eksctl.io/nodegroup-name" // † second-hand
	AKSPool       = "kubernetes.azure.com/agentpool"
	AKSOldPool    = "agentpool"
	KarpenterPool = "karpenter.sh/nodepool"
)

// The platforms.
var (
	GKE = Source{
		Adds: []string{
			GKEPool, "cloud.google.com/machine-family", "cloud.google.com/gke-spot",
			"cloud.google.com/gke-preemptible", "cloud.google.com/gke-provisioning", "cloud.google.com/gke-os-distribution",
			"cloud.google.com/gke-accelerator", "cloud.google.com/gke-tpu-accelerator", "cloud.google.com/gke-tpu-topology",
			"*.gke.io/",
		},
		Shares: []string{"cloud.google.com/", calicoReady},
	}
	EKS = Source{
		Adds:   []string{"eks.amazonaws.com/", eksctlCluster, EksctlPool, awsZone},
		Shares: []string{awsProvider, "topology.k8s.aws/", autoModeZone, "alpha.eksctl.io/instance-id"},
	}
	AKS = Source{
		Adds:   []string{"kubernetes.azure.com/", AKSOldPool, "storageprofile", "storagetier", "accelerator", azureZone},
		Shares: []string{aksAgent},
	}
	Karpenter = Source{
		Adds:   []string{"karpenter.sh/", "karpenter.k8s.aws/", "karpenter.azure.com/", "karpenter.k8s.gcp/", "topology.k8s.aws/", awsZone},
		Shares: []string{awsProvider},
	}
)

// EveryNode holds the keys that the kubelet and the cloud set on any node.
var EveryNode = []string{
	corev1.LabelHostname, corev1.LabelOSStable, corev1.LabelArchStable, corev1.LabelInstanceTypeStable,
	corev1.LabelTopologyZone, corev1.LabelTopologyRegion,
	betaOS, betaArch, corev1.LabelInstanceType, corev1.LabelFailureDomainBetaZone, corev1.LabelFailureDomainBetaRegion,
}

// The old keys that core/v1 has no name for, and the storage drivers' copies of
// the zone.
const (
	betaOS    = "beta.kubernetes.io/os"
	betaArch  = "beta.kubernetes.io/arch"
	awsZone   = "topology.ebs.csi.aws.com/zone"
	gkeZone   = "topology.gke.io/zone"
	azureZone = "topology.disk.csi.azure.com/zone"

	autoModeZone = "topology.ebs.csi.eks.amazonaws.com/zone"
)

const (
	awsProvider   = "k8s.io/cloud-provider-aws"
	eksctlCluster = "alpha.eksctl.io/cluster-name"
	aksAgent      = "node-role.kubernetes.io/agent" // on older nodes
	calicoReady   = "projectcalico.org/ds-ready"
)

// FeatureDiscovery is the prefix of the labels of node feature discovery.
const FeatureDiscovery = "feature.node.kubernetes.io/"

// discovered holds the labels of feature discovery and of the devices' operators.
var discovered = []string{FeatureDiscovery, "*." + FeatureDiscovery, nvidia, "amd.com/", "beta.amd.com/", "gpu.intel.com/"}

const nvidia = "nvidia.com/"

// ofCluster holds the labels that follow from the settings of a cluster or a pool,
// whatever its machines are.
var ofCluster = []string{
	"cloud.google.com/gke-netd-ready", "cloud.google.com/gke-stack-type", "cloud.google.com/gke-logging-variant",
	"cloud.google.com/private-node", "addon.gke.io/", "iam.gke.io/", calicoReady,
	"node.kubernetes.io/masq-agent-ds-ready", "node.kubernetes.io/kube-proxy-ds-ready",
	awsProvider, eksctlCluster, "eks.amazonaws.com/compute-type", "eks.amazonaws.com/nodeclass",
	"karpenter.sh/registered", "karpenter.sh/initialized", "karpenter.sh/do-not-sync-taints", "karpenter.k8s.aws/ec2nodeclass",
	aksAgent, "kubernetes.io/role", "kubernetes.azure.com/role", "kubernetes.azure.com/cluster", "kubernetes.azure.com/mode",
	"kubernetes.azure.com/azure-cni-overlay", "kubernetes.azure.com/ebpf-dataplane", "kubernetes.azure.com/podnetwork-type",
	"kubernetes.azure.com/network-policy", "kubernetes.azure.com/network-name", "kubernetes.azure.com/network-resourcegroup",
	"kubernetes.azure.com/network-subnet", "kubernetes.azure.com/network-subscription", "kubernetes.azure.com/network-stateless-cni",
	"kubernetes.azure.com/nodenetwork-vnetguid", "kubernetes.azure.com/nodepool-type", "kubernetes.azure.com/localdns-state",
	"kubernetes.azure.com/kubelet-identity-client-id", "kubernetes.azure.com/kubelet-serving-ca",
}

var anyCluster = Source{Shares: []string{
	"kubernetes.io/", "beta.kubernetes.io/", "node.kubernetes.io/", "topology.kubernetes.io/", "failure-domain.beta.kubernetes.io/",
}}

// Match reports whether a key fits a pattern: the key itself, "example.com/" for
// every key with that prefix, or "*.example.com/" for those of its subdomains.
func Match(pattern, key string) bool {
	switch {
	case !strings.HasSuffix(pattern, "/"):
		return key == pattern
	case strings.HasPrefix(pattern, "*."):
		return strings.HasSuffix(key[:strings.IndexByte(key, '/')+1], pattern[1:])
	}
	return strings.HasPrefix(key, pattern)
}

// MatchAny reports whether a key fits one of the patterns.
func MatchAny(patterns []string, key string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, key) })
}

// IsFilledIn reports whether the kubelet, a platform, a storage driver, feature
// discovery or a device's operator may set a label.
func IsFilledIn(key string) bool {
	return Stable(key) != key || IsDiscovered(key) || slices.ContainsFunc([]Source{anyCluster, GKE, EKS, AKS, Karpenter}, func(s Source) bool {
		return MatchAny(s.Adds, key) || MatchAny(s.Shares, key)
	})
}

// IsDiscovered reports whether feature discovery or a device's operator sets a label.
// Pools' owners often use the name of a GPU's resource as a label, and no operator does.
func IsDiscovered(key string) bool {
	return MatchAny(discovered, key) && key != nvidia+"gpu" && key != "amd.com/gpu"
}

// IsNVIDIA reports whether a label is set only where an NVIDIA device is found.
func IsNVIDIA(key string) bool {
	device, isPCI := strings.CutPrefix(key, FeatureDiscovery+"pci-")
	return IsDiscovered(key) && strings.HasPrefix(key, nvidia) || isPCI && strings.Contains(device, "10de")
}

// DescribesMachine reports whether a label that is filled in may change with a node's
// machine or image. The others say where it is, or of which pool and cluster.
func DescribesMachine(key string) bool {
	return IsFilledIn(key) && !IsLocation(key) && !IsPoolName(key) && !MatchAny(ofCluster, key)
}

// IsLocation reports whether a label says where a node is, or which one it is,
// rather than what machine it is.
func IsLocation(key string) bool {
	return key == corev1.LabelHostname ||
		MatchAny([]string{"topology.kubernetes.io/", "failure-domain.beta.kubernetes.io/", "topology.k8s.aws/"}, Stable(key))
}

// IsPoolName reports whether a platform puts the name of a node's pool in a label.
func IsPoolName(key string) bool {
	return slices.Contains([]string{GKEPool, EKSPool, EksctlPool, AKSPool, AKSOldPool, KarpenterPool}, key)
}

// Stable returns the current key for an old one, or for a storage driver's copy
// of the zone. Any other key is returned as it is.
func Stable(key string) string {
	switch key {
	case corev1.LabelFailureDomainBetaZone, awsZone, autoModeZone, gkeZone, azureZone:
		return corev1.LabelTopologyZone
	case corev1.LabelFailureDomainBetaRegion:
		return corev1.LabelTopologyRegion
	case corev1.LabelInstanceType:
		return corev1.LabelInstanceTypeStable
	case betaOS:
		return corev1.LabelOSStable
	case betaArch:
		return corev1.LabelArchStable
	}
	return key
}
