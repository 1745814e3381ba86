package placement_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
)

func sampleNode() placement.Node {
	return placement.Node{Name: "n1", Labels: map[string]string{"zone": "c", "cores": "007", "big": "9223372036854775808"}}
}

func TestMatchesInTheSchedulersCorners(t *testing.T) {
	for _, c := range []struct {
		affinity placement.NodeAffinity
		want     bool
	}{
		{placement.NodeAffinity{}, true},
		{requiring(), false},
		{requiring(term()), false},
		{requiring(term(req("gpu", "NotIn", "t4"))), true},
		{requiring(term(req("gpu", "In", ""))), false},
		{requiring(term(req("cores", "Gt", "6"), req("cores", "Lt", "08"))), true},
		{requiring(term(req("cores", "In", "7"))), false},
		{requiring(term(req("big", "Gt", "0"))), false},
		{requiring(term(req("cores", "Gt", "-1"))), false},
		{requiring(term(req("cores", "Gt", "5", "5"))), false},
		{requiring(term(req("zone", "In", "c", "not a value"))), false},
		{requiring(term(req("bad key", "DoesNotExist"))), false},
		{requiring(term(req("zone", "NotIn"))), false},
		{requiring(term(req("cores", "Gt", "2.5")), term(req("zone", "Exists"))), true},
		{requiring(fields(req("metadata.name", "In", "n1"))), true},
		{requiring(fields(req("metadata.name", "In", "n1", "n1"))), false},
		{requiring(fields(req("metadata.name", "Exists"))), false},
	} {
		assert.Equal(t, c.want, c.affinity.Matches(sampleNode()), c.affinity.String())
	}
	assert.False(t, requiring(fields(req("metadata.name", "In", "n1"))).Matches(placement.Node{}))
	assert.True(t, requiring(fields(req("metadata.name", "NotIn", "n1"))).Matches(placement.Node{}))
}

func TestScoreSumsMatchingWeights(t *testing.T) {
	zone := term(req("zone", "Exists"))
	a := placement.NodeAffinity{Preferred: []placement.Preference{
		{Weight: 10, Term: zone}, {Weight: 10, Term: zone}, {Weight: 1}, {Weight: 5, Term: term(req("gpu", "Exists"))},
	}}
	assert.Equal(t, 20, a.Score(sampleNode()))
}

func TestExplainIsEmptyExactlyWhenThePodFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := placementtest.Pod().Draw(t, "pod")
		if rapid.Bool().Draw(t, "faulty") {
			p.Affinity, p.Tolerations = placementtest.AnyAffinity().Draw(t, "affinity"), placementtest.AnyTolerations().Draw(t, "tolerations")
		}
		for _, n := range rapid.SliceOfN(placementtest.Node(), 5, 5).Draw(t, "nodes") {
			require.Equal(t, p.Fits(n), p.Explain(n) == nil)
		}
	})
}

func TestExplainReadsAsSentences(t *testing.T) {
	n := sampleNode()
	n.Taints = testkit.Taints("dedicated=gpu:NoSchedule,soft:PreferNoSchedule")
	p := placement.Pod{NodeSelector: map[string]string{"disk": "ssd"}}
	p.Affinity.Node = requiring(placement.Term{
		MatchExpressions: placement.Requirements{
			req("zone", "In", "a", "b"), req("zone", "NotIn", "c"), req("gpu", "Exists"), req("zone", "DoesNotExist"),
			req("cores", "Gt", "8"), req("cores", "Lt", "2"), req("cores", "Gt", "2.5"), req("zone", "Exists"),
		},
		MatchFields: placement.Requirements{req("metadata.name", "In", "n2")},
	})
	assert.Equal(t, []string{
		`taint dedicated=gpu:NoSchedule is not tolerated`,
		`label disk is missing, want ssd (node selector)`,
		`label zone is "c", want one of a, b`,
		`label zone is "c", want anything but c`,
		`label gpu is missing, want it set`,
		`label zone is "c", want it absent`,
		`label cores is "007", want an integer above 8`,
		`label cores is "007", want an integer below 2`,
		`requirement cores>2.5 matches no node: Gt needs an integer that fits in 64 bits`,
		`field metadata.name is "n1", want n2`,
	}, p.Explain(n))

	p = placement.Pod{Affinity: placement.Affinity{Node: requiring(term(), term(req("gpu", "Exists")))}}
	assert.Equal(t, []string{
		"node affinity has an empty term, which matches no node (alternative 1 of 2)",
		"label gpu is missing, want it set (alternative 2 of 2)",
	}, p.Explain(sampleNode()))
}

func TestMatchingDoesNotAllocate(t *testing.T) {
	for seed := range 300 {
		p, n := placementtest.Pod().Example(seed), placementtest.Node().Example(seed)
		if seed%2 == 0 {
			p.Affinity, p.Tolerations = placementtest.AnyAffinity().Example(seed), placementtest.AnyTolerations().Example(seed)
		}
		require.Zero(t, testing.AllocsPerRun(5, func() {
			p.Fits(n)
			p.Affinity.Node.Matches(n)
			p.Affinity.Node.Score(n)
		}), "%v on %v", p, n)
	}
}

func TestRequirementsMatchAsTheirAffinityDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rs, n := placementtest.AnyRequirements().Draw(t, "requirements"), placementtest.Node().Draw(t, "node")
		require.Equal(t, rs.NodeAffinity().Matches(n), rs.Matches(n.Labels))
	})
}
