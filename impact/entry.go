package impact

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
)

const hostname = corev1.LabelHostname

// filledIn holds the domains of the labels that the kubelet, a platform or node
// feature discovery fills in. It is true for those that say where a node is.
var filledIn = map[string]bool{
	"kubernetes.io": false, "beta.kubernetes.io": false, "node.kubernetes.io": false, "feature.node.kubernetes.io": false,
	"cloud.google.com": false, "eks.amazonaws.com": false, "kubernetes.azure.com": false,
	"karpenter.sh": false, "karpenter.k8s.aws": false,
	"topology.kubernetes.io": true, "failure-domain.beta.kubernetes.io": true, "topology.k8s.aws": true,
}

// classify says whether someone other than the pool's owner sets a label, and
// if so whether it tells where the node is, rather than what machine it is.
func classify(key string) (automatic, location bool) {
	domain, _, prefixed := strings.Cut(key, "/")
	location, automatic = filledIn[domain]
	return prefixed && automatic, prefixed && location || key == hostname
}

// An entry is a valid Pool on one side of a change.
type entry struct {
	Pool
	identity  string
	allLabels string // equal for entries that say the same of their labels
	varying   map[string]placement.Requirements
	listed    map[string][]placement.Labels // for a varying label that has an In: each value, as the labels of a node
	splits    map[string][]place

	twin  *entry // the same nodes on the other side, if we can tell
	drift drift  // from this entry to its twin
}

func newEntry(p Pool) *entry {
	e := &entry{varying: map[string]placement.Requirements{}, listed: map[string][]placement.Labels{}, splits: map[string][]place{}}
	e.Pool = p
	e.Labels = maps.Clone(p.Labels)
	delete(e.Labels, hostname)
	e.Requirements = slices.DeleteFunc(slices.Clone(p.Requirements), func(r placement.Requirement) bool {
		_, fixed := p.Labels[r.Key]
		return fixed || r.Key == hostname
	})
	e.identity, e.allLabels = e.Pool.identity(), e.Labels.Keeper()+";"+e.Requirements.Keeper()
	for _, r := range e.Requirements {
		e.varying[r.Key] = append(e.varying[r.Key], r)
	}
	for key, rs := range e.varying {
		if i := slices.IndexFunc(rs, func(r placement.Requirement) bool { return r.Operator == placement.OpIn }); i >= 0 {
			for _, value := range sorted(rs[i].Values) {
				if one := (placement.Labels{key: value}); rs.Matches(one) {
					e.listed[key] = append(e.listed[key], one)
				}
			}
		}
	}
	return e
}

// nodes returns the most nodes that e can have.
func (e *entry) nodes() int64 {
	if e.MaxNodes == 0 {
		return unlimited
	}
	return min(int64(e.MaxNodes), unlimited)
}

// stated returns what e says of a label, or nil.
func (e *entry) stated(key string) placement.Requirements {
	if value, fixed := e.Labels[key]; fixed {
		return placement.Requirements{oneOf(key, value)}
	}
	return e.varying[key]
}

// knows reports whether e says, or implies by its silence, what a label can be.
// A storage driver fills in the keys of its volumes, whatever their domain.
func (e *entry) knows(key string, ofVolume bool) bool {
	if _, fixed := e.Labels[key]; fixed || e.varying[key] != nil {
		return true
	}
	automatic, _ := classify(key)
	return key != hostname && (e.Complete || !automatic && !(ofVolume && strings.Contains(key, "/")))
}

// canMake reports whether some node of e satisfies rs, which are all on one key
// that e knows. Keys are independent, so combinations are never needed.
func (e *entry) canMake(rs placement.Requirements) bool {
	key := rs[0].Key
	if _, fixed := e.Labels[key]; fixed || e.varying[key] == nil {
		return rs.Matches(e.Labels)
	}
	if listed := e.listed[key]; listed != nil {
		return slices.ContainsFunc(listed, func(one placement.Labels) bool { return rs.Matches(one) })
	}
	return slices.Concat(e.varying[key], rs).NodeAffinity().Lint() == nil
}

func oneOf(key string, values ...string) placement.Requirement {
	return placement.Requirement{Key: key, Operator: placement.OpIn, Values: values}
}

func exists(key string) placement.Requirement {
	return placement.Requirement{Key: key, Operator: placement.OpExists}
}

// A place is the part of an entry that lies in one domain of a topology key.
type place struct {
	*entry        // with the key's label fixed
	whole  *entry // the entry that it is part of
	domain domain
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

// split returns e's places by one topology key. With no key it is one place.
func (e *entry) split(key string) []place {
	if places, done := e.splits[key]; done {
		return places
	}
	places := []place{{e, e, domain{kind: unnamed}}}
	switch value, fixed := e.Labels[key]; {
	case fixed:
		places[0].domain = domain{valued, value}
	case key == hostname:
		places[0].domain.kind = perNode
	case key == "" || e.knows(key, false) && !e.canMake(placement.Requirements{exists(key)}):
		places[0].domain.kind = unlabelled
	case e.listed[key] != nil:
		places = nil
		for _, one := range e.listed[key] {
			part := *e
			part.Labels = maps.Clone(one)
			maps.Copy(part.Labels, e.Labels)
			places = append(places, place{&part, e, domain{valued, one[key]}})
		}
	}
	e.splits[key] = places
	return places
}
