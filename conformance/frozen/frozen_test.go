package frozen_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const batches, batchSize = 40, 50

var (
	record = flag.Bool("record", false, "pin new subjects, and record changed verdicts again")
	show   = flag.String("show", "", "print the values of a batch, such as Taints/7")
)

// A failure here means that users' node pools would be replaced, or that their
// files would no longer open. -record only adds subjects to this file.
func TestStoredBytesAreFrozen(t *testing.T) {
	comparePinned(t, "testdata/stored.txt", stored, false)
}

// Record these again only for a verdict that is corrected on purpose, in a
// commit of its own.
func TestPathsAndKindsArePinned(t *testing.T) {
	comparePinned(t, "testdata/verdicts.txt", verdicts, true)
}

func comparePinned(t *testing.T, file string, subjects map[string]subject, mayChange bool) {
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	pinned := map[string]string{}
	for line := range strings.Lines(string(data)) {
		batch, digest, _ := strings.Cut(strings.TrimSpace(line), " ")
		pinned[batch] = digest
	}

	var lines strings.Builder
	var differ []string
	for _, name := range slices.Sorted(maps.Keys(subjects)) {
		for i := range batches {
			batch, values := fmt.Sprint(name, "/", i), valuesOf(name, subjects[name], i)
			if batch == *show {
				fmt.Print(values)
			}
			digest := fmt.Sprintf("%.8x", sha256.Sum256([]byte(values)))
			if old, found := pinned[batch]; old != digest && (!*record || found && !mayChange) {
				differ = append(differ, batch)
			}
			delete(pinned, batch)
			fmt.Fprintln(&lines, batch, digest)
		}
	}
	require.Empty(t, pinned, "these batches are pinned, but no longer checked")
	if len(differ) > 0 {
		t.Fatalf("%d batches differ from %s. To see the values, compare the output of this command here and on a commit that passes:\n"+
			"go test -C conformance/frozen -run %s -show %s", len(differ), file, t.Name(), differ[0])
	}
	if *record {
		require.NoError(t, os.WriteFile(file, []byte(lines.String()), 0o600))
	}
}

// valuesOf returns a line for each value of a batch.
func valuesOf(name string, draw subject, batch int) string {
	var lines strings.Builder
	for i := batch * batchSize; i < (batch+1)*batchSize; i++ {
		fmt.Fprintf(&lines, "%d %+q\n", i, draw(sourceOf(name, i)))
	}
	return lines.String()
}
