package object

import (
	"errors"
	"io"
)

// Read streams the objects of a file of YAML or JSON, with lists unpacked. name is
// their Origin.File; the caller sets their Input and Sides. Errors name the file and line.
func Read(name string, r io.Reader, yield func(Object) error) error {
	return errors.ErrUnsupported
}

// ReadFound is Read for a file that was only found in a directory. It skips one
// with no apiVersion at its top level, unless that is a list of pools.
func ReadFound(name string, r io.Reader, yield func(Object) error) (skipped bool, err error) {
	return false, errors.ErrUnsupported
}

// ToJSON converts one document of YAML that is no object, such as a chart's values,
// within the same limits. An empty one is null.
func ToJSON(text []byte) ([]byte, error) { return nil, errors.ErrUnsupported }

// FromJSON returns the object in one document of JSON, or the items if it is a list.
func FromJSON(data []byte, origin Origin) ([]Object, error) { return nil, errors.ErrUnsupported }
