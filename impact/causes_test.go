package impact_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/changes"
)

// drawReview returns workloads and a change, described in any of the ways that the tests know.
func drawReview(outer *testing.T, t *rapid.T) (ws []impact.Workload, before, after []impact.Pool) {
	c, before, after := drawDescribed(outer, t)
	ws, err := c.Workloads()
	require.NoError(t, err)
	return ws, before, after
}

func drawDescribed(outer *testing.T, t *rapid.T) (c *changes.Change, before, after []impact.Pool) {
	seed := drawSeed(t)
	c = changes.GenerateSized(seed, 6)
	if rapid.Bool().Draw(t, "entangled") {
		entangle(outer, c, rand.New(rand.NewPCG(seed, 1)))
	}
	omits := drawOmissions(t)
	describe := rapid.SampledFrom([]func([]changes.Pool) []impact.Pool{
		changes.Real, changes.Declared, withSizes, balanced,
		func(pools []changes.Pool) []impact.Pool { return blurred(changes.Real(pools)) },
		func(pools []changes.Pool) []impact.Pool { return vague(changes.Real(pools), omits) },
		func(pools []changes.Pool) []impact.Pool { return obscure(changes.Real(pools), omits) },
	}).Draw(t, "description")
	before, after = describe(c.Before), describe(c.After)
	for i := range after {
		after[i].Replaced = after[i].Name == "p0" && omits("p0", "its old nodes")
	}
	return c, before, after
}

func named(pools []impact.Pool, name string) []impact.Pool {
	return slices.DeleteFunc(slices.Clone(pools), func(p impact.Pool) bool { return p.Name != name })
}

func TestCausesAreWhatTheChangeDoes(t *testing.T) {
	seen := map[impact.CauseKind]int{}
	rapid.Check(t, func(rt *rapid.T) {
		ws, before, after := drawReview(t, rt)
		findings, err := impact.Review(ws, before, after)
		require.NoError(rt, err)
		for _, f := range findings {
			text := fmt.Sprintf("%s %s: %v %q", f.Outcome, f.Workload.Pod.Name, f.Causes, f.Reasons)
			require.Equal(rt, f.Outcome == impact.Unplaced, f.Causes == nil, text)
			require.Equal(rt, f.Outcome == impact.Unsure, slices.ContainsFunc(f.Causes, func(c impact.Cause) bool { return c.Kind == impact.CauseUnknown }), text)
			require.NotEmpty(rt, f.Reasons, text)
			for _, reason := range f.Reasons {
				require.Contains(rt, reason, f.Workload.Kind+" "+f.Workload.Pod.Name)
			}
			for i, c := range f.Causes {
				seen[c.Kind]++
				require.NotContains(rt, f.Causes[:i], c, text)
				was, now := named(before, c.Pool), named(after, c.Pool)
				require.True(rt, c.Kind == impact.CauseUnknown || !reflect.DeepEqual(was, now), "the change leaves %s alone: %s", c.Pool, text)
				if c.Kind == impact.CauseTaint {
					require.Contains(rt, brought(was, now).String(), c.Detail, text)
				}
			}
		}
	})
	t.Log(seen)
	assert.Len(t, seen, 7, "every kind of cause occurs")
}

// brought returns each taint that a pool of its name lacked before.
func brought(before, after []impact.Pool) (taints placement.Taints) {
	for _, p := range after {
		for _, taint := range p.Taints {
			if !slices.Contains(taints, taint) && !slices.ContainsFunc(named(before, p.Name), func(old impact.Pool) bool { return slices.Contains(old.Taints, taint) }) {
				taints = append(taints, taint)
			}
		}
	}
	return taints
}

