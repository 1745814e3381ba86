package platform

import (
	"slices"
	"strings"

	"github.com/placement/placement"
)

// facts is what one platform adds to Kubernetes. A fact that is known only
// second-hand may hide a taint, but never refuses one; docs/platforms.md marks
// them.
type facts struct {
	name          string
	spelling      placement.Spelling
	noEffect      string           // the API's word for an unset effect
	defaultEffect placement.Effect // what an unset effect means
	maxTaints     int              // 0 for no limit
	refuses       func(placement.Taint) (placement.Problem, bool)
	adds          patterns
	rollout       Rollout
	naming        naming
}

func (p Platform) facts() facts {
	if p < 0 || int(p) >= len(table) {
		return facts{}
	}
	return table[p]
}

// isUnset reports whether s is the platform's way to give no effect.
func (f facts) isUnset(s string) bool {
	return s == "" || s == f.noEffect
}

var table = [...]facts{
	Kubernetes: {name: "Kubernetes"},
	GKE: {
		name: "GKE", spelling: placement.UpperSnake, noEffect: "EFFECT_UNSPECIFIED",
		adds: patterns{
			{Key: "kubernetes.io/arch", Value: "arm64", Effect: placement.NoSchedule},
			{Key: "sandbox.gke.io/runtime", Value: "gvisor", Effect: placement.NoSchedule},
			{Key: "nvidia.com/gpu", Value: "present", Effect: placement.NoSchedule},
		},
		naming: naming{40, "-", 8, gkeBase, "hold only lower-case letters, digits and '-'"},
	},
	EKS: {
		name: "EKS", spelling: placement.UpperSnake, maxTaints: 50,
		naming: naming{63, "-", 8, eksBase, "start with a letter or digit, and hold only those, '-' and '_'"},
	},
	AKS:        {name: "AKS", adds: aksAdds, naming: aksNaming(12)},
	AKSSystem:  {name: "AKS system pool", adds: aksAdds, naming: aksNaming(12), refuses: aksSystemRefuses},
	AKSWindows: {name: "AKS Windows pool", adds: aksAdds, naming: aksNaming(6)},
	CASTAI: {
		name: "CAST AI", defaultEffect: placement.NoSchedule, refuses: castAIRefuses, rollout: NewNodesOnly,
		adds: patterns{{Key: "scheduling.cast.ai/node-template", Effect: placement.NoSchedule}},
	},
	Karpenter: {
		name: "Karpenter", rollout: ReplacesNodes,
		adds: patterns{
			{Key: "karpenter.sh/unregistered", Effect: placement.NoExecute},
			{Key: "karpenter.sh/disrupted", Effect: placement.NoSchedule},
			{Key: "karpenter.sh/rebooting", Effect: placement.NoSchedule},
		},
	},
	ClusterAPI: {name: "Cluster API", maxTaints: 64, refuses: clusterAPIRefuses, adds: clusterAPIAdds},
}

// patterns are taints in which an empty value or effect stands for any.
type patterns []placement.Taint

func (ps patterns) has(t placement.Taint) bool {
	return slices.ContainsFunc(ps, func(p placement.Taint) bool {
		return p.Key == t.Key && (p.Value == "" || p.Value == t.Value) && (p.Effect == "" || p.Effect == t.Effect)
	})
}

var onAnyCluster = patterns{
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

var aksAdds = patterns{{Key: "kubernetes.azure.com/scalesetpriority", Value: "spot", Effect: placement.NoSchedule}}

var clusterAPIAdds = patterns{
	{Key: "node.cluster.x-k8s.io/uninitialized", Effect: placement.NoSchedule},
	{Key: "node.cluster.x-k8s.io/outdated-revision", Effect: placement.PreferNoSchedule},
}

func aksSystemRefuses(t placement.Taint) (placement.Problem, bool) {
	detail := "an AKS system pool takes only the key CriticalAddonsOnly or the effect PreferNoSchedule; use a user pool"
	return problem("", placement.KindUnsupported, t.String(), detail),
		t.Key != "CriticalAddonsOnly" && t.Effect != placement.PreferNoSchedule
}

func castAIRefuses(t placement.Taint) (placement.Problem, bool) {
	return problem("effect", placement.KindUnsupported, string(t.Effect), "CAST AI takes only NoSchedule or NoExecute"),
		t.Effect == placement.PreferNoSchedule
}

func clusterAPIRefuses(t placement.Taint) (placement.Problem, bool) {
	reserved := t.Key == "node-role.kubernetes.io/master" ||
		strings.HasPrefix(t.Key, "node.cloudprovider.kubernetes.io/") ||
		strings.HasPrefix(t.Key, "node.kubernetes.io/") && t.Key != "node.kubernetes.io/out-of-service" ||
		slices.ContainsFunc(clusterAPIAdds, func(own placement.Taint) bool { return own.Key == t.Key })
	return problem("key", placement.KindUnsupported, t.Key, "Cluster API reserves this key"), reserved
}
