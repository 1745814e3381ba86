package impact

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

// An Outcome says what a change does to a workload.
type Outcome string

// The outcomes, the worst first.
const (
	// Stranded means that the change certainly leaves a replica with nowhere to run.
	Stranded Outcome = "Stranded"

	// Dropped means that a DaemonSet certainly stops running on a pool that
	// remains, or ran on every pool and misses a new one. A DaemonSet is never
	// Stranded: it goes with a deleted pool.
	Dropped Outcome = "Dropped"

	// Evicted means that a pool where the workload may run gains a NoExecute
	// taint that evicts it, if the change is applied in place. It comes in
	// addition to any other outcome.
	Evicted Outcome = "Evicted"

	// Unsure means that the change takes something from the workload, and that
	// the result rests on what is unknown or not modelled. The reasons say what
	// to state.
	Unsure Outcome = "Unsure"

	// Unplaced means that the workload fits no pool before or after, so the
	// pools are probably described incompletely.
	Unplaced Outcome = "Unplaced"
)

var worstFirst = []Outcome{Stranded, Dropped, Evicted, Unsure, Unplaced}

// A Finding is one outcome for one workload.
type Finding struct {
	Outcome  Outcome
	Workload Workload

	// Pool is set for Dropped, Evicted and a DaemonSet's Unsure, which come once
	// for each pool. The other outcomes are about all pools together.
	Pool string

	// After is, for Evicted, the time from the taint to the eviction.
	After time.Duration

	// Reasons are sentences that name the workload, the pool and the cause, such as
	// "DaemonSet monitoring/exporter does not tolerate gpu=a100:NoSchedule on pool
	// gpu". There is at least one. Their wording may change between releases.
	Reasons []string
}

// Review returns what changing the pools from before to after does to the
// workloads: the worst outcome first, then by namespace, name, kind and pool.
// Give it every pool on both sides, including those that do not change.
//
// Invalid pools give [placement.Problems], with paths such as
// "after[1].taints[0].effect". A workload whose node affinity and volumes make
// too many alternatives together gives [placement.ErrTooLarge].
func Review(ws []Workload, before, after []Pool) ([]Finding, error) {
	if err := append(poolProblems("before", before), poolProblems("after", after)...).Err(); err != nil {
		return nil, err
	}
	c := newChange(before, after)

	var demands []*demand
	alike, demandOf := map[string]*demand{}, make([]*demand, len(ws))
	for i := range ws {
		w := ws[i]
		if w.Replicas <= 0 && w.Kind != "DaemonSet" {
			continue
		}
		if w.spec == nil {
			w.spec = &spec{}
		}
		signature := w.signature()
		if alike[signature] == nil {
			alike[signature] = &demand{Workload: w, signature: signature, rules: rulesOf(&w)}
			demands = append(demands, alike[signature])
		}
		d := alike[signature]
		demandOf[i], d.several = d, d.several || d.Pod.Name != w.Pod.Name
	}
	link(demands)
	for _, d := range demands {
		if err := d.prepare(); err != nil {
			return nil, fmt.Errorf("%s: %w", describe(d.Kind, d.Pod.Namespace, d.Pod.Name), err)
		}
		if d.losses = d.lossesIn(c); len(d.losses) > 0 {
			d.circle.root().shaken = true
		}
	}
	for _, d := range demands {
		d.findings = d.review(c)
	}
	return report(ws, demandOf), nil
}

// report gives each workload the findings of its demand, in order.
func report(ws []Workload, demandOf []*demand) (findings []Finding) {
	var order []int
	total := 0
	for i, d := range demandOf {
		if d != nil && len(d.findings) > 0 {
			order, total = append(order, i), total+len(d.findings)
		}
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &ws[i], &ws[j]
		if by := cmp.Or(cmp.Compare(a.Pod.Namespace, b.Pod.Namespace), cmp.Compare(a.Pod.Name, b.Pod.Name)); by != 0 {
			return by
		}
		return cmp.Compare(demandOf[i].signature, demandOf[j].signature) // which begins with the kind
	})
	findings = slices.Grow(findings, total)
	for _, outcome := range worstFirst {
		for _, i := range order {
			findings = appendFindings(findings, &ws[i], demandOf[i].findings, outcome)
		}
	}
	return findings
}

// appendFindings appends those of nameless that have the outcome, about one copy of w.
func appendFindings(findings []Finding, w *Workload, nameless []Finding, outcome Outcome) []Finding {
	var subject string
	var copied Workload
	for i := range nameless {
		if nameless[i].Outcome != outcome {
			continue
		}
		if subject == "" {
			subject, copied = describe(w.Kind, w.Pod.Namespace, w.Pod.Name)+" ", *w
			w.Pod.DeepCopyInto(&copied.Pod)
		}
		f := nameless[i]
		f.Workload, f.Reasons = copied, slices.Clone(f.Reasons)
		for j := range f.Reasons {
			f.Reasons[j] = subject + f.Reasons[j]
		}
		findings = append(findings, f)
	}
	return findings
}

