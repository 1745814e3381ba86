package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/git"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// A repository is a work tree of git, or else a folder that is an argument.
type repository struct {
	top           string
	git           *git.Repository // or nil
	before, after *tree.Tree      // the same, but for the one that --base is of
	exported      string          // the top of before, if that is another
	ignored       []string
	lacking       []string // the files of before that a partial clone does not have, and that are empty there
	revisions     sync.Map // from a tag or commit to its func() *tree.Tree
}

func (p *repository) files(side object.Sides) *tree.Tree {
	if side == object.Before {
		return p.before
	}
	return p.after
}

// repositoryOf returns the repository that a root's objects refer to.
func (r *reading) repositoryOf(f *root, side object.Sides) deploy.Repository {
	if f.input == object.FromChange { // it says itself which side it is
		side = object.After
	}
	p := f.repo
	on := deploy.Repository{Files: p.files(side), Revision: func(ctx context.Context, name string) *tree.Tree { return r.revision(ctx, p, name) }}
	if p.git != nil {
		on.Remotes = p.git.Remotes
	}
	return on
}

// revision returns the files at a tag or commit, or nil if they are not at hand.
func (r *reading) revision(ctx context.Context, p *repository, name string) *tree.Tree {
	if p.git == nil {
		return nil
	}
	export, _ := p.revisions.LoadOrStore(name, sync.OnceValue(func() *tree.Tree {
		dir, err := os.MkdirTemp(r.temp, "revision")
		if err != nil {
			return nil
		}
		if lacking, err := p.git.Export(ctx, name, dir); err != nil || lacking != nil {
			return nil
		}
		return tree.New(tree.Folder{
			Top: dir, Pulled: true, Excluded: r.exclusion(p.after.Name),
			Name: func(file string) string { return strings.TrimPrefix(name, "refs/tags/") + ":" + file },
		})
	}))
	return export.(func() *tree.Tree)()
}

// nowhere is the repository of a file that has none: nothing else is read for it.
var nowhere = &repository{before: tree.Empty, after: tree.Empty}

type repositories struct {
	cwd   string                 // with no link in it
	byDir map[string]*repository // nil for a folder that is not in git
	byTop map[string]*repository
	main  *repository // that of --base, or else of the current directory; or nowhere
}

func (r *reading) findRepositories(ctx context.Context) (err error) {
	for _, pattern := range r.Exclude {
		if pattern == "" || !doublestar.ValidatePathPattern(pattern) {
			return fmt.Errorf("--exclude %q is not a pattern such as 'apps/legacy' or '**/test-*.yaml'", pattern)
		}
	}
	r.byDir, r.byTop, r.main = map[string]*repository{}, map[string]*repository{}, nowhere
	if r.cwd, err = os.Getwd(); err == nil {
		r.cwd, err = filepath.EvalSymlinks(r.cwd)
	}
	if err != nil {
		return err
	}
	own, err := r.gitOf(ctx, r.cwd, false)
	if own != nil {
		r.main = own
	}
	if r.Base == "" {
		return nil // git's complaint matters only once a path needs it
	}
	if err != nil {
		return err
	}
	// It is the current directory's, unless the arguments are all elsewhere.
	for _, typed := range slices.Backward(r.Paths) {
		if typed == "-" {
			continue
		}
		p, _, err := r.place(ctx, typed)
		if err != nil {
			return err
		}
		if p.git != nil {
			r.main = p
		}
		if p == own {
			break
		}
	}
	if r.main == nowhere {
		return errors.New("--base needs a git repository, and neither the current directory nor an argument is in one")
	}
	if err := r.export(ctx, r.main); err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	return nil
}

func (r *reading) export(ctx context.Context, p *repository) (err error) {
	r.progress("Reading " + r.Base)
	// A command of --render may take a name from its folder.
	p.exported = filepath.Join(r.temp, "base", filepath.Base(p.top))
	if err := os.MkdirAll(p.exported, 0o700); err != nil {
		return err
	}
	base, err := p.git.MergeBase(ctx, r.Base)
	if err != nil {
		return err
	}
	if p.lacking, err = p.git.Export(ctx, base, p.exported); err != nil {
		return err
	}
	removed, err := p.git.RemovedSubmodules(ctx, base)
	if err != nil {
		return err
	}
	for _, name := range removed {
		r.sink.Note("What was in the submodule " + p.after.Name(name) + ", which the change removes. Check it out elsewhere, and give it with --before.")
	}
	if p.ignored, err = p.git.Ignored(ctx); err != nil {
		return err
	}
	p.before = r.newTree(p.exported, p.after.Name).With(p.after, p.ignored)
	return nil
}

