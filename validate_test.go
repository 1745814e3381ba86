package placement_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
)

const (
	requiredPath  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferredPath = "preferredDuringSchedulingIgnoredDuringExecution"
	termsPath     = requiredPath + ".nodeSelectorTerms"
)

func TestNamesAgreeWithApimachinery(t *testing.T) {
	check := func(t require.TestingT, s string) {
		for _, c := range []struct {
			theirs []string
			ours   error
		}{
			{validation.IsQualifiedName(s), placement.Taint{Key: s, Effect: placement.NoSchedule}.Validate()},
			{validation.IsValidLabelValue(s), placement.Taint{Key: "k", Value: s, Effect: placement.NoSchedule}.Validate()},
			{validation.IsDNS1123Subdomain(s), requiring(fields(req("metadata.name", "In", s))).Validate()},
			{validation.IsDNS1123Label(s), podRequiring(placement.PodTerm{TopologyKey: "k", Namespaces: []string{s}}).Validate()},
		} {
			require.Equal(t, len(c.theirs) == 0, c.ours == nil, "%q: %v, %v", s, c.theirs, c.ours)
		}
	}
	rapid.Check(t, func(t *rapid.T) { check(t, placementtest.AnyText().Draw(t, "text")) })
	for b := range 256 {
		c := string([]byte{byte(b)})
		for _, s := range []string{c, "a" + c + "a", "abcd" + c + "efghij", "a" + c + "a/a", "a." + c + "a/a", "a" + c + ".a/a"} {
			check(t, s)
		}
	}
}

func TestDuplicatesAgreeWithANaiveSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ts := append(testkit.ManyTaints(rapid.IntRange(0, 140).Draw(t, "padding")), placementtest.AnyTaints().Draw(t, "taints")...)
		var want []string
		for i, a := range ts {
			if slices.ContainsFunc(ts[:i], func(b placement.Taint) bool { return a.Key == b.Key && a.Effect == b.Effect }) {
				want = append(want, "["+strconv.Itoa(i)+"] duplicate")
			}
		}
		got := slices.DeleteFunc(testkit.Places(ts.Validate()), func(p string) bool { return !strings.HasSuffix(p, "duplicate") })
		require.ElementsMatch(t, want, got)
	})
}

func TestDuplicateNamesTheTaintAndBothPositions(t *testing.T) {
	err := testkit.Taints("shop=cart:PreferNoSchedule,x:NoExecute,shop=pay:PreferNoSchedule").Validate()
	assert.Equal(t, []string{"[2] duplicate"}, testkit.Places(err))
	require.ErrorContains(t, err, "shop=pay:PreferNoSchedule")
	require.ErrorContains(t, err, "[0] and [2]")
}

func TestMessagesNameTheCause(t *testing.T) {
	for key, want := range map[string]string{
		"a b":                   "white space",
		"\ufeffa":               "byte-order mark",
		"a/b/c":                 "at most one '/'",
		"Example.com/a":         "lower-case",
		"a..b/c":                "both sides of each '.'",
		"a/":                    "may not be empty",
		"-a":                    "start and end",
		strings.Repeat("k", 64): "at most 63",
	} {
		require.ErrorContains(t, placement.Taint{Key: key, Effect: placement.NoSchedule}.Validate(), want)
	}
	require.ErrorContains(t, placement.Taint{Key: "k", Effect: "NO_EXECUTE"}.Validate(), "spells it NoExecute")
}

func TestProblemsPointAtTheTrueField(t *testing.T) {
	const pod = "podAffinity." + requiredPath + "[0]."
	app := map[string]string{"app": "web"}
	for _, c := range []struct {
		value interface{ Validate() error }
		want  []string
	}{
		{placement.Taint{}, []string{"key required", "effect required"}},
		{placement.Requirement{}, []string{"key required", "operator required"}},
		{placement.Requirements{req("a", "In"), req("a", "Exists", "x"), req("a", "Gt", "-1"), req("a", "Equal", "x")}, []string{"[0].values required", "[1].values invalid", "[2].values[0] invalid", "[3].operator unsupported"}},
		{requiring(), []string{termsPath + " required"}},
		{requiring(term(), term(req("gen", "Gt", "2.5"))), nil},
		{placement.NodeAffinity{Preferred: []placement.Preference{{Term: term(req("a", "In", "not a value"))}}}, []string{preferredPath + "[0].weight invalid"}},
		{podRequiring(placement.PodTerm{TopologyKey: "k", Namespaces: []string{"ok", "Bad"}}), []string{pod + "namespaces[1] invalid"}},
		{podRequiring(placement.PodTerm{TopologyKey: "k", LabelSelector: &placement.Selector{MatchLabels: map[string]string{"a": "b c"}}}), []string{pod + "labelSelector.matchLabels invalid"}},
		{podRequiring(placement.PodTerm{TopologyKey: "k", MatchLabelKeys: []string{"app"}, LabelSelector: &placement.Selector{MatchLabels: app}}), nil},
		{podRequiring(placement.PodTerm{TopologyKey: "k", MatchLabelKeys: []string{"app"}, LabelSelector: &placement.Selector{MatchLabels: app, MatchExpressions: placement.Requirements{req("app", "Exists")}}}), []string{pod + "matchLabelKeys[0] invalid"}},
		{placement.Toleration{}, []string{"operator invalid"}},
		{placement.Tolerations{{Key: "a", Value: "b c"}, {Key: "a", Operator: "Exists", Value: "b"}}, []string{"[0].value invalid", "[1].value invalid"}},
		{placement.Toleration{Key: "gpu", Operator: "Exists", Effect: "NoSchedule", Seconds: seconds(0)}, []string{"effect invalid"}},
		{placement.Toleration{Key: "a", Operator: "Gt", Value: "5"}, []string{"operator unsupported"}},
	} {
		assert.Equal(t, c.want, testkit.Places(c.value.Validate()), "%v", c.value)
	}
	require.ErrorContains(t, placement.Toleration{Key: "a", Operator: "Lt", Value: "5"}.Validate(), "TaintTolerationComparisonOperators")
}

func TestLabelProblemsNameTheirKey(t *testing.T) {
	err := placement.Labels{"ok": "", "": "x", "a b": "x", "team": "m l"}.Validate()
	assert.Equal(t, []string{" required", " invalid", " invalid"}, testkit.Places(err))
	require.ErrorContains(t, err, `invalid "a b"`)
	require.ErrorContains(t, err, `(at key "team")`)
	require.NoError(t, placement.Labels(nil).Validate())
}
