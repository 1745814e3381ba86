package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAutoModeLosesABuiltInPool(t *testing.T) {
	r := reviewOf(t, "--plan", recorded("eks-auto-mode"), file(t,
		deployment("web"), deployment("addon", tolerates("CriticalAddonsOnly")), deployment("gpu", toleratesAll, asks("nvidia.com/gpu: 1"))))
	assert.Equal(t, map[string]string{"web": "Stranded", "gpu": "Unplaced"}, r.outcomes())
	assert.Equal(t, []string{"general-purpose", "system"}, names(poolsOf(t, "--plan", recorded("eks-auto-mode-first")).After))
}

func TestAutoModeInEksctl(t *testing.T) {
	for config, want := range map[string]string{
		"enabled: true": "general-purpose other system", "enabled: true, nodePools: [system]": "other system", "enabled: true, nodePools: []": "other", "enabled: false": "other",
	} {
		assert.Equal(t, want, strings.Join(names(poolsOf(t, "--after", file(t, eksctl("autoModeConfig: {"+config+"}"), nodePool("other", ""))).After), " "), config)
	}
}

func TestTurningAutoModeOffEndsTheOwnersNodePoolsToo(t *testing.T) {
	own := strings.Replace(nodePool("own", ""), "EC2NodeClass", "NodeClass", 1)
	cluster := together(own, deployment("x", selects("karpenter.sh/nodepool: own")))
	on := eksctl("autoModeConfig: {enabled: true}")
	assert.Equal(t, "Stranded", changing(t, on, eksctl("managedNodeGroups: [{name: g}]"), cluster).outcomes()["x"])
	assert.Empty(t, changing(t, on, eksctl("autoModeConfig: {enabled: true, nodePools: []}"), cluster).outcomes())
}

func TestAutoProvisioningOnAKSLosesItsDefaultPools(t *testing.T) {
	r := reviewOf(t, "--plan", recorded("aks-auto-provisioning"), file(t,
		deployment("small"), deployment("large", asks("cpu: 16")), deployment("family", selects("karpenter.azure.com/sku-family: D")),
		deployment("other-family", selects("karpenter.azure.com/sku-family: E")), deployment("other-pool", selects("agentpool: apps"))))
	assert.Equal(t, map[string]string{"large": "Stranded", "family": "Stranded", "other-family": "Unplaced", "other-pool": "Unplaced"}, r.outcomes())
}

func computeClass(fields string) string {
	return "{apiVersion: cloud.google.com/v1, kind: ComputeClass, metadata: {name: c}, spec: {nodePoolAutoCreation: {enabled: true}, " + fields + "}}"
}

func TestComputeClass(t *testing.T) {
	const class = "cloud.google.com/compute-class: c"
	before := computeClass("priorities: [{machineFamily: n2}, {gpu: {type: nvidia-l4, count: 2}}]")
	cluster := together(deployment("web", selects(class)), deployment("large", selects(class), asks("cpu: 20")), deployment("outsider"),
		deployment("gpus", selects(class), tolerates("nvidia.com/gpu"), asks("nvidia.com/gpu: 2")))
	for after, want := range map[string]string{
		"priorities: [{machineFamily: n4, spot: true}, {gpu: {type: nvidia-tesla-t4, count: 2}}]":                 "",
		"priorities: [{machineType: n2-standard-8}, {gpu: {type: nvidia-l4, count: 1}}]":                          "gpus large",
		"priorities: [{machineType: n2-custom-24-24576}]":                                                         "gpus",
		"priorities: [{machineFamily: c4a}]":                                                                      "gpus large web",
		"priorities: [{machineFamily: c4a}], nodePoolConfig: {taintConfig: {architectureTaintBehavior: NONE}}":    "gpus",
		"priorities: [{machineFamily: n2}], nodePoolConfig: {taints: [{key: k, effect: NoSchedule}]}":             "gpus large web",
		"priorities: [{machineFamily: n2, taints: [{key: k, effect: NoSchedule}]}, {machineType: e2-standard-2}]": "gpus large",
		"priorities: [{nodepools: [mine]}]":                                                                       "gpus large web",
	} {
		outcomes := map[string]string{"outsider": "Unplaced"}
		for name := range strings.FieldsSeq(want) {
			outcomes[name] = "Stranded"
		}
		assert.Equal(t, outcomes, changing(t, before, computeClass(after), cluster).outcomes(), after)
	}
}

