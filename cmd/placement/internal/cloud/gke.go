package cloud

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/platform"
)

const tpu = "google.com/tpu"

// GKEGPUTaint is the taint that GKE may add to a pool with GPUs.
var GKEGPUTaint = placement.Taint{Key: gpu, Value: "present", Effect: placement.NoSchedule}

// A GKEPool is a node pool of Google Kubernetes Engine.
type GKEPool struct {
	Zones    setting.Texts
	MaxNodes setting.Number
	PerZone  bool // MaxNodes is for each zone

	MachineType  setting.Text
	ImageType    setting.Text // such as cos_containerd
	Provisioning setting.Text // standard, spot, preemptible or flex-start
	MetadataMode setting.Text // GKE_METADATA or another
	TPUTopology  setting.Text
	GPU          GPU
	GVisor       setting.Flag
	Queued       setting.Flag
	NoArchTaint  bool

	Version        setting.Text
	MaxPods        setting.Number
	DiskType       setting.Text
	DiskGiB        setting.Number
	ThreadsPerCore setting.Number
	HugePagesMiB   setting.Number
	LocalSSDs      setting.Flag // they hold the pods' files
	ImageStreaming setting.Flag
	Confidential   setting.Flag
	Private        setting.Flag

	RespectsBudgets bool              // when the pool is deleted
	BudgetSeconds   setting.Of[int64] // how long a drain waits; 0 for the default

	// GPUTaint says whether GKE taints the pool if it has GPUs. It does if the cluster
	// has a pool without them at the time when this one is created.
	GPUTaint setting.Flag

	// Undeclared holds the taints that the pool is known to have for another reason.
	Undeclared []declared.Taint
	TaintsSeen bool // and it has no others
}

// A GPU is the accelerator that is attached to each node. The zero value is none.
type GPU struct {
	Type      setting.Text
	Count     setting.Number
	Driver    setting.Text // such as LATEST
	Partition setting.Text // such as 1g.5gb
	Sharing   setting.Text // TIME_SHARING or MPS
	Clients   setting.Number
}

var (
	// † The values of gke-tpu-accelerator.
	gkeTPUFamilies = map[string]string{
		"ct4p": "tpu-v4-podslice", "ct5l": "tpu-v5-lite-device", "ct5lp": "tpu-v5-lite-podslice",
		"ct5p": "tpu-v5p-slice", "ct6e": "tpu-v6e-slice",
	}
	gkeTPUMachine = regexp.MustCompile(`^(?:ct|tpu)\d.*-(\d+)t\b`) // the tables do not count chips
	gkeZone       = regexp.MustCompile(`^(.+\d)-[a-z]$`)
)

// IsGKEZone tells a zone, such as europe-west1-b, from a region.
func IsGKEZone(location string) bool { return gkeZone.MatchString(location) }

// HasBuiltInGPU reports whether a GKE machine type has GPUs without being asked.
func HasBuiltInGPU(machineType string) bool {
	t, _ := machine.Google.Lookup(machineType)
	return t.GPUVendor != ""
}

// HasGPU reports whether the nodes have GPUs, or may.
func (k GKEPool) HasGPU() bool { return !k.GPU.Type.IsAbsent() || HasBuiltInGPU(k.MachineType.Value) }

// Kind implements declared.Spec.
func (GKEPool) Kind() declared.Kind { return gke }

// Describe implements declared.Spec.
func (k GKEPool) Describe(p *declared.Pool, _ declared.Needs) declared.Shape {
	wait := impact.Drain{By: "GKE", Forced: true, Seconds: cmp.Or(k.BudgetSeconds.Value, 3600)}
	s := declared.Shape{Rules: platform.GKE.Rules(), Subnets: len(k.Zones.Value), OnReplace: wait, OnDelete: impact.Drain{By: "GKE", Forced: true}}
	if k.RespectsBudgets {
		s.OnDelete = wait
	}
	var g declared.Group
	k.machine(&s, &g)
	k.accelerators(&s, &g)
	k.options(&s, &g)
	g.SecretAmounts = g.SecretAmounts || k.BudgetSeconds.Secret
	for _, t := range k.Undeclared {
		s.Added = append(s.Added, declared.AddedTaint{Taint: t, Why: "the pool has it, though it is not declared"})
	}
	if p.Location.Has() {
		g.State(corev1.LabelTopologyRegion, setting.Derived(gkeZone.ReplaceAllString(p.Location.Value, "$1"), p.Location.Mark))
	}
	k.spread(&s, g)
	return s
}

