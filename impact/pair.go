package impact

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
)

// A change holds the node groups on both sides, each paired with its counterpart.
type change struct {
	before, after side
	pools         []*poolChange    // by name
	brought       placement.Taints // by all pools, sorted
	partial       bool             // there may be other pools
	isCheck       bool             // there is nothing before it
}

// A side is the node groups before a change, or after it, in a canonical order.
type side struct {
	groups  []*nodeGroup
	changed []*nodeGroup // those that the other side lacks in this very form
}

// A poolChange holds the node groups of one name. A pool that is created has none
// before, and one that is deleted has none after.
type poolChange struct {
	name          string
	before, after []*nodeGroup
	updates       []update
}

// An update is a node group that gains a NoExecute taint while its nodes stay.
type update struct {
	from, to *nodeGroup
	gained   placement.Taints
}

func pair(before, after []Pool, ws roster) *change {
	r, isDaemon := readingOf(ws), func(t *podTemplate) bool { return t.isDaemon() }
	daemonsBefore, daemonsAfter := those(ws.before, isDaemon), those(ws.after, isDaemon)
	machines := newCatalog(slices.Concat(before, after))
	was, now := groupsByName(before, machines), groupsByName(after, machines)
	c := &change{}
	for _, name := range order.Set(slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(now))) {
		p := &poolChange{name: name, before: was[name], after: now[name]}
		for _, g := range p.before {
			g.isBefore = true
		}
		for _, g := range p.after {
			g.hasNewNodes, g.keepsUnknowns = g.Replaced, g.SameUnknowns
		}
		p.findCounterparts()
		p.merge(r)
		p.setShares(daemonsBefore, daemonsAfter)
		c.before.add(p, p.before)
		c.after.add(p, p.after)
		p.findBroughtTaints()
		p.updates, c.pools = p.findUpdates(), append(c.pools, p)
	}
	for _, g := range c.after.changed {
		c.brought = append(c.brought, g.brought...)
	}
	order.ByString(c.brought)
	c.brought = slices.Compact(c.brought)
	return c
}

// pool returns the pool of a name that one side has.
func (c *change) pool(name string) *poolChange {
	i, _ := slices.BinarySearchFunc(c.pools, name, func(p *poolChange, name string) int { return strings.Compare(p.name, name) })
	return c.pools[i]
}

// hasTaint reports whether some of the pool's nodes have a taint after the change.
func (p *poolChange) hasTaint(t placement.Taint) bool {
	return slices.ContainsFunc(p.after, func(g *nodeGroup) bool { return slices.Contains(g.Taints, t) })
}

func groupsByName(pools []Pool, machines *catalog) map[string][]*nodeGroup {
	var groups []*nodeGroup
	for _, p := range pools {
		groups = append(groups, newNodeGroup(p, machines))
	}
	slices.SortFunc(groups, func(a, b *nodeGroup) int { return strings.Compare(a.identity, b.identity) })
	byName := groupBy(groups, func(g *nodeGroup) string { return g.Name })
	for _, groups := range byName {
		limits := limitsOf(groups)
		for _, g := range groups {
			g.limits = limits
		}
	}
	return byName
}

// limitsOf returns the lowest of the limits that the groups of one pool state, by name.
func limitsOf(groups []*nodeGroup) (limits []poolLimit) {
	for _, g := range groups {
		for name, most := range amountsOf(g.Limits) {
			limits = append(limits, poolLimit{name, most})
		}
	}
	slices.SortFunc(limits, func(a, b poolLimit) int { return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(a.most, b.most)) })
	return slices.CompactFunc(limits, func(a, b poolLimit) bool { return a.name == b.name })
}

func (p *poolChange) setShares(daemonsBefore, daemonsAfter []*podTemplate) {
	for _, g := range p.before {
		g.share = shareOf(daemonsBefore, g)
	}
	for _, g := range p.after {
		g.share = shareOf(daemonsAfter, g)
		if old := g.counterpart; old != nil && !old.share.equal(g.share) {
			g.difference.otherRoom, old.difference.otherRoom = true, true
		}
	}
}

