package live_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/platform"
)

// moduleKeeper computes the GKE module's keeper of p in plain HCL.
const moduleKeeper = `join(",", sort(concat(
	[for t in p.all : "all/${t.key}/${t.value}/${t.effect}"],
	[for t in p.pool : "${p.name}/${t.key}/${t.value}/${t.effect}"])))`

const ourKeeper = `provider::placement::gke_module_keeper(p.name, p.all, p.pool)`

func TestPlainHCLAndOurFunctionGiveTheRecordedKeepers(t *testing.T) {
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

func TestModuleFunctionsSpellAndValidate(t *testing.T) {
	t.Parallel()
	gke, err := platform.GKE.PoolName("gpu", placement.Keepers{"disk": "100", "spot": "true"})
	require.NoError(t, err)
	aks, err := platform.AKSSystem.PoolName("sys", nil)
	require.NoError(t, err)
	results := [][2]string{
		{`taints([], "camel")`, `[]`},
		{`taints("a=1:NO_SCHEDULE", "camel")`, `[{"key": "a", "value": "1", "effect": "NoSchedule"}]`},
		{`taints({a = "NoExecute"}, "upper_snake")`, `[{"key": "a", "value": "", "effect": "NO_EXECUTE"}]`},
		{`taints(toset([{key = "a", value = true, effect = "PreferNoSchedule"}]), "kebab")`, `[{"key": "a", "value": "true", "effect": "prefer-no-schedule"}]`},
		{`taints([{key = terraform_data.x.output, value = null, effect = "NoSchedule"}], "camel")`, `[{"key": "late", "value": "", "effect": "NoSchedule"}]`},
		{`requirements([], "camel")`, `[]`},
		{`requirements("a notin (x)", "kebab")`, `[{"key": "a", "operator": "not-in", "values": ["x"]}]`},
		{`requirements([{key = "a", operator = "DoesNotExist"}], "upper_snake")`, `[{"key": "a", "operator": "DOES_NOT_EXIST", "values": []}]`},
		{`requirements({key = "a", operator = "GT", values = [4]}, "camel")`, `[{"key": "a", "operator": "Gt", "values": ["4"]}]`},
		{`pool_name("gke", "gpu", {disk = 100, spot = true, image = null, labels = ""})`, `"` + gke + `"`},
		{`pool_name("AKS_SYSTEM", "sys", {})`, `"` + aks + `"`},
	}
	config := late("x", `"late"`)
	for i, c := range results {
		config += fmt.Sprintf("output \"o%d\" { value = jsonencode(provider::placement::%s) }\n", i, c[0])
	}
	w := newWorkspace(t, "placement")
	outputs := w.apply(config, "").outputs
	for i, c := range results {
		assert.JSONEq(t, c[1], fmt.Sprint(outputs[fmt.Sprint("o", i)]), c[0])
	}

	for _, c := range []struct{ call, argument, fault string }{
		{`taints(["a:NoSchedule", "b:Never"], "camel")`, "value", "[1].effect"},
		{`taints([{key = "a", efect = "NoSchedule"}], "camel")`, "value", "[0]"},
		{`taints(["a=1:NoSchedule", "a=2:NoSchedule"], "camel")`, "value", "[1]: duplicate"},
		{`taints([], "snake")`, "spelling", `"upper_snake"`},
		{`requirements([{key = "a", operator = "Exists"}, {key = "b", operator = "In"}], "camel")`, "value", "[1].values"},
		{`requirements([{key = "a", operator = "Exists"}, {key = "b", operator = "In", values = ["x", null]}], "camel")`, "value", "[1].values: invalid"},
		{`requirements([], "")`, "spelling", `"kebab"`},
		{`pool_name("gce", "gpu", {})`, "platform", "gce"},
		{`pool_name("karpenter", "gpu", {})`, "platform", "no rule for pool names"},
		{`pool_name("aks", "muchtoolong", {})`, "base", "at most 8"},
		{`pool_name("gke", "gpu", {zones = ["a"]})`, "keepers", "zones"},
	} {
		failure := w.plan(`output "x" { value = provider::placement::` + c.call + " }\n").errors
		assert.Contains(t, failure, `"`+c.argument+`" parameter`, c.call)
		assert.Contains(t, failure, c.fault, c.call)
	}
}

// The manual shows this module.
func TestPoolNameChangesOnlyWithAKeeper(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "placement")
	require.NoError(t, os.CopyFS(w.dir, os.DirFS("../../terraform/provider/example/pool")))
	apply := func(taints string, flags ...string) map[string]any {
		o := w.run(append([]string{"apply", "-auto-approve", "-var", "taints=" + taints}, flags...)...)
		require.Empty(t, o.errors)
		return o.outputs
	}
	const taints = `["team=ml:NoSchedule", "spot:NoExecute"]`
	first := apply(taints)
	assert.Regexp(t, "^gpu-[0-9a-f]{8}$", first["name"])
	assert.Equal(t, first, apply(`{spot = "NO_EXECUTE", team = "ml:NO_SCHEDULE"}`))
	for _, changed := range []map[string]any{apply(`["team=ml:NoSchedule"]`), apply(taints, "-var", "disk_size=200")} {
		assert.NotEqual(t, first["name"], changed["name"])
		assert.NotEqual(t, first["id"], changed["id"])
	}
}

// The manual shows this module.
func TestAffinityObjectsBecomeNestedBlocks(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "placement")
	module, err := os.ReadFile("testdata/dynamic_blocks.tf")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(w.dir, "main.tf"), module, 0o600))
	apply := func(affinity string) outcome {
		return w.run("apply", "-auto-approve", "-var", "groups={sole = {affinity = "+affinity+"}}")
	}
	require.Empty(t, apply(`[{key = "group", operator = "NOT_IN", values = ["a", 2]}, {key = "licensed", operator = "exists"}]`).errors)
	require.Len(t, w.cloud().Dedicated, 1)
	assert.Equal(t, "group notin (2,a),licensed", w.cloud().Dedicated[0].Affinity.Keeper())

	same := apply(`[{key = "group", operator = "NotIn", values = ["a", "2"]}, {key = "licensed", operator = "Exists", values = []}]`)
	assert.Empty(t, same.errors+same.actions)
	assert.Contains(t, apply(`[{key = "group", operator = "Among", values = ["a"]}]`).errors, "[0].operator")
}
