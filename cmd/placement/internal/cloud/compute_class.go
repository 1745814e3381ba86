package cloud

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
	"github.com/placement/placement/platform"
)

// A ComputeClass stands for the node pools that GKE creates for the pods that select it.
type ComputeClass struct {
	Priorities []Priority // with none it creates no pool

	Image, Sandbox, ArchitectureTaint setting.Text
	RespectsBudgets                   bool
	BudgetTimeout                     setting.Of[time.Duration]
}

// A Priority is one sort of node that a ComputeClass may ask for.
type Priority struct {
	Family, Type, GPU, TPU, DiskType setting.Text
	TPUTopology, PodFamily           setting.Text
	Zones                            setting.Texts
	Spot, FlexStart                  setting.Flag
	SharesGPUs                       bool

	MinCores, MinMemoryGB int
	TPUs                  int // on each node
	Settings              machine.Settings
	Secret                bool // any of it is

	Labels []declared.Label
	Taints []declared.Taint
}

// Kind returns the kind of a ComputeClass.
func (ComputeClass) Kind() declared.Kind { return computeClass }

// Describe gives a group for each priority.
func (c ComputeClass) Describe(p *declared.Pool, n declared.Needs) declared.Shape {
	s := declared.Shape{Rules: platform.GKE.Rules(), OnDelete: impact.Drain{By: "GKE", Forced: true}}
	s.OnReplace = impact.Drain{By: "GKE", Forced: true, Seconds: int64(c.BudgetTimeout.Or(time.Hour).Value.Seconds())}
	if c.RespectsBudgets {
		s.OnDelete = s.OnReplace
	}
	if name := p.Name; name.Value != "default" { // which is the cluster's default class
		s.Added = append(s.Added, declared.AddedTaint{
			Taint: declared.Taint{Key: setting.Is(computeClass.NameLabel), Value: name, Effect: setting.Is("NoSchedule")},
			Why:   "GKE adds it to the pools of a ComputeClass",
		})
	}
	if c.Sandbox.Has() {
		s.AddTaint("sandbox.gke.io/runtime", c.Sandbox.Value, "GKE adds it to sandboxed pools", c.Sandbox.Mark)
	}
	for _, priority := range c.Priorities {
		g, unknown, possible := c.group(priority, n)
		if possible {
			s.Groups = append(s.Groups, g)
		}
		s.NotChecked = append(s.NotChecked, unknownMachines(g, unknown)...)
	}
	if s.KeepsNodes = s.Groups == nil; c.Priorities == nil {
		s.NotChecked = append(s.NotChecked, "it creates no node pool by itself, so only the pools that have its label count.")
	} else if s.Groups == nil {
		s.NotChecked = append(s.NotChecked, "no machine meets any of its priorities, so it is taken to have no nodes.")
	}
	return s
}

