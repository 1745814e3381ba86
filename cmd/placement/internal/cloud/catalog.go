package cloud

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/stated"
	"github.com/placement/placement/internal/syntax"
	"github.com/placement/placement/internal/valueset"
	"github.com/placement/placement/internal/wellknown"
)

// A catalog is the machines that a pool can pick among, before its own requirements.
type catalog struct {
	Provider     machine.Provider
	Settings     machine.Settings
	Accelerators []string // the resources of that sort that workloads ask for
	Uncounted    string   // one that every machine has, in an amount that is not known
}

// A choice is a machine of a catalog. Its Type is nil if the tables lack it.
type choice struct {
	*impact.Machine
	Type *machine.Type
}

func newCatalog(p machine.Provider, s machine.Settings, n declared.Needs) catalog {
	requested := slices.Sorted(maps.Keys(n.Requested))
	return catalog{Provider: p, Settings: s, Accelerators: slices.DeleteFunc(requested, func(name string) bool { return !IsAccelerator(name) })}
}

// Most pools of a cluster share a catalog, which takes milliseconds to work out.
var catalogs, labelled, knownNames sync.Map

func remembered[T any](cache *sync.Map, key any, compute func() T) T {
	known, ok := cache.Load(key)
	if !ok {
		known, _ = cache.LoadOrStore(key, compute())
	}
	return known.(T)
}

// labelledMachines returns all that a provider launches, with no amounts, the largest first.
func labelledMachines(p machine.Provider) []choice {
	return remembered(&labelled, p, func() (all []choice) {
		for _, t := range p.Cloud().Types() {
			if p.Offers(t) {
				all = append(all, choice{withLabels(t.Name, p.Labels(t)), &t})
			}
		}
		slices.SortStableFunc(all, func(a, b choice) int { return cmp.Or(b.Type.CPUs-a.Type.CPUs, b.Type.MemoryMiB-a.Type.MemoryMiB) })
		return all
	})
}

func withLabels(name string, labels map[string]string) *impact.Machine {
	m := &impact.Machine{Name: name, Labels: labels}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if labels[key] == machine.Absent {
			m.Lacks = append(m.Lacks, key)
			delete(labels, key)
		}
	}
	return m
}

func (c catalog) machines() []choice {
	key, _ := json.Marshal(c) // it holds only plain values
	return remembered(&catalogs, string(key), func() (all []choice) {
		for _, m := range labelledMachines(c.Provider) {
			all = append(all, c.sized(m))
		}
		return all
	})
}

func (c catalog) sized(m choice) choice {
	sized, offer := *m.Machine, m.Type.Offer(c.Settings)
	vendor, _, _ := strings.Cut(m.Type.GPUResource(), "/")
	if m.Type.GPUs == machine.Unknown && m.Type.Cloud == machine.AWS { // a share of one
		offer.Least[gpu], offer.Most[gpu] = resource.Quantity{}, resource.MustParse("1")
	}
	for _, name := range c.Accelerators {
		// What else its own devices offer is up to their plugin.
		own := strings.HasPrefix(name, vendor+"/") || vendor == "" && m.Type.HasAccelerator() && !strings.HasSuffix(name, "/gpu")
		if _, listed := offer.Most[corev1.ResourceName(name)]; !listed && !own {
			offer.Most[corev1.ResourceName(name)] = resource.Quantity{}
		} else if !listed && strings.HasPrefix(name, "aws.amazon.com/neuron") { // it has some, and the tables do not say how many
			offer.Least[corev1.ResourceName(name)] = resource.MustParse("1")
		}
	}
	if _, listed := offer.Most[corev1.ResourceEphemeralStorage]; !listed && c.Settings.DiskGiB != machine.Unknown && !c.Settings.UnknownReserved {
		offer.Least[corev1.ResourceEphemeralStorage] = resource.Quantity{} // or this one would seem to hold what no other does
	}
	delete(offer.Most, corev1.ResourceName(c.Uncounted))
	delete(offer.Least, corev1.ResourceName(c.Uncounted))
	sized.Allocatable, sized.MinAllocatable = offer.Most, offer.Least
	return choice{&sized, m.Type}
}

// named returns a machine for each type or family among the values that the tables lack.
func (c catalog) named(values func(key string) []string) (more []choice) {
	for _, key := range c.Provider.NameKeys() {
		names := order.Set(values(key))
		if len(names) == 0 {
			continue
		}
		known := remembered(&knownNames, string(c.Provider)+key, func() map[string]bool {
			known := map[string]bool{}
			for _, m := range labelledMachines(c.Provider) {
				known[m.Labels[key]] = true
			}
			return known
		})
		for _, name := range names {
			switch t, ok := c.Provider.Cloud().Lookup(name); {
			case known[name] || !syntax.IsValue(name) || slices.ContainsFunc(more, func(m choice) bool { return m.Labels[key] == name }):
			case !ok:
				more = append(more, choice{Machine: withLabels(name, c.Provider.LabelsOfName(key, name))})
			case t.Name == name && key == corev1.LabelInstanceTypeStable && c.Provider.Offers(t): // a custom type
				more = append(more, c.sized(choice{withLabels(name, c.Provider.Labels(t)), &t}))
			}
		}
	}
	return more
}

