package source

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/cmd/placement/internal/source/argo"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/flux"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// The limits on what objects that deploy each other expand to.
const (
	maxDepth    = 64
	maxFollowed = 20_000
	maxRendered = 1 << 30 // bytes
	maxRuns     = 5       // of one job, whose result may change what it refers to
)

// A graph is all that one side of the change deploys.
type graph struct {
	*reading
	side object.Sides

	tops  []*node // one for each root
	nodes []*node // those that count, parents first
	index index
	used  map[use]bool
}

// A use is that of a file by one input.
type use struct {
	input object.Input
	disk  string
}

// A node is a root, or an object that is followed.
type node struct {
	root   *root
	parent *node // nil for a root's own
	object object.Object
	digest [sha256.Size]byte

	isDropped bool    // of a root: something else reads it
	instead   []*node // of a root that is read by what it deploys, as Flux's own folder is: those

	runs     int
	result   deploy.Result
	read     []string // the files, on disk
	catalog  *catalog
	children []*node
}

func (r *reading) newGraph(side object.Sides) *graph {
	g := &graph{reading: r, side: side, used: map[use]bool{}}
	type place struct {
		use
		kind rootKind
	}
	seen := map[place]bool{}
	for i := range r.roots {
		f := &r.roots[i]
		at := place{use{f.input, f.file.Disk}, f.kind}
		if f.sides.Has(side) && (f.kind == followedRoot || f.isTyped || !seen[at]) {
			n := &node{root: f, object: f.asObject(), isDropped: f.isBeside}
			if f.kind == followedRoot {
				n.digest = digestOf(n.object)
			}
			seen[at], g.tops = true, append(g.tops, n)
		}
	}
	return g
}

func digestOf(o object.Object) [sha256.Size]byte {
	return sha256.Sum256(fmt.Append(slices.Clip(o.JSON), o.Type, o.Unknown, o.Secret))
}

// retire drops each chart or kustomization that was only read through something
// else before the change. If that is gone, it is deployed no longer.
func (g *graph) retire(before *graph) {
	former := map[string]bool{}
	for _, n := range before.tops {
		if n.isDropped && n.instead == nil && !n.root.isTyped && n.root.kind != fileRoot && before.used[use{n.root.input, n.root.file.Disk}] {
			former[n.root.file.Name] = n.root.input == object.FromArgument
		}
	}
	for _, n := range g.tops {
		n.isDropped = n.isDropped || former[n.root.file.Name] && n.root.input == object.FromArgument && !n.root.isTyped
	}
}

// expand runs jobs until each has seen all that it refers to.
func (g *graph) expand(ctx context.Context) error {
	for {
		for ok := false; !ok; ok = !g.dropUsedRoots() {
			if err := g.collect(); err != nil {
				return err
			}
		}
		due := g.due()
		if len(due) == 0 {
			return nil
		}
		jobs, ctx := errgroup.WithContext(ctx)
		jobs.SetLimit(max(8, runtime.GOMAXPROCS(0))) // some only wait for a download
		for _, n := range due {
			jobs.Go(func() error { return g.run(ctx, n) })
		}
		if err := jobs.Wait(); err != nil {
			return err
		}
	}
}

func (n *node) isFollowed() bool { return n.parent != nil || n.root.kind == followedRoot }

