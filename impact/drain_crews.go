package impact

import (
	"cmp"
	"maps"
	"slices"
)

// A crew is a fleet during a drain, with the replicas that it has after the change.
type crew struct {
	members   []*reviewed // its workloads: several if they are its Pods
	*reviewed             // the first of them
	*fleet
	guess chance // maybe if it is only a guess that it has such pods

	given    []replica // the Pods that are evidence
	replicas span
	cohorts  []cohort

	// How many of its replicas may not be ready, whether or not they are evicted.
	unhealthy int64

	// How many of its replicas end up with nowhere to run, and whether those are
	// the last to be evicted. If they are, the very last one needs no spare disruption.
	stuck     span
	stuckLast bool
}

// A cohort is pods that a drain treats alike: a given Pod, or all that are not given.
type cohort struct {
	replica
	reach
	groups []*nodeGroup // of a given Pod: those that it may be in
}

func (d *drainage) newCrew(members []*reviewed) *crew {
	w := members[0]
	k := &crew{members: members, reviewed: w, fleet: w.now.spec.running.fleet, guess: yes}
	if w.now.Unknown&UnknownPods != 0 {
		k.guess = maybe
	}
	k.given = k.pods
	if old := fleetOf(w.was); k.given == nil && old != nil && !old.ofPods {
		// The Pods are given only before the change, and the budgets after it count.
		for _, p := range old.pods {
			p.budgets = k.next.budgets
			k.given = append(k.given, p)
		}
	}
	k.setReplicas()
	if k.rollsOut() {
		k.cohorts = d.rolledOut(k)
	} else {
		k.cohorts = d.standing(k)
	}
	k.setUnhealthy(d)
	k.setStuck(d)
	return k
}

func fleetOf(w *Workload) *fleet {
	if w == nil || w.spec == nil {
		return nil
	}
	return w.spec.running.fleet
}

func (k *crew) setReplicas() {
	stated, given := min(int64(k.now.Replicas), unlimited), int64(len(k.given))
	switch {
	case k.manager == byDaemonSet: // it also runs on the nodes that come up
		k.replicas = span{max(given, 1), unlimited}
	case k.ofPods, given > 0 && (k.manager != scalable || k.defaulted && k.autoscaled == nil):
		k.replicas = exactly(given)
	case k.manager == byJob:
		k.replicas = span{0, stated}
	case k.autoscaled != nil && (k.stored || given > 0):
		if !k.stored {
			stated = given
		}
		k.replicas = exactly(min(max(stated, k.autoscaled.lo), k.autoscaled.hi))
	case k.autoscaled != nil:
		k.replicas = span{max(k.autoscaled.lo, 1), k.autoscaled.hi} // with none it is in no drain's way
	case k.now.Unknown&UnknownAmounts != 0:
		k.replicas = span{stated, unlimited}
	default:
		k.replicas = exactly(stated)
	}
	if k.guess != yes {
		k.replicas.lo = 0
	}
}

// rollsOut reports whether the change itself makes the workload's pods, which no
// budget hinders.
func (k *crew) rollsOut() bool {
	a, b := k.was, k.now
	switch {
	case k.ofPods:
		return false
	case fleetOf(a) == nil || k.old == nil:
		return true
	case k.manual || a.spec == b.spec:
		return false
	}
	return !maps.Equal(a.spec.labels, b.spec.labels) || !slices.Equal(a.spec.requests, b.spec.requests) ||
		!maps.Equal(a.Pod.NodeSelector, b.Pod.NodeSelector) || !a.Pod.Affinity.Equal(b.Pod.Affinity) || !a.Pod.Tolerations.Equal(b.Pod.Tolerations)
}

// rolledOut places pods that may be made before the drain or after it.
func (d *drainage) rolledOut(k *crew) []cohort {
	r := d.reachOfSome(k.t, d.c.before.groups)
	if k.old == nil || slices.ContainsFunc(d.c.after.changed, func(g *nodeGroup) bool { return g.pool.before == nil && k.t.mayRunOn(g) }) {
		r = r.doubted()
	}
	if k.old != nil && k.t.mayLackRoom() { // then the old pods stay
		if old := d.reachOfSome(k.old, d.c.before.groups); r.there == no {
			r = old.doubted()
		}
	}
	return k.unseen(r)
}

// standing places the pods that run now.
func (d *drainage) standing(k *crew) (cohorts []cohort) {
	t := cmp.Or(k.old, k.t) // a Pod may be given only after the change
	if len(k.given) == 0 {
		return k.unseen(d.reachOfSome(t, d.c.before.groups))
	}
	var unplaced *reach
	anywhere := func() reach { // of a pod whose node is not known
		if unplaced == nil {
			r := d.reachOfSome(t, those(d.c.before.groups, func(g *nodeGroup) bool { return !d.named[g.Name] }))
			unplaced = &r
		}
		return *unplaced
	}
	for _, p := range k.given {
		co, found := cohort{replica: p}, false
		if co.groups, found = d.groupsOfNode(p.node, k.fleet); found {
			co.reach = d.reachOfNode(p.node, co.groups)
		} else if p.node != "" {
			co.reach = anywhere()
		}
		cohorts = append(cohorts, co)
	}
	if !k.ofPods && (k.replicas.hi > int64(len(k.given)) || slices.ContainsFunc(k.given, func(p replica) bool { return p.node == "" })) {
		cohorts = append(cohorts, k.unseen(d.reachOfSome(t, d.c.before.groups).doubted())...)
	}
	return cohorts
}

