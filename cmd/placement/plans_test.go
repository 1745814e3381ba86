package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
)

func TestAPlanHasEachPoolOnce(t *testing.T) {
	for plan, want := range map[string][2]string{
		"gke-pools":                 {"arm data train web-ce8d", "arm data train web-ce8d"},
		"gke-renamed":               {"blue kept outside system", "green kept outside system"},
		"gke-emptied":               {"default-pool web", "default-pool sandbox win"},
		"gke-emptied-first":         {"", "default-pool web"},
		"eks-modules-first":         {"", "jobs web"},
		"eks-targeted":              {"spare web", "spare web"},
		"aks-pools-first-terraform": {"", "batch data system"},
	} {
		s := poolsOf(t, "--plan", recorded(plan), "--cluster", "shop")
		assert.Equal(t, want, [2]string{strings.Join(names(s.Before), " "), strings.Join(names(s.After), " ")}, plan)
	}
}

func TestSeveralClustersNeedAChoice(t *testing.T) {
	assert.Contains(t, command("", "pools", "--plan", recorded("eks-targeted")).stderr, "lab and shop; pick one with --cluster")
	assert.Contains(t, command("", "pools", "--plan", recorded("eks-targeted"), "--cluster", "x").stderr, `no cluster "x"`)
	assert.Empty(t, named(t, poolsOf(t, "--plan", recorded("eks-targeted"), "--cluster", "lab").After, "web").Taints)

	group := func(region string) string {
		return resource("aws_eks_node_group."+region, "create", `"after": {"cluster_name": "prod", "region": "`+region+`", "node_group_name": "`+region+`"}`)
	}
	twoRegions := planOf(t, group("east"), group("west"), group("northwest"))
	assert.Contains(t, command("", "pools", "--plan", twoRegions).stderr, "east/prod, northwest/prod and west/prod")
	assert.Equal(t, []string{"northwest"}, names(poolsOf(t, "--plan", twoRegions, "--cluster", "northwest/prod").After))
}

func TestAPoolKeepsItsIdentityByName(t *testing.T) {
	const group = `{"cluster_name": "shop", "node_group_name": "web", "scaling_config": [{"max_size": 2}]}`
	s := poolsOf(t, "--plan", planOf(t, resource("aws_eks_node_group.b", "create", `"after": `+group), resource("aws_eks_node_group.a", "delete", `"before": `+group)))
	assert.Equal(t, []string{"web"}, names(append(s.Before, s.After...)))
	assert.True(t, s.After[0].Replaced)

	s = poolsOf(t, "--plan", planOf(t, resource("aws_eks_node_group.a", "forget", `"before": `+group), resource("aws_eks_node_group.b", "no-op", `"before": `+group+`, "after": `+group)))
	assert.Len(t, s.After, 1, "it is forgotten at one address and imported at another")
}

func TestAGKEPoolMayMoveOutOfItsCluster(t *testing.T) {
	plan := edited(t, "gke-renamed", "google_container_node_pool.green", func(c map[string]any) { at(c, "after")["name"] = "system" })
	s := poolsOf(t, "--plan", plan)
	assert.Equal(t, "system", named(t, s.Before, "system").Labels["role"])
	assert.Equal(t, "web", named(t, s.After, "system").Labels["role"])
}

func TestWhichUpdatesReplaceNodes(t *testing.T) {
	for plan, want := range map[string]map[string]bool{
		"gke-pools":   {"arm": true, "data": false, "train": true},
		"aks-pools":   {"system": true, "data": true, "batch": true, "win": false},
		"eks-groups":  {"batch": false, "edge": true, "gpu": false},
		"eks-unknown": {"a": false, "c": true},
	} {
		after := poolsOf(t, "--plan", recorded(plan)).After
		for name, replaced := range want {
			assert.Equal(t, replaced, named(t, after, name).Replaced, plan+" "+name)
		}
	}
}

