package tree_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "github.com/placement/placement/cmd/placement/internal/source/sourcetest"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

func TestNothingLeadsOut(t *testing.T) {
	dir := st.Files{"outside": "a", "top/a": "a", "top/.git/config": "a"}.Dir(t)
	top := filepath.Join(dir, "top")
	require.NoError(t, errors.Join(os.Symlink("../outside", top+"/relative"), os.Symlink(dir, top+"/absolute"), os.Symlink(".git", top+"/git"),
		os.Symlink(top+"/a", top+"/inside"), os.Symlink("loop", top+"/loop"), syscall.Mkfifo(top+"/pipe", 0o600)))
	files := st.Tree(top)
	for name, want := range map[string]error{
		"../outside": tree.ErrOutside, "a/../../outside": tree.ErrOutside, dir + "/outside": tree.ErrOutside, "relative": tree.ErrOutside,
		"absolute/outside": tree.ErrOutside, "git/config": tree.ErrOutside, "pipe": tree.ErrIrregular, "none": fs.ErrNotExist, "inside": nil,
	} {
		_, err := files.ReadFile(name)
		require.ErrorIs(t, err, want, name)
	}
	_, err := files.ReadFile("loop")
	require.Error(t, err)
	_, err = files.ReadFile("none")
	assert.EqualError(t, err, "none: no such file or directory", "the folder may be a temporary one")
}

func TestAFileIsReadAsUTF8(t *testing.T) {
	files := st.Tree(st.Files{"8": "\xef\xbb\xbfé", "le": "\xff\xfe\xe9\x00", "be": "\xfe\xff\x00\xe9"}.Dir(t))
	for _, name := range []string{"8", "le", "be"} {
		text, err := files.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, "é", string(text))
	}
}

func TestGlobAndWith(t *testing.T) {
	base := st.Tree(st.Files{"a/1.yaml": "", "a/b/2.yaml": "", "a/.3.yaml": ""}.Dir(t))
	work := st.Tree(st.Files{"a/4.yaml": "", "a/5.yaml": "", "c/d/6.yaml": ""}.Dir(t))
	assert.Equal(t, []string{"a/1.yaml"}, base.Glob("*/*.yaml"))
	assert.Equal(t, []string{"a/1.yaml", "a/4.yaml", "a/b/2.yaml", "c/d/6.yaml"}, base.With(work, []string{"a/4.yaml", "c/d"}).Glob("**/*.yaml"))
}

func TestAMemoRunsAgainOnlyIfWhatItAskedForDiffers(t *testing.T) {
	first := st.Files{"read": "a", "listed/a": "", "other": "a"}
	for name, c := range map[string]struct {
		edit st.Files
		runs int
	}{
		"another file":       {st.Files{"other": "b", "listed/a": "b"}, 1},
		"its content":        {st.Files{"read": "b"}, 2},
		"a folder's names":   {st.Files{"listed/b": ""}, 2},
		"what was not there": {st.Files{"absent": ""}, 2},
	} {
		var memo tree.Memo[int]
		runs := 0
		for _, files := range []st.Files{first, first.With(c.edit), first} {
			dir := files.Dir(t)
			logged, log := st.Tree(dir).Logged()
			_, err := memo.Do(logged, "key", func(files *tree.Tree) (int, error) {
				runs++
				files.Has("absent")
				_, listErr := files.List("listed")
				_, readErr := files.ReadFile("read")
				return 0, errors.Join(listErr, readErr)
			})
			require.NoError(t, err)
			assert.Equal(t, []string{filepath.Join(dir, "read")}, log.Read(), "what is reused counts as read in this tree")
		}
		assert.Equal(t, c.runs, runs, name)
	}
}
