// Package resolve turns declared pools, the machine tables and the running Nodes
// into the pools that package impact takes. It is a pure function, in these steps:
//
//   - side.go asks each platform what it makes of a pool, and leaves out what it refuses;
//   - nodes.go, zones.go and amounts.go fill in what the cluster's Nodes show;
//   - groups.go turns each pool into impact.Pool values, and others.go the remaining Nodes;
//   - summary.go, unchecked.go and secrets.go say what a report may print.
package resolve

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/impact"
)

// A Cluster is what is known besides the declared pools.
type Cluster struct {
	Nodes     []*corev1.Node
	Workloads []impact.Workload // of both sides
	Alone     bool              // there is no change, so every pool that is declared is checked for problems
}

// Sides holds the pools before and after the change.
type Sides struct {
	Before []impact.Pool `json:"before"`
	After  []impact.Pool `json:"after"`
}

// Resolved is all that is known of the pools. Only Sides holds anything secret.
type Resolved struct {
	Sides      Sides // for impact.Compare; no pool's name in it is secret
	Shown      Sides // for "placement pools"
	Changes    []Change
	Problems   []string
	NotChecked []string
	Secrets    Secrets
}

// An Action is what a change does to a pool.
type Action string

// The actions.
const (
	Created  Action = "created"
	Deleted  Action = "deleted"
	Emptied  Action = "emptied" // it is scaled to 0
	Replaced Action = "replaced"
	Rebuilt  Action = "rebuilt" // it stays, and its nodes are replaced
	Updated  Action = "updated"
)

// A Change sums up what happens to one pool.
type Change struct {
	Pool     string   `json:"pool"`
	Action   Action   `json:"action"`
	Source   string   `json:"source"`
	Settings []string `json:"settings,omitempty"` // such as "priority Regular -> Spot"
	Details  []string `json:"details,omitempty"`  // each starts with +, - or ~

	Line    int  `json:"-"`
	Closes  bool `json:"-"` // it is emptied only of the nodes that it could make, and keeps those that run
	Shrinks bool `json:"-"` // it stays, with fewer nodes
}

// Pools works out the pools.
func Pools(set declared.Set, c Cluster) Resolved {
	n := needsOf(c, set.Pairs)
	var pools []*pool
	for _, pair := range set.Pairs {
		pools = append(pools, newPool(pair, n, c.Alone))
	}
	others := assignNodes(pools, c.Nodes)
	taken, seen := names{}, machinesOf(c.Nodes)
	for _, p := range pools {
		p.name = taken.of(p)
		p.fillFromNodes(n)
	}
	fillZones(pools)
	for _, p := range pools {
		p.finish(n, seen)
	}
	outside, uncheckedOutside := otherNodes(others, taken)

	r := Resolved{Secrets: secretsOf(pools), Shown: Sides{[]impact.Pool{}, []impact.Pool{}}}
	for _, p := range pools {
		r.Sides.add(plain(p.before.groups()), plain(p.after.groups()))
		r.Shown.add(r.Secrets.groups(p.before.groups()), r.Secrets.groups(p.after.groups()))
	}
	r.Sides.add(plain(outside), unnamed(plain(outside)))
	r.Shown.add(r.Secrets.groups(outside), unnamed(r.Secrets.groups(outside)))

	slices.SortFunc(pools, func(a, b *pool) int { return strings.Compare(a.name, b.name) })
	for _, p := range pools {
		if change, matters := p.summary(r.Secrets); matters {
			r.Changes = append(r.Changes, change)
		}
		for _, problem := range p.problems {
			r.Problems = append(r.Problems, r.Secrets.problem(p.name, problem))
		}
	}
	r.NotChecked = slices.Concat(uncheckedSizes(pools, r.Secrets), uncheckedNodes(pools, c.Nodes, others), uncheckedOutside,
		uncheckedImages(pools, outside, c, r.Secrets), uncheckedPools(pools, r.Secrets), set.NotChecked)
	return r
}

func (s *Sides) add(before, after []impact.Pool) {
	s.Before, s.After = append(s.Before, before...), append(s.After, after...)
}

func plain(groups []declared.Group) (pools []impact.Pool) {
	for _, g := range groups {
		pools = append(pools, g.Pool)
	}
	return pools
}

// unnamed takes the names of the running nodes out of pools, as the side after has them.
func unnamed(pools []impact.Pool) []impact.Pool {
	for i := range pools {
		pools[i].Nodes = nil
	}
	return pools
}