func TestAnUnsetSettingIsTheDefaultOnlyIfItWasBefore(t *testing.T) {
	const address, key = `aws_eks_node_group.this["edge"]`, "eks.amazonaws.com/capacityType"
	assert.Equal(t, "ON_DEMAND", named(t, poolsOf(t, "--plan", recorded("eks-groups")).After, "edge").Labels[key])

	wasSpot := edited(t, "eks-groups", address, func(c map[string]any) { at(c, "before")["capacity_type"] = "SPOT" })
	assert.Contains(t, named(t, poolsOf(t, "--plan", wasSpot).After, "edge").UnknownLabels, key)
	assert.Contains(t, reviewOf(t, "--plan", wasSpot, file(t, deployment("x"))).notChecked(), "Pool edge: capacity_type will be known only after the apply")
}

func TestLaunchTemplates(t *testing.T) {
	group := func(template string) string {
		return resource("aws_eks_node_group.g", "create", `"after": {"node_group_name": "g", "launch_template": [`+template+`]}, "after_unknown": {"ami_type": true, "instance_types": true}`)
	}
	template := func(userData string) string {
		const fields = `{"id": "lt-1", "latest_version": 3, "instance_type": "m7g.large", "user_data": %q}`
		return resource("aws_launch_template.t", "no-op", fmt.Sprintf(`"before": `+fields+`, "after": `+fields, userData, userData))
	}
	for name, c := range map[string]struct {
		changes []string
		unknown bool
		arch    string
	}{
		"empty user data":  {[]string{group(`{"id": "lt-1", "version": "3"}`), template("")}, false, "arm64"},
		"a blank line":     {[]string{group(`{"id": "lt-1", "version": "3"}`), template("Cg==")}, false, "arm64"},
		"the latest":       {[]string{group(`{"id": "lt-1", "version": "$Latest"}`), template("")}, false, "arm64"},
		"user data":        {[]string{group(`{"id": "lt-1", "version": "3"}`), template("eA==")}, true, "arm64"},
		"an older version": {[]string{group(`{"id": "lt-1", "version": "2"}`), template("")}, true, ""},
		"outside the plan": {[]string{group(`{"id": "lt-2", "version": "3"}`), template("")}, true, ""},
	} {
		g := poolsOf(t, "--plan", planOf(t, c.changes...)).After[0]
		assert.Equal(t, c.unknown, g.UnknownTaints, name)
		assert.Equal(t, c.arch, g.Labels[arch], name)
	}
	assert.False(t, named(t, poolsOf(t, "--plan", recorded("eks-modules-first")).After, "web").UnknownTaints, "a new template is found beside its group")
}

func TestTheLatestVersionIsNewOnlyIfTheTemplateIs(t *testing.T) {
	const group = `{"node_group_name": "g", "launch_template": [{"id": "lt-1", "version": %q}]}`
	for latest, want := range map[string]bool{"3": false, "4": true} {
		plan := planOf(t, resource("aws_eks_node_group.g", "update", fmt.Sprintf(`"before": `+group+`, "after": `+group, "3", "$Latest")),
			resource("aws_launch_template.t", "update", `"before": {"id": "lt-1", "latest_version": 3}, "after": {"id": "lt-1", "latest_version": `+latest+`}`))
		assert.Equal(t, want, poolsOf(t, "--plan", plan).After[0].Replaced, latest)
	}
}

