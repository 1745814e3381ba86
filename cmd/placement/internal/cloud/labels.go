package cloud

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/internal/wellknown"
)

// The labels that describe a node's hardware or its operating system, by how their keys start.
var ofTheMachine = []string{
	corev1.LabelArchStable, corev1.LabelOSStable, corev1.LabelInstanceTypeStable, corev1.LabelWindowsBuild,
	wellknown.FeatureDiscovery, "nvidia.com/", "amd.com/", "beta.amd.com/", "habana.ai/", "aws.amazon.com/neuron",
	eksPrefix + "instance-", "vpc.amazonaws.com/", "k8s.amazonaws.com/accelerator",
	"karpenter.k8s.aws/instance-", "karpenter.azure.com/sku-", "karpenter.k8s.gcp/instance-",
	gkePrefix + "machine-family", gkePrefix + "gke-cpu-", gkePrefix + "gke-memory-", gkePrefix + "gke-accelerator", gkePrefix + "gke-gpu",
	gkePrefix + "gke-max-shared-", gkePrefix + "gke-tpu-", gkePrefix + "gke-os-", gkePrefix + "gke-boot-disk", gkePrefix + "gke-local-",
	gkePrefix + "gke-ephemeral-", gkePrefix + "gke-confidential-", "disk-type.gke.io/",
	aksPrefix + "sku-", aksPrefix + "os-sku", aksPrefix + "accelerator", aksPrefix + "storage", aksPrefix + "priority", aksPrefix + "fips_",
	"accelerator", "storageprofile", "storagetier",
}

// DescribesMachine reports whether a label may change with a node's hardware or
// operating system, unlike one that describes its cluster.
func DescribesMachine(key string) bool {
	return slices.ContainsFunc(ofTheMachine, func(start string) bool { return strings.HasPrefix(key, start) })
}

// DescribesRelease reports whether a label may change whenever the nodes are replaced.
func DescribesRelease(key string) bool {
	return slices.Contains([]string{eksPrefix + "nodegroup-image", aksPrefix + "node-image-version", aksPrefix + "os-sku-effective"}, key) ||
		strings.HasPrefix(key, wellknown.FeatureDiscovery+"kernel-version.") || strings.HasPrefix(key, wellknown.FeatureDiscovery+"system-os_release.VERSION")
}

// NeedsNVIDIA reports whether a label is only on machines with a GPU of NVIDIA's,
// whose number as a vendor is 10de.
func NeedsNVIDIA(key string) bool {
	return strings.HasPrefix(key, "nvidia.com/") || strings.HasPrefix(key, wellknown.FeatureDiscovery+"pci-") && strings.Contains(key, "10de")
}

// IsSetByAgent reports whether a program in the cluster sets a label on each new node.
func IsSetByAgent(key string) bool {
	return wellknown.IsFilledIn(key) || DescribesMachine(key) || key == calicoReady
}