func TestAFixEndsItsFindingWithNothingToSpare(t *testing.T) {
	fixes := map[int]int{}
	rapid.Check(t, func(rt *rapid.T) {
		ws, before, after := drawReview(t, rt)
		findings, err := impact.Review(ws, before, after)
		require.NoError(rt, err)
		all := brought(before, after).Tolerations()
		for _, f := range findings {
			ends := func(tolerations placement.Tolerations) bool {
				w := f.Workload
				w.Pod.Tolerations = slices.Concat(tolerations, w.Pod.Tolerations)
				daemons := slices.DeleteFunc(slices.Clone(ws), func(other impact.Workload) bool {
					return other.Kind != "DaemonSet" || w.Kind == "DaemonSet"
				})
				again, err := impact.Review(append(daemons, w), before, after)
				require.NoError(rt, err)
				return !slices.ContainsFunc(again, func(other impact.Finding) bool {
					return other.Workload.Pod.Name == w.Pod.Name && other.Outcome == f.Outcome && other.Pool == f.Pool
				})
			}
			if !slices.Contains([]impact.Outcome{impact.Stranded, impact.Dropped, impact.Evicted}, f.Outcome) || !ends(all) {
				require.Nil(rt, f.Tolerations, f.Reasons)
				continue
			}
			fixes[len(f.Tolerations)]++
			require.Subset(rt, all, f.Tolerations)
			require.True(rt, ends(f.Tolerations), f.Reasons)
			for i := range f.Tolerations {
				require.False(rt, ends(slices.Delete(slices.Clone(f.Tolerations), i, i+1)), f.Reasons)
			}
		}
	})
	t.Log("fixes by length:", fixes)
	assert.NotZero(t, fixes[1])
}

