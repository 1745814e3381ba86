// Package declared describes node pools as their owners declare them, whichever
// cloud runs a pool and whichever file holds it.
package declared

// A Set holds a cluster's pools, each paired across the change.
type Set struct {
	NotChecked []string
}
