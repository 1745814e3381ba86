package cloud

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/platform"
)

// AutoModePools are the NodePools that EKS Auto Mode can make by itself.
var AutoModePools = []string{"general-purpose", "system"}

// AutoModePool returns one of the [AutoModePools].
func AutoModePool(name string) *declared.Pool {
	p, architectures := &declared.Pool{Name: setting.Is(name)}, []string{amd64}
	if name == "system" {
		architectures = []string{amd64, arm64}
		p.Taints = []declared.Taint{declared.SplitTaint(setting.Is("CriticalAddonsOnly:NoSchedule"))} // † its effect
	}
	p.Spec = builtIn(machine.EKSAutoMode, machine.AutoMode,
		requirement(corev1.LabelArchStable, placement.OpIn, architectures...),
		requirement(eksPrefix+"instance-category", placement.OpIn, "c", "m", "r"),
		requirement(eksPrefix+"instance-generation", placement.OpGt, "4"))
	return p
}

// AutoProvisionedPools returns the NodePools that node auto-provisioning makes on AKS.
func AutoProvisionedPools() []*declared.Pool {
	spec := builtIn(machine.KarpenterAzure, machine.Karpenter,
		requirement(corev1.LabelArchStable, placement.OpIn, amd64),
		requirement("karpenter.azure.com/sku-family", placement.OpIn, "D"))
	return []*declared.Pool{{Name: setting.Is("default"), Spec: spec}, {
		Name: setting.Is("system-surge"), Spec: spec,
		Labels: []declared.Label{{Key: setting.Is(aksPrefix + "mode"), Value: setting.Is("system")}},
		Taints: []declared.Taint{declared.SplitTaint(setting.Is("CriticalAddonsOnly=true:NoSchedule"))},
	}}
}

// builtIn returns a pool of Linux nodes on demand, of the platform's default class.
func builtIn(p machine.Provider, m machine.Manager, requirements ...NodeRequirement) NodePool {
	return NodePool{
		Class:        NodeClass{Provider: p, Name: setting.Is("default"), OS: setting.Is(linux), Settings: setting.Is(machine.Settings{Manager: m})},
		Requirements: append(requirements, requirement(capacityType, placement.OpIn, "on-demand")),
	}
}

func requirement(key string, operator placement.Operator, values ...string) NodeRequirement {
	return NodeRequirement{platform.KarpenterRequirement{Key: key, Operator: operator, Values: values}, setting.Mark{State: setting.Known}, false}
}
