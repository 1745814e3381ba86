package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	onAWS       = "karpenter.k8s.aws/instance-"
	machineType = "node.kubernetes.io/instance-type"
)

func allowsNoEviction(app string) string {
	return "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: " + app + ", namespace: shop}, spec: {maxUnavailable: 0, selector: {matchLabels: {app: " + app + "}}}}"
}

func requiring(requirements ...string) string {
	return nodePool("p", "requirements: ["+strings.Join(requirements, ", ")+"]")
}

func ec2Class(fields string) string {
	return strings.Replace(linuxClass, "spec: {", "spec: {"+fields+", ", 1)
}

// changing reviews a change from one file of pools to another.
func changing(t *testing.T, before, after string, cluster ...string) reviewed {
	t.Helper()
	return reviewOf(t, "--before", file(t, before), "--after", file(t, after), file(t, cluster...))
}

func together(documents ...string) string { return strings.Join(documents, "\n---\n") }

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
	r := reviewOf(t, "--before", limited("100"), "--after", limited("0"), file(t, deployment("x"), allowsNoEviction("x")))
	assert.Equal(t, map[string]string{"x": "Stranded"}, r.outcomes(), "it removes no node, so there is no drain to block")
	text := command("", "review", "-v", "--before", limited("100"), "--after", limited("0"), file(t, deployment("x"))).stdout
	assert.Contains(t, text, "Pool p can make no more nodes: limits cpu=100 -> cpu=0")
	assert.NotRegexp(t, "deleted|scaled", text)
}

func TestWhatKarpenterRefuses(t *testing.T) {
	r := reviewOf(t, "--after", file(t, nodePool("p", `taints: [{key: k, effect: NoSchedule}], startupTaints: [{key: k, effect: NoSchedule}], requirements: [`+
		allowing("karpenter.sh/capacity-type", "SPOT")+", "+allowing("kubernetes.io/hostname", "n")+"]")), file(t, deployment("x", toleratesAll)))
	assert.Len(t, r.Problems, 3)
	assert.Empty(t, r.Findings)
}

func TestOneMachineMustHaveAllThatAPodAsksFor(t *testing.T) {
	r := changing(t, requiring(), requiring(allowing(machineType, "c6i.4xlarge", "r7g.2xlarge", "g5.xlarge")),
		deployment("cores", asks("cpu: 12")), deployment("memory", asks("memory: 48Gi")), deployment("gpu", asks("nvidia.com/gpu: 1")),
		deployment("both", asks("cpu: 12, memory: 48Gi")), deployment("arm-cores", selects(arch+": arm64"), asks("cpu: 12")),
		deployment("gpu-cores", asks("cpu: 6, nvidia.com/gpu: 1")), deployment("two-gpus", asks("nvidia.com/gpu: 2")),
		deployment("a10g", selects(onAWS+"gpu-name: a10g")), deployment("t4", selects(onAWS+"gpu-name: t4")),
		deployment("nitro", selects(onAWS+"hypervisor: nitro"), asks("cpu: 20")))
	assert.Equal(t, map[string]string{
		"both": "Stranded", "arm-cores": "Stranded", "gpu-cores": "Stranded", "two-gpus": "Stranded", "t4": "Stranded", "nitro": "Stranded",
	}, r.outcomes())
}

func TestAWiderNodePoolRaisesNoDoubt(t *testing.T) {
	r := changing(t, requiring(allowing(onAWS+"family", "m6i")), requiring(allowing(onAWS+"family", "m6i", "c7g", "g5")),
		deployment("zonal", selects(zone+": a")), deployment("nitro", selects(onAWS+"hypervisor: nitro")), withVolume("db", zone, "a"),
		daemonSet("agent", asks("cpu: 100m")), deployment("edge", asks("memory: 480Gi")))
	assert.Empty(t, r.outcomes())
}

func TestALabelThatTheTablesCannotGiveRulesOutNoMachine(t *testing.T) {
	assert.Empty(t, changing(t, requiring(), requiring(allowing(onAWS+"hypervisor", "nitro")), deployment("x", asks("cpu: 100"))).outcomes())
}

