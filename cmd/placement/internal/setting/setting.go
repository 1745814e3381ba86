// Package setting holds the values that a pool's owner sets, each with how well it
// is known and whether it may be printed, and reads them from an object.
package setting

import (
	"fmt"
	"reflect"
	"strings"
)

// A State says how well a value is known.
type State uint8

// The states. What is made from several values has the greatest of theirs.
const (
	Unset   State = iota // nothing is given
	Known                // it is given, or is certainly the default
	Assumed              // it is probably the default, but a plan cannot tell that from a reference
	Unknown              // it is known only after the apply, or is a placeholder
)

// What a report prints in place of a value.
const (
	HiddenText  = "(sensitive)"
	UnknownText = "(known after apply)"
)

// A Mark is what a value passes on to whatever is derived from it.
type Mark struct {
	State  State
	Secret bool
}

// With returns the mark of something that is derived from all of these.
func (m Mark) With(others ...Mark) Mark {
	for _, o := range others {
		m = Mark{max(m.State, o.State), m.Secret || o.Secret}
	}
	return m
}

// IsUnknown reports whether the state is [Unknown].
func (m Mark) IsUnknown() bool { return m.State == Unknown }

// Of is a setting. Its zero value is unset, and an unknown one has the zero Value.
type Of[T any] struct {
	Value T
	Mark
}

// A Text is a setting of text.
type Text = Of[string]

// Texts is a list of texts. One with an unknown entry is unknown.
type Texts = Of[[]string]

// A Number is a whole number.
type Number = Of[int]

// A Flag is a truth value.
type Flag = Of[bool]

// Is returns a known setting.
func Is[T any](value T) Of[T] { return Of[T]{value, Mark{State: Known}} }

// NotKnown returns an unknown setting.
func NotKnown[T any]() Of[T] { return Of[T]{Mark: Mark{State: Unknown}} }

// Derived returns a value that was worked out from settings with these marks.
func Derived[T any](value T, from ...Mark) Of[T] {
	s := Of[T]{Mark: Mark{State: Known}.With(from...)}
	if !s.IsUnknown() {
		s.Value = value
	}
	return s
}

// Map derives one setting from another. It calls f only if there is a value.
func Map[T, U any](s Of[T], f func(T) U) Of[U] {
	if s.State == Unset || s.IsUnknown() {
		return Of[U]{Mark: s.Mark}
	}
	return Of[U]{f(s.Value), s.Mark}
}

// List joins texts, and leaves out those that are empty.
func List(texts ...Text) (list Texts) {
	for _, t := range texts {
		if list.Mark = list.With(t.Mark); t.Value != "" {
			list.Value = append(list.Value, t.Value)
		}
	}
	if list.IsUnknown() {
		list.Value = nil
	}
	return list
}

// Has reports whether there is a value, known or assumed, that is not the zero value.
func (s Of[T]) Has() bool { return !reflect.ValueOf(&s.Value).Elem().IsZero() }

// IsAbsent reports whether it is unset, or is assumed to be.
func (s Of[T]) IsAbsent() bool { return s.State == Unset || s.State == Assumed && !s.Has() }

// Or gives an absent setting its default.
func (s Of[T]) Or(value T) Of[T] { return s.Else(Is(value)) }

// Else gives an absent setting the value of another.
func (s Of[T]) Else(other Of[T]) Of[T] {
	if !s.IsAbsent() {
		return s
	}
	return Of[T]{other.Value, other.With(s.Mark)}
}

// Certain returns the setting with an assumption taken for unknown.
func (s Of[T]) Certain() Of[T] {
	if s.State == Assumed {
		return Of[T]{Mark: Mark{Unknown, s.Secret}}
	}
	return s
}

// Same reports whether two settings have one value, or are both unknown.
func (s Of[T]) Same(other Of[T]) bool {
	return s.IsUnknown() == other.IsUnknown() && reflect.DeepEqual(s.Value, other.Value)
}

// String returns what may be printed of it.
func (s Of[T]) String() string {
	switch list, isList := any(s.Value).([]string); {
	case s.IsUnknown():
		return UnknownText
	case s.Secret:
		return HiddenText
	case isList:
		return strings.Join(list, ", ")
	}
	return fmt.Sprint(s.Value)
}
