package conformance_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/placementtest"
)

func upstreamAllows(a placement.NodeAffinity) func(placement.Node) bool {
	theirs := nodeaffinity.NewRequiredNodeAffinity(nil, placement.Affinity{Node: a}.ToCoreV1())
	return func(n placement.Node) bool {
		matches, _ := theirs.Match(coreNode(n)) // the error lists the terms that it could not parse
		return matches
	}
}

// requireOverlap checks each witness, and that no node of the universe lies in a
// region that has none. It returns which regions have one.
func requireOverlap(t *rapid.T, a, b placement.NodeAffinity, universe []placement.Node) (found [3]bool) {
	o, err := a.Overlap(b)
	require.NoError(t, err)
	again, err := a.Overlap(b)
	require.NoError(t, err)
	require.Equal(t, o, again)

	inA, inB := upstreamAllows(a), upstreamAllows(b)
	regions := [][2]bool{{true, true}, {true, false}, {false, true}}
	regionOf := func(n placement.Node) int { return slices.Index(regions, [2]bool{inA(n), inB(n)}) }
	for region, witness := range []*placement.Node{o.Both, o.OnlyFirst, o.OnlySecond} {
		if found[region] = witness != nil; witness == nil {
			continue
		}
		require.Equal(t, region, regionOf(*witness), "%s against %s: %v", a, b, witness)
		require.NoError(t, placement.Labels(witness.Labels).Validate())
		for key := range witness.Labels {
			smaller := witness.DeepCopy()
			delete(smaller.Labels, key)
			require.NotEqual(t, region, regionOf(*smaller), "%s against %s: %v does not need %s", a, b, witness, key)
		}
	}
	for _, n := range universe {
		if region := regionOf(n); region >= 0 && !found[region] {
			t.Fatalf("%s against %s: %v lies in region %d", a, b, n, region)
		}
	}
	return found
}

func TestOverlapAgreesWithBruteForce(t *testing.T) {
	const largest, missing = "9223372036854775807", "(missing)"
	named := []string{"1", "01", "0", "2", "x", "", largest, "9223372036854775806", "9223372036854775808", "-1"}
	// Each value that a term may name, and an unnamed one of each sort.
	values := append([]string{missing, "y", "000", "001", "002", "3", "0" + largest, "09223372036854775806"}, named[:9]...)
	var universe []placement.Node
	for _, name := range []string{"n1", "n2", "n3"} {
		for _, a := range values {
			for _, b := range values {
				labels := map[string]string{"a": a, "b": b}
				maps.DeleteFunc(labels, func(_, v string) bool { return v == missing })
				universe = append(universe, placement.Node{Name: name, Labels: labels})
			}
		}
	}
	expression := rapid.Custom(func(t *rapid.T) placement.Requirement {
		op := rapid.SampledFrom([]placement.Operator{"NotIn", "In", "Gt", "Lt", "Exists", "DoesNotExist"}).Draw(t, "operator")
		most := map[placement.Operator]int{"In": 3, "NotIn": 3, "Gt": 1, "Lt": 1}[op]
		values := rapid.SliceOfN(rapid.SampledFrom(named), min(1, most), most).Draw(t, "values")
		return placement.Requirement{Key: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "key"), Operator: op, Values: values}
	})
	field := rapid.Custom(func(t *rapid.T) placement.Requirement {
		return placement.Requirement{
			Key:      rapid.SampledFrom([]string{"metadata.name", "metadata.name", "metadata.name", "other"}).Draw(t, "field"),
			Operator: rapid.SampledFrom([]placement.Operator{"NotIn", "In"}).Draw(t, "operator"),
			Values:   []string{rapid.SampledFrom([]string{"n1", "n2"}).Draw(t, "name")},
		}
	})
	term := rapid.Custom(func(t *rapid.T) placement.Term {
		return placement.Term{
			MatchExpressions: rapid.SliceOfN(expression, 0, 3).Draw(t, "expressions"),
			MatchFields:      rapid.SliceOfN(field, 0, rapid.IntRange(0, 2).Draw(t, "most fields")).Draw(t, "fields"),
		}
	})
	affinity := rapid.Custom(func(t *rapid.T) placement.NodeAffinity {
		if rapid.IntRange(0, 9).Draw(t, "unrestricted") == 9 {
			return placement.NodeAffinity{}
		}
		return placement.NodeAffinity{Required: rapid.SliceOfN(term, 0, 5).Draw(t, "terms")}
	})
	seen := map[[3]bool]bool{}
	rapid.Check(t, func(t *rapid.T) {
		seen[requireOverlap(t, affinity.Draw(t, "a"), affinity.Draw(t, "b"), universe)] = true
	})
	assert.Len(t, seen, 8, "some combination of regions never occurred")
}

func TestOverlapHoldsOnAnyAffinity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := placementtest.AnyAffinity().Draw(t, "a").Node, placementtest.NodeAffinity().Draw(t, "b")
		nodes := rapid.SliceOfN(placementtest.Node(), 8, 8).Draw(t, "nodes")
		requireOverlap(t, a, b, slices.DeleteFunc(nodes, func(n placement.Node) bool { return n.Name == "" }))
	})
}
