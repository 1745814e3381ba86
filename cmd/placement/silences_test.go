package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "github.com/placement/placement/cmd/placement/internal/source/sourcetest"
)

func poolOfClass(class, key, values string) string {
	return fmt.Sprintf(`{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {template: {spec: {
		nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: %s}, requirements: [{key: %s, operator: In, values: [%s]}]}}}}`, class, key, values)
}

func classWith(alias, more string) string {
	return "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: c}, spec: {amiSelectorTerms: [{alias: " + alias + "@latest}], " + more + "}}"
}

// Each of these once passed, because less was known after the change than before it.
func TestLosingSightOfAnAmountIsNoPass(t *testing.T) {
	const family, rootDisk = "karpenter.k8s.aws/instance-family", "blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 100Gi}}]"
	m5, plain, raid := poolOfClass("c", family, "m5"), classWith("al2023", ""), classWith("al2023", "instanceStorePolicy: RAID0")
	disk := deployment("x", asks("ephemeral-storage: 50Gi"))
	for name, c := range map[string]struct {
		before, after []string
		want          string
	}{
		"Bottlerocket has a data volume": {[]string{m5, classWith("al2023", rootDisk), disk}, []string{m5, classWith("bottlerocket", rootDisk), disk}, "Stranded"},
		"a family with a metal size":     {[]string{poolOfClass("c", family, "m6id"), raid, disk}, []string{poolOfClass("c", family, "m6i"), raid, disk}, "Stranded"},
		"a disk that becomes unknown":    {[]string{m5, classWith("al2023", rootDisk), disk}, []string{m5, classWith("al2023", "instanceStorePolicy: '${POLICY}'"), disk}, "Unsure"},
		"a deleted class":                {[]string{m5, plain, deployment("x")}, []string{m5, deployment("x")}, "Stranded"},
		"a mistyped class":               {[]string{m5, plain, deployment("x")}, []string{poolOfClass("k", family, "m5"), plain, deployment("x")}, "Unsure"},
		"devices that are not counted": {
			[]string{poolOfClass("c", family, "inf2"), plain, deployment("x", asks("aws.amazon.com/neuron: 1"))},
			[]string{poolOfClass("c", family, "inf2"), plain, deployment("x", asks("aws.amazon.com/neuron: 80"))}, "Unsure",
		},
	} {
		assert.Equal(t, c.want, reviewOf(t, "--before", file(t, c.before...), "--after", file(t, c.after...)).outcomes()["x"], name)
	}
}

func TestAnImageWithoutADriverMayOfferNoGPU(t *testing.T) {
	const group = `{"cluster_name": "c", "node_group_name": "g", "instance_types": ["g5.xlarge"], "scaling_config": [{"max_size": 3}], "ami_type": "AL2023_x86_64_%s"}`
	for after, want := range map[string]string{"STANDARD": "Unsure", "NVIDIA": ""} {
		plan := planOf(t, resource("aws_eks_node_group.g", replace, fmt.Sprintf(`"before": `+group+`, "after": `+group, "NVIDIA", after)))
		assert.Equal(t, want, reviewOf(t, "--plan", plan, file(t, deployment("x", asks("nvidia.com/gpu: 1")))).outcomes()["x"])
	}
}

func TestAnAKSUpgrade(t *testing.T) {
	const pool = `{"name": "p", "kubernetes_cluster_id": "shop", "vm_size": "Standard_D2s_v5", "node_count": 3, "orchestrator_version": %q, "upgrade_settings": [{"drain_timeout_in_minutes": 77}]}`
	database := file(t, "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: x}, spec: {instances: 1}}")
	upgrade := func(version, marks string) string {
		return planOf(t, resource("azurerm_kubernetes_cluster_node_pool.p", "update", fmt.Sprintf(`"before": `+pool+`, "after": `+pool+marks, "1.34.2", version)))
	}
	assert.Empty(t, reviewOf(t, "--plan", upgrade("1.34", ""), database).Findings, "AKS keeps the patch")
	assert.Equal(t, "Blocked p", reviewOf(t, "--plan", upgrade("1.35", ""), database).outcomes()["x"])
	assert.Contains(t, command("", "review", "--plan", upgrade("1.35", ""), database).stdout, "77 minutes")
	secret := upgrade("1.35", `, "after_sensitive": {"upgrade_settings": [{"drain_timeout_in_minutes": true}]}`)
	assert.NotContains(t, command("", "review", "--plan", secret, database).stdout, "77 minutes")
}

