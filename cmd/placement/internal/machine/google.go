package machine

import "regexp"

var sharedCore = regexp.MustCompile(`^e2-(custom-)?(micro|small|medium)`)

// From this version, a pool that is created reserves less. One that is upgraded to it does not.
const gkeSmallerReservations = 37

func (t Type) onGKE(s Settings) (n node) {
	cores := t.cores(s)
	n.cpu = cpuBudget(cores)
	if family := t.Family(); family == "h3" || family == "h4d" { // seen to reserve for half of their cores
		n.cpu.reserved = n.cpu.reserved.or(cpuBudget(cores.times(.5)).reserved)
	}
	n.pods = s.pods(exactly(110), span{8, 512}, n.cpu)

	m := float64(t.MemoryMiB)
	// Real nodes count in thousands of MiB, and the documentation in GiB.
	reserved := span{steppedMemory(m, 1000) - 1, steppedMemory(m, gibibyte) + 1}
	if s.Minor >= gkeSmallerReservations {
		reserved.least = min(reserved.least, 15*n.pods.least+500)
		n.cpu.reserved.least = min(n.cpu.reserved.least, 1000)
	}
	if reserved.most *= 1.04; s.ImageStreaming { // It is on by default in some clusters.
		reserved.least *= 1.04
	}
	if sharedCore.MatchString(t.Name) {
		n.cpu.reserved = exactly(1060)
	}
	n.memory = budget{capacity: t.memoryCapacity(s, .975, 160), reserved: reserved, eviction: exactly(100)}

	if d := s.disk(exactly(100)); !d.isZero() && !s.LocalDisks && t.LocalDiskGB == 0 {
		n.disk = budget{
			capacity:      span{.96*d.least - 4.5*gibibyte, .99 * d.most},
			reserved:      span{-gibibyte, gibibyte}.plus(exactly(min(d.most/2, .35*d.most+6*gibibyte, 100*gibibyte))),
			evictionShare: .1,
		}
	}
	return n
}