func TestCausesReasonsAndFixes(t *testing.T) {
	in := func(values string) string { return "{name: data, " + zones(values) + "}" }
	whole := func(zone string) string {
		return "{name: data, complete: true, maxNodes: 1, labels: {ZONE: " + zone + "}},"
	}
	const bystanders = ", {name: gpu, taints: [gpu:NoSchedule]}, {name: arm, labels: {ARCH: arm64}, taints: [arm:NoSchedule]}"
	for name, s := range map[string]struct {
		scenario
		causes, fix string
	}{
		"a taint": {scenario{web(1, ""), plain + bystanders, tainted + bystanders,
			"pool p gains the taint t=:NoSchedule, which W does not tolerate"}, "taint p t=:NoSchedule", "t=:NoSchedule"},
		"two taints": {scenario{web(1, ""), plain, "{name: p, taints: [a:NoSchedule, b=1:NoSchedule, c:PreferNoSchedule]}",
			"pool p gains the taint a=:NoSchedule, which W does not tolerate\npool p gains the taint b=1:NoSchedule, which W does not tolerate"},
			"taint p a=:NoSchedule; taint p b=1:NoSchedule", "a=:NoSchedule,b=1:NoSchedule"},
		"a taint that was there before": {scenario{web(1, ""), plain + "," + tainted, tainted,
			"pool p replaces some of its nodes with others of another kind, and W could run there"}, "nodes p", ""},
		"an unrelated new pool": {scenario{web(1, ""), plain, tainted + ", {name: gpu, taints: [gpu:NoSchedule]}",
			"pool p gains the taint t=:NoSchedule, which W does not tolerate"}, "taint p t=:NoSchedule", "t=:NoSchedule"},
		"a pool gives way to a tainted one": {scenario{web(1, ""), "{name: old}" + bystanders, tainted + bystanders,
			"pool old is deleted, and W could run there\nthe new pool p has the taint t=:NoSchedule, which W does not tolerate\n" +
				"W does not tolerate arm=:NoSchedule on pool arm\nW does not tolerate gpu=:NoSchedule on pool gpu"}, "nodes old; taint p t=:NoSchedule", "t=:NoSchedule"},
		"a taint and a label": {scenario{web(1, "nodeSelector: {role: web}"), "{name: p, labels: {role: web}}", "{name: p, labels: {role: api}, taints: [t:NoSchedule]}",
			"pool p gains the taint t=:NoSchedule, which W does not tolerate\npool p changes from role=web to role=api, and W needs role in (web)"}, "taint p t=:NoSchedule; label p role", ""},
		"an alternative that never matched": {scenario{
			web(1, "affinity: {nodeAffinity: {REQUIRED: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}, {matchExpressions: [{key: b, operator: Exists}]}]}}}"),
			"{name: p, labels: {b: x}}", plain, "pool p loses the label b=x, and W needs the label b"}, "label p b", ""},
		"a volume's zone": {scenario{db(2, "", volumeIn("ZONE", "a"), volumeIn("ZONE", "c")), in("a, b, c"), in("a, b"),
			"pool data leaves zone c, and W needs ZONE in (c) for volume pv1 of claim data-db-1\nW can run at most 1 of its 2 replicas, given its volumes"}, "volume data data-db-1", ""},
		"a zone of real nodes": {scenario{db(1, "", volumeIn("ZONE", "c")), whole("a") + whole("c"), whole("a"),
			"pool data leaves zone c, and W needs ZONE in (c) for volume pv0 of claim data-db-0"}, "volume data data-db-0", ""},
		"a domain": {scenario{web(3, apart("ZONE", "web")), in("a, b, c"), in("a, b"),
			"pool data leaves zone c, which matters to W through its anti-affinity on ZONE\nW can run at most 2 of its 3 replicas, given its anti-affinity on ZONE"}, "topology data ZONE", ""},
		"a new domain": {scenario{web(3, spread("web", "")), zoneA, zoneA + taintedB,
			"the new pool b adds nodes with ZONE=b, which W counts in its spread even if it has no room there\n" +
				"the new pool b has the taint t=:NoSchedule, which W does not tolerate\nW can run at most 1 of its 3 replicas, given its spread over ZONE"},
			"topology b ZONE; taint b t=:NoSchedule", "t=:NoSchedule"},
		"smaller nodes": {scenario{web(1, asks("memory: 58Gi")), offers(1, "memory: 60Gi"), offers(1, "memory: 55Gi"),
			"pool p now offers 55Gi of memory on a node, and W requests 58Gi of memory"}, "resource p memory", ""},
		"less room": {scenario{web(4, asks("cpu: 1500m")), offers(2, "cpu: 4"), offers(2, "cpu: 2"),
			"pool p now offers 2 CPU on a node, and W requests 1500m CPU\nW can run at most 2 of its 4 replicas, given its requests"}, "resource p cpu", ""},
		"a crowd": {scenario{append(web(4, asks("cpu: 1")), controller("Deployment", "worker", 4, asks("cpu: 1"))), offers(2, "cpu: 4"), offers(1, "cpu: 4"),
			"pool p shrinks from 2 to 1 node, which leaves less room for W\n" +
				"W and 1 other workload request 8 CPU in all, and the nodes open to them in pool p offer at most 4 CPU, so a pod stays Pending"}, "nodes p", ""},
		"an eviction": {scenario{web(1, "tolerations: [{key: t, operator: Exists, effect: NoExecute, tolerationSeconds: 90}]"), plain, "{name: p, taints: [t:NoExecute]}",
			"pool p gains the taint t=:NoExecute, which W tolerates for only 1m30s"}, "taint p t=:NoExecute", "t=:NoExecute"},
		"an unknown": {scenario{web(1, linux), plain + other, tainted + other,
			"pool p gains the taint t=:NoSchedule, which W does not tolerate\nW depends on the label OS, whose values are unknown for pool q; state them"}, "taint p t=:NoSchedule; unknown q OS", ""},
		"an edit beside an unknown": {scenario{web(1, ""), "{name: p, unknownTaints: true, labels: {rev: a}}", "{name: p, unknownTaints: true, labels: {rev: b}}",
			"pool p is edited, so something that W relies on may change too\nW may be kept out by unknown taints on pool p"}, "unknown p", ""},
		"a RuntimeClass's conflict": {scenario{append(web(1, "runtimeClassName: c, nodeSelector: {a: b}"), "{kind: RuntimeClass, metadata: {name: c}, scheduling: {nodeSelector: {a: c}}}"), plain, plain,
			"pool p has no label a, and W needs a in (b)\npool p gets no pod, since W is refused by admission: its node selector and its RuntimeClass disagree on a"}, "", ""},
		"a local volume": {scenario{db(1, "", volumeIn("HOST", "n1")), plain, "{name: p, replaced: true}",
			"pool p is replaced, and no other pool has what W needs: one of the old nodes by name for volume pv0 of claim data-db-0"}, "nodes p", ""},
	} {
		findings := review(t, s.objects, s.before, s.after)
		require.NotEmpty(t, findings, name)
		f := findings[0]
		var causes []string
		for _, c := range f.Causes {
			causes = append(causes, strings.TrimSpace(fmt.Sprint(c.Kind, " ", c.Pool, " ", c.Detail)))
		}
		assert.Equal(t, longForms.Replace(s.want), strings.ReplaceAll(strings.Join(f.Reasons, "\n"), f.Workload.Kind+" ns/"+f.Workload.Pod.Name, "W"), name)
		assert.Equal(t, longForms.Replace(s.causes), strings.Join(causes, "; "), name)
		assert.Equal(t, s.fix, f.Tolerations.String(), name)
	}
}

func TestCauseAsJSON(t *testing.T) {
	data, err := json.Marshal(impact.Cause{Kind: impact.CauseNodes, Pool: "p"})
	require.NoError(t, err)
	assert.JSONEq(t, `{"kind": "nodes", "pool": "p", "detail": ""}`, string(data))
}