func TestTheSameUserDataAddsTheSame(t *testing.T) {
	const template = `"launch_template": [{"id": "lt-1", "version": "1"}]`
	ordinary, like := deployment("x"), web(t, replace, template, template+`, "node_group_name": "new"`)
	assert.Empty(t, reviewOf(t, "--plan", like, file(t, ordinary)).Findings)
	assert.Empty(t, reviewOf(t, "--plan", web(t, "update", template, template+`, "scaling_config": [{"max_size": 9}]`), file(t, ordinary)).Findings)

	for name, args := range map[string][]string{
		"a local volume": {like, file(t, withVolume("x", "kubernetes.io/hostname", "n1"))},
		"the old name":   {like, file(t, deployment("x", selects("eks.amazonaws.com/nodegroup: web")))},
		"a taint":        {web(t, replace, template, template+`, "taint": [{"key": "k", "effect": "NO_SCHEDULE"}]`), file(t, ordinary)},
		"a new version":  {web(t, "update", template, strings.Replace(template, `"1"`, `"2"`, 1)), file(t, ordinary)},
	} {
		assert.Regexp(t, "Stranded|Unsure", reviewOf(t, "--plan", args[0], args[1]).outcomes()["x"], name)
	}
}

func TestWhatGKEAdds(t *testing.T) {
	for config, want := range map[string]string{
		`"machine_type": "c4a-standard-4"`: "kubernetes.io/arch=arm64:NoSchedule",
		`"machine_type": "c4a-standard-4", "taint_config": [{"architecture_taint_behavior": "NONE"}]`: "",
		`"machine_type": "g2-standard-4"`:                       "nvidia.com/gpu=present:NoSchedule",
		`"machine_type": "ct5lp-hightpu-4t"`:                    "google.com/tpu=present:NoSchedule",
		`"guest_accelerator": [{"type": "", "count": 0}]`:       "",
		`"sandbox_config": [{"sandbox_type": "gvisor"}]`:        "sandbox.gke.io/runtime=gvisor:NoSchedule",
		`"image_type": "WINDOWS_LTSC_CONTAINERD", "spot": true`: "node.kubernetes.io/os=windows:NoSchedule",
	} {
		plan := edited(t, "gke-renamed", "google_container_node_pool.green", func(c map[string]any) {
			var settings any
			require.NoError(t, json.Unmarshal([]byte("[{"+config+"}]"), &settings))
			at(c, "after")["node_config"], at(c, "after_unknown")["node_config"] = settings, nil
		})
		assert.Equal(t, want, named(t, poolsOf(t, "--plan", plan).After, "green").Taints.String(), config)
	}
}

func TestGKETaintsGPUsOnlyBesideAPoolWithout(t *testing.T) {
	const gpus = `"after": {"name": "gpu", "cluster": "shop", "location": "us-east1-b", "node_count": 1, "node_config": [{"guest_accelerator": [{"type": "nvidia-l4", "count": 2}]}]}`
	cluster := resource("google_container_cluster.c", "create", `"after": {"name": "shop", "location": "us-east1-b", "remove_default_node_pool": true}, "after_unknown": {"node_pool": true}`)
	alone := poolsOf(t, "--plan", planOf(t, cluster, resource("google_container_node_pool.gpu", "create", gpus))).After
	require.Len(t, alone, 1)
	assert.Empty(t, alone[0].Taints)
	assert.Equal(t, "2", alone[0].Allocatable.Name("nvidia.com/gpu", "").String())
	assert.True(t, poolsOf(t, "--plan", planOf(t, resource("google_container_node_pool.gpu", "create", gpus))).After[0].UnknownTaints, "the cluster is not in the plan")
}

func TestEffectiveTaintsAreRightOnlyBeforeTheChange(t *testing.T) {
	plan := edited(t, "gke-pools", `google_container_node_pool.this["data"]`, func(c map[string]any) {
		declared, byHand := map[string]any{"key": "old", "effect": "NO_SCHEDULE"}, map[string]any{"key": "ops", "effect": "NO_SCHEDULE"}
		at(c, "before", "node_config")["taint"] = []any{declared}
		at(c, "before", "node_config")["effective_taints"] = []any{declared, byHand}
		at(c, "after", "node_config")["effective_taints"] = []any{declared, byHand}
	})
	s := poolsOf(t, "--plan", plan)
	assert.Equal(t, "old=:NoSchedule,ops=:NoSchedule", named(t, s.Before, "data").Taints.String())
	assert.Equal(t, "ops=:NoSchedule", named(t, s.After, "data").Taints.String())
}

