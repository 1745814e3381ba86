package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// withClass returns a NodePool and its class of a kind, which has these fields.
func withClass(kind, fields string, requirements ...string) string {
	group := map[string]string{"EC2NodeClass": "karpenter.k8s.aws", "AKSNodeClass": "karpenter.azure.com", "GCENodeClass": "karpenter.k8s.gcp"}[kind]
	return together(strings.Replace(requiring(requirements...), "EC2NodeClass", kind, 1),
		"{apiVersion: "+group+"/v1, kind: "+kind+", metadata: {name: default}, spec: {"+fields+"}}")
}

func TestWhichEditsOfANodeClassMakeNewNodes(t *testing.T) {
	const alias = "amiSelectorTerms: [{alias: al2023@latest}]"
	for _, c := range []struct {
		kind, before, after string
		drains              bool
	}{
		{"EC2NodeClass", "", "metadataOptions: {httpPutResponseHopLimit: 2}", true},
		{"EC2NodeClass", "", "metadataOptions: {httpPutResponseHopLimit: 1, httpEndpoint: enabled}", false},
		{"EC2NodeClass", "amiFamily: AL2", "amiFamily: AL2023", true},
		{"EC2NodeClass", alias, alias + ", amiFamily: AL2023", false},
		{"EC2NodeClass", "subnetSelectorTerms: [{id: a}]", "subnetSelectorTerms: [{id: b}, {id: a}]", false},
		{"EC2NodeClass", "subnetSelectorTerms: [{id: a}, {id: b}]", "subnetSelectorTerms: [{id: a}]", true},
		{"EC2NodeClass", "securityGroupSelectorTerms: [{id: a}, {id: b}]", "securityGroupSelectorTerms: [{id: b}, {id: a}]", false},
		{"EC2NodeClass", "securityGroupSelectorTerms: [{id: a}]", "securityGroupSelectorTerms: [{id: a}, {id: b}]", true},
		{"AKSNodeClass", "imageFamily: Ubuntu2204", "imageFamily: Ubuntu2404", true},
		{"AKSNodeClass", "kubelet: {podPidsLimit: 9}", "imageFamily: Ubuntu, kubelet: {podPidsLimit: 9, cpuCFSQuota: true}", false},
		{"GCENodeClass", "", "labels: {env: prod}", true},
		{"GCENodeClass", "", "gpuDriverVersion: default", false},
	} {
		r := changing(t, withClass(c.kind, c.before), withClass(c.kind, c.after), deployment("x"), allowsNoEviction("x"))
		assert.Equal(t, c.drains, r.outcomes()["x"] == "Blocked p", "%v: %v", c, r.outcomes())
	}
}

func TestWhatANodeClassPutsOnItsNodes(t *testing.T) {
	azure := func(fields string, requirements ...string) string {
		return withClass("AKSNodeClass", fields, requirements...)
	}
	google := func(fields string, families ...string) string {
		return withClass("GCENodeClass", fields, allowing("karpenter.k8s.gcp/instance-family", families...))
	}
	const gke = "cloud.google.com/gke-"
	for _, c := range []struct{ before, after, selector, want string }{
		{azure(""), azure("imageFamily: AzureLinux"), "kubernetes.azure.com/os-sku: Ubuntu", "Stranded"},
		{azure(""), azure("imageFamily: Ubuntu2404"), "kubernetes.azure.com/os-sku: Ubuntu", ""},
		{azure("", allowing("kubernetes.azure.com/mode", "system")), azure(""), "kubernetes.azure.com/mode: system", ""},
		{azure(""), azure("", allowing("karpenter.azure.com/sku-cpu", `"1"`)), "", "Stranded"},
		{google("imageFamily: Ubuntu", "n2"), google("imageSelectorTerms: [{family: ContainerOptimizedOS}]", "n2"), gke + "os-distribution: ubuntu", "Stranded"},
		{google("", "g2"), google("", "a2"), gke + "accelerator: nvidia-l4", "Stranded"},
		{google("", "g2"), google("autoGPUTaint: true", "g2"), "", "Stranded"},
		{google("", "g2", "n2"), google("autoGPUTaint: true", "g2", "n2"), "", ""},
		{"[{name: web, labels: {" + gke + "nodepool: web}}]", google("", "n2"), gke + "nodepool: web", "Stranded"},
	} {
		assert.Equal(t, c.want, changing(t, c.before, c.after, deployment("x", selects(c.selector))).outcomes()["x"], c)
	}
}

func TestANodeDriftsForALabelThatItsTypeLacks(t *testing.T) {
	disks := requiring("{key: " + onAWS + `local-nvme, operator: Gt, values: ["100"]}`)
	for instanceType, want := range map[string]string{"m5.large": "Blocked p", "m6id.large": ""} {
		running := node("n", "karpenter.sh/nodepool: p, "+machineType+": "+instanceType, "")
		assert.Equal(t, want, changing(t, requiring(), disks, deployment("x"), allowsNoEviction("x"), running).outcomes()["x"], instanceType)
	}
}

func TestAnotherPlaceholderInANodePool(t *testing.T) {
	family := withClass("AKSNodeClass", "", allowing("karpenter.azure.com/sku-family", "'${VAR}'"))
	for _, c := range []struct{ pool, workloads, want string }{
		{family, deployment("x", asks("cpu: 32")), "Unsure"},
		{withClass("AKSNodeClass", "osDiskSizeGB: '${VAR}'"), deployment("x", asks("ephemeral-storage: 50Gi")), "Unsure"},
		{withClass("AKSNodeClass", "imageFamily: '${VAR}'"), together(deployment("x"), allowsNoEviction("x")), "Unsure p"},
		{withClass("AKSNodeClass", "imageFamily: '${VAR}'"), deployment("x", asks("cpu: 32")), ""},
	} {
		assert.Equal(t, c.want, changing(t, c.pool, strings.ReplaceAll(c.pool, "VAR", "NEW"), c.workloads).outcomes()["x"], c.pool)
		assert.Empty(t, changing(t, c.pool, c.pool, c.workloads).Findings, c.pool)
	}
}

func TestTwoDifferentClassesOfOneNameAreAnError(t *testing.T) {
	first := file(t, withClass("AKSNodeClass", "osDiskSizeGB: 100"), deployment("x"))
	assert.Zero(t, command("", "check", first, file(t, withClass("AKSNodeClass", "osDiskSizeGB: 100"))).code)
	assert.Contains(t, command("", "check", first, file(t, withClass("AKSNodeClass", "osDiskSizeGB: 30"))).stderr, "different node classes named default")
}

func TestANodePoolsOwnBudgetMayKeepItsNodes(t *testing.T) {
	for fields, want := range map[string]string{
		`disruption: {budgets: [{nodes: "0"}]}`:                                    "",
		`disruption: {budgets: [{nodes: "0", reasons: [Empty]}]}`:                  "Blocked p",
		`disruption: {budgets: [{nodes: "0", schedule: "@daily", duration: 10m}]}`: "Blocked p",
		`limits: {nodes: 0}`: "Stranded",
	} {
		pool := strings.Replace(withClass("AKSNodeClass", "imageFamily: AzureLinux"), "spec: {", "spec: {"+fields+", ", 1)
		assert.Equal(t, want, changing(t, withClass("AKSNodeClass", ""), pool, deployment("x"), allowsNoEviction("x")).outcomes()["x"], fields)
	}
}
