package live_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/internal/testkit"
)

// moduleKeeper computes the GKE module's keeper of p in plain HCL.
const moduleKeeper = `join(",", sort(concat(
	[for t in p.all : "all/${t.key}/${t.value}/${t.effect}"],
	[for t in p.pool : "${p.name}/${t.key}/${t.value}/${t.effect}"])))`

const ourKeeper = `provider::placement::gke_module_keeper(p.name, p.all, p.pool)`

func TestOpenTofuAndOurFunctionGiveTheRecordedKeepers(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "placement")
	file, err := filepath.Abs(testdata + "keepers.jsonl")
	require.NoError(t, err)
	o := w.apply(fmt.Sprintf(`
		locals { pools = [for line in compact(split("\n", file(%q))) : jsondecode(line)] }
		output "module" { value = [for p in local.pools : %s] }
		output "ours" { value = [for p in local.pools : %s] }`, file, moduleKeeper, ourKeeper), "")
	var want []any
	for _, row := range testkit.Rows[struct{ Keeper string }](t, file) {
		want = append(want, row.Keeper)
	}
	assert.Equal(t, want, o.outputs["module"])
	assert.Equal(t, want, o.outputs["ours"])
}

func randomID(keepers string) string {
	return "resource \"random_id\" \"name\" {\nbyte_length = 8\nkeepers = {" + keepers + "}\n}\noutput \"id\" { value = random_id.name.hex }\n"
}

func TestRandomIDSurvivesTheSwitchToOurFunction(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "placement")
	config := func(keeper, value string) string {
		return randomID(fmt.Sprintf(`taints = one([for p in [{
			name = "gpu", all = [{key = "z", value = true, effect = "NO_EXECUTE"}], pool = [{key = "a", value = %q, effect = "NO_SCHEDULE"}]
		}] : %s])`, value, keeper))
	}
	id := w.apply(config(moduleKeeper, "t4"), "create").outputs["id"]
	assert.Equal(t, id, w.apply(config(ourKeeper, "t4"), "").outputs["id"])
	assert.NotEqual(t, id, w.apply(config(ourKeeper, "a100"), "replace").outputs["id"])
}

func TestStartingToTrackNoTaintsKeepsTheID(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "placement")
	id := w.apply(randomID(`machine = "small"`), "create").outputs["id"]
	assert.Equal(t, id, w.apply(randomID(`machine = "small", taints = provider::placement::keeper([])`), "update").outputs["id"])
	w.apply(randomID(`machine = "small", taints = provider::placement::keeper(["a:NoSchedule"])`), "replace")
}

func TestFunctionsReadWhatModulesPass(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "placement")
	call := func(expression string) string {
		return `output "x" { value = [provider::placement::` + expression + "] }\n"
	}
	for expression, want := range map[string]any{
		`keeper([]) == null`: true,
		`keeper([{key = "b", effect = "NO_EXECUTE"}, {key = "a", value = 1.5, effect = "NoSchedule"}, "b:NoExecute"])`: "a=1.5:NoSchedule,b=:NoExecute",
		`keeper([{key = "a", value = terraform_data.x.output, effect = "NoSchedule"}])`:                                "a=late:NoSchedule",
		`parse_taints("")`:             []any{},
		`parse_taints("a:no-execute")`: []any{map[string]any{"key": "a", "value": "", "effect": "NoExecute"}},
	} {
		w := newWorkspace(t, "placement")
		assert.Equal(t, []any{want}, w.apply(late("x", `"late"`)+call(expression), "").outputs["x"], expression)
	}
	for expression, want := range map[string]string{
		`keeper([{key = "a", valeu = "x", effect = "NoSchedule"}])`: "did you mean value?",
		`keeper(["a=1:NoSchedule", "a=2:NoSchedule"])`:              "same key and effect",
		`keeper(null)`:                         "must not be null",
		`gke_module_keeper("p", [], [7])`:      `"own"`,
		`parse_taints("a:NoSchedule,b:Never")`: "[1].effect",
	} {
		assert.Contains(t, w.plan(call(expression)).errors, want, expression)
	}
}
