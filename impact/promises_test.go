package impact_test

import (
	"errors"
	"flag"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/changes"
	"github.com/placement/placement/internal/testkit"
)

func recorded(t *testing.T) []*changes.Change {
	return testkit.Rows[*changes.Change](t, "testdata/changes.jsonl")
}

func simulated(seed uint64, harsh bool) *changes.Change {
	c := changes.Generate(seed, 6, harsh)
	c.RanBefore, c.RanAfter = c.Simulate(c.Before), c.Simulate(c.After)
	return c
}

// drawSeed draws twice, because rapid favors small numbers and would repeat itself.
func drawSeed(t *rapid.T) uint64 {
	return rapid.Uint64().Draw(t, "seed")*31 + rapid.Uint64().Draw(t, "more of the seed")
}

// checkFewer is rapid.Check with a third of the cases, for the slower properties.
func checkFewer(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	checks := flag.Lookup("rapid.checks").Value
	all, err := strconv.Atoi(checks.String())
	require.NoError(t, errors.Join(err, checks.Set(strconv.Itoa(all/3))))
	defer func() { require.NoError(t, checks.Set(strconv.Itoa(all))) }()
	rapid.Check(t, property)
}

func drawChange(t *rapid.T) *changes.Change { return simulated(drawSeed(t), true) }

func TestRecordedChanges(t *testing.T) {
	var exact, declared changes.Score
	for i, c := range recorded(t) {
		assert.Empty(t, exact.Judge(c, changes.Real(c.Before), changes.Real(c.After), changes.Exact), "line %d", i+1)
		assert.Empty(t, declared.Judge(c, changes.Declared(c.Before), changes.Declared(c.After), changes.Sizeless), "line %d", i+1)
	}
	t.Logf("from nodes: %s; as declared: %s", exact, declared)
	assert.NotZero(t, declared.Named)
}

func sized(t *testing.T) []*changes.Change {
	rows := testkit.Rows[*changes.Change](t, "testdata/sized.jsonl")
	for _, c := range rows {
		c.ApplySizes()
	}
	return rows
}

func TestRecordedChangesOfSize(t *testing.T) {
	var s changes.Score
	for i, c := range sized(t) {
		before, after := changes.Real(c.Before), changes.Real(c.After)
		assert.Empty(t, s.Judge(c, before, after, changes.Exact), "line %d", i+1)
		assert.NotContains(t, outcomes(reviewOf(t, c, before, after)), impact.Crowded, "line %d: no two workloads compete", i+1)
	}
	t.Log(s)
	assert.NotZero(t, s.Named)
}

func reviewOf(t require.TestingT, c *changes.Change, before, after []impact.Pool) []impact.Finding {
	ws, err := c.Workloads()
	require.NoError(t, err)
	findings, err := impact.Review(ws, before, after)
	require.NoError(t, err)
	return findings
}

// The properties below rest on the simulator.
func TestSimulatorGivesTheRecordedAnswers(t *testing.T) {
	for i, c := range append(recorded(t), sized(t)...) {
		for _, side := range [][2]map[string]changes.Ran{{c.RanBefore, c.Simulate(c.Before)}, {c.RanAfter, c.Simulate(c.After)}} {
			require.Len(t, side[1], len(side[0]))
			for name, want := range side[0] {
				got := side[1][name]
				assert.Equal(t, want.Bound, got.Bound, "line %d: %s", i+1, name)
				assert.ElementsMatch(t, append(want.Pools, want.Ordinals...), append(got.Pools, got.Ordinals...), "line %d: %s", i+1, name)
			}
		}
	}
}

