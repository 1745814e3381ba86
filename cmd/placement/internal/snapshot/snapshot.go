// Package snapshot sorts the stream of objects into a cluster before a change and after it.
package snapshot
