package impact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
)

const gpus = "nvidia.com/gpu"

func machineOf(name, family, arch string, cpu, memory, gpu int64) *impact.Machine {
	return &impact.Machine{Name: name, Labels: placement.Labels{"family": family, corev1.LabelArchStable: arch}, Allocatable: corev1.ResourceList{
		"cpu": *resource.NewQuantity(cpu, resource.DecimalSI), "memory": *resource.NewQuantity(memory<<30, resource.BinarySI), gpus: *resource.NewQuantity(gpu, resource.DecimalSI),
	}}
}

var (
	manyCores  = machineOf("c.large", "c", "amd64", 16, 32, 0)
	muchMemory = machineOf("r.large", "r", "arm64", 8, 64, 0)
	withGPU    = machineOf("g.large", "g", "amd64", 4, 16, 1)
)

func picking(machines ...*impact.Machine) impact.Pool {
	return impact.Pool{Name: "p", Machines: machines, Allocatable: machineOf("", "", "", 16, 64, 1).Allocatable}
}

func requesting(amounts string) string {
	return "containers: [{name: c, resources: {requests: {" + amounts + "}}}]"
}

func reviewMachines(t *testing.T, texts []string, before, after impact.Pool) []impact.Finding {
	t.Helper()
	ws, err := impact.Workloads(objects(t, texts...)...)
	require.NoError(t, err)
	findings, err := impact.Review(ws, []impact.Pool{before}, []impact.Pool{after})
	require.NoError(t, err)
	return findings
}

func TestOneMachineMustSuitThePod(t *testing.T) {
	allRound := machineOf("x.large", "r", "amd64", 16, 64, 1)
	for spec, reason := range map[string]string{
		requesting("cpu: 10, memory: 40Gi"):                     "a machine with 10 CPU and 40Gi of memory",
		requesting("cpu: 6, " + gpus + ": 1"):                   "a machine with 6 CPU and 1 of nvidia.com/gpu",
		"nodeSelector: {family: r, kubernetes.io/arch: amd64}":  "a machine with family in (r) and kubernetes.io/arch in (amd64)",
		"nodeSelector: {family: r}, " + requesting("cpu: 9"):    "asks for 9 CPU, and r.large offers at most 8",
		"nodeSelector: {family: r}, " + requesting("cpu: 8"):    "",
		requesting("cpu: 4, memory: 16Gi, " + gpus + ": 1"):     "",
		needs("{key: family, operator: NotIn, values: [c, r]}"): "",
	} {
		findings := reviewMachines(t, web(1, spec), picking(manyCores, muchMemory, withGPU, allRound), picking(manyCores, muchMemory, withGPU))
		if reason == "" {
			assert.Empty(t, findings, spec)
		} else if assert.Equal(t, "Stranded web", outcomes(findings), spec) {
			assert.Contains(t, strings.Join(findings[0].Reasons, " "), reason)
		}
	}
}

func TestALabelThatAMachineLeavesUnsaid(t *testing.T) {
	maker := func(m impact.Machine, value string) *impact.Machine {
		m.Labels = placement.Labels{"maker": value}
		return &m
	}
	lacking := *manyCores
	lacking.Lacks = []string{"maker"}
	pod, before := web(1, "nodeSelector: {maker: a}"), picking(maker(*muchMemory, "a"))
	assert.Equal(t, "Stranded web", outcomes(reviewMachines(t, pod, before, picking(maker(*muchMemory, "b"), &lacking))))

	after := picking(maker(*muchMemory, "b"), manyCores)
	assert.Equal(t, "Unsure web", outcomes(reviewMachines(t, pod, before, after)))
	after.Labels = placement.Labels{"maker": "a"}
	assert.Empty(t, reviewMachines(t, pod, before, after), "the pool says it")
}