// Unsure on everything would keep both promises. This tries each recorded change
// on the workloads of all of them.
func TestDeclaredPoolsGiveUsefulAnswers(t *testing.T) {
	var s changes.Score
	rows := recorded(t)
	for i, c := range recorded(t) {
		for j, pools := range rows {
			c.Before, c.After = pools.Before, pools.After
			c.RanBefore, c.RanAfter = c.Simulate(c.Before), c.Simulate(c.After)
			require.Empty(t, s.Judge(c, changes.Declared(c.Before), changes.Declared(c.After), changes.Sizeless), "workloads %d, pools %d", i+1, j+1)
		}
	}
	t.Log(s)
	assert.Greater(t, s.Broke+s.Unharmed, 2000)
	assert.GreaterOrEqual(t, s.Named*100, s.Broke*90)
	assert.LessOrEqual(t, s.Unsure*100, s.Unharmed*8)
}

func TestDeclaredPoolsAreNeverFalseNorSilent(t *testing.T) {
	var s changes.Score
	rapid.Check(t, func(t *rapid.T) {
		c := simulated(drawSeed(t), false)
		require.Empty(t, s.Judge(c, changes.Declared(c.Before), changes.Declared(c.After), changes.Sizeless))
	})
	t.Log(s)
	assert.NotZero(t, s.Named)
}

func TestRealNodesGiveExactAnswers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawChange(t)
		require.Empty(t, new(changes.Score).Judge(c, changes.Real(c.Before), changes.Real(c.After), changes.Exact))
	})
}

// vague returns the pools without some of the facts that may be unknown.
func vague(pools []impact.Pool, leaveOut func(pool, fact string) bool) (out []impact.Pool) {
	for _, p := range pools {
		p.Labels = maps.Clone(p.Labels)
		maps.DeleteFunc(p.Labels, func(key, _ string) bool { return slices.Contains(unknowable, key) && leaveOut(p.Name, key) })
		p.Complete, p.Resources = false, append([]string{}, p.Resources...)
		if leaveOut(p.Name, "resources") {
			p.Resources, p.Allocatable = nil, nil
		}
		out = append(out, p)
	}
	return out
}

var unknowable = []string{"kubernetes.io/os", "kubernetes.io/arch", zone}

// drawOmissions returns a choice of facts to leave out, which it remembers.
func drawOmissions(t *rapid.T) func(pool, fact string) bool {
	chosen := map[string]bool{}
	return func(pool, fact string) bool {
		key := pool + " omits " + fact
		if _, drawn := chosen[key]; !drawn {
			chosen[key] = rapid.Bool().Draw(t, key)
		}
		return chosen[key]
	}
}

// A fact that is left out on both sides is taken not to change, so the review
// may be silent only if it does.
func TestLeavingOutFactsIsNeverFalseNorSilent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawChange(t)
		omitsBefore, omitsAfter := drawOmissions(t), drawOmissions(t)
		standard := changes.Sized
		for _, was := range c.Before {
			for _, now := range c.After {
				hidden := func(fact string) bool { return omitsBefore(was.Name, fact) && omitsAfter(was.Name, fact) }
				if was.Name == now.Name && (!slices.Equal(was.Zones, now.Zones) && hidden(zone) || !slices.Equal(was.Resources, now.Resources) && hidden("resources")) {
					standard = changes.NeverFalse
				}
			}
		}
		before, after := vague(changes.Real(c.Before), omitsBefore), vague(changes.Real(c.After), omitsAfter)
		require.Empty(t, new(changes.Score).Judge(c, before, after, standard))
	})
}

// A declared pool stands for one with as many nodes as any workload needs.
func TestPoolsWithoutALimitAreNeverFalseNorSilent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := changes.Generate(drawSeed(t), 6, true)
		omits := drawOmissions(t)
		describe := func(pools []changes.Pool) []impact.Pool {
			out := changes.Declared(pools)
			for i, p := range pools {
				pools[i].NodesPerZone = 6
				out[i].Resources, out[i].Labels = append([]string{}, p.Resources...), placement.Labels{}
				maps.Copy(out[i].Labels, p.Labels)
				maps.Copy(out[i].Labels, p.System)
				maps.DeleteFunc(out[i].Labels, func(key, _ string) bool { return p.System[key] != "" && omits(p.Name, key) })
			}
			return out
		}
		before, after := describe(c.Before), describe(c.After)
		c.RanBefore, c.RanAfter = c.Simulate(c.Before), c.Simulate(c.After)
		require.Empty(t, new(changes.Score).Judge(c, before, after, changes.Sized))
	})
}

