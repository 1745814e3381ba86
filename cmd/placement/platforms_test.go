package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A realNode holds the labels of a node from a public issue or file, with names and ids
// replaced, less those that its owner seems to have set (model-labelled).
type realNode struct {
	ID     string
	Labels map[string]string
}

// change returns the arguments that declare the node's pool, and then upgrade or delete it.
func (n realNode) change(t *testing.T, upgrade bool) []string {
	t.Helper()
	l := n.Labels
	machine, region := cmp.Or(l["node.kubernetes.io/instance-type"], l["beta.kubernetes.io/instance-type"]), l["topology.kubernetes.io/region"]
	plan := func(address, format string, args ...any) []string {
		fields := fmt.Sprintf(format, args...)
		if upgrade {
			return []string{"--plan", planOf(t, resource(address, "update", `"before": {`+fields+`}, "after": {`+fields+`, "version": "1.35", "orchestrator_version": "1.35"}`))}
		}
		return []string{"--plan", planOf(t, resource(address, "delete", `"before": {`+fields+`}`))}
	}
	switch platform, _, _ := strings.Cut(n.ID, "-"); platform {
	case "eksctl":
		group := "managedNodeGroups: [{spot: true"
		if l["node-lifecycle"] != "" {
			group = "nodeGroups: [{instancesDistribution: {onDemandPercentageAboveBaseCapacity: 0}"
		}
		config := func(version string) string {
			return file(t, fmt.Sprintf("{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, metadata: {name: c, region: %s, version: %q}, %s, name: %s, instanceType: %s}]}",
				region, version, group, l["alpha.eksctl.io/nodegroup-name"], machine))
		}
		if upgrade {
			return []string{"--before", config("1.34"), "--after", config("1.35")}
		}
		return []string{"--before", config("1.34")}
	case "eks":
		return plan("aws_eks_node_group.p", `"node_group_name": %q, "instance_types": [%q], "ami_type": %q`, l["eks.amazonaws.com/nodegroup"], machine, l["kubernetes.io/os"])
	case "gke":
		return plan("google_container_node_pool.p",
			`"name": %q, "location": %q, "node_count": 1, "node_config": [{"machine_type": %q, "image_type": %q, "disk_type": %q, "spot": %t, "preemptible": %t, "effective_taints": []}]`,
			l["cloud.google.com/gke-nodepool"], l[zone], machine, l["cloud.google.com/gke-os-distribution"], l["cloud.google.com/gke-boot-disk"],
			l["cloud.google.com/gke-spot"] != "", l["cloud.google.com/gke-preemptible"] != "")
	}
	return plan("azurerm_kubernetes_cluster_node_pool.p", `"name": %q, "vm_size": %q, "node_count": 1, "mode": %q, "os_type": %q, "priority": %q`,
		cmp.Or(l["agentpool"], "p"), machine, l["kubernetes.azure.com/mode"], l["kubernetes.io/os"], l["kubernetes.azure.com/scalesetpriority"])
}

// eachRealNode gives a file with a workload for each of the node's labels, and their keys by the workloads' names.
func eachRealNode(t *testing.T, try func(n realNode, workloads string, keys map[string]string)) {
	t.Helper()
	data, err := os.ReadFile("testdata/nodes.jsonl")
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		var n realNode
		require.NoError(t, json.Unmarshal([]byte(line), &n))
		keys, workloads := map[string]string{}, []string{deployment("control", selects("made-up: x"), toleratesAll)}
		for key, value := range n.Labels {
			name := fmt.Sprint("w", len(keys))
			keys[name], workloads = key, append(workloads, deployment(name, selects(fmt.Sprintf("%q: %q", key, value)), toleratesAll))
		}
		try(n, file(t, workloads...), keys)
	}
}

func TestNoLabelOfARealNodeIsTakenForAbsent(t *testing.T) {
	eachRealNode(t, func(n realNode, workloads string, keys map[string]string) {
		outcomes := reviewOf(t, append(n.change(t, false), workloads)...).outcomes()
		require.Equal(t, "Unplaced", outcomes["control"], n.ID)
		for name, key := range keys {
			assert.Contains(t, []string{"Stranded", "Unsure"}, outcomes[name], "%s: %s", n.ID, key)
		}
	})
}

