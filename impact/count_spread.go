package impact

import "cmp"

// A bucket is a domain that a spread counts or, where each node is a domain or
// the values are unnamed, all those of one node group.
type bucket struct {
	value string
	group *nodeGroup
}

func (p place) bucket() bucket {
	if p.domain.kind == valued {
		return bucket{value: p.domain.value}
	}
	return bucket{group: p.whole}
}

// countSpread applies the rule that a domain with room c runs min(c, least +
// maxSkew) pods, where least is the smallest c of the domains that count. That
// grows with every c, so it turns bounds on each c into bounds on the result.
func countSpread(t *podTemplate, con constraint, groups []*nodeGroup, slots [][]slot) (n tally) {
	weight := func(b bucket) int64 {
		if con.spread.key == hostname {
			return b.group.nodes()
		}
		return 1
	}
	rooms, shared := make([]map[bucket]span, len(slots)), map[bucket]span{}
	usable := map[bucket]int64{} // of a bucket's hostnames, how many the pods can count on
	anywhere := false            // it may run in unnamed domains, which may be any of the others
	for i, p := range t.pods {
		inside := map[bucket][]slot{}
		for _, s := range slots[i] {
			inside[s.bucket()] = append(inside[s.bucket()], s)
		}
		rooms[i] = map[bucket]span{}
		for b, ss := range inside {
			c := room(ss, con.apart)
			switch ss[0].domain.kind {
			case unnamed:
				c.lo, anywhere = 0, true
			case perNode:
				usable[b] = min(cmp.Or(usable[b], unlimited), max(ss[0].nodes.lo, 1))
				if c = c.atMost(ss[0].perNode); con.apart != nil {
					c = c.atMost(exactly(1))
				}
			}
			rooms[i][b] = c.atMost(exactly(p.replicas))
			shared[b] = shared[b].plus(rooms[i][b])
		}
	}

	counted := map[bucket]bool{} // true if it certainly is
	var domains span
	for _, g := range groups {
		places := split(g, con.spread.key)
		for _, at := range places {
			if f := countedBy(con.spread, t.pods[0], at.nodeGroup); f.possible() {
				counted[at.bucket()] = counted[at.bucket()] || f.certain() && at.domain.kind != unnamed && g.nodes() >= int64(len(places))
				if at.domain.kind == unnamed {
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
	if domains.lo < con.spread.minDomains || con.spread.key == hostname && len(t.pods) > 1 {
		least.lo = 0
	}
	if domains.hi < con.spread.minDomains {
		least.hi = 0
	}
	if anywhere {
		least.hi = unlimited
	}

	ceiling := least.plus(exactly(con.spread.maxSkew))
	sum := func(rooms map[bucket]span) (total span) {
		for b, c := range rooms {
			total = total.plus(c.atMost(ceiling).by(span{cmp.Or(usable[b], 1), weight(b)}))
		}
		if anywhere {
			total.hi = unlimited
		}
		return total
	}
	for i := range rooms {
		n.pods = append(n.pods, sum(rooms[i]))
	}
	n.most = sum(shared).hi
	return n
}

// countedBy says whether a pod's spread counts the nodes of g as part of a domain.
func countedBy(spread *rule, p *pod, g *nodeGroup) status {
	terms := p.keyed
	if spread.honorAffinity {
		terms = p.selected
	}
	s := match(terms, g)
	if spread.honorAffinity && p.spec.runtimeClass != "" {
		s.restsOn(unknownRuntimeClass(p.spec.runtimeClass))
	}
	if spread.honorAffinity && p.Unknown&UnknownSelector != 0 {
		s.restsOn(unknownSelector{})
	}
	if spread.honorTaints {
		s.add(filterTaints(p, g))
	}
	return s
}