func TestNoChangeGivesNothingButUnplaced(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := changes.Generate(drawSeed(t), 6, true)
		ws, err := c.Workloads()
		require.NoError(t, err)
		for _, pools := range [][]impact.Pool{changes.Declared(c.After), vague(changes.Real(c.After), drawOmissions(t))} {
			findings, err := impact.Review(ws, pools, rapid.Permutation(pools).Draw(t, "after"))
			require.NoError(t, err)
			for _, f := range findings {
				require.Equal(t, impact.Unplaced, f.Outcome, "%q", f.Reasons)
			}
		}
	})
}

func TestOrderDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, omits := changes.GenerateSized(drawSeed(t), 6), drawOmissions(t)
		before, after := vague(changes.Real(c.Before), omits), vague(changes.Real(c.After), omits)
		want := reviewOf(t, c, before, after)
		c.Objects = rapid.Permutation(c.Objects).Draw(t, "objects")
		before, after = rapid.Permutation(before).Draw(t, "before"), rapid.Permutation(after).Draw(t, "after")
		require.Equal(t, want, reviewOf(t, c, before, after))
	})
}

// blurred returns the pools with bounds around what their nodes offer, the same for equal amounts.
func blurred(pools []impact.Pool) []impact.Pool {
	for i, p := range pools {
		pools[i].MinAllocatable = corev1.ResourceList{}
		for _, name := range []corev1.ResourceName{"cpu", "memory"} {
			q := p.Allocatable[name]
			pools[i].MinAllocatable[name], p.Allocatable[name] = *resource.NewMilliQuantity(q.MilliValue()*3/4, q.Format), *resource.NewMilliQuantity(q.MilliValue()*5/4, q.Format)
		}
	}
	return pools
}

func TestBoundsOnAmountsAreNeverFalseNorSilent(t *testing.T) {
	var s changes.Score
	checkFewer(t, func(t *rapid.T) {
		c := changes.GenerateSized(drawSeed(t), 6)
		c.RanBefore, c.RanAfter = c.Simulate(c.Before), c.Simulate(c.After)
		require.Empty(t, s.Judge(c, changes.Real(c.Before), blurred(changes.Real(c.After)), changes.Sized))
	})
	t.Log(s)
	assert.NotZero(t, s.Named)
}

// balanced describes each pool in one value, as a configuration with a fixed size does.
func balanced(pools []changes.Pool) (out []impact.Pool) {
	for i, declared := range withSizes(pools) {
		p := changes.Real(pools[i : i+1])[0]
		delete(p.Labels, zone)
		p.Requirements, p.MaxNodes, p.Balanced = declared.Requirements, declared.MaxNodes, true
		out = append(out, p)
	}
	return out
}

func TestBalancedPoolsAreNeverFalseNorSilent(t *testing.T) {
	var s changes.Score
	checkFewer(t, func(t *rapid.T) {
		c := changes.GenerateSized(drawSeed(t), 6)
		c.RanBefore, c.RanAfter = c.Simulate(c.Before), c.Simulate(c.After)
		require.Empty(t, s.Judge(c, balanced(c.Before), balanced(c.After), changes.Sized))
	})
	t.Log(s)
	assert.GreaterOrEqual(t, s.Named*100, s.Broke*90)
}

