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

func TestAHugeExponentIsRefused(t *testing.T) {
	const amount = `{cpu: "1e-2000000000"}`
	for _, pools := range []string{
		"[{name: p, allocatable: " + amount + "}]", "[{name: p, minAllocatable: " + amount + "}]", "[{name: p, limits: " + amount + "}]",
		strings.Replace(nodePool("p", ""), "spec: {", "spec: {limits: "+amount+", ", 1),
	} {
		assert.Regexp(t, "cpu: want a quantity", command("", "pools", "--after", file(t, pools)).stderr, pools)
	}
}
