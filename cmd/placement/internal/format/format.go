// Package format says what each type of object means to a review. A format is one
// file, which registers its types in one line.
package format

import "github.com/placement/placement/cmd/placement/internal/object"

// A format reads one type of object. One of its fields is set.
type format struct {
	// alone reads an object that needs no other, as it streams by.
	alone func(object.Object, *Reading) error

	// pools reads one that declares pools, once all that it may refer to is known.
	pools poolReader

	// referredTo is for one that only other formats look up, such as a subnet.
	referredTo bool
}

var registry = map[object.Type]format{}

// register is called as "var _ = register(…)", so that no second list of types is needed.
func register(f format, group string, kinds ...string) bool {
	for _, kind := range kinds {
		registry[object.Type{Group: group, Kind: kind}] = f
	}
	return true
}

// A Reading is what one object says.
type Reading struct {
	// ForPools says that the object must be kept until the pools are read.
	ForPools bool
}

// Read reads one object of the stream.
func Read(o object.Object) (r Reading, err error) {
	f, known := registry[o.Type]
	switch {
	case f.alone != nil:
		err = f.alone(o, &r)
	case known || mayMakeNodes(o):
		r.ForPools = true
	}
	return r, err
}
