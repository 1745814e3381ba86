package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/format"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/words"
)

// Pools lays the inputs' pools over each other, and pairs those of one cluster
// across the change. The objects are all those that are format.Reading.ForPools.
func Pools(objects []object.Object, cluster string) (declared.Set, error) {
	found, notes, err := format.Pools(withoutTheChange(objects))
	if err != nil {
		return declared.Set{}, err
	}
	if found, err = keepCluster(found, cluster); err != nil {
		return declared.Set{}, err
	}
	layers := map[int][]format.Declaration{}
	for _, d := range found {
		layers[format.Rank(d.From)] = append(layers[format.Rank(d.From)], d)
	}
	var pairs []poolPair
	for _, rank := range slices.Sorted(maps.Keys(layers)) {
		layer, err := distinctPools(layers[rank])
		if err == nil {
			pairs, err = overlayPools(pairs, pairPools(layer))
		}
		if err != nil {
			return declared.Set{}, err
		}
	}
	set := declared.Set{NotChecked: notes}
	for _, p := range pairs {
		set.Pairs = append(set.Pairs, declared.Pair{Before: p.before.Pool, After: p.after.Pool, Replaced: p.replaced})
	}
	return set, nil
}

// withoutTheChange leaves out each argument's object that is only a copy of one in --after.
func withoutTheChange(objects []object.Object) []object.Object {
	changed := map[string][]*object.Object{}
	for i, o := range objects {
		if o.Input == object.FromChange {
			changed[o.Metadata.Name] = append(changed[o.Metadata.Name], &objects[i])
		}
	}
	return slices.DeleteFunc(slices.Clone(objects), func(o object.Object) bool {
		return slices.ContainsFunc(changed[o.Metadata.Name], func(after *object.Object) bool { return format.IsTheChange(&o, after) })
	})
}

type poolOnSide struct {
	declared.ID
	side object.Sides
}

// distinctPools counts identical copies once, and refuses two pools of one name.
func distinctPools(layer []format.Declaration) (distinct []format.Declaration, err error) {
	seen := map[poolOnSide]int{}
	var clashes [][2]format.Declaration
	for _, d := range layer {
		key := poolOnSide{d.Pool.ID(), d.Side}
		i, given := seen[key]
		switch {
		case !given || !d.Pool.Name.Has():
			seen[key], distinct = len(distinct), append(distinct, d)
		case isForgotten(distinct[i]): // it may be imported at another address
			distinct[i] = d
		case isForgotten(d) || d.Pool.Same(distinct[i].Pool):
		case d.From.Input == object.FromPlan: // nothing says that they are in one cluster
			distinct = append(distinct, d)
		default:
			clashes = append(clashes, [2]format.Declaration{distinct[i], d})
		}
	}
	return distinct, clashError(clashes)
}

func isForgotten(d format.Declaration) bool {
	return d.From.Resource != nil && d.From.Resource.Forgotten
}

