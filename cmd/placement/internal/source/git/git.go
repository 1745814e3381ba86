// Package git reads a repository through the git program, and leaves its work
// tree, index and refs alone. It runs nothing that the repository names, and
// reaches no remote.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoRepository is the error for a path that is in no work tree, or that cannot
// be seen to be in one because git is not installed.
var ErrNoRepository = errors.New("it is not in a git repository")

// A Repository is a work tree.
type Repository struct {
	Top     string   // absolute, with no link in it
	Remotes []string // their URLs
}

// Open finds the repository that holds a directory.
func Open(ctx context.Context, dir string) (*Repository, error) {
	top, err := run(ctx, dir, "rev-parse", "--show-toplevel")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%w, or git is not installed", ErrNoRepository)
	case err != nil && (strings.Contains(err.Error(), "not a git repository") || strings.Contains(err.Error(), "in a work tree")):
		return nil, ErrNoRepository
	case err != nil:
		return nil, err
	}
	r := &Repository{}
	if r.Top, err = filepath.EvalSymlinks(filepath.FromSlash(top)); err != nil {
		return nil, err
	}
	remotes, err := run(ctx, r.Top, "config", "-z", "--get-regexp", `^remote\..*\.url$`)
	if err != nil && !foundNothing(err) {
		return nil, err
	}
	for _, setting := range records(remotes) {
		_, url, _ := strings.Cut(setting, "\n")
		r.Remotes = append(r.Remotes, url)
	}
	return r, nil
}

// Ignored returns the files and directories that git ignores, relative to Top and
// with slashes. It includes those of submodules.
func (r *Repository) Ignored(ctx context.Context) ([]string, error) {
	listed, err := run(ctx, r.Top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	var ignored []string
	for _, name := range records(listed) {
		ignored = append(ignored, strings.TrimSuffix(name, "/"))
	}
	index, err := run(ctx, r.Top, "ls-files", "-z", "--stage")
	if err != nil {
		return nil, err
	}
	for _, record := range records(index) {
		if about, name, _ := strings.Cut(record, "\t"); strings.HasPrefix(about, modeSubmodule) && r.submodule(name) != nil {
			inner, err := r.submodule(name).Ignored(ctx)
			if err != nil {
				return nil, err
			}
			for _, file := range inner {
				ignored = append(ignored, path.Join(name, file))
			}
		}
	}
	return ignored, nil
}

// submodule returns nil for one that is not checked out.
func (r *Repository) submodule(name string) *Repository {
	top := filepath.Join(r.Top, filepath.FromSlash(name))
	if resolved, err := filepath.EvalSymlinks(top); err != nil || resolved != top {
		return nil
	}
	if _, err := os.Lstat(filepath.Join(top, ".git")); err != nil {
		return nil
	}
	return &Repository{Top: top}
}

func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "-c", "core.fsmonitor="}, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { // a hook has these, for its own repository
		name, _, _ := strings.Cut(setting, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE" || name == "GIT_COMMON_DIR"
	})
	cmd.Env = append(cmd.Env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	return cmd
}

// run returns what git prints, without the last line feed.
func run(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := command(ctx, dir, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %s (%w)", args[0], bytes.TrimSpace(exit.Stderr), err)
	}
	return strings.TrimSuffix(string(out), "\n"), cmp.Or(ctx.Err(), err)
}

// foundNothing tells git's "no" from its failures, which have other codes.
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// records splits what -z prints.
func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