func (k GKEPool) machine(s *declared.Shape, g *declared.Group) {
	disk := k.DiskGiB.Certain()
	settings := machine.Settings{
		Kubelet: machine.Kubelet{MaxPods: amount(k.MaxPods)}, Image: machine.ImageOf(k.ImageType.Value), Minor: minor(k.Version),
		DiskGiB: amount(disk), LocalDisks: k.LocalSSDs.Value, ThreadsPerCore: amount(k.ThreadsPerCore), HugePagesMiB: k.HugePagesMiB.Value,
		ImageStreaming: k.ImageStreaming.Value,
	}
	if !k.GPU.Type.IsAbsent() {
		settings.GPUs = cmp.Or(k.GPU.Count.Value, machine.Unknown)
	}
	g.SecretAmounts = disk.With(k.MaxPods.Mark, k.ThreadsPerCore.Mark, k.HugePagesMiB.Mark, k.GPU.Type.Mark, k.GPU.Count.Mark).Secret
	stateMachines(g, machine.Google, setting.List(k.MachineType), settings)
	g.State(gkePrefix+"machine-family", setting.Map(k.MachineType.Certain(), func(name string) string {
		return machine.Type{Cloud: machine.Google, Name: name}.Family()
	}))
	g.State(gkePrefix+"gke-os-distribution", setting.Map(k.ImageType, func(image string) string { return strings.TrimSuffix(image, "_containerd") }))
	g.State(corev1.LabelOSStable, setting.Map(k.ImageType, imageOS))

	if g.Labels[corev1.LabelArchStable] == arm64 && !k.NoArchTaint {
		s.AddTaint(corev1.LabelArchStable, arm64, "GKE adds it to Arm pools", k.MachineType.Mark)
	}
	if g.Labels[corev1.LabelOSStable] == windows {
		s.AddTaint("node.kubernetes.io/os", windows, "GKE adds it to Windows pools", k.ImageType.Mark)
	}
	// Each of these decides on a taint. So does the architecture of a type that the tables lack.
	unlisted := k.MachineType.State == setting.Known && g.Stated(corev1.LabelArchStable) == nil && !gkeTPUMachine.MatchString(k.MachineType.Value)
	g.UnknownTaints = k.MachineType.With(k.ImageType.Mark, k.GPU.Type.Mark, k.GVisor.Mark).IsUnknown()
	if unlisted && !k.NoArchTaint && !k.TaintsSeen {
		s.Opaque, s.OpaqueTaints = k.MachineType, true
	}
}

func (k GKEPool) accelerators(s *declared.Shape, g *declared.Group) {
	const gpuLabel, tpuLabel, topologyLabel = machine.GKEAccelerator, gkePrefix + "gke-tpu-accelerator", gkePrefix + "gke-tpu-topology"
	from := k.MachineType.Certain().With(k.GPU.Type.Mark)
	if from.IsUnknown() && !k.GPU.Type.Has() {
		g.UnknownLabels = append(g.UnknownLabels, gpuLabel, tpuLabel, topologyLabel)
		return
	}
	t, listed := machine.Google.Lookup(k.MachineType.Value)
	chips := gkeTPUMachine.FindStringSubmatch(k.MachineType.Value)
	if k.HasGPU() {
		k.gpus(s, g, setting.Derived(t.GPUModel, k.MachineType.Mark))
	} else if listed || chips != nil {
		g.Resources, g.NoNVIDIA = []string{}, true
		for _, key := range []string{gpuLabel, gkePrefix + "gke-gpu"} {
			g.StateIf(setting.Derived(false, from), key, "")
		}
	}
	if chips == nil {
		g.Lacks(tpuLabel, topologyLabel)
		return
	}
	count, _ := strconv.ParseInt(chips[1], 10, 32)
	g.Resources, g.Allocatable = append(g.Resources, tpu), corev1.ResourceList{tpu: *resource.NewQuantity(count, resource.DecimalSI)}
	family, _, _ := strings.Cut(k.MachineType.Value, "-")
	g.State(tpuLabel, setting.Derived(gkeTPUFamilies[family], from))
	g.State(topologyLabel, k.TPUTopology)
	s.AddTaint(tpu, "present", "GKE adds it to TPU pools", from)
}

