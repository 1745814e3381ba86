package impact

import (
	"math"
	"slices"
)

// unlimited is more than any workload's replicas. A product of two still fits.
const unlimited int64 = math.MaxInt32

// A span is a number that is known to lie from lo to hi.
type span struct{ lo, hi int64 }

func (s span) plus(t span) span   { return span{min(s.lo+t.lo, unlimited), min(s.hi+t.hi, unlimited)} }
func (s span) times(n int64) span { return span{min(s.lo*n, unlimited), min(s.hi*n, unlimited)} }
func (s span) atMost(t span) span { return span{min(s.lo, t.lo), min(s.hi, t.hi)} }

func exactly(n int64) span { return span{n, n} }

// A tally says how many replicas run on one side of a change.
type tally struct {
	groups []span
	most   int64 // of all groups together, which may be fewer than their sum
}

func (d *demand) tally(entries []*entry) tally {
	t := tally{most: unlimited}
	for _, g := range d.groups {
		t.groups = append(t.groups, exactly(g.replicas))
	}
	for _, l := range d.limits {
		if l.counts {
			under := d.tallyUnder(l, entries)
			t.most = min(t.most, under.most)
			for i := range t.groups {
				t.groups[i] = t.groups[i].atMost(under.groups[i])
			}
		}
	}
	var sum span
	for i := range t.groups {
		if len(d.caveats) > 0 {
			t.groups[i].lo = 0
		}
		sum = sum.plus(t.groups[i])
	}
	t.most = min(t.most, sum.hi)
	return t
}

// A slot is a place where a group may run.
type slot struct {
	place
	sure int64 // how many nodes it can certainly have there
}

// slots returns the places of entries where g may run. An entry's nodes can all
// be in any one of them, but only an even share in each at once.
func (d *demand) slots(g *group, key string, entries []*entry) (slots []slot) {
	for _, e := range entries {
		first := len(slots)
		for _, p := range e.split(key) {
			if f := d.fit(g, p.entry); f.certain() {
				slots = append(slots, slot{p, e.nodes()})
			} else if f.possible() {
				slots = append(slots, slot{place: p})
			}
		}
		if n := int64(len(slots) - first); e.nodes() < unlimited {
			for i := range n {
				s := &slots[first+int(i)]
				s.sure = min(s.sure, (e.nodes()+n-1-i)/n)
			}
		}
	}
	return slots
}

// room returns how many pods the slots hold under an anti-affinity, or none.
func room(slots []slot, apart *rule) span {
	var nodes, domains span
	entries, values := map[*entry]bool{}, map[string]bool{} // true once a value is sure
	for _, s := range slots {
		own := span{s.sure, s.whole.nodes()}
		if entries[s.whole] {
			own.hi = 0
		}
		nodes, entries[s.whole] = nodes.plus(own), true
		if apart == nil || apart.key == hostname {
			continue
		}
		switch s.domain.kind {
		case valued:
			values[s.domain.value] = values[s.domain.value] || s.sure > 0
		case unlabelled: // the scheduler lets any number share a node that lacks the key
			domains = domains.plus(span{min(s.sure, 1), 1}.times(unlimited))
		default:
			domains.hi = unlimited
		}
	}
	switch {
	case apart == nil:
		return nodes.times(unlimited)
	case apart.key == hostname:
		return nodes
	}
	var named span
	for _, sure := range values {
		if named.hi++; sure {
			named.lo++
		}
	}
	domains = domains.plus(named.atMost(nodes))
	domains.lo = max(domains.lo, min(nodes.lo, 1))
	return domains
}

func (d *demand) tallyUnder(l limit, entries []*entry) (t tally) {
	slots := make([][]slot, len(d.groups))
	for i, g := range d.groups {
		slots[i] = d.slots(g, l.key(), entries)
		t.groups = append(t.groups, room(slots[i], l.apart))
	}
	t.most = room(slices.Concat(slots...), l.apart).hi
	if l.spread != nil {
		spread := d.tallySpread(l, entries, slots)
		t.most = min(t.most, spread.most)
		for i := range t.groups {
			t.groups[i] = t.groups[i].atMost(spread.groups[i])
		}
	}
	if d.compete(l, slots) {
		for i := range t.groups {
			t.groups[i].lo = 0
		}
	}
	return t
}

