package impact

import (
	"slices"
	"strings"
)

// A chance is a three-way answer. The least of several is "and", the greatest "or".
type chance int

const (
	no chance = iota
	maybe
	yes
)

// allOrSome is yes if all of the list certainly hold, and no if none may.
func allOrSome[T any](list []T, holds func(T) chance) chance {
	least, greatest := yes, no
	for _, v := range list {
		c := holds(v)
		least, greatest = min(least, c), max(greatest, c)
	}
	if least == greatest {
		return least
	}
	return min(greatest, maybe)
}

// A drainage says which nodes a change empties.
type drainage struct {
	*evidence
	c       *change
	pools   map[string]*poolChange
	drained map[*nodeGroup]chance // the groups before the change; none is no

	onNode map[string][]*nodeGroup
}

func newDrainage(e *evidence, c *change) *drainage {
	d := &drainage{e, c, map[string]*poolChange{}, map[*nodeGroup]chance{}, map[string][]*nodeGroup{}}
	for _, pool := range c.pools {
		drain := pool.drain()
		d.pools[pool.name] = pool
		shrinks, locations := pool.losesNodes(), groupBy(pool.after, func(g *nodeGroup) string { return g.location })
		emptied, replacesSome := pool.isEmptied(), slices.ContainsFunc(pool.after, func(g *nodeGroup) bool { return g.hasNewNodes })
		for _, g := range pool.before {
			switch to := g.counterpart; {
			case drain.None:
			case drain.Partly:
				d.drained[g] = maybe
			case emptied, to != nil && to.hasNewNodes:
				d.drained[g] = yes
			case to == nil && (replacesSome || shrinks || locations[g.location] == nil),
				to != nil && g.difference.shrunk && shrinks,
				to != nil && g.difference.moved && !g.difference.shrunk:
				d.drained[g] = maybe
			}
		}
	}
	return d
}

func chanceOf(certain bool) chance {
	if certain {
		return yes
	}
	return no
}

// losesNodes reports whether the pool may have more nodes than it can keep.
func (p *poolChange) losesNodes() bool {
	running := map[string]bool{}
	for _, g := range p.before {
		for _, node := range g.Nodes {
			running[node] = true
		}
	}
	if len(running) > 0 {
		return size(p.after) < min(int64(len(running)), size(p.before))
	}
	return size(p.after) < size(p.before)
}

// drain returns how the pool's nodes are emptied.
func (p *poolChange) drain() Drain {
	for _, g := range p.after {
		if g.hasNewNodes || g.Drain != nil && g.Drain.Partly {
			return valueOr(g.Drain, Drain{})
		}
	}
	for _, g := range p.before {
		if g.Drain != nil {
			return *g.Drain
		}
	}
	return Drain{}
}

// groupsOfNode returns the groups that a node may be in. It is not found if nothing
// is known of the node.
func (d *drainage) groupsOfNode(node string, f *fleet) (groups []*nodeGroup, found bool) {
	if groups, found = d.onNode[node]; found {
		return groups, true
	}
	pools, found := d.poolsOf(node, f)
	if !found {
		return nil, false
	}
	for _, p := range pools {
		all := d.pools[p.Name].before
		if listing := those(all, func(g *nodeGroup) bool { return slices.Contains(g.Nodes, node) }); listing != nil {
			all = listing
		}
		groups = append(groups, those(all, func(g *nodeGroup) bool { return !slices.Contains(groups, g) })...)
	}
	d.onNode[node] = groups
	return groups, true
}

// A reach says whether a pod is on a node that is drained, and of which pools.
type reach struct {
	there chance
	pools []*poolChange // by name
}

// reachOf is for a pod that is in one of the groups.
func (d *drainage) reachOf(groups []*nodeGroup) (r reach) {
	r.there = allOrSome(groups, func(g *nodeGroup) chance { return d.drained[g] })
	for _, g := range groups {
		if d.drained[g] != no {
			r.add(g.pool)
		}
	}
	return r
}

// reachOfNode is for a pod on a node, which is in one of the groups.
func (d *drainage) reachOfNode(node string, groups []*nodeGroup) reach {
	r := d.reachOf(groups)
	if len(r.pools) != 1 {
		return r
	}
	switch drain := r.pools[0].drain(); {
	case !drain.Partly || len(drain.Nodes) == 0:
		return r
	case slices.Contains(drain.Nodes, node):
		return reach{yes, r.pools}
	}
	return reach{}
}

func (r *reach) add(pools ...*poolChange) {
	for _, pool := range pools {
		if i, found := slices.BinarySearchFunc(r.pools, pool, func(a, b *poolChange) int { return strings.Compare(a.name, b.name) }); !found {
			r.pools = slices.Insert(slices.Clip(r.pools), i, pool)
		}
	}
}

// doubted is r for a pod that may not exist.
func (r reach) doubted() reach { return reach{min(r.there, maybe), r.pools} }

// reachOfSome is for a template's replicas, where no Pod shows their place. It is
// certain if one of them can run only on groups that are drained.
func (d *drainage) reachOfSome(t *podTemplate, among []*nodeGroup) (all reach) {
	for _, p := range t.pods {
		r := d.reachOf(those(among, func(g *nodeGroup) bool { return p.mayRunOn(g) }))
		switch {
		case r.there > all.there, r.there == yes && len(r.pools) < len(all.pools):
			all = r
		case r.there == maybe && all.there == maybe:
			all.add(r.pools...)
		}
	}
	return all
}

// isEmptied reports whether the pool keeps none of its nodes.
func (p *poolChange) isEmptied() bool {
	return !p.drain().Partly && !slices.ContainsFunc(p.after, func(g *nodeGroup) bool { return !g.hasNewNodes })
}
