//go:build unix

package git_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/source/git"
)

// sandbox runs a script in a new repository, with none of the user's settings, and
// opens the one that the script ends in.
func sandbox(t *testing.T, script string) *git.Repository {
	t.Helper()
	home := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "config"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("XDG_CONFIG_HOME", home)
	require.NoError(t, os.WriteFile(filepath.Join(home, "config"), []byte("[user]\nname=t\nemail=t@example.com\n[init]\ndefaultBranch=main\n[protocol \"file\"]\nallow=always\n[uploadpack]\nallowFilter=true\n"), 0o600))
	cmd := exec.Command("sh", "-ec", "save() { git add -A; git commit -qm x; }; { git init repo; cd repo\n"+script+"\n} >&2; pwd")
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = home, &stderr
	dir, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	r, err := git.Open(t.Context(), strings.TrimSpace(string(dir)))
	require.NoError(t, err)
	return r
}

// contents gives a file as its text, with * if it is executable, and a link as "-> target".
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if entry.Type() == fs.ModeSymlink {
			target, err := os.Readlink(filepath.Join(dir, name))
			files[name] = "-> " + target
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = strings.TrimSpace(string(text))
		if info, _ := entry.Info(); info.Mode()&0o100 != 0 {
			files[name] += "*"
		}
		return err
	}))
	return files
}

func export(t *testing.T, r *git.Repository, revision string) map[string]string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, exportBase(t, r, revision, dir))
	return contents(t, dir)
}

func exportBase(t *testing.T, r *git.Repository, revision, dir string) error {
	base, err := r.MergeBase(t.Context(), revision)
	if err != nil {
		return err
	}
	lacking, err := r.Export(t.Context(), base, dir)
	if lacking != nil {
		return git.Lacks(lacking[0])
	}
	return err
}

func TestOpenFindsTheTopAndTheRemotes(t *testing.T) {
	r := sandbox(t, "git remote add origin ../a.git; git remote add other ../b; mkdir -p x/y; ln -s repo ../link; cd ../link/x/y")
	assert.Equal(t, "repo", filepath.Base(r.Top))
	assert.Equal(t, []string{"../a.git", "../b"}, r.Remotes)

	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(filepath.Dir(r.Top)))
	t.Setenv("GIT_DIR", filepath.Join(r.Top, ".git")) // as in a hook
	for _, dir := range []string{filepath.Dir(r.Top), filepath.Join(r.Top, ".git")} {
		_, err := git.Open(t.Context(), dir)
		require.ErrorIs(t, err, git.ErrNoRepository, dir)
	}
	t.Setenv("PATH", t.TempDir())
	_, err := git.Open(t.Context(), r.Top)
	require.ErrorIs(t, err, git.ErrNoRepository)
	assert.ErrorContains(t, err, "not installed")
}

func TestExportGivesTheMergeBaseAndChangesNothing(t *testing.T) {
	r := sandbox(t, `mkdir -p d/e; echo base >a; echo b >'d/e/é "b'; : >empty; echo run >s; chmod +x s; ln -s ../../outside d/link; save
		git branch pr; echo later >a; save; git checkout pr; echo mine >a; save; echo staged >a; git add a; echo edited >a`)
	before := contents(t, r.Top)
	assert.Equal(t, map[string]string{"a": "base", `d/e/é "b`: "b", "empty": "", "s": "run*", "d/link": "-> ../../outside"}, export(t, r, "main"))
	_, err := r.Ignored(t.Context())
	require.NoError(t, err)
	assert.Equal(t, before, contents(t, r.Top))
}

func TestAttributesFiltersAndHooksPlayNoPart(t *testing.T) {
	r := sandbox(t, `echo '$Format:%H$' >a; echo b >b; printf 'a export-subst filter=x\nb export-ignore\n' >.gitattributes; save
		printf '#!/bin/sh\ntouch %s/ran\n' "$PWD" >.git/mark; chmod +x .git/mark; mkdir -p .git/hooks
		for hook in post-checkout post-index-change reference-transaction; do cp .git/mark .git/hooks/$hook; done
		for key in filter.x.smudge filter.x.clean core.fsmonitor; do git config $key "$PWD/.git/mark"; done; touch a`)
	files := export(t, r, "HEAD")
	_, err := r.Ignored(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "$Format:%H$", files["a"])
	assert.Equal(t, "b", files["b"])
	assert.NoFileExists(t, filepath.Join(r.Top, "ran"))
}