func TestAnUpgradeKeepsTheLabelsOfARealNode(t *testing.T) {
	eachRealNode(t, func(n realNode, workloads string, keys map[string]string) {
		labels, err := json.Marshal(n.Labels)
		require.NoError(t, err)
		running := file(t, `{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n", "labels": `+string(labels)+`}}`)
		r := reviewOf(t, append(n.change(t, true), workloads, running)...)
		require.Len(t, r.Changes, 1, n.ID)
		for name, key := range keys {
			if r.outcomes()[name] != "" {
				assert.Regexp(t, "hostname|instance-id|-image|os-sku-effective|LaunchTemplateVersion", key, "%s: %s", n.ID, r.outcomes()[name])
			}
		}
	})
}

// budgeted returns a Deployment on the pool with a role, whose budget allows no eviction.
func budgeted(role string) string {
	return workload("Deployment", role, 2, selects("role: "+role), toleratesAll) + fmt.Sprintf(`
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s, namespace: shop}, spec: {maxUnavailable: 0, selector: {matchLabels: {app: %[1]s}}}}`, role)
}

func TestRecordedUpgrades(t *testing.T) {
	healthy := []string{
		deployment("ordinary"), daemonSet("agent", toleratesAll), deployment("amd64", selects(arch+": amd64")), workload("Deployment", "apart", 2, oneOnEachNode("apart")),
		deployment("claim", "volumes: [{name: v, persistentVolumeClaim: {claimName: absent}}]"), deployment("fits", selects("role: small"), asks("memory: 4Gi")),
	}
	for _, c := range []struct {
		plan, cluster string
		more          []string
		want          map[string]string
	}{
		{"eks-upgrade", "shop", []string{budgeted("web"), budgeted("forced"), budgeted("plain")}, map[string]string{"web": "Blocked web", "forced": "Evicted forced", "plain": "Evicted plain"}},
		{"gke-upgrade", "shop", []string{budgeted("web"), budgeted("disk"), budgeted("same")}, map[string]string{"web": "Evicted web", "disk": "Evicted disk"}},
		{"gke-upgrade", "lab", []string{budgeted("inline")}, map[string]string{"inline": "Evicted inline"}},
		{"aks-upgrade", "shop", []string{budgeted("web"), budgeted("system")}, map[string]string{"web": "Blocked web", "system": "Blocked system"}},
	} {
		args := []string{"--plan", recorded(c.plan), "--cluster", c.cluster}
		if c.cluster == "shop" {
			r := reviewOf(t, append(args, file(t, healthy...))...)
			assert.Empty(t, r.Findings, c.plan)
			assert.Len(t, r.NotChecked, 1, c.plan)
			c.more, c.want["big"] = append(c.more, deployment("big", selects("role: small"), asks("memory: 20Gi"))), "Stranded"
		}
		assert.Equal(t, c.want, reviewOf(t, append(args, file(t, c.more...))...).outcomes(), c.plan)
	}
}

func TestUserDataIsRead(t *testing.T) {
	s := poolsOf(t, "--plan", recorded("eks-upgrade"))
	boot := named(t, s.After, "boot")
	assert.Equal(t, "hot", boot.Labels["tier"])
	assert.Equal(t, "hot=true:NoSchedule", boot.Taints.String())
	assert.EqualValues(t, 20, boot.Allocatable.Pods().Value())
	assert.False(t, boot.UnknownTaints)
	assert.Equal(t, "t3.medium", named(t, s.After, "plain").Labels["node.kubernetes.io/instance-type"], "the configuration shows that none is set")

	own := poolsOf(t, "--after", file(t, eksctl(`nodeGroups: [
		{name: a, maxPodsPerNode: 12, kubeletExtraConfig: {kubeReserved: {cpu: 500m}, registerWithTaints: [{key: k, effect: NoExecute}]}},
		{name: b, amiFamily: Bottlerocket, bottlerocket: {settings: {kubernetes: {max-pods: 9, node-labels: {a.b/c: d}, node-taints: {k: ["v:NoSchedule"]}}}}}]`))).After
	assert.Equal(t, "k=:NoExecute k=v:NoSchedule d", fmt.Sprint(own[0].Taints, " ", own[1].Taints, " ", own[1].Labels["a.b/c"]))
	assert.Equal(t, []int64{12, 9, 1501}, []int64{own[0].Allocatable.Pods().Value(), own[1].Allocatable.Pods().Value(), own[0].Allocatable.Cpu().MilliValue()})
}

