package impact

import (
	"cmp"
	"slices"

	"github.com/placement/placement"
)

// A reviewed is one workload after the change.
type reviewed struct {
	now, was *Workload    // as they were given; was is nil if it is new
	t, old   *podTemplate // of now and of was; nil with no replicas
	findings []Finding    // without the workload, and shared with others
}

// addDrains adds to each workload's findings what the drains of pools do to it.
func addDrains(all []reviewed, e *evidence, c *change) {
	d := newDrainage(e, c)
	if len(d.drained) == 0 {
		return
	}
	var fleets []*fleet
	members, finished := map[*fleet][]*reviewed{}, map[*budget]*Workload{}
	for i := range all {
		w, f := &all[i], fleetOf(all[i].now)
		if f == nil {
			continue
		}
		if f.manager == byJob {
			for _, b := range f.finished {
				finished[b] = cmp.Or(finished[b], w.now)
			}
		}
		if w.t != nil {
			if members[f] = append(members[f], w); len(members[f]) == 1 && f.mayHinder() {
				fleets = append(fleets, f)
			}
		}
	}
	var crews []*crew
	for _, f := range fleets {
		crews = append(crews, d.newCrew(members[f]))
	}
	ledgers := ledgersOf(crews, finished)
	for _, k := range crews {
		for _, w := range k.members {
			for _, f := range k.findingsOf(w.now, ledgers) {
				w.findings = withFinding(w.findings, f)
			}
		}
	}
}

// mayHinder reports whether a drain can be anything but routine for the fleet.
func (f *fleet) mayHinder() bool {
	hinders := func(p replica) bool { return p.held || p.budgets != nil }
	return f.manager == unmanaged || hinders(f.next) || slices.ContainsFunc(f.ordinals, hinders) || slices.ContainsFunc(f.pods, hinders)
}

// A hindrance is pods of a workload that are in the way of a drain, or may be.
type hindrance struct {
	reach
	refusal
	pods int64
}

func (h hindrance) isCertain() bool { return h.there == yes && h.refused == yes }

// cohortsOf returns the cohorts that one of the crew's workloads stands for.
func (k *crew) cohortsOf(w *Workload) []cohort {
	if !k.ofPods {
		return k.cohorts
	}
	i, found := slices.BinarySearchFunc(k.cohorts, w.Pod.Name, func(co cohort, name string) int { return cmp.Compare(co.name, name) })
	if !found {
		return nil
	}
	return k.cohorts[i : i+1]
}

func (k *crew) findingsOf(w *Workload, ledgers map[*budget]*ledger) (findings []Finding) {
	var certain, possible []hindrance
	for _, h := range k.hindrances(w, ledgers) {
		if !h.isCertain() {
			possible = append(possible, h)
			continue
		}
		certain = append(certain, h)
		findings = withFinding(findings, k.certainFinding(h))
	}
	// Once a budget is known to be in the way, it is no news that it may be elsewhere too.
	for _, h := range possible {
		if !slices.ContainsFunc(certain, func(known hindrance) bool { return known.ledger == h.ledger }) {
			findings = withFinding(findings, k.doubt(h))
		}
	}
	if k.manager == unmanaged {
		for _, co := range k.cohortsOf(w) {
			if co.there != no && (co.name != "" || !co.ends) { // the manifest of a pod that ends is a hook or a test
				findings = withFinding(findings, orphanFinding(co.reach))
			}
		}
	}
	return findings
}

func (k *crew) hindrances(w *Workload, ledgers map[*budget]*ledger) (all []hindrance) {
	add := func(h hindrance) {
		i := slices.IndexFunc(all, func(o hindrance) bool {
			return o.refusal == h.refusal && o.there == h.there && slices.Equal(o.pools, h.pools)
		})
		if i < 0 {
			i, all = len(all), append(all, h)
		}
		all[i].pods++
	}
	for _, co := range k.cohortsOf(w) {
		if co.held {
			if r := co.among(k.isHeldOn); r.there != no {
				add(hindrance{reach: r, refusal: refusal{refused: yes, ground: annotated}})
			}
		}
		if r := co.among(k.isEvictedFrom); r.there != no {
			if refused := refusalOf(k, co.replica, ledgers); refused.refused != no {
				add(hindrance{reach: r, refusal: refused})
			}
		}
	}
	for i, h := range all {
		if h.pods <= k.surplus() {
			all[i].there = maybe
		}
	}
	if h, found := k.stranding(ledgers); found && !slices.ContainsFunc(all, func(o hindrance) bool { return o.isCertain() && o.ledger == h.ledger }) {
		all = append(all, h)
	}
	for i, h := range all {
		if allOrSome(h.pools, func(p *poolChange) chance { return chanceOf(p.drain().Forced) }) == maybe {
			all[i].there = maybe // the outcome depends on which of them it is
		}
	}
	return all
}

