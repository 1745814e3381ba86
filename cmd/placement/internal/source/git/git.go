// Package git reads a repository through the git program, and leaves its work
// tree, index and refs alone.
package git

import (
	"context"
	"errors"
)

// ErrNoRepository is the error for a path that is in no work tree.
var ErrNoRepository = errors.New("it is not in a git repository")

// A Repository is a work tree.
type Repository struct {
	Top     string   // absolute, with no link in it
	Remotes []string // their URLs
}

// Open finds the repository that holds a directory.
func Open(ctx context.Context, dir string) (*Repository, error) { return nil, errors.ErrUnsupported }

// Export writes into an empty directory the files at the merge base of a revision and HEAD.
func (r *Repository) Export(ctx context.Context, revision, dir string) error {
	return errors.ErrUnsupported
}

// Ignored returns the files and directories that git ignores, relative to Top and with slashes.
func (r *Repository) Ignored(ctx context.Context) ([]string, error) {
	return nil, errors.ErrUnsupported
}
