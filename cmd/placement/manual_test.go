package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Where the manual shows commands on the examples and then their output, that is what
// they print in a fresh clone.
func TestTheManualShowsRealOutput(t *testing.T) {
	pages := map[string]string{}
	for _, page := range []string{"README.md", "docs/review.md"} {
		text, err := os.ReadFile(filepath.Join("../..", page))
		require.NoError(t, err)
		pages[page] = string(text)
	}
	clone := t.TempDir()
	for _, dir := range []string{"examples/cluster", "cmd/placement/example"} {
		require.NoError(t, os.CopyFS(filepath.Join(clone, dir), os.DirFS(filepath.Join("../..", dir))))
	}
	t.Chdir(clone)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	shell := func(line string) {
		out, err := exec.CommandContext(t.Context(), "sh", "-ec", line).CombinedOutput()
		require.NoError(t, err, "%s: %s", line, out)
	}
	shell("git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm examples")

	for page, text := range pages {
		examples := regexp.MustCompile("(?s)```sh\n([^`]*example[^`]*)```\n\n```text\n(.*?)```\n").FindAllStringSubmatch(text, -1)
		require.NotEmpty(t, examples, page)
		for _, example := range examples {
			var printed string
			for line := range strings.Lines(example[1]) {
				line, _, _ = strings.Cut(line, " #")
				if args, ours := strings.CutPrefix(line, "placement "); ours {
					printed += command("", strings.Fields(args)...).stdout
				} else {
					shell(line)
				}
			}
			assert.Equal(t, example[2], printed, page)
		}
	}
}