func (d *demand) review(c *change) []Finding {
	switch {
	case d.fitsSome(c.before.entries...):
		if d.isDaemon() {
			return append(d.reviewDaemon(c), d.evictions(c)...)
		}
		return append(d.reviewReplicas(c), d.evictions(c)...)
	case d.fitsSome(c.after.entries...):
		return nil
	}
	return []Finding{{Outcome: Unplaced, Reasons: d.whyUnplaced(c)}}
}

// shaken reports whether the workload depends on pods that the change may move.
func (d *demand) shaken() bool { return len(d.caveats) > 0 && d.circle.root().shaken }

func (d *demand) reviewReplicas(c *change) []Finding {
	if len(d.losses) == 0 && !d.shaken() {
		return nil
	}
	before, after := d.tally(c.before.entries), d.tally(c.after.entries)
	var stranded, unsure []*group
	for i, g := range d.groups {
		if after.groups[i].hi < before.groups[i].hi {
			stranded = append(stranded, g)
		} else if after.groups[i].lo < before.groups[i].hi {
			unsure = append(unsure, g)
		}
	}
	switch {
	case stranded != nil:
		return []Finding{{Outcome: Stranded, Reasons: d.whyStranded(c, stranded, after.most)}}
	case after.most < before.most:
		return []Finding{{Outcome: Stranded, Reasons: d.whyStranded(c, d.groups, after.most)}}
	case unsure != nil:
		return []Finding{{Outcome: Unsure, Reasons: d.whyUnsure(c, unsure, d.losses, c.after.entries)}}
	}
	return nil
}

func (d *demand) reviewDaemon(c *change) (findings []Finding) {
	everywhere := !slices.ContainsFunc(c.before.names, func(name string) bool { return !d.fitsSome(c.before.named[name]...) })
	for _, name := range c.after.names {
		was, now := c.before.named[name], c.after.named[name]
		losses := slices.DeleteFunc(slices.Clone(d.losses), func(l loss) bool { return l.pool != name && l.kind == lostNodes })
		if was == nil && !everywhere || was != nil && (len(losses) == 0 && !d.shaken() || !d.fitsSome(was...)) {
			continue
		}
		// A live pod is taken at its word on a new pool, or each would doubt it.
		certain := len(d.caveats) == 0 && slices.ContainsFunc(now, func(e *entry) bool {
			f := d.fit(d.groups[0], e)
			return f.certain() || was == nil && slices.Equal(f.doubts, []doubt{{kind: ofDaemonSet}})
		})
		if !d.fitsSome(now...) {
			findings = append(findings, Finding{Outcome: Dropped, Pool: name, Reasons: d.whyDropped(c, name)})
		} else if !certain {
			findings = append(findings, Finding{Outcome: Unsure, Pool: name, Reasons: d.whyUnsure(c, d.groups, losses, now)})
		} else if shut := d.newlyShutOut(was, now); shut != nil {
			partly := "stays on " + poolText(name) + " but loses some of its nodes; give those a pool name of their own to see it as Dropped"
			findings = append(findings, Finding{Outcome: Unsure, Pool: name, Reasons: append(d.obstacles(d.groups, shut), partly)})
		}
	}
	return findings
}

// newlyShutOut returns the entries of a pool whose labels stay, and that a
// DaemonSet may have run on but no longer can.
func (d *demand) newlyShutOut(was, now []*entry) (shut []*entry) {
	for _, e := range now {
		ranOn, shutBefore := false, false
		for _, from := range was {
			if from.allLabels == e.allLabels {
				fits := d.fitsSome(from)
				ranOn, shutBefore = ranOn || fits, shutBefore || !fits && from.nodes() >= e.nodes()
			}
		}
		if ranOn && !shutBefore && !d.fitsSome(e) {
			shut = append(shut, e)
		}
	}
	return shut
}

// evictions returns a finding for each pool, with the earliest time.
func (d *demand) evictions(c *change) (findings []Finding) {
	byPool := map[string]Finding{}
	for _, u := range c.updates {
		if _, evicts := d.Pod.Tolerations.EvictAfter(u.gained); !evicts || !d.fitsSome(u.from) {
			continue
		}
		after, _ := d.Pod.Tolerations.EvictAfter(u.to.Taints)
		f, seen := byPool[u.to.Name]
		if !seen || after < f.After {
			f.After = after
		}
		f.Outcome, f.Pool, f.Reasons = Evicted, u.to.Name, sorted(append(f.Reasons, d.whyEvicted(u)...))
		byPool[f.Pool] = f
	}
	for _, name := range slices.Sorted(maps.Keys(byPool)) {
		findings = append(findings, byPool[name])
	}
	return findings
}
