// Package stated reads what a pool says of its nodes' labels: a fixed value for
// some keys, and requirements for those that vary.
package stated

import (
	"maps"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/valueset"
)

// Of returns what a pool says of one key, or nil. A fixed value outranks the requirements.
func Of(fixed placement.Labels, varying placement.Requirements, key string) (rs placement.Requirements) {
	if value, has := fixed[key]; has {
		return placement.Requirements{OneOf(key, value)}
	}
	for _, r := range varying {
		if r.Key == key {
			rs = append(rs, r)
		}
	}
	return rs
}

// Keys returns the keys of which a pool says something, sorted.
func Keys(fixed placement.Labels, varying placement.Requirements) []string {
	keys := slices.Collect(maps.Keys(fixed))
	for _, r := range varying {
		keys = append(keys, r.Key)
	}
	return order.Set(keys)
}

// Set returns the values that valid requirements on one key allow together.
func Set(rs placement.Requirements) *valueset.Set {
	return valueset.Of(rs, func(r placement.Requirement) (string, []string) { return string(r.Operator), r.Values })
}

// OneOf requires a label to have one of the values.
func OneOf(key string, values ...string) placement.Requirement {
	return placement.Requirement{Key: key, Operator: placement.OpIn, Values: values}
}

// Exists requires a label to be there.
func Exists(key string) placement.Requirement {
	return placement.Requirement{Key: key, Operator: placement.OpExists}
}
