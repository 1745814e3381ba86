package impact

import (
	"maps"
	"slices"
	"strings"

	"github.com/placement/placement"
)

// A change holds the pools on both sides, with each entry paired to its twin.
type change struct {
	before, after side
	updates       []update
}

// An update holds the taints, one of them NoExecute, that nodes gain if they stay.
type update struct {
	from, to *entry
	gained   placement.Taints
}

// A side is the pools before a change, or after it, in a canonical order.
type side struct {
	entries []*entry
	changed []*entry // those that the other side lacks in this very form
	names   []string
	named   map[string][]*entry
}

func newChange(before, after []Pool) *change {
	c := &change{before: newSide(before), after: newSide(after)}
	for name, was := range c.before.named {
		pair(was, c.after.named[name])
	}
	for _, s := range []*side{&c.before, &c.after} {
		s.changed = slices.DeleteFunc(slices.Clone(s.entries), (*entry).unchanged)
	}
	c.updates = c.findUpdates()
	return c
}

func (c *change) findUpdates() (updates []update) {
	type step struct {
		from   *entry
		taints string
	}
	seen, candidates := map[step]bool{}, groupBy(c.before.changed, func(e *entry) string { return e.Name })
	for _, to := range c.after.changed {
		if !slices.ContainsFunc(to.Taints, evicts) {
			continue
		}
		keeper := to.Taints.Keeper()
		for _, from := range origins(to, candidates[to.Name]) {
			if taints := gained(from, to); slices.ContainsFunc(taints, evicts) && !seen[step{from, keeper}] {
				updates, seen[step{from, keeper}] = append(updates, update{from, to, taints}), true
			}
		}
	}
	return updates
}

func evicts(t placement.Taint) bool { return t.Effect == placement.NoExecute }

// origins returns the candidates whose nodes may have become those of e.
func origins(e *entry, candidates []*entry) []*entry {
	var alike, orphans []*entry
	for _, from := range candidates {
		if from == e.twin || from.allLabels == e.allLabels {
			alike = append(alike, from)
		} else if from.twin == nil || from.drift.moved {
			orphans = append(orphans, from)
		}
	}
	if alike != nil {
		return alike
	}
	return orphans
}

func newSide(pools []Pool) side {
	s := side{named: map[string][]*entry{}}
	for _, p := range pools {
		s.entries = append(s.entries, newEntry(p))
	}
	slices.SortFunc(s.entries, func(a, b *entry) int { return strings.Compare(a.identity, b.identity) })
	for _, e := range s.entries {
		s.named[e.Name] = append(s.named[e.Name], e)
	}
	s.names = slices.Sorted(maps.Keys(s.named))
	return s
}

func (e *entry) unchanged() bool { return e.twin != nil && e.twin.identity == e.identity }

// pair finds the twins among the entries of one name. What is unknown of an
// entry carries over to its twin, so only a match that cannot be mistaken counts:
// an identical entry, or the only one on each side with the same description.
func pair(before, after []*entry) {
	for round, describe := range []func(*entry) string{
		func(e *entry) string { return e.identity },
		func(e *entry) string { return e.allLabels },
		(*entry).automaticLabels,
		func(*entry) string { return "" },
	} {
		was, now := groupBy(before, describe), groupBy(after, describe)
		for description, old := range was {
			updated := now[description]
			if round > 0 && (len(old) != 1 || len(updated) != 1) {
				continue
			}
			for i := range min(len(old), len(updated)) {
				if a, b := old[i], updated[i]; a.twin == nil && b.twin == nil {
					a.twin, b.twin = b, a
					if round > 0 {
						a.drift, b.drift = driftOf(a, b), driftOf(b, a)
					}
				}
			}
		}
	}
}

func groupBy[T any](list []T, key func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, v := range list {
		k := key(v)
		groups[k] = append(groups[k], v)
	}
	return groups
}

func (e *entry) automaticLabels() string {
	var rs placement.Requirements
	for _, key := range e.keys() {
		if automatic, _ := classify(key); automatic {
			rs = append(rs, e.stated(key)...)
		}
	}
	return rs.Keeper()
}

func (e *entry) keys() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(e.Labels)), maps.Keys(e.varying))
}

// A drift says which unknown facts of an entry may not hold of its twin.
type drift struct {
	shrunk     bool // it has fewer nodes
	moved      bool // some nodes may be gone, and with them names and locations
	rebuilt    bool // the machines differ, so any unknown label or resource may
	relabelled bool // what it says of its labels differs at all
}

func driftOf(from, to *entry) drift {
	d := drift{shrunk: to.nodes() < from.nodes(), relabelled: from.allLabels != to.allLabels}
	d.rebuilt = from.knowsResources() && to.knowsResources() && !slices.Equal(sorted(from.Resources), sorted(to.Resources))
	for _, key := range from.keys() {
		automatic, location := classify(key)
		if (automatic || from.varying[key] != nil) && !implies(from.stated(key), to.stated(key)) {
			d.moved = true
			d.rebuilt = d.rebuilt || automatic && !location
		}
	}
	d.moved = d.moved || d.shrunk || d.rebuilt
	return d
}

// implies reports whether b is stated, and allows every value that a does.
func implies(a, b placement.Requirements) bool {
	overlap, err := a.NodeAffinity().Overlap(b.NodeAffinity())
	return b != nil && err == nil && overlap.OnlyFirst == nil
}

// worsened reports whether the change of e could take something from some pod.
func (e *entry) worsened() bool {
	return e.twin == nil || e.drift.moved || e.drift.relabelled || len(blocking(gained(e, e.twin))) > 0
}

func gained(from, to *entry) placement.Taints {
	return slices.DeleteFunc(slices.Clone(to.Taints), func(t placement.Taint) bool { return slices.Contains(from.Taints, t) })
}

// blocking filters taints, in place, to those that keep a pod off a node.
func blocking(taints placement.Taints) placement.Taints {
	return slices.DeleteFunc(taints, func(t placement.Taint) bool { return t.Effect == placement.PreferNoSchedule })
}