func (c ComputeClass) group(p Priority, n declared.Needs) (g declared.Group, unknown []string, possible bool) {
	g.Set(corev1.LabelOSStable, linux)
	g.State(corev1.LabelInstanceTypeStable, p.Type)
	g.State(gkePrefix+"machine-family", p.Family)
	g.State(gkePrefix+"gke-boot-disk", p.DiskType)
	g.StateIf(p.Spot, gkePrefix+"gke-spot", "true")
	g.StateAny(corev1.LabelTopologyZone, p.Zones)
	g.State("sandbox.gke.io/runtime", c.Sandbox)
	g.State(machine.GKEAccelerator, p.GPU) // with none, and no machine either, a pod's own request may decide
	if key := gkePrefix + "gke-tpu-accelerator"; !p.TPU.IsAbsent() {
		g.State(key, p.TPU)
		g.State(gkePrefix+"gke-tpu-topology", p.TPUTopology)
	} else if p.Family.IsAbsent() && p.Type.IsAbsent() {
		g.Lacks(key)
	}
	if p.PodFamily.Value == "general-purpose-arm" {
		g.State(corev1.LabelArchStable, setting.Derived(arm64, p.PodFamily.Mark))
	}
	inNoPool(&g, n, wellknown.GKEPool)

	// With no family or type, the cluster's default decides. Which machine a TPU comes with is not known.
	possible, hasGPU := true, p.GPU.Has()
	if p.Family.Has() || p.Type.Has() || p.GPU.Has() {
		settings := p.Settings
		settings.Image = machine.ImageOf(c.Image.Value)
		catalog := newCatalog(machine.ComputeClass, settings, n)
		if p.SharesGPUs || p.GPU.IsUnknown() || p.GPU.Has() && settings.GPUs <= 0 {
			catalog.Uncounted = gpu
		}
		unknown, possible = catalog.pick(&g, n, func(t machine.Type) bool {
			fits := p.suits(t)
			hasGPU = hasGPU || fits && t.GPUVendor != ""
			return fits
		})
	}
	if p.TPUs > 0 && g.Machines == nil {
		g.Resources, g.Allocatable = []string{tpu}, corev1.ResourceList{tpu: *resource.NewQuantity(int64(p.TPUs), resource.DecimalSI)}
	}

	taint := func(condition bool, key, value string) {
		if condition {
			g.Taints = append(g.Taints, placement.Taint{Key: key, Value: value, Effect: placement.NoSchedule})
		}
	}
	taint(hasGPU, gpu, "present")
	taint(p.TPU.Has(), tpu, "present")
	taint(slices.Equal(g.Values(corev1.LabelArchStable), []string{arm64}) && c.ArchitectureTaint.Value != "NONE", corev1.LabelArchStable, arm64)
	g.UnknownTaints = p.FlexStart.Value || slices.ContainsFunc([]setting.Text{p.Family, p.Type, p.GPU, p.TPU, c.Sandbox}, setting.Text.IsUnknown)
	p.addOwn(&g)
	g.UnknownLabels = append(g.UnknownLabels, separatedBy(n.Workloads)...)
	if g.SecretAmounts = p.Secret; p.Secret {
		g.SecretValues = append(g.SecretValues, g.Keys()...)
	}
	order.ByString(g.Requirements)
	return g, unknown, possible
}

func (p Priority) suits(t machine.Type) bool {
	switch {
	case t.CPUs < p.MinCores || t.MemoryMiB < p.MinMemoryGB*1024:
		return false
	case !p.GPU.Has():
		return true
	case t.GPUVendor == "": // Only N1 has GPUs attached, and only those that no type comes with.
		return t.Family() == "n1" && !slices.ContainsFunc(machine.Google.Types(), func(t machine.Type) bool { return t.GPUModel == p.GPU.Value })
	}
	return t.GPUModel == p.GPU.Value && (p.Settings.GPUs <= 0 || t.GPUs == p.Settings.GPUs || t.GPUs == machine.Unknown)
}

// addOwn adds the labels and taints that only this priority has. One that is not valid is unknown.
func (p Priority) addOwn(g *declared.Group) {
	for _, l := range p.Labels {
		switch key := l.Key.Value; {
		case (placement.Labels{key: ""}).Validate() != nil:
			g.UnknownLabels = append(g.UnknownLabels, declared.AnyLabel)
		case l.Value.IsAbsent():
			g.Set(key, "")
		default:
			g.Forget(key)
			g.State(key, l.Value)
		}
	}
	for _, t := range p.Taints {
		if more := append(slices.Clip(g.Taints), t.Plain()); t.Mark().IsUnknown() || t.Mark().Secret || more.Validate() != nil {
			g.UnknownTaints = g.UnknownTaints || !slices.Contains(g.Taints, t.Plain())
		} else {
			g.Taints = more
		}
	}
}

// separatedBy returns the labels that some workload both selects and tolerates. GKE may create a pool with those for it†.
func separatedBy(workloads []impact.Workload) (keys []string) {
	for _, w := range workloads {
		for _, t := range w.Pod.Tolerations {
			if _, selects := w.Pod.NodeSelector[t.Key]; selects && !wellknown.IsFilledIn(t.Key) && (placement.Labels{t.Key: ""}).Validate() == nil {
				keys = append(keys, t.Key)
			}
		}
	}
	return order.Set(keys)
}
