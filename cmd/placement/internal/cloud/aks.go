package cloud

import (
	"cmp"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/wellknown"
	"github.com/placement/placement/platform"
)

// NoAKSZone is the zone of a node whose pool has none.
const NoAKSZone = "0"

// An AKSPool is a node pool of Azure Kubernetes Service.
type AKSPool struct {
	Region    setting.Text  // the cluster's, such as "West Europe"
	Zones     setting.Texts // such as "1"
	MaxNodes  setting.Number
	FixedSize bool

	VMSize             setting.Text
	Mode               setting.Text // User, System or Gateway
	Priority           setting.Text // Regular or Spot
	OSType             setting.Text // Linux or Windows
	OSSKU              setting.Text // such as Ubuntu
	OnlyCriticalAddons setting.Flag

	Version      setting.Text
	MaxPods      setting.Number
	DiskGiB      setting.Number
	TemporaryFS  bool // the pods' files are on the machine's temporary disk
	SplitsGPUs   bool
	DrainMinutes setting.Number
}

// Kind implements declared.Spec.
func (AKSPool) Kind() declared.Kind { return aks }

var skuVersion = regexp.MustCompile(`^(Ubuntu|AzureLinux)\d+$`)

func withoutSKUVersion(sku string) string { return skuVersion.ReplaceAllString(sku, "$1") }

// Describe implements declared.Spec.
func (a AKSPool) Describe(p *declared.Pool, _ declared.Needs) declared.Shape {
	s := declared.Shape{
		Rules: a.platform().Rules(), Subnets: len(a.Zones.Value),
		OnDelete: impact.Drain{By: "AKS"}, OnReplace: impact.Drain{By: "AKS", Seconds: int64(cmp.Or(a.DrainMinutes.Value, 30)) * 60},
	}
	g := declared.Group{Pool: impact.Pool{Balanced: a.FixedSize}}
	g.State(wellknown.AKSOldPool, p.NameInLabels())
	g.Has(aksPrefix + "cluster")
	g.State(aksPrefix+"mode", setting.Map(a.Mode, strings.ToLower))
	g.State(aksPrefix+"os-sku", setting.Map(a.OSSKU, withoutSKUVersion)) // †
	g.State(corev1.LabelOSStable, setting.Map(a.OSType, imageOS))
	a.machine(&g)
	a.location(&g)

	spot := is(a.Priority, "Spot")
	if g.StateIf(spot, aksPrefix+"scalesetpriority", "spot"); spot.Value {
		s.AddTaint(aksPrefix+"scalesetpriority", "spot", "AKS adds it to spot pools", spot.Mark)
	}
	if gateway := is(a.Mode, "Gateway"); gateway.Value { // †
		s.AddTaint(aksPrefix+"mode", "gateway", "AKS adds it to gateway pools", gateway.Mark)
	}
	if a.OnlyCriticalAddons.Value {
		s.AddTaint("CriticalAddonsOnly", "true", "only_critical_addons_enabled adds it", a.OnlyCriticalAddons.Mark)
	}
	g.UnknownTaints = spot.IsUnknown() || a.OnlyCriticalAddons.IsUnknown()
	s.Resize(g, a.MaxNodes)
	return s
}

func (a AKSPool) platform() platform.Platform {
	switch {
	case is(a.Mode, "System").Value:
		return platform.AKSSystem
	case is(a.OSType, windows).Value:
		return platform.AKSWindows
	}
	return platform.AKS
}

func (a AKSPool) machine(g *declared.Group) {
	size, disk := setting.List(a.VMSize), a.DiskGiB.Certain()
	g.SecretAmounts = disk.Secret || a.MaxPods.Secret || a.DrainMinutes.Secret
	stateMachines(g, machine.Azure, size, machine.Settings{
		Kubelet: machine.Kubelet{MaxPods: amount(a.MaxPods)}, Image: machine.ImageOf(a.OSType.Value), Minor: minor(a.Version),
		DiskGiB: amount(disk), LocalDisks: a.TemporaryFS,
	})
	if a.SplitsGPUs {
		uncountGPUs(g)
	}
	if lookUp(machine.Azure, size) != nil {
		g.StateIf(setting.Derived(!g.NoNVIDIA, size.Mark), "accelerator", "nvidia")
		g.StateIf(setting.Derived(!g.NoNVIDIA, size.Mark), aksPrefix+"accelerator", "nvidia")
	}
}

func (a AKSPool) location(g *declared.Group) {
	if a.Zones.IsAbsent() {
		g.State(corev1.LabelTopologyZone, setting.Derived(NoAKSZone, a.Zones.Mark))
		g.Set("topology.disk.csi.azure.com/zone", "")
	}
	if !a.Region.Has() {
		return
	}
	region := strings.ToLower(strings.ReplaceAll(a.Region.Value, " ", ""))
	g.State(corev1.LabelTopologyRegion, setting.Derived(region, a.Region.Mark))
	var zones []string
	for _, zone := range a.Zones.Value {
		zones = append(zones, region+"-"+zone)
	}
	stateZones(g, setting.Derived(zones, a.Zones.Mark, a.Region.Mark))
}

// OldAKSID returns the pool that a node's label agentpool names, which is all that
// older nodes of AKS have.
func OldAKSID(labels map[string]string) declared.ID { return aks.ID(labels[wellknown.AKSOldPool]) }
