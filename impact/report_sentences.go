package impact

import (
	"fmt"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
)

func (p *poolChange) text() Sentence {
	if p.before == nil {
		return say("the new %s", poolText(p.name))
	}
	return poolText(p.name)
}

// says returns a fact about the pool.
func (p *poolChange) says(fact Sentence) Sentence { return say("%s %s", p.text(), fact) }

// nodesChange says why nodes of a group are gone, to follow "pool p".
func nodesChange(from *nodeGroup) Sentence {
	was, now := size(from.pool.before), size(from.pool.after)
	switch {
	case now == 0 && from.Drain != nil && from.Drain.None:
		return say("can make no more nodes")
	case now == 0:
		return say("is deleted")
	case was == unlimited && now < was:
		return say("shrinks to %s", countText(from.Name, now, "node"))
	case now < was:
		return say("shrinks from %s to %s", numberText(from.Name, fmt.Sprint(was)), countText(from.Name, now, "node"))
	case from.counterpart != nil && from.counterpart.isBalanced() && !from.counterpart.hasNewNodes:
		return say("spreads its %s evenly over its zones", countText(from.Name, now, "node"))
	case slices.ContainsFunc(from.pool.after, func(g *nodeGroup) bool { return g.hasNewNodes }):
		return say("is replaced")
	}
	return say("replaces some of its nodes with others of another kind")
}

// labelChange says what happens to a label, to follow "pool p". With no group to
// come from, it says what the label is.
func labelChange(key string, from, to *nodeGroup) Sentence {
	now := labelText(key, to)
	if from == nil && now != nil {
		return say("has %s", now)
	} else if from == nil {
		return say("has no label %s", keyText(key))
	}
	was := labelText(key, from.whole)
	switch left := zonesLeft(key, to.pool); {
	case !to.knows(to.keyFor(key), true):
		return say("no longer states the label %s", keyText(key))
	case left != nil:
		return say("leaves %s", plural("zone", left, func(name string) Sentence { return valueText(key, name) }))
	case now == nil && was == nil:
		return say("has no label %s", keyText(key))
	case now == nil:
		return say("loses the label %s", was)
	case was == nil:
		return say("gains the label %s", now)
	case slices.ContainsFunc(slices.Concat(from.stated(key), to.stated(key)), func(r placement.Requirement) bool { return r.Operator == placement.OpExists }):
		return say("changes which values it allows for %s", keyText(key)) // spelled out, such requirements are hard to read
	}
	return say("changes from %s to %s", was, now)
}

// labelText words what a group says of a label, and is nil if it has none.
func labelText(key string, g *nodeGroup) Sentence {
	key = g.keyFor(key)
	if value, fixed := g.Labels[key]; fixed {
		return say("%s=%s", keyText(key), valueText(key, value))
	}
	if !g.states(key) || g.lacks(key) {
		return nil
	}
	return requirementsText(g.stated(key))
}

// zonesLeft returns the zones that a pool has before the change and not after it.
func zonesLeft(key string, pool *poolChange) (left []string) {
	if wellknown.Stable(key) != zone {
		return nil
	}
	for _, g := range pool.before {
		for _, at := range split(g, key) {
			one := valuesOf(placement.Requirements{oneOf(key, at.domain.value)})
			if at.domain.kind == valued && !slices.ContainsFunc(pool.after, func(g *nodeGroup) bool { return g.canMake(g.keyFor(key), one) }) {
				left = append(left, at.domain.value)
			}
		}
	}
	return order.Set(left)
}

func (d domain) text(key string) Sentence {
	if d.kind == valued {
		return say("nodes with %s=%s", keyText(key), valueText(key, d.value))
	}
	return say("nodes that may be a new domain of %s", keyText(key))
}

// constraintsText words what bounds a template's replicas, to follow "given".
func constraintsText(t *podTemplate, groups []*nodeGroup) Sentence {
	var texts []Sentence
	add := func(text Sentence) {
		if !slices.ContainsFunc(texts, func(other Sentence) bool { return slices.Equal(text, other) }) {
			texts = append(texts, text)
		}
	}
	if len(t.pods) > 1 {
		add(say("its volumes"))
	}
	var limited []string
	for _, g := range groups {
		for _, p := range t.pods {
			s := runFilters(p, g)
			if s.possible() && g.nodes() < unlimited && s.perNode().lo < t.wanted() {
				add(say("its requests"))
			}
			if s.possible() && s.allowed.replicas(constraint{}).lo < t.wanted() {
				limited = append(limited, g.Name)
			}
		}
	}
	if limited != nil {
		add(say("the limits of %s", poolText(slices.Compact(limited)...)))
	}
	for _, con := range t.constraints {
		for _, r := range []*rule{con.spread, con.apart} {
			if r != nil && con.counts {
				add(r.text())
			}
		}
	}
	if texts == nil {
		return say("the number of nodes")
	}
	return joined(texts, " and ", " and ")
}
