package deploy

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

var (
	plainName = regexp.MustCompile(`^\w[\w./+-]*$`)
	commit    = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
	surelyTag = regexp.MustCompile(`^refs/tags/|^v?\d+\.\d+\.\d+`) // any other name may be a branch
	versions  = regexp.MustCompile(`[*<>^~|]|\.[xX]$`)
)

// at returns this repository's files at a revision. A branch and a range of versions
// move on to the change, so the work tree stands for them.
func (j *Job) at(ctx context.Context, url, revision string) *tree.Tree {
	if versions.MatchString(revision) {
		j.Note("The tag, for which the work tree stood in, that meets the range of versions")
	}
	if j.ignoresPins || revision == "HEAD" || !plainName.MatchString(revision) || versions.MatchString(revision) {
		return j.Files
	}
	tag := strings.TrimPrefix(revision, "refs/tags/")
	files := j.Revision(ctx, "refs/tags/"+tag)
	switch {
	case files != nil:
	case commit.MatchString(revision):
		files = j.Revision(ctx, revision)
	case surelyTag.MatchString(revision):
		files = j.Revision(ctx, "refs/tags/v"+tag) // as Flux's semver finds it
	default:
		return j.Files
	}
	absent := &lack.Error{Reason: "the clone lacks its revision " + tag + ", so the work tree was read in its place"}
	if files == nil && url != "" {
		var err error
		if files, err = j.Pull.Git(ctx, "", url, revision); err != nil {
			absent.Remedy = lack.In(err).Remedy
		}
	}
	if files == nil { // a tag may be made only after the merge
		if !slices.ContainsFunc(j.Unread, func(u object.Unread) bool { return u.Reason == absent.Reason }) {
			_ = j.Try(absent) // which records it
		}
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
		j.Note("What the work tree changes since the tag or commit")
	}
}
