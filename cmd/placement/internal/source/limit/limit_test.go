package limit_test

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/source/limit"
)

func TestRunGivesUp(t *testing.T) {
	greedy := func() (int, error) {
		held := make([]byte, 64<<20)
		runtime.GC()
		<-t.Context().Done()
		return int(held[0]), nil
	}
	_, err := limit.Run(t.Context(), limit.Bounds{Time: time.Minute, Memory: 1 << 20, Stack: 1 << 40}, greedy)
	require.ErrorIs(t, err, limit.ErrRunaway)
	require.ErrorContains(t, err, "memory")

	_, err = limit.Run(t.Context(), limit.Bounds{Time: time.Millisecond, Memory: 1 << 40, Stack: 1 << 40}, greedy)
	require.ErrorIs(t, err, limit.ErrRunaway)

	var recurse func(depth int) int
	recurse = func(depth int) int {
		if depth == 0 {
			<-t.Context().Done()
			return 0
		}
		return 1 + recurse(depth-1)
	}
	_, err = limit.Run(t.Context(), limit.Bounds{Time: time.Minute, Memory: 1 << 40, Stack: 1 << 20}, func() (int, error) { return recurse(500_000), nil })
	require.ErrorContains(t, err, "stack")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = limit.Run(ctx, limit.Rendering, greedy)
	require.ErrorIs(t, err, context.Canceled)

	_, err = limit.Run(t.Context(), limit.Rendering, func() (int, error) { panic("a bug") })
	assert.EqualError(t, err, "it cannot be rendered: a bug")
}

func TestAliases(t *testing.T) {
	long := "a: &a " + strings.Repeat("x", 1<<20) + "\n"
	for text, refused := range map[string]bool{
		long + "b: [*a, *a]": false, "a: &a [*": false,
		long + "b: [" + strings.Repeat("*a,", 30) + "]":              true,
		"a: 1\n---\n" + long + "b:\n" + strings.Repeat("- *a\n", 30): true,
		"a: &a [*a]": true,
	} {
		assert.Equal(t, refused, limit.Aliases([]byte(text)) != nil, text[len(text)-8:])
	}
}
