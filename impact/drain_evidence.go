package impact

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/order"
)

// An evidence finds the pools of the nodes that the given Pods run on.
type evidence struct {
	pools   []Pool
	listed  map[string][]*Pool // by the name of a node
	named   map[string]bool    // the names of the pools that list their nodes
	matched map[*placement.Node][]*Pool
	daemons map[*fleet]*daemonSightings
}

func newEvidence(before []Pool) *evidence {
	e := &evidence{before, map[string][]*Pool{}, map[string]bool{}, map[*placement.Node][]*Pool{}, map[*fleet]*daemonSightings{}}
	for i := range before {
		for _, node := range before[i].Nodes {
			e.listed[node], e.named[before[i].Name] = append(e.listed[node], &before[i]), true
		}
	}
	return e
}

// poolsOf returns the values that may describe a node: those that list it, or else
// those that list none and that the Node fits. It is not found if it is neither
// listed nor given.
func (e *evidence) poolsOf(node string, f *fleet) (pools []*Pool, found bool) {
	n := f.nodes[node]
	if pools = e.listed[node]; pools != nil || n == nil {
		return pools, pools != nil
	}
	if pools, found = e.matched[n]; found {
		return pools, true
	}
	for i := range e.pools {
		if p := &e.pools[i]; !e.named[p.Name] && p.describes(n) {
			pools = append(pools, p)
		}
	}
	// The values for real nodes say all, and those of one pool may differ only in taints.
	if exact := those(pools, func(p *Pool) bool {
		return p.Complete && len(p.Labels)+1 >= len(n.Labels) && p.Taints.Equal(n.Taints)
	}); exact != nil {
		pools = exact
	}
	e.matched[n] = pools
	return pools, true
}

func (p *Pool) describes(n *placement.Node) bool {
	return hasLabels(n.Labels, p.Labels) && p.Requirements.Matches(n.Labels)
}

// nameOf returns the name of the pools, if they have only one.
func nameOf(pools []*Pool) (name string, one bool) {
	if pools == nil || slices.ContainsFunc(pools, func(p *Pool) bool { return p.Name != pools[0].Name }) {
		return "", false
	}
	return pools[0].Name, true
}

// sightings are what a workload's Pods show of the pools before a change. Only
// [evidence.admit] sets them.
type sightings struct {
	outlived []taintedPool
	daemon   *daemonSightings
}

// A taintedPool is the nodes of a pool that have the same taints.
type taintedPool struct{ name, taints string }

type daemonSightings struct {
	runs map[string]bool // by the name of a pool, where that is known
	text string
}

// text is equal for workloads whose Pods show the same.
func (s sightings) text() string {
	if s.outlived == nil {
		return valueOr(s.daemon, daemonSightings{}).text
	}
	return fmt.Sprintf("%q%s", s.outlived, valueOr(s.daemon, daemonSightings{}).text)
}

// outlives reports whether a Pod runs on a group from before the change, though the
// group's taints keep new pods out.
func (s sightings) outlives(g *nodeGroup) bool {
	return slices.ContainsFunc(s.outlived, func(p taintedPool) bool { return p.name == g.Name && p.taints == g.Taints.Keeper() })
}

// daemonOn reports whether a DaemonSet runs on a pool before the change, if its Pods show that.
func (s sightings) daemonOn(pool string) (runs, known bool) {
	runs, known = valueOr(s.daemon, daemonSightings{}).runs[pool]
	return runs, known
}

// admit returns w as its next pod will be. was is the same workload before the
// change, or nil if it is new. What admission adds is measured on was, since the
// running Pods know nothing of an edit.
func (e *evidence) admit(w, was *Workload) Workload {
	if w.spec == nil {
		return *w
	}
	out, seen := *w, sightings{}
	if was = cmp.Or(was, w); was.spec != nil && was.spec.running.fleet != nil {
		f := was.spec.running.fleet
		if was.spec.runtimeClass == w.spec.runtimeClass { // what a class that is not given adds looks the same
			f.added.addTo(&out, f.manager)
		}
		seen = e.sightingsOf(was, f)
	}
	if os := w.spec.running.os; os != "" {
		requireOS(&out.Pod, os)
	}
	if seen.outlived != nil || seen.daemon != nil {
		s := *w.spec
		s.running.sightings, out.spec = seen, &s
	}
	return out
}

// addTo changes no memory that w shares.
func (a *additions) addTo(w *Workload, m manager) {
	if len(a.selector) > 0 {
		selector := maps.Clone(a.selector)
		maps.Copy(selector, w.Pod.NodeSelector)
		w.Pod.NodeSelector = selector
	}
	// The DaemonSet controller chooses nodes by the template, before admission.
	if len(a.tolerations) > 0 && m != byDaemonSet {
		w.Pod.Tolerations = slices.Concat(w.Pod.Tolerations, a.tolerations)
	}
}

// requireOS keeps a pod off the nodes whose kubelet would refuse it.
func requireOS(p *placement.Pod, os string) {
	switch stated, found := p.NodeSelector[corev1.LabelOSStable]; {
	case !found:
		selector := map[string]string{corev1.LabelOSStable: os}
		maps.Copy(selector, p.NodeSelector)
		p.NodeSelector = selector
	case stated != os: // no node will do, whatever else it asks
		p.Affinity.Node.Required = []placement.Term{{MatchExpressions: placement.Requirements{oneOf(corev1.LabelOSStable, os)}}}
	}
}

func (e *evidence) sightingsOf(w *Workload, f *fleet) (s sightings) {
	if len(f.pods) == 0 {
		return s
	}
	tolerations := w.Pod.Tolerations
	if len(f.added.tolerations) > 0 && f.manager != byDaemonSet {
		tolerations = slices.Concat(tolerations, f.added.tolerations)
	}
	admits := func(p *Pool) bool { return !slices.ContainsFunc(tolerations.Untolerated(p.Taints), blocks) }
	for _, pod := range f.podsOf(w) {
		pools, _ := e.poolsOf(pod.node, f)
		if _, one := nameOf(pools); !one || slices.ContainsFunc(pools, admits) {
			continue
		}
		for _, p := range pools {
			s.outlived = append(s.outlived, taintedPool{p.Name, p.Taints.Keeper()})
		}
	}
	slices.SortFunc(s.outlived, func(a, b taintedPool) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.taints, b.taints))
	})
	s.outlived = slices.Compact(s.outlived)
	if f.manager == byDaemonSet {
		if e.daemons[f] == nil {
			e.daemons[f] = e.daemonSightingsOf(f)
		}
		s.daemon = e.daemons[f]
	}
	return s
}

// daemonSightingsOf takes a DaemonSet to be absent from a pool that has nodes and
// none of its Pods, provided that each Pod's place is known.
func (e *evidence) daemonSightingsOf(f *fleet) *daemonSightings {
	runs, allFound := map[string]bool{}, true
	for _, pod := range f.pods {
		pools, found := e.poolsOf(pod.node, f)
		name, one := nameOf(pools)
		if one {
			runs[name] = true
		}
		allFound = allFound && found && (one || pools == nil)
	}
	if allFound {
		withNodes := slices.Collect(maps.Keys(e.named))
		for node := range f.nodes {
			pools, _ := e.poolsOf(node, f)
			if name, one := nameOf(pools); one {
				withNodes = append(withNodes, name)
			}
		}
		for _, name := range order.Set(withNodes) {
			if !runs[name] {
				runs[name] = false
			}
		}
	}
	return &daemonSightings{runs, fmt.Sprintf("%#v", runs)}
}
