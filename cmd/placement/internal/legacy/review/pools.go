// Package review joins a change of pools to the cluster, and asks package impact
// what the change breaks. [Describe] works out the pools in these steps:
//
//   - combine.go lays the plan and the files over the cluster's own pools;
//   - what a platform refuses is left out, as a problem;
//   - nodes.go and amounts.go fill in what the cluster's nodes show;
//   - groups.go turns each pool into impact.Pool values, and others.go the remaining nodes.
//
// [Pools.Review] then gives a [Result], with sensitive values hidden.
package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/legacy/cluster"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/platform"
)

// Inputs are the cluster and the change. A set that was not given is empty.
type Inputs struct {
	Cluster     *cluster.Cluster
	Plan, Files *pool.Set
	ClusterName string // picks one of the change's clusters
}

// Pools are all the pools of a cluster, before and after a change.
type Pools struct {
	understood   Sides
	reviewed     Sides // the same, fitted to the workloads
	suited       Sides // those, if the user data of the pools in sameUserData suits every workload
	sameUserData map[string]bool
	changes      []*change
	cluster      *cluster.Cluster
	secrets      secrets
	notChecked   []string
}

// Sides holds the groups of every pool.
type Sides struct {
	Before []impact.Pool `json:"before"`
	After  []impact.Pool `json:"after"`
}

func (s *Sides) add(before, after []impact.Pool) {
	s.Before, s.After = append(s.Before, before...), append(s.After, after...)
}

// A change is one pool, with what the steps have found out.
type change struct {
	pool.Change
	name          string // the same on both sides, and unique
	altered       bool
	problems      []pool.Problem
	nodes         nodes
	recalled      bool          // only its nodes show what it was before
	keepsMachine  bool          // it has nodes, and those after the change are like them
	before, after []impact.Pool // the result
}

func (c *change) sides() []*pool.Pool {
	return slices.DeleteFunc([]*pool.Pool{c.Before, c.After}, func(p *pool.Pool) bool { return p == nil })
}

func (c *change) replacesNodes() bool {
	return c.NewNodes() || c.After != nil && slices.ContainsFunc(c.After.Groups, func(g impact.Pool) bool { return g.Replaced })
}

// Describe works out the pools.
func Describe(in Inputs) (*Pools, error) {
	combined, err := combine(in)
	if err != nil {
		return nil, err
	}
	ps := &Pools{cluster: in.Cluster, sameUserData: map[string]bool{}}
	for _, c := range combined {
		ps.changes = append(ps.changes, validate(c))
	}
	others := assignNodes(ps.changes, in.Cluster.Nodes)
	names, seen, needs := names{}, machinesOf(in.Cluster.Nodes), needsOf(in.Cluster, ps.changes)
	for _, c := range ps.changes {
		if len(c.nodes) > 0 {
			if c.Before == nil {
				c.recallBefore()
			}
			c.fillFromNodes()
		}
		c.fillAmounts(seen)
		c.name = names.of(cmp.Or(c.Before, c.After))
		c.before, c.after = c.groups(c.Before, needs), c.groups(c.After, needs)
		ps.understood.add(c.before, c.after)
		before, after := c.forReview(needs)
		ps.reviewed.add(before, after)
		if was, now, ok := c.ifUserDataSuits(needs); ok {
			before, after, ps.sameUserData[c.name] = was, now, true
		}
		ps.suited.add(before, after)
	}
	outside := ps.addOtherNodes(others, names)
	slices.SortFunc(ps.changes, func(a, b *change) int { return strings.Compare(a.name, b.name) })
	ps.secrets = secretsOf(ps.changes)
	ps.notChecked = slices.Concat(ps.uncheckedNodes(others), outside, ps.uncheckedPools(), in.Plan.NotChecked, in.Files.NotChecked, in.Cluster.NotChecked)
	return ps, nil
}

// validate checks a pool that the change creates or alters. What exists already is
// only cleared of what no node could have.
func validate(pc pool.Change) *change {
	c := &change{Change: pc, altered: pc.Alters()}
	if c.After != nil && c.altered {
		c.problems = append(c.After.Validate(c.After.Rules), c.After.Problems...)
	}
	for _, p := range c.sides() {
		p.Validate(platform.Rules{})
	}
	return c
}