func clashError(clashes [][2]format.Declaration) error {
	var lines, folders []string
	for _, c := range clashes {
		a, b := c[0].Pool, c[1].Pool
		line := fmt.Sprintf("%s and %s declare different pools named %s", a.Origin, b.Origin, a.Name)
		if a.Origin == b.Origin {
			line = fmt.Sprintf("%s declares different pools named %s, as when it is deployed twice", a.Origin, a.Name)
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
		folders = append(folders, partingFolders(a.Origin.File, b.Origin.File)...)
	}
	if lines == nil {
		return nil
	}
	const most = 5
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	advice := "a review is of one cluster, so give only its files, or leave the others out with --exclude"
	if slices.Sort(folders); folders != nil {
		advice = "a review is of one cluster, so give one of the folders " + words.Some(slices.Compact(folders)) + ", or leave the others out with --exclude"
	}
	return errors.New(strings.Join(append(lines, advice), "\n"))
}

// partingFolders returns the highest folders that hold one of two files and not the other, if both have one.
func partingFolders(a, b string) []string {
	x, y := strings.Split(filepath.ToSlash(a), "/"), strings.Split(filepath.ToSlash(b), "/")
	for i := range min(len(x), len(y)) - 1 {
		if x[i] != y[i] {
			return []string{path.Clean(strings.Join(x[:i+1], "/") + "/"), path.Clean(strings.Join(y[:i+1], "/") + "/")}
		}
	}
	return nil
}

// A poolPair is a pool as one layer has it. A side where it does not exist is the zero value.
type poolPair struct {
	before, after format.Declaration
	replaced      bool
}

func (p poolPair) latest() format.Declaration { return cmp.Or(p.after, p.before) }

// edits reports whether the layer itself changes the pool, rather than something that the pool refers to.
func (p poolPair) edits() bool {
	return p.replaced || p.before.From != p.after.From && !p.before.Pool.Same(p.after.Pool)
}

// pairPools joins the sides of each pool: by its name, or else by its address.
func pairPools(layer []format.Declaration) (pairs []poolPair) {
	named, atAddress, count := map[declared.ID][]int{}, map[*object.Resource]int{}, map[*object.Object]int{}
	var after []format.Declaration
	for _, d := range layer {
		if count[d.From]++; d.Side == object.After {
			after = append(after, d)
			continue
		}
		if d.Pool.Name.Has() {
			named[d.Pool.ID()] = append(named[d.Pool.ID()], len(pairs))
		}
		atAddress[d.From.Resource], pairs = len(pairs), append(pairs, poolPair{before: d})
	}
	join := func(i int, d format.Declaration) {
		was, now := pairs[i].before.From.Resource, d.From.Resource
		// A plan that deletes a pool and creates it again replaces it. Files only declare it twice.
		pairs[i].after, pairs[i].replaced = d, now != nil && (now != was && !was.Forgotten || now.Replaced)
	}
	for _, ownAddress := range []bool{true, false} {
		after = slices.DeleteFunc(after, func(d format.Declaration) bool {
			for _, i := range named[d.Pool.ID()] {
				if pairs[i].after.Pool == nil && (!ownAddress || pairs[i].before.From.Resource == d.From.Resource) {
					join(i, d)
					return true
				}
			}
			return false
		})
	}
	isAlone := func(d format.Declaration) bool {
		return count[d.From] == 1 || count[d.From] == 2 && d.From.Sides == object.Both
	}
	for _, d := range after {
		if i, found := atAddress[d.From.Resource]; found && d.From.Resource != nil && pairs[i].after.Pool == nil && isAlone(d) && isAlone(pairs[i].before) {
			join(i, d)
		} else {
			pairs = append(pairs, poolPair{after: d})
		}
	}
	return pairs
}

// overlayPools lays a layer's pools over those of the earlier ones.
func overlayPools(under, over []poolPair) ([]poolPair, error) {
	known := len(under)
	for _, p := range over {
		i := slices.IndexFunc(under[:known], func(u poolPair) bool {
			return samePool(u.before.Pool, p.before.Pool) || samePool(u.after.Pool, p.latest().Pool) || u.after.Pool == nil && samePool(u.before.Pool, p.after.Pool)
		})
		switch {
		case i < 0:
			under = append(under, p)
		case under[i].edits() && !p.edits():
		case under[i].edits() && under[i].latest().From.Input == object.FromPlan:
			was, now := under[i].latest().Pool, p.latest().Pool
			name := now.Name
			name.Secret = name.Secret || was.Name.Secret
			return nil, fmt.Errorf("both %s and %s change the pool %s; give its change once", was.Origin, now.Origin, name)
		case p.before.Pool == nil:
			under[i].after, under[i].replaced = p.after, false
		default:
			under[i] = p
		}
	}
	return under, nil
}

// samePool lets a pool that was written by hand stand for any pool of its name.
func samePool(a, b *declared.Pool) bool {
	if a == nil || b == nil || !a.Name.Has() || a.Name.Value != b.Name.Value {
		return false
	}
	return a.ID() == b.ID() || a.ID().Kind == "" || b.ID().Kind == ""
}
