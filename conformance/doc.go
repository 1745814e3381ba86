// Package conformance has no API. Its tests compare placement with upstream's
// own code and with the YAML libraries, and its benchmarks with what providers
// write today. Those in the folder live do the same with real programs.
package conformance
