package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// nodePool returns a NodePool whose nodes have these fields.
func nodePool(name, fields string) string {
	return fmt.Sprintf("{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: %s}, spec: {template: {spec: {nodeClassRef: {kind: EC2NodeClass, name: default}, %s}}}}", name, fields)
}

const linuxClass = "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: default}, spec: {amiSelectorTerms: [{alias: al2023@latest}]}}"

func allowing(key string, values ...string) string {
	return fmt.Sprintf("{key: %s, operator: In, values: [%s]}", key, strings.Join(values, ", "))
}

func TestInstanceTypesFixTheArchitectures(t *testing.T) {
	for key, machines := range map[string][2]string{
		"node.kubernetes.io/instance-type":  {"m6i.large", "m7g.large"},
		"beta.kubernetes.io/instance-type":  {"g5.xlarge", "g5g.xlarge"},
		"karpenter.k8s.aws/instance-family": {"m7i-flex", "c6gn"},
	} {
		with := func(machines ...string) string {
			return file(t, nodePool("p", "requirements: ["+allowing(arch, "amd64", "arm64")+", "+allowing(key, machines...)+"]"))
		}
		r := reviewOf(t, "--before", with(machines[:]...), "--after", with(machines[1]), file(t, deployment("amd64", selects(arch+": amd64")), deployment("arm64", selects(arch+": arm64"))))
		assert.Equal(t, map[string]string{"amd64": "Stranded"}, r.outcomes(), key)
	}
}

func TestACategoryRulesOutInstanceTypes(t *testing.T) {
	const instanceType = "node.kubernetes.io/instance-type"
	r := reviewOf(t, "--before", file(t, nodePool("p", "")), "--after", file(t, nodePool("p", "requirements: ["+allowing("karpenter.k8s.aws/instance-category", "c", "m")+"]")), file(t,
		deployment("m5", selects(instanceType+": m5.large")), deployment("g5", selects(instanceType+": g5.xlarge")),
		deployment("r6i", selects("karpenter.k8s.aws/instance-family: r6i")), daemonSet("not-a1", requires(instanceType, "NotIn", "a1.large"))))
	assert.Equal(t, map[string]string{"g5": "Stranded", "r6i": "Stranded"}, r.outcomes())
}

func TestKarpenterMakesANodeToSuitThePod(t *testing.T) {
	workloads := file(t,
		deployment("arm", selects(arch+": arm64")), deployment("spot", selects("karpenter.sh/capacity-type: spot")), deployment("linux", selects("kubernetes.io/os: linux")),
		deployment("group", selects("eks.amazonaws.com/nodegroup: web")), deployment("karpenter", requires("karpenter.sh/nodepool", "DoesNotExist")))
	groups := file(t, eksctl("managedNodeGroups: [{name: web, instanceTypes: [m6i.large, m7g.large]}]"))
	r := reviewOf(t, "--before", groups, "--after", file(t, nodePool("web", "startupTaints: [{key: starting, effect: NoSchedule}]"), linuxClass), workloads)
	assert.Equal(t, map[string]string{"group": "Stranded", "karpenter": "Stranded"}, r.outcomes())

	r = reviewOf(t, "--before", groups, "--after", file(t, nodePool("web", "")), workloads)
	assert.Equal(t, "Unsure", r.outcomes()["linux"], "the node class decides the OS")
}

func TestAPlanAndFilesTogether(t *testing.T) {
	r := reviewOf(t, "--plan", recorded("eks-modules-destroy"), "--after", file(t, nodePool("all", "")), file(t, deployment("any"), deployment("web", selects("role: web"))))
	assert.Equal(t, map[string]string{"web": "Stranded"}, r.outcomes())

	out := command("", "pools", "--plan", recorded("eks-groups"), "--after", file(t, "[{name: batch}]"))
	assert.Contains(t, out.stderr, "give its change once")
}

func TestOneSideAlone(t *testing.T) {
	tainted, x := nodePool("p", "taints: [{key: k, effect: NoExecute}]"), deployment("x")
	assert.Equal(t, "Stranded", reviewOf(t, "--before", file(t, nodePool("p", "")), file(t, x)).outcomes()["x"], "it is deleted")
	assert.Equal(t, "Stranded", reviewOf(t, "--after", file(t, tainted), file(t, x, nodePool("p", ""))).outcomes()["x"], "it replaces the cluster's, and its nodes")
	assert.Empty(t, reviewOf(t, "--after", file(t, tainted), file(t, x, nodePool("q", ""))).outcomes(), "it is new")

	nodes := node("n", "karpenter.sh/nodepool: p, tier: gold", "")
	assert.Equal(t, "Stranded", reviewOf(t, "--after", file(t, tainted), file(t, x, nodes)).outcomes()["x"], "only its nodes show the cluster's")
	r := reviewOf(t, "--after", file(t, "[{name: p, taints: ['k:NoSchedule']}]"), file(t, x, nodes, deployment("gold", selects("tier: gold"), toleratesAll)))
	assert.Equal(t, map[string]string{"x": "Stranded"}, r.outcomes())
}

