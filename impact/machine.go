package impact

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
)

// A Machine is one of the types that a pool picks among to suit a pod, as Karpenter
// does. Pools may share a Machine, which is then read only once.
type Machine struct {
	// Name is its type, such as "m6i.large".
	Name string

	// Labels follow from the type, under their current keys. Lacks are the keys
	// that it is known not to have. A key that it has in neither, while another
	// machine of the pool does, is unknown within what the pool says of it.
	Labels placement.Labels
	Lacks  []string

	// Allocatable and MinAllocatable are as in a [Pool]. A resource that is not
	// listed is not counted, so list 0 of a GPU that only other machines have.
	Allocatable, MinAllocatable corev1.ResourceList
}

// machineProblems checks each machine of the pools once.
func machineProblems(side string, pools []Pool) (ps placement.Problems) {
	checked := map[*Machine]bool{}
	for i := range pools {
		for j, m := range pools[i].Machines {
			if checked[m] {
				continue
			}
			checked[m] = true
			path := placement.Path{{Field: side}, {Index: i}, {Field: "machines"}, {Index: j}}
			if m == nil {
				ps = append(ps, placement.Problem{Path: path, Kind: placement.KindRequired, Detail: "want a machine"})
			} else if isNegative(m.Allocatable) || isNegative(m.MinAllocatable) {
				ps = append(ps, placement.Problem{Path: path, Kind: placement.KindInvalid, Value: m.Name, Detail: "an amount is negative"})
			}
		}
	}
	return ps
}

func isNegative(list corev1.ResourceList) bool {
	for _, q := range list {
		if q.Sign() < 0 {
			return true
		}
	}
	return false
}
