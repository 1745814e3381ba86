package impact

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/syntax"
)

// A Pool is a group of like nodes: those that it has, or may create. Several
// values may share a name, such as one for each zone.
//
// Unless it is Complete, nil Resources are unknown, and so is a label that it
// does not state and that the kubelet or a platform fills in, such as
// kubernetes.io/arch or agentpool. Any other label is absent. Node names and
// hostnames are always unknown.
type Pool struct {
	// Name is the same before and after, even if the cloud's name changes. Only
	// a Complete pool may have none.
	Name string `json:"name" yaml:"name"`

	// Labels are on every node.
	Labels placement.Labels `json:"labels,omitempty" yaml:"labels,omitempty"`

	// Requirements describe the labels that vary, such as zones. The pool can
	// make every combination.
	Requirements placement.Requirements `json:"requirements,omitempty" yaml:"requirements,omitempty"`

	// Taints are on every node.
	Taints placement.Taints `json:"taints,omitempty" yaml:"taints,omitempty"`

	// Resources are the extended resources, such as nvidia.com/gpu. An empty list
	// that is not nil says that there are none. JSON and YAML keep the two apart.
	Resources []string `json:"resources" yaml:"resources"`

	// MaxNodes is the most nodes that this group can have, or 0 for no limit.
	MaxNodes int `json:"maxNodes,omitempty" yaml:"maxNodes,omitempty"`

	// Balanced says that it has exactly MaxNodes nodes, spread evenly over its zones.
	// Otherwise it can put all of them in whichever zone a workload needs.
	Balanced bool `json:"balanced,omitempty" yaml:"balanced,omitempty"`

	// Complete says that nothing is left unsaid, as with real nodes.
	Complete bool `json:"complete,omitempty" yaml:"complete,omitempty"`

	// Allocatable is what its largest node offers. A resource that is not listed
	// is not counted, but a Complete pool has none of the huge pages that it omits.
	// Resources still says whether an extended resource is there at all.
	Allocatable corev1.ResourceList `json:"allocatable,omitempty" yaml:"allocatable,omitempty"`

	// UnknownLabels are keys that may be absent or have any value, even on a
	// Complete pool. "*" is every key. A stated label is never unknown.
	//
	// What this and UnknownTaints leave open may differ across the change, unless
	// the Pool is the same on both sides or has SameUnknowns.
	UnknownLabels []string `json:"unknownLabels,omitempty" yaml:"unknownLabels,omitempty"`

	// UnknownTaints says that it may have taints besides those stated.
	UnknownTaints bool `json:"unknownTaints,omitempty" yaml:"unknownTaints,omitempty"`

	// Replaced says, after a change, that its nodes are new though it keeps its
	// name. It then evicts nothing, and has none of its old node names. The other
	// things that it leaves unstated are taken to stay the same.
	Replaced bool `json:"replaced,omitempty" yaml:"replaced,omitempty"`

	// SameUnknowns says, after a change, that what UnknownLabels and UnknownTaints
	// leave open is as it was, as with user data that cannot be read and does not change.
	SameUnknowns bool `json:"sameUnknowns,omitempty" yaml:"sameUnknowns,omitempty"`

	// MinAllocatable is the least that its largest node offers. A resource that is
	// not listed is as in Allocatable. Between the two, a pod's fit is unknown.
	MinAllocatable corev1.ResourceList `json:"minAllocatable,omitempty" yaml:"minAllocatable,omitempty"`

	// Limits are the most that all nodes of the pool have together, as in a NodePool.
	// Values that share a name share them.
	Limits corev1.ResourceList `json:"limits,omitempty" yaml:"limits,omitempty"`

	// Machines are the types that it picks among, if it makes each node to suit a pod.
	// A pod then fits only if one of them has both its labels and room for it. The
	// other fields describe all of them together, and only those are encoded.
	Machines []*Machine `json:"-" yaml:"-"`

	// Network is equal, unless it is empty, for pools that have the same zones, as those
	// in the same subnets do. It matters only where the zones are unknown, and is not encoded.
	Network string `json:"-" yaml:"-"`

	// Nodes are the names of the pool's running nodes, before a change. They show
	// which pool a given Pod runs on.
	Nodes []string `json:"nodes,omitempty" yaml:"nodes,omitempty"`

	// Drain says how its nodes are emptied: before a change if it is deleted or
	// shrinks, and after one if it is Replaced. Nil is the zero Drain.
	Drain *Drain `json:"drain,omitempty" yaml:"drain,omitempty"`
}

// everyKey stands, in UnknownLabels, for each key that is not stated.
const everyKey = "*"

