package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
)

// Each folder of testdata/released has files of pools that were written for a
// release, and what that release printed for them. Never edit them to make a
// test pass: users keep such files in their repositories.

const releasedDir = "testdata/released"

// releasedAndNow decodes what the release printed into a file, and what the command prints now.
func releasedAndNow[T any](t *testing.T, folder, printed string, args ...string) (then, now T) {
	t.Helper()
	dir := filepath.Join(releasedDir, folder)
	data, err := os.ReadFile(filepath.Join(dir, printed))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &then))
	require.NotZero(t, then)

	for _, side := range []string{"before", "after"} {
		files, _ := filepath.Glob(filepath.Join(dir, side+".*"))
		require.Len(t, files, 1)
		args = append(args, "--"+side, files[0])
	}
	out := command("", args...)
	require.NoError(t, json.Unmarshal([]byte(out.stdout), &now), out.stderr)
	return then, now
}

func TestReleasedFilesOfPoolsBreakTheSameWorkloads(t *testing.T) {
	type review struct {
		Findings []struct{ Outcome, Name, Pool string }
	}
	for _, folder := range []string{"list", "printed", "karpenter", "eksctl"} {
		then, now := releasedAndNow[review](t, folder, "review.json", "review", "-o", "json", filepath.Join(releasedDir, "workloads.yaml"))
		assert.ElementsMatch(t, then.Findings, now.Findings, folder)
	}
}

// A list says all that there is to know, so the command may add nothing to it.
func TestReleasedListsOfPoolsAreReadWhole(t *testing.T) {
	type sides struct{ Before, After []map[string]any }
	for _, folder := range []string{"list", "printed"} {
		then, now := releasedAndNow[sides](t, folder, "pools.json", "pools")
		assert.ElementsMatch(t, then.Before, now.Before, folder)
		assert.ElementsMatch(t, then.After, now.After, folder)
	}
}

// The command may learn more of a platform's nodes, but not less.
func TestReleasedPlatformFilesKeepTheirTaintsAndLabels(t *testing.T) {
	type pool struct {
		Name   string
		Labels placement.Labels
		Taints placement.Taints
	}
	type sides struct{ Before, After []pool }
	for _, folder := range []string{"karpenter", "eksctl"} {
		then, now := releasedAndNow[sides](t, folder, "pools.json", "pools")
		for _, side := range [][2][]pool{{then.Before, now.Before}, {then.After, now.After}} {
			for _, was := range side[0] {
				found := false
				for _, p := range side[1] {
					if p.Name == was.Name {
						found = true
						assert.Equal(t, was.Taints.Keeper(), p.Taints.Keeper(), "%s: %s", folder, p.Name)
						assert.Subset(t, p.Labels, was.Labels, "%s: %s", folder, p.Name)
					}
				}
				assert.True(t, found, "%s: %s", folder, was.Name)
			}
		}
	}
}
