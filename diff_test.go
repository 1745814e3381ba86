package placement_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
)

func TestOrderMakesNoDiff(t *testing.T) {
	ts := testkit.Taints("k:NoSchedule,k:NoExecute,j=1:NoSchedule")
	rapid.Check(t, func(t *rapid.T) {
		other := rapid.Permutation(ts).Draw(t, "order")
		require.True(t, ts.Diff(other).Empty())
		require.Equal(t, ts.Keeper(), other.Keeper())
	})
}

func TestApplyingADiffReachesWant(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		have, want := placementtest.AnyTaints().Draw(t, "have"), placementtest.Taints().Draw(t, "want")
		if rapid.Bool().Draw(t, "overlap") {
			have = append(have, want...)
		}
		d := have.Diff(want)
		require.ElementsMatch(t, want, d.Apply(have))
		require.Equal(t, have.With().Equal(want), d.Empty())
		all := slices.Concat(d.Add, d.Update, d.Remove)
		require.Len(t, all.With(), len(all), "an identity is in two lists")
	})
}

func TestParseDiffReadsKubectlsChanges(t *testing.T) {
	for text, want := range map[string]struct{ add, remove, text string }{
		"":                                    {},
		"a=1:NoSchedule,b:NoExecute-,c-":      {"a=1:NoSchedule", "b:NoExecute,c:NoSchedule,c:PreferNoSchedule,c:NoExecute", "a=1:NoSchedule,b:NoExecute-,c-"},
		"a=1:NoSchedule-,a:NoExecute":         {"a:NoExecute", "a:NoSchedule", "a=:NoExecute,a:NoSchedule-"},
		"a:no-schedule- \r\n\nb=1:NO_EXECUTE": {"b=1:NoExecute", "a:NoSchedule", "b=1:NoExecute,a:NoSchedule-"},
		"a:NoSchedule-,a-,a-":                 {"", "a:NoSchedule,a:PreferNoSchedule,a:NoExecute", "a-"},
	} {
		d, err := placement.ParseDiff(text)
		require.NoError(t, err, text)
		assert.Equal(t, placement.Diff{Add: testkit.Taints(want.add), Remove: testkit.Taints(want.remove)}, d, text)
		assert.Equal(t, want.text, d.String())
	}
}

func TestParseDiffReportsEveryProblem(t *testing.T) {
	for text, want := range map[string][]string{
		"a":                               {"[0] invalid"},
		"-,a--,a=1-,a:NoSchedule--":       {"[0].key required", "[1].key invalid", "[2].key invalid", "[3].key invalid"},
		"a:-,b:Never-,c=-:NoSchedule-":    {"[0].effect required", "[1].effect unsupported", "[2].value invalid"},
		"a=1:NoSchedule,a=2:NoSchedule":   {"[1] duplicate"},
		"a:NoSchedule-,b-,a=1:NoSchedule": {"[2] duplicate"},
		"a:NoSchedule,a:NoExecute,a-":     {"[2] duplicate"},
	} {
		d, err := placement.ParseDiff(text)
		assert.Equal(t, want, testkit.Places(err), text)
		assert.Zero(t, d)
	}
	require.ErrorIs(t, errOf(placement.ParseDiff(strings.Repeat("a-,", 10_001))), placement.ErrTooLarge)
	require.ErrorIs(t, errOf(placement.ParseDiff(strings.Repeat(" ", 5<<20))), placement.ErrTooLarge)
}

func TestADiffsTextMakesTheSameChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		have, want := placementtest.Taints().Draw(t, "have"), placementtest.Taints().Draw(t, "want")
		text := have.Diff(want).String()
		d, err := placement.ParseDiff(text)
		require.NoError(t, err)
		require.ElementsMatch(t, want, d.Apply(have))
		require.Equal(t, text, d.String())
	})
}

func TestWhatParseDiffAcceptsIsValidAndReadsBack(t *testing.T) {
	entry := rapid.OneOf(rapid.StringMatching(`[ab]((=1?)?:(NoSchedule|NoExecute|PreferNoSchedule)-?|-)`), placementtest.AnyText())
	rapid.Check(t, func(t *rapid.T) {
		d, err := placement.ParseDiff(strings.Join(rapid.SliceOfN(entry, 1, 3).Draw(t, "entries"), ","))
		if err != nil {
			require.Zero(t, d)
			return
		}
		require.NoError(t, slices.Concat(d.Add, d.Remove).Validate())
		back, err := placement.ParseDiff(d.String())
		require.NoError(t, err)
		require.Equal(t, d, back)
	})
}