func TestGKESizes(t *testing.T) {
	plan := edited(t, "gke-pools", `google_container_node_pool.this["arm"]`, func(c map[string]any) {
		at(c, "after")["autoscaling"] = []any{map[string]any{"max_node_count": 0, "total_max_node_count": 5}}
	})
	s := poolsOf(t, "--plan", plan)
	assert.Equal(t, 3, named(t, s.Before, "arm").MaxNodes, "for each zone")
	assert.Equal(t, 5, named(t, s.After, "arm").MaxNodes)
	assert.Contains(t, named(t, s.After, "arm").Requirements.String(), zone+" in (europe-west1-b,europe-west1-c)")
}

func TestWhatThePlatformRefusesIsAProblem(t *testing.T) {
	r := reviewOf(t, "--plan", recorded("aks-pools"), "--fail-on", "none", file(t, deployment("x")))
	assert.Equal(t, exitBreaks, r.code)
	require.Len(t, r.Problems, 2)
	assert.Contains(t, r.Problems[0], "kubernetes.azure.com/tier")
	assert.Contains(t, r.Problems[1], "dedicated=big data")
	bad := named(t, poolsOf(t, "--plan", recorded("aks-pools")).After, "bad")
	assert.Empty(t, bad.Taints)
	assert.NotContains(t, bad.Labels, "kubernetes.azure.com/tier")
}

func TestATaintWithAnUnknownValueStillKeepsPodsOut(t *testing.T) {
	plan := edited(t, "eks-targeted", `aws_eks_node_group.this["shop/web"]`, func(c map[string]any) {
		at(c, "after_unknown")["taint"] = []any{map[string]any{"value": true}}
	})
	plain := deployment("plain", selects("group: web"))
	r := reviewOf(t, "--plan", plan, "--cluster", "shop", file(t, plain))
	require.Equal(t, map[string]string{"plain": "Stranded"}, r.outcomes())
	assert.Equal(t, placement.Tolerations{{Key: "closed", Operator: placement.OpExists, Effect: placement.NoSchedule}}, r.Findings[0].Tolerations)

	r = reviewOf(t, "--plan", plan, "--cluster", "shop", file(t, deployment("one-value", selects("group: web"), "tolerations: [{key: closed, value: x}]")))
	assert.Equal(t, map[string]string{"one-value": "Unsure"}, r.outcomes())
}

// everywhere returns all that the command can print about some inputs.
func everywhere(args ...string) string {
	all := command("", append([]string{"pools"}, args...)...).stdout
	for _, format := range formats {
		out := command("", append([]string{"review", "-v", "-o", format}, args...)...)
		all += out.stdout + out.stderr
	}
	return randomDigits.ReplaceAllString(all, "/")
}

// Those in the name of a temporary folder could be taken for a leaked number.
var randomDigits = regexp.MustCompile(`\d+/\d{3}/`)

func TestSensitiveValuesAreUsedAndNeverPrinted(t *testing.T) {
	group := func(value string) string {
		return fmt.Sprintf(`{"node_group_name": "g", "instance_types": ["%s.large"], "labels": {"tenant": %[1]q, "bad": "hush %[1]s"}, "taint": [{"key": "t", "value": %[1]q, "effect": "NO_SCHEDULE"}]}`, value)
	}
	const marks = `{"labels": {"tenant": true, "bad": true}, "taint": [{"value": true}], "instance_types": true}`
	plan := planOf(t, resource("aws_eks_node_group.g", "update", `"before": `+group("hush1")+`, "after": `+group("hush2")+`, "before_sensitive": `+marks+`, "after_sensitive": `+marks))
	objects := file(t,
		deployment("label", selects("tenant: hush1"), toleratesAll), deployment("taint", selects("eks.amazonaws.com/nodegroup: g"), "tolerations: [{key: t, value: hush1}]"),
		deployment("unplaced", requires("tenant", "In", "hush3", "hush4")), deployment("type", selects("beta.kubernetes.io/instance-type: hush1.large"), toleratesAll),
		node("n", "tenant: hush5", ""))
	all := everywhere("--plan", plan, objects)
	assert.NotContains(t, all, "hush")
	assert.Contains(t, all, "(sensitive)")
	assert.Contains(t, all, "{key: t, operator: Exists, effect: NoSchedule}")
	assert.Equal(t, "Stranded", reviewOf(t, "--plan", plan, objects).outcomes()["label"])
	assert.NotContains(t, everywhere("--plan", recorded("eks-unknown"), file(t, deployment("x", selects("tenant: hush-old"), toleratesAll))), "hush")
}

