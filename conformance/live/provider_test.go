package live_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement/internal/testkit"
)

// onNode returns a workspace for our provider, and a node with these taints.
func onNode(t *testing.T, taints string) (workspace, string) {
	t.Helper()
	t.Parallel()
	return newWorkspace(t, "placement"), newNode(t, taints)
}

func nodeTaints(name, node string, taints ...string) string {
	return fmt.Sprintf("resource \"placement_node_taints\" %q {\nnode = %q\n%s}\n", name, node, taintBlocks(taints...))
}

func TestAllTaintsAreAppliedAndAReorderPlansNothing(t *testing.T) {
	w, node := onNode(t, "")
	w.apply(nodeTaints("a", node, "c=3:NoSchedule", "a=1:NoExecute", "b=2:PreferNoSchedule"), "create")
	assert.Equal(t, "a=1:NoExecute,b=2:PreferNoSchedule,c=3:NoSchedule", taintsOf(t, node))
	w.requireSettled(nodeTaints("a", node, "b=2:PreferNoSchedule", "c=3:NoSchedule", "a=1:NoExecute"))
}

func TestOneKeyWithTwoEffects(t *testing.T) {
	w, node := onNode(t, "")
	w.apply(nodeTaints("a", node, "k=1:NoSchedule", "k=2:NoExecute"), "create")
	assert.Equal(t, "k=1:NoSchedule,k=2:NoExecute", taintsOf(t, node))
}

func TestBadInputFailsThePlanAndIsNamed(t *testing.T) {
	w, node := onNode(t, "")
	assert.Contains(t, w.plan(nodeTaints("a", node, "ok:NoSchedule", "a/b/c=1:NoSchedule")).errors, "taint a/b/c=1:NoSchedule: key: invalid")
	assert.Contains(t, w.plan(nodeTaints("a", node, "k=1:NoSchedule", "k=2:NO_SCHEDULE")).errors, "same key and effect")
	assert.Contains(t, w.plan(nodeTaints("a", node, "k=1:NoSchedule", "k=2:NoSchedule")).errors, "k=2:NoSchedule")
	assert.Contains(t, w.plan(nodeTaints("a", "Not_A_Node")).errors, "Not_A_Node")
}

func TestNoValueAndOtherSpellingsSettle(t *testing.T) {
	w, node := onNode(t, "")
	w.apply(nodeTaints("a", node, "null:NoSchedule", "empty=:NO_EXECUTE"), "create")
	assert.Equal(t, "empty=:NoExecute,null=:NoSchedule", taintsOf(t, node))
}

func TestOtherWritersTaintsSurviveAndAreNoDrift(t *testing.T) {
	w, node := onNode(t, "before=1:NoSchedule")
	config := nodeTaints("a", node, "mine:NoSchedule")
	w.apply(config, "create")
	assert.Equal(t, "before=1:NoSchedule,mine=:NoSchedule", taintsOf(t, node))
	kubectlTaint(t, node, "mine=theirs:NoExecute")
	w.requireSettled(config)
	w.destroy()
	assert.Equal(t, "before=1:NoSchedule,mine=theirs:NoExecute", taintsOf(t, node))
}

func TestTwoResourcesShareANode(t *testing.T) {
	w, node := onNode(t, "")
	w.apply(nodeTaints("a", node, "a:NoSchedule")+nodeTaints("b", node, "b:NoSchedule"), "create create")
	assert.Equal(t, "a=:NoSchedule,b=:NoSchedule", taintsOf(t, node))
	w.apply(nodeTaints("b", node, "b:NoSchedule"), "delete")
	assert.Equal(t, "b=:NoSchedule", taintsOf(t, node))
}

func TestKeysUnknownUntilApply(t *testing.T) {
	w, node := onNode(t, "")
	resource := nodeTaints("a", node, "${terraform_data.x.output}:NoSchedule", "${terraform_data.y.output}:NoSchedule")
	w.apply(late("x", `"one"`)+late("y", `"two"`)+resource, "create")
	assert.Equal(t, "one=:NoSchedule,two=:NoSchedule", taintsOf(t, node))

	w.write(late("x", `"not a key"`) + late("y", `"two"`) + resource)
	assert.Contains(t, w.run("apply", "-auto-approve").errors, "not a key")
	assert.Equal(t, "one=:NoSchedule,two=:NoSchedule", taintsOf(t, node))
}

