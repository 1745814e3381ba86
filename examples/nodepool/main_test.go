package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// compare runs the command on two files with these contents.
func compare(t *testing.T, before, after string) (string, []string) {
	t.Helper()
	dir := t.TempDir() + string(filepath.Separator)
	require.NoError(t, os.WriteFile(dir+"a.json", []byte(before), 0o600))
	require.NoError(t, os.WriteFile(dir+"b.json", []byte(after), 0o600))
	report, err := run([]string{dir + "a.json", dir + "b.json"})
	if err != nil {
		return report, strings.Split(strings.ReplaceAll(err.Error(), dir, ""), "\n")
	}
	return report, nil
}

func TestDefaultShowsEachOutcome(t *testing.T) {
	report, err := run(nil)
	require.NoError(t, err)
	assert.Equal(t, `batch: kept: only the order of its taints changed
  keeper      "managed=true:PreferNoSchedule,spot=true:NoExecute,workload=batch:NoSchedule"
  GKE keeper  "all/managed/true/PREFER_NO_SCHEDULE,batch/spot/true/NO_EXECUTE,batch/workload/batch/NO_SCHEDULE"
gpu: replaced: its taints changed
  keeper      "accelerator=a100:NoSchedule,managed=true:PreferNoSchedule,team=ml:NoSchedule"
  GKE keeper  "all/managed/true/PREFER_NO_SCHEDULE,gpu/accelerator/a100/NO_SCHEDULE,gpu/team/ml/NO_SCHEDULE"
  add         team=ml:NoSchedule
  update      accelerator=a100:NoSchedule
  remove      trial=true:NoSchedule
legacy: deleted: it is no longer listed
  keeper      "managed=true:PreferNoSchedule"
  GKE keeper  "all/managed/true/PREFER_NO_SCHEDULE"
web: created: it is new
  keeper      "managed=true:PreferNoSchedule"
  GKE keeper  "all/managed/true/PREFER_NO_SCHEDULE"
`, report)
}

func TestVerdicts(t *testing.T) {
	const before = `{"all": [], "p": [{"key": "a", "value": true, "effect": "NO_SCHEDULE"}]}`
	for after, want := range map[string]string{
		`{"p": [{"key": "a", "value": "true", "effect": "NoSchedule"}]}`:                      "p: kept: nothing changed",
		"\ufeff{\r\n\"p\": [{\"KEY\": \"a\", \"Value\": true, \"effect\": \"no-schedule\"}]}": "p: kept: nothing changed",
		`{"p": ["", " a=true:NoSchedule "]}`:                                                  "p: kept: nothing changed",
		`{"all": ["a=true:NoSchedule"], "p": []}`:                                             "p: kept: taints only moved",
		`{"all": ["b:NoExecute"], "p": ["a=true:NoSchedule"]}`:                                "p: replaced",
		`{"p": null}`: "p: replaced",
		`{}`:          "p: deleted",
	} {
		report, problems := compare(t, before, after)
		assert.Empty(t, problems, after)
		assert.Contains(t, report, want, after)
	}
}

func TestUTF16FromPowerShellIsRead(t *testing.T) {
	const text = "{\r\n\"p\": [\"a=1:NoSchedule\"]}"
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		saved, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		report, problems := compare(t, text, saved)
		assert.Empty(t, problems)
		assert.Contains(t, report, "p: kept: nothing changed")
	}
}

func TestBadFilesGiveEveryProblemWithItsPlace(t *testing.T) {
	report, problems := compare(t,
		`{"all": ["a:NoSchedule", "b c:NoSchedule"], "p": ["x:Never", "a=1:NO_SCHEDULE", "k:NoExecute", "k=1:NoExecute"], "q": 7}`,
		`{"All": [], "p": [{"key": "a", "value": 1.5}, "k:NoExecute", {"kee": "z"}]}`)
	assert.Empty(t, report)
	want := []string{
		`a.json: all[1].key: invalid "b c"`,
		`a.json: p[0].effect: unsupported "Never"`,
		`a.json: p[3]: duplicate "k=1:NoExecute": [2] and [3]`,
		`a.json: p: duplicate "a=1:NoSchedule": "all" has`,
		`a.json: q: invalid "7"`,
		`b.json: "All": write "all"`,
		`b.json: p[0].value: invalid "1.5"`,
		`b.json: p[2]: unsupported "kee"`,
	}
	require.Len(t, problems, len(want))
	for i := range want {
		assert.Contains(t, problems[i], want[i])
	}
}

func TestUnreadableFilesNameTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"":                   "b.json: line 1: not JSON",
		"{\n\"p\": [,]}":     "b.json: line 2: not JSON",
		"{} {}":              "b.json: line 1: not JSON",
		"[]":                 "b.json: want an object",
		"null":               "b.json: want an object",
		`{"p": [], "p": []}`: `b.json: duplicate field "p"`,
		`{"p": [` + strings.Repeat("{},", 10_000) + `{}]}`: "b.json: p: invalid: input too large",
	} {
		_, problems := compare(t, "{}", content)
		require.Len(t, problems, 1)
		assert.Contains(t, problems[0], want)
	}
	_, err := run([]string{"only.json"})
	require.ErrorContains(t, err, "usage")
	_, err = run([]string{"before.json", "missing.json"})
	require.ErrorIs(t, err, os.ErrNotExist)
}