// The review sees no volume, so it must doubt each move that may leave one without room.
func TestMovesAreNeverFalseNorSilent(t *testing.T) {
	var s changes.Score
	checkFewer(t, func(t *rapid.T) {
		c := changes.GenerateSized(drawSeed(t), 6)
		old := c.Before[0]
		c.After = slices.Clone(c.Before[1:])
		for _, name := range rapid.SampledFrom([][]string{{"new"}, {"new", "newer"}, {"new", old.Name}}).Draw(t, "pools") {
			p := old
			p.Name, p.NodesPerZone = name, rapid.IntRange(1, 2).Draw(t, "nodes")
			p.Zones = rapid.SampledFrom([][]string{old.Zones, old.Zones, old.Zones[:1], {"a", "b", "c"}}).Draw(t, "zones")
			c.After = append(c.After, p)
		}
		c.RanBefore, c.RanAfter = c.Simulate(c.Before), c.Simulate(c.After)
		c.Objects = slices.DeleteFunc(c.Objects, func(o *unstructured.Unstructured) bool { return o.GetKind() == "PersistentVolume" })
		describe := rapid.SampledFrom([]func([]changes.Pool) []impact.Pool{changes.Real, balanced}).Draw(t, "description")
		require.Empty(t, s.Judge(c, describe(c.Before), describe(c.After), changes.Sized))
	})
	t.Log(s)
	assert.Less(t, s.Unsure*100, s.Unharmed*5)
}

func TestLimitsAreNeverFalseNorSilent(t *testing.T) {
	var s changes.Score
	checkFewer(t, func(t *rapid.T) {
		c := changes.GenerateSized(drawSeed(t), 6)
		for _, pools := range [][]changes.Pool{c.Before, c.After} {
			for i := range pools {
				pools[i].Zones = pools[i].Zones[:1]
			}
		}
		c.RanBefore, c.RanAfter = c.Simulate(c.Before), c.Simulate(c.After)
		limited := func(pools []impact.Pool) []impact.Pool {
			for i, p := range pools {
				cores := resource.NewQuantity(int64(p.MaxNodes)*p.Allocatable.Cpu().Value(), resource.DecimalSI)
				pools[i].MaxNodes, pools[i].Limits = 0, corev1.ResourceList{"cpu": *cores}
			}
			return pools
		}
		require.Empty(t, s.Judge(c, limited(changes.Real(c.Before)), limited(changes.Real(c.After)), changes.Sized))
	})
	t.Log(s)
	assert.NotZero(t, s.Named)
}

func TestHidingPartsOfAWorkloadIsNeverFalseNorSilent(t *testing.T) {
	var s changes.Score
	fields := map[impact.Unknown]string{impact.UnknownTolerations: "tolerations", impact.UnknownSelector: "nodeSelector"}
	checkFewer(t, func(t *rapid.T) {
		c := drawChange(t)
		c.Unknown = rapid.SampledFrom([]impact.Unknown{impact.UnknownTolerations, impact.UnknownSelector}).Draw(t, "hidden")
		for _, o := range c.Objects {
			unstructured.RemoveNestedField(o.Object, "spec", "template", "spec", fields[c.Unknown])
		}
		require.Empty(t, s.Judge(c, changes.Real(c.Before), changes.Real(c.After), changes.Sized))
	})
	t.Log(s)
	assert.NotZero(t, s.Named)
}

func withEdits(c *changes.Change, seed uint64) *changes.Change {
	c.EditWorkloads(seed)
	c.RanBefore, c.RanAfter = c.Earlier.Simulate(c.Before), c.Simulate(c.After)
	return c
}

func TestEditsOnRealNodesGiveExactAnswers(t *testing.T) {
	var s changes.Score
	rapid.Check(t, func(t *rapid.T) {
		seed := drawSeed(t)
		c := withEdits(changes.Generate(seed, 6, true), seed)
		require.Empty(t, s.Judge(c, changes.Real(c.Before), changes.Real(c.After), changes.Exact))
	})
	t.Log(s)
	assert.NotZero(t, s.Named)
}

