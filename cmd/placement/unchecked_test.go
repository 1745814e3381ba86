package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatIsNotReadIsNamed(t *testing.T) {
	pod, same := file(t, deployment("x")), web(t, "no-op", "", "")
	class := func(subnet string) string {
		return "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: c}, spec: {subnetSelectorTerms: [{id: " + subnet + "}]}}"
	}
	const karpenter = "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {template: {spec: {nodeClassRef: {kind: EC2NodeClass, name: c}}}}}"
	eksctl := func(more string) string {
		return file(t, "{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, metadata: {name: c}, nodeGroups: [{name: g, "+more+"}]}")
	}
	const gke = `{"name": "p", "cluster": "shop", "location": "us-east1-b", "initial_node_count": 3`
	for want, args := range map[string][]string{
		"Deploymnet typo in":                  {"--plan", same, file(t, workload("Deploymnet", "typo", 1))},
		"its zones may change":                {"--before", file(t, karpenter, class("a")), "--after", file(t, karpenter, class("b"))},
		"its node class is deleted":           {"--before", file(t, karpenter, class("a")), "--after", file(t, karpenter)},
		"user data may add":                   {"--before", eksctl(""), "--after", eksctl("overrideBootstrapCommand: ./start")},
		"or user data may add":                {"--before", eksctl(""), "--after", eksctl("preBootstrapCommands: ['sed -i s/a/b/ /etc/eksctl/kubelet.env']")},
		"The plan replaces the cluster":       {"--plan", planOf(t, resource("aws_eks_cluster.this", replace, `"before": {"name": "shop"}, "after": {"name": "shop"}`)), eksctl("")},
		"1 MachineDeployment, which may make": {"--before", file(t, "{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, metadata: {name: m}}"), eksctl("")},
		"1 Fargate profile in":                {"--before", file(t, "{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, fargateProfiles: [{name: f}]}"), eksctl("")},
		"which GKE Autopilot makes":           {"--plan", planOf(t, resource("google_container_cluster.c", "delete", `"before": {"enable_autopilot": true}`)), eksctl("")},
		"The size of pool p,":                 {"--plan", planOf(t, resource("google_container_node_pool.p", "update", `"before": `+gke+`, "node_count": 3}, "after": `+gke+`}, "after_unknown": {"node_count": true}`))},
	} {
		assert.Contains(t, reviewOf(t, append(args, pod)...).notChecked(), want)
	}
	assert.NotContains(t, reviewOf(t, "--before", file(t, karpenter, class("a")), "--after", file(t, karpenter, class("a")), pod).notChecked(), "Pool p")
}

func TestAnUnknownPriorityMayBeSpot(t *testing.T) {
	const pool = `{"name": "p", "kubernetes_cluster_id": "shop", "vm_size": "Standard_D2s_v5", "node_count": 1`
	plan := planOf(t, resource("azurerm_kubernetes_cluster_node_pool.p", replace, `"before": `+pool+`, "priority": "Regular"}, "after": `+pool+`}, "after_unknown": {"priority": true}`))
	assert.Equal(t, "Unsure", reviewOf(t, "--plan", plan, file(t, deployment("x"))).outcomes()["x"])
}

func TestGKELabelsANodeWithItsGPUDriver(t *testing.T) {
	const pool = `{"name": "gpu", "cluster": "shop", "location": "us-east1-b", "node_count": 1,
		"node_config": [{"guest_accelerator": [{"type": "nvidia-l4", "count": 1, "gpu_driver_installation_config": [{"gpu_driver_version": "%s"}]}]}]}`
	plan := planOf(t, resource("google_container_node_pool.gpu", replace, fmt.Sprintf(`"before": `+pool+`, "after": `+pool, "LATEST", "DEFAULT")))
	r := reviewOf(t, "--plan", plan, file(t, deployment("vllm", toleratesAll, selects("cloud.google.com/gke-gpu-driver-version: latest"))))
	assert.Equal(t, "Stranded", r.outcomes()["vllm"])
}

func TestAWorkloadThatIsStrandedAndEvictedIsListedOnce(t *testing.T) {
	plan := web(t, "update", "", `"taint": [{"key": "k", "effect": "NO_EXECUTE"}]`)
	for _, format := range []string{"text", "markdown"} {
		out := command("", "review", "-o", format, "--plan", plan, file(t, deployment("once"))).stdout
		assert.Equal(t, 1, strings.Count(out, "shop/once"), out)
		assert.Contains(t, out, "will also be evicted")
	}
}
