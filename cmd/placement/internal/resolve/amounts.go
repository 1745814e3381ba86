package resolve

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
)

// machines holds the most that a node of each instance type was seen to offer, by the
// type in lower case.
type machines map[string]corev1.ResourceList

func machinesOf(ns nodes) machines {
	m := machines{}
	for _, n := range ns {
		if instanceType := strings.ToLower(n.Labels[corev1.LabelInstanceTypeStable]); instanceType != "" && len(n.Status.Allocatable) > 0 {
			m[instanceType] = larger(m[instanceType], n.Status.Allocatable)
		}
	}
	return m
}

func (m machines) of(instanceType string) corev1.ResourceList {
	return m[strings.ToLower(instanceType)]
}

// larger raises each amount of most to that of other, and returns most.
func larger(most, other corev1.ResourceList) corev1.ResourceList {
	if most == nil {
		most = corev1.ResourceList{}
	}
	for name, amount := range other {
		if old, listed := most[name]; !listed || amount.Cmp(old) > 0 {
			most[name] = amount
		}
	}
	return most
}

func isHugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

// hugePages returns 0 of each size of page that some machine has.
func (m machines) hugePages() corev1.ResourceList {
	none := corev1.ResourceList{}
	for _, offered := range m {
		for name, amount := range offered {
			if isHugePages(name) && amount.Sign() > 0 {
				none[name] = resource.Quantity{}
			}
		}
	}
	return none
}

func isBasic(name corev1.ResourceName) bool {
	return !strings.Contains(string(name), "/") && !isHugePages(name)
}

// offersOf returns an offer for each type of machine in g, with no bounds if its platform gave none.
func offersOf(g *declared.Group) []declared.Offer {
	offers := g.Offers
	if offers == nil {
		for _, instanceType := range g.Values(corev1.LabelInstanceTypeStable) {
			offers = append(offers, declared.Offer{Type: instanceType})
		}
	}
	return offers
}

// fillAmounts gives a group what its largest node offers, of each resource for which
// that is known of every type that it can make. An amount that the change states wins.
func (p *pool) fillAmounts(s *side, g *declared.Group, seen machines) {
	if g.Complete || g.Machines != nil {
		return
	}
	own := machinesOf(p.nodes)
	var least, most corev1.ResourceList
	var offers []declared.Offer
	for _, bounds := range offersOf(g) {
		o := p.refined(s, g, bounds, own, seen)
		if len(o.Most) == 0 {
			return
		}
		least, most, offers = larger(least, o.Least), larger(most, o.Most), append(offers, o)
	}
	for name, amount := range most {
		// A machine that does not list an accelerator has none, unless it may be shared out.
		lacking := slices.ContainsFunc(offers, func(o declared.Offer) bool { _, listed := o.Most[name]; return !listed })
		if _, isStated := g.Allocatable[name]; isStated || lacking && !cloud.IsAccelerator(string(name)) {
			continue
		}
		g.Allocatable = larger(g.Allocatable, corev1.ResourceList{name: amount})
		if low := least[name]; low.Cmp(amount) < 0 {
			g.MinAllocatable = larger(g.MinAllocatable, corev1.ResourceList{name: low})
		}
	}
}

// refined narrows a type's bounds to what a given node of it has.
func (p *pool) refined(s *side, g *declared.Group, bounds declared.Offer, own, seen machines) declared.Offer {
	o := declared.Offer{Type: bounds.Type, Least: larger(nil, bounds.Least), Most: larger(nil, bounds.Most)}
	exactly := func(name corev1.ResourceName, amount resource.Quantity) { o.Least[name], o.Most[name] = amount, amount }
	p.uncountRaised(o, own)
	if most, counted := o.Most[gpu]; counted && p.hasInstalledDriver(own) {
		o.Least[gpu] = most
	}
	running := own.of(o.Type)
	if running == nil {
		// Another pool's node may have other settings, so it counts only if these allow what it has.
		for name, amount := range seen.of(o.Type) {
			high, bounded := o.Most[name]
			isHardware := name == corev1.ResourceCPU || name == corev1.ResourceMemory || cloud.IsAccelerator(string(name)) && g.Resources == nil && !amount.IsZero()
			if isHardware && (!bounded && bounds.Most == nil || bounded && amount.Cmp(bounds.Least[name]) >= 0 && amount.Cmp(high) <= 0) {
				exactly(name, amount)
			}
		}
		return o
	}
	sameMachine := s == p.before || p.keepsMachine
	for name, amount := range larger(seen.hugePages(), running) {
		switch {
		case isBasic(name):
			if !amount.IsZero() && (s == p.before || !p.bearsOn(name, bounds)) {
				exactly(name, amount)
			}
		case isHugePages(name):
			if _, inUse := seen.hugePages()[name]; inUse && sameMachine && (s == p.before || !p.bearsOn(corev1.ResourceMemory, bounds)) {
				exactly(name, amount)
			}
		case s == p.after && !p.recalled && bounds.Least.Name(name, "").IsZero() && !bounds.Most.Name(name, "").IsZero() && p.bearsOn(name, bounds): // it may lose its driver
		case !amount.IsZero() && (sameMachine && slices.Contains(g.Resources, string(name)) || cloud.IsAccelerator(string(name)) && g.Resources == nil):
			exactly(name, amount)
		}
	}
	return o
}

const gpu = "nvidia.com/gpu"

// hasInstalledDriver reports whether the pool's nodes offer GPUs though their image has no
// driver. Something in the cluster installs it, and will on the next nodes too.
func (p *pool) hasInstalledDriver(own machines) bool {
	return slices.ContainsFunc(p.before.groups(), func(g declared.Group) bool {
		return slices.ContainsFunc(g.Offers, func(o declared.Offer) bool {
			least, counted := o.Least[gpu]
			offered := own.of(o.Type)[gpu]
			return counted && least.IsZero() && !offered.IsZero()
		})
	})
}

// uncountRaised leaves out the accelerators and pods of which the pool's nodes offer more
// than the tables allow. A plugin of the cluster does that, and will on another machine too.
func (p *pool) uncountRaised(o declared.Offer, own machines) {
	for _, g := range p.before.groups() {
		for _, old := range g.Offers {
			for name, count := range old.Most {
				offered, mayBeRaised := own.of(old.Type)[name], name == corev1.ResourcePods || !isBasic(name)
				if mayBeRaised && offered.Cmp(count) > 0 && !o.Most.Name(name, "").IsZero() {
					delete(o.Least, name)
					delete(o.Most, name)
				}
			}
		}
	}
}

// bearsOn reports whether the change may alter how much of a resource a type of machine offers.
func (p *pool) bearsOn(name corev1.ResourceName, now declared.Offer) bool {
	if p.recalled {
		return false
	}
	var was declared.Offer
	for _, g := range p.before.Groups {
		if i := slices.IndexFunc(g.Offers, func(o declared.Offer) bool { return strings.EqualFold(o.Type, now.Type) }); i >= 0 {
			was = g.Offers[i]
		}
	}
	only := func(list corev1.ResourceList) map[corev1.ResourceName]int64 {
		if amount, listed := list[name]; listed {
			return map[corev1.ResourceName]int64{name: amount.MilliValue()}
		}
		return nil
	}
	if !maps.Equal(only(was.Most), only(now.Most)) || !maps.Equal(only(was.Least), only(now.Least)) {
		return true
	}
	// Settings that the bounds do not show may change these two.
	_, bounded := now.Most[name]
	return !bounded && name != corev1.ResourceCPU && name != corev1.ResourceMemory && p.replacesNodes() || !p.sameUserData && bounded
}
