package placement_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
)

// anyOfTerms reads each text as one required term.
func anyOfTerms(t *testing.T, texts ...string) (a placement.NodeAffinity) {
	t.Helper()
	for _, text := range texts {
		rs, err := placement.ParseRequirements(text)
		require.NoError(t, err)
		a.Required = append(a.Required, placement.Term{MatchExpressions: rs})
	}
	return a
}

// witnesses returns "both | only first | only second".
func witnesses(t *testing.T, a, b placement.NodeAffinity) string {
	t.Helper()
	o, err := a.Overlap(b)
	require.NoError(t, err)
	text := func(n *placement.Node) string {
		if n == nil {
			return "none"
		}
		return n.Name + "{" + placement.Labels(n.Labels).String() + "}"
	}
	return text(o.Both) + " | " + text(o.OnlyFirst) + " | " + text(o.OnlySecond)
}

// The conformance module compares Overlap with brute force.
func TestOverlapGivesANodeFromEachRegion(t *testing.T) {
	of := func(texts ...string) placement.NodeAffinity { return anyOfTerms(t, texts...) }
	named := func(op placement.Operator) placement.NodeAffinity {
		return requiring(fields(req("metadata.name", op, "n1")))
	}
	preferring := placement.NodeAffinity{Preferred: []placement.Preference{{Weight: 1, Term: term(req("a", "Exists"))}}}
	for _, c := range []struct {
		a, b placement.NodeAffinity
		want string
	}{
		{of(), preferring, "{} | none | none"},
		{of("a=x"), of("a in (x,y)"), "{a=x} | none | {a=y}"},
		{of("a notin (x)"), of("a,a notin (x)"), "{a=other} | {} | none"},
		{of("a notin (other)", "a=other"), of(), "{} | none | none"},
		{of("n=1"), of("n>0,n<2"), "{n=1} | none | {n=01}"},
		{of("n=01"), of("n=1"), "none | {n=01} | {n=1}"},
		{of("n>9223372036854775806"), of("n<9223372036854775807"), "none | {n=9223372036854775807} | {n=0}"},
		{of("n>9223372036854775807", "n<0"), of(), "none | none | {}"},
		{of("n>5", "n<6"), of("n"), "{n=6} | none | {n=other}"},
		{of("a,b", "b"), of("!c"), "{b=other} | {b=other,c=other} | {}"},
		{requiring(term()), placement.NodeAffinity{Required: []placement.Term{}}, "none | none | none"},
		{requiring(term(), term(req("n", "Gt", "x"))), of("a"), "none | none | {a=other}"},
		{named("In"), named("NotIn"), "none | n1{} | other{}"},
		{named("In"), of("metadata.name=n1"), "n1{metadata.name=n1} | n1{} | other{metadata.name=n1}"},
	} {
		assert.Equal(t, c.want, witnesses(t, c.a, c.b), "%s against %s", c.a, c.b)
	}
}

func TestOverlapSeesThroughAnd(t *testing.T) {
	var expanded, compact placement.NodeAffinity
	for i := range 9 {
		var err error
		expanded, err = expanded.And(anyOfTerms(t, fmt.Sprintf("k%d=a", i), fmt.Sprintf("k%d in (b,c,d)", i)))
		require.NoError(t, err)
		compact, err = compact.And(anyOfTerms(t, fmt.Sprintf("k%d in (a,b,c,d)", i)))
		require.NoError(t, err)
	}
	require.Len(t, expanded.Required, 512)
	require.Len(t, compact.Required, 1)
	const same = "{k0=a,k1=a,k2=a,k3=a,k4=a,k5=a,k6=a,k7=a,k8=a} | none | none"
	assert.Equal(t, same, witnesses(t, expanded, compact))
	assert.Equal(t, same, witnesses(t, compact, expanded))
	assert.Equal(t, same, witnesses(t, expanded, expanded))

	expanded.Required = expanded.Required[:511]
	assert.Contains(t, witnesses(t, expanded, compact), "| none | {k0=b,k1=b,k2=b,k3=b,k4=b,k5=b,k6=b,k7=b,k8=b}")
}

// Every node matches "two of these n+1 labels share one of n values, or one has
// another", but a search takes n! steps to see it.
func pigeonholes(t *testing.T, holes int) placement.NodeAffinity {
	var texts []string
	for i := range holes + 1 {
		homeless := fmt.Sprintf("p%d notin (h0", i)
		for h := range holes {
			homeless += fmt.Sprint(",h", h)
			for j := range i {
				texts = append(texts, fmt.Sprintf("p%d=h%d,p%d=h%[2]d", i, h, j))
			}
		}
		texts = append(texts, homeless+")")
	}
	return anyOfTerms(t, texts...)
}

func TestOverlapGivesUpRatherThanGuess(t *testing.T) {
	assert.Equal(t, "{} | none | none", witnesses(t, placement.NodeAffinity{}, pigeonholes(t, 4)))
	o, err := placement.NodeAffinity{}.Overlap(pigeonholes(t, 12))
	require.ErrorIs(t, err, placement.ErrTooLarge)
	assert.Zero(t, o)
}

func ExampleNodeAffinity_Overlap() {
	old, _ := placement.ParseRequirements("zone in (a,b)")
	updated, _ := placement.ParseRequirements("zone notin (c),!spot")

	overlap, err := old.NodeAffinity().Overlap(updated.NodeAffinity())
	if err != nil {
		panic(err)
	}
	fmt.Println("no longer allowed:", overlap.OnlyFirst.Labels)
	fmt.Println("newly allowed:", overlap.OnlySecond.Labels)
	// Output:
	// no longer allowed: map[spot:other zone:a]
	// newly allowed: map[]
}