// allowedBy returns the machines that may have the labels that g states.
func allowedBy(g declared.Group, machines []choice) (allowed []choice) {
	keys := slices.DeleteFunc(g.Keys(), func(key string) bool {
		return !wellknown.DescribesMachine(key) || key == capacityType || key == corev1.LabelOSStable // which no type decides
	})
	allowed = make([]choice, 0, len(machines))
	sets := make([]*valueset.Set, len(keys))
	for i, key := range keys {
		sets[i] = stated.Set(g.Stated(key))
	}
next:
	for _, m := range machines {
		for i, key := range keys {
			if value, has := m.Labels[key]; (has || slices.Contains(m.Lacks, key)) && !sets[i].Admits(value, has) {
				continue next
			}
		}
		allowed = append(allowed, m)
	}
	return allowed
}

// pick gives g the machines that its labels and a filter allow, and reports whether
// there is any. It returns the names that g lists and the tables lack.
func (c catalog) pick(g *declared.Group, n declared.Needs, fits func(machine.Type) bool) (unknown []string, ok bool) {
	picked := slices.DeleteFunc(allowedBy(*g, slices.Concat(c.machines(), c.named(g.Values))), func(m choice) bool {
		return m.Type != nil && !fits(*m.Type)
	})
	accelerated, architectures := false, map[string]bool{}
	for _, m := range picked {
		if m.Type == nil {
			unknown = append(unknown, m.Name)
		} else {
			accelerated, architectures[m.Type.Arch] = accelerated || m.Type.HasAccelerator(), true
		}
		g.Machines = append(g.Machines, m.Machine)
	}
	g.Allocatable, g.MinAllocatable = largest(slices.DeleteFunc(slices.Clone(g.Machines), func(m *impact.Machine) bool { return m.Allocatable == nil }))
	nothing := corev1.ResourceList{}
	for name := range g.Allocatable {
		nothing[name] = resource.Quantity{}
	}
	// A name that the tables lack may be of a larger machine, or of none: real pools list
	// families that do not exist. So a pod that only that could hold may not fit.
	for _, m := range picked {
		if m.Type == nil {
			m.MinAllocatable, g.Allocatable = nothing, nil
		}
	}

	// A workload may name a type that is newer than the tables. That may run it, and nothing larger than the others do.
	for _, m := range allowedBy(*g, c.named(func(key string) []string {
		return slices.DeleteFunc(slices.Clone(n.Labels[key]), func(name string) bool { return slices.Contains(g.Values(key), name) })
	})) {
		if m.Type == nil {
			m.MinAllocatable, m.Allocatable = nothing, maps.Clone(g.Allocatable)
		}
		if m.Type == nil || fits(*m.Type) {
			g.Machines = append(g.Machines, m.Machine)
		}
	}
	if len(picked) > 0 && unknown == nil {
		if !accelerated && c.Settings.GPUs == 0 && c.Uncounted == "" {
			g.Resources = []string{}
		}
		if !slices.Contains(g.UnknownLabels, corev1.LabelArchStable) {
			restrict(g, corev1.LabelArchStable, slices.Collect(maps.Keys(architectures))...)
		}
	}
	return unknown, len(g.Machines) > 0
}

// largest returns the most of each resource that every machine lists, and the greatest of their least.
func largest(machines []*impact.Machine) (most, least corev1.ResourceList) {
	if len(machines) == 0 {
		return nil, nil
	}
	most, least = corev1.ResourceList{}, corev1.ResourceList{}
next:
	for name := range machines[0].Allocatable {
		var high, low resource.Quantity
		for _, m := range machines {
			amount, listed := m.Allocatable[name]
			if !listed {
				continue next
			}
			if amount.Cmp(high) > 0 {
				high = amount
			}
			if amount = m.MinAllocatable[name]; amount.Cmp(low) > 0 {
				low = amount
			}
		}
		if !high.IsZero() {
			most[name], least[name] = high, low
		}
	}
	return most, least
}

// restrict says that a label has one of these values, within what g already says.
// It reports whether any is left.
func restrict(g *declared.Group, key string, values ...string) bool {
	allowed := stated.Set(g.Stated(key))
	values = slices.DeleteFunc(order.Set(values), func(v string) bool { return !allowed.Admits(v, true) })
	if len(values) == 0 {
		return false
	}
	g.Forget(key)
	g.Requirements = append(g.Requirements, stated.OneOf(key, values...))
	return true
}
