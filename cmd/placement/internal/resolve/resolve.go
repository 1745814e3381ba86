// Package resolve turns declared pools, the machine tables and the running Nodes
// into the pools that package impact takes. It is a pure function.
package resolve

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/impact"
)

// A Cluster is what is known besides the declared pools.
type Cluster struct {
	Nodes     []*corev1.Node
	Workloads []impact.Workload // of both sides
	Requested map[string]bool   // the resources that some workload asks for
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

// Secrets says what a report must not print. Keys are the stable ones.
type Secrets struct {
	Keys    map[string]bool // of labels and taints: neither the key nor its values
	Values  map[string]bool // by key: its values, wherever they come from
	Amounts map[string]bool // by pool: its size, limits and what its nodes offer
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
	Shrinks bool `json:"-"` // it stays, with fewer nodes
}

// Pools works out the pools.
func Pools(set declared.Set, c Cluster) Resolved { return Resolved{} }