// stranding returns the hindrance of a workload that has more pods with nowhere to
// go than its budget allows. Which of them is refused depends on the drain's order.
func (k *crew) stranding(ledgers map[*budget]*ledger) (h hindrance, found bool) {
	if k.stuck.lo == 0 {
		return h, false
	}
	own := k.cohorts[0].budgets
	if len(own) != 1 || own[0].unknown || k.stuck.lo <= ledgers[own[0]].most() {
		return h, false
	}
	h = hindrance{reach: reach{there: yes}, refusal: refusal{refused: yes, ground: outOfRoom, ledger: ledgers[own[0]]}}
	for _, co := range k.cohorts {
		if !slices.Equal(co.budgets, own) || slices.ContainsFunc(co.pools, func(p *poolChange) bool { return !k.isEvictedFrom(p) }) {
			return h, false
		}
		h.add(co.pools...)
	}
	return h, h.pools != nil
}

// among leaves out the pools where the pod is in no one's way.
func (r reach) among(matters func(*poolChange) bool) reach {
	switch pools := those(r.pools, matters); len(pools) {
	case 0:
		return reach{}
	case len(r.pools):
		return r
	default:
		return reach{min(r.there, maybe), pools}
	}
}

// staysOnKarpenter reports whether the pods tolerate the taint with which Karpenter
// starts a drain. It does not evict those.
func (k *crew) staysOnKarpenter() bool {
	return k.t.Pod.Tolerations.Untolerated(placement.Taints{{Key: "karpenter.sh/disrupted", Effect: placement.NoSchedule}}) == nil
}

// isEvictedFrom reports whether a drain of the pool asks to evict the crew's pods.
func (k *crew) isEvictedFrom(p *poolChange) bool {
	return k.manager != byDaemonSet && !(p.drain().DoNotDisrupt && k.staysOnKarpenter())
}

// isHeldOn reports whether the annotation holds up a drain of the pool. Any pod's
// keeps a node from drifting, a DaemonSet's too.
func (k *crew) isHeldOn(p *poolChange) bool {
	return p.drain().DoNotDisrupt && (p.after != nil || k.isEvictedFrom(p))
}

func (k *crew) certainFinding(h hindrance) Finding {
	f := Finding{Outcome: Blocked, Pool: h.onlyPool(), Causes: h.causes()}
	if h.pools[0].drain().Forced {
		f.Outcome, f.After = Evicted, h.pools[0].drain().wait()
		for _, pool := range h.pools {
			f.After = min(f.After, pool.drain().wait())
		}
	}
	return withSentences(f, k.explain(h))
}

func (k *crew) doubt(h hindrance) Finding {
	f := Finding{Outcome: Unsure, Pool: h.onlyPool(), Causes: h.causes()}
	f.Causes = append(f.Causes, Cause{Kind: CauseUnknown, Pool: f.Pool})
	return withSentences(f, k.explain(h))
}

// onlyPool returns the pool's name, or nothing if it is one of several.
func (r reach) onlyPool() string {
	if len(r.pools) > 1 {
		return ""
	}
	return r.pools[0].name
}

func (h hindrance) causes() (causes []Cause) {
	for _, pool := range h.pools {
		if h.ledger == nil {
			causes = append(causes, Cause{CauseBudget, pool.name, doNotDisrupt})
		} else {
			causes = append(causes, Cause{CauseBudget, pool.name, h.ledger.name})
		}
		if h.second != nil {
			causes = append(causes, Cause{CauseBudget, pool.name, h.second.name})
		}
	}
	return causes
}

// orphanFinding is for a Pod with no controller.
func orphanFinding(r reach) Finding {
	f := Finding{Outcome: Evicted, Pool: r.onlyPool()}
	for _, pool := range r.pools {
		f.Causes = append(f.Causes, Cause{Kind: CauseNodes, Pool: pool.name})
	}
	if r.there != yes {
		f.Outcome, f.Causes = Unsure, append(f.Causes, Cause{Kind: CauseUnknown, Pool: f.Pool})
	}
	return withSentences(f, orphanSentences(r))
}

// withFinding returns a new list. A workload has one Unsure about its replicas, and
// one of any other outcome for each pool, so f may join one that is there.
func withFinding(findings []Finding, f Finding) []Finding {
	i := slices.IndexFunc(findings, func(o Finding) bool {
		return o.Outcome == f.Outcome && (o.Pool == f.Pool || f.Outcome == Unsure && (o.Pool == "" || o.isAboutDrain()))
	})
	if findings = slices.Clone(findings); i < 0 {
		findings = append(findings, f)
		slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Pool, b.Pool) })
		return findings
	}
	old := &findings[i]
	if old.Pool != f.Pool {
		old.Pool = ""
	}
	if old.Outcome == Evicted && !slices.ContainsFunc(f.Causes, func(c Cause) bool { return c.Kind == CauseNodes }) {
		old.After = min(old.After, f.After)
	}
	old.Tolerations = nil // they are no longer all that it takes
	old.Causes = slices.Concat(old.Causes, those(f.Causes, func(c Cause) bool { return !slices.Contains(old.Causes, c) }))
	*old = withSentences(*old, f.Sentences)
	return findings
}

func (f *Finding) isAboutDrain() bool {
	return slices.ContainsFunc(f.Causes, func(c Cause) bool { return c.Kind == CauseBudget })
}
