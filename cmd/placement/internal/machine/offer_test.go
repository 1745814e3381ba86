package machine_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement/cmd/placement/internal/machine"
)

// A realNode is a line of the files in testdata.
type realNode struct {
	Platform, Kubernetes, OS, Manager string
	Type                              string `json:"machine_type"`
	Below                             string `json:"kubernetes_below"`
	DiskGiB                           int    `json:"disk_gib_inferred"`
	Threads                           int    `json:"threads_per_core"`
	MaxPods                           int    `json:"max_pods"`
	LocalDisks                        bool   `json:"local_disks"`
	Allocatable, HugePages            corev1.ResourceList
}

func realNodes(t *testing.T, file string) (nodes []realNode) {
	text, err := os.ReadFile("testdata/" + file)
	require.NoError(t, err)
	for line := range bytes.Lines(text) {
		var n realNode
		require.NoError(t, json.Unmarshal(line, &n))
		if gpus, ok := n.Allocatable["gpu"]; ok {
			n.Allocatable["nvidia.com/gpu"] = gpus
			delete(n.Allocatable, "gpu")
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// offer gives the bounds for the settings that the node's pool would state.
func (n realNode) offer(t *testing.T) machine.Offer {
	m := lookup(t, map[string]machine.Cloud{"eks": machine.AWS, "gke": machine.Google, "aks": machine.Azure}[n.Platform], n.Type)
	s := machine.Settings{
		Manager: machine.Manager(strings.TrimSuffix(n.Manager, "-node-group")), Image: machine.ImageOf(strings.ReplaceAll(n.OS, " ", "")),
		Kubelet: machine.Kubelet{MaxPods: n.MaxPods}, LocalDisks: n.LocalDisks,
		DiskGiB: n.DiskGiB, ThreadsPerCore: n.Threads, GPUs: int(n.Allocatable.Name("nvidia.com/gpu", "").Value()),
	}
	if _, err := fmt.Sscanf(n.Kubernetes, "v1.%d", &s.Minor); err != nil && n.Below == "1.29" {
		s.Minor = 28
	}
	if n.Platform != "eks" { // there it must follow from the type
		s.MaxPods = int(n.Allocatable.Pods().Value())
	}
	for _, q := range n.HugePages {
		s.HugePagesMiB += int(q.Value() >> 20)
	}
	return m.Offer(s)
}

func lookup(t *testing.T, c machine.Cloud, name string) machine.Type {
	m, ok := c.Lookup(name)
	require.True(t, ok, name)
	return m
}

// misses lists each amount of a node that is outside its bounds.
func misses(t *testing.T, nodes []realNode) (outside []string) {
	for _, n := range nodes {
		o := n.offer(t)
		for name, amount := range n.Allocatable {
			least, most := o.Least[name], o.Most[name]
			if name == corev1.ResourceEphemeralStorage && n.DiskGiB == 0 && !n.LocalDisks {
				continue
			}
			if amount.Cmp(least) < 0 || amount.Cmp(most) > 0 {
				outside = append(outside, fmt.Sprintf("%s: %s of %s is not within %s to %s", n.Type, &amount, name, &least, &most))
			}
		}
	}
	return outside
}

func TestObservedNodesAreWithinTheBounds(t *testing.T) {
	assert.Empty(t, misses(t, realNodes(t, "observed.jsonl")))
}

// The bounds were not fitted to these nodes. Three offer less than the least, and none more than the most.
func TestTheBoundsOnUnseenNodes(t *testing.T) {
	assert.Equal(t, []string{
		"c6g.medium: 1216348Ki of memory is not within 1246Mi to 1575Mi",   // on Bottlerocket
		"m6g.medium: 3224432Ki of memory is not within 3192Mi to 3592Mi",   // likewise
		"t3.xlarge: 13461148Ki of memory is not within 14315Mi to 15146Mi", // under the rule of 2019
	}, misses(t, realNodes(t, "unseen.jsonl")))
}

func TestTheBoundsAreCloseToObservedNodes(t *testing.T) {
	nodes, refused := realNodes(t, "observed.jsonl"), 0
	for _, n := range nodes {
		o := n.offer(t)
		if n.Allocatable.Memory().AsApproximateFloat64()*1.15 > o.Most.Memory().AsApproximateFloat64() {
			refused++
		}
		for name, amount := range n.Allocatable {
			assert.GreaterOrEqual(t, 2*o.Least.Name(name, "").MilliValue(), amount.MilliValue(), "half of the %s of %s fits", name, n.Type)
		}
	}
	t.Logf("15%% more memory is refused on %d of %d nodes", refused, len(nodes))
	assert.GreaterOrEqual(t, refused*10, len(nodes)*9)
}

func TestSettingsChangeTheOffer(t *testing.T) {
	amounts := func(name corev1.ResourceName, text string) corev1.ResourceList {
		return corev1.ResourceList{name: resource.MustParse(text)}
	}
	type (
		settings = machine.Settings
		kubelet  = machine.Kubelet
	)
	const cpu, memory, pods, disk = corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods, corev1.ResourceEphemeralStorage
	for _, c := range []struct {
		why, name string
		settings  settings
		resource  corev1.ResourceName
		want      string
	}{
		{"the defaults", "n2-highmem-2", settings{}, memory, "12944Mi to 13417Mi"},
		{"a new pool of 1.37 reserves less", "n2-highmem-2", settings{Minor: 37}, memory, "12944Mi to 13889Mi"},
		{"a shared core", "e2-custom-medium-4096", settings{}, cpu, "939m to 941m"},
		{"threads that are not known", "n2-standard-4", settings{ThreadsPerCore: machine.Unknown}, cpu, "1919m to 3931m"},
		{"Arm has one thread anyway", "t2a-standard-4", settings{ThreadsPerCore: 1}, cpu, "3919m to 3921m"},
		{"attached GPUs", "n1-standard-4", settings{GPUs: 2}, "nvidia.com/gpu", "2 to 2"},
		{"AMD's GPUs", "g4ad.xlarge", settings{}, "amd.com/gpu", "1 to 1"},
		{"a share of a GPU", "g6f.large", settings{}, "nvidia.com/gpu", ""},
		{"a managed group's cap", "m5.4xlarge", settings{Manager: machine.Managed}, pods, "110 to 110"},
		{"no cap", "m5.4xlarge", settings{Manager: machine.SelfManaged}, pods, "234 to 234"},
		{"a limit that is not known", "t3.medium", settings{Kubelet: kubelet{MaxPods: machine.Unknown}}, pods, "8 to 250"},
		{"pods for each core", "m5.xlarge", settings{Kubelet: kubelet{PodsPerCore: 2}}, pods, "8 to 8"},
		{"the network decides on AKS", "Standard_D2s_v3", settings{}, pods, "30 to 250"},
		{"a stated reservation", "m5.large", settings{Kubelet: kubelet{KubeReserved: amounts(cpu, "500m"), SystemReserved: amounts(cpu, "100m")}}, cpu, "1399m to 1401m"},
		{"a reservation that may be stated", "m5.large", settings{Kubelet: kubelet{UnknownReserved: true}}, cpu, "1929m to 2"},
		{"more than there is", "m5.large", settings{Kubelet: kubelet{KubeReserved: amounts(memory, "1Ti")}}, memory, "0 to 0"},
		{"a stated threshold", "m5.large", settings{Kubelet: kubelet{EvictionHard: map[string]machine.Threshold{"memory.available": {Share: .5}}}}, memory, "3189Mi to 3461Mi"},
		{"Bottlerocket reserves for its limit", "t3.small", settings{Image: machine.Bottlerocket, Kubelet: kubelet{MaxPods: 110}}, memory, "124Mi to 453Mi"},
		{"a disk that is not known", "m5.large", settings{Manager: machine.Karpenter, DiskGiB: machine.Unknown}, disk, ""},
		{"the instance store", "m5d.large", settings{LocalDisks: true, DiskGiB: 20}, disk, "61417Mi to 63350Mi"},
		{"no instance store to use", "m5.large", settings{LocalDisks: true, DiskGiB: 20}, disk, "17281Mi to 17Gi"},
	} {
		var m machine.Type
		for _, cloud := range clouds {
			if found, ok := cloud.Lookup(c.name); ok {
				m = found
			}
		}
		o, got := m.Offer(c.settings), ""
		if least, ok := o.Least[c.resource]; ok {
			got = fmt.Sprint(&least, " to ", o.Most.Name(c.resource, ""))
		}
		assert.Equal(t, c.want, got, c.why)
	}
}

func TestWhatIsNotKnownOnlyWidensTheBounds(t *testing.T) {
	vague := machine.Settings{ThreadsPerCore: machine.Unknown, Kubelet: machine.Kubelet{MaxPods: machine.Unknown, PodsPerCore: machine.Unknown}}
	for _, c := range clouds {
		for _, m := range c.Types() {
			wide := m.Offer(vague)
			narrow := m.Offer(machine.Settings{Minor: 33, ThreadsPerCore: 1, Image: machine.Bottlerocket, Kubelet: machine.Kubelet{MaxPods: 64}})
			for name := range wide.Most {
				amounts := []resource.Quantity{wide.Least[name], narrow.Least[name], narrow.Most[name], wide.Most[name]}
				for i := range 3 {
					require.LessOrEqual(t, amounts[i].Cmp(amounts[i+1]), 0, "%s of %s", name, m.Name)
				}
			}
		}
	}
}

func TestParseThreshold(t *testing.T) {
	for text, want := range map[string]machine.Threshold{"5%": {Share: .05}, "1Ki": {Bytes: 1024}, "100%": {}} {
		got, err := machine.ParseThreshold(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"", "-1", "101%", "NaN%", "1e999999999"} {
		_, err := machine.ParseThreshold(text)
		assert.Error(t, err, text)
	}
}
