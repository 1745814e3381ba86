package review

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement/cmd/placement/internal/legacy/cloud"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
)

// machines holds the most that a node of each instance type was seen to offer.
type machines map[string]corev1.ResourceList

func machinesOf(ns nodes) machines {
	m := machines{}
	for _, n := range ns {
		if instanceType := n.Labels[corev1.LabelInstanceTypeStable]; instanceType != "" && len(n.Status.Allocatable) > 0 {
			m[instanceType] = larger(m[instanceType], n.Status.Allocatable)
		}
	}
	return m
}

// largest returns the most that any of the types offers, or nil unless all were seen.
func (m machines) largest(types []string) (most corev1.ResourceList) {
	for _, instanceType := range types {
		if m[instanceType] == nil {
			return nil
		}
		most = larger(most, m[instanceType])
	}
	return most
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

// fillAmounts gives each group what its largest node offers, if every instance
// type that it can make was seen. An amount that the change states wins.
func (c *change) fillAmounts(seen machines) {
	own := machinesOf(c.nodes)
	for _, p := range c.sides() {
		p.Edit(func(g *impact.Pool) {
			types := pool.Values(*g, corev1.LabelInstanceTypeStable)
			offered, fromOwn := own.largest(types), true
			if offered == nil || p == c.After && !c.keepsMachine {
				offered, fromOwn = seen.largest(types), false
			}
			if offered == nil || g.Complete {
				return
			}
			maps.DeleteFunc(offered, func(name corev1.ResourceName, amount resource.Quantity) bool {
				switch {
				case name == corev1.ResourceCPU || name == corev1.ResourceMemory:
					return false
				case name == corev1.ResourcePods || name == corev1.ResourceEphemeralStorage: // these are settings of the pool
					return !fromOwn || p == c.After && c.replacesNodes()
				case cloud.IsAccelerator(string(name)) && g.Resources == nil: // it is built into the machine
					return amount.IsZero()
				}
				return !fromOwn || amount.IsZero() || !isHugePages(name) && !slices.Contains(g.Resources, string(name))
			})
			if fromOwn {
				offered = larger(seen.hugePages(), offered)
			}
			maps.Copy(offered, g.Allocatable)
			g.Allocatable = offered
		})
	}
}
