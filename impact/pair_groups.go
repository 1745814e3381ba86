package impact

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/stated"
	"github.com/placement/placement/internal/valueset"
	"github.com/placement/placement/internal/wellknown"
)

// A nodeGroup is one valid Pool value on one side of a change.
type nodeGroup struct {
	Pool
	identity  string
	allLabels string // equal for groups that say the same of their labels
	location  string // and for those that say the same of where they are
	varying   map[string]*varyingLabel
	size      *nodeSize
	menu      *menu // nil unless it has Machines
	share     share
	limits    []poolLimit // of its pool

	isBefore      bool
	hasNewNodes   bool // it is Replaced, and on the side where that counts
	keepsUnknowns bool // and likewise for SameUnknowns

	index       int // among the groups of its side
	pool        *poolChange
	counterpart *nodeGroup       // the same nodes on the other side, if we can tell
	difference  difference       // from this group to its counterpart
	brought     placement.Taints // after the change: the taints that are new

	whole  *nodeGroup // itself, unless split made it
	splits map[string][]place
}

// A varyingLabel is what a group's Requirements say of one key.
type varyingLabel struct {
	values *valueset.Set
	listed []string // all its values, if it has an In
}

func newNodeGroup(p Pool, machines *catalog) *nodeGroup {
	p = withStableKeys(p)
	g := &nodeGroup{Pool: p, varying: map[string]*varyingLabel{}, size: sizeOf(p.Allocatable, p.MinAllocatable), splits: map[string][]place{}}
	g.whole, g.size.machine = g, p.Labels[corev1.LabelInstanceTypeStable]
	delete(g.Labels, hostname)
	g.Requirements = those(p.Requirements, func(r placement.Requirement) bool {
		_, fixed := p.Labels[r.Key]
		return !fixed && r.Key != hostname
	})
	g.menu = machines.menuOf(p.Machines)
	g.identity = g.Pool.identity() + g.menu.text()
	for key, rs := range groupBy(g.Requirements, keyOf) {
		values := valuesOf(rs)
		g.varying[key] = &varyingLabel{values, values.Listed()}
	}
	g.allLabels, g.location = g.Labels.Keeper()+";"+g.Requirements.Keeper(), g.labelsText(wellknown.IsLocation)
	return g
}

// nodes returns the most nodes that g can have.
func (g *nodeGroup) nodes() int64 {
	if g.MaxNodes == 0 {
		return unlimited
	}
	return min(int64(g.MaxNodes), unlimited)
}

// keys returns the labels that g states, sorted.
func (g *nodeGroup) keys() []string { return stated.Keys(g.Labels, g.Requirements) }

func (g *nodeGroup) states(key string) bool {
	_, fixed := g.Labels[key]
	return fixed || g.varying[key] != nil
}

// stated returns what g says of a label, or nil.
func (g *nodeGroup) stated(key string) placement.Requirements {
	return stated.Of(g.Labels, g.Requirements, g.keyFor(key))
}

// labelsText is equal for groups that say the same of the chosen labels.
func (g *nodeGroup) labelsText(chosen func(key string) bool) string {
	var rs placement.Requirements
	for _, key := range those(g.keys(), chosen) {
		rs = append(rs, g.stated(key)...)
	}
	return rs.Keeper()
}

// knows reports whether g says, or implies by its silence, what a label can be.
// A storage driver fills in the keys of its volumes, whatever their domain.
func (g *nodeGroup) knows(key string, ofVolume bool) bool {
	return g.states(key) || key != hostname && !g.leavesOpen(key) && !g.menu.describes(key) &&
		(g.Complete || !wellknown.IsFilledIn(key) && !(ofVolume && strings.Contains(key, "/")) || wellknown.IsNVIDIA(key) && g.lacksNVIDIA())
}

// lacksNVIDIA reports whether g certainly has none of NVIDIA's devices.
func (g *nodeGroup) lacksNVIDIA() bool {
	return g.knowsResources() && !slices.ContainsFunc(g.Resources, func(name string) bool { return strings.HasPrefix(name, "nvidia.com/") })
}

// leavesOpen reports whether a label is among g's UnknownLabels.
func (g *nodeGroup) leavesOpen(key string) bool {
	return (slices.Contains(g.UnknownLabels, key) || slices.Contains(g.UnknownLabels, everyKey)) && !g.states(key)
}

// canMake reports whether some node of g has one of the values for a key that g
// knows. Keys are independent, so combinations are never needed.
func (g *nodeGroup) canMake(key string, values *valueset.Set) bool {
	if value, fixed := g.Labels[key]; fixed || g.varying[key] == nil {
		return values.Admits(value, fixed)
	}
	return g.varying[key].values.Meets(values)
}

var anyValue = valuesOf(placement.Requirements{exists("")})

// lacks reports whether no node of g has a label.
func (g *nodeGroup) lacks(key string) bool {
	key = g.keyFor(key)
	return g.knows(key, false) && !g.canMake(key, anyValue)
}
