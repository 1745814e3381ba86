package format

import "github.com/placement/placement/cmd/placement/internal/object"

// A poolReader reads the pools that an object declares.
type poolReader func(object.Object) error

// mayMakeNodes reports whether an object of a type that has no format looks like a pool.
func mayMakeNodes(object.Object) bool { return false }
