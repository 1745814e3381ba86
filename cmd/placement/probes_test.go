package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A probe is a workload that tries one part of a recorded change. Whether it
// breaks was worked out from the change, with no scheduler run.
type probe struct {
	manifest string
	breaks   bool
	want     string // its outcomes, from the plan alone
}

const (
	zone = "topology.kubernetes.io/zone"
	arch = "kubernetes.io/arch"
	spot = "kubernetes.azure.com/scalesetpriority"
)

func aksProbes() []probe {
	return []probe{
		{deployment("ordinary", selects("kubernetes.io/os: linux")), false, ""},
		{deployment("batch", selects("role: batch")), true, "Stranded"},
		{deployment("batch-by-pool", selects("agentpool: batch")), true, "Stranded"},
		{deployment("batch-tolerant", selects("role: batch"), tolerates(spot)), false, ""},
		{deployment("never-spot", selects("role: batch"), toleratesAll, requires(spot, "DoesNotExist")), true, "Stranded"},
		{deployment("system", selects("kubernetes.azure.com/mode: system")), true, "Stranded"},
		{deployment("critical", selects("kubernetes.azure.com/mode: system"), tolerates("CriticalAddonsOnly")), false, ""},
		{withVolume("zone-3", "topology.disk.csi.azure.com/zone", "westeurope-3"), true, "Stranded"},
		{withVolume("zone-1", "topology.disk.csi.azure.com/zone", "westeurope-1"), false, ""},
		{workload("Deployment", "three", 3, selects("role: data"), oneOnEachNode("three")), true, "Stranded"},
		{workload("Deployment", "two", 2, selects("role: data"), oneOnEachNode("two")), false, ""},
		{daemonSet("agent", selects("kubernetes.io/os: linux")), true, "Dropped batch, Dropped system"},
		{daemonSet("everywhere", toleratesAll), false, ""},
	}
}