func TestThePrioritiesOfAComputeClass(t *testing.T) {
	const class, pages = "cloud.google.com/compute-class: c", "nodeSystemConfig: {linuxNodeConfig: {hugepageConfig: {hugepage_size2m: 4096}}}"
	const inA = "priorityDefaults: {location: {zones: [a]}}, "
	tpus := deployment("x", selects(class), tolerates("google.com/tpu"), asks("google.com/tpu: 4"))
	gpus := deployment("x", selects(class), tolerates("nvidia.com/gpu"), asks("nvidia.com/gpu: 1"))
	for _, c := range []struct{ after, workload, want string }{
		{"priorities: [{spot: true}]", gpus, "Unsure"},
		{"priorities: [{machineType: n2-standard-8}], whenUnsatisfiable: ScaleUpAnyway", gpus, "Unsure"},
		{"priorities: [{tpu: {type: tpu-v6e-slice, count: 4}}]", tpus, ""},
		{"priorities: [{tpu: {type: tpu-v6e-slice, count: 1}}]", tpus, "Stranded"},
		{"priorities: [{podFamily: general-purpose-arm}]", deployment("x", selects(class+", "+arch+": amd64")), "Stranded"},
		{"priorities: [{machineType: n2-standard-4}]", deployment("x", selects(class), asks("memory: 10Gi")), ""},
		{"priorities: [{machineType: n2-standard-4, " + pages + "}]", deployment("x", selects(class), asks("memory: 10Gi")), "Stranded"},
		{"priorities: [{machineFamily: e2, minMemoryGb: 130}]", deployment("x", selects(class)), "Stranded"},
		{inA + "priorities: [{machineFamily: n2}]", deployment("x", selects(class+", "+zone+": b")), "Stranded"},
		{inA + "priorities: [{machineFamily: n2, location: {locationPolicy: ANY}}]", deployment("x", selects(class+", "+zone+": b")), ""},
	} {
		before := computeClass("priorities: [{machineFamily: n2}, {gpu: {type: nvidia-l4, count: 2}}, {tpu: {type: tpu-v6e-slice, count: 8}}]")
		assert.Equal(t, c.want, changing(t, before, computeClass(c.after), c.workload).outcomes()["x"], c.after)
	}
}

func TestAutoScalingGroups(t *testing.T) {
	apps := file(t,
		deployment("web", selects("role: web")), deployment("tolerant", selects("role: web"), tolerates("web")), allowsNoEviction("tolerant"),
		deployment("large", selects("role: batch"), asks("cpu: 8")), deployment("small", selects("role: batch, "+zone+": eu-west-1b")), allowsNoEviction("small"),
		deployment("tagged", selects(`tagged: "true"`)))
	assert.Equal(t, map[string]string{"web": "Stranded", "tolerant": "Evicted web", "large": "Stranded", "tagged": "Unplaced"},
		reviewOf(t, "--plan", recorded("auto-scaling-groups"), apps).outcomes())
	assert.Equal(t, []string{"batch", "web"}, names(poolsOf(t, "--plan", recorded("auto-scaling-groups-first")).After))

	unrefreshed := edited(t, "auto-scaling-groups", "aws_autoscaling_group.web", func(change map[string]any) { at(change, "after")["instance_refresh"] = []any{} })
	outcomes := reviewOf(t, "--plan", unrefreshed, apps).outcomes()
	assert.Equal(t, "Stranded", outcomes["web"], "its next nodes are judged")
	assert.NotContains(t, outcomes, "tolerant", "and none is drained")
}

func TestAnAutoScalingGroupClaimsTheNodesThatItWouldMake(t *testing.T) {
	nodes := file(t, node("own", "role: web, "+machineType+": m6i.large", ""), node("other-type", "role: web, "+machineType+": m5.large", ""),
		node("managed", "role: web, eks.amazonaws.com/nodegroup: g, "+machineType+": m6i.large", ""), node("unlabelled", machineType+": m6i.large", ""))
	assert.Equal(t, []string{"own"}, named(t, poolsOf(t, "--plan", recorded("auto-scaling-groups"), nodes).Before, "web").Nodes)
}
