package cloud_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
)

func shapeOfSpec(spec declared.Spec) declared.Shape {
	return spec.Describe(&declared.Pool{Name: setting.Is("p")}, declared.Needs{})
}

func groupOfSpec(spec declared.Spec) declared.Group { return shapeOfSpec(spec).Groups[0] }

func onEKS(types ...string) cloud.EKSGroup { return cloud.EKSGroup{InstanceTypes: setting.Is(types)} }

func TestTheTablesGiveTheArchitecture(t *testing.T) {
	armImage := onEKS("m6i.large")
	armImage.AMIType = setting.Is("AL2023_ARM_64_STANDARD")
	for want, specs := range map[string][]declared.Spec{
		"arm64": {
			cloud.AKSPool{VMSize: setting.Is("Standard_D2pds_v5")}, cloud.AKSPool{VMSize: setting.Is("standard_nd128isr_ndr_gb200_v6")},
			cloud.GKEPool{MachineType: setting.Is("c4a-standard-4")}, onEKS("m7g.large"), armImage,
		},
		"amd64": {cloud.AKSPool{VMSize: setting.Is("Standard_D2ds_v5")}, cloud.GKEPool{MachineType: setting.Is("n2-custom-8-20480")}, onEKS("g5.xlarge")},
		"":      {cloud.AKSPool{VMSize: setting.Is("Standard_D2pds_v99")}, onEKS("m99g.large"), onEKS("m7g.large", "m99g.large")},
	} {
		for _, spec := range specs {
			assert.Equal(t, want, groupOfSpec(spec).Labels[corev1.LabelArchStable], spec)
		}
	}
}

func TestAnAssumedMachineIsUnknown(t *testing.T) {
	g := groupOfSpec(cloud.EKSGroup{InstanceTypes: setting.Texts{Value: []string{"t3.medium"}, Mark: setting.Mark{State: setting.Assumed}}})
	assert.Subset(t, g.UnknownLabels, []string{corev1.LabelInstanceTypeStable, corev1.LabelArchStable})
	assert.Nil(t, g.Offers)
	assert.Nil(t, g.Resources)
}

func TestOnlyNVIDIAsSizesGetAKSsLabel(t *testing.T) {
	for size, want := range map[string]string{"Standard_NC6s_v3": "accelerator=nvidia", "Standard_NV8as_v4": "!accelerator", "Standard_D2s_v5": "!accelerator", "Standard_NC99_v9": ""} {
		stated := groupOfSpec(cloud.AKSPool{VMSize: setting.Is(size)}).Stated("accelerator").String()
		assert.Equal(t, want, strings.NewReplacer(" in (", "=", ")", "").Replace(stated), size)
	}
}

func TestThePodsOfAnEKSNode(t *testing.T) {
	pods := func(e cloud.EKSGroup) [2]int64 {
		o := groupOfSpec(e).Offers[0]
		return [2]int64{o.Least.Pods().Value(), o.Most.Pods().Value()}
	}
	assert.Equal(t, [2]int64{58, 58}, pods(onEKS("t3a.xlarge")))
	assert.Equal(t, [2]int64{17, 58}, pods(onEKS("t3a.xlarge", "t3a.medium")), "the smallest type may bind all")
	prefixes := onEKS("t3a.xlarge")
	prefixes.Prefixes = true
	assert.Equal(t, [2]int64{58, 250}, pods(prefixes))
}

func TestWhichVolumeHoldsThePodsFiles(t *testing.T) {
	gibibytes := func(image string, t cloud.LaunchTemplate) int64 {
		e := onEKS("m6i.large")
		e.AMIType, e.Template = setting.Is(image), t
		return groupOfSpec(e).Offers[0].Most.StorageEphemeral().Value() >> 30
	}
	two := cloud.LaunchTemplate{DiskGiB: setting.Is(100), SecondDiskGiB: setting.Is(200)}
	assert.EqualValues(t, 89, gibibytes("AL2023_x86_64_STANDARD", two))
	assert.EqualValues(t, 179, gibibytes("BOTTLEROCKET_x86_64", two))
	assert.EqualValues(t, 17, gibibytes("BOTTLEROCKET_x86_64", cloud.LaunchTemplate{DiskGiB: setting.Is(4)}))
	assert.Zero(t, gibibytes("CUSTOM", two), "it is not known")
	assert.Zero(t, gibibytes("AL2023_x86_64_STANDARD", cloud.LaunchTemplate{Outside: true}))
}

func TestSharedGPUsOnGKE(t *testing.T) {
	two := cloud.GPU{Type: setting.Is("nvidia-l4"), Count: setting.Is(2)}
	shared, split := two, two
	shared.Sharing, shared.Clients, split.Partition = setting.Is("TIME_SHARING"), setting.Is(4), setting.Is("1g.5gb")
	for gpu, want := range map[cloud.GPU]int64{two: 2, shared: 8, split: 0} {
		g := groupOfSpec(cloud.GKEPool{MachineType: setting.Is("g2-standard-24"), GPU: gpu})
		assert.Equal(t, want, g.Allocatable.Name("nvidia.com/gpu", "").Value())
		_, bounded := g.Offers[0].Most["nvidia.com/gpu"]
		assert.Equal(t, gpu == two, bounded)
	}
	assert.Equal(t, "time-sharing", groupOfSpec(cloud.GKEPool{GPU: shared}).Labels["cloud.google.com/gke-gpu-sharing-strategy"])
}

func TestWhatFollowsFromASecretMachineIsSecret(t *testing.T) {
	s := shapeOfSpec(cloud.GKEPool{MachineType: setting.Derived("t2a-standard-4", setting.Mark{Secret: true})})
	assert.Subset(t, s.Groups[0].SecretValues, []string{corev1.LabelInstanceTypeStable, corev1.LabelArchStable, "cloud.google.com/machine-family", "cloud.google.com/gke-accelerator"})
	assert.True(t, s.Groups[0].SecretAmounts)
	require.Len(t, s.Added, 1)
	assert.True(t, s.Added[0].Key.Secret)
}

func TestHowEachPlatformDrains(t *testing.T) {
	const minute = 60
	forced := func(by string, seconds int64) impact.Drain {
		return impact.Drain{By: by, Forced: true, Seconds: seconds}
	}
	for _, c := range []struct {
		spec                declared.Spec
		onDelete, onReplace impact.Drain
	}{
		{cloud.EKSGroup{}, forced("EKS", 5*minute), impact.Drain{By: "EKS", Seconds: 15 * minute}},
		{cloud.EKSGroup{ForceUpdate: true}, forced("EKS", 5*minute), forced("EKS", 15*minute)},
		{cloud.EKSGroup{Eksctl: true}, impact.Drain{By: "eksctl", Seconds: 25 * minute}, impact.Drain{By: "EKS", Seconds: 15 * minute}},
		{cloud.GKEPool{}, forced("GKE", 0), forced("GKE", 60*minute)},
		{cloud.GKEPool{RespectsBudgets: true, BudgetSeconds: setting.Is[int64](90)}, forced("GKE", 90), forced("GKE", 90)},
		{cloud.AKSPool{}, impact.Drain{By: "AKS"}, impact.Drain{By: "AKS", Seconds: 30 * minute}},
	} {
		s := shapeOfSpec(c.spec)
		assert.Equal(t, [2]impact.Drain{c.onDelete, c.onReplace}, [2]impact.Drain{s.OnDelete, s.OnReplace})
	}
}
