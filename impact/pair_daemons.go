package impact

import (
	"maps"
	"slices"
)

// A share is what the given DaemonSets take of each node of a group.
type share struct {
	taken   map[string]bounds
	daemons []*podTemplate // those that may run on a node
	sure    []*podTemplate // those that the controller certainly makes a pod for on each
}

// shareOf adds up the requests of the DaemonSets among the templates.
func shareOf(daemons []*podTemplate, g *nodeGroup) (s share) {
	if len(g.size.most) == 0 {
		return s
	}
	s.taken = map[string]bounds{}
	controllers := map[string]bool{}
	for _, t := range daemons {
		fit, n := runUntilBlocked(t.pods[0], g), int64(t.workloads)
		if t.spec.daemonPod { // a node has one of a controller's live pods
			if n = 1; controllers[t.spec.controller] {
				continue
			}
			controllers[t.spec.controller] = fit.possible()
		}
		if !fit.possible() || n == 0 {
			continue
		}
		fit.unknowns = those(fit.unknowns, func(u unknown) bool { return u != unknown(unknownAmounts{}) })
		sure := fit.certain() && len(t.caveats) == 0 && t.Unknown&UnknownPods == 0 && slices.ContainsFunc(t.pods[0].allTerms(), g.alwaysMatches)
		if s.daemons = append(s.daemons, t); sure {
			s.sure = append(s.sure, t)
		}
		for _, r := range t.spec.requests {
			b := s.taken[r.name]
			if b.most = b.most.plus(r.amount.times(n)); sure {
				b.least = b.least.plus(r.amount.times(n))
			}
			s.taken[r.name] = b
		}
	}
	return s
}

// alwaysMatches reports whether every node that g can make satisfies a term.
func (g *nodeGroup) alwaysMatches(t term) bool {
	return matchTerm(t, g).certain() && !slices.ContainsFunc(t.clauses, func(c *clause) bool {
		varying := g.varying[g.keyFor(c.key)]
		return !g.menu.allSatisfy(c) || g.holdsApart(c) && len(g.varying) > 0 || varying != nil && !varying.values.Within(c.values)
	})
}

// mayOverflow reports whether a node may be too small for all the DaemonSets that it
// certainly gets. Which of them then run, and what they leave, is up to chance.
func (s share) mayOverflow(size *nodeSize) bool {
	for name, taken := range s.taken {
		if has, listed := size.offers(name); listed && has.least < taken.least {
			return true
		}
	}
	return false
}

func (s share) equal(other share) bool { return maps.Equal(s.taken, other.taken) }
