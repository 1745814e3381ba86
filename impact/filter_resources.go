package impact

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Bounds hold an amount that is not known exactly.
type bounds struct{ least, most amount }

// A nodeSize is what a kind of node offers before any pod runs on it.
type nodeSize struct {
	most, least map[string]amount // what least does not list is as in most
	machine     string            // its type, if it has only one
}

func sizeOf(allocatable, minAllocatable corev1.ResourceList) *nodeSize {
	return &nodeSize{most: amountsOf(allocatable), least: amountsOf(minAllocatable)}
}

// offers returns what the node has of a resource, and whether that is counted.
func (n *nodeSize) offers(name string) (has bounds, listed bool) {
	most, hasMost := n.most[name]
	least, hasLeast := n.least[name]
	switch {
	case !hasLeast:
		return bounds{most, most}, hasMost
	case !hasMost:
		return bounds{least, maxAmount}, true
	}
	return bounds{least, most}, true
}

// filterResources is the scheduler's NodeResourcesFit, on a node that has only its
// DaemonSets. It also finds how many replicas a node has room for.
func filterResources(p *pod, g *nodeGroup) status {
	if g.menu != nil {
		return p.fitOnMachines(g)
	}
	return p.fitOn(g, g.size)
}

// fitOn is filterResources for the nodes of g that have a given size.
func (p *pod) fitOn(g *nodeGroup, size *nodeSize) (s status) {
	for i := range p.spec.requests {
		r := &p.spec.requests[i]
		has, listed := p.roomOn(g, size, r.name)
		lacks := r.extended && g.lacksExtended(r.name)
		switch {
		case lacks && r.served:
			s.restsOn(servedResource{missingResource(r.name)})
		case lacks:
			s.blockedBy(missingResource(r.name))
		case !listed:
			if r.extended && !g.knowsResources() {
				s.restsOn(unknownResource(r.name))
			}
		case has.most < r.amount:
			s.blockedBy(p.shortage(g, size, r))
		default:
			if has.least < r.amount {
				s.restsOn(scantResource{p.shortage(g, size, r)})
			}
			s.room.narrow(nodeRoom{max(int64(has.least/r.amount), 1), int64(has.most / r.amount), r, r, size})
		}
	}
	if p.Unknown&UnknownAmounts != 0 && (len(size.most) > 0 || len(g.limits) > 0 || g.MaxNodes > 0) {
		s.restsOn(unknownAmounts{})
	}
	if len(g.limits) > 0 && !p.isDaemon() {
		p.applyLimits(&s, g, size)
	}
	return s
}

// roomOn returns what a node has of a resource for the pod, and whether that is counted.
// A DaemonSet is judged on the whole node.
func (p *pod) roomOn(g *nodeGroup, size *nodeSize, name string) (has bounds, listed bool) {
	if has, listed = size.offers(name); !listed {
		return has, g.Complete && len(size.most) > 0 && isHugePages(name)
	}
	if p.isDaemon() {
		return has, true
	}
	return g.share.leaves(size, name, has), true
}

// leaves returns what the DaemonSets leave of what a node has.
func (s share) leaves(size *nodeSize, name string, has bounds) bounds {
	taken := s.taken[name]
	if taken.least > 0 && has.most < maxAmount && !s.mayOverflow(size) {
		has.most -= taken.least
	}
	has.least -= min(taken.most, has.least)
	return has
}

// A nodeRoom is how many replicas one node holds if it holds any, with the request
// that sets each bound. The zero value counts nothing.
type nodeRoom struct {
	least, most     int64
	byLeast, byMost *request
	size            *nodeSize
}

func (r *nodeRoom) narrow(other nodeRoom) {
	if other.least > 0 && (r.least == 0 || other.least < r.least) {
		r.least, r.byLeast, r.size = other.least, other.byLeast, other.size
	}
	if other.most > 0 && (r.most == 0 || other.most < r.most) {
		r.most, r.byMost = other.most, other.byMost
	}
}

// offer returns the most that a node of g has of a resource, and whether that is known.
func (g *nodeGroup) offer(name string) (offered amount, listed bool) {
	offered, listed = g.size.most[name]
	return offered, listed || g.Complete && len(g.size.most) > 0 && isHugePages(name)
}

// lacksExtended reports whether g certainly has none of an extended resource.
func (g *nodeGroup) lacksExtended(name string) bool {
	offered, listed := g.offer(name)
	return listed && offered == 0 || g.knowsResources() && !slices.Contains(g.Resources, name)
}

// An insufficientResource is a request, and what a node has for it.
type insufficientResource struct {
	*request
	has           bounds
	pool, machine string
	shared        bool // DaemonSets take some of it
}

