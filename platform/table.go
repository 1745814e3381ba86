package platform

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/wellknown"
)

// A fact that is known only second-hand may hide a taint or label, but never
// refuses one; docs/platforms.md marks them.
var table = [...]struct {
	id string // the constant's name, for Parse
	Rules
}{
	Kubernetes: {"kubernetes", Rules{Name: "Kubernetes"}},
	GKE: {"gke", Rules{
		Name: "GKE", Spelling: placement.UpperSnake, UnsetEffect: "EFFECT_UNSPECIFIED",
		Adds: placement.Taints{
			{Key: "kubernetes.io/arch", Value: "arm64", Effect: placement.NoSchedule},
			{Key: "node.kubernetes.io/os", Value: "windows"},
			{Key: "sandbox.gke.io/runtime", Effect: placement.NoSchedule},
			{Key: "nvidia.com/gpu", Value: "present", Effect: placement.NoSchedule},
			{Key: "google.com/tpu", Value: "present", Effect: placement.NoSchedule},
			{Key: "cloud.google.com/gke-queued", Value: "true", Effect: placement.NoSchedule},
			{Key: "autoscaling.gke.io/defrag-candidate"},
			{Key: "autoscaling.gke.io/defrag-soft-candidate"},
			{Key: "node.gke.io/balloon-pod-resize"},
			{Key: "cloud.google.com/impending-node-termination"},
			{Key: "cloud.google.com/not-target-gke-version"},
			{Key: "cloud.google.com/autopilot-managed-node"},
		},
		AddsLabels: addedBy(wellknown.GKE), KubeletLabels: true,
		// No kubelet may set these, but GKE's manual gives them to pools.
		UnreservedLabels: []string{corev1.LabelNamespaceNodeRestriction + "/", "*." + corev1.LabelNamespaceNodeRestriction + "/"},
		PoolNames:        Naming{40, "-", 8, `[a-z0-9-]+`, "hold only lower-case letters, digits and '-'"},
	}},
	EKS: {"eks", Rules{
		Name: "EKS", Spelling: placement.UpperSnake, MaxTaints: 50,
		AddsLabels: addedBy(wellknown.EKS), KubeletLabels: true, LabelValueRequired: true,
		PoolNames: Naming{63, "-", 8, `[A-Za-z0-9][A-Za-z0-9_-]*`, "start with a letter or digit, and hold only those, '-' and '_'"},
	}},
	AKS:        {"aks", aks("AKS", 12, nil)},
	AKSSystem:  {"aks_system", aks("AKS system pool", 12, placement.Taints{{Key: "CriticalAddonsOnly"}, {Effect: placement.PreferNoSchedule}})},
	AKSWindows: {"aks_windows", aks("AKS Windows pool", 6, nil)},
	CASTAI: {"castai", Rules{
		Name: "CAST AI", DefaultEffect: placement.NoSchedule, Rollout: NewNodesOnly,
		Effects: []placement.Effect{placement.NoSchedule, placement.NoExecute},
		Adds:    placement.Taints{{Key: "scheduling.cast.ai/node-template", Effect: placement.NoSchedule}},
	}},
	Karpenter: {"karpenter", Rules{
		Name: "Karpenter", Rollout: ReplacesNodes,
		Adds: placement.Taints{
			{Key: "karpenter.sh/unregistered", Effect: placement.NoExecute},
			{Key: "karpenter.sh/disrupted", Effect: placement.NoSchedule},
			{Key: "karpenter.sh/rebooting", Effect: placement.NoSchedule},
			{Key: "readiness.k8s.io/"},
		},
		AddsLabels:       addedBy(wellknown.Karpenter),
		ReservedLabels:   []string{corev1.LabelHostname, "karpenter.sh/", "*.karpenter.sh/"},
		UnreservedLabels: []string{capacityType},
		MaxLabelKey:      316,
		LabelValues:      map[string][]string{capacityType: {"on-demand", "spot", "reserved"}},
	}},
	ClusterAPI:       {"cluster_api", clusterAPI("Cluster API")},
	ClusterAPIWorker: {"cluster_api_worker", clusterAPI("Cluster API worker", "node-role.kubernetes.io/control-plane")},
}

const capacityType = "karpenter.sh/capacity-type"

// addedBy returns the keys of the labels that a platform's nodes get unasked.
func addedBy(platform wellknown.Source) []string {
	return slices.Concat(platform.Adds, wellknown.EveryNode)
}

var onAnyCluster = placement.Taints{
	{Key: "node.kubernetes.io/not-ready"},
	{Key: "node.kubernetes.io/unreachable"},
	{Key: "node.kubernetes.io/unschedulable"},
	{Key: "node.kubernetes.io/memory-pressure"},
	{Key: "node.kubernetes.io/disk-pressure"},
	{Key: "node.kubernetes.io/pid-pressure"},
	{Key: "node.kubernetes.io/network-unavailable"},
	{Key: "node.cloudprovider.kubernetes.io/uninitialized"},
	{Key: "node.cloudprovider.kubernetes.io/shutdown"},
	{Key: "ToBeDeletedByClusterAutoscaler", Effect: placement.NoSchedule},
	{Key: "DeletionCandidateOfClusterAutoscaler", Effect: placement.PreferNoSchedule},
}

func aks(name string, longestName int, only placement.Taints) Rules {
	const priority = "kubernetes.azure.com/scalesetpriority"
	return Rules{
		Name: name, Only: only,
		Adds: placement.Taints{
			{Key: priority, Value: "spot", Effect: placement.NoSchedule},
			{Key: "kubernetes.azure.com/mode", Value: "gateway", Effect: placement.NoSchedule},
			{Key: "remediator.kubernetes.azure.com/unschedulable"},
			{Key: "remediator.aks.microsoft.com/unschedulable"},
		},
		AddsLabels: addedBy(wellknown.AKS), KubeletLabels: true,
		ReservedLabels:   []string{"kubernetes.azure.com/"},
		UnreservedLabels: []string{priority, "kubernetes.azure.com/ebpf-dataplane", "kubernetes.azure.com/cluster-health-monitor-checker-synthetic"},
		LabelValues:      map[string][]string{priority: {"spot"}},
		PoolNames:        Naming{longestName, "", 4, `[a-z][a-z0-9]*`, "start with a lower-case letter, and hold only those and digits"},
	}
}

func clusterAPI(name string, reserved ...string) Rules {
	const uninitialized, outdated = "node.cluster.x-k8s.io/uninitialized", "node.cluster.x-k8s.io/outdated-revision"
	return Rules{
		Name: name, MaxTaints: 64,
		Adds:       placement.Taints{{Key: uninitialized, Effect: placement.NoSchedule}, {Key: outdated, Effect: placement.PreferNoSchedule}},
		Reserved:   slices.Concat(reserved, []string{uninitialized, outdated, "node-role.kubernetes.io/master", "node.cloudprovider.kubernetes.io/", "node.kubernetes.io/"}),
		Unreserved: []string{"node.kubernetes.io/out-of-service"},
	}
}