func TestADiffsTextQuotesWhatLooksLikeSyntax(t *testing.T) {
	d := placement.Diff{Add: placement.Taints{{Key: "a-,b", Effect: placement.NoSchedule}}, Remove: placement.Taints{{Key: "c-,d", Effect: "x:y"}}}
	assert.Equal(t, `"a-,b"=:NoSchedule,"c-,d":"x:y"-`, d.String())
}

func TestReconcileTouchesOnlyWhatIsOwned(t *testing.T) {
	for name, c := range map[string]struct{ live, owned, want, add, update, remove string }{
		"removes":      {live: "old=1:NoSchedule,ops=x:NoSchedule", owned: "old=1:NoSchedule", remove: "old=1:NoSchedule"},
		"already gone": {live: "ops=x:NoSchedule", owned: "old=1:NoSchedule"},
		"restores":     {owned: "a=1:NoSchedule", want: "a=1:NoSchedule", add: "a=1:NoSchedule"},
		"adopts":       {live: "a=1:NoSchedule", want: "a=1:NoSchedule"},
		"forced":       {live: "ops=hold:NoSchedule", owned: "ops=go:NoSchedule", want: "ops=go:NoSchedule", update: "ops=go:NoSchedule"},
		"other effect": {live: "a=1:NoExecute", want: "a=2:NoSchedule", add: "a=2:NoSchedule"},
	} {
		d, err := placement.Reconcile(testkit.Taints(c.live), testkit.Taints(c.owned), testkit.Taints(c.want))
		require.NoError(t, err, name)
		assert.Equal(t, placement.Diff{Add: testkit.Taints(c.add), Update: testkit.Taints(c.update), Remove: testkit.Taints(c.remove)}, d, name)
	}
}

func TestReconcileErrorsComeWithNoDiff(t *testing.T) {
	d, err := placement.Reconcile(testkit.Taints("ops=hold:NoSchedule"), nil, testkit.Taints("a:NoSchedule,ops=go:NoSchedule"))
	require.ErrorIs(t, err, placement.ErrConflict)
	require.ErrorContains(t, err, `ops=go:NoSchedule, but another writer set the value "hold"`)
	assert.Equal(t, &placement.ConflictError{Want: testkit.Taints("ops=go:NoSchedule"), Live: testkit.Taints("ops=hold:NoSchedule")}, err)
	require.EqualError(t, &placement.ConflictError{}, "taint conflict")
	assert.Zero(t, d)

	d, err = placement.Reconcile(nil, nil, testkit.Taints("a:NoSchedule,b:Never"))
	assert.Equal(t, []string{"[1].effect unsupported"}, testkit.Places(err))
	assert.Zero(t, d)
}

// patched returns the taints and the version that d's patch sends for node.
func patched(t require.TestingT, d placement.Diff, node *corev1.Node) (placement.Taints, string) {
	data, err := d.NodePatch(node)
	require.NoError(t, err)
	var patch corev1.Node
	require.NoError(t, json.Unmarshal(data, &patch))
	return placement.TaintsFromCoreV1(patch.Spec.Taints), patch.ResourceVersion
}

// A sharedNode is a node with several owners and an outside writer. Its model
// maps an identity, which is a taint with no value, to a value.
type sharedNode struct {
	live  placement.Taints
	owned [3]placement.Taints
	model map[placement.Taint]string
}

func identityOf(t placement.Taint) placement.Taint {
	return placement.Taint{Key: t.Key, Effect: t.Effect}
}

func modelOf(ts placement.Taints) map[placement.Taint]string {
	m := map[placement.Taint]string{}
	for _, t := range ts {
		m[identityOf(t)] = t.Value
	}
	return m
}

