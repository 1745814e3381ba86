package live_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/changes"
)

// A room is a pool that gets smaller nodes, with a Deployment and a DaemonSet of its own.
type room struct {
	sort            string
	before, after   impact.Pool
	nodes           []corev1.Node // one way in which the pool after may really be
	daemon, replica *unstructured.Unstructured
	exact           bool // the pool leaves nothing open
}

func generateRoom(t *testing.T, r *rand.Rand, i int) room {
	cpu := func(n int) corev1.ResourceList {
		return corev1.ResourceList{corev1.ResourceCPU: *resource.NewQuantity(int64(n), resource.DecimalSI)}
	}
	name := fmt.Sprint("r", i)
	m := room{before: impact.Pool{Name: name, Labels: placement.Labels{changes.PoolLabel: name}, Allocatable: cpu(64)}}
	offered, nodes, share := 4+r.IntN(4), 1+r.IntN(2), 0
	m.after = m.before
	m.after.Allocatable, m.after.MaxNodes, m.after.Replaced = cpu(offered), nodes, true
	switch i % 3 {
	case 0:
		m.sort, m.after.MinAllocatable, m.after.Allocatable = "MinAllocatable", cpu(offered-r.IntN(3)), cpu(offered+r.IntN(2))
	case 1: // as many nodes come up as the limit allows
		m.sort, m.after.MaxNodes, m.after.Limits = "Limits", 0, cpu(nodes*offered)
	case 2:
		m.sort, m.exact, share = "DaemonSets", true, 1+r.IntN(3)
	}
	m.nodes = nodesOf("rooms", m.after, nodes, cpu(offered)[corev1.ResourceCPU])
	spec := func(request int) string {
		return fmt.Sprintf("nodeSelector: {%s: %s}, containers: [{name: c, image: x, resources: {requests: {cpu: %d}}}]", changes.PoolLabel, name, request)
	}
	m.daemon, m.replica = workload(t, "DaemonSet", name+"-agent", name, 1, spec(share)), workload(t, "Deployment", name, name, 1+r.IntN(3), spec(1+r.IntN(offered+1)))
	return m
}

func TestRoomAgreesWithTheScheduler(t *testing.T) {
	needPrograms(t)
	runControllers(t, "deployment", "replicaset", "daemonset")
	var rooms []room
	var nodes []corev1.Node
	for r := rand.New(rand.NewPCG(1, 1)); len(rooms) < 48; {
		m := generateRoom(t, r, len(rooms))
		rooms, nodes = append(rooms, m), append(nodes, m.nodes...)
	}
	s := newStage(t, "rooms", nodes)
	s.probe(false)
	// A node's DaemonSets come first, as they do on a new one.
	run := func(objectOf func(room) *unstructured.Unstructured) {
		for _, m := range rooms {
			s.create(objectOf(m))
		}
	}
	run(func(m room) *unstructured.Unstructured { return m.daemon })
	s.await("the DaemonSets", func(pods map[string][]*corev1.Pod) bool {
		return !slices.ContainsFunc(rooms, func(m room) bool { return countBound(pods[m.daemon.GetName()]) < len(m.nodes) })
	})
	run(func(m room) *unstructured.Unstructured { return m.replica })

	var replicas []impact.Workload
	for _, m := range rooms {
		ws, err := impact.Workloads(m.replica)
		require.NoError(t, err)
		replicas = append(replicas, ws...)
	}
	pods, counts := s.settle(replicas), map[string]int{}
	for i, m := range rooms {
		ws, err := impact.Workloads(m.daemon, m.replica)
		require.NoError(t, err)
		findings, err := impact.Review(ws, []impact.Pool{m.before}, []impact.Pool{m.after})
		require.NoError(t, err)
		said := impact.Outcome("nothing")
		if at := slices.IndexFunc(findings, func(f impact.Finding) bool { return f.Workload.Kind == "Deployment" }); at >= 0 {
			said = findings[at].Outcome
		}
		counts[fmt.Sprint(m.sort, " ", said)]++
		about := fmt.Sprintf("%s: %d replicas of %s CPU on %d nodes of %s", m.before.Name, replicas[i].Replicas, new(replicas[i].Requests()).Cpu(), len(m.nodes), m.nodes[0].Status.Capacity.Cpu())
		switch fits := countBound(pods[m.replica.GetName()]) == replicas[i].Replicas; {
		case said == impact.Unsure:
			assert.False(t, m.exact, "Unsure of %s", about)
		case fits:
			assert.EqualValues(t, "nothing", said, about)
		default:
			assert.Contains(t, []impact.Outcome{impact.Stranded, impact.Crowded}, said, about)
		}
	}
	t.Log(counts)
	for _, seen := range []string{"MinAllocatable Stranded", "MinAllocatable Unsure", "MinAllocatable nothing", "Limits Stranded", "Limits nothing", "DaemonSets Stranded", "DaemonSets nothing"} {
		assert.Positive(t, counts[seen], seen)
	}
}

func countBound(pods []*corev1.Pod) int {
	return len(slices.DeleteFunc(slices.Clone(pods), func(p *corev1.Pod) bool { return !bound(p) }))
}
