package platform_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/platform"
)

// longestKey has the 317 characters that Kubernetes allows.
var longestKey = strings.Repeat("a", 253) + "/" + strings.Repeat("b", 63)

func TestALabelThatStopsTheKubeletIsRefusedWhereTheKubeletSetsIt(t *testing.T) {
	edge := placement.Labels{"node-role.kubernetes.io/edge": "true"}
	for _, p := range []platform.Platform{platform.GKE, platform.EKS, platform.AKS, platform.AKSSystem, platform.AKSWindows} {
		err := p.Rules().ValidateLabels(edge)
		assert.Equal(t, []string{" unsupported"}, testkit.Places(err), p)
		require.ErrorContains(t, err, `"node-role.kubernetes.io/edge": the kubelet refuses labels under kubernetes.io, so the pool's nodes would never join`)
	}
	for _, p := range []platform.Platform{platform.Kubernetes, platform.CASTAI, platform.Karpenter, platform.ClusterAPI, platform.ClusterAPIWorker} {
		require.NoError(t, p.Rules().ValidateLabels(edge), p)
	}
	require.ErrorContains(t, platform.EKS.Rules().ValidateLabels(placement.Labels{"x.k8s.io/a": "b"}), "under k8s.io")
}

func TestValidateLabelsAddsEachPlatformsRules(t *testing.T) {
	for _, c := range []struct {
		platform   platform.Platform
		key, value string
		want       placement.Kind
	}{
		{platform.Kubernetes, "a b", "", placement.KindInvalid},
		{platform.Kubernetes, longestKey, "", ""},
		{platform.GKE, "team", "", ""},
		{platform.GKE, "topology.kubernetes.io/zone", "a", ""},
		{platform.GKE, "kubernetes.io/a b", "a", placement.KindInvalid},
		{platform.GKE, "node-restriction.kubernetes.io/tier", "a", ""},
		{platform.GKE, "example.com.node-restriction.kubernetes.io/fips", "a", ""},
		{platform.EKS, "node-restriction.kubernetes.io/tier", "a", placement.KindUnsupported},
		{platform.EKS, "node.kubernetes.io/lifecycle", "spot", ""},
		{platform.EKS, "cluster.x-k8s.io/role", "a", ""},
		{platform.EKS, "team", "", placement.KindRequired},
		{platform.EKS, longestKey, "a", ""},
		{platform.AKS, "kubernetes.azure.com/mode", "user", placement.KindUnsupported},
		{platform.AKSSystem, "kubernetes.azure.com/tier", "a", placement.KindUnsupported},
		{platform.AKS, "kubernetes.azure.com/scalesetpriority", "spot", ""},
		{platform.AKS, "kubernetes.azure.com/scalesetpriority", "regular", placement.KindUnsupported},
		{platform.AKSWindows, "kubernetes.azure.com/scalesetpriority", "Spot", placement.KindUnsupported},
		{platform.AKSSystem, "kubernetes.azure.com/scalesetpriority", "", placement.KindUnsupported},
		{platform.AKS, "kubernetes.azure.com/ebpf-dataplane", "cilium", ""},
		{platform.Karpenter, "kubernetes.io/hostname", "a", placement.KindUnsupported},
		{platform.Karpenter, "karpenter.sh/nodepool", "a", placement.KindUnsupported},
		{platform.Karpenter, "a.karpenter.sh/capacity-type", "spot", placement.KindUnsupported},
		{platform.Karpenter, "karpenter.sh/capacity-type", "reserved", ""},
		{platform.Karpenter, "karpenter.sh/capacity-type", "SPOT", placement.KindUnsupported},
		{platform.Karpenter, "karpenter.sh/capacity-type", "on demand", placement.KindInvalid},
		{platform.Karpenter, longestKey, "", placement.KindInvalid},
		{platform.Karpenter, longestKey[1:], "", ""},

		// These are said to be refused, but only second-hand.
		{platform.GKE, "cloud.google.com/gke-nodepool", "a", ""},
		{platform.EKS, "eks.amazonaws.com/nodegroup", "a", ""},
		{platform.AKS, "agentpool", "a", ""},
	} {
		err := c.platform.Rules().ValidateLabels(placement.Labels{c.key: c.value})
		if c.want == "" {
			require.NoError(t, err, "%s: %s", c.platform, c.key)
			continue
		}
		assert.Equal(t, []string{" " + string(c.want)}, testkit.Places(err), "%s: %s", c.platform, c.key)
		require.ErrorContains(t, err, c.key[:min(len(c.key), 80)])
	}
	assert.Equal(t, []string{" unsupported"}, testkit.Places(platform.Platform(99).Rules().ValidateLabels(nil)))
}