func TestAnAKSRotationNeedsATemporaryName(t *testing.T) {
	r := reviewOf(t, "--plan", recorded("aks-upgrade"), file(t, deployment("x")))
	require.Len(t, r.Problems, 1)
	assert.Regexp(t, "^Pool stuck: temporary_name_for_rotation: .* os_disk_size_gb", r.Problems[0])
	assert.EqualValues(t, 45*60, named(t, poolsOf(t, "--plan", recorded("aks-upgrade")).After, "web").Drain.Seconds)
}

func TestEveryUpdateThatMakesNewNodes(t *testing.T) {
	const gke, aks = "google_container_node_pool.p", "azurerm_kubernetes_cluster_node_pool.p"
	config := func(fields string) string { return `"node_config": [{` + fields + `}]` }
	for address, updates := range map[string]map[string]bool{
		"aws_eks_node_group.p": {`"version": "1.35"`: true, `"release_version": "1"`: true, `"labels": {"a": "b"}`: false, `"update_config": [{"max_unavailable": 2}]`: false},
		gke: {
			`"version": "1.35"`: true, config(`"disk_size_gb": 50`): true, config(`"boot_disk": [{"size_gb": 50}]`): true, config(`"image_type": "UBUNTU_CONTAINERD"`): true,
			config(`"gcfs_config": [{"enabled": true}]`): true, config(`"gvnic": [{"enabled": true}]`): true, config(`"kubelet_config": [{"pod_pids_limit": 1}]`): true,
			config(`"linux_node_config": [{"cgroup_mode": "V2"}]`): true, config(`"confidential_nodes": [{"enabled": true}]`): true, config(`"storage_pools": ["a"]`): true,
			config(`"labels": {"a": "b"}, "kubelet_config": []`): false, `"node_locations": ["a"]`: false,
		},
		aks: {
			`"orchestrator_version": "1.35"`: true, `"os_sku": "AzureLinux"`: true, `"max_pods": 60`: true, `"os_disk_type": "Ephemeral"`: true, `"fips_enabled": true`: true,
			`"kubelet_config": [{"pod_max_pid": 1}]`: true, `"vnet_subnet_id": "a"`: true, `"zones": ["1"]`: true, `"fips_enabled": false, "mode": "System"`: false,
		},
	} {
		for fields, want := range updates {
			const name = `"name": "p", "node_group_name": "p"`
			plan := planOf(t, resource(address, "update", `"before": {`+name+`}, "after": {`+name+`, `+fields+`}`))
			assert.Equal(t, want, poolsOf(t, "--plan", plan).After[0].Replaced, address+" "+fields)
		}
	}
}

func TestGKEsDeletionPolicy(t *testing.T) {
	deleted := func(policy string) reviewed {
		return reviewOf(t, "--plan", planOf(t, resource("google_container_node_pool.p", "delete", `"before": {"name": "p", "deletion_policy": "`+policy+`"}`)), file(t, deployment("x")))
	}
	assert.Empty(t, deleted("ABANDON").Findings)
	assert.Len(t, deleted("PREVENT").Problems, 1)
	assert.Empty(t, deleted("DELETE").Problems)
}

func TestAnAKSPoolWithNoZonesKeepsItsDisks(t *testing.T) {
	const pool = `{"name": "p", "vm_size": "Standard_D2s_v5", "node_count": 1`
	plan := planOf(t, resource("azurerm_kubernetes_cluster_node_pool.p", "update", `"before": `+pool+`}, "after": `+pool+`, "orchestrator_version": "1.35"}`))
	assert.Empty(t, reviewOf(t, "--plan", plan, file(t, withVolume("db", "topology.disk.csi.azure.com/zone", `""`), deployment("zero", selects(zone+`: "0"`)))).Findings)
}

