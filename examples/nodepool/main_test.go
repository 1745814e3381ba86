package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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

func TestBadFilesGiveEveryProblemWithItsPlace(t *testing.T) {
	report, problems := compare(t,
		`{"all": ["a:NoSchedule", "b c:NoSchedule"], "p": ["", "x:Never", "a=1:NO_SCHEDULE"], "q": 7}`,
		`{"All": [], "p": [{"key": "a", "value": 1.5}, "k:NoExecute", "k=1:NoExecute", {"kee": "z"}]}`)
	assert.Empty(t, report)
	want := []string{
		`a.json: all[1].key: invalid "b c"`,
		`a.json: p[1].effect: unsupported "Never"`,
		`a.json: p[2]: duplicate "a=1:NoSchedule": all[0]`,
		`a.json: q: invalid "7"`,
		`b.json: "All": write "all"`,
		`b.json: p[0].value: invalid "1.5"`,
		`b.json: p[3]: unsupported "kee"`,
		`b.json: p[2]: duplicate "k=1:NoExecute": [1] and [2]`,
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
		"\xff\xfe{\x00}\x00": "b.json: the file is UTF-16",
		`{"p": [], "p": []}`: "b.json: p: the list is given more than once",
		`{"p": [` + strings.Repeat("{},", 10_000) + `{}]}`: "b.json: p: input too large",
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
