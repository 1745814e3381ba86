package deploy

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// A branch, a range of versions and a tag such as "stable" all move on to the change,
// so the work tree stands for them. These stay where they are.
var (
	fixedTag = regexp.MustCompile(`^(refs/tags/)?([\w./-]*[/_-])?v?\d+(\.\d+)+([-+][\w.+-]*)?$`)
	commit   = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
)

const (
	absentPinNote = "The files at the tag or commit, which the clone lacks and for which the work tree's were read,"
	unpinnedNote  = "What the work tree changes since the tag or commit"
)

// at returns this repository's files at a revision.
func (j *Job) at(ctx context.Context, url, revision string) *tree.Tree {
	switch {
	case j.ignoresPins:
		return j.Files
	case fixedTag.MatchString(revision):
		revision = "refs/tags/" + strings.TrimPrefix(revision, "refs/tags/")
	case !commit.MatchString(revision):
		return j.Files
	}
	files := j.Revision(ctx, revision)
	if files == nil && url != "" {
		files, _ = j.Pull.Git(ctx, "", url, revision) // a tag may be made only after the merge
	}
	if files == nil {
		j.Note(absentPinNote)
		return j.Files
	}
	j.isPinned = true
	return files
}

// claimWorkTree does a pinned job again on the work tree, so that the walk does not take
// the next version of its files for something that is deployed.
func (j *Job) claimWorkTree(ctx context.Context, fresh Job, follow Follower) {
	fresh.ignoresPins = true
	fresh.do(ctx, follow)
	isSame := func(a, b object.Object) bool { return bytes.Equal(a.JSON, b.JSON) }
	if errors.Is(fresh.Err, limit.ErrRunaway) {
		j.Err = fresh.Err
	} else if !slices.EqualFunc(j.Objects, fresh.Objects, isSame) {
		j.Note(unpinnedNote)
	}
}
