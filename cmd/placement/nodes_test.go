package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// web returns a plan in which the EKS group web goes from one set of attributes to another.
func web(t *testing.T, action, before, after string) string {
	t.Helper()
	const defaults = `{"cluster_name": "shop", "node_group_name": "web", "instance_types": ["m6i.large"], "subnet_ids": ["a", "b"], "scaling_config": [{"max_size": 4}]%s}`
	more := func(fields string) string {
		if fields != "" {
			fields = ", " + fields // the last of a key wins
		}
		return fmt.Sprintf(defaults, fields)
	}
	return planOf(t, resource("aws_eks_node_group.web", action, `"before": `+more(before)+`, "after": `+more(after)))
}

func eksNode(name, group, instanceType, labels, allocatable string) string {
	return node(name, "eks.amazonaws.com/nodegroup: "+group+", node.kubernetes.io/instance-type: "+instanceType+", "+labels, allocatable)
}

const (
	large   = "cpu: 2, memory: 7Gi, pods: 29"
	replace = "delete,create"
)

func TestLabelsFromNodesLastAsLongAsTheNodes(t *testing.T) {
	objects := file(t,
		eksNode("n1", "web", "m6i.large", "tier: gold, role: web, some: x", large), eksNode("n2", "web", "m6i.large", "tier: gold, role: web", large),
		deployment("gold", selects("tier: gold")), deployment("role", selects("role: web")), deployment("ordinary"))
	const role = `"labels": {"role": "web"}`
	for name, c := range map[string]struct {
		plan string
		want map[string]string
	}{
		"it grows":           {web(t, "update", role, role+`, "scaling_config": [{"max_size": 9}]`), map[string]string{}},
		"it is replaced":     {web(t, replace, role, role), map[string]string{"gold": "Unsure"}},
		"another machine":    {web(t, replace, role, role+`, "instance_types": ["m7i.large"]`), map[string]string{"gold": "Unsure"}},
		"a label is removed": {web(t, "update", role, ""), map[string]string{"role": "Stranded"}},
	} {
		assert.Equal(t, c.want, reviewOf(t, "--plan", c.plan, objects).outcomes(), name)
	}
	assert.Contains(t, poolsOf(t, "--plan", web(t, "no-op", "", ""), objects).Before[0].UnknownLabels, "some")
}

func TestAmountsNeedEveryInstanceType(t *testing.T) {
	const xlarge = `"instance_types": ["m6i.xlarge"]`
	objects := file(t, eksNode("n1", "web", "m6i.xlarge", "", "cpu: 4, memory: 15Gi"), eksNode("n2", "other", "m99.large", "", large),
		deployment("big", selects("eks.amazonaws.com/nodegroup: web"), asks("memory: 10Gi")))
	for types, want := range map[string]string{`"m6i.large"`: "Stranded", `"m6i.large", "r6i.large"`: "", `"m99.large"`: "Stranded", `"m6i.large", "r99.large"`: ""} {
		r := reviewOf(t, "--plan", web(t, replace, xlarge, `"instance_types": [`+types+`]`), objects)
		assert.Equal(t, want, r.outcomes()["big"], types)
		assert.Equal(t, strings.Contains(types, "r99"), strings.Contains(r.notChecked(), "CPU and memory on pool web"), types)
	}
}

func TestRunningNodesDoNotLimitAPoolsSize(t *testing.T) {
	objects := file(t, eksNode("n1", "web", "m6i.large", "", large),
		workload("Deployment", "a", 3, asks("cpu: 1")), workload("Deployment", "b", 3, asks("cpu: 1")))
	size := func(n int) string {
		return web(t, "update", "", fmt.Sprintf(`"scaling_config": [{"max_size": %d}]`, n))
	}
	assert.Empty(t, reviewOf(t, "--plan", size(3), objects).Findings)
	r := reviewOf(t, "--plan", size(2), objects)
	assert.Equal(t, map[string]string{"a": "Crowded", "b": "Crowded"}, r.outcomes())
	assert.Equal(t, exitBreaks, r.code)
	assert.Empty(t, r.NotChecked)
}

