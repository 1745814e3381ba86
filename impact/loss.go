package impact

import (
	"cmp"
	"slices"
)

// A loss is something that the change may take from a workload, on one pool. A
// workload with none runs as before whatever the unknown facts are, which is what
// keeps Review quiet about them.
type loss struct {
	pool string
	kind lossKind
	key  string // the topology key, for newDomain
}

type lossKind int

const (
	lostNodes  lossKind = iota // nodes where it may run
	newDomain                  // its spread must count nodes where it may have less room
	lostLeader                 // the pods that it must be near may move
)

func (d *demand) lossesIn(c *change) (losses []loss) {
	for _, e := range c.before.changed {
		if slices.ContainsFunc(d.limits, func(l limit) bool { return d.losesPartOf(e, l) }) {
			losses = append(losses, loss{pool: e.Name, kind: lostNodes})
		} else if slices.ContainsFunc(d.follows, func(key string) bool { return e.worsened() && (key != hostname || d.fitsSome(e)) }) {
			losses = append(losses, loss{pool: e.Name, kind: lostLeader})
		}
	}
	for _, l := range d.limits {
		for _, e := range c.after.changed {
			if l.spread != nil && d.gainsDomain(e, l) {
				losses = append(losses, loss{e.Name, newDomain, l.spread.key})
			}
		}
	}
	slices.SortFunc(losses, func(a, b loss) int {
		return cmp.Or(cmp.Compare(a.pool, b.pool), cmp.Compare(a.kind, b.kind), cmp.Compare(a.key, b.key))
	})
	return slices.Compact(losses)
}

// counterpart returns the place of the entry's twin that is in p's domain.
func (p place) counterpart(key string) *entry {
	if p.whole.twin == nil || p.domain.kind == unnamed && p.whole.drift.moved {
		return nil
	}
	for _, q := range p.whole.twin.split(key) {
		if q.domain == p.domain {
			return q.entry
		}
	}
	return nil
}

func (d *demand) losesPartOf(e *entry, l limit) bool {
	needsNodes := l.key() != "" || len(d.groups) > 1
	for _, p := range e.split(l.key()) {
		twin := p.counterpart(l.key())
		for _, g := range d.groups {
			if old := d.fit(g, p.entry); old.possible() && (twin == nil || needsNodes && e.drift.shrunk || !d.fit(g, twin).covers(old, e.drift)) {
				return true
			}
		}
	}
	return false
}

// gainsDomain reports whether a spread may count nodes of e that it did not count
// before, and that may have less room than other domains.
func (d *demand) gainsDomain(e *entry, l limit) bool {
	for _, p := range e.split(l.spread.key) {
		counted := d.counted(l.spread, p.entry)
		if !counted.possible() || d.welcomes(p, counted, l) {
			continue
		}
		if twin := p.counterpart(l.spread.key); twin == nil || !d.counted(l.spread, twin).covers(counted, e.drift) {
			return true
		}
	}
	return false
}

// welcomes reports whether p, if the spread counts it, has as much room as any.
func (d *demand) welcomes(p place, counted fit, l limit) bool {
	g := d.groups[0]
	f := d.fit(g, p.entry)
	// Where labels are in doubt, being counted must hang on the very same terms.
	sameTerms := f.matched || len(g.mounts) == 0 && (l.spread.honorAffinity || len(d.Pod.NodeSelector) == 0 && d.Pod.Affinity.Node.Required == nil)
	roomy := l.apart == nil || l.apart.key == l.spread.key || p.whole.nodes() == unlimited
	return len(d.caveats) == 0 && len(d.groups) == 1 && sameTerms && roomy && f.possible() &&
		!slices.ContainsFunc(f.doubts, func(u doubt) bool { return !slices.Contains(counted.doubts, u) })
}