// identity is equal for pools that say the same of their nodes.
func (p *Pool) identity() string {
	return p.shape() + fmt.Sprintf(" %s %s %s %q %t %t",
		amountsText(p.Allocatable), amountsText(p.MinAllocatable), amountsText(p.Limits), order.Set(p.UnknownLabels), p.UnknownTaints, p.Replaced)
}

// amountsText is equal for lists of the same amounts.
func amountsText(list corev1.ResourceList) string {
	var amounts []string
	for name, a := range amountsOf(list) {
		amounts = append(amounts, fmt.Sprint(name, "=", a))
	}
	return fmt.Sprintf("%q", order.Set(amounts))
}

// shape is equal for pools with the same labels, taints, extended resources and size.
func (p *Pool) shape() string {
	return fmt.Sprintf("%q %s;%s;%s;%q %t %d %t %t", p.Name, p.Labels.Keeper(), p.Requirements.Keeper(), p.Taints.Keeper(),
		order.Set(p.Resources), p.knowsResources(), p.MaxNodes, p.Balanced, p.Complete)
}

func (p *Pool) knowsResources() bool { return p.Complete || p.Resources != nil }

func poolProblems(side string, pools []Pool) (ps placement.Problems) {
	for i := range pools {
		ps = append(ps, placement.ProblemsOf(pools[i].problems().Err(), placement.Step{Field: side}, placement.Step{Index: i})...)
	}
	return append(ps, machineProblems(side, pools)...)
}

func (p *Pool) problems() (ps placement.Problems) {
	add := func(kind placement.Kind, value, detail string, path ...placement.Step) {
		ps = append(ps, placement.Problem{Path: path, Kind: kind, Value: value, Detail: detail})
	}
	field := func(name string) placement.Step { return placement.Step{Field: name} }
	if p.Name == "" && !p.Complete {
		add(placement.KindRequired, "", "a pool needs a name, to be found again after the change", field("name"))
	}
	ps = append(ps, placement.ProblemsOf(p.Labels.Validate(), field("labels"))...)
	invalid := placement.ProblemsOf(p.Requirements.Validate(), field("requirements"))
	ps = append(ps, invalid...)
	if len(invalid) == 0 {
		for _, dead := range placement.ProblemsOf(p.Requirements.NodeAffinity().Lint()) {
			add(dead.Kind, dead.Value, dead.Detail, field("requirements"))
		}
		for i, r := range p.Requirements {
			if value, fixed := p.Labels[r.Key]; fixed && !(placement.Requirements{r}).Matches(p.Labels) {
				add(placement.KindUnsatisfiable, r.String(), "the pool's label has the value "+syntax.Show(value), field("requirements"), placement.Step{Index: i})
			}
		}
	}
	ps = append(ps, placement.ProblemsOf(p.Taints.Validate(), field("taints"))...)
	for i, name := range p.Resources {
		if !isExtended(name) {
			add(placement.KindInvalid, name, "want the name of an extended resource, such as nvidia.com/gpu", field("resources"), placement.Step{Index: i})
		}
	}
	if p.MaxNodes < 0 {
		add(placement.KindInvalid, fmt.Sprint(p.MaxNodes), "want a number of nodes, or 0 for no limit", field("maxNodes"))
	}
	for i, list := range []corev1.ResourceList{p.Allocatable, p.MinAllocatable, p.Limits} {
		at := field([]string{"allocatable", "minAllocatable", "limits"}[i])
		for _, name := range slices.Sorted(maps.Keys(list)) {
			most, listed := p.Allocatable[name]
			switch q := list[name]; {
			case q.Sign() < 0:
				add(placement.KindInvalid, q.String(), "the amount of "+syntax.Word(string(name))+" is negative", at)
			case !p.Complete && !isNodeResource(string(name)): // a real node may list anything
				add(placement.KindInvalid, string(name), "want a resource such as cpu, memory, pods or nvidia.com/gpu", at)
			case at.Field == "minAllocatable" && listed && most.Sign() >= 0 && thousandths(q) > thousandths(most):
				add(placement.KindInvalid, q.String(), "the amount of "+syntax.Word(string(name))+" is more than in allocatable", at)
			}
		}
	}
	if p.Drain != nil && p.Drain.Seconds < 0 {
		add(placement.KindInvalid, fmt.Sprint(p.Drain.Seconds), "want a number of seconds, or 0", field("drain"), field("seconds"))
	}
	for i, key := range p.UnknownLabels {
		if key != everyKey && !syntax.IsKey(key) {
			add(placement.KindInvalid, key, `want the key of a label, or "*"`, field("unknownLabels"), placement.Step{Index: i})
		}
	}
	return ps
}