// checkLacking refuses a review that needed a file which the clone lacks at the base.
func (r *reading) checkLacking(ctx context.Context, before *graph) error {
	if r.main.lacking == nil {
		return nil
	}
	needed := map[string]bool{}
	for at := range before.used {
		needed[at.disk] = true
	}
	for _, f := range r.roots {
		needed[f.file.Disk] = true
	}
	for _, typed := range r.Values {
		if p, name, err := r.place(ctx, typed); err == nil {
			needed[filepath.Join(p.exported, name)] = true
		}
	}
	for _, name := range r.main.lacking {
		if f, _ := r.main.before.Stat(name); needed[f.Disk] || len(r.Render) > 0 && !f.Excluded {
			return fmt.Errorf("--base: %w", git.Lacks(name))
		}
	}
	return nil
}

// isBased reports whether a path is read at the merge base too.
func (p *repository) isBased(name string) bool {
	return p.exported != "" && !slices.ContainsFunc(p.ignored, func(ignored string) bool { return strings.HasPrefix(name+"/", ignored+"/") })
}

// gitOf returns the work tree that holds a folder, or nil.
func (r *reading) gitOf(ctx context.Context, dir string, typedAbsolute bool) (*repository, error) {
	if p, known := r.byDir[dir]; known {
		return p, nil
	}
	g, err := git.Open(ctx, dir)
	if errors.Is(err, git.ErrNoRepository) {
		r.byDir[dir] = nil
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if r.byTop[g.Top] == nil {
		files := r.newTree(g.Top, func(name string) string {
			name = filepath.Join(g.Top, name)
			if relative, err := filepath.Rel(r.cwd, name); err == nil && !typedAbsolute {
				return relative
			}
			return name
		})
		r.byTop[g.Top] = &repository{top: g.Top, git: g, before: files, after: files}
	}
	r.byDir[dir] = r.byTop[g.Top]
	return r.byDir[dir], nil
}

// place returns the repository of a path that the user typed, and the path in it.
// The path need not exist, since it may only at the merge base.
func (r *reading) place(ctx context.Context, typed string) (*repository, string, error) {
	existing, rest := typed, "."
	resolved, err := filepath.EvalSymlinks(existing)
	for errors.Is(err, fs.ErrNotExist) && existing != filepath.Dir(existing) {
		existing, rest = filepath.Dir(existing), filepath.Join(filepath.Base(existing), rest)
		resolved, err = filepath.EvalSymlinks(existing)
	}
	if err != nil {
		return nil, "", err
	}
	if !filepath.IsAbs(resolved) {
		resolved = filepath.Join(r.cwd, resolved)
	}
	name := func(name string) string { return filepath.Join(existing, name) }
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		resolved, rest = filepath.Dir(resolved), filepath.Base(resolved)
		name = func(name string) string {
			if name == rest {
				return typed
			}
			return filepath.Join(filepath.Dir(typed), name)
		}
	}
	p, err := r.gitOf(ctx, resolved, filepath.IsAbs(typed))
	if err != nil {
		return nil, "", err
	}
	if p == nil {
		files := r.newTree(resolved, name)
		p = &repository{top: resolved, before: files, after: files}
	}
	inside, err := filepath.Rel(p.top, filepath.Join(resolved, rest))
	return p, filepath.ToSlash(inside), err
}

func (r *reading) newTree(top string, name func(string) string) *tree.Tree {
	return tree.New(tree.Folder{Top: top, Name: name, Excluded: r.exclusion(name)})
}

// exclusion applies --exclude both to a path in a tree and to what the user calls it.
func (r *reading) exclusion(name func(string) string) func(string) bool {
	return func(path string) bool { return r.excludes(path) || r.excludes(name(path)) }
}

// excludes reports whether --exclude matches a path or a folder above it. A pattern with no slash matches at any depth.
func (r *reading) excludes(name string) bool {
	for _, pattern := range r.Exclude {
		anywhere := !strings.Contains(strings.TrimSuffix(pattern, "/"), "/")
		pattern = path.Clean(filepath.ToSlash(pattern))
		for name := path.Clean(filepath.ToSlash(name)); name != path.Dir(name); name = path.Dir(name) {
			if doublestar.MatchUnvalidated(pattern, name) || anywhere && path.Base(name) != ".." && doublestar.MatchUnvalidated(pattern, path.Base(name)) {
				return true
			}
		}
	}
	return false
}
