package resolve

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement/cmd/placement/internal/declared"
)

// findDrifted works out which nodes a pool replaces because its requirements no longer
// allow them. It leaves the others alone, unless something else makes them all new.
func (p *pool) findDrifted() {
	if p.After == nil || p.Replaced || p.changes(declared.Rolls|declared.Recreates) {
		return
	}
	drifter, mayDrift := p.After.Spec.(declared.Drifter)
	if !mayDrift || !p.altered {
		return
	}
	some, all := p.recalled, false
	if !p.recalled && p.Before != nil {
		some, all = drifter.Drifts(p.Before)
	}
	if some && len(p.nodes) > 0 {
		for _, n := range p.nodes {
			if !drifter.Keeps(n) || p.recalled && p.after.outgrows(n) {
				p.drifted = append(p.drifted, n.Name)
			}
		}
		some, all = p.drifted != nil, len(p.drifted) == len(p.nodes)
	}
	if p.isReopened() && !all {
		some, p.drifted = true, nil
	}
	p.drifts, p.driftsPartly = some, some && !all
}

// isReopened reports whether the pool has a placeholder that it did not have.
func (p *pool) isReopened() bool {
	return slices.ContainsFunc(p.edits, func(e declared.Edit) bool { return e.Role&declared.Reopens != 0 && e.Value.Has() })
}

// keepRunningNodes is for a pool that makes nodes to order. A limit stops new nodes and
// removes none, and with no machine to pick it cannot replace any.
func (p *pool) keepRunningNodes() {
	for _, s := range p.sides() {
		s.edit(func(g *declared.Group) {
			for name, limit := range g.Limits {
				if running := p.nodes.capacity(name); s.kind.ToOrder && running.Cmp(limit) > 0 {
					g.Limits[name] = running
				}
			}
		})
	}
	if p.before == nil || p.after == nil {
		return
	}
	p.before.edit(func(g *declared.Group) {
		if g.Drain != nil && p.after.KeepsNodes {
			g.Drain.None = true
		}
	})
	p.after.edit(func(g *declared.Group) {
		if _, drifts := p.After.Spec.(declared.Drifter); drifts && g.Drain != nil && p.before.OnDelete.By != "" {
			*g.Drain = p.before.OnDelete // a node keeps the grace period that it was made with
			g.Drain.None = p.after.OnReplace.None
		}
		if g.Drain != nil && p.driftsPartly {
			g.Drain.Partly, g.Drain.Nodes = true, slices.Clone(p.drifted)
		}
	})
}

// capacity adds up what the nodes have of a resource.
func (ns nodes) capacity(name corev1.ResourceName) (sum resource.Quantity) {
	for _, n := range ns {
		amount, listed := n.Status.Capacity[name]
		if !listed {
			amount = n.Status.Allocatable[name]
		}
		sum.Add(amount)
	}
	return sum
}
