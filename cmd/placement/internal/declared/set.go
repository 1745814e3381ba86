// Package declared describes node pools as their owners declare them, whichever
// cloud runs a pool and whichever file holds it. Nothing changes a value of this
// package once its maker has returned it.
package declared

import "cmp"

// A Set holds a cluster's pools, each paired across the change.
type Set struct {
	Pairs      []Pair
	NotChecked []string
}

// A Pair is one pool before a change and after it. It is nil on a side where it
// does not exist.
type Pair struct {
	Before, After *Pool
	Replaced      bool // it is deleted and created again
}

// Latest returns the pool after the change, or before it if it is deleted.
func (p Pair) Latest() *Pool { return cmp.Or(p.After, p.Before) }
