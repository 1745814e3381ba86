package machine

import (
	"cmp"
	"regexp"
)

// From this version, AKS reserves memory by the number of pods.
const aksReservesByPods = 29

func (t Type) onAKS(s Settings) (n node) {
	reserved := func(cores int) float64 {
		return stepped(float64(cores), step{1, 60}, step{1, 40}, step{2, 20}, step{1e6, 10})
	}
	n.cpu = budget{capacity: exactly(float64(t.CPUs) * 1000), reserved: exactly(reserved(t.CPUs))}
	if parts := azureParts(t.Name); parts.constrained { // seen to reserve for the cores that are turned off
		cores := parts.cores
		if parts.letters == "DS" || parts.letters == "GS" { // whose number is no count of cores
			cores = 4 * t.CPUs
		}
		n.cpu.reserved.most = reserved(cores)
	}
	n.pods = s.pods(span{30, 250}, span{10, 250}, n.cpu) // the default depends on the cluster's network

	m := float64(t.MemoryMiB)
	n.memory = budget{capacity: t.memoryCapacity(s, .95, 160), reserved: n.pods.times(20).plus(exactly(50)).atMost(exactly(m / 4)), eviction: exactly(100)}
	old := exactly(steppedMemory(m, gibibyte)).plus(span{-1, 1})
	switch {
	case s.Minor > 0 && s.Minor < aksReservesByPods:
		n.memory.reserved, n.memory.eviction = old, exactly(750)
	case s.Minor <= aksReservesByPods || s.Manager == Karpenter: // Early clusters of 1.29 kept the old rule, and so does Karpenter.
		n.memory.reserved, n.memory.eviction = n.memory.reserved.or(old), span{100, 750}
	}

	d := s.disk(t.azureDisk(s))
	if s.LocalDisks { // the temporary disk, of which an ephemeral OS disk may take a part
		d = span{0, float64(max(t.LocalDiskGB, 0)) * gibibyte}
	}
	if !d.isZero() {
		n.disk = budget{capacity: span{.96*d.least - gibibyte, .99 * d.most}, evictionShare: .1}
	}
	return n
}

// azureDisk is the default size of the OS disk in GiB. A size that can hold it locally gives it all of that disk.
func (t Type) azureDisk(s Settings) span {
	if s.Manager == Karpenter {
		return exactly(128)
	}
	if t.LocalDiskGB == Unknown {
		return span{128, 2048}
	}
	managed := 128.0
	for _, cpus := range []int{8, 16, 64} {
		if t.CPUs >= cpus {
			managed *= 2
		}
	}
	return span{128, max(managed, float64(t.LocalDiskGB))}
}

var azureName = regexp.MustCompile(`^Standard_([A-Z]+)(\d+)(-\d+)?([a-z]*)(?:_(cc)|_([A-Z]\w*?\d\w*?)|_\d+)?(?:_v(\d+))?(?:_Promo)?$`)

// An azureSize is the parts of a name such as Standard_NC24ads_A100_v4.
type azureSize struct {
	letters, features, accelerator, version string // NC, ads, A100 and 4
	cores                                   int
	constrained, confidential               bool
}

func azureParts(name string) azureSize {
	m := azureName.FindStringSubmatch(name)
	if m == nil {
		return azureSize{letters: "?"}
	}
	return azureSize{
		letters: m[1], cores: number(m[2]), constrained: m[3] != "", features: m[4], accelerator: m[6], version: cmp.Or(m[7], "1"),
		confidential: m[1] == "DC" || m[1] == "EC" || m[1] == "NCC",
	}
}
