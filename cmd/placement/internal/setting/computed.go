package setting

import (
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/internal/order"
)

// config is what a plan's configuration shows of one place.
type config struct {
	block   *object.Config
	blocks  []*object.Config
	omitted bool
	refers  bool // to another resource
}

// inside returns what holds for each part of a value. A block that is omitted but has
// known parts is a dynamic one.
func (c config) inside(unknown bool) config {
	return config{omitted: c.omitted && unknown, refers: c.refers}
}

func (c config) field(name string, unknown bool) config {
	if c.block == nil {
		return c.inside(unknown)
	}
	refers, set := c.block.Attributes[name]
	blocks := c.block.Blocks[name]
	return config{blocks: blocks, omitted: !set && blocks == nil, refers: refers}
}

func (c config) entry(i int, unknown bool) config {
	if i < len(c.blocks) {
		return config{block: c.blocks[i]}
	}
	return c.inside(unknown)
}

// Computed is for an attribute that the provider fills in, so that a plan which
// creates the resource shows it as unknown if it is not set. It is null if the
// configuration omits it. Unless that shows a reference, it is assumed to be null if
// the resource is new, or had none or one of the defaults. A list is a default if
// its entries, sorted and joined by commas, are.
func (r Reader) Computed(defaults ...string) Reader {
	if !r.IsUnknown() || !r.created || r.config.refers {
		return r
	}
	old := r.Old()
	if list, ok := old.data.([]any); ok && len(list) > 0 {
		old.data = strings.Join(order.Set(old.Texts().Value), ",")
	}
	wasDefault := old.IsEmpty() || slices.ContainsFunc(defaults, func(d string) bool { return strings.EqualFold(d, old.Text().Value) })
	if r.config.omitted || wasDefault {
		r.unknown, r.assumed = object.Marks{}, !r.config.omitted
	}
	return r
}

// TextOr returns the text of a [Reader.Computed] attribute, or else the first default.
func (r Reader) TextOr(defaults ...string) Text {
	return r.Computed(defaults...).Text().Or(defaults[0])
}

// Old returns what a replaced resource had here. Its faults are not reported.
func (r Reader) Old() Reader { return Reader{data: r.old, secret: r.oldSecret} }