func TestAVariableNamesOneClusterHoweverItIsSpelled(t *testing.T) {
	const config = "{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, metadata: {name: '%s'}, managedNodeGroups: [{name: %s}]}"
	assert.Equal(t, []string{"a", "b"}, names(poolsOf(t, file(t, fmt.Sprintf(config, "$NAME", "a"), fmt.Sprintf(config, "${NAME}", "b"))).After))
}

func TestWhatARepositoryLeavesOutIsSaid(t *testing.T) {
	const application = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {source: {path: chart, targetRevision: 1.x}}}"
	guarded := func(api, name string) string {
		return `{{- if .Capabilities.APIVersions.Has "` + api + `" }}` + "\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: " + name + "}\nspec: {template: {spec: {}}}\n{{- end }}\n"
	}
	st.Isolate(t)
	st.Files{
		"prod/app.yaml": application, "prod/pool.yaml": poolOfClass("c", "kubernetes.io/arch", "amd64"),
		"chart/Chart.yaml":       "{apiVersion: v2, name: c, version: 1.0.0}",
		"chart/templates/a.yaml": guarded("karpenter.sh/v1", "known"), "chart/templates/b.yaml": guarded("keda.sh/v1alpha1", "unknown"),
	}.Enter(t)
	st.Commit(t, ".")
	st.Files{"new/web.yaml": deployment("web")}.Write(t, ".")

	r := reviewOf(t, "--base", "HEAD", "prod", "new")
	assert.Equal(t, 2, r.Workloads, "a NodePool shows that its API is there")
	require.Len(t, r.Unread, 1)
	assert.Contains(t, r.Unread[0].Reason, "keda.sh/v1alpha1")
	assert.Contains(t, r.notChecked(), "the range of versions")
	assert.Contains(t, r.notChecked(), "new is not at the merge base")

	st.Git(t, ".", "mv", "chart", "moved")
	out := command("", "review", "--base", "HEAD", "prod", "new")
	assert.Equal(t, exitBadInput, out.code)
	assert.Contains(t, out.stderr, "Application a: its path chart is not in the repository")
}

func TestARemovedSubmoduleIsNamed(t *testing.T) {
	st.Files{"pools.yaml": "[{name: p}]", "web.yaml": deployment("web")}.Enter(t)
	st.Files{"lib/pools.yaml": "[{name: q}]"}.Write(t, ".")
	st.Commit(t, "lib")
	st.Commit(t, ".")
	assert.NotContains(t, reviewOf(t, "--base", "HEAD", ".").notChecked(), "submodule")
	require.NoError(t, os.RemoveAll("lib"))
	assert.Contains(t, reviewOf(t, "--base", "HEAD", ".").notChecked(), "the submodule lib")
}

func TestAPartialCloneNeedsOnlyTheFilesThatAreRead(t *testing.T) {
	for changed, want := range map[string]int{"prod/logo.png": 0, "other/web.yaml": 0, "prod/pools.yaml": exitBadInput, "base/web.yaml": exitBadInput} {
		t.Run(changed, func(t *testing.T) {
			files := st.Files{
				"prod/logo.png": "a", "prod/pools.yaml": "[{name: p}]", "prod/apps/kustomization.yaml": "resources: [../../base/web.yaml]",
				"base/web.yaml": deployment("web"), "other/web.yaml": deployment("other"),
			}
			files.Enter(t)
			st.Files{changed: files[changed] + "\n# edited"}.Write(t, ".")
			st.Commit(t, ".")
			st.Git(t, ".", "config", "uploadpack.allowFilter", "true")
			top, err := os.Getwd()
			require.NoError(t, err)
			t.Chdir(t.TempDir())
			t.Setenv("GIT_NO_LAZY_FETCH", "0") // the clone's own checkout fetches
			st.Git(t, ".", "clone", "--filter=blob:none", "file://"+top, ".")

			out := command("", "review", "--base", "HEAD~1", "prod")
			assert.Equal(t, want, out.code, out.stderr)
			assert.Equal(t, want != 0, strings.Contains(out.stderr, "the clone lacks "+changed), out.stderr)
		})
	}
}
