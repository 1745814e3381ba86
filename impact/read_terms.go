package impact

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/stated"
	"github.com/placement/placement/internal/valueset"
	"github.com/placement/placement/internal/wellknown"
)

const (
	hostname = corev1.LabelHostname
	zone     = corev1.LabelTopologyZone
)

// A term is one alternative of a node affinity, with a clause for each key. Some
// node satisfies it.
type term struct {
	clauses []*clause
}

// A clause is all that a term asks of one label.
type clause struct {
	key          string
	requirements placement.Requirements
	values       *valueset.Set
	term         int  // the index of its term
	ofVolume     bool // a volume of the pod asks about this key

	// If the term uses an old key or a storage driver's, key is the stable one for
	// it, and parts has a clause for each key as written.
	parts []*clause
}

// matchable returns a without the terms that no node matches, such as those that
// the scheduler cannot parse.
func matchable(a placement.NodeAffinity) placement.NodeAffinity {
	return placement.NodeAffinity{Required: slices.DeleteFunc(slices.Clone(a.Required), func(t placement.Term) bool {
		return placement.NodeAffinity{Required: []placement.Term{t}}.Lint() != nil
	})}
}

// allOf returns the affinity that allows the nodes that each one does. It drops the
// terms that contradict themselves as it goes, or a few volumes would make thousands.
func allOf(affinities ...placement.NodeAffinity) (all placement.NodeAffinity, err error) {
	for _, a := range affinities {
		if all, err = all.And(matchable(a)); err != nil {
			return all, err
		}
		all.Required = slices.DeleteFunc(all.Required, isContradictory)
	}
	return all, nil
}

func isContradictory(t placement.Term) bool {
	for _, rs := range groupBy(t.MatchExpressions, keyOf) {
		if valuesOf(rs).IsEmpty() {
			return true
		}
	}
	names := groupBy(t.MatchFields, keyOf)[metav1.ObjectNameField]
	return len(t.MatchExpressions)+len(t.MatchFields) == 0 || valuesOf(names).IsEmpty()
}

// termsOf reads the result of allOf. Its own result is not nil, and is empty if no
// node will do.
func termsOf(a placement.NodeAffinity, volumeKeys map[string]bool) []term {
	if a.Required == nil {
		return []term{{}}
	}
	terms := make([]term, len(a.Required))
	for i, t := range a.Required {
		rs := slices.DeleteFunc(slices.Clone(t.MatchExpressions), func(r placement.Requirement) bool {
			return r.Key == hostname && r.Operator == placement.OpExists // every kubelet sets it
		})
		for _, field := range t.MatchFields {
			rs = append(rs, someHostname(field.Operator))
		}
		terms[i].clauses = clausesOf(rs, i, volumeKeys)
	}
	return terms
}

func clausesOf(rs placement.Requirements, term int, volumeKeys map[string]bool) (clauses []*clause) {
	split := func(rs placement.Requirements, keyOf func(placement.Requirement) string) (out []*clause) {
		byKey := groupBy(rs, keyOf)
		for _, key := range slices.Sorted(maps.Keys(byKey)) {
			out = append(out, &clause{key: key, requirements: byKey[key], values: valuesOf(byKey[key]), term: term, ofVolume: volumeKeys[key]})
		}
		return out
	}
	clauses = split(rs, func(r placement.Requirement) string { return wellknown.Stable(r.Key) })
	for _, c := range clauses {
		if slices.ContainsFunc(c.requirements, func(r placement.Requirement) bool { return r.Key != c.key }) {
			c.parts = split(c.requirements, keyOf)
		}
	}
	return clauses
}

// someHostname stands for a requirement on a node's name, which is as unknown as
// its hostname.
func someHostname(operator placement.Operator) placement.Requirement {
	return placement.Requirement{Key: hostname, Operator: operator, Values: []string{"node"}}
}

func keyOf(r placement.Requirement) string { return r.Key }

// Short names for what every stage uses.
var valuesOf, oneOf, exists = stated.Set, stated.OneOf, stated.Exists