func TestWhenKarpenterReplacesNodes(t *testing.T) {
	zones := func(values ...string) string { return nodePool("p", "requirements: ["+allowing(zone, values...)+"]") }
	replaced := func(before, after string) bool {
		return poolsOf(t, "--before", file(t, before), "--after", file(t, after)).After[0].Replaced
	}
	assert.True(t, replaced(zones("a", "b"), zones("a")))
	assert.False(t, replaced(zones("a"), zones("b", "a")))
	assert.True(t, replaced(nodePool("p", ""), nodePool("p", "taints: [{key: k, effect: NoSchedule}]")))
}

func TestALimitOf0ClosesANodePool(t *testing.T) {
	limited := func(cpu string) string {
		return file(t, strings.Replace(nodePool("p", ""), "spec: {", "spec: {limits: {cpu: "+cpu+"}, ", 1))
	}
	assert.Empty(t, poolsOf(t, "--before", limited("100"), "--after", limited("0")).After)
	assert.Equal(t, "10", poolsOf(t, "--before", limited("100"), "--after", limited("10")).After[0].Limits.Cpu().String())
}

func TestWhatKarpenterRefuses(t *testing.T) {
	r := reviewOf(t, "--after", file(t, nodePool("p", `taints: [{key: k, effect: NoSchedule}], startupTaints: [{key: k, effect: NoSchedule}], requirements: [`+
		allowing("karpenter.sh/capacity-type", "SPOT")+", "+allowing("kubernetes.io/hostname", "n")+"]")), file(t, deployment("x", toleratesAll)))
	assert.Len(t, r.Problems, 3)
	assert.Empty(t, r.Findings)
}

func eksctl(fields string) string {
	return "{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, metadata: {name: shop, region: eu-west-1}, " + fields + "}"
}

func TestEksctl(t *testing.T) {
	after := poolsOf(t, "--after", file(t, eksctl(`
  vpc: {subnets: {private: {eu-west-1a: {id: s-1}, second: {id: s-2, az: eu-west-1b}}}},
  managedNodeGroups: [{name: managed, spot: true, instanceType: t4g.small, privateNetworking: true, maxSize: 7, labels: {gpu: true}, taints: [{key: a, value: 1, effect: NoSchedule}]}],
  nodeGroups: [{name: own, amiFamily: WindowsServer2022CoreContainer, availabilityZones: [eu-west-1c], taints: {a: "b:NoExecute", c: NoSchedule}}, {name: none, desiredCapacity: 0}]`))).After
	require.Equal(t, []string{"managed", "own"}, names(after))

	managed, own := after[0], after[1]
	assert.Subset(t, managed.Labels, map[string]string{
		"eks.amazonaws.com/capacityType": "SPOT", "alpha.eksctl.io/cluster-name": "shop", "alpha.eksctl.io/nodegroup-name": "managed", arch: "arm64", "gpu": "true",
	})
	assert.Contains(t, managed.Requirements.String(), zone+" in (eu-west-1a,eu-west-1b)")
	assert.Equal(t, "a=1:NoSchedule", managed.Taints.String())
	assert.Equal(t, 7, managed.MaxNodes)

	assert.Subset(t, own.Labels, map[string]string{"kubernetes.io/os": "windows", zone: "eu-west-1c", "node.kubernetes.io/instance-type": "m5.large"})
	assert.Contains(t, own.Requirements.String(), "!eks.amazonaws.com/nodegroup")
	assert.Equal(t, "a=b:NoExecute,c=:NoSchedule", own.Taints.String())
	assert.Equal(t, 2, own.MaxNodes)
}

func TestPlaceholdersInAClusterConfigAreUnknown(t *testing.T) {
	config := strings.Replace(eksctl("managedNodeGroups: [{name: web}]"), "eu-west-1", `"${REGION}"`, 1)
	assert.Equal(t, []string{"topology.kubernetes.io/region"}, poolsOf(t, "--after", file(t, config)).After[0].UnknownLabels)
}

func TestPoolsOfTwoKindsMayShareAName(t *testing.T) {
	assert.Equal(t, []string{"default", "karpenter/default"}, names(poolsOf(t, "--after", file(t, eksctl("managedNodeGroups: [{name: default}]"), nodePool("default", ""))).After))
}

func TestWrittenPoolsAreTakenAsTheyAre(t *testing.T) {
	const dir = "testdata/written/"
	r := reviewOf(t, "--before", dir+"before.yaml", "--after", dir+"after.yaml", dir+"workloads.yaml")
	assert.Equal(t, map[string]string{"db": "Stranded", "exporter": "Dropped gpu", "report": "Evicted batch, Unsure"}, r.outcomes())
}