// names hands out a different name to each pool.
type names map[string]bool

func (taken names) of(p *pool.Pool) string {
	if p.Name == pool.Unknown && p.Prefix != "" && p.Prefix != pool.Unknown && !p.SecretName {
		return taken.claim(strings.TrimRight(p.Prefix, "-_"), "new")
	}
	if p.Name == pool.Unknown || p.Name == "" || p.SecretName {
		return taken.claim(p.Source, "")
	}
	return taken.claim(p.Name, strings.ToLower(p.Kind.Name))
}

func (taken names) claim(name, qualifier string) string {
	if taken[name] && qualifier != "" {
		name = qualifier + "/" + name
	}
	for base, n := name, 2; taken[name]; n++ {
		name = fmt.Sprint(base, "-", n)
	}
	taken[name] = true
	return name
}

func (ps *Pools) uncheckedNodes(others map[string][]corev1.Node) (lines []string) {
	var unmeasured, unsized []string
	measured := false
	for _, c := range ps.changes {
		if slices.ContainsFunc(c.after, func(g impact.Pool) bool { return g.Allocatable.Cpu().IsZero() || g.Allocatable.Memory().IsZero() }) {
			unmeasured = append(unmeasured, c.name)
		} else if len(c.after) > 0 {
			measured = true
		}
		if c.After != nil && c.After.SizeUnknown && c.altered {
			unsized = append(unsized, c.name)
		}
	}
	hasNodes := len(ps.cluster.Nodes) > 0
	switch {
	case !hasNodes && !measured:
		lines = append(lines, "CPU and memory. Give Nodes, or --live.")
	case unmeasured != nil:
		lines = append(lines, "CPU and memory on "+words.Pools(unmeasured)+": no Node was given for some of the instance types.")
	}
	if !hasNodes {
		lines = append(lines, "Other pools: with no Nodes, only those that the change's files declare were seen.")
	}
	strays := 0
	for _, ns := range others {
		strays += len(ns)
	}
	if strays > 0 && strays == len(ps.cluster.Nodes) && slices.ContainsFunc(ps.changes, func(c *change) bool { return len(c.before) > 0 }) {
		lines = append(lines, "The nodes of the pools in the change: no Node belongs to any of them. Are the Nodes from another cluster?")
	}
	if unsized != nil {
		lines = append(lines, "The size of "+words.Pools(unsized)+", which is not known as a number of nodes and is taken to have no limit.")
	}
	return lines
}

// uncheckedPools says what is unknown of the pools that change.
func (ps *Pools) uncheckedPools() (lines []string) {
	for _, c := range ps.changes {
		if c.After == nil {
			continue
		}
		notes := c.After.NotChecked
		if c.altered {
			notes = slices.Concat(c.unknowns(), notes)
		}
		for _, note := range notes {
			lines = append(lines, "Pool "+c.name+": "+note)
		}
	}
	return lines
}

func (c *change) unknowns() (notes []string) {
	p := c.After
	var pending []string
	for _, s := range p.Settings {
		if strings.Contains(s.Value, pool.Unknown) && s.Name != "name" && !strings.HasPrefix(s.Name, "launch_template") {
			pending = append(pending, s.Name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.Labels)) {
		if key == pool.Unknown {
			pending = append(pending, "its labels")
		} else if p.Labels[key] == pool.Unknown {
			pending = append(pending, "the label "+key)
		}
	}
	for _, t := range p.Taints {
		if t.Key == pool.Unknown {
			pending = append(pending, "its taints")
		} else if t.Value == pool.Unknown || t.Effect == pool.Unknown {
			pending = append(pending, "the taint "+t.Key)
		}
	}
	if pending = slices.Compact(pending); pending != nil {
		notes = append(notes, words.List(pending)+" will be known only after the apply.")
	}
	if p.Opaque != "" {
		notes = append(notes, "its launch template or user data may add labels and taints.")
	}
	if len(c.after) > 0 && slices.Contains(c.after[0].UnknownLabels, corev1.LabelTopologyZone) {
		notes = append(notes, "its zones may change, and the new ones are unknown.")
	}
	return notes
}
