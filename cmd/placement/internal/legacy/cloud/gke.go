package cloud

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
	"github.com/placement/placement/platform"
)

const (
	gkePrefix = "cloud.google.com/"
	gVisor    = "sandbox.gke.io/runtime"
	tpu       = "google.com/tpu"
)

var gke = pool.Kind{Name: "GKE", NameLabel: wellknown.GKEPool, Sources: []wellknown.Source{wellknown.GKE}}

// GKEGPUTaint is the taint that GKE may add to a pool with GPUs.
var GKEGPUTaint = placement.Taint{Key: gpu, Value: "present", Effect: placement.NoSchedule}

// A GKEPool is a node pool of Google Kubernetes Engine.
type GKEPool struct {
	Declared
	Location string // the cluster's region or zone
	Zones    []string
	MaxNodes int
	PerZone  bool // MaxNodes is for each zone

	MachineType  string
	ImageType    string // such as COS_CONTAINERD
	Provisioning string // standard, spot, preemptible or flex-start
	MetadataMode string // GKE_METADATA or another; empty if that is not known
	TPUTopology  string
	GPU          GPU
	GVisor       bool
	Queued       bool
	NoArchTaint  bool

	// GPUTaint says whether GKE taints the pool if it has GPUs. † It does if the
	// cluster has a pool without them at the time when this one is created.
	GPUTaint Answer

	// Undeclared holds the taints that the pool is known to have for another reason.
	Undeclared placement.Taints
}

// A GPU is the accelerator of each node. The zero value is none.
type GPU struct {
	Type   string
	Count  int    // 0 if the number that pods can ask for is not known, as with shared GPUs
	Driver string // such as LATEST; empty if that is not known
}

// An Answer is yes, no or maybe.
type Answer int

// The answers.
const (
	No Answer = iota
	Maybe
	Yes
)

var (
	gkeArmFamilies = []string{"t2a", "c4a", "n4a", "e4a", "a4x"}

	// † The families with GPUs built in, and their type if they have only one.
	gkeGPUFamilies = map[string]string{"a2": "", "a3": "", "a4": "", "a4x": "", "g2": "nvidia-l4", "g4": ""}

	// † The values of gke-tpu-accelerator.
	gkeTPUFamilies = map[string]string{
		"ct4p": "tpu-v4-podslice", "ct5l": "tpu-v5-lite-device", "ct5lp": "tpu-v5-lite-podslice",
		"ct5p": "tpu-v5p-slice", "ct6e": "tpu-v6e-slice",
	}
	gkeTPUMachine = regexp.MustCompile(`^(?:ct|tpu)\d.*-(\d+)t\b`)
	gkeZone       = regexp.MustCompile(`^(.+\d)-[a-z]$`)
)

// IsGKEZone tells a zone, such as europe-west1-b, from a region.
func IsGKEZone(location string) bool { return gkeZone.MatchString(location) }

// HasBuiltInGPU reports whether a GKE machine type has GPUs without being asked.
func HasBuiltInGPU(machineType string) bool {
	_, builtIn := gkeGPUFamilies[gkeFamily(machineType)]
	return builtIn
}

// HasGPU reports whether the nodes have GPUs, or may.
func (k GKEPool) HasGPU() bool { return k.GPU.Type != "" || HasBuiltInGPU(k.MachineType) }

// Pool returns what GKE makes of the pool.
func (k GKEPool) Pool() *pool.Pool {
	p, g := k.start(gke)
	p.Rules, p.Location, p.Subnets = platform.GKE.Rules(), k.Location, order.Set(k.Zones)
	p.Machine, p.Template = fmt.Sprint(k.MachineType, k.ImageType, k.GPU), k.MachineType

	k.machine(p, &g)
	k.accelerators(p, &g)
	pool.State(&g, gkePrefix+"gke-provisioning", k.Provisioning)
	for _, kind := range []string{"spot", "preemptible"} {
		if k.Provisioning == pool.Unknown {
			pool.State(&g, gkePrefix+"gke-"+kind, pool.Unknown)
		} else {
			stateIf(&g, k.Provisioning == kind, gkePrefix+"gke-"+kind, "true")
		}
	}
	if pool.IsKnown(k.MetadataMode) {
		stateIf(&g, k.MetadataMode == "GKE_METADATA", "iam.gke.io/gke-metadata-server-enabled", "true")
	}
	if stateIf(&g, k.GVisor, gVisor, "gvisor"); k.GVisor {
		addTaint(p, gVisor, "gvisor", "GKE adds it to sandboxed pools")
	}
	if k.Queued {
		addTaint(p, gkePrefix+"gke-queued", "true", "GKE adds it to pools with queued provisioning")
	}
	for _, t := range k.Undeclared {
		p.Added = append(p.Added, pool.AddedTaint{Taint: t, Why: "the pool has it, though it is not declared"})
	}
	k.spread(p, g)
	return p
}

