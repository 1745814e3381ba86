package conformance_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// files returns the repository's files with these endings, by path.
func files(t *testing.T, endings ...string) map[string]string {
	t.Helper()
	found := map[string]string{}
	require.NoError(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		for _, ending := range endings {
			if err == nil && strings.HasSuffix(path, ending) {
				var data []byte
				data, err = os.ReadFile(path)
				found[path] = string(data)
			}
		}
		return err
	}))
	require.NotEmpty(t, found)
	return found
}

// Each piece of code in the manual is copied from a file that tests compile or
// apply, so it cannot go stale.
func TestCodeInTheManualIsTested(t *testing.T) {
	words := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	var tested strings.Builder
	for _, source := range files(t, ".go", ".tf") {
		tested.WriteString(words(source) + "\n")
	}
	blocks := 0
	for page, text := range files(t, ".md") {
		for _, block := range regexp.MustCompile("(?s)```(?:go|hcl)\n(.*?)```").FindAllStringSubmatch(text, -1) {
			blocks++
			if !strings.Contains(tested.String(), words(block[1])) {
				t.Errorf("%s has code that no source file has:\n%s", page, block[1])
			}
		}
	}
	assert.NotZero(t, blocks)
}

func TestLinksInTheManualLeadToFiles(t *testing.T) {
	for page, text := range files(t, ".md") {
		for _, link := range regexp.MustCompile(`]\(([\w./-]+)(#[\w-]+)?\)`).FindAllStringSubmatch(text, -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
			assert.NoError(t, err, page)
		}
	}
}
