package resolve

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/impact"
)

// measureMachines gives each machine of which the pool runs a node that node's amounts,
// unless the change bears on them.
func (p *pool) measureMachines() {
	own, bounds := machinesOf(p.nodes), map[string]*impact.Machine{}
	if len(own) == 0 {
		return
	}
	for _, s := range p.sides() {
		s.edit(func(g *declared.Group) {
			g.Machines = slices.Clone(g.Machines)
			for i, m := range g.Machines {
				running := own.of(m.Name)
				if running == nil {
					continue
				}
				if s == p.before {
					bounds[m.Name] = m
				} else if was := bounds[m.Name]; p.recalled && p.replacesNodes() || !p.recalled && (was == nil || !equality.Semantic.DeepEqual(was, m)) {
					continue
				}
				exact := *m
				exact.Allocatable, exact.MinAllocatable = larger(nil, m.Allocatable), maps.Clone(m.MinAllocatable)
				for name, amount := range running {
					if _, bounded := m.Allocatable[name]; amount.IsZero() || !isBasic(name) && !bounded {
						continue
					}
					exact.Allocatable[name] = amount
					delete(exact.MinAllocatable, name)
					if most, listed := g.Allocatable[name]; listed && amount.Cmp(most) > 0 {
						g.Allocatable[name] = amount
					}
				}
				g.Machines[i] = &exact
			}
		})
	}
}
