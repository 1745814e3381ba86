package impact

import "slices"

// A ledger adds up the pods that one budget selects, as the disruption controller does.
type ledger struct {
	*budget
	healthy  span  // if every replica is ready
	expected span  // the replicas of their controllers
	down     int64 // how many of the healthy may not be, during the drain
	stuck    int64 // how many of those certainly have nowhere to go

	// A controller with no replicas to count makes the sum fail, which allows nothing.
	uncountable chance
	culprit     *Workload

	observed bool // Pods are given, or the change adds some: the budget's status adds nothing
}

// A stake is what one workload adds to a ledger.
type stake struct {
	healthy, expected span
	down, stuck       int64
}

// stakeIn returns what the crew adds to the ledger of one of its budgets.
func (k *crew) stakeIn(b *budget) stake {
	s := stake{healthy: k.replicas, down: k.unhealthy + k.stuck.hi, stuck: k.stuck.lo}
	if k.manager == scalable {
		s.expected = k.replicas
	}
	// A label that only some pods have, such as a database's role, selects just those.
	var selected, all, unhealthy int64
	for _, co := range k.cohorts {
		if co.name == "" && k.cohorts[0].name != "" {
			break
		}
		if all++; slices.Contains(co.budgets, b) {
			selected++
			if co.health != ready {
				unhealthy++
			}
		}
	}
	if selected > 0 && selected < all {
		s.healthy, s.down, s.stuck = exactly(selected), unhealthy+k.stuck.hi, 0
	}
	return s
}

// budgets returns those that select some pod of the crew.
func (k *crew) budgets() (all []*budget) {
	for _, co := range k.cohorts {
		all = append(all, those(co.budgets, func(b *budget) bool { return !slices.Contains(all, b) })...)
	}
	return all
}

// ledgersOf returns the ledgers of the crews' budgets. finished has, for a budget, a Job
// whose finished Pods it selects.
func ledgersOf(crews []*crew, finished map[*budget]*Workload) map[*budget]*ledger {
	type member struct {
		*budget
		workloadName
	}
	ledgers, stakes := map[*budget]*ledger{}, map[member]stake{}
	for _, k := range crews {
		for _, b := range k.budgets() {
			if ledgers[b] == nil {
				ledgers[b] = &ledger{budget: b}
			}
			ledgers[b].enter(k)
			// Workloads of one name are alternatives, of which one runs.
			m, s := member{b, k.now.name()}, k.stakeIn(b)
			if other, found := stakes[m]; found {
				s = stake{s.healthy.or(other.healthy), s.expected.or(other.expected), max(s.down, other.down), max(s.stuck, other.stuck)}
			}
			stakes[m] = s
		}
	}
	for m, s := range stakes {
		l := ledgers[m.budget]
		l.healthy, l.expected = l.healthy.plus(s.healthy), l.expected.plus(s.expected)
		l.down, l.stuck = l.down+s.down, l.stuck+s.stuck
	}
	for b, l := range ledgers {
		if job := finished[b]; job != nil && b.needsScale() && l.uncountable == no {
			l.uncountable, l.culprit = maybe, job
		}
		// The server may count healthy pods that we were not given.
		if others := exactly(b.healthy - l.healthy.hi); others.hi > 0 && !l.observed {
			others.lo = 0
			l.healthy, l.expected = l.healthy.plus(others), l.expected.plus(others)
		}
	}
	return ledgers
}

func (l *ledger) enter(k *crew) {
	l.observed = l.observed || len(k.given) > 0 && !k.ofPods || k.was == nil || k.was.Replicas != k.now.Replicas
	fails := no
	switch {
	case !l.needsScale():
	case k.manager == byDaemonSet:
		fails = k.guess
	case k.manager == byJob: // for as long as it has a pod
		fails = maybe
	}
	if fails > l.uncountable {
		l.uncountable, l.culprit = fails, k.now
	}
}

// most and least bound the disruptions that it allows with every replica ready.
func (l *ledger) most() int64  { return l.allows(l.healthy.hi, l.expected.hi) }
func (l *ledger) least() int64 { return l.allows(l.healthy.lo, l.expected.lo) }

// A refusal is why an eviction is refused, or may be. It is comparable.
type refusal struct {
	refused chance
	ground  ground
	ledger  *ledger
	second  *budget // with twoBudgets
}

type ground int

const (
	allowsNone   ground = iota // even with every replica ready
	twoBudgets                 // the eviction API will not choose
	uncountable                // see ledger
	outOfRoom                  // the pods that cannot come back use it up
	notReady                   // pods that are unhealthy use it up
	fewReplicas                // it allows none with the fewest replicas that there may be
	storedStatus               // the server says that it allows none
	unknownBudget
	annotated // Karpenter's do-not-disrupt
)

// refusalOf is the eviction API's answer for a pod of the crew.
func refusalOf(k *crew, p replica, ledgers map[*budget]*ledger) (r refusal) {
	if len(p.budgets) == 0 {
		return r
	}
	first, last := p.budgets[0], p.budgets[len(p.budgets)-1]
	if first.name != last.name {
		r = refusal{yes, twoBudgets, ledgers[first], last}
		if first.unknown || last.unknown {
			r.refused = maybe
		}
	} else { // budgets of one name are alternatives
		all := allOrSome(p.budgets, func(b *budget) chance {
			one := ledgers[b].refusalOf(k, p)
			if one.refused > r.refused {
				r = one
			}
			return one.refused
		})
		r.refused = all
	}
	if p.health == pending { // until it starts, it is deleted without asking
		r.refused = min(r.refused, maybe)
	}
	return r
}

func (l *ledger) refusalOf(k *crew, p replica) refusal {
	because := func(refused chance, g ground) refusal {
		if p.health == unready && l.evictsUnhealthy { // but it may become ready
			refused = min(refused, maybe)
		}
		return refusal{refused: refused, ground: g, ledger: l}
	}
	switch {
	case l.unknown:
		return because(maybe, unknownBudget)
	case l.uncountable != no && l.expected.hi == 0: // it selects nothing that it can count
		return because(yes, uncountable)
	case l.most() == 0 && l.uncountable != yes:
		return because(yes, allowsNone)
	case l.uncountable != no:
		return because(l.uncountable, uncountable)
	case l.syncFailed, l.exhausted && !l.observed:
		return because(maybe, storedStatus)
	case l.least() == 0:
		return because(maybe, fewReplicas)
	}

	// The pod that is being evicted is not yet down.
	down := l.down
	if k.stuck.hi > 0 && k.stuckLast {
		down--
	}
	switch {
	case p.health == pending, p.health == unready && l.evictsUnhealthy:
		return refusal{}
	case p.health == unready && l.desired(l.expected.lo) > 0: // it is let go while the budget is met
		down--
	}
	switch {
	case down < l.least():
		return refusal{}
	case k.stuck.hi > 0 && l.down == k.stuck.hi:
		return because(maybe, outOfRoom)
	}
	return because(maybe, notReady)
}
