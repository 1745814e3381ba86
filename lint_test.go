package placement_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
)

func TestLintAgreesWithBruteForce(t *testing.T) {
	// The universe has every value that a term may name and, for each number in
	// reach of a bound, a spelling that no term names.
	named := []string{"0", "1", "01", "2", "3", "x", "", "-1"}
	const missing = "(missing)"
	universe := []string{missing, "0", "1", "01", "2", "3", "x", "", "y", "000", "001", "002", "003", "004"}
	var nodes []placement.Node
	for _, name := range []string{"n1", "n2", "n3"} {
		for _, a := range universe {
			for _, b := range universe {
				labels := map[string]string{"a": a, "b": b}
				maps.DeleteFunc(labels, func(_, v string) bool { return v == missing })
				nodes = append(nodes, placement.Node{Name: name, Labels: labels})
			}
		}
	}
	expression := rapid.Custom(func(t *rapid.T) placement.Requirement {
		op := rapid.SampledFrom([]placement.Operator{"NotIn", "Gt", "Lt", "In", "Exists", "DoesNotExist"}).Draw(t, "operator")
		least, most := 1, map[placement.Operator]int{"In": 3, "NotIn": 3, "Gt": 1, "Lt": 1}[op]
		values := rapid.SliceOfN(rapid.SampledFrom(named), min(least, most), most).Draw(t, "values")
		return req(rapid.SampledFrom([]string{"a", "a", "b"}).Draw(t, "key"), op, values...)
	})
	field := rapid.SampledFrom([]placement.Requirement{
		req("metadata.name", "NotIn", "n1"), req("metadata.name", "In", "n1"), req("metadata.name", "In", "n2"),
		req("metadata.name", "In", "n1", "n2"), req("other", "In", ""), req("other", "NotIn", ""),
	})
	// Random terms seldom pin one number and exclude its spellings.
	for low := range 3 {
		for _, excluded := range [][]string{{"1"}, {"1", "01"}, {"2"}} {
			for high := range 4 {
				a := requiring(term(req("a", "Gt", fmt.Sprint(low)), req("a", "Lt", fmt.Sprint(high)), req("a", "NotIn", excluded...)))
				require.Equal(t, slices.ContainsFunc(nodes, a.Matches), a.Lint() == nil, "%s", a)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		labels := placement.Term{MatchExpressions: rapid.SliceOfN(expression, 0, 4).Draw(t, "expressions")}
		both := placement.Term{MatchExpressions: labels.MatchExpressions, MatchFields: rapid.SliceOfN(field, 0, 2).Draw(t, "fields")}
		for _, a := range []placement.NodeAffinity{requiring(labels), requiring(both)} {
			require.Equal(t, slices.ContainsFunc(nodes, a.Matches), a.Lint() == nil, "%s: %v", a, a.Lint())
		}
	})
}

func TestLintKnowsTheEdgesOfNumbers(t *testing.T) {
	var fives []string // every spelling of 5 that is a label value
	for zeros := range 63 {
		fives = append(fives, strings.Repeat("0", zeros)+"5")
	}
	for text, satisfiable := range map[string]bool{
		"n<0":                   false,
		"n<1":                   true,
		"n>4,n<5":               false,
		"n>4,n<6,n notin (5)":   true,
		"n in (05),n>4,n<6":     true,
		"n in (05),n in (5)":    false,
		"n>9223372036854775806": true,
		"n>9223372036854775807": false,
		"!n,n notin (a)":        true,
		fmt.Sprintf("n>4,n<6,n notin (%s)", strings.Join(fives, ",")):     false,
		fmt.Sprintf("n>4,n<6,n notin (%s)", strings.Join(fives[1:], ",")): true,
	} {
		rs, err := placement.ParseRequirements(text)
		require.NoError(t, err)
		assert.Equal(t, satisfiable, rs.NodeAffinity().Lint() == nil, text)
	}
}

func TestLintReportsWhatValidateAccepts(t *testing.T) {
	a := podRequiring(placement.PodTerm{
		TopologyKey:       "zone",
		LabelSelector:     &placement.Selector{MatchLabels: map[string]string{"app": "web"}},
		NamespaceSelector: &placement.Selector{MatchLabels: map[string]string{"a": "b"}, MatchExpressions: placement.Requirements{req("a", "DoesNotExist")}},
		MatchLabelKeys:    []string{"hash", "app"},
	}, placement.PodTerm{TopologyKey: "zone"})
	a.Node = requiring(term(), term(req("gen", "Gt", "2.5")), term(req("ok", "Exists")), term(req("a", "In", "x"), req("a", "NotIn", "x")))
	a.Node.Preferred = []placement.Preference{{Weight: 1, Term: term(req("a", "In", "x", "not a value"))}}
	require.NoError(t, a.Validate())
	assert.Equal(t, []string{
		"nodeAffinity." + termsPath + "[0] unsatisfiable",
		"nodeAffinity." + termsPath + "[1].matchExpressions[0].values[0] unsatisfiable",
		"nodeAffinity." + termsPath + "[3] unsatisfiable",
		"nodeAffinity." + preferredPath + "[0].preference.matchExpressions[0].values[1] unsatisfiable",
		"podAffinity." + requiredPath + "[0].namespaceSelector unsatisfiable",
		"podAffinity." + requiredPath + "[0].matchLabelKeys[1] unsatisfiable",
		"podAffinity." + requiredPath + "[1] unsatisfiable",
	}, testkit.Places(a.Lint()))
}

func TestLintReachesEverySelectorOfEveryPodTerm(t *testing.T) {
	never := &placement.Selector{MatchExpressions: placement.Requirements{req("a", "Exists"), req("a", "DoesNotExist")}}
	term := placement.PodTerm{TopologyKey: "zone", LabelSelector: never, NamespaceSelector: never}
	both := placement.PodAffinity{Required: []placement.PodTerm{term}, Preferred: []placement.PodPreference{{Weight: 1, Term: term}}}
	var want []string
	for _, side := range []string{"podAffinity.", "podAntiAffinity."} {
		for _, place := range []string{requiredPath + "[0].", preferredPath + "[0].podAffinityTerm."} {
			want = append(want, side+place+"labelSelector unsatisfiable", side+place+"namespaceSelector unsatisfiable")
		}
	}
	assert.Equal(t, want, testkit.Places(placement.Affinity{Pod: both, PodAnti: both}.Lint()))
}

func TestLintReportsATolerationThatEvictionNeverReaches(t *testing.T) {
	all, io := placement.Toleration{Operator: "Exists", Effect: "NoExecute", Seconds: seconds(120)}, placement.Toleration{Key: "pool", Value: "io", Effect: "NoExecute"}
	err := placement.Tolerations{all, io}.Lint()
	assert.Equal(t, []string{"[1] unsatisfiable"}, testkit.Places(err))
	require.ErrorContains(t, err, "never applies")
	require.NoError(t, placement.Tolerations{io, all}.Lint())
}

func TestTolerationsLintAgreesWithBruteForce(t *testing.T) {
	var taints placement.Taints
	for _, key := range []string{"a", "b", "other"} {
		for _, value := range []string{"", "x", "other"} {
			taints = append(taints, placement.Taint{Key: key, Value: value, Effect: placement.NoExecute})
		}
	}
	toleration := rapid.Custom(func(t *rapid.T) placement.Toleration {
		tol := rapid.SampledFrom(placement.Tolerations{
			{Operator: "Exists"}, {Key: "a", Operator: "Exists"}, {Key: "b", Operator: "Exists"}, {Key: "a"}, {Key: "a", Value: "x"}, {Key: "a", Operator: "Equal", Value: "x"},
		}).Draw(t, "what it matches")
		if tol.Effect = rapid.SampledFrom([]placement.Effect{"NoExecute", "", "NoSchedule"}).Draw(t, "effect"); tol.Effect == "NoExecute" {
			tol.Seconds = rapid.SampledFrom([]*int64{nil, seconds(0), seconds(-1), seconds(60)}).Draw(t, "seconds")
		}
		return tol
	})
	rapid.Check(t, func(t *rapid.T) {
		ts := placement.Tolerations(rapid.SliceOfN(toleration, 2, 5).Draw(t, "tolerations"))
		var want []string
		for i, later := range ts {
			own := slices.DeleteFunc(slices.Clone(taints), func(taint placement.Taint) bool { return !later.Tolerates(taint) })
			first := slices.IndexFunc(ts, func(earlier placement.Toleration) bool { return placement.Tolerations{earlier}.Untolerated(own) == nil })
			if fmt.Sprint(ts[first:first+1].EvictAfter(own)) != fmt.Sprint(ts[i:i+1].EvictAfter(own)) {
				want = append(want, fmt.Sprintf("[%d] unsatisfiable", i))
			}
		}
		require.Equal(t, want, testkit.Places(ts.Lint()))
	})
}