func (p *pod) shortage(g *nodeGroup, size *nodeSize, r *request) insufficientResource {
	has, _ := p.roomOn(g, size, r.name)
	whole, _ := size.offers(r.name)
	return insufficientResource{r, has, g.Name, size.machine, has != whole}
}

func (i insufficientResource) cause() (CauseKind, string) { return CauseResource, i.name }

// numbers words the request and the offer, exactly if they would look alike.
func (i insufficientResource) numbers() (asked, offered Sentence) {
	exact := i.amount != i.has.most && i.amount.rounded(i.name) == i.has.most.rounded(i.name)
	return i.amount.text("", i.name, exact), i.has.most.number(i.pool, i.name, exact)
}

func (i insufficientResource) node() Sentence {
	if i.machine == "" {
		return say("a node")
	}
	return valueText(corev1.LabelInstanceTypeStable, i.machine)
}

func (i insufficientResource) aside() string {
	if i.shared {
		return " beside its DaemonSets"
	}
	return ""
}

func (i insufficientResource) fact(from, _ *nodeGroup) Sentence {
	if i.has.most == maxAmount {
		return say("has nodes with an unknown amount of %s", nameText(i.name))
	}
	verb := "offers "
	if i.name == onePod.name {
		verb = "holds "
	}
	if i.has.least < i.has.most {
		verb += "at most "
	}
	if from != nil {
		verb = "now " + verb
	}
	return say(verb+"%s on a node"+i.aside(), i.has.most.text(i.pool, i.name, i.amount.rounded(i.name) == i.has.most.rounded(i.name)))
}

func (i insufficientResource) effect() Sentence {
	if i.name == onePod.name {
		return say(lessRoom, it)
	}
	asked, _ := i.numbers()
	return say("and %s requests %s", it, asked)
}

func (i insufficientResource) hindrance(pools Sentence) Sentence {
	asked, offered := i.numbers()
	return say("asks for %s, and %s offers at most %s"+i.aside()+" in %s", asked, i.node(), offered, pools)
}

// A scantResource is a request that lies between the least and the most that a node has.
type scantResource struct{ insufficientResource }

func (s scantResource) detail() string         { return s.name }
func (scantResource) outlasts(difference) bool { return true }

// isNoWorseThan reports whether a node has as much to spare as in old, at both bounds.
func (s scantResource) isNoWorseThan(old scantResource) bool {
	return s.name == old.name && s.has.least-s.amount >= old.has.least-old.amount && s.has.most-s.amount >= old.has.most-old.amount
}

func (s scantResource) advice(pools Sentence) Sentence {
	asked, _ := s.numbers()
	exact := s.amount.rounded(s.name) == s.has.least.rounded(s.name)
	return say("asks for %s, and %s may offer as little as %s"+s.aside()+" in %s%s",
		asked, s.node(), s.has.least.number(s.pool, s.name, exact), pools, advise(NeedResources, "; state what its nodes offer"))
}

// unknownAmounts are requests and replicas beyond those that a workload shows.
type unknownAmounts struct{}

func (unknownAmounts) detail() string { return "" }

func (unknownAmounts) outlasts(d difference) bool {
	return !d.smaller && !d.shrunk && !d.limited && !d.resources
}

func (unknownAmounts) advice(pools Sentence) Sentence {
	return say("may ask for more than is known, and so for more than there is in %s%s", pools, advise(NeedWorkload, ""))
}

// A missingResource is an extended resource that a group lacks.
type missingResource string

func (m missingResource) cause() (CauseKind, string)        { return CauseResource, string(m) }
func (missingResource) effect() Sentence                    { return say("which %s needs", it) }
func (m missingResource) needed() Sentence                  { return say("the resource %s", nameText(string(m))) }
func (m missingResource) hindrance(pools Sentence) Sentence { return unmet(m, pools) }

func (m missingResource) fact(from, _ *nodeGroup) Sentence {
	if from == nil {
		return say("lacks %s", m.needed())
	}
	return say("loses %s", m.needed())
}

// An unknownResource is an extended resource that a group may or may not have.
type unknownResource string

func (u unknownResource) detail() string           { return string(u) }
func (unknownResource) outlasts(d difference) bool { return !d.rebuilt }

func (u unknownResource) advice(pools Sentence) Sentence {
	return say("needs the resource %s, which is unknown for %s%s", nameText(string(u)), pools, advise(NeedResources, "; state the resources"))
}

// A servedResource is one that a group lacks, but that a DeviceClass may supply.
type servedResource struct{ missingResource }

func (s servedResource) detail() string           { return string(s.missingResource) }
func (servedResource) outlasts(d difference) bool { return !d.rebuilt }

func (s servedResource) advice(pools Sentence) Sentence {
	return say("may get %s from a DeviceClass, whose devices on %s are not modelled", nameText(s.detail()), pools)
}