func TestOnlyADaemonSetOnEveryMachineCertainlyTakesRoom(t *testing.T) {
	before, after := picking(manyCores, muchMemory), picking(muchMemory, withGPU)
	for selector, want := range map[string]string{"": "Stranded web", "family: g": "Unsure web"} {
		assert.Equal(t, want, outcomes(reviewMachines(t, append(daemon("nodeSelector: {"+selector+"}, "+requesting("cpu: 2")), web(1, requesting("cpu: 7"))...), before, after)))
	}
}

func TestLimitsAllowTheMostNodesOfTheSmallestMachine(t *testing.T) {
	before, after := picking(manyCores, withGPU), picking(manyCores, withGPU)
	after.Limits = corev1.ResourceList{"cpu": resource.MustParse("16")}
	assert.Empty(t, reviewMachines(t, web(4, apart("kubernetes.io/hostname", "web")), before, after))
	assert.NotEmpty(t, reviewMachines(t, web(5, apart("kubernetes.io/hostname", "web")), before, after))
}

func TestAPoolThatIsPartlyReplacedMayKeepANode(t *testing.T) {
	pinned := web(1, "nodeSelector: {kubernetes.io/hostname: n1}")
	assert.Equal(t, "Stranded web", outcomes(review(t, pinned, plain, "{name: p, replaced: true}")))
	assert.NotContains(t, outcomes(review(t, pinned, plain, "{name: p, replaced: true, drain: {partly: true}}")), "Stranded")
}

func TestInvalidMachines(t *testing.T) {
	_, err := impact.Review(nil, nil, []impact.Pool{picking(nil, machineOf("m", "m", "amd64", -1, 1, 0))})
	assert.Len(t, placement.ProblemsOf(err), 2)
}

// The slow twin gives each machine a pool of its own.
func TestMachinesAgreeWithAPoolForEach(t *testing.T) {
	small, families, arch := rapid.Int64Range(1, 4), rapid.SampledFrom([]string{"a", "b", "c"}), rapid.SampledFrom([]string{"amd64", "arm64"})
	machines := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) *impact.Machine {
		return machineOf("m", families.Draw(t, "family"), arch.Draw(t, "arch"), small.Draw(t, "cpu"), small.Draw(t, "memory"), small.Draw(t, "gpus")/4)
	}), 1, 5)
	term := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf("{matchExpressions: [{key: family, operator: %s, values: [%s]}, {key: kubernetes.io/arch, operator: In, values: [%s, %s]}]}",
			rapid.SampledFrom([]string{"In", "NotIn"}).Draw(t, "operator"), families.Draw(t, "family"), arch.Draw(t, "arch"), arch.Draw(t, "arch"))
	})
	rapid.Check(t, func(r *rapid.T) {
		spec := requesting(fmt.Sprintf("cpu: %d, memory: %dGi, %s: %d", small.Draw(r, "cpu"), small.Draw(r, "memory"), gpus, small.Draw(r, "gpus")/4))
		if terms := rapid.SliceOfN(term, 0, 2).Draw(r, "terms"); len(terms) > 0 {
			spec += ", affinity: {nodeAffinity: {REQUIRED: {nodeSelectorTerms: [" + strings.Join(terms, ", ") + "]}}}"
		}
		var together, apart [2][]impact.Pool
		for side := range 2 {
			drawn := machines.Draw(r, "machines")
			together[side] = []impact.Pool{picking(drawn...)}
			for i, m := range drawn {
				apart[side] = append(apart[side], impact.Pool{Name: fmt.Sprint("p", side, i), Labels: m.Labels, Allocatable: m.Allocatable})
			}
		}
		ws, err := impact.Workloads(objects(t, web(2, spec)...)...)
		require.NoError(r, err)
		got, err := impact.Review(ws, together[0], together[1])
		require.NoError(r, err)
		want, err := impact.Review(ws, apart[0], apart[1])
		require.NoError(r, err)
		require.Equal(r, outcomes(want), outcomes(got))
	})
}
