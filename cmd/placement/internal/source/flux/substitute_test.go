package flux

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzExpand(f *testing.F) {
	for _, seed := range []string{"${A}", "${B:=${A}}", "$${A}", "${A:1:-9}", "${A: -9}", "${A:9}", "${A:9:1}", "${A:2:-2}", "${A:1:9223372036854775807}", "${A//a/b}", "${#A}", "${A[@]}", "${"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := variables{values: map[string]string{"A": "abc"}}.expand(text)
		require.NoError(t, err)
		if filled, _ := (variables{incomplete: true}).expand(text); !strings.Contains(text, "$$") {
			require.Equal(t, text, filled, "nothing is filled in when nothing is at hand")
		}
	})
}