func TestANodePoolThatNoMachineSatisfiesHasNoNodes(t *testing.T) {
	r := changing(t, requiring(), requiring(allowing(onAWS+"category", "t"), allowing(onAWS+"cpu", `"64"`)), deployment("x"))
	assert.Equal(t, map[string]string{"x": "Stranded"}, r.outcomes())
	assert.Contains(t, r.notChecked(), "no machine meets")
}

func TestALimitRulesOutTheLargerMachines(t *testing.T) {
	limited := strings.Replace(requiring(allowing(onAWS+"family", "m6i")), "spec: {", "spec: {limits: {cpu: 10}, ", 1)
	assert.Equal(t, map[string]string{"x": "Stranded"}, changing(t, requiring(), limited, deployment("x", asks("memory: 40Gi"))).outcomes())
}

func TestATypeThatTheTablesLack(t *testing.T) {
	r := changing(t, requiring(), requiring(allowing(onAWS+"family", "m12i")), deployment("x", asks("cpu: 500")), deployment("c", selects(onAWS+"category: c")))
	assert.Equal(t, map[string]string{"c": "Stranded"}, r.outcomes())
	assert.Contains(t, r.notChecked(), "m12i")

	r = changing(t, requiring(), requiring(allowing(onAWS+"family", "c7i", "c7id")), deployment("small", asks("cpu: 8")), deployment("large", asks("memory: 1Ti")))
	assert.Equal(t, map[string]string{"large": "Unsure"}, r.outcomes(), "only the family that is not known could hold it")

	r = changing(t, requiring(), requiring(allowing(onAWS+"category", "m")), deployment("m", selects(machineType+": m12i.large")), deployment("c", selects(machineType+": c12i.large")))
	assert.NotEqual(t, "Stranded", r.outcomes()["m"])
	assert.Equal(t, "Stranded", r.outcomes()["c"])
}

func TestKarpenterOnAzureAndGoogle(t *testing.T) {
	for kind, c := range map[string]struct{ key, kept, lost string }{
		"AKSNodeClass": {"karpenter.azure.com/sku-series", "Ds_v5", "Es_v5"},
		"GCENodeClass": {"karpenter.k8s.gcp/instance-family", "n2", "c3"},
		"NodeClass":    {"eks.amazonaws.com/instance-family", "m6i", "r6i"},
	} {
		of := func(pool string) string { return strings.Replace(pool, "EC2NodeClass", kind, 1) }
		r := changing(t, of(requiring()), of(requiring(allowing(c.key, c.kept))), deployment("kept", selects(c.key+": "+c.kept), asks("cpu: 60")),
			deployment("lost", selects(c.key+": "+c.lost)), deployment("large", asks("cpu: 150")), deployment("aws", selects(onAWS+"family: m6i")))
		assert.Equal(t, map[string]string{"lost": "Stranded", "large": "Stranded", "aws": "Unplaced"}, r.outcomes(), kind)
	}
}

func TestTheNodeClassSetsTheRoomOnANode(t *testing.T) {
	pool, builder := requiring(allowing(machineType, "m6id.large")), deployment("x", asks("ephemeral-storage: 40Gi"))
	large := ec2Class("blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 100G}}]")
	for class, want := range map[string]string{
		linuxClass:                             "Stranded",
		ec2Class("instanceStorePolicy: RAID0"): "",
		ec2Class("userData: /opt/mount-disks"): "Unsure",
		ec2Class("blockDeviceMappings: [{deviceName: /dev/xvdb, ebs: {volumeSize: 99Gi}}]"): "Stranded",
	} {
		assert.Equal(t, want, changing(t, large, class, pool, builder).outcomes()["x"], class)
	}
	assert.Zero(t, poolsOf(t, "--after", file(t, pool)).After[0].Allocatable.StorageEphemeral().Value(), "its class is not given")
	assert.Equal(t, "Stranded", changing(t, linuxClass, ec2Class("kubelet: {systemReserved: {cpu: 1}}"), pool, deployment("x", asks("cpu: 1"))).outcomes()["x"])
}