func TestNodePoolsInAPlan(t *testing.T) {
	was, now := nodePool("gpu", ""), nodePool("gpu", "taints: [{key: team, value: hush, effect: NoSchedule}]")
	kubectl := func(after, rest string) string {
		return planOf(t, resource("kubectl_manifest.p", "update", fmt.Sprintf(`"before": {"yaml_body": %q}, "after": {%s}, "after_sensitive": {"yaml_body": true}%s`, was, after, rest)))
	}
	workloads := file(t, deployment("x"))

	plan := kubectl(fmt.Sprintf(`"yaml_body": %q`, now), "")
	assert.Equal(t, "Stranded", reviewOf(t, "--plan", plan, workloads).outcomes()["x"])
	assert.Contains(t, everywhere("--plan", plan, workloads), "team=hush")
	assert.NotContains(t, everywhere("--plan", kubectl(fmt.Sprintf(`"yaml_body": %q, "sensitive_fields": ["spec.template.spec.taints"]`, now), ""), workloads), "hush")
	assert.Equal(t, "Unsure", reviewOf(t, "--plan", kubectl("", `, "after_unknown": {"yaml_body": true}`), workloads).outcomes()["x"])

	const manifest = `{"manifest": {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "p"}, "spec": {"template": {"metadata": {"labels": {"a": "b"}},
		"spec": {"requirements": [{"key": "kubernetes.io/arch", "operator": "In", "values": [null]}]}}}}}`
	const unknown = `{"object": true, "manifest": {"spec": {"template": {"metadata": {"labels": {"late": true}}, "spec": {"requirements": [{"values": [true]}]}}}}}`
	g := poolsOf(t, "--plan", planOf(t, resource("kubernetes_manifest.p", "create", `"after": `+manifest+`, "after_unknown": `+unknown))).After[0]
	assert.Equal(t, "b", g.Labels["a"])
	assert.Equal(t, []string{arch, "late"}, g.UnknownLabels)
}

func TestARecordedKubernetesManifest(t *testing.T) {
	workloads := file(t, deployment("plain"), deployment("tolerant", toleratesAll),
		deployment("arm", selects(arch+": arm64"), toleratesAll), deployment("build", selects("build: one"), toleratesAll))
	assert.Equal(t, map[string]string{"plain": "Stranded", "arm": "Stranded", "build": "Unsure"}, reviewOf(t, "--plan", recorded("karpenter"), workloads).outcomes())
	assert.NotContains(t, everywhere("--plan", recorded("karpenter"), workloads), "hush")
}

func TestResourcesThatAreNotReadAreNamed(t *testing.T) {
	var changes []string
	addresses := []string{"aws_eks_fargate_profile.a", "digitalocean_kubernetes_node_pool.a", "castai_node_template.a", "kops_instance_group.a"}
	for _, address := range append(addresses, "aws_s3_bucket.a") {
		changes = append(changes, resource(address, "delete", `"before": {}`))
	}
	notChecked := reviewOf(t, "--plan", planOf(t, changes...), file(t, deployment("x"), nodePool("p", ""))).notChecked()
	for _, address := range addresses {
		assert.Contains(t, notChecked, address)
	}
	assert.NotContains(t, notChecked, "bucket")
}
