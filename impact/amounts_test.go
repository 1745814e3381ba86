package impact_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/impact"
)

func asks(requests string) string {
	return "containers: [{name: c, resources: {requests: {" + requests + "}}}]"
}

func offers(nodes int, allocatable string) string {
	return fmt.Sprintf("{name: p, maxNodes: %d, allocatable: {%s}}", nodes, allocatable)
}

func TestAmounts(t *testing.T) {
	const twoGPUs = "containers: [{name: c, resources: {limits: {GPU: 2}}}]"
	const sidecar = "initContainers: [{name: s, restartPolicy: Always, resources: {requests: {cpu: 1}}}, {name: i, resources: {requests: {cpu: 2}}}], "
	overhead := "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: vm}, overhead: {podFixed: {cpu: 1}}}"
	served := "{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {extendedResourceName: GPU}}"
	inZone := func(name, cpu string) string {
		return "{name: " + name + ", maxNodes: 1, labels: {ZONE: " + name + "}, allocatable: {cpu: " + cpu + "}},"
	}
	check(t, map[string]scenario{
		"fewer GPUs on a node":           {web(1, twoGPUs), offers(0, "GPU: 2"), offers(0, "GPU: 1"), "Stranded web"},
		"less memory on a node":          {web(1, asks("memory: 58Gi")), offers(0, "memory: 60Gi"), offers(0, "memory: 55Gi"), "Stranded web"},
		"just enough":                    {web(1, asks("memory: 55Gi")), offers(0, "memory: 60Gi"), offers(0, "memory: 55Gi"), ""},
		"it is not listed":               {web(1, asks("memory: 58Gi")), offers(0, "memory: 60Gi"), offers(0, "cpu: 1"), ""},
		"too few pods":                   {web(9, ""), offers(2, "pods: 8"), offers(1, "pods: 8"), "Stranded web"},
		"no limit on nodes":              {web(99, asks("cpu: 1")), offers(0, "cpu: 4"), offers(0, "cpu: 1"), ""},
		"half the nodes, twice the size": {web(8, asks("cpu: 1")+", "+linux), offers(2, "cpu: 4"), offers(1, "cpu: 8"), ""},
		"room to spare is no loss":       {web(2, asks("cpu: 1")+", schedulerName: gang"), offers(3, "cpu: 8"), offers(2, "cpu: 4"), ""},
		"an init container and sidecar":  {web(1, sidecar+asks("cpu: 1")), offers(1, "cpu: 3"), offers(1, "cpu: 2999m"), "Stranded web"},
		"a RuntimeClass's overhead":      {append(web(1, "runtimeClassName: vm, "+asks("cpu: 1")), overhead), offers(1, "cpu: 2"), offers(1, "cpu: 1"), "Stranded web"},
		"the pod asks as a whole":        {web(1, "resources: {requests: {cpu: 2}}, "+asks("cpu: 1")), offers(1, "cpu: 2"), offers(1, "cpu: 1"), "Stranded web"},
		"a small zone holds a spread":    {web(6, asks("cpu: 1")+", "+spread("web", "")), inZone("a", "8") + inZone("b", "8"), inZone("a", "8") + inZone("b", "1"), "Stranded web"},
		"a small zone is new":            {web(6, asks("cpu: 1")+", "+spread("web", "")), inZone("a", "8"), inZone("a", "8") + inZone("b", "1"), "Stranded web"},
		"a DaemonSet no longer fits":     {daemon(asks("cpu: 2")), offers(1, "cpu: 2"), offers(1, "cpu: 1"), "Dropped agent p"},
		"Resources has the last word":    {web(1, twoGPUs), offers(0, "GPU: 2"), "{name: p, resources: [], allocatable: {GPU: 2}}", "Stranded web"},
		"a DeviceClass may serve it":     {append(web(1, twoGPUs), served), "{name: p, resources: [GPU]}", "{name: p, resources: []}", "Unsure web"},
		"beyond any integer":             {web(2, asks("memory: 1e30")), offers(2, "memory: 1e31"), offers(2, "memory: 1Ti"), "Stranded web"},
	})
}