func TestExportStaysInItsDirectory(t *testing.T) {
	r := sandbox(t, `echo a >a; save; inner=$(git rev-parse HEAD^{tree}); link=$(printf .. | git hash-object -w --stdin)
		tag() { git tag $1 $(git commit-tree -m x $(git mktree)); }
		printf "040000 tree $inner\t..\n" | tag dots
		printf "040000 tree $inner\t.git\n" | tag git
		printf "120000 blob $link\tup\n040000 tree $inner\tup\n" | tag link
		git update-ref HEAD $(git commit-tree -m x -p dots -p git -p link $inner)`)
	for _, revision := range []string{"dots", "git", "link"} {
		dir := filepath.Join(t.TempDir(), "in")
		require.NoError(t, os.Mkdir(dir, 0o700))
		require.Error(t, exportBase(t, r, revision, dir), revision)
		assert.NoFileExists(t, filepath.Join(dir, "..", "a"), revision)
	}
}

func TestSubmodulesAreAsTheyWereAtTheBase(t *testing.T) {
	r := sandbox(t, `git init ../lib; (cd ../lib; echo old >f; echo '*.tgz' >.gitignore; save)
		for name in same moved absent; do git submodule add ../lib $name; done; save; git tag base
		(cd moved; echo new >f; save); save; git submodule deinit -f absent; touch same/x.tgz`)
	files := export(t, r, "base")
	assert.Equal(t, "old", files["same/f"])
	assert.Equal(t, "old", files["moved/f"])
	assert.NotContains(t, files, "absent/f")
	ignored, err := r.Ignored(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"same/x.tgz"}, ignored)
}

func TestWhatASparseCheckoutLeavesOutIsNotDeleted(t *testing.T) {
	r := sandbox(t, "mkdir in out; echo a >in/a; echo b >in/b; echo c >out/c; save; git sparse-checkout set in; rm in/b")
	assert.Equal(t, map[string]string{"in/a": "a", "in/b": "b"}, export(t, r, "HEAD"))
}

func TestMissingHistoryNamesFetchDepth(t *testing.T) {
	const history = "echo 1 >a; save; git branch pr; echo 2 >a; save; git checkout pr; echo 3 >a; save; cd ..\n"
	shallow := sandbox(t, history+`git clone --depth 1 --no-single-branch "file://$PWD/repo" clone; cd clone`)
	for _, revision := range []string{"origin/main", "HEAD~1", "nothing", "--all", "-h", ""} {
		require.ErrorContains(t, exportBase(t, shallow, revision, t.TempDir()), "fetch-depth", revision)
	}
	partial := sandbox(t, history+`git clone --filter=blob:none "file://$PWD/repo" clone; cd clone`)
	require.ErrorContains(t, exportBase(t, partial, "origin/main", t.TempDir()), "the clone lacks a as it was", "it must not fetch")

	module := sandbox(t, history+`git init top; cd top; git submodule add "file://$PWD/../repo" m; git -C m checkout HEAD~1; save; git tag base
		git -C m checkout pr; save; git clone --recurse-submodules --shallow-submodules . ../clone; cd ../clone`)
	assert.Regexp(t, "submodule m: .*fetch-depth", exportBase(t, module, "base", t.TempDir()))
}

func TestIgnoredListsADirectoryOnce(t *testing.T) {
	r := sandbox(t, `printf 'out/\n*.log\n' >.gitignore; mkdir out src new; touch out/a out/b src/a src/a.log src/kept.log new/a new/b.log; git add -f src/a src/kept.log`)
	ignored, err := r.Ignored(t.Context())
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"out", "src/a.log", "new/b.log"}, ignored)
}
