package source

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/words"
)

// An output is an object with the root that it came from.
type output struct {
	object object.Object
	root   *root
}

// emit gives the sink what the graphs hold, with what is the same on both sides once.
func (r *reading) emit(before, after *graph) error {
	if err := r.chooseCluster(before, after); err != nil {
		return err
	}
	before.addPoolsBeside()
	unlisted := after.addPoolsBeside()
	if err := r.checkFolders(before, after); err != nil {
		return err
	}

	type identity struct {
		input  object.Input
		file   string
		digest [sha256.Size]byte
	}
	var outputs []output
	waiting := map[identity][]int{} // those of the side before that have no counterpart yet
	stays := stalled(before, after)
	for _, g := range []*graph{before, after} {
		for _, n := range g.nodes {
			for _, o := range n.result.Objects {
				if o.Input, o.Sides = n.root.input, sidesOf(o, n.root.input, g.side); o.Sides == 0 || o.Unrendered == nil && isConsumed(o.Type) {
					continue
				}
				if n.root.kind != followedRoot {
					o.Via = n.root.file.Name
				}
				id := identity{o.Input, o.Origin.File, digestOf(o)}
				if earlier := waiting[id]; g == after && len(earlier) > 0 {
					o.Sides, outputs[earlier[0]].object.Sides, waiting[id] = object.Both, 0, earlier[1:]
				} else if g == before {
					waiting[id] = append(waiting[id], len(outputs))
				}
				if stays[n] {
					o.Sides = object.Both
				}
				outputs = append(outputs, output{o, n.root})
			}
		}
	}
	for _, out := range outputs {
		if o := out.object; o.Sides != 0 {
			if o.Unrendered != nil {
				o.Unrendered = new(*o.Unrendered)
				o.Unrendered.Sides = o.Sides
			}
			if err := r.sink.Object(o); err != nil {
				f := out.root.failure(o.Sides, o, err)
				f.lacksValues = out.root.isBare() && o.Sides == object.Both
				r.failures = append(r.failures, f)
			}
		}
	}
	r.emitUnread(before, after)
	r.emitNotes(after, unlisted)
	return nil
}

// key is the same for a node on both sides.
func (n *node) key() string { return fmt.Sprint(n.root.input, " ", n.object.Group, " ", n.object) }

func (r *reading) emitUnread(before, after *graph) {
	var unread []object.Unread
	places, worked := map[object.Unread]int{}, map[string]bool{}
	for _, g := range []*graph{before, after} {
		for _, n := range g.nodes {
			if n.result.Err != nil {
				f := n.root.failure(g.side, n.name(), n.failure(n.result.Err))
				f.lacksValues = n.parent != nil && n.root.isBare() && !worked[n.key()]
				r.failures = append(r.failures, f)
			} else if g == before {
				worked[n.key()] = true
			}
			for _, u := range n.result.Unread {
				key := u
				key.Line = 0
				if _, known := places[key]; !known {
					places[key], unread = len(unread), append(unread, u)
				}
				u.Sides = unread[places[key]].Sides | g.side
				unread[places[key]] = u
			}
		}
	}
	r.failures = append(r.failures, brokenPaths(before, after)...)
	for _, u := range unread {
		r.sink.Unread(u)
	}
}

func (r *reading) emitNotes(g *graph, unlisted []string) {
	var skipped []string
	about := map[string][]string{}
	for _, n := range g.nodes {
		if !n.isFollowed() && n.root.kind == fileRoot && !n.root.isTyped && n.isEmpty() {
			skipped = append(skipped, n.root.file.Name)
		}
		for _, note := range n.result.Notes {
			if name := n.name().String(); !slices.Contains(about[note], name) {
				about[note] = append(about[note], name)
			}
		}
	}
	for _, note := range slices.Sorted(maps.Keys(about)) {
		r.sink.Note(fmt.Sprintf("%s of %s.", note, words.Some(about[note])))
	}
	if n := len(unlisted); n > 0 {
		r.sink.Note(fmt.Sprintf("%s below a kustomization that does not use %s: %s. If %s deployed in another way, give %[2]s as %[5]s.",
			words.Count(n, "file"), words.Pick(n, "it", "them"), words.Some(unlisted), words.Pick(n, "it is", "they are"), words.Pick(n, "an argument", "arguments")))
	}
	if len(skipped) > 0 {
		r.sink.Note(fmt.Sprintf("%s with no Kubernetes object, skipped: %s.", words.Count(len(skipped), "file"), words.Some(skipped)))
	}
}

func (n *node) isEmpty() bool {
	return len(n.result.Objects)+len(n.result.Unread) == 0 && n.result.Err == nil
}

// addPoolsBeside reads, of the files below a kustomization that nothing uses, those
// that no kustomization could: lists of pools and eksctl's. It returns the others.
func (g *graph) addPoolsBeside() (unlisted []string) {
	read := map[use]bool{}
	for _, n := range g.nodes {
		read[use{n.root.input, n.root.file.Disk}] = true
	}
	for _, n := range g.tops {
		f := n.root
		if at := (use{f.input, f.file.Disk}); !f.isBeside || g.used[at] || read[at] {
			continue
		}
		if f.kind == fileRoot {
			objects, err := g.tools.Manifests.Found(f.files, f.path)
			if slices.ContainsFunc(objects, isOfPools) {
				n.result.Objects, g.nodes = objects, append(g.nodes, n)
				continue
			} else if err == nil && len(objects) == 0 {
				continue
			}
		}
		unlisted = append(unlisted, f.file.Name)
	}
	return unlisted
}

// checkFolders refuses a folder that holds nothing on either side, which is likely
// the wrong one. One of --before or --after may, as long as some other does not.
func (r *reading) checkFolders(graphs ...*graph) error {
	for _, g := range graphs {
		for _, n := range g.tops {
			if n.root.kind != fileRoot || n.isDropped || !n.isEmpty() {
				delete(r.empty, n.root.argument)
			}
		}
	}
	suspects := r.Paths
	if len(r.Render) > 0 { // it may be what reads them
		suspects = nil
	}
	if change := slices.Concat(r.Before, r.After); !slices.ContainsFunc(change, func(typed string) bool { return !r.empty[typed] }) {
		suspects = append(change, suspects...)
	}
	if i := slices.IndexFunc(suspects, func(typed string) bool { return r.empty[typed] }); i >= 0 {
		return fmt.Errorf("%s: no YAML or JSON file in it holds a Kubernetes object", suspects[i])
	}
	return nil
}
