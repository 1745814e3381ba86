package kustomize

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

var gitEntries = map[string][3]string{
	"github.com/a/b/deploy/base?ref=v1":           {"https://github.com/a/b", "deploy/base", "v1"},
	"https://example.com/a/b/c.git/d?version=v2":  {"https://example.com/a/b/c.git", "d", "v2"},
	"ssh://git@example.com:22/a/b/c//d":           {"ssh://git@example.com:22/a/b/c", "d", ""},
	"git@example.com:a/b":                         {"git@example.com:a/b", ".", ""},
	"git::https://example.com/a/b/_git/c/d?ref=e": {"https://example.com/a/b/_git/c", "d", "e"},
}

func TestSplitGit(t *testing.T) {
	for entry, want := range gitEntries {
		repository, dir, revision := splitGit(entry)
		assert.Equal(t, want, [3]string{repository, dir, revision})
		assert.True(t, isRemote(entry))
	}
}

func FuzzSplitGit(f *testing.F) {
	for entry := range gitEntries {
		f.Add(entry)
	}
	f.Fuzz(func(t *testing.T, entry string) {
		_, dir, _ := splitGit(entry)
		assert.NotRegexp(t, "^(/|$)", dir)
	})
}
