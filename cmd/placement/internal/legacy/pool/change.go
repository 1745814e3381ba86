package pool

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/internal/order"
)

// A Change is one pool before and after. It is nil on a side where it does not
// exist, and a pool that stays as it is has both.
type Change struct {
	Before, After *Pool
	Replaced      bool // it is deleted and created again
}

// Latest returns the pool after the change, or before it if it is deleted.
func (c Change) Latest() *Pool { return cmp.Or(c.After, c.Before) }

// NewNodes reports whether the pool stays, and its nodes are replaced.
func (c Change) NewNodes() bool {
	return c.Before != nil && c.After != nil && (c.Replaced || c.Before.Template != c.After.Template || narrows(c.Before, c.After))
}

// narrows reports whether a pool that makes nodes to order could have made one
// that it no longer allows, and would therefore replace.
func narrows(before, after *Pool) bool {
	if !after.Kind.ToOrder || len(before.Groups) == 0 || len(after.Groups) == 0 {
		return false
	}
	overlap, err := before.Groups[0].Requirements.NodeAffinity().Overlap(after.Groups[0].Requirements.NodeAffinity())
	return err != nil || overlap.OnlyFirst != nil
}

// Alters reports whether the change does anything to the pool.
func (c Change) Alters() bool {
	b, a := c.Before, c.After
	return b == nil || a == nil || c.NewNodes() || !b.Labels.Equal(a.Labels) || !b.Taints.Equal(a.Taints) ||
		!slices.Equal(b.Added, a.Added) || !slices.Equal(b.Settings, a.Settings) ||
		!reflect.DeepEqual(b.Groups, a.Groups) || !reflect.DeepEqual(b.Problems, a.Problems)
}

// A Set is what one input says of pools.
type Set struct {
	Changes    []Change
	NotChecked []string

	// The node classes of Karpenter, before the change and after it.
	ClassesBefore, ClassesAfter []NodeClass
}

// A NodeClass decides the OS of a NodePool's nodes.
type NodeClass struct {
	Name string // as "Kind/name"
	OS   string // empty if it does not say
	Spec string // any text that changes with its spec
}

// An ID tells a pool from the others of its cluster.
type ID struct{ NameLabel, Name string }

// ID returns the pool's ID.
func (p *Pool) ID() ID { return ID{p.Kind.NameLabel, p.Name} }

// PairByName joins each pool that is only deleted to one that is only created
// under the same name.
func PairByName(changes []Change, replaced bool) (paired []Change) {
	deleted := map[ID]int{}
	for _, c := range changes {
		if c.Before != nil {
			if paired = append(paired, c); c.After == nil {
				deleted[c.Before.ID()] = len(paired) - 1
			}
		}
	}
	for _, c := range changes {
		if c.Before != nil || c.After == nil {
			continue
		}
		if i, found := deleted[c.After.ID()]; found {
			paired[i].After, paired[i].Replaced = c.After, replaced
			delete(deleted, c.After.ID())
		} else {
			paired = append(paired, c)
		}
	}
	return paired
}

// KeepCluster leaves in the sets only the pools of one cluster, and those whose
// cluster is not said. If the sets have only one cluster, the name may be empty.
func KeepCluster(name string, sets ...*Set) error {
	locations := map[string][]string{}
	for _, s := range sets {
		for _, c := range s.Changes {
			for _, p := range []*Pool{c.Before, c.After} {
				if p != nil && p.Cluster != "" && !slices.Contains(locations[p.Cluster], p.Location) {
					locations[p.Cluster] = append(locations[p.Cluster], p.Location)
				}
			}
		}
	}
	var choices []string
	for _, cluster := range slices.Sorted(maps.Keys(locations)) {
		known := slices.DeleteFunc(order.Set(locations[cluster]), func(l string) bool { return l == "" })
		if len(known) < 2 {
			choices = append(choices, cluster)
			continue
		}
		for _, location := range known {
			choices = append(choices, location+"/"+cluster)
		}
	}
	switch {
	case len(choices) == 0 || name == "" && len(choices) == 1:
		return nil
	case name == "":
		return fmt.Errorf("the change has pools of the clusters %s; pick one with --cluster", words.List(choices))
	case !slices.Contains(choices, name):
		return fmt.Errorf("--cluster: the change has no cluster %q; it has %s", name, words.List(choices))
	}
	for _, s := range sets {
		s.keep(name, len(choices) > 1)
	}
	return nil
}

func (s *Set) keep(cluster string, several bool) {
	location, name := path.Split(cluster)
	location = strings.TrimSuffix(location, "/")
	within := func(p *Pool) *Pool {
		if p == nil || p.Cluster == "" || p.Cluster == name && (location == "" || p.Location == "" || p.Location == location) {
			return p
		}
		return nil
	}
	var kept []Change
	for _, c := range s.Changes {
		if c.Before, c.After = within(c.Before), within(c.After); c.Latest() == nil {
			continue
		}
		if p := c.Latest(); several && p.Cluster == "" {
			p.NotChecked = append(p.NotChecked, "the change does not say which cluster it is in, so it is taken to be in "+cluster+".")
		}
		kept = append(kept, c)
	}
	s.Changes = kept
}
