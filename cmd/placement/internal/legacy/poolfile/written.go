package poolfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	strict "sigs.k8s.io/json"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
)

// appendWritten reads a list of impact.Pool, where entries that share a name are
// one pool. It refuses unknown fields, since a misspelled "taints" would hide a change.
func appendWritten(pools []*pool.Pool, data []byte, source string) ([]*pool.Pool, error) {
	var groups []impact.Pool
	faults, err := strict.UnmarshalStrict(data, &groups)
	if err = errors.Join(append(faults, err)...); err != nil {
		return nil, fmt.Errorf("want a list of pools: %w", err)
	}
	var sizes []struct{ MaxNodes *int }
	if err := json.Unmarshal(data, &sizes); err != nil {
		return nil, err
	}
	for i, size := range sizes {
		if size.MaxNodes != nil && *size.MaxNodes == 0 {
			return nil, fmt.Errorf("[%d].maxNodes: 0 would mean no limit; leave out the field for no limit, or the pool if it has no nodes", i)
		}
	}
	if _, err := impact.Review(nil, groups, nil); err != nil {
		problems := slices.Clone(placement.ProblemsOf(err))
		for i, p := range problems {
			problems[i].Path = p.Path[min(1, len(p.Path)):] // without Review's "before"
		}
		return nil, problems.Err()
	}

	named := map[string]*pool.Pool{}
	for _, p := range pools {
		named[p.Name] = p
	}
	for _, g := range groups {
		p := named[g.Name]
		if p == nil {
			p = &pool.Pool{Name: g.Name, Source: source}
			named[g.Name], pools = p, append(pools, p)
		}
		p.Groups, p.Keys = append(p.Groups, g), order.Set(append(p.Keys, pool.Keys(g)...))
	}
	return pools, nil
}