// collect lists the nodes that count, with each followed object once, and indexes their objects.
func (g *graph) collect() error {
	type followed struct {
		input   object.Input
		cluster string
		digest  [sha256.Size]byte
		top     *node // of one that takes the nearest ConfigMap, which may be another for each root
	}
	g.nodes, g.index = nil, newIndex(g.referable, g.side)
	seen, size := map[followed]bool{}, 0
	var visit func(n *node, path []*node) error
	visit = func(n *node, path []*node) error {
		key := followed{input: n.root.input, cluster: n.parent.cluster(), digest: n.digest}
		if bytes.Contains(n.object.JSON, []byte(`From":`)) {
			key.top = n.top()
		}
		if n.isFollowed() && (seen[key] || slices.ContainsFunc(path, n.isNamesake)) {
			return nil
		}
		seen[key], g.nodes = true, append(g.nodes, n)
		for _, o := range n.result.Objects {
			if g.index.add(o, n); n.isFollowed() {
				size += len(o.JSON)
			}
		}
		if len(path) > maxDepth || len(seen) > maxFollowed || size > maxRendered {
			return fmt.Errorf("%s: what it deploys is past the limit of %d levels, %d releases or %d MiB; --exclude leaves it out",
				n.top().object.Origin, maxDepth, maxFollowed, maxRendered>>20)
		}
		for _, child := range n.children {
			if err := visit(child, append(path, n)); err != nil {
				return err
			}
		}
		return nil
	}
	for _, top := range g.tops {
		starts := top.instead
		if !top.isDropped {
			starts = []*node{top}
		}
		for _, n := range starts {
			if err := visit(n, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// isNamesake reports whether two nodes are one object of a cluster, as when it deploys itself.
func (n *node) isNamesake(other *node) bool {
	a, b := n.object.Metadata.Namespace, other.object.Metadata.Namespace
	return n.isLike(other) && (a == b || a == "" || b == "") && n.parent.cluster() == other.parent.cluster()
}

func (n *node) top() *node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// cluster returns where a node's objects go. It is empty for the tool's own cluster.
func (n *node) cluster() string {
	for ; n != nil; n = n.parent {
		if n.result.Cluster != nil {
			return *n.result.Cluster
		}
	}
	return ""
}

// dropUsedRoots drops the roots that some node has read, and reports whether there were any.
func (g *graph) dropUsedRoots() (dropped bool) {
	roots := map[use][]*node{}
	for _, n := range g.tops {
		if !n.isDropped && !n.root.hasValues && !slices.ContainsFunc(n.result.Objects, isOfPools) {
			at := use{n.root.input, n.root.file.Disk}
			roots[at] = append(roots[at], n)
		}
	}
	for _, n := range g.nodes {
		top := n.top()
		if top.isDropped && top.instead == nil { // just now
			continue
		}
		for _, disk := range n.read {
			at := use{n.root.input, disk}
			for _, used := range roots[at] {
				switch {
				case used.isDropped || used == n || !n.isFollowed() && used.root.file.Disk == n.root.file.Disk:
				case used != top:
					used.isDropped, dropped = true, true
				// A release of a chart does not stand for another release of it.
				case len(n.result.Objects) > 0 && (used.root.kind != chartRoot || slices.ContainsFunc(n.children, n.isLike)):
					used.isDropped, used.instead, dropped = true, []*node{n}, true
				}
			}
			g.used[at] = true
		}
	}
	return dropped
}

func (n *node) isLike(other *node) bool {
	return n.object.Type == other.object.Type && n.object.Metadata.Name == other.object.Metadata.Name
}

// due returns the next jobs to run: those of the first stage that has any.
func (g *graph) due() (due []*node) {
	first := lastStage
	for _, n := range g.nodes {
		if n.runs > 0 && (n.runs >= maxRuns || n.catalog.holdsIn(g.index)) {
			continue
		}
		if s := g.stageOf(n); s < first {
			first, due = s, []*node{n}
		} else if s == first {
			due = append(due, n)
		}
	}
	return due
}

// A stage orders jobs, so that few are run for a root that is then dropped, or before what they refer to is known.
type stage int

const (
	fileStage stage = iota
	folderStage
	overlayStage
	baseStage
	awaitingStage
	releaseStage
	lastStage
)

func (g *graph) stageOf(n *node) stage {
	switch t := n.object.Type; {
	case t == flux.Kustomization && flux.AwaitsSource(n.object, &catalog{index: g.index, asker: n}):
		return awaitingStage
	case t == flux.Kustomization || t == argo.ApplicationSet || t == argo.Application && !bytes.Contains(n.object.JSON, []byte(`"chart":`)):
		return folderStage
	case n.isFollowed():
		return releaseStage
	case n.root.kind == chartRoot:
		return lastStage
	case n.root.kind == kustomizationRoot && strings.Contains("/"+n.root.path, "/base"):
		return baseStage
	case n.root.kind == kustomizationRoot:
		return overlayStage
	}
	return fileStage
}

func (g *graph) run(ctx context.Context, n *node) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	n.catalog = &catalog{index: g.index, asker: n}
	job := deploy.Job{Tools: g.tools, Repository: g.repositoryOf(n.root, g.side), Catalog: n.catalog, Object: n.object}
	follow := followers[n.object.Type]
	if !n.isFollowed() {
		job.Files, follow = n.root.files, func(ctx context.Context, j *deploy.Job) error { return g.readRoot(ctx, j, *n.root, g.side) }
	}
	if n.isFollowed() || n.root.kind != fileRoot {
		g.progress("Rendering " + n.name().String())
	}
	var log *tree.Log
	job.Files, log = job.Files.Logged()
	job.Dirs = n.root.dirs
	result := job.Do(ctx, follow)
	if errors.Is(result.Err, limit.ErrRunaway) {
		return fmt.Errorf("%w\n%s", n.failure(result.Err), excludeAdvice)
	}
	n.runs, n.read = n.runs+1, log.Read()
	n.setResult(result)
	return ctx.Err()
}

// name returns a node's object as it may be named in what is printed.
func (n *node) name() object.Object {
	o := object.Object{Type: n.object.Type, Metadata: n.object.Metadata, Origin: n.object.Origin}
	if n.object.Secret.At("metadata", "name").Whole || n.object.Secret.At("metadata", "namespace").Whole {
		o.Metadata = object.Metadata{Name: setting.HiddenText}
	}
	return o
}

// setResult gives what has no origin the node's own, and makes a child of each object that is followed.
func (n *node) setResult(r deploy.Result) {
	earlier := map[[sha256.Size]byte]*node{}
	for _, child := range n.children {
		earlier[child.digest] = child
	}
	n.children, r.Objects = nil, slices.Clone(r.Objects)
	for i := range r.Objects {
		o := &r.Objects[i]
		if o.Origin.File == "" {
			o.Origin = n.object.Origin
		}
		if o.Unrendered != nil {
			o.Unrendered = new(*o.Unrendered)
			o.Unrendered.Source, o.Unrendered.Line = o.Origin.File, o.Origin.Line
		} else if followers[o.Type] != nil {
			child := &node{root: n.root, parent: n, object: *o, digest: digestOf(*o)}
			n.children = append(n.children, cmp.Or(earlier[child.digest], child))
		}
	}
	for i, u := range r.Unread {
		if u.Source == "" {
			r.Unread[i].Source, r.Unread[i].Line = n.object.Origin.File, n.object.Origin.Line
		}
		if name := n.name().Metadata; u.Name == n.object.Metadata.Name {
			r.Unread[i].Namespace, r.Unread[i].Name = name.Namespace, name.Name
		}
	}
	n.result = r
}
