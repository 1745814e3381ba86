package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/legacy/tree"
)

// A plan holds every resource and data source, changed or not.
type plan struct {
	resources []*resource
	byType    map[string][]*resource
	deferred  []*tfjson.DeferredResourceChange
}

// A side is before the apply, or after it.
type side int

const (
	before side = iota
	after
)

var sides = []side{before, after}

// A resource is one instance of a resource or data source.
type resource struct {
	address, module, kind, name, index string

	isData    bool
	changes   bool
	replaced  bool
	forgotten bool          // it leaves the state, and stays in the cloud
	values    [2]tree.Value // by side; null where it does not exist
	nested    []tree.Value  // the trees that were parsed from its attributes
}

func (r *resource) err() error {
	for _, v := range slices.Concat(r.values[:], r.nested) {
		if v.Err() != nil {
			return v.Err()
		}
	}
	return nil
}

// latest returns the resource after the apply, or before it if it is deleted.
func (r *resource) latest() tree.Value {
	if r.values[after].IsNull() {
		return r.values[before]
	}
	return r.values[after]
}

func newPlan(in *printed) (*plan, error) {
	p := &plan{byType: map[string][]*resource{}, deferred: in.DeferredChanges}
	planned := map[string]bool{}
	for i, rc := range in.ResourceChanges {
		if rc == nil || rc.Change == nil {
			return nil, fmt.Errorf("resource_changes[%d] has no change", i)
		}
		p.addChange(rc)
		planned[rc.Address+rc.DeposedKey], planned[rc.PreviousAddress+rc.DeposedKey] = true, true
	}
	// Data sources are only in the prior state, and so is all that -target leaves out.
	if in.PriorState != nil && in.PriorState.Values != nil {
		p.addUnchanged(in.PriorState.Values.RootModule, planned)
	}
	return p, nil
}

func (p *plan) add(r *resource, was, now tree.Marked) {
	r.values = [2]tree.Value{tree.New(was), tree.New(now)}
	p.resources, p.byType[r.kind] = append(p.resources, r), append(p.byType[r.kind], r)
}

func (p *plan) addChange(rc *tfjson.ResourceChange) {
	c := rc.Change
	r := resource{
		address: rc.Address, module: rc.ModuleAddress, kind: rc.Type, name: rc.Name, index: fmt.Sprint(rc.Index),
		isData: rc.Mode == tfjson.DataResourceMode, changes: !c.Actions.NoOp(), replaced: c.Actions.Replace(),
	}
	was := tree.Marked{Data: c.Before, Sensitive: c.BeforeSensitive}
	now := tree.Marked{Data: c.After, Unknown: c.AfterUnknown, Sensitive: c.AfterSensitive}
	if slices.Contains(c.Actions, tfjson.ActionCreate) {
		now.Created, now.Old = true, c.Before
	}
	if slices.Contains(c.Actions, tfjson.ActionForget) {
		kept := r
		kept.forgotten, kept.changes = true, false
		p.add(&kept, was, was)
		if was = (tree.Marked{}); !now.Created {
			return
		}
	}
	p.add(&r, was, now)
}

func (p *plan) addUnchanged(module *tfjson.StateModule, planned map[string]bool) {
	if module == nil {
		return
	}
	for _, s := range module.Resources {
		if s == nil || planned[s.Address+s.DeposedKey] {
			continue
		}
		m := tree.Marked{Data: s.AttributeValues}
		_ = json.Unmarshal(s.SensitiveValues, &m.Sensitive) // it is valid, or absent
		p.add(&resource{address: s.Address, module: module.Address, kind: s.Type, name: s.Name, index: fmt.Sprint(s.Index), isData: s.Mode == tfjson.DataResourceMode}, m, m)
	}
	for _, child := range module.ChildModules {
		p.addUnchanged(child, planned)
	}
}

// managed returns the resources of a type, without its data sources.
func (p *plan) managed(kind string) []*resource {
	return slices.DeleteFunc(slices.Clone(p.byType[kind]), func(r *resource) bool { return r.isData })
}

// find returns a resource or data source of a type that matches on a side. It
// prefers a resource, which shows what the plan does to it.
func (p *plan) find(kind string, s side, matches func(tree.Value) bool) (found *resource) {
	for _, r := range p.byType[kind] {
		if !r.values[s].IsNull() && matches(r.values[s]) && (found == nil || found.isData) {
			found = r
		}
	}
	return found
}

// referredTo guesses which resource of a type r refers to, when the reference is
// unknown. It must be one whose id is unknown too; of several, modules put the two
// side by side, or give them the same index or name. It returns nil if in doubt.
func (p *plan) referredTo(kind string, r *resource) *resource {
	candidates := slices.DeleteFunc(slices.Clone(p.byType[kind]), func(c *resource) bool { return !c.values[after].Get("id").IsUnknown() })
	for _, differs := range []func(*resource) bool{
		func(c *resource) bool { return c.module != r.module },
		func(c *resource) bool { return c.index != r.index },
		func(c *resource) bool { return c.name != r.name },
	} {
		if closer := slices.DeleteFunc(slices.Clone(candidates), differs); len(closer) > 0 {
			candidates = closer
		}
	}
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

// changesOf reads each resource as one pool. read is called for each side on which
// the resource exists.
func changesOf(resources []*resource, read func(*resource, side) *pool.Pool) (changes []pool.Change) {
	managed := map[[2]string]bool{}
	var forgotten []pool.Change
	for _, r := range resources {
		var pools [2]*pool.Pool
		for _, s := range sides {
			if !r.values[s].IsNull() {
				pools[s] = read(r, s)
			}
		}
		c := pool.Change{Before: pools[before], After: pools[after], Replaced: r.replaced}
		if c.Latest() == nil {
			continue
		}
		if c.Before != nil && c.After != nil && c.After.Cluster == "" {
			c.After.Cluster, c.After.Location = c.Before.Cluster, cmp.Or(c.After.Location, c.Before.Location)
		}
		if r.forgotten {
			forgotten = append(forgotten, c)
			continue
		}
		changes, managed[[2]string{c.Latest().Cluster, c.Latest().Name}] = append(changes, c), true
	}
	// A pool that is forgotten at one address may be imported at another.
	for _, c := range forgotten {
		if !managed[[2]string{c.Before.Cluster, c.Before.Name}] {
			changes = append(changes, c)
		}
	}
	return changes
}

// readLabels reads labels that the provider leaves unknown when they are not set.
// A reference looks the same, so it also returns what to say of that.
func readLabels(r *tree.Reader, v tree.Value) (labels placement.Labels, notChecked []string) {
	if v.IsUnknown() && v.IsNew() {
		notChecked = []string{"the plan shows no labels for it, so it is taken to have none of its own."}
	}
	return r.Labels(v.Unset()), notChecked
}