func probes() map[string][]probe {
	return map[string][]probe{
		"aks-pools": aksProbes(), "aks-pools-terraform": aksProbes(),
		"eks-groups": {
			{deployment("general", selects("role: general, kubernetes.io/os: linux")), false, ""},
			{deployment("amd64", selects("role: general, "+arch+": amd64")), true, "Stranded"},
			{deployment("old-key", selects("role: general, beta.kubernetes.io/arch: amd64")), true, "Stranded"},
			{deployment("old-name", selects("eks.amazonaws.com/nodegroup: general-20261225205253342200000004")), true, "Stranded"},
			{deployment("on-demand", selects("eks.amazonaws.com/capacityType: ON_DEMAND")), false, ""},
			{deployment("spot", selects("eks.amazonaws.com/capacityType: SPOT")), true, "Stranded, Evicted batch"},
			{deployment("not-karpenter", selects("role: general"), requires("karpenter.sh/nodepool", "DoesNotExist")), false, ""},
			{deployment("not-fargate", selects("role: general"), requires("eks.amazonaws.com/compute-type", "NotIn", "fargate")), false, ""},
			{deployment("old", selects("role: old")), true, "Stranded"},
			{withVolume("edge-c", "topology.ebs.csi.aws.com/zone", "eu-west-1c", tolerates("edge")), true, "Stranded"},
			{withVolume("edge-b", "topology.ebs.csi.aws.com/zone", "eu-west-1b", tolerates("edge"), selects("role: edge")), false, ""},
			{deployment("gpu", asks("nvidia.com/gpu: 1"), tolerates("nvidia.com/gpu")), false, ""},
		},
		"eks-targeted": {
			{deployment("any-web", selects("role: web")), false, ""},
			{deployment("only-web", selects("group: web")), true, "Stranded"},
		},
		"eks-unknown": {
			{deployment("old-build", selects("eks.amazonaws.com/nodegroup: a"), "tolerations: [{key: build, value: one}]"), true, "Unsure"},
			{deployment("old-label", selects(`one: "yes"`)), true, "Unsure"},
			{deployment("hot", selects("tier: hot")), true, "Unsure"},
			{deployment("role-a", selects("role: a"), tolerates("build")), false, "Unsure"},
			{deployment("ordinary"), false, ""},
		},
		"eks-modules": {
			{deployment("ordinary", selects("kubernetes.io/os: linux, "+arch+": amd64")), false, ""},
			{deployment("jobs", selects("role: jobs"), toleratesAll), false, ""},
			{deployment("claim", "volumes: [{name: v, persistentVolumeClaim: {claimName: not-given}}]"), false, ""},
			{withVolume("zonal", zone, "eu-west-1a"), false, ""},
			{withVolume("local", "kubernetes.io/hostname", "node-1"), true, "Stranded"},
			{daemonSet("agent"), false, ""},
		},
		"eks-modules-same":  {{deployment("ordinary"), false, ""}},
		"eks-modules-first": {{deployment("ordinary"), false, ""}, {daemonSet("agent"), false, ""}},
		"eks-modules-destroy": {
			{deployment("ordinary"), true, "Stranded"},
			{daemonSet("agent"), false, ""},
		},
		"gke-pools": {
			{deployment("ordinary"), false, ""},
			{deployment("web", selects("role: web")), true, "Stranded"},
			{deployment("web-tolerant", selects("role: web"), tolerates("team")), false, ""},
			{deployment("old-name", selects("cloud.google.com/gke-nodepool: web-ce8d"), toleratesAll), true, "Stranded"},
			{deployment("spot", selects(`cloud.google.com/gke-spot: "true"`)), true, "Stranded"},
			{deployment("arm", selects("role: arm")), true, "Stranded"},
			{deployment("n1", selects("role: arm, cloud.google.com/machine-family: n1"), toleratesAll), true, "Stranded"},
			{withVolume("zone-d", "topology.gke.io/zone", "europe-west1-d"), true, "Stranded"},
			{withVolume("zone-c", "topology.gke.io/zone", "europe-west1-c", tolerates("team")), false, ""},
			{workload("Deployment", "four", 4, selects("role: data"), oneOnEachNode("four")), true, "Stranded"},
			{daemonSet("agent"), true, "Dropped arm, Dropped train, Dropped web-ce8d"},
		},
		"gke-renamed": {
			{deployment("system", selects("role: system")), false, ""},
			{deployment("kept", selects("role: kept")), false, ""},
			{deployment("outside", selects("role: outside")), false, ""},
			{deployment("web", selects("role: web")), true, "Stranded"},
			{deployment("web-tolerant", selects("role: web"), tolerates("web")), false, ""},
		},
		"gke-emptied": {
			{deployment("ordinary"), false, ""},
			{deployment("web", selects("role: web")), true, "Stranded"},
			{daemonSet("agent", selects("kubernetes.io/os: linux")), true, "Dropped sandbox"},
		},
		"gke-emptied-first":         {{deployment("default", selects("cloud.google.com/gke-nodepool: default-pool")), false, ""}},
		"aks-pools-first-terraform": {{deployment("zonal", selects(zone+": westeurope-3")), false, ""}},
	}
}

func TestRecordedPlansNameWhatBreaks(t *testing.T) {
	counts := map[string]int{}
	for plan, probes := range probes() {
		t.Run(plan, func(t *testing.T) {
			var manifests []string
			for _, p := range probes {
				manifests = append(manifests, p.manifest)
			}
			outcomes := reviewOf(t, "--plan", recorded(plan), "--cluster", "shop", file(t, manifests...)).outcomes()
			for _, p := range probes {
				_, rest, _ := strings.Cut(p.manifest, "{name: ")
				name, _, _ := strings.Cut(rest, ",")
				got := outcomes[name]
				assert.Equal(t, p.want, got, name)
				if !strings.HasSuffix(plan, "-terraform") {
					worst, _, _ := strings.Cut(strings.ReplaceAll(got, ",", " "), " ")
					counts[map[bool]string{true: "broken ", false: "unharmed "}[p.breaks]+worst]++
				}
			}
		})
	}
	t.Log(counts)
	assert.Zero(t, counts["broken "]+counts["broken Unplaced"], "a breakage in silence")
	assert.Zero(t, counts["unharmed Stranded"]+counts["unharmed Dropped"], "a false alarm")
}

func TestALikePoolGivesAFewLinesAndExit0(t *testing.T) {
	out := command(deployment("web"), "review", "--plan", recorded("eks-modules"), "-")
	assert.Equal(t, exitOK, out.code)
	assert.Less(t, strings.Count(out.stdout, "\n"), 9, out.stdout)
	assert.NotContains(t, out.stdout, "jobs", "it only reorders its taints")
}
