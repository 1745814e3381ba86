package impact

import "slices"

// nodesFor returns how many nodes of g a pod can use, if it can use any.
func nodesFor(p *pod, g *nodeGroup) span {
	if !g.isBalanced() {
		return exactly(g.nodes())
	}
	zones := int64(len(split(g.whole, zone)))
	each, rest := g.nodes()/zones, g.nodes()%zones
	var usable span
	doubts := len(runUntilBlocked(p, g).unknowns)
	for _, at := range split(g, zone) {
		if s := runUntilBlocked(p, at.nodeGroup); s.possible() {
			if usable.hi++; len(s.unknowns) <= doubts {
				usable.lo++
			}
		}
	}
	// Nothing says which zones have the nodes that are left over.
	return span{usable.lo*each + max(usable.lo+rest-zones, 0), usable.hi*each + min(usable.hi, rest)}
}

// isBalanced reports whether g has a fixed share of its nodes in each of several zones.
func (g *nodeGroup) isBalanced() bool {
	return g.Balanced && g.MaxNodes > 0 && g.varying[zone] != nil && len(g.varying[zone].listed) > 1
}

// sureNodes returns how many nodes a pod can count on in one place, while it
// uses the group's other places too.
func sureNodes(p *pod, con constraint, at place) int64 {
	nodes := nodesFor(p, at.nodeGroup).lo
	if places := int64(len(split(at.whole, con.key()))); nodes < unlimited && !(at.isBalanced() && at.keyFor(con.key()) == zone) {
		return nodes / places
	}
	return nodes
}

// holdsEveryReplica reports whether amounts put no bound on a workload in one place,
// where the pod has status s.
func holdsEveryReplica(p *pod, con constraint, at place, s status) bool {
	if at.nodes() == unlimited || con.isOnePerNode() || con.apart != nil && at.domain.kind == valued {
		return true // there is always another node, or a rule allows only one replica anyway
	}
	nodes := max(sureNodes(p, con, at), 1)
	if con.key() == hostname || len(p.pods) > 1 {
		nodes = 1
	}
	return nodes*s.perNode().lo >= p.wanted()
}

// hasRoomToSpare reports whether one place has the nodes for all of a workload's
// replicas, whatever its rules on hostnames and whichever pods they count.
func hasRoomToSpare(p *pod, con constraint, at place, s status) bool {
	nodes, perNode := sureNodes(p, con, at), con.perNode(s).lo
	if con.key() == hostname || len(p.pods) > 1 && len(at.whole.varying) > 0 {
		perNode = 1
	}
	rivals := len(p.caveats) > 0 && con.key() != "" && (con.apart == nil || con.apart.kind != nearOn)
	return s.allowed.replicas(con).lo >= p.wanted() && (nodes == unlimited || !rivals && nodes*perNode >= p.wanted())
}

// hasFullRoom reports whether a place has as much room as any other domain of a spread,
// whenever the spread counts it. Adding such a place cannot hold the spread back.
// fit is the pod's status there, and counted is the result of countedBy.
func hasFullRoom(p *pod, con constraint, at place, fit, counted status) bool {
	if len(p.pods) > 1 || !fit.possible() || fit.allowed.replicas(con).lo < p.wanted() {
		return false
	}
	// The pod must fit wherever the place is counted, so both must rest on the same unknowns and terms.
	if slices.ContainsFunc(fit.unknowns, func(u unknown) bool { return !slices.Contains(counted.unknowns, u) }) {
		return false
	}
	selects := len(p.Pod.NodeSelector) > 0 || p.Pod.Affinity.Node.Required != nil
	if fit.terms != nil && (p.allTogether != nil || selects && !con.spread.honorAffinity) {
		return false
	}
	if con.apart != nil {
		return con.apart.key == con.spread.key || at.nodes() == unlimited
	}
	return holdsEveryReplica(p, con, at, fit)
}
