package platform

import (
	"github.com/placement/placement"
	"github.com/placement/placement/internal/shape"
)

// decodeList reads v as a list, with read for each entry.
func decodeList[T any](v any, read func(*shape.Node) T) ([]T, error) {
	list, faults, err := shape.Decode(v, func(n *shape.Node) []T { return shape.List(n, read) })
	if err != nil {
		return nil, err
	}
	ps := make(placement.Problems, len(faults))
	for i, f := range faults {
		ps[i] = problem("", placement.Kind(f.Kind), f.Value, f.Detail)
		for _, s := range f.Path {
			ps[i].Path = append(ps[i].Path, placement.Step(s))
		}
	}
	return list, ps.Err()
}

// unmarshal replaces *p with the list that it decodes from the source. On an
// error it leaves *p alone.
func unmarshal[S ~[]T, T, Source any](p *S, read func(*shape.Node) T, from func(Source) (shape.Value, error), source Source) error {
	v, err := from(source)
	if err != nil {
		return err
	}
	list, err := decodeList(v, read)
	if err == nil {
		*p = list
	}
	return err
}
