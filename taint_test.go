package placement_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
)

func TestParseTaintsReadsWhatPeopleWrite(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "",
		" ,\r\n, ":                             "",
		"quiet:NoSchedule":                     "quiet=:NoSchedule",
		"quiet=:no-schedule":                   "quiet=:NoSchedule",
		" a = b : NO_SCHEDULE\t":               "a=b:NoSchedule",
		"db.example.com/main:NoSchedule":       "db.example.com/main=:NoSchedule",
		"lane=db:NoSchedule,lane=db:NoExecute": "lane=db:NoSchedule,lane=db:NoExecute",
		"\ufeffb:NoExecute\r\n\r\na:NoExecute,\nc:NoExecute\rd:NoExecute": "b=:NoExecute,a=:NoExecute,c=:NoExecute,d=:NoExecute",
	} {
		ts, err := placement.ParseTaints(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, ts.String())
		assert.Equal(t, want == "", ts == nil)
	}
}

func TestParseTaintsReportsEveryProblem(t *testing.T) {
	ts, err := placement.ParseTaints("a/b/c:NoSchedule,,k=x/y:NoSchedule,bare,bare,k:NoSchedule,x:,y:NoSchedule-,a:b:c")
	assert.Nil(t, ts)
	assert.Equal(t, []string{
		"[0].key invalid", "[1].value invalid", "[2] invalid", "[3] invalid", "[4] duplicate", "[5].effect required", "[6] invalid", "[7] invalid",
	}, testkit.Places(err))
}

func TestRemovalsAreRefusedByName(t *testing.T) {
	for _, text := range []string{"a-", "a:NoSchedule-", "a=b:NoSchedule- "} {
		_, err := placement.ParseTaint(text)
		require.ErrorContains(t, err, "removal")
		_, err = placement.DecodeTaints([]string{text})
		require.ErrorContains(t, err, "removal")
	}
	_, err := placement.DecodeTaints(map[string]string{"a": "b:NoSchedule-"})
	require.ErrorContains(t, err, "removal")
}

func TestParseAfterPrint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ts := placementtest.Taints().Draw(t, "taints")
		back, err := placement.ParseTaints(ts.String())
		require.NoError(t, err)
		require.Equal(t, append(placement.Taints(nil), ts...), back)
	})
}

func TestParsersRefuseOversizedInput(t *testing.T) {
	huge := strings.Repeat(" ", 4<<20+1)
	for name, err := range map[string]error{
		"taint":             errOf(placement.ParseTaint(huge)),
		"effect":            errOf(placement.ParseEffect(huge)),
		"taints":            errOf(placement.ParseTaints(huge)),
		"requirements":      errOf(placement.ParseRequirements(huge)),
		"many taints":       errOf(placement.ParseTaints(testkit.ManyTaints(10_001).String())),
		"many requirements": errOf(placement.ParseRequirements(strings.Repeat("a,", 10_000) + "a")),
		"many values":       errOf(placement.ParseRequirements("a in (" + strings.Repeat("v,", 10_000) + "v)")),
	} {
		require.ErrorIs(t, err, placement.ErrTooLarge, name)
	}
	require.NoError(t, errOf(placement.ParseTaints(huge[1:])))
	require.NoError(t, errOf(placement.ParseTaints(testkit.ManyTaints(10_000).String()+",,,")))
	require.NoError(t, errOf(placement.ParseRequirements(strings.Repeat("a,", 9_999)+"a in ("+strings.Repeat("v,", 9_999)+"v)")))
}

func errOf[T any](_ T, err error) error { return err }

func TestPromisedAllocations(t *testing.T) {
	longest := make(placement.Taints, 8)
	for i := range longest {
		longest[i] = placement.Taint{
			Key:   fmt.Sprintf("%s/%063d", strings.Repeat("p", 253), i),
			Value: strings.Repeat("v", 63), Effect: placement.PreferNoSchedule,
		}
	}
	allocations := func(f func()) int { return int(testing.AllocsPerRun(20, f)) }
	var text string
	var err error
	for _, ts := range []placement.Taints{testkit.ManyTaints(8), longest} {
		assert.Equal(t, 1, allocations(func() { text = ts.Hash() }))
		assert.Equal(t, 1, allocations(func() { text = ts.Keeper() }))
		assert.Equal(t, 1, allocations(func() { text = ts.String() }))
		assert.Equal(t, 1, allocations(func() { _, err = placement.ParseTaints(text) }))
		require.NoError(t, err)
	}
	spaced := strings.NewReplacer(":NoS", " : NO_S", ",", " ,\r\n").Replace(testkit.ManyTaints(8).String())
	assert.Equal(t, 1, allocations(func() { _, err = placement.ParseTaints(spaced) }))
	require.NoError(t, err)
	many := testkit.ManyTaints(64)
	assert.Zero(t, allocations(func() { err = many.Validate() }))
	require.NoError(t, err)
}

func FuzzParseTaints(f *testing.F) {
	for _, seed := range []string{"a=b:NoSchedule", "a.io/b:no-execute,\r\nc=:NoExecute", " a = b : NO_SCHEDULE ", "a:NoSchedule-", "=:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if ts, err := placement.ParseTaints(text); err == nil {
			require.NoError(t, ts.Validate())
			back, err := placement.ParseTaints(ts.String())
			require.NoError(t, err)
			require.Equal(t, ts, back)
		}
	})
}

func FuzzParseTaint(f *testing.F) {
	for _, seed := range []string{"a=b:NoSchedule", "a.io/b:no-execute", "a\n=:NoExecute", "a=b=c:NoSchedule"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if taint, err := placement.ParseTaint(text); err == nil {
			require.NoError(t, taint.Validate())
			back, err := placement.ParseTaint(taint.String())
			require.NoError(t, err)
			require.True(t, taint.Equal(back))
		}
	})
}

func FuzzParseEffectAndOperator(f *testing.F) {
	for _, seed := range []string{"NO_SCHEDULE", "prefer-noSchedule", "not_in", "GT", "no__execute"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		letters := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(text))
		if effect, err := placement.ParseEffect(text); err == nil {
			require.Equal(t, letters, strings.ToLower(string(effect)))
			require.Equal(t, effect, placement.EffectOf(effect.Spell(placement.Kebab)))
		}
		if op, err := placement.ParseOperator(text); err == nil {
			require.Equal(t, letters, strings.ToLower(string(op)))
			require.Equal(t, op, placement.OperatorOf(op.Spell(placement.UpperSnake)))
		}
	})
}

func TestUnknownEffectsAreRefusedOrKept(t *testing.T) {
	for _, text := range []string{"NoSchedul", "NO__SCHEDULE", "_NoSchedule", "NoSchedule-", "NoSche_dule", "No Schedule", " NoSchedule", "Noſchedule", "\x0eoSchedule"} {
		_, err := placement.ParseEffect(text)
		require.ErrorContains(t, err, "want NoSchedule, PreferNoSchedule or NoExecute", text)
		assert.Equal(t, text, placement.EffectOf(text).Spell(placement.UpperSnake))
	}
	_, err := placement.ParseEffect("")
	assert.Equal(t, []string{" required"}, testkit.Places(err))
}
