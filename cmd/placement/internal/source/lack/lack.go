// Package lack tells what is only not at hand from what is broken. The first is
// reported as unread, and the second ends the review.
package lack

import (
	"errors"
	"fmt"
)

// An Error says that something could be read if more were at hand.
type Error struct {
	Reason string // such as "its chart is in another repository"
	Remedy string // the flag that would read it, or empty

	IsMissing bool // a path of this repository is not there, which is a fault if it was before
}

func (e *Error) Error() string { return e.Reason }

// Errorf returns an Error that no flag remedies.
func Errorf(format string, args ...any) *Error { return &Error{Reason: fmt.Sprintf(format, args...)} }

// In returns the Error in err, or nil.
func In(err error) *Error {
	e, _ := errors.AsType[*Error](err)
	return e
}
