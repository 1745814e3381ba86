package cloud

import (
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
)

// Written holds the groups of a pool that was written by hand. No platform adds anything to them.
type Written []impact.Pool

// Kind implements declared.Spec.
func (Written) Kind() declared.Kind { return declared.Kind{} }

// Describe implements declared.Spec.
func (w Written) Describe(*declared.Pool, declared.Needs) (s declared.Shape) {
	for _, p := range w {
		g := declared.Group{Pool: p}
		s.Groups, s.Keys = append(s.Groups, g), order.Set(append(s.Keys, g.Keys()...))
	}
	return s
}
