package changes

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
)

// Simulate is the slow, obvious way to do what package impact does: it places one
// pod at a time on real nodes, each workload as if it were alone with the DaemonSets. It must agree with
// the recorded and the live scheduler.
func (c *Change) Simulate(pools []Pool) map[string]Ran { return c.simulate(pools, false) }

// SimulateTogether is Simulate where each workload gets what the earlier ones leave.
func (c *Change) SimulateTogether(pools []Pool) map[string]Ran { return c.simulate(pools, true) }

type allotment struct {
	node     string
	resource corev1.ResourceName
}

func (c *Change) simulate(pools []Pool, together bool) map[string]Ran {
	nodes, all, used := Nodes("node", pools), map[string]Ran{}, map[allotment]int64{}
	run := func(s *subject, used map[allotment]int64) Ran {
		p := placer{subject: s, nodes: nodes, used: used, pod: placement.PodFromCoreV1(&corev1.Pod{Spec: s.Spec.Template.Spec})}
		return p.run()
	}
	for _, s := range c.subjects() {
		if s.Kind == "DaemonSet" {
			if all[s.Name] = run(s, used); !together {
				all[s.Name] = run(s, map[allotment]int64{})
			}
		}
	}
	for _, s := range c.subjects() {
		switch {
		case s.Kind == "DaemonSet":
		case together:
			all[s.Name] = run(s, used)
		default:
			all[s.Name] = run(s, maps.Clone(used))
		}
	}
	return all
}

type placer struct {
	*subject
	pod    placement.Pod
	nodes  []corev1.Node
	used   map[allotment]int64 // in thousandths
	placed []corev1.Node       // the node of each replica so far
}

func (p *placer) run() (ran Ran) {
	if p.Kind == "DaemonSet" {
		p.pod.Tolerations = append(p.pod.Tolerations, placement.Toleration{Key: corev1.TaintNodeUnschedulable, Operator: placement.OpExists})
		for _, n := range p.nodes {
			if !p.accepts(n) {
				continue
			}
			if p.take(n); !slices.Contains(ran.Pools, n.Labels[PoolLabel]) {
				ran.Pools = append(ran.Pools, n.Labels[PoolLabel])
			}
		}
		return ran
	}
	// A replica that a spread holds back gets another try once others are placed.
	done := map[int]bool{}
	for try := range p.Spec.Replicas * p.Spec.Replicas {
		i := try % p.Spec.Replicas
		for _, n := range p.nodes {
			if !done[i] && (p.volumeZones == nil || p.volumeZones[i] == n.Labels[zone]) && p.accepts(n) {
				p.placed, done[i] = append(p.placed, n), true
				p.take(n)
			}
		}
	}
	if p.Kind == "Deployment" {
		return Ran{Bound: len(done)}
	}
	for _, i := range slices.Sorted(maps.Keys(done)) {
		ran.Ordinals = append(ran.Ordinals, strconv.Itoa(i))
	}
	return ran
}

func (p *placer) take(n corev1.Node) {
	for name, q := range p.limits() {
		p.used[allotment{n.Name, name}] += q.MilliValue()
	}
}

func (p *placer) limits() corev1.ResourceList {
	return p.Spec.Template.Spec.Containers[0].Resources.Limits
}

func (p *placer) accepts(n corev1.Node) bool {
	if !p.pod.Fits(placement.NodeFromCoreV1(&n)) {
		return false
	}
	for name, q := range p.limits() {
		if offered := n.Status.Allocatable[name]; p.used[allotment{n.Name, name}]+q.MilliValue() > offered.MilliValue() {
			return false
		}
	}
	for _, key := range p.apartKeys() {
		if value, labelled := n.Labels[key]; labelled && p.podsIn(key, value) > 0 {
			return false
		}
	}
	for _, c := range p.spreads() {
		if value, labelled := n.Labels[c.TopologyKey]; !labelled || p.podsIn(c.TopologyKey, value)+1-p.least(c) > int(c.MaxSkew) {
			return false
		}
	}
	return true
}

func (p *placer) podsIn(key, value string) (pods int) {
	for _, n := range p.placed {
		if has, labelled := n.Labels[key]; labelled && has == value {
			pods++
		}
	}
	return pods
}

// least returns the fewest pods in any domain that the spread counts.
func (p *placer) least(c corev1.TopologySpreadConstraint) int {
	counts := map[string]int{}
	for _, n := range p.nodes {
		var seen placement.Node
		pod := placement.Pod{Tolerations: p.pod.Tolerations}
		if c.NodeAffinityPolicy == nil || *c.NodeAffinityPolicy == corev1.NodeInclusionPolicyHonor {
			pod, seen.Labels = p.pod, n.Labels
		}
		if c.NodeTaintsPolicy != nil && *c.NodeTaintsPolicy == corev1.NodeInclusionPolicyHonor {
			seen.Taints = placement.TaintsFromCoreV1(n.Spec.Taints)
		}
		if value, labelled := n.Labels[c.TopologyKey]; labelled && pod.Fits(seen) {
			counts[value] = p.podsIn(c.TopologyKey, value)
		}
	}
	if len(counts) == 0 || c.MinDomains != nil && len(counts) < int(*c.MinDomains) {
		return 0
	}
	return slices.Min(slices.Collect(maps.Values(counts)))
}
