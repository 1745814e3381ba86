package object

// A Resource is what a plan says of a resource besides its attributes.
type Resource struct {
	Address         string
	PreviousAddress string // if it moves
	IsData          bool
}
