package machine

import (
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// An Offer bounds a node's allocatable amounts. A resource that is in neither list is not known.
type Offer struct {
	Least, Most corev1.ResourceList
}

// A span holds a number that is known only within bounds.
type span struct{ least, most float64 }

func exactly(x float64) span        { return span{x, x} }
func (s span) or(t span) span       { return span{min(s.least, t.least), max(s.most, t.most)} }
func (s span) plus(t span) span     { return span{s.least + t.least, s.most + t.most} }
func (s span) minus(t span) span    { return span{s.least - t.most, s.most - t.least} }
func (s span) times(x float64) span { return span{s.least * x, s.most * x} }
func (s span) atMost(limit span) span {
	return span{min(s.least, limit.least), min(s.most, limit.most)}
}
func (s span) isZero() bool { return s == span{} }

const (
	mebibyte = 1 << 20
	gibibyte = 1024 // in MiB
)

// A budget is a resource of a node, with the platform's defaults for what is kept back.
type budget struct {
	capacity, reserved span
	eviction           span    // an amount
	evictionShare      float64 // of the capacity
}

// A node is what a platform makes of a machine. CPU is in thousandths, and memory and disk in MiB.
type node struct {
	cpu, memory, disk budget
	pods              span
}

// Offer returns the least and the most that a node of the type offers to pods: CPU,
// memory, pods, ephemeral storage if the disk is known, and whole GPUs. It does not
// know of a device plugin that shares a GPU out.
func (t Type) Offer(s Settings) Offer {
	var n node
	switch t.Cloud {
	case AWS:
		n = t.onEKS(s)
	case Google:
		n = t.onGKE(s)
	case Azure:
		n = t.onAKS(s)
	default:
		return Offer{}
	}
	cpu := s.left(n.cpu, corev1.ResourceCPU, "").plus(span{-1, 1}) // the platforms round differently
	memory := s.left(n.memory, corev1.ResourceMemory, "memory.available").minus(exactly(float64(max(s.HugePagesMiB, 0))))
	if s.Image == Windows { // No such node was measured, so these leave a wide margin.
		cpu = span{cpu.least - 500, n.cpu.capacity.most}
		memory = span{memory.least - 2.5*gibibyte, float64(t.MemoryMiB)}
		n.pods.least, n.disk = min(n.pods.least, 3), budget{}
	}
	cpu.most = min(cpu.most, n.cpu.capacity.most)

	o := Offer{corev1.ResourceList{}, corev1.ResourceList{}}
	o.set(corev1.ResourceCPU, cpu, func(n int64) *resource.Quantity { return resource.NewMilliQuantity(n, resource.DecimalSI) })
	o.set(corev1.ResourceMemory, memory, mebibytes)
	o.set(corev1.ResourcePods, n.pods, units)
	if !n.disk.capacity.isZero() && !s.UnknownReserved {
		o.set(corev1.ResourceEphemeralStorage, s.left(n.disk, corev1.ResourceEphemeralStorage, "nodefs.available"), mebibytes)
	}
	switch {
	case t.GPUs > 0:
		o.set(corev1.ResourceName(t.GPUResource()), exactly(float64(t.GPUs)), units)
	case t.GPUs == 0 && s.GPUs > 0:
		o.set("nvidia.com/gpu", exactly(float64(s.GPUs)), units)
	}
	return o
}

func mebibytes(n int64) *resource.Quantity {
	return resource.NewQuantity(n*mebibyte, resource.BinarySI)
}
func units(n int64) *resource.Quantity { return resource.NewQuantity(n, resource.DecimalSI) }

func (o Offer) set(name corev1.ResourceName, s span, quantity func(int64) *resource.Quantity) {
	whole := func(x float64) resource.Quantity { return *quantity(int64(min(max(x, 0), 1<<40))) }
	o.Least[name], o.Most[name] = whole(math.Floor(s.least)), whole(math.Ceil(s.most))
}

// left takes from a resource what the kubelet keeps back.
func (k Kubelet) left(b budget, name corev1.ResourceName, signal string) span {
	amount := func(q resource.Quantity) span {
		if name == corev1.ResourceCPU {
			return exactly(q.AsApproximateFloat64() * 1000)
		}
		return exactly(q.AsApproximateFloat64() / mebibyte)
	}
	if q, stated := k.KubeReserved[name]; stated {
		b.reserved = amount(q)
	}
	if threshold, stated := k.EvictionHard[signal]; stated {
		b.eviction, b.evictionShare = exactly(float64(threshold.Bytes)/mebibyte), threshold.Share
	}
	left := b.capacity.times(1 - b.evictionShare).minus(b.reserved).minus(b.eviction).minus(amount(k.SystemReserved[name]))
	if k.UnknownReserved {
		left.most = b.capacity.most
	}
	return left
}

// pods returns the kubelet's limit, given the platform's default and all that it allows.
func (k Kubelet) pods(usual, allowed span, cpu budget) span {
	switch {
	case k.MaxPods > 0:
		usual = exactly(float64(k.MaxPods))
	case k.MaxPods == Unknown:
		usual = usual.or(allowed)
	}
	switch {
	case k.PodsPerCore > 0:
		return usual.atMost(cpu.capacity.times(float64(k.PodsPerCore) / 1000))
	case k.PodsPerCore == Unknown:
		usual.least = min(usual.least, cpu.capacity.least/1000)
	}
	return usual
}

// cores returns the CPUs that the kubelet finds.
func (t Type) cores(s Settings) span {
	all, half := float64(t.CPUs), float64(max(t.CPUs/2, 1))
	switch {
	case s.ThreadsPerCore == 0 || s.ThreadsPerCore > 1 || t.hasOneThread():
		return exactly(all)
	case s.ThreadsPerCore == 1:
		return exactly(half)
	}
	return span{half, all}
}

// A step takes a share of the next so much of an amount.
type step struct{ size, share float64 }

func stepped(amount float64, steps ...step) (taken float64) {
	for _, s := range steps {
		taken += min(amount, s.size) * s.share
		amount = max(amount-s.size, 0)
	}
	return taken
}

// cpuBudget is the rule that EKS and GKE share.
func cpuBudget(cores span) budget {
	reserved := func(cores float64) float64 {
		return stepped(cores, step{1, 60}, step{1, 10}, step{2, 5}, step{math.Inf(1), 2.5})
	}
	return budget{capacity: cores.times(1000), reserved: span{reserved(cores.least), reserved(cores.most)}}
}

// steppedMemory is GKE's rule, and that of AKS before 1.29. They differ in what they count as a gigabyte.
func steppedMemory(mib, gigabyte float64) float64 {
	if mib < gigabyte {
		return 255
	}
	return stepped(mib, step{4 * gigabyte, .25}, step{4 * gigabyte, .2}, step{8 * gigabyte, .1}, step{112 * gigabyte, .06}, step{math.Inf(1), .02})
}

// memoryCapacity is what the kernel leaves, which varies by host. At least it is a share of the machine's, less an amount.
func (t Type) memoryCapacity(s Settings, share, less float64) span {
	m := float64(t.MemoryMiB)
	c := span{share*m - less, .985 * m}
	if s.Manager == Karpenter || s.Manager == AutoMode {
		c.least = min(c.least, t.PlannedMiB()) // It launches no node for a pod that asks for more.
	}
	return c
}

// PlannedMiB is the least memory that Karpenter expects a node of the type to have.
func (t Type) PlannedMiB() float64 { return .925 * float64(t.MemoryMiB-64) }

// disk returns the size of a volume in MiB, or nothing if it is not known.
func (s Settings) disk(usualGiB span) span {
	switch {
	case s.DiskGiB > 0:
		return exactly(float64(s.DiskGiB) * gibibyte)
	case s.DiskGiB == 0:
		return usualGiB.times(gibibyte)
	}
	return span{}
}