func TestARunningNodeShowsWhatItsMachineHolds(t *testing.T) {
	before, after := together(requiring(), linuxClass), together(requiring(allowing(machineType, "m5.large")), linuxClass)
	near := deployment("x", asks("memory: 7000Mi"))
	running := func(memory string) string {
		return node("n", "karpenter.sh/nodepool: p, "+machineType+": m5.large", "cpu: 1930m, memory: "+memory)
	}
	assert.Equal(t, "Unsure", changing(t, before, after, near).outcomes()["x"])
	assert.Empty(t, changing(t, before, after, near, running("7050Mi")).outcomes())
	assert.Equal(t, "Stranded", changing(t, before, after, near, running("6966Mi")).outcomes()["x"])

	reserving := together(requiring(allowing(machineType, "m5.large")), ec2Class("kubelet: {systemReserved: {memory: 1Gi}}"))
	assert.Equal(t, "Stranded", changing(t, before, reserving, near, running("7050Mi")).outcomes()["x"], "the next node is not like it")
}

func TestTaintsInTheUserDataOfANodeClass(t *testing.T) {
	const script = `userData: "/etc/eks/bootstrap.sh c --kubelet-extra-args --register-with-taints=karpenter.sh/unregistered:NoExecute%s"`
	for _, c := range []struct{ family, more, want string }{
		{"Custom", "", ""}, {"Custom", ",k:NoSchedule", "Stranded"}, {"Custom", "; ./setup", "Unsure"},
		{"AL2", ",k:NoSchedule", "Unsure"}, {"AL2", "; ./setup", ""},
	} {
		after := ec2Class("amiFamily: " + c.family + ", " + fmt.Sprintf(script, c.more))
		assert.Equal(t, c.want, changing(t, linuxClass, after, requiring(), deployment("x")).outcomes()["x"], c)
	}
}

func TestOnlyKarpentersGroupsHoldNodeClasses(t *testing.T) {
	other := "{apiVersion: example.com/v1, kind: EC2NodeClass, metadata: {name: default}, spec: {amiFamily: Windows2022}}"
	assert.NotContains(t, poolsOf(t, "--after", file(t, requiring(), other)).After[0].Requirements.String(), "windows")
}

func TestAReferenceWithOnlyAName(t *testing.T) {
	pool := strings.Replace(requiring(), "kind: EC2NodeClass, ", "", 1)
	assert.NotEmpty(t, poolsOf(t, "--after", file(t, pool, linuxClass)).After[0].Allocatable)
	assert.Empty(t, changing(t, together(pool, linuxClass), together(requiring(), linuxClass), deployment("x")).Changes)
}

func TestWhatMakesKarpenterReplaceEveryNode(t *testing.T) {
	base := together(nodePool("p", ""), linuxClass)
	for after, want := range map[string]string{
		together(nodePool("p", "expireAfter: 24h"), linuxClass):                                       "Blocked p",
		together(nodePool("p", "expireAfter: 720h0m0s"), linuxClass):                                  "",
		together(nodePool("p", "startupTaints: [{key: k, effect: NoSchedule}]"), linuxClass):          "Blocked p",
		together(nodePool("p", "terminationGracePeriod: 1h"), linuxClass):                             "Blocked p", // the old nodes have none
		strings.Replace(base, "template: {", "template: {metadata: {annotations: {a: b}}, ", 1):       "Blocked p",
		strings.Replace(base, "spec: {", "spec: {weight: 5, disruption: {consolidateAfter: 1m}, ", 1): "",
		strings.Replace(base, "@latest", "@v20260101", 1):                                             "Blocked p",
		together(nodePool("p", ""), ec2Class("subnetSelectorTerms: [{id: s}]")):                       "Blocked p",
		together(nodePool("p", ""), ec2Class("securityGroupSelectorTerms: [{id: g}]")):                "Blocked p",
		together(nodePool("p", ""), ec2Class("metadataOptions: {httpTokens: required}")):              "",
	} {
		assert.Equal(t, want, changing(t, base, after, deployment("x"), allowsNoEviction("x")).outcomes()["x"], after)
	}
}

