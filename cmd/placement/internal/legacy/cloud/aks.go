package cloud

import (
	"fmt"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
	"github.com/placement/placement/platform"
)

const (
	aksPrefix = "kubernetes.azure.com/"
	aksSpot   = aksPrefix + "scalesetpriority"
)

var aks = pool.Kind{Name: "AKS", NameLabel: wellknown.AKSPool, Sources: []wellknown.Source{wellknown.AKS}}

// An AKSPool is a node pool of Azure Kubernetes Service.
type AKSPool struct {
	Declared
	ResourceGroup string
	Location      string   // the cluster's, such as "West Europe"; empty if that is not known
	Zones         []string // such as "1"
	MaxNodes      int

	VMSize             string
	Mode               string // User, System or Gateway
	Priority           string // Regular or Spot
	OSType             string // Linux or Windows
	OSSKU              string // such as Ubuntu; empty if that is not known
	OnlyCriticalAddons bool
}

// Pool returns what AKS makes of the pool.
func (a AKSPool) Pool() *pool.Pool {
	p, g := a.start(aks)
	p.Rules, p.Subnets = a.platform().Rules(), order.Set(a.Zones)
	if pool.IsKnown(a.ResourceGroup) {
		p.Location = strings.ToLower(a.ResourceGroup)
	}
	p.Machine = fmt.Sprintln(a.VMSize, a.OSType, a.OSSKU)
	p.Template = fmt.Sprintln(a.Name, a.VMSize, p.Subnets, a.OnlyCriticalAddons)

	pool.State(&g, wellknown.AKSOldPool, a.nameInLabels())
	pool.Has(&g, aksPrefix+"cluster")
	pool.State(&g, aksPrefix+"mode", derive(strings.ToLower, a.Mode)...)
	pool.State(&g, aksPrefix+"priority", derive(strings.ToLower, a.Priority)...)
	pool.State(&g, aksPrefix+"os-sku", a.OSSKU)
	pool.State(&g, corev1.LabelOSStable, derive(imageOS, a.OSType)...)
	a.machine(&g)
	if pool.IsKnown(a.Location) {
		region := strings.ToLower(strings.ReplaceAll(a.Location, " ", ""))
		pool.State(&g, corev1.LabelTopologyRegion, region)
		label := func(zone string) string { return region + "-" + zone }
		stateZones(&g, derive(label, a.Zones...))
		if len(a.Zones) == 0 { // † the label is then the number of a fault domain
			pool.Has(&g, corev1.LabelTopologyZone)
			g.Requirements = append(g.Requirements, placement.Requirement{Key: corev1.LabelTopologyZone, Operator: placement.OpNotIn, Values: derive(label, "1", "2", "3")})
		}
	}

	switch strings.ToLower(a.Priority) {
	case "spot":
		pool.State(&g, aksSpot, "spot")
		addTaint(p, aksSpot, "spot", "AKS adds it to spot pools")
	case pool.Unknown:
		pool.State(&g, aksSpot, pool.Unknown)
		g.UnknownTaints = true
	default:
		pool.Lacks(&g, aksSpot)
	}
	if strings.EqualFold(a.Mode, "Gateway") { // †
		addTaint(p, aksPrefix+"mode", "gateway", "AKS adds it to gateway pools")
	}
	if a.OnlyCriticalAddons {
		addTaint(p, "CriticalAddonsOnly", "true", "only_critical_addons_enabled adds it")
	}
	p.Resize(g, a.MaxNodes)
	return p
}

func (a AKSPool) platform() platform.Platform {
	switch {
	case strings.EqualFold(a.Mode, "System"):
		return platform.AKSSystem
	case imageOS(a.OSType) == windows:
		return platform.AKSWindows
	}
	return platform.AKS
}

func (a AKSPool) machine(g *impact.Pool) {
	pool.State(g, corev1.LabelInstanceTypeStable, a.VMSize)
	pool.State(g, corev1.LabelArchStable, derive(azureArchitecture, a.VMSize)...)
	if !pool.IsKnown(a.VMSize) {
		return
	}
	// † What a GPU machine offers depends on its device plugin.
	hasGPU := strings.HasPrefix(strings.ToLower(a.VMSize), "standard_n")
	if !hasGPU {
		g.Resources = []string{}
	}
	stateIf(g, hasGPU, "accelerator", "nvidia")
	stateIf(g, hasGPU, aksPrefix+"accelerator", "nvidia")
}

var azureArmSize = regexp.MustCompile(`(?i)^standard_[a-z]+\d+(-\d+)?[a-z]*p`)

func azureArchitecture(size string) string {
	if azureArmSize.MatchString(size) {
		return arm64
	}
	return amd64
}

// OldAKSID returns the pool that a node's label agentpool names, which is all that
// older nodes of AKS have.
func OldAKSID(labels map[string]string) pool.ID {
	return pool.ID{NameLabel: aks.NameLabel, Name: labels[wellknown.AKSOldPool]}
}
