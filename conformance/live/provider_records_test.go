package live_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
)

const createFirst = "lifecycle { create_before_destroy = true }"

func remakeNode(t *testing.T, node, taints string) {
	t.Helper()
	require.NoError(t, client.Nodes().Delete(t.Context(), node, metav1.DeleteOptions{}))
	createNode(t, placement.Node{Name: node, Taints: testkit.Taints(taints)})
}

func kubectlAnnotate(t *testing.T, node, spec string) {
	t.Helper()
	out, err := command("kubectl", "annotate", "--overwrite", "node", node, spec).CombinedOutput()
	require.NoError(t, err, "%s", out)
}

func TestReplacingKeepsTheTaint(t *testing.T) {
	w, node := onNode(t, "")
	for _, lifecycle := range []string{createFirst, ""} {
		w.write(taintsWith(lifecycle, "a", node, "k=1:NoSchedule"))
		for _, step := range [][]string{
			{"apply", "-auto-approve", "-replace=placement_node_taints.a"}, // the first of all only creates
			{"apply", "-auto-approve", "-replace=placement_node_taints.a"},
			{"taint", "placement_node_taints.a"},
			{"apply", "-auto-approve"},
		} {
			before := recordIDs(t, node)
			w.must(step...)
			require.Equal(t, "k=1:NoSchedule", taintsOf(t, node))
			require.Len(t, recordIDs(t, node), 1)
			if step[0] == "apply" {
				require.NotEqual(t, before, recordIDs(t, node))
			}
		}
	}
	w.destroy()
	requireOnly(t, node, "")
}

func TestReplacingFirstWithAnotherValueFailsAndSaysHowToGoOn(t *testing.T) {
	w, node := onNode(t, "")
	w.apply(taintsWith(createFirst, "a", node, "k=1:NoSchedule"), "create")
	ids := recordIDs(t, node)
	changed := taintsWith(createFirst, "a", node, "k=2:NoSchedule")
	w.write(changed)
	failure := w.run("apply", "-auto-approve", "-replace=placement_node_taints.a").errors
	assert.Contains(t, failure, node+"/"+ids[0]+" owns k=1:NoSchedule")
	assert.Contains(t, failure, "an apply that replaces nothing")
	assert.Equal(t, "k=1:NoSchedule", taintsOf(t, node))
	w.apply(changed, "update")
	assert.Equal(t, "k=2:NoSchedule", taintsOf(t, node))
	assert.Equal(t, ids, recordIDs(t, node))
}

// countedTaints taints each of the nodes, by its position in a list.
func countedTaints(t *testing.T, nodes ...string) string {
	t.Helper()
	list := ""
	for _, node := range nodes {
		list += fmt.Sprintf("%q, ", node)
	}
	return "locals { nodes = [" + list + "] }\n" + taintsWith("count = length(local.nodes)", "a", "${local.nodes[count.index]}", "k:NoSchedule")
}

func TestAListOfNodesGainsAFirstEntry(t *testing.T) {
	w, node := onNode(t, "")
	nodes := []string{node + "-0", node + "-1", node}
	createNode(t, placement.Node{Name: nodes[0]})
	createNode(t, placement.Node{Name: nodes[1]})
	w.apply(countedTaints(t, nodes[1:]...), "create create")
	w.apply(countedTaints(t, nodes...), "create replace replace")
	for _, node := range nodes {
		assert.Equal(t, "k=:NoSchedule", taintsOf(t, node))
		assert.Len(t, recordIDs(t, node), 1)
	}
}

func TestRenamingMovingAndSharingKeepTheTaint(t *testing.T) {
	w, node := onNode(t, "")
	w.apply(nodeTaints("a", node, "k:NoSchedule"), "create")
	ids := recordIDs(t, node)
	w.apply(nodeTaints("b", node, "k:NoSchedule")+"moved {\nfrom = placement_node_taints.a\nto = placement_node_taints.b\n}\n", "move")
	assert.Equal(t, ids, recordIDs(t, node))
	for _, step := range []struct{ config, actions string }{
		{nodeTaints("c", node, "k:NoSchedule"), "create delete"},
		{nodeTaints("c", node, "k:NoSchedule") + nodeTaints("d", node, "k:NoSchedule"), "create"},
		{nodeTaints("c", node) + nodeTaints("d", node, "k:NoSchedule"), "update"},
		{nodeTaints("c", node, "k:NoSchedule") + nodeTaints("d", node), "update update"},
	} {
		w.apply(step.config, step.actions)
		require.Equal(t, "k=:NoSchedule", taintsOf(t, node))
	}
	w.destroy()
	requireOnly(t, node, "")
}

func TestANodeMadeAnewKeepsAnotherWritersTaint(t *testing.T) {
	w, node := onNode(t, "")
	config := nodeTaints("a", node, "k=ours:NoSchedule")
	w.apply(config, "create")
	remakeNode(t, node, "")
	w.apply(config, "update")
	assert.Equal(t, "k=ours:NoSchedule", taintsOf(t, node))

	remakeNode(t, node, "k=theirs:NoSchedule")
	assert.Contains(t, w.plan(config).warnings, "A destroy leaves k=theirs:NoSchedule")
	w.destroy("-refresh=false")
	requireOnly(t, node, "k=theirs:NoSchedule")
}

func TestATaintThatLeftTheNodeAndTheConfigurationIsGivenUp(t *testing.T) {
	w, node := onNode(t, "")
	w.apply(nodeTaints("a", node, "a:NoSchedule", "b:NoSchedule"), "create")
	kubectlTaint(t, node, "b:NoSchedule-")
	w.apply(nodeTaints("a", node, "a:NoSchedule"), "update")
	kubectlTaint(t, node, "b=theirs:NoSchedule")
	w.destroy()
	requireOnly(t, node, "b=theirs:NoSchedule")
}

func TestADamagedRecordIsAnErrorUntilItIsRemoved(t *testing.T) {
	w, node := onNode(t, "")
	config := nodeTaints("a", node, "k:NoSchedule")
	w.apply(config, "create")
	annotation := providerRecordPrefix + recordIDs(t, node)[0]
	kubectlAnnotate(t, node, annotation+"=nonsense")
	assert.Contains(t, w.run("destroy", "-auto-approve", "-refresh=false").errors, "kubectl annotate node "+node+" "+annotation+"-")
	kubectlAnnotate(t, node, annotation+"-")
	w.apply(config, "update")
	w.destroy()
	requireOnly(t, node, "")
}

func TestImportLeavesRecordsAloneOrTakesOneOver(t *testing.T) {
	lost, node := onNode(t, "free:NoSchedule,machine:NoSchedule")
	kubectlAnnotate(t, node, "cluster.x-k8s.io/taints-from-machine=machine:NoSchedule")
	lost.apply(nodeTaints("a", node, "held=1:NoSchedule"), "create")
	record := node + "/" + recordIDs(t, node)[0]

	w := newWorkspace(t, "placement")
	o := w.apply(nodeTaints("a", node, "free:NoSchedule")+importing("placement_node_taints.a", node), "import")
	assert.Contains(t, o.warnings, record+" owns held=1:NoSchedule")
	w.destroy()
	assert.Equal(t, "held=1:NoSchedule,machine=:NoSchedule", taintsOf(t, node))

	config := nodeTaints("a", node, "held=1:NoSchedule")
	assert.Contains(t, w.plan(config+importing("placement_node_taints.a", node+"/absent")).errors, "has no annotation")
	w.apply(config+importing("placement_node_taints.a", record), "import")
	w.destroy()
	requireOnly(t, node, "machine=:NoSchedule")
}
