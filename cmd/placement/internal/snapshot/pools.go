package snapshot

import (
	"errors"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
)

// Pools lays the inputs' pools over each other, and pairs those of one cluster
// across the change. The objects are all those that are format.Reading.ForPools.
func Pools(objects []object.Object, cluster string) (declared.Set, error) {
	return declared.Set{}, errors.ErrUnsupported
}
