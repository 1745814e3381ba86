package pull

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// Git checks out a branch, a tag, a commit, or the highest tag in a range of
// versions. The empty revision is the default branch.
func (p *Puller) Git(ctx context.Context, what, url, revision string) (*tree.Tree, error) {
	return get(p, what, url, revision, func() (*tree.Tree, error) {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		dir, err := os.MkdirTemp(p.Temp, "git")
		if err == nil {
			dir, err = filepath.EvalSymlinks(dir)
		}
		if err == nil {
			err = checkout(ctx, dir, url, cmp.Or(revision, "HEAD"))
		}
		return tree.Pulled(dir, Redact(url)), err
	})
}

var (
	refName     = regexp.MustCompile(`^\w[\w./+@-]*$`)
	shortCommit = regexp.MustCompile(`^[0-9a-f]{7,39}$`)
)

func checkout(ctx context.Context, dir, url, revision string) error {
	if _, err := git(ctx, dir, "init", "--quiet", "--template="); err != nil {
		return err
	}
	fetch := func(ref string) error {
		if !refName.MatchString(ref) {
			return fmt.Errorf("it has no revision %q", ref)
		}
		_, err := git(ctx, dir, "fetch", "--quiet", "--depth=1", "--no-tags", "--", url, ref)
		return err
	}
	err, commit := fetch(revision), "FETCH_HEAD"
	if err != nil && shortCommit.MatchString(revision) { // which a server cannot be asked for
		commit = revision
		_, err = git(ctx, dir, "fetch", "--quiet", "--", url, "+refs/heads/*:refs/remotes/origin/*")
	} else if err != nil {
		if tag := highestTag(ctx, dir, url, revision); tag != "" {
			err = fetch("refs/tags/" + tag)
		}
	}
	if err == nil {
		_, err = git(ctx, dir, "checkout", "--quiet", "--detach", commit)
	}
	return err
}

func highestTag(ctx context.Context, dir, url, versions string) string {
	constraint, err := semver.NewConstraint(versions)
	if err != nil {
		return ""
	}
	refs, _ := git(ctx, dir, "ls-remote", "--tags", "--refs", "--", url)
	var matching []*semver.Version
	for ref := range strings.FieldsSeq(refs) {
		if tag, ok := strings.CutPrefix(ref, "refs/tags/"); ok {
			if v, err := semver.NewVersion(tag); err == nil && constraint.Check(v) {
				matching = append(matching, v)
			}
		}
	}
	if matching == nil {
		return ""
	}
	return slices.MaxFunc(matching, (*semver.Version).Compare).Original()
}

// The variables by which git, in a hook, would act on the user's repository.
var repositoryVariable = regexp.MustCompile(`^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|SHALLOW_FILE)=`)

func git(ctx context.Context, dir string, args ...string) (string, error) {
	c := exec.CommandContext(ctx, "git", append([]string{"-c", "core.hooksPath=" + os.DevNull, "-c", "maintenance.auto=false"}, args...)...)
	c.Dir, c.WaitDelay = dir, time.Second
	// The other protocols read this machine's files, or run a program.
	c.Env = append(slices.DeleteFunc(os.Environ(), repositoryVariable.MatchString),
		"GIT_ALLOW_PROTOCOL=https:http:ssh:git", "GIT_TERMINAL_PROMPT=0", "GIT_LFS_SKIP_SMUDGE=1")
	out, err := c.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(strings.TrimPrefix(string(exit.Stderr), "fatal: "))
	}
	return string(out), err
}
