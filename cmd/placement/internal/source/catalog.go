package source

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
)

// An index holds the objects of one side that others may refer to, by type and then by name.
type index map[object.Type]map[string][]entry

type entry struct {
	object object.Object
	from   *node // nil if it was streamed
}

func newIndex(streamed []object.Object, side object.Sides) index {
	x := index{}
	for _, o := range streamed {
		if o.Sides.Has(side) {
			x.add(o, nil)
		}
	}
	return x
}

// inUse files, by "group/version/Kind", the APIs of the custom resources that are deployed.
var inUse = object.Type{Kind: "(in use)"}

func (x index) add(o object.Object, from *node) {
	if !isReferable(o.Type) {
		// Two are enough, since a node's own does not count.
		api := o.Group + "/" + o.Version + "/" + o.Kind
		if known := x[inUse][api]; !strings.Contains(o.Group, ".") || o.Unrendered != nil || len(known) > 1 || len(known) == 1 && known[0].from == from {
			return
		}
		o = object.Object{Type: inUse, Metadata: object.Metadata{Name: api}}
	}
	if x[o.Type] == nil {
		x[o.Type] = map[string][]entry{}
	}
	if from != nil {
		o.Input = from.root.input
	}
	x[o.Type][o.Metadata.Name] = append(x[o.Type][o.Metadata.Name], entry{o, from})
}

// A catalog answers one job from an index, and can later tell whether the answers still hold.
type catalog struct {
	index     index
	asker     *node
	trail     []string
	questions []func(*catalog) bool // each asks again, and reports whether the answer is the same
}

func (c *catalog) holdsIn(x index) bool {
	now := &catalog{index: x, asker: c.asker, trail: c.trail}
	return !slices.ContainsFunc(c.questions, func(holds func(*catalog) bool) bool { return !holds(now) })
}

func (c *catalog) Find(t object.Type, namespace, name string) []object.Object {
	found := c.find(t, namespace, name)
	c.questions = append(c.questions, func(now *catalog) bool {
		return slices.EqualFunc(found, now.find(t, namespace, name), func(a, b object.Object) bool { return bytes.Equal(a.JSON, b.JSON) })
	})
	return found
}

// find prefers the change's object, and then, as each cluster's folder may have one of the name, the nearest.
func (c *catalog) find(t object.Type, namespace, name string) (found []object.Object) {
	names := []string{name}
	if name == "" {
		names = slices.Sorted(maps.Keys(c.index[t]))
	}
	for _, name := range names {
		entries := slices.DeleteFunc(slices.Clone(c.index[t][name]), func(e entry) bool {
			own := e.object.Metadata.Namespace
			return own != namespace && own != "" && namespace != ""
		})
		if len(entries) > 0 {
			found = append(found, slices.MaxFunc(entries, func(a, b entry) int {
				return cmp.Or(cmp.Compare(a.object.Input, b.object.Input), cmp.Compare(c.nearness(a.from), c.nearness(b.from)),
					cmp.Compare(len(b.object.Metadata.UID), len(a.object.Metadata.UID)))
			}).object)
		}
	}
	return found
}

// nearness counts the folders and objects that lead to both the asker and another node.
func (c *catalog) nearness(other *node) (shared int) {
	if c.trail == nil {
		c.trail = c.asker.trail()
	}
	for _, step := range other.trail() {
		if shared == len(c.trail) || c.trail[shared] != step {
			break
		}
		shared++
	}
	return shared
}

func (n *node) trail() []string {
	switch {
	case n == nil:
		return nil
	case n.parent == nil:
		return strings.Split(path.Clean(n.object.Origin.File), "/")
	}
	return append(n.parent.trail(), n.object.String())
}

func (c *catalog) APIs(relevant func(group string) bool) []string {
	apis := c.apis(relevant)
	c.questions = append(c.questions, func(now *catalog) bool { return slices.Equal(apis, now.apis(relevant)) })
	return apis
}

// apis leaves out the asker's own definitions, which a chart may render only while they are absent.
func (c *catalog) apis(relevant func(group string) bool) (apis []string) {
	for name, entries := range c.index[helm.CRD] {
		_, group, _ := strings.Cut(name, ".")
		if i := slices.IndexFunc(entries, func(e entry) bool { return e.from != c.asker }); i >= 0 && relevant(group) {
			apis = append(apis, helm.APIs(entries[i].object)...)
		}
	}
	for api, entries := range c.index[inUse] {
		if group, _, _ := strings.Cut(api, "/"); relevant(group) && slices.ContainsFunc(entries, func(e entry) bool { return e.from != c.asker }) {
			apis = append(apis, api, path.Dir(api))
		}
	}
	slices.Sort(apis)
	return slices.Compact(apis)
}
