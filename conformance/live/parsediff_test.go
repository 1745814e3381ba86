package live_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
)

func TestKubectlMakesTheSameChangeAsParseDiff(t *testing.T) {
	needPrograms(t)
	const start = "a=1:NoSchedule,a:NoExecute,a=2:PreferNoSchedule,b=1:NoSchedule,b:NoExecute,z:NoSchedule"
	live, name := testkit.Taints(start), newNode(t, start)
	ask := func(text string) (placement.Taints, string) {
		var complaint strings.Builder
		cmd := command("kubectl", append([]string{"taint", "--overwrite", "--dry-run=client", "--output=json", "node", name, "--"}, strings.Split(text, ",")...)...)
		cmd.Stderr = &complaint
		out, err := cmd.Output()
		if err != nil {
			return nil, err.Error() + ": " + complaint.String()
		}
		var node corev1.Node
		require.NoError(t, json.Unmarshal(out, &node))
		return placement.TaintsFromCoreV1(node.Spec.Taints), ""
	}

	texts := []string{
		"a=1:NoSchedule,b:NoExecute-,z-", "a=other:NoSchedule-", "a=:NoSchedule-", "a:NoSchedule-,a-", "b:NoSchedule-,b=2:NoExecute",
		"a", "-", "a--", "a=1-", "a:-", "a:Never-", "a=-:NoSchedule-", "a=1=2:NoSchedule-", "a:NoSchedule--",
		"a:NoSchedule,a-", "a:NoSchedule-,a=2:NoSchedule", "c:NoSchedule,c:NoSchedule", "c-", "a-,a-",
	}
	entry := rapid.StringMatching(`[abc]((=[12]?)?:(NoSchedule|NoExecute|PreferNoSchedule)-?|-)`)
	for seed := range 50 {
		texts = append(texts, strings.Join(rapid.SliceOfN(entry, 1, 3).Example(seed), ","))
	}
	agreed := 0
	for _, text := range texts {
		theirs, complaint := ask(text)
		d, err := placement.ParseDiff(text)
		switch {
		case err != nil:
			assert.NotEmpty(t, complaint, "%s: %v", text, err)
			assert.NotContains(t, complaint, "not found", text)
		case complaint != "":
			assert.Regexp(t, `taint ".*" not found`, complaint, text) // the documented difference
		default:
			assert.ElementsMatch(t, theirs, d.Apply(live), text)
			agreed++
		}
	}
	assert.Greater(t, agreed, 20)

	for _, want := range []placement.Taints{nil, testkit.Taints("a=2:NoSchedule,c:NoExecute"), slices.Concat(live[1:], testkit.Taints("c=1:NoSchedule"))} {
		theirs, complaint := ask(live.Diff(want).String())
		require.Empty(t, complaint)
		assert.ElementsMatch(t, want, theirs)
	}
}