// A bucket is a domain that a spread counts or, where each node is a domain or
// the values are unnamed, all those of one entry.
type bucket struct {
	value string
	entry *entry
}

func (p place) bucket() bucket {
	if p.domain.kind == valued {
		return bucket{value: p.domain.value}
	}
	return bucket{entry: p.whole}
}

// tallySpread applies the rule that a domain with room c runs min(c, least +
// maxSkew) pods, where least is the smallest c of the domains that count. That
// grows with every c, so it turns bounds on each c into bounds on the result.
func (d *demand) tallySpread(l limit, entries []*entry, slots [][]slot) (t tally) {
	weight := func(b bucket) int64 {
		if l.spread.key == hostname {
			return b.entry.nodes()
		}
		return 1
	}
	rooms, shared := make([]map[bucket]span, len(slots)), map[bucket]span{}
	anywhere := false // it may run in unnamed domains, which may be any of the others
	for i, g := range d.groups {
		inside := map[bucket][]slot{}
		for _, s := range slots[i] {
			inside[s.bucket()] = append(inside[s.bucket()], s)
		}
		rooms[i] = map[bucket]span{}
		for b, ss := range inside {
			c := room(ss, l.apart)
			switch ss[0].domain.kind {
			case unnamed:
				c.lo, anywhere = 0, true
			case perNode:
				if l.apart != nil {
					c = c.atMost(exactly(1))
				}
			}
			rooms[i][b] = c.atMost(exactly(g.replicas))
			shared[b] = shared[b].plus(rooms[i][b])
		}
	}

	counted := map[bucket]bool{} // true if it certainly is
	var domains span
	for _, e := range entries {
		places := e.split(l.spread.key)
		for _, p := range places {
			if f := d.counted(l.spread, p.entry); f.possible() {
				counted[p.bucket()] = counted[p.bucket()] || f.certain() && p.domain.kind != unnamed && e.nodes() >= int64(len(places))
				if p.domain.kind == unnamed {
					domains.hi = unlimited
				}
			}
		}
	}
	least := exactly(unlimited)
	for b, certain := range counted {
		least.lo = min(least.lo, shared[b].lo)
		if certain {
			least.hi = min(least.hi, shared[b].hi)
			domains = domains.plus(exactly(weight(b)))
		} else {
			domains = domains.plus(span{0, weight(b)})
		}
	}
	// A node may stay empty if the replicas that can use it have all found another.
	if domains.lo < l.spread.minDomains || l.spread.key == hostname && len(d.groups) > 1 {
		least.lo = 0
	}
	if domains.hi < l.spread.minDomains {
		least.hi = 0
	}
	if anywhere {
		least.hi = unlimited
	}

	ceiling := least.plus(exactly(l.spread.maxSkew))
	sum := func(rooms map[bucket]span) (total span) {
		for b, c := range rooms {
			total = total.plus(c.atMost(ceiling).times(weight(b)))
		}
		if anywhere {
			total.hi = unlimited
		}
		return total
	}
	for i := range rooms {
		t.groups = append(t.groups, sum(rooms[i]))
	}
	t.most = sum(shared).hi
	return t
}

// compete reports whether groups may take each other's room, so that counting
// each alone gives no lower bound.
func (d *demand) compete(l limit, slots [][]slot) bool {
	if len(slots) == 1 {
		return false
	}
	perHost := l.key() == hostname || l.apart != nil && l.apart.key == hostname
	byDomain := l.key() != hostname && l.key() != ""
	wanted, users, owners := map[*entry]int64{}, map[*entry]int{}, map[string]int{}
	for i, g := range d.groups {
		for j, s := range slots[i] {
			if byDomain && s.domain.kind != unlabelled {
				owner, taken := owners[s.domain.value]
				if s.domain.kind != valued || taken && owner != i || l.spread != nil && s.domain != slots[i][0].domain {
					return true
				}
				owners[s.domain.value] = i
			}
			if j > 0 && slots[i][j-1].whole == s.whole {
				continue
			}
			if users[s.whole]++; perHost {
				wanted[s.whole] += g.replicas
			} else if len(s.whole.varying) > 0 {
				wanted[s.whole]++ // each group may need a node of another kind
			}
			if users[s.whole] > 1 && wanted[s.whole] > s.whole.nodes() {
				return true
			}
		}
	}
	return false
}
