package object

// A Resource is what a plan says of a resource besides its attributes.
type Resource struct {
	Address string
	IsData  bool

	Module, Name, Index string // the parts of its address
	Deposed             string // tells a leftover of create_before_destroy from the resource itself

	Created   bool // the plan creates it, whether or not it also destroys it
	Replaced  bool // the plan destroys it and creates it
	Forgotten bool // it leaves the state, and stays in the cloud

	// Config is its block in the plan's configuration, or nil if the plan does not show that.
	Config *Config
}

// A Config is a block of Terraform's configuration. A plan leaves dynamic blocks out of it.
type Config struct {
	// Attributes holds those that are set. One is true if it is made from another
	// resource, and so may be anything until the apply.
	Attributes map[string]bool
	Blocks     map[string][]*Config
}