func TestValidateLabelsGivesKubernetesProblemsFirstAndEachInKeyOrder(t *testing.T) {
	err := platform.EKS.Rules().ValidateLabels(placement.Labels{"z z": "a", "k8s.io/b": "", "k8s.io/a": "a", "y": "a a"})
	var values []string
	for _, p := range placement.ProblemsOf(err) {
		values = append(values, p.Value)
	}
	assert.Equal(t, []string{"a a", "z z", "k8s.io/a", "k8s.io/b", ""}, values)
}

func TestRulesForTaintsAndForLabelsStayApart(t *testing.T) {
	require.NoError(t, platform.Rules{Reserved: []string{"a"}, ValueRequired: true}.ValidateLabels(placement.Labels{"a": ""}))
	require.NoError(t, platform.Rules{ReservedLabels: []string{"a"}, LabelValueRequired: true}.Validate(testkit.Taints("a:NoSchedule")))
}

func TestValidateLabelsHasTheLimitOfLists(t *testing.T) {
	labels := placement.Labels{}
	for i := range 10_000 {
		labels[strconv.Itoa(i)] = "a"
	}
	require.NoError(t, platform.EKS.Rules().ValidateLabels(labels))
	labels["more"] = "a"
	require.ErrorIs(t, platform.EKS.Rules().ValidateLabels(labels), placement.ErrTooLarge)
}

func TestUserLabelsHideOnlyWhatWasAddedAndIsNotDeclared(t *testing.T) {
	live := placement.Labels{"example.com/id": "1", "example.com/tier": "a", "pool": "p", "pools": "q"}
	got := platform.Rules{AddsLabels: []string{"example.com/", "pool"}}.UserLabels(live, placement.Labels{"example.com/tier": ""})
	assert.Equal(t, "example.com/tier=a,pools=q", got.String())
	assert.Len(t, live, 4)
}

func TestEachPlatformHidesItsOwnLabels(t *testing.T) {
	for p, c := range map[platform.Platform]struct{ hidden, kept string }{
		platform.Kubernetes: {"", "kubernetes.io/os agentpool"},
		platform.GKE: {
			"sandbox.gke.io/runtime iam.gke.io/gke-metadata-server-enabled cloud.google.com/gke-spot topology.gke.io/zone kubernetes.io/os",
			"cloud.google.com/compute-class gke.io/a notgke.io/a a.gke.io accelerator",
		},
		platform.EKS:        {"eks.amazonaws.com/capacityType alpha.eksctl.io/nodegroup-name beta.kubernetes.io/arch", "node.kubernetes.io/lifecycle karpenter.sh/controller"},
		platform.AKSWindows: {"kubernetes.azure.com/scalesetpriority agentpool storageprofile storagetier accelerator", "agentpools"},
		platform.Karpenter:  {"karpenter.sh/registered karpenter.k8s.aws/instance-cpu topology.k8s.aws/zone-id", "eks.amazonaws.com/nodegroup"},
	} {
		labels := func(keys string) placement.Labels {
			l := placement.Labels{}
			for _, key := range strings.Fields(keys) {
				l[key] = "a"
			}
			return l
		}
		live := labels(c.hidden + " " + c.kept)
		assert.Equal(t, labels(c.kept), p.Rules().UserLabels(live, nil), p)
		assert.Equal(t, live, p.Rules().UserLabels(live, labels(c.hidden)), p)
	}
}
