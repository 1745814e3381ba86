package syntax_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement/internal/syntax"
	_ "github.com/placement/placement/internal/testkit" // seeds rapid
)

func TestIntAgreesWithStrconv(t *testing.T) {
	text := rapid.OneOf(rapid.StringMatching(`[-+019_x/:]{0,4}`), rapid.StringMatching(`[-+]?0?922337203685477580[6-9]0?`), rapid.StringMatching(`[0-9]{18,22}`))
	rapid.Check(t, func(t *rapid.T) {
		s := text.Draw(t, "text")
		want, err := strconv.ParseInt(s, 10, 64)
		got, ok := syntax.Int(s)
		require.Equal(t, err == nil, ok)
		require.True(t, !ok || got == want)
		_, canonical := syntax.CanonicalInt(s)
		require.Equal(t, ok && strconv.FormatInt(want, 10) == s, canonical)
	})
}
