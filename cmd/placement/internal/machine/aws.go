package machine

import (
	"slices"
	"strings"
)

// The families whose firmware keeps more memory than the others'.
var hungryFamilies = []string{"g4ad", "g6", "g6f", "gr6", "gr6f", "g7", "vt1"}

func (t Type) onEKS(s Settings) (n node) {
	n.cpu = cpuBudget(t.cores(s))

	addresses := exactly(float64(t.MaxPods))
	usual := addresses
	limit := span{110, 110}
	if t.CPUs >= 30 {
		limit = span{250, 250}
	}
	switch s.Manager {
	case AutoMode:
		usual = span{usual.least - 2, usual.most}.atMost(exactly(110))
	case Managed:
		usual = usual.atMost(limit)
	case "":
		usual = usual.or(usual.atMost(limit))
	}
	n.pods = s.pods(usual, span{min(usual.least/2, 8), 250}, n.cpu)

	// Amazon Linux reserves for the pods that it has addresses for, whatever the kubelet's limit.
	// Karpenter writes the reservation itself, and nodeadm lowers it with a managed group's limit.
	reservedFor := n.pods.or(addresses)
	switch {
	case s.Image == Bottlerocket && s.Manager != Karpenter:
		reservedFor = n.pods
	case s.Manager == AutoMode:
		reservedFor = usual
	}
	n.memory = budget{capacity: t.memoryCapacity(s, .95, 256), reserved: reservedFor.times(11).plus(exactly(255)), eviction: exactly(100)}
	if slices.Contains(hungryFamilies, t.Family()) {
		n.memory.capacity = t.memoryCapacity(s, .94, 640)
	}
	if s.Manager == AutoMode { // seen on real nodes, and not documented
		n.cpu.reserved.most += 150
		n.memory.reserved.most += 100
	}

	volume := s.disk(map[Manager]span{Managed: {20, 20}, Karpenter: {20, 20}, AutoMode: {80, 80}}[s.Manager])
	n.disk = budget{reserved: exactly(gibibyte), evictionShare: .1}
	local := span{.97, 1}.times(float64(t.LocalDiskGB) * 1e9 / mebibyte)
	if !volume.isZero() {
		n.disk.capacity = span{volume.least*.998 - 100, volume.most}
	}
	switch {
	case t.LocalDiskGB == 0 || !s.LocalDisks && s.Manager != AutoMode:
	case t.LocalDiskGB == Unknown || !s.LocalDisks && volume.isZero():
		n.disk = budget{}
	case s.LocalDisks:
		n.disk.capacity = local
	default: // Auto Mode may use the instance store unasked.
		n.disk.capacity = n.disk.capacity.or(local)
	}
	return n
}

// hasOneThread reports whether each of its CPUs is a whole core already.
func (t Type) hasOneThread() bool {
	family := t.Family()
	if t.Cloud == AWS && (strings.HasPrefix(family, "hpc") || slices.Contains([]string{"c7a", "m7a", "r7a", "c8a", "m8a", "r8a", "t2"}, family)) {
		return true
	}
	return t.Arch == "arm64" || t.Cloud == Google && slices.Contains([]string{"t2d", "h3", "h4d"}, family)
}
