package impact

import (
	"maps"

	"github.com/placement/placement"
)

// A place is the part of a node group that lies in one domain of a topology key.
type place struct {
	*nodeGroup // with the key's label fixed
	domain     domain
}

// A domain is a value of a topology key, or what stands in for one.
type domain struct {
	kind  domainKind
	value string
}

type domainKind int

const (
	valued     domainKind = iota
	unlabelled            // the nodes lack the label
	unnamed               // the values are unknown, or too many to list
	perNode               // each node is a domain of its own
)

// split returns g's places by one topology key. With no key it is one place.
func split(g *nodeGroup, key string) []place {
	key = g.keyFor(key)
	if places, done := g.splits[key]; done {
		return places
	}
	places := []place{{g, domain{kind: unnamed}}}
	switch value, fixed := g.Labels[key]; {
	case fixed:
		places[0].domain = domain{valued, value}
	case key == hostname:
		places[0].domain.kind = perNode
	case key == "" || g.lacks(key):
		places[0].domain.kind = unlabelled
	case g.varying[key] != nil && len(g.varying[key].listed) > 0:
		places = nil
		for _, value := range g.varying[key].listed {
			part := *g
			part.Labels, part.splits = placement.Labels{key: value}, map[string][]place{}
			maps.Copy(part.Labels, g.Labels)
			places = append(places, place{&part, domain{valued, value}})
		}
	}
	g.splits[key] = places
	return places
}

// opposite returns the part of the group's counterpart that is in p's domain, or nil.
func (p place) opposite(key string) *nodeGroup {
	if p.counterpart == nil {
		return nil
	}
	outlasts := func(g *nodeGroup) bool { return unknownOf(g.keyFor(key), g).outlasts(p.difference) }
	if p.domain.kind == unnamed && (p.difference.moved || !outlasts(p.nodeGroup) || !outlasts(p.counterpart)) {
		return nil
	}
	for _, q := range split(p.counterpart, key) {
		if q.domain == p.domain {
			return q.nodeGroup
		}
	}
	return nil
}