func (s *side) add(p *poolChange, groups []*nodeGroup) {
	for i, g := range groups {
		g.index, g.pool = len(s.groups)+i, p
	}
	s.groups, s.changed = append(s.groups, groups...), append(s.changed, those(groups, (*nodeGroup).isChanged)...)
}

// findCounterparts pairs the groups of the two sides. What is unknown of a group
// carries over to its counterpart, so only a match that cannot be mistaken counts:
// an identical group, or the only one on each side with the same description.
func (p *poolChange) findCounterparts() {
	p.pairBy(true, func(g *nodeGroup) string { return g.identity })
	p.pairBy(true, (*nodeGroup).shape)
	p.pairBy(false, func(g *nodeGroup) string { return g.allLabels })
	p.pairBy(false, func(g *nodeGroup) string { return g.labelsText(wellknown.IsFilledIn) })
	if slices.ContainsFunc(p.after, func(g *nodeGroup) bool { return g.hasNewNodes }) {
		p.pairBy(false, func(g *nodeGroup) string { return g.location })
	}
	p.pairBy(false, func(*nodeGroup) string { return "" })
}

func (p *poolChange) pairBy(interchangeable bool, describe func(*nodeGroup) string) {
	single := func(g *nodeGroup) bool { return g.counterpart == nil }
	if !slices.ContainsFunc(p.before, single) || !slices.ContainsFunc(p.after, single) {
		return
	}
	after := groupBy(p.after, describe)
	for description, was := range groupBy(p.before, describe) {
		now := after[description]
		if !interchangeable && (len(was) != 1 || len(now) != 1) {
			continue
		}
		was, now = those(was, single), those(now, single)
		for i := range min(len(was), len(now)) {
			a, b := was[i], now[i]
			a.counterpart, b.counterpart = b, a
			a.difference, b.difference = differenceOf(a, b), differenceOf(b, a)
		}
	}
}

// findBroughtTaints notes each taint that the nodes in a group's place lacked.
func (p *poolChange) findBroughtTaints() {
	for _, g := range p.after {
		was := p.before
		if g.counterpart != nil {
			was = []*nodeGroup{g.counterpart}
		}
		g.brought = those(g.Taints, func(t placement.Taint) bool {
			return was == nil || slices.ContainsFunc(was, func(old *nodeGroup) bool { return !slices.Contains(old.Taints, t) })
		})
	}
}

func (p *poolChange) findUpdates() (updates []update) {
	type step struct {
		from   *nodeGroup
		taints string
	}
	seen, candidates := map[step]bool{}, those(p.before, (*nodeGroup).isChanged)
	for _, to := range p.after {
		if !to.isChanged() || to.hasNewNodes || !slices.ContainsFunc(to.Taints, evicts) {
			continue
		}
		keeper := to.Taints.Keeper()
		for _, from := range origins(to, candidates) {
			if taints := gained(from, to); slices.ContainsFunc(taints, evicts) && !seen[step{from, keeper}] {
				updates, seen[step{from, keeper}] = append(updates, update{from, to, taints}), true
			}
		}
	}
	return updates
}

// origins returns the candidates whose nodes may have become those of g.
func origins(g *nodeGroup, candidates []*nodeGroup) []*nodeGroup {
	if alike := those(candidates, func(from *nodeGroup) bool { return from == g.counterpart || from.allLabels == g.allLabels }); alike != nil {
		return alike
	}
	return those(candidates, func(from *nodeGroup) bool {
		return from.counterpart == nil || from.difference.moved || from.difference.rebuilt
	})
}

func gained(from, to *nodeGroup) placement.Taints {
	return those(to.Taints, func(t placement.Taint) bool { return !slices.Contains(from.Taints, t) })
}

// size returns the most nodes that the groups can have together.
func size(groups []*nodeGroup) (nodes int64) {
	for _, g := range groups {
		nodes = min(nodes+g.nodes(), unlimited)
	}
	return nodes
}