func TestZonesNeedANodeInEachSubnet(t *testing.T) {
	a, b := eksNode("n1", "web", "m6i.large", zone+": a", large), eksNode("n2", "web", "m6i.large", zone+": b", large)
	like, moved := web(t, replace, "", ""), web(t, replace, "", `"subnet_ids": ["a"]`)
	assert.Contains(t, poolsOf(t, "--plan", like, file(t, a, b)).After[0].Requirements.String(), zone+" in (a,b)")
	one := poolsOf(t, "--plan", like, file(t, a)).After[0]
	assert.NotContains(t, one.Labels.String()+one.Requirements.String(), zone)

	volume := withVolume("db", zone, "b")
	assert.Empty(t, reviewOf(t, "--plan", like, file(t, a, volume)).Findings)
	assert.Equal(t, "Unsure", reviewOf(t, "--plan", moved, file(t, a, b, volume)).outcomes()["db"])
	assert.Equal(t, "Unsure", reviewOf(t, "--plan", moved, file(t, volume)).outcomes()["db"])
}

func TestPoolsInTheSameSubnetsHaveTheSameZones(t *testing.T) {
	group := func(name, subnets string) string {
		return `{"node_group_name": "` + name + `", "instance_types": ["m6i.large"], "subnet_ids": [` + subnets + `], "scaling_config": [{"max_size": 4}]}`
	}
	objects := file(t, eksNode("n1", "blue", "m6i.large", zone+": a", large), eksNode("n2", "blue", "m6i.large", zone+": b", large), withVolume("db", zone, "b"))
	for subnets, want := range map[string]string{`"s2", "s1"`: "", `"s1", "s3"`: "Unsure"} {
		plan := planOf(t, resource("aws_eks_node_group.blue", "delete", `"before": `+group("blue", `"s1", "s2"`)), resource("aws_eks_node_group.green", "create", `"after": `+group("green", subnets)))
		assert.Equal(t, want, reviewOf(t, "--plan", plan, objects).outcomes()["db"], subnets)
	}
}

func TestExtendedResourcesFromNodes(t *testing.T) {
	const g5 = `"instance_types": ["g5.12xlarge"]`
	gpus := eksNode("n1", "web", "g5.12xlarge", "", large+", nvidia.com/gpu: 4, example.com/fuse: 9")
	two := deployment("two", asks("nvidia.com/gpu: 2"), selects("eks.amazonaws.com/nodegroup: web"))
	for after, want := range map[string]string{g5: "", `"instance_types": ["g6.12xlarge"]`: "", `"instance_types": ["g5.xlarge"]`: "Stranded", "": "Stranded"} {
		small := eksNode("n2", "other", "g5.xlarge", "", large+", nvidia.com/gpu: 1")
		assert.Equal(t, want, reviewOf(t, "--plan", web(t, replace, g5, after), file(t, gpus, small, two)).outcomes()["two"], after)
	}
	r := reviewOf(t, "--plan", web(t, replace, g5, ""), file(t, gpus, deployment("fuse", asks("example.com/fuse: 1"))))
	assert.Equal(t, "Unsure", r.outcomes()["fuse"], "a device plugin may offer it on any machine")
}

func TestNodesOfNoKnownPoolStayAsTheyAre(t *testing.T) {
	closed := web(t, "update", "", `"taint": [{"key": "k", "effect": "NO_SCHEDULE"}]`)
	own := eksNode("n1", "web", "m6i.large", "", large)
	assert.Equal(t, "Stranded", reviewOf(t, "--plan", closed, file(t, own, deployment("x"))).outcomes()["x"])
	assert.Empty(t, reviewOf(t, "--plan", closed, file(t, own, node("n2", "", large), deployment("x"))).Findings)
	assert.Contains(t, reviewOf(t, "--plan", closed, file(t, node("n2", "", large), deployment("x"))).notChecked(), "another cluster")
}

func TestKarpentersNodesSayLittleOfTheNext(t *testing.T) {
	nodes := node("n", "karpenter.sh/nodepool: p, karpenter.sh/capacity-type: spot, kubernetes.io/os: linux, "+arch+": amd64, node.kubernetes.io/instance-type: c5.large, "+zone+": a", large)
	r := reviewOf(t, "--plan", recorded("eks-modules-destroy"), file(t, nodes, nodePool("p", ""),
		deployment("big", asks("memory: 64Gi")), deployment("linux", selects("kubernetes.io/os: linux")), deployment("m5", selects("node.kubernetes.io/instance-type: m5.large"))))
	assert.Empty(t, r.Findings)
}

