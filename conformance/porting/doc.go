// Package porting holds the code of docs/porting.md, and tests that each port
// does what the code before it did, without that code's faults. No cloud is
// called.
package porting
