// Package yaml has no API. Its tests read and write our types with each of the
// YAML libraries that providers use.
package yaml