func (k GKEPool) machine(p *pool.Pool, g *impact.Pool) {
	pool.State(g, corev1.LabelInstanceTypeStable, k.MachineType)
	pool.State(g, gkePrefix+"machine-family", derive(gkeFamily, k.MachineType)...)
	pool.State(g, corev1.LabelArchStable, derive(gkeArchitecture, k.MachineType)...)
	pool.State(g, gkePrefix+"gke-os-distribution", derive(gkeDistribution, k.ImageType)...)
	pool.State(g, corev1.LabelOSStable, derive(imageOS, k.ImageType)...)

	if g.Labels[corev1.LabelArchStable] == arm64 && !k.NoArchTaint {
		addTaint(p, corev1.LabelArchStable, arm64, "GKE adds it to Arm pools")
	}
	if g.Labels[corev1.LabelOSStable] == windows {
		addTaint(p, "node.kubernetes.io/os", windows, "GKE adds it to Windows pools")
	}
	// Each of these decides on a taint.
	g.UnknownTaints = k.MachineType == pool.Unknown || k.ImageType == pool.Unknown || k.GPU.Type == pool.Unknown
}

func (k GKEPool) accelerators(p *pool.Pool, g *impact.Pool) {
	const gpuLabel, tpuLabel, topologyLabel = gkePrefix + "gke-accelerator", gkePrefix + "gke-tpu-accelerator", gkePrefix + "gke-tpu-topology"
	if k.MachineType == pool.Unknown || k.GPU.Type == pool.Unknown {
		g.UnknownLabels = append(g.UnknownLabels, gpuLabel, tpuLabel, topologyLabel)
		return
	}
	offer := func(name string, count int) {
		if g.Resources = append(g.Resources, name); count > 0 {
			g.Allocatable = corev1.ResourceList{corev1.ResourceName(name): *resource.NewQuantity(int64(count), resource.DecimalSI)}
		}
	}
	g.Resources = []string{}
	family := gkeFamily(k.MachineType)

	if k.HasGPU() {
		offer(gpu, k.GPU.Count)
		pool.State(g, gpuLabel, cmp.Or(k.GPU.Type, gkeGPUFamilies[family]))
		if driver := strings.ToLower(k.GPU.Driver); driver == "latest" || driver == "default" { // †
			pool.State(g, gkePrefix+"gke-gpu-driver-version", driver)
		}
		switch k.GPUTaint {
		case Yes:
			p.Added = append(p.Added, pool.AddedTaint{Taint: GKEGPUTaint, Why: "GKE adds it to GPU pools"})
		case Maybe:
			g.UnknownTaints = true
			p.NotChecked = append(p.NotChecked, "GKE taints it if the cluster has a pool with no GPU, and the plan does not show whether it does.")
		}
	} else {
		pool.Lacks(g, gpuLabel)
	}

	if match := gkeTPUMachine.FindStringSubmatch(k.MachineType); match != nil {
		chips, _ := strconv.Atoi(match[1])
		offer(tpu, chips)
		pool.State(g, tpuLabel, gkeTPUFamilies[family])
		pool.State(g, topologyLabel, k.TPUTopology)
		addTaint(p, tpu, "present", "GKE adds it to TPU pools")
	} else {
		pool.Lacks(g, tpuLabel, topologyLabel)
	}
}

// spread gives the pool a group for each zone, if each has a size of its own.
func (k GKEPool) spread(p *pool.Pool, g impact.Pool) {
	if pool.IsKnown(k.Location) {
		pool.State(&g, corev1.LabelTopologyRegion, gkeZone.ReplaceAllString(k.Location, "$1"))
	}
	switch {
	case !k.PerZone || k.MaxNodes <= 0:
		stateZones(&g, k.Zones)
		p.Resize(g, k.MaxNodes)
	case !pool.IsKnown(k.Zones...):
		p.Resize(g, pool.UnknownSize)
	default:
		for _, zone := range order.Set(k.Zones) {
			part := pool.CloneGroup(g)
			part.MaxNodes = k.MaxNodes
			pool.State(&part, corev1.LabelTopologyZone, zone)
			p.Groups = append(p.Groups, part)
		}
	}
}

func gkeFamily(machineType string) string {
	family, _, _ := strings.Cut(machineType, "-")
	if family == "custom" {
		return "n1"
	}
	return family
}

func gkeArchitecture(machineType string) string {
	if slices.Contains(gkeArmFamilies, gkeFamily(machineType)) {
		return arm64
	}
	return amd64
}

func gkeDistribution(imageType string) string {
	return strings.TrimSuffix(strings.ToLower(imageType), "_containerd")
}