func TestHugePagesAreOnlyWhereNodesListThem(t *testing.T) {
	nodes := decode[[]corev1.Node](t, `[
  {metadata: {labels: {pool: huge}}, status: {allocatable: {cpu: 1, hugepages-2Mi: 1Gi}}},
  {metadata: {labels: {pool: omits}}, status: {allocatable: {cpu: 1}}},
  {metadata: {labels: {pool: zero}}, status: {allocatable: {cpu: 1, hugepages-2Mi: 0}}}]`)
	ws, err := impact.Workloads(objects(t, web(1, "containers: [{name: c, resources: {limits: {hugepages-2Mi: 4Mi}}}]")...)...)
	require.NoError(t, err)
	findings, err := impact.Review(ws, impact.PoolsOf(nodes, "pool"), impact.PoolsOf(nodes[1:], "pool"))
	require.NoError(t, err)
	assert.Equal(t, "Stranded web", outcomes(findings))
}

func TestCrowded(t *testing.T) {
	deployment := func(name, spec string) string { return controller("Deployment", name, 4, asks("cpu: 1")+", "+spec) }
	two := []string{deployment("a", ""), deployment("b", "")}
	with := func(more ...string) []string { return slices.Concat(two, more) }
	large, small, spare := offers(2, "cpu: 4"), offers(1, "cpu: 4"), func(more string) string {
		return ", {name: q, maxNodes: 1, allocatable: {cpu: 4}, " + more + "}"
	}
	job := "{apiVersion: batch/v1, kind: Job, metadata: {name: j, namespace: ns}, spec: {parallelism: 4, template: {spec: {" + asks("cpu: 1") + "}}}}"
	leaving := strings.Replace(livePod("x", "ReplicaSet", asks("cpu: 1")), "name: x", `name: x, deletionTimestamp: "2026-01-01T00:00:00Z"`, 1)
	check(t, map[string]scenario{
		"a pool shrinks":                   {two, large, small, "Crowded a; Crowded b"},
		"its nodes do":                     {two, large, offers(2, "cpu: 3"), "Crowded a; Crowded b"},
		"they fit exactly":                 {two, offers(3, "cpu: 4"), large, ""},
		"another pool has room":            {two, large + spare(""), small + spare(""), ""},
		"another pool has no limit":        {two, large + other, small + other, ""},
		"a taint drives them together":     {two, small + spare(""), small + spare("taints: [t:NoSchedule]"), "Crowded a; Crowded b"},
		"they were crowded before":         {with(deployment("c", "")), large, offers(1, "cpu: 9"), ""},
		"they fall further short":          {with(deployment("c", "")), large, offers(2, "cpu: 3"), "Crowded a; Crowded b; Crowded c"},
		"one of them may go elsewhere":     {[]string{two[0], deployment("b", "tolerations: [{key: t}]")}, large + spare("taints: [t:NoSchedule]"), small + spare("taints: [t:NoSchedule]"), ""},
		"one that requests none of it":     {with(controller("Deployment", "c", 1, "")), large, small, "Crowded a; Crowded b"},
		"it takes the place of Unsure":     {[]string{two[0], deployment("b", "schedulerName: gang, "+apart("HOST", "c"))}, large, small, "Crowded a; Crowded b"},
		"a Stranded one is left out":       {[]string{two[0], controller("Deployment", "b", 5, asks("cpu: 1"))}, offers(3, "cpu: 4"), small, "Stranded b"},
		"so are Jobs":                      {[]string{two[0], job}, offers(3, "cpu: 4"), small, ""},
		"DaemonSets take their share":      {with(daemon(asks("cpu: 100m"))...), offers(3, "cpu: 4"), large, "Crowded a; Crowded b"},
		"and a pod that is being deleted":  {[]string{two[0], leaving}, large, small, ""},
		"one given twice is counted once":  {[]string{two[0], two[0], deployment("a", linux)}, large, small, ""},
		"it ranks between the other kinds": {with(controller("DaemonSet", "z", 0, "")), small + spare(""), small + spare("taints: [t:NoExecute]"), "Dropped z q; Crowded a; Crowded b; Evicted a q 0s; Evicted b q 0s; Evicted z q 0s"},
	})
}