func TestImportLeavesOutKubernetesOwnTaints(t *testing.T) {
	w, node := onNode(t, "node.kubernetes.io/not-ready:NoSchedule,a=1:NoSchedule,b:NoExecute")
	config := nodeTaints("a", node, "b:NoExecute", "a=1:NoSchedule")
	assert.Contains(t, w.plan(config+importing("placement_node_taints.a", "absent")).errors, "not found")
	w.apply(config+importing("placement_node_taints.a", node), "import")
	w.destroy()
	assert.Equal(t, "node.kubernetes.io/not-ready=:NoSchedule", taintsOf(t, node))
}

func TestDriftIsMendedAndRemovedBlocksLeave(t *testing.T) {
	w, node := onNode(t, "")
	config := nodeTaints("a", node, "a=1:NoSchedule", "b=2:NoSchedule")
	w.apply(config, "create")
	kubectlTaint(t, node, "a:NoSchedule-", "b=edited:NoSchedule")
	w.apply(config, "update")
	assert.Equal(t, "a=1:NoSchedule,b=2:NoSchedule", taintsOf(t, node))
	w.apply(nodeTaints("a", node, "b=3:NoSchedule"), "update")
	assert.Equal(t, "b=3:NoSchedule", taintsOf(t, node))
	w.apply(nodeTaints("a", node), "update")
	assert.Empty(t, taintsOf(t, node))
}

func TestAnotherWritersValueIsAConflict(t *testing.T) {
	w, node := onNode(t, "ops=hold:NoSchedule")
	w.write(nodeTaints("a", node, "ops=go:NoSchedule"))
	assert.Contains(t, w.run("apply", "-auto-approve").errors, `another writer set the value "hold"`)
	assert.Equal(t, "ops=hold:NoSchedule", taintsOf(t, node))
	w.apply(nodeTaints("a", node, "ops=hold:NoSchedule"), "create")
	w.apply(nodeTaints("a", node, "ops=go:NoSchedule"), "update")
}

func TestEightConcurrentWritersLoseNothing(t *testing.T) {
	w, node := onNode(t, "ops:NoSchedule")
	config, want := "", testkit.Taints("ops:NoSchedule")
	for i := range 8 {
		taint := fmt.Sprintf("writer%d:NoSchedule", i)
		config, want = config+nodeTaints(fmt.Sprint("w", i), node, taint), want.With(testkit.Taints(taint)...)
	}
	w.apply(config, "create create create create create create create create") // OpenTofu runs ten at once
	assert.Equal(t, want.Keeper(), taintsOf(t, node))
	w.destroy()
	assert.Equal(t, "ops=:NoSchedule", taintsOf(t, node))
}

func TestGoneNodeLeavesTheStateAndDestroys(t *testing.T) {
	w, node := onNode(t, "")
	config := nodeTaints("a", node, "a:NoSchedule")
	w.apply(config, "create")
	require.NoError(t, client.Nodes().Delete(t.Context(), node, metav1.DeleteOptions{}))
	assert.Equal(t, "create", w.plan(config).actions)
	w.destroy("-refresh=false")
}

func TestConfigPathAndContext(t *testing.T) {
	w, node := onNode(t, "")
	config := func(settings string) string {
		return "provider \"placement\" {\n" + settings + "\n}\n" + nodeTaints("a", node, "a:NoSchedule")
	}
	w.apply(config(`config_path = "~/kubeconfig"`), "create")
	assert.Contains(t, w.plan(config(`config_context = "stranger"`)).errors, "Unauthorized")
	assert.Contains(t, w.plan(config(`config_context = "absent"`)).errors, "absent")
	assert.Contains(t, w.plan(config(`config_path = "absent.yaml"`)).errors, "absent.yaml")
	assert.Contains(t, w.plan(late("x", `"f"`)+config(`config_path = terraform_data.x.output`)).errors, "not known until apply")
}

// The manual shows this file.
func TestProviderExample(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "placement")
	node := newNode(t, "")
	example, err := os.ReadFile("../../terraform/provider/example/main.tf")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(w.dir, "main.tf"), example, 0o600))
	o := w.run("apply", "-auto-approve", "-var", "node="+node)
	require.Empty(t, o.errors)
	assert.Equal(t, "dedicated=gpu:NoSchedule,draining=:NoExecute", taintsOf(t, node))
	assert.Equal(t, "spot=true:NoSchedule,team=ml:NoExecute", o.outputs["keeper"])
}