func TestTheGracePeriodForcesAPodOut(t *testing.T) {
	pool := nodePool("p", "terminationGracePeriod: 2h")
	held := strings.Replace(deployment("x"), "labels: {", `annotations: {karpenter.sh/do-not-disrupt: "true"}, labels: {`, 1)
	upgraded := strings.Replace(linuxClass, "@latest", "@v20260101", 1)
	assert.Equal(t, "Blocked p", changing(t, linuxClass, upgraded, nodePool("p", ""), held).outcomes()["x"])

	r := changing(t, linuxClass, upgraded, pool, held)
	require.Equal(t, "Evicted p", r.outcomes()["x"])
	assert.Contains(t, strings.Join(r.Findings[0].Reasons, " "), "2 hours")
}

func TestRequirementsDriftOnlyTheNodesThatNoLongerMatch(t *testing.T) {
	families := func(names ...string) string { return requiring(allowing(onAWS+"family", names...)) }
	held := together(deployment("x"), allowsNoEviction("x"))
	assert.Equal(t, "Blocked p", changing(t, families("m5", "m6i"), families("m7i"), held).outcomes()["x"])
	assert.Equal(t, "Unsure p", changing(t, families("m5", "m6i"), families("m6i"), held).outcomes()["x"])
	assert.Empty(t, changing(t, families("m5"), requiring(allowing(onAWS+"category", "m"), allowing(arch, "amd64")), held).outcomes(), "every m5 still matches")

	of := func(family string) string {
		return node(family, "karpenter.sh/nodepool: p, "+onAWS+"family: "+family, "")
	}
	assert.Empty(t, changing(t, families("m5", "m6i"), families("m6i"), held, of("m6i")).outcomes())
	assert.Equal(t, "Blocked p", changing(t, families("m5", "m6i"), families("m6i"), held, of("m5")).outcomes()["x"])
	after := poolsOf(t, "--before", file(t, families("m5", "m6i")), "--after", file(t, families("m6i")), file(t, of("m5"), of("m6i"))).After
	assert.Equal(t, []string{"m5"}, after[0].Drain.Nodes)
}

func TestALimitRemovesNoRunningNode(t *testing.T) {
	limited := func(cpu string) string {
		return strings.Replace(requiring(), "spec: {", "spec: {limits: {cpu: "+cpu+"}, ", 1)
	}
	web := workload("Deployment", "x", 6, asks("cpu: 2"))
	assert.NotEmpty(t, changing(t, limited("100"), limited("8"), web).outcomes())
	assert.NotContains(t, []string{"Stranded", "Crowded"}, changing(t, limited("100"), limited("8"), web, node("n", "karpenter.sh/nodepool: p", "cpu: 32")).outcomes()["x"])
}

func TestASensitiveRequirementIsNotPrinted(t *testing.T) {
	manifest := func(family string) string {
		return fmt.Sprintf(`{"manifest": {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "p"}, "spec": {"template": {"spec": {
			"nodeClassRef": {"kind": "EC2NodeClass", "name": "d"}, "requirements": [{"key": "%sfamily", "operator": "In", "values": [%q]}]}}}}}`, onAWS, family)
	}
	const marked = `{"manifest": {"spec": {"template": {"spec": {"requirements": [{"values": true}]}}}}}`
	for _, family := range []string{"t4g", "t12z"} {
		plan := planOf(t, resource("kubernetes_manifest.p", "update", `"before": `+manifest("r7i")+`, "after": `+manifest(family)+`, "before_sensitive": `+marked+`, "after_sensitive": `+marked))
		apps := file(t, deployment("x", asks("cpu: 12")), deployment("y", selects(onAWS+"size: large"), asks("memory: 9Gi")))
		for _, args := range [][]string{{"review", "-v"}, {"review", "-o", "json"}, {"pools"}} {
			out := command("", append(args, "--plan", plan, apps)...)
			require.Empty(t, out.stderr)
			assert.NotRegexp(t, `t4g|t12z|r7i|arm64|79\d\dm|7\.9`, out.stdout)
		}
	}
}
