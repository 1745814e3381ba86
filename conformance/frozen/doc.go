// Package frozen has no API. Its tests pin what users store, and the paths and
// kinds of problems, as digests of thousands of generated values.
package frozen