func (n *sharedNode) ownerApplies(t *rapid.T) {
	owner := rapid.IntRange(0, len(n.owned)-1).Draw(t, "owner")
	want := placementtest.Taints().Draw(t, "want")
	d, err := placement.Reconcile(n.live, n.owned[owner], want)

	mine := modelOf(n.owned[owner])
	for id, value := range modelOf(want) {
		_, owned := mine[id]
		if current, live := n.model[id]; live && !owned && current != value {
			require.ErrorIs(t, err, placement.ErrConflict)
			require.Zero(t, d)
			return
		}
	}
	require.NoError(t, err)
	for id := range mine {
		delete(n.model, id)
	}
	maps.Copy(n.model, modelOf(want))

	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{ResourceVersion: "1"}, Spec: corev1.NodeSpec{Taints: n.live.ToCoreV1()}}
	n.live, _ = patched(t, d, node)
	n.owned[owner] = want
	again, err := placement.Reconcile(n.live, want, want)
	require.NoError(t, err)
	require.True(t, again.Empty(), "a second run changes something")
}

func (n *sharedNode) outsiderWrites(t *rapid.T) {
	taint := placementtest.Taint().Draw(t, "taint")
	n.live = slices.DeleteFunc(n.live, func(u placement.Taint) bool { return identityOf(u) == identityOf(taint) })
	delete(n.model, identityOf(taint))
	if rapid.Bool().Draw(t, "adds") {
		n.live, n.model[identityOf(taint)] = append(n.live, taint), taint.Value
	}
}

func TestOwnersShareANodeAndLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := &sharedNode{model: modelOf(nil)}
		t.Repeat(map[string]func(*rapid.T){
			"owner applies":   n.ownerApplies,
			"outsider writes": n.outsiderWrites,
			"": func(t *rapid.T) {
				require.NoError(t, n.live.Validate())
				require.Equal(t, n.model, modelOf(n.live))
			},
		})
	})
}

func nodeAt(version, taints string) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{ResourceVersion: version}, Spec: corev1.NodeSpec{Taints: testkit.Taints(taints).ToCoreV1()}}
}

func TestPatchKeepsOthersOrderAndTimeAdded(t *testing.T) {
	node := nodeAt("42", "z:NoExecute,old:NoSchedule,u=1:NoExecute,a:NextYear")
	added := metav1.NewTime(time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC))
	node.Spec.Taints[0].TimeAdded, node.Spec.Taints[2].TimeAdded = &added, &added
	before := node.DeepCopy()

	patch, err := placement.Diff{
		Add:    placement.Taints{{Key: "new", Value: `"},{"key":"x`, Effect: placement.NoSchedule}},
		Update: testkit.Taints("u=2:NoExecute"),
		Remove: testkit.Taints("old:NoSchedule"),
	}.NodePatch(node)
	require.NoError(t, err)
	assert.JSONEq(t, `{"metadata":{"resourceVersion":"42"},"spec":{"taints":[
		{"key":"z","effect":"NoExecute","timeAdded":"2026-01-02T03:04:05Z"},
		{"key":"u","value":"2","effect":"NoExecute"},
		{"key":"a","effect":"NextYear"},
		{"key":"new","value":"\"},{\"key\":\"x","effect":"NoSchedule"}]}}`, string(patch))
	assert.Equal(t, before, node)
}

func TestPatchThatRemovesTheLastTaintSaysSo(t *testing.T) {
	patch, err := placement.Diff{Remove: testkit.Taints("x:NoSchedule")}.NodePatch(nodeAt("1", "x:NoSchedule"))
	require.NoError(t, err)
	assert.JSONEq(t, `{"metadata":{"resourceVersion":"1"},"spec":{"taints":[]}}`, string(patch))
}

func TestPatchCarriesTheVersionThatWasRead(t *testing.T) {
	d := placement.Diff{Remove: testkit.Taints("x:NoSchedule")}
	_, version := patched(t, d, nodeAt("1", "x:NoSchedule"))
	assert.Equal(t, "1", version) // stale once another writer has added y
	taints, version := patched(t, d, nodeAt("2", "x:NoSchedule,y:NoSchedule"))
	assert.Equal(t, "2 y=:NoSchedule", version+" "+taints.String())

	require.ErrorContains(t, errOf(d.NodePatch(nodeAt("", ""))), "resourceVersion")
	require.Error(t, errOf(d.NodePatch(nil)))
}
