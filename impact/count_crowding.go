package impact

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
)

// A crowd is the workloads that are confined to a set of node groups after the
// change, and that request more of a resource than those groups can offer.
type crowd struct {
	members         []*podTemplate
	swelledBy       []*podTemplate // those that are new, or whose edit adds to the crowd
	workloads       int64
	resource        string
	wanted, offered amount
	before, after   []*nodeGroup // where they can run
}

// A confinement is the templates that may run on exactly the same node groups.
type confinement struct {
	groups    *big.Int // a bit for each group after the change
	size      int
	templates []*podTemplate
	wanted    map[string]amount
}

// findCrowds adds up the requests of the templates. It is a sum and not a packing,
// so a crowd certainly leaves a pod Pending, and no crowd proves nothing. One that was
// as far short before is left out. The smallest sets of groups come first.
func findCrowds(templates, deleted []*podTemplate, c *change) (crowds []crowd) {
	canFill := func(g *nodeGroup) bool { return g.MaxNodes > 0 && len(g.size.most) > 0 || len(g.limits) > 0 }
	differs := func(t *podTemplate) bool { return t.isNew || t.edit != nil }
	if c.before.changed == nil && !slices.ContainsFunc(templates, differs) || !slices.ContainsFunc(c.after.groups, canFill) {
		return nil
	}
	confinements, openBefore := confinementsOf(templates, c.after.groups), map[*podTemplate]*big.Int{}
	for _, outer := range confinements {
		after := chosen(c.after.groups, outer.groups)
		if slices.ContainsFunc(after, func(g *nodeGroup) bool { return !canFill(g) }) {
			continue
		}
		var beyond big.Int
		inside := those(confinements, func(inner *confinement) bool { return beyond.AndNot(inner.groups, outer.groups).Sign() == 0 })
		wanted := map[string]amount{}
		for _, inner := range inside {
			for name, a := range inner.wanted {
				wanted[name] = wanted[name].plus(a)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(wanted)) {
			cr := crowd{resource: name, wanted: wanted[name], offered: capacity(after, name), after: after}
			if cr.wanted <= cr.offered {
				continue
			}
			for _, inner := range inside {
				cr.members = append(cr.members, those(inner.templates, func(t *podTemplate) bool { return t.requests(name) })...)
			}
			// For one workload that was short already, the count of its replicas says more than the sum.
			alone := len(cr.members) == 1 && !cr.members[0].several
			if short := cr.setBefore(deleted, c, openBefore); short == 0 || !alone && cr.wanted-cr.offered > short {
				crowds = append(crowds, cr)
			}
		}
	}
	return crowds
}

// setBefore finds where the members ran before the change, and returns by how much
// they fell short there, together with the deleted workloads. open is a cache of openTo.
func (cr *crowd) setBefore(deleted []*podTemplate, c *change, open map[*podTemplate]*big.Int) (short amount) {
	openBefore := func(t *podTemplate) *big.Int {
		if open[t] == nil {
			open[t] = openTo(t, c.before.groups)
		}
		return open[t]
	}
	var before, beyond big.Int
	var wanted amount
	for _, t := range cr.members {
		if cr.workloads += int64(t.workloads); cr.isSwelledBy(t) {
			cr.swelledBy = append(cr.swelledBy, t)
		}
		// A new member is counted where it would have run, in place of any that is deleted there.
		before.Or(&before, openBefore(t.before()))
		wanted = wanted.plus(t.wantedBefore(cr.resource))
	}
	for _, t := range deleted {
		if where := openBefore(t); where.Sign() != 0 && beyond.AndNot(where, &before).Sign() == 0 {
			wanted = wanted.plus(t.request(cr.resource).times(t.deletedReplicas))
		}
	}
	cr.before = chosen(c.before.groups, &before)
	return max(wanted-capacity(cr.before, cr.resource), 0)
}

// wantedBefore returns what t's workloads requested of a resource before the change.
func (t *podTemplate) wantedBefore(name string) amount {
	switch {
	case t.isNew:
		return 0
	case t.edit != nil && t.spec.controller == "":
		return t.old.request(name).times(t.old.wanted()).times(int64(t.workloads))
	}
	return t.before().request(name).times(t.allReplicas)
}

func (cr *crowd) isSwelledBy(t *podTemplate) bool {
	return t.isNew || t.edit != nil && (t.edit.selects || t.edit.toleratesLess || t.request(cr.resource).times(t.allReplicas) > t.wantedBefore(cr.resource))
}

func confinementsOf(templates []*podTemplate, groups []*nodeGroup) (all []*confinement) {
	alike := map[string]*confinement{}
	for _, t := range templates {
		open := openTo(t, groups)
		if open.Sign() == 0 {
			continue
		}
		key := string(open.Bytes())
		if alike[key] == nil {
			alike[key] = &confinement{groups: open, size: len(chosen(groups, open)), wanted: map[string]amount{}}
			all = append(all, alike[key])
		}
		c := alike[key]
		c.templates = append(c.templates, t)
		for _, r := range t.spec.requests {
			c.wanted[r.name] = c.wanted[r.name].plus(r.amount.times(t.allReplicas))
		}
	}
	slices.SortFunc(all, func(a, b *confinement) int { return cmp.Or(a.size-b.size, a.groups.Cmp(b.groups)) })
	return all
}

// openTo returns a bit for each of the groups where t may run.
func openTo(t *podTemplate, groups []*nodeGroup) *big.Int {
	open := new(big.Int)
	for i, g := range groups {
		if t.mayRunOn(g) {
			open.SetBit(open, i, 1)
		}
	}
	return open
}

func chosen(groups []*nodeGroup, mask *big.Int) (some []*nodeGroup) {
	for i, g := range groups {
		if mask.Bit(i) == 1 {
			some = append(some, g)
		}
	}
	return some
}

// capacity returns the most that the groups can offer of a resource together, beside
// their DaemonSets. Those of one pool must be next to each other.
func capacity(groups []*nodeGroup, name string) (total amount) {
	var ofPool amount
	for i, g := range groups {
		offered, listed := g.offer(name)
		// A pod gets an extended resource that a node lacks only from a DeviceClass.
		if isExtended(name) && g.lacksExtended(name) {
			return maxAmount
		} else if !listed || g.MaxNodes == 0 {
			ofPool = maxAmount
		}
		ofPool = ofPool.plus(g.share.leaves(g.size, name, bounds{most: offered}).most.times(int64(g.MaxNodes)))
		if i == len(groups)-1 || groups[i+1].pool != g.pool {
			total, ofPool = total.plus(min(ofPool, g.limit(name))), 0
		}
	}
	return total
}