func TestNVIDIAsLabelsNeedAGPU(t *testing.T) {
	product := deployment("product", selects("nvidia.com/gpu.product: A10G"))
	for _, others := range []string{deployment("plain"), deployment("fuse", asks("example.com/fuse: 1"))} {
		for machine, want := range map[string]string{"m6i.large": "Stranded", "g4ad.xlarge": "Stranded", "g6.xlarge": "Unsure"} {
			plan := web(t, replace, `"instance_types": ["g5.xlarge"]`, `"instance_types": ["`+machine+`"]`)
			assert.Equal(t, want, reviewOf(t, "--plan", plan, file(t, product, others)).outcomes()["product"], machine)
		}
	}
}

func TestEksctlsSizes(t *testing.T) {
	for group, want := range map[string]int{
		"nodeGroups: [{name: g, minSize: 1}]": 1, "nodeGroups: [{name: g, minSize: 1, desiredCapacity: 3}]": 3, "managedNodeGroups: [{name: g, desiredCapacity: 0}]": 1,
	} {
		assert.Equal(t, want, poolsOf(t, "--after", file(t, eksctl(group))).After[0].MaxNodes, group)
	}
}

func TestWhatNoNodeCouldHaveIsAProblem(t *testing.T) {
	for _, pools := range []string{"[{name: p, taints: ['a b:NoSchedule']}]", "[{name: p, labels: {a: b c}}]", eksctl("managedNodeGroups: [{name: " + strings.Repeat("x", 64) + "}]")} {
		r := reviewOf(t, "--after", file(t, pools), file(t, deployment("x")))
		assert.Len(t, r.Problems, 1, pools)
		assert.Equal(t, exitBreaks, r.code)
	}
}

func TestAPlaceholderInAPoolIsUnknown(t *testing.T) {
	for _, pools := range []string{`[{name: p, labels: {tier: "%s"}}]`, eksctl(`managedNodeGroups: [{name: p, labels: {tier: "%s"}}]`)} {
		r := reviewOf(t, "--before", file(t, fmt.Sprintf(pools, "web")), "--after", file(t, fmt.Sprintf(pools, "${TIER}")), file(t, deployment("web", selects("tier: web")), deployment("any")))
		assert.Equal(t, map[string]string{"web": "Unsure"}, r.outcomes(), pools)
		assert.Empty(t, r.Problems)
	}
}

func TestMarkedKeysSizesAndMachinesAreNeverPrinted(t *testing.T) {
	pool := func(machine, key string, size int) string {
		return fmt.Sprintf(`{"name": "hush", "cluster": "hush", "location": "hush1-b", "node_count": %d,
			"node_config": [{"machine_type": %q, "labels": {%[3]q: "v"}, "taint": [{"key": %[3]q, "effect": "NO_SCHEDULE"}]}]}`, size, machine, key)
	}
	plan := planOf(t, resource("google_container_node_pool.p", "update",
		`"before": `+pool("c3d-standard-8", "hush.a", 777)+`, "after": `+pool("t2a-standard-1", "hush.b", 778)+`, "before_sensitive": true, "after_sensitive": true`))
	objects := file(t, deployment("plain", tolerates("hush.a")), deployment("key", selects("hush.a: v"), toleratesAll), deployment("big", asks("cpu: 3"), toleratesAll),
		deployment("family", selects("cloud.google.com/machine-family: c3d"), toleratesAll), withVolume("db", zone, "hush1-b", toleratesAll))
	assert.NotRegexp(t, "hush|77[78]|c3d|t2a|arm64|Arm|94[01]m", everywhere("--plan", plan, objects))
	assert.Equal(t, map[string]string{"plain": "Stranded", "key": "Stranded", "big": "Stranded", "family": "Stranded"}, reviewOf(t, "--plan", plan, objects).outcomes())
}