func TestEditsAreNeverFalseNorSilent(t *testing.T) {
	var s changes.Score
	checkFewer(t, func(t *rapid.T) {
		seed := drawSeed(t)
		c := withEdits(changes.GenerateSized(seed, 6), seed)
		before, after := changes.Real(c.Before), changes.Real(c.After)
		if omits := drawOmissions(t); reflect.DeepEqual(before, after) { // so that no fact that is left out changes
			omitted := func(pool, fact string) bool { return fact != "resources" && omits(pool, fact) }
			before, after = vague(before, omitted), vague(after, omitted)
		}
		require.Empty(t, s.Judge(c, before, after, changes.Sized))
	})
	t.Log(s)
	assert.NotZero(t, s.Named)
}

func TestAnEditOfTheImageChangesNoFinding(t *testing.T) {
	checkFewer(t, func(rt *rapid.T) {
		c, before, after := drawDescribed(t, rt)
		want := reviewOf(rt, c, before, after)
		c.Earlier = &changes.Change{}
		for _, o := range c.Objects {
			old := o.DeepCopy()
			if containers, found, _ := unstructured.NestedFieldNoCopy(old.Object, "spec", "template", "spec", "containers"); found {
				containers.([]any)[0].(map[string]any)["image"] = "older"
			}
			c.Earlier.Objects = append(c.Earlier.Objects, old)
		}
		got, err := c.Compare(before, after)
		require.NoError(rt, err)
		require.Equal(rt, want, got)
	})
}

func TestAmountsAreNeverFalseNorSilent(t *testing.T) {
	var alone changes.Score
	together := map[impact.Outcome]int{}
	rapid.Check(t, func(t *rapid.T) {
		c := changes.GenerateSized(drawSeed(t), 6)
		before, after := changes.Real(c.Before), changes.Real(c.After)
		c.RanBefore, c.RanAfter = c.Simulate(c.Before), c.Simulate(c.After)
		require.Empty(t, alone.Judge(c, before, after, changes.Sized))
		c.RanAfter = c.SimulateTogether(c.After)
		require.Empty(t, c.JudgeTogether(reviewOf(t, c, before, after), together))
	})
	t.Log(alone, together)
	assert.NotZero(t, together[impact.Crowded])
}

// obscure moves some of the labels and taints of each pool to its unknowns.
func obscure(pools []impact.Pool, hides func(pool, fact string) bool) (out []impact.Pool) {
	for _, p := range pools {
		p.Labels = maps.Clone(p.Labels)
		for _, key := range append([]string{"role", "disk"}, unknowable...) {
			if hides(p.Name, key) {
				delete(p.Labels, key)
				p.UnknownLabels = append(p.UnknownLabels, key)
			}
		}
		if hides(p.Name, "every other key") {
			p.UnknownLabels = []string{"*"}
		}
		if hides(p.Name, "taints") {
			p.Taints, p.UnknownTaints = nil, true
		}
		out = append(out, p)
	}
	return out
}

func TestMakingFactsUnknownIsNeverFalse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawChange(t)
		before, after := changes.Real(c.Before), obscure(changes.Real(c.After), drawOmissions(t))
		require.Empty(t, new(changes.Score).Judge(c, before, after, changes.Sized), "with all known before, it is not silent either")
		require.Empty(t, new(changes.Score).Judge(c, obscure(before, drawOmissions(t)), after, changes.NeverFalse))
	})
}

func TestALabelThatNoWorkloadReadsKeepsTheAnswerExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawChange(t)
		describe := func(prefix string, pools []changes.Pool) []impact.Pool {
			nodes := changes.Nodes(prefix, pools)
			for _, n := range nodes {
				n.Labels["serial"] = n.Name
			}
			return impact.PoolsOf(nodes, changes.PoolLabel)
		}
		before, after := describe("old", c.Before), describe(rapid.SampledFrom([]string{"old", "new"}).Draw(t, "names"), c.After)
		require.Empty(t, new(changes.Score).Judge(c, before, after, changes.Exact))
	})
}

const zone = "topology.kubernetes.io/zone"