func TestNodesShowWhatUserDataAdds(t *testing.T) {
	const template = `"launch_template": [{"id": "lt-1", "version": "%d"}], "scaling_config": [{"max_size": %d}]`
	objects := file(t, eksNode("n1", "web", "m6i.large", "tier: hot", large), deployment("hot", selects("tier: hot")))
	before := fmt.Sprintf(template, 1, 2)
	assert.Empty(t, reviewOf(t, "--plan", web(t, "update", before, fmt.Sprintf(template, 1, 3)), objects).Findings)
	assert.Equal(t, "Unsure", reviewOf(t, "--plan", web(t, "update", before, fmt.Sprintf(template, 2, 2)), objects).outcomes()["hot"])
}

func TestOtherPoolsNodesDoNotUnderstateThem(t *testing.T) {
	closed := web(t, "update", "", `"taint": [{"key": "k", "effect": "NO_SCHEDULE"}]`)
	own := eksNode("n1", "web", "m6i.large", "", large)
	r := reviewOf(t, "--plan", closed, file(t, own, node("n2", "karpenter.sh/nodepool: k", "cpu: 1"),
		deployment("big", asks("cpu: 2")), workload("Deployment", "apart", 3, oneOnEachNode("apart"))))
	assert.Empty(t, r.Findings)
	assert.Contains(t, r.notChecked(), "What other nodes Karpenter can make in pool k")

	tainted := func(key string) string {
		return strings.Replace(eksNode("n2", "other", "m6i.large", "", large), "status:", "spec: {taints: [{key: "+key+", effect: NoSchedule}]}, status:", 1)
	}
	r = reviewOf(t, "--plan", closed, file(t, own, tainted("node.kubernetes.io/not-ready"), deployment("x")))
	assert.Empty(t, r.Findings)
	assert.Contains(t, r.notChecked(), "Whether pool other can grow")
	assert.Equal(t, "Stranded", reviewOf(t, "--plan", closed, file(t, own, tainted("lasting"), deployment("x"))).outcomes()["x"])
}

func TestALabelThatOnlyTheNodesShowMayBeOneThatTheChangeRemoves(t *testing.T) {
	objects := file(t, node("n", "karpenter.sh/nodepool: p, team: a", large), deployment("team", selects("team: a")), deployment("ordinary"))
	assert.Equal(t, map[string]string{"team": "Unsure"}, reviewOf(t, "--after", file(t, nodePool("p", "")), objects).outcomes())
}

func TestTheSameUserDataAddsTheSameOnAnotherMachine(t *testing.T) {
	const template = `"launch_template": [{"id": "lt-1", "version": "1"}], "labels": {"role": "%s"}, "instance_types": ["%s"]`
	before := fmt.Sprintf(template, "web", "m6i.large")
	objects := file(t, deployment("ordinary"), deployment("hot", selects("tier: hot")), daemonSet("agent"),
		deployment("claim", "volumes: [{name: v, persistentVolumeClaim: {claimName: absent}}]"), deployment("role", selects("role: web")), withVolume("local", "kubernetes.io/hostname", "n1"))
	assert.Equal(t, map[string]string{"local": "Stranded"},
		reviewOf(t, "--plan", web(t, replace, before, fmt.Sprintf(template, "web", "m7i.large")), objects).outcomes())
	assert.Equal(t, map[string]string{"role": "Stranded"},
		reviewOf(t, "--plan", web(t, "update", before, fmt.Sprintf(template, "api", "m6i.large")), objects).outcomes())

	const plain = `"before": {"cluster_name": "shop", "node_group_name": "plain", "scaling_config": [{"max_size": 1}]}`
	const opaque = `{"cluster_name": "shop", "node_group_name": "web", "scaling_config": [{"max_size": 1}], "launch_template": [{"id": "lt-1", "version": "1"}]}`
	moves := planOf(t, resource("aws_eks_node_group.plain", "delete", plain), resource("aws_eks_node_group.web", "no-op", `"before": `+opaque+`, "after": `+opaque))
	assert.Equal(t, "Unsure", reviewOf(t, "--plan", moves, objects).outcomes()["ordinary"], "it may never have run on that pool")
}
