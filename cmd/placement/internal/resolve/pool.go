package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

// A pool is one pool across the change, with what the steps have found out.
type pool struct {
	declared.Pair
	before, after *side // nil where it does not exist

	name     string // the same on both sides, unique and no secret
	altered  bool
	edits    []declared.Edit
	drifts   bool // its platform replaces its nodes, though no setting says so
	problems []declared.Problem

	driftsPartly bool     // and it may keep some
	drifted      []string // the running nodes that it does not keep

	nodes        nodes
	filled       map[string]bool // the labels that only those show
	recalled     bool            // only its nodes show what it was before
	keepsMachine bool            // it has nodes, and those after the change are like them
	sameUserData bool            // what cannot be read of its user data stays as it is
}

func newPool(pair declared.Pair, n needs, alone bool) *pool {
	p := &pool{Pair: pair, altered: pair.Replaced || !pair.Before.Same(pair.After)}
	describe := func(d *declared.Pool) declared.Shape { return d.Spec.Describe(d, n.Needs) }
	if !p.altered {
		shape := describe(pair.After)
		describe = func(*declared.Pool) declared.Shape { return shape }
	}
	p.before, _ = newSide(pair.Before, describe, false)
	p.after, p.problems = newSide(pair.After, describe, p.altered || alone && pair.Latest().Origin.File != object.Cluster)
	if pair.Before != nil && pair.Before.Undeletable != nil {
		p.problems = append(p.problems, *pair.Before.Undeletable)
	}
	if pair.Before != nil && pair.After != nil {
		p.edits = pair.After.Settings.EditsFrom(pair.Before.Settings)
		p.drifts = slices.ContainsFunc(p.after.Groups, func(g declared.Group) bool { return g.Replaced })
		p.sameUserData = p.before.Opaque.Same(p.after.Opaque) && (!p.after.Opaque.IsUnknown() || pair.Before.Placeholders == pair.After.Placeholders)
	}
	return p
}

func (p *pool) sides() []*side {
	return slices.DeleteFunc([]*side{p.before, p.after}, func(s *side) bool { return s == nil })
}

// changes reports whether a setting with one of some roles does.
func (p *pool) changes(roles declared.Role) bool {
	return slices.ContainsFunc(p.edits, func(e declared.Edit) bool { return e.Role&roles != 0 })
}

// replacesNodes reports whether the pool stays, and its nodes are new.
func (p *pool) replacesNodes() bool {
	return p.before != nil && p.after != nil && (p.Replaced || p.drifts || p.changes(declared.Rolls|declared.Recreates))
}

func (p *pool) shrinks() bool {
	was, now := mostNodes(p.before.groups()), mostNodes(p.after.groups())
	return now != noLimit && (was == noLimit || now < was)
}

const noLimit = -1

// mostNodes returns the most nodes that the groups can have, or noLimit.
func mostNodes(groups []declared.Group) (most int) {
	for _, g := range groups {
		if g.MaxNodes == 0 {
			return noLimit
		}
		most += g.MaxNodes
	}
	return most
}

func (p *pool) hasSecretName() bool {
	return slices.ContainsFunc(p.sides(), func(s *side) bool { return s.declared.Name.Secret || s.declared.Prefix.Secret })
}

// names hands out a different name to each pool.
type names map[string]bool

func (taken names) of(p *pool) string {
	first := p.sides()[0]
	switch d := first.declared; {
	case p.hasSecretName():
		return taken.claim(p.Latest().Origin.File, "")
	case d.Name.Has():
		return taken.claim(d.Name.Value, strings.ToLower(first.kind.Name))
	case d.Prefix.State == setting.Known:
		return taken.claim(strings.TrimRight(d.Prefix.Value, "-_"), "new")
	default:
		return taken.claim(d.Origin.File, "")
	}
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