// unseen returns the cohorts of the pods that the template makes.
func (k *crew) unseen(r reach) (cohorts []cohort) {
	if k.mayIdle() || k.next.ends || k.guess != yes || k.now.Unknown&UnknownTolerations != 0 || len(k.ordinals) > 0 && len(k.t.pods) > 1 {
		r = r.doubted()
	}
	for _, p := range k.ordinals {
		cohorts = append(cohorts, cohort{replica: p, reach: r})
	}
	if cohorts == nil {
		cohorts = []cohort{{replica: k.next, reach: r}}
	}
	return cohorts
}

// surplus returns how many of the given Pods the change itself deletes.
func (k *crew) surplus() int64 {
	if k.ofPods || k.was == nil || k.was.Replicas <= k.now.Replicas {
		return 0
	}
	return max(int64(len(k.given))-k.replicas.lo, 0)
}

// mayLackRoom reports whether some replica may have nowhere to run after the change.
func (t *podTemplate) mayLackRoom() bool {
	return slices.ContainsFunc([]Outcome{Stranded, Crowded, Unsure, Unplaced}, t.has)
}

func (k *crew) setUnhealthy(d *drainage) {
	if k.manager == scalable && !k.ofPods && len(k.given) > 0 && k.was != nil {
		// Pods that are missing now are unhealthy. Those that the change adds are taken to start.
		k.unhealthy = max(min(int64(k.was.Replicas), k.replicas.lo)-int64(len(k.given)), 0)
	}
	for _, p := range k.given {
		if p.health != ready {
			k.unhealthy++
		}
	}
	if len(k.given) == 0 && k.manager == scalable && !k.t.mayLackRoom() {
		k.unhealthy = k.t.wanted() - countReplicas(k.t, d.c.after.groups).most
	}
}

// leaving returns the most pods that a drain may evict.
func (k *crew) leaving(cohorts []cohort) (n int64) {
	for _, co := range cohorts {
		switch {
		case co.there == no || k.manager == byDaemonSet:
		case co.name == "":
			return k.replicas.hi
		default:
			n++
		}
	}
	return n
}

// setStuck counts the replicas that are down for good once the drained nodes are empty.
func (k *crew) setStuck(d *drainage) {
	leaving := k.leaving(k.cohorts)
	switch {
	case k.manager == unmanaged:
		k.stuck.hi = leaving
	case k.ofPods: // each has a verdict of its own, and any may be the one that is refused
		for _, w := range those(k.members, func(w *reviewed) bool { return w.t.mayLackRoom() }) {
			k.stuck.hi += k.leaving(k.cohortsOf(w.now))
		}
	case leaving > 0 && k.t.mayLackRoom():
		after, placed := countReplicas(k.t, d.c.after.groups), int64(0)
		for _, n := range after.pods {
			placed += n.lo
		}
		if k.t.has(Crowded) {
			placed = 0
		}
		if placed < k.t.wanted() {
			k.stuck.hi = min(leaving, max(k.replicas.hi-placed, 0))
		}
		k.stuck.lo = k.certainlyStuck(d, after.most)
		k.stuck.hi = max(k.stuck.hi, k.stuck.lo)
		// Like pods that any node with room will take run out of it only at the end.
		k.stuckLast = len(k.t.pods) == 1 && !slices.ContainsFunc(k.t.constraints, func(con constraint) bool {
			return con.spread != nil || con.key() != "" && !con.isOnePerNode()
		})
	}
	k.stuckLast = k.stuckLast || k.stuck.hi == leaving
}

// certainlyStuck is the least that setStuck can count, with room for at most this many.
// It is 0 unless a ready pod certainly has to leave.
func (k *crew) certainlyStuck(d *drainage, room int64) int64 {
	if !k.t.has(Stranded) || k.rollsOut() || k.guess != yes || k.manager != scalable || k.surplus() > 0 {
		return 0
	}
	// A pod that stays where it is takes up some of the room that was counted, unless
	// its group changes or a spread would not have put it there.
	spreads := slices.ContainsFunc(k.t.constraints, func(con constraint) bool { return con.spread != nil })
	lingers := func(g *nodeGroup) bool { return d.drained[g] != yes && (spreads || g.isChanged() || !k.t.mayRunOn(g)) }
	stuck, leaves := k.replicas.lo-room, false
	if len(k.given) == 0 {
		if k.mayIdle() || slices.ContainsFunc(d.c.before.groups, func(g *nodeGroup) bool { return k.old.mayRunOn(g) && lingers(g) }) {
			return 0
		}
		leaves = countReplicas(k.old, d.c.before.groups).most > room
	}
	for _, co := range k.cohorts {
		leaves = leaves || co.there == yes && co.health == ready
		if co.node != "" && co.there != yes && (co.groups == nil || slices.ContainsFunc(co.groups, lingers)) {
			stuck--
		}
	}
	if !leaves {
		return 0
	}
	return max(stuck, 0)
}

// mayIdle reports whether an autoscaler may leave it with no pod.
func (f *fleet) mayIdle() bool { return f.autoscaled != nil && f.autoscaled.lo == 0 }