func (k GKEPool) gpus(s *declared.Shape, g *declared.Group, builtIn setting.Text) {
	model := k.GPU.Type.Else(builtIn)
	g.Resources = []string{gpu}
	g.State(machine.GKEAccelerator, model)
	g.State(gkePrefix+"gke-gpu", setting.Derived("true", model.Mark))
	if driver := setting.Map(k.GPU.Driver, strings.ToLower); driver.Value == "latest" || driver.Value == "default" {
		g.State(gkePrefix+"gke-gpu-driver-version", driver)
	}
	// † These three are named after their settings.
	stateOrLack(g, gkePrefix+"gke-gpu-partition-size", k.GPU.Partition)
	stateOrLack(g, gkePrefix+"gke-gpu-sharing-strategy", setting.Map(k.GPU.Sharing, func(strategy string) string {
		return strings.ToLower(strings.ReplaceAll(strategy, "_", "-"))
	}))
	stateOrLack(g, gkePrefix+"gke-max-shared-clients-per-gpu", setting.Map(k.GPU.Clients, strconv.Itoa))

	count := int64(k.GPU.Count.Value)
	if !k.GPU.Sharing.IsAbsent() {
		count *= int64(k.GPU.Clients.Value)
	}
	if !k.GPU.Partition.IsAbsent() || !k.GPU.Sharing.IsAbsent() {
		uncountGPUs(g)
	}
	if count > 0 && k.GPU.Partition.IsAbsent() {
		g.Allocatable = corev1.ResourceList{gpu: *resource.NewQuantity(count, resource.DecimalSI)}
	}
	switch {
	case k.GPUTaint.Value:
		s.AddTaint(GKEGPUTaint.Key, GKEGPUTaint.Value, "GKE adds it to GPU pools", setting.Mark{Secret: model.Secret})
	case k.GPUTaint.IsUnknown():
		g.UnknownTaints = true
		if !model.Secret {
			s.NotChecked = append(s.NotChecked, "GKE taints it if the cluster has a pool with no GPU, and the plan does not show whether it does.")
		}
	}
}

func stateOrLack(g *declared.Group, key string, value setting.Text) {
	if value.IsAbsent() {
		g.Lacks(key)
	} else {
		g.State(key, value)
	}
}

func (k GKEPool) options(s *declared.Shape, g *declared.Group) {
	const gVisor = "sandbox.gke.io/runtime"
	g.State(gkePrefix+"gke-provisioning", k.Provisioning)
	g.StateIf(is(k.Provisioning, "spot"), gkePrefix+"gke-spot", "true")
	g.StateIf(is(k.Provisioning, "preemptible"), gkePrefix+"gke-preemptible", "true")
	g.StateIf(k.LocalSSDs, gkePrefix+"gke-ephemeral-storage-local-ssd", "true")
	if k.MetadataMode.Has() {
		g.StateIf(is(k.MetadataMode, "GKE_METADATA"), "iam.gke.io/gke-metadata-server-enabled", "true")
	}
	g.State(gkePrefix+"gke-boot-disk", k.DiskType)
	if k.MaxPods.Has() { // †
		g.State(gkePrefix+"gke-max-pods-per-node", setting.Map(k.MaxPods, strconv.Itoa))
	}
	// † The cluster's own settings may turn these on too, so only "true" is stated.
	stateIfOn := func(name string, on setting.Flag) {
		if on.Value {
			g.StateIf(on, gkePrefix+name, "true")
		}
	}
	stateIfOn("gke-image-streaming", k.ImageStreaming)
	stateIfOn("gke-confidential-nodes", k.Confidential)
	stateIfOn("private-node", k.Private)
	stateIfOn("gke-flex-start", is(k.Provisioning, "flex-start"))
	if g.StateIf(k.GVisor, gVisor, "gvisor"); k.GVisor.Value {
		s.AddTaint(gVisor, "gvisor", "GKE adds it to sandboxed pools", k.GVisor.Mark)
	}
	if k.Queued.Value { // †
		s.AddTaint(gkePrefix+"gke-queued", "true", "GKE adds it to pools with queued provisioning", k.Queued.Mark)
	}
}

// spread gives the pool a group for each zone, if each has a size of its own.
func (k GKEPool) spread(s *declared.Shape, g declared.Group) {
	switch {
	case !k.PerZone || !k.MaxNodes.Has():
		stateZones(&g, k.Zones)
		s.Resize(g, k.MaxNodes)
	case !k.Zones.Has():
		s.Resize(g, setting.NotKnown[int]())
	default:
		for _, zone := range order.Set(k.Zones.Value) {
			part := g.Clone()
			part.MaxNodes, part.SecretAmounts = k.MaxNodes.Value, g.SecretAmounts || k.MaxNodes.Secret
			part.State(corev1.LabelTopologyZone, setting.Derived(zone, k.Zones.Mark))
			s.Groups = append(s.Groups, part)
		}
	}
}
