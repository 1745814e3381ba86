package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "github.com/placement/placement/cmd/placement/internal/source/sourcetest"
)

func TestAnotherPlaceholderMayBeAnotherValue(t *testing.T) {
	pools := file(t, "[{name: web, labels: {tier: web}, allocatable: {cpu: 4}}, {name: gpu, labels: {tier: gpu}, taints: [{key: gpu, effect: NoSchedule}]}]")
	for want, manifests := range map[string][]string{
		"Unsure": {
			deployment("x", selects("tier: '${VAR}'")),
			deployment("x", selects("'${VAR}': web")),
			deployment("x", requires("tier", "In", "VAR", "'${OTHER}'")),
			deployment("x", selects("tier: gpu"), tolerates("'${VAR}'")),
			deployment("x", asks("cpu: '${VAR}'")),
		},
		"Unsure web": {daemonSet("x", selects("tier: '${VAR}'"))},
		"": {
			deployment("x", selects("tier: '${OTHER}'"), "containers: [{name: c, image: '${VAR}'}]"),
			deployment("x", selects("tier: web"), tolerates("'${VAR}'")),
		},
	} {
		for _, m := range manifests {
			outcome := func(after string) string {
				return reviewOf(t, "--before", file(t, m), "--after", file(t, after), pools).outcomes()["x"]
			}
			assert.Equal(t, want, outcome(strings.ReplaceAll(m, "VAR", "NEW")), m)
			assert.Empty(t, outcome(m), m)
		}
	}
}

func TestAMoveWithinTheSameSubnetsKeepsEveryZone(t *testing.T) {
	const zone, claim = "topology.kubernetes.io/zone", "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"
	workloads := file(t, deployment("claims", claim),
		workload("Deployment", "spreads", 3, "topologySpreadConstraints: [{maxSkew: 1, topologyKey: "+zone+", whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: spreads}}}]"))
	doubts := map[string]string{"claims": "Unsure", "spreads": "Unsure"}

	old, class := poolOfClass("c", "kubernetes.io/arch", "amd64"), classWith("al2023", "subnetSelectorTerms: [{tags: {net: a}}]")
	renamed := strings.Replace(old, "name: p", "name: q", 1)
	after := func(documents ...string) map[string]string {
		return reviewOf(t, "--before", file(t, old, class), "--after", file(t, documents...), workloads).outcomes()
	}
	assert.Empty(t, after(renamed, class))
	assert.Equal(t, doubts, after(renamed, strings.Replace(class, "net: a", "net: b", 1)))
	for _, narrower := range []string{zone + ", operator: NotIn", "topology.k8s.aws/zone-id, operator: In"} {
		assert.Equal(t, doubts, after(strings.Replace(renamed, "requirements: [", "requirements: [{key: "+narrower+", values: [a]}, ", 1), class), narrower)
	}

	const group = `{"cluster_name": "c", "node_group_name": %q, "instance_types": ["m5.large"], "scaling_config": [{"max_size": %d}], "subnet_ids": [%s]}`
	moved := func(size int, subnets string) map[string]string {
		return reviewOf(t, workloads, "--plan", planOf(t,
			resource("aws_eks_node_group.old", "delete", `"before": `+fmt.Sprintf(group, "old", 3, `"a", "b"`)),
			resource("aws_eks_node_group.new", "create", `"after": `+fmt.Sprintf(group, "new", size, subnets)))).outcomes()
	}
	assert.Empty(t, moved(3, `"b", "a"`))
	assert.Equal(t, doubts, moved(3, `"a"`))
	assert.Equal(t, doubts, moved(1, `"a", "b"`))
}

func TestWhatIsPinnedIsReadAtItsTagOrCommit(t *testing.T) {
	for tool, manifest := range map[string]string{
		"Argo CD": "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {source: {repoURL: '%s', path: app, targetRevision: '%s'}}}",
		"Flux": "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: a}, spec: {url: '%s', ref: {tag: '%s'}}}\n---\n" +
			"{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a}, spec: {path: app, sourceRef: {kind: GitRepository, name: a}}}",
	} {
		t.Run(tool, func(t *testing.T) {
			pin := func(revision string) st.Files {
				return st.Files{"prod.yaml": fmt.Sprintf(manifest, st.Remote, revision)}
			}
			tier := func(name string) st.Files { return st.Files{"app/x.yaml": st.Deployment("x", name)} }
			pools := func(tiers ...string) st.Files {
				var list string
				for _, name := range tiers {
					list += fmt.Sprintf("- {name: %s, labels: {tier: %[1]s}}\n", name)
				}
				return st.Files{"pools.yaml": list}
			}
			pin("v1.0.0").With(tier("old")).With(pools("old", "new")).Enter(t)
			st.Git(t, ".", "tag", "v1.0.0")
			for tag, name := range map[string]string{"prod-42": "typo", "v2.0.0": "new"} {
				tier(name).Write(t, ".")
				st.Commit(t, ".")
				st.Git(t, ".", "tag", tag)
			}
			tier("new").Write(t, ".")
			st.Commit(t, ".")
			change := func(files st.Files) reviewed {
				st.Git(t, ".", "checkout", ".")
				files.Write(t, ".")
				return reviewOf(t, "--base", "HEAD", ".")
			}

			r := change(pools("new"))
			assert.Equal(t, "Stranded", r.outcomes()["x"], "the tag still selects the old pool")
			assert.Equal(t, 1, r.Workloads)
			assert.Contains(t, r.notChecked(), "changes since the tag or commit")

			r = change(pools("new").With(pin("2.0.0")))
			assert.Empty(t, r.Findings)
			assert.NotContains(t, r.notChecked(), "tag or commit")

			r = change(pin("prod-42"))
			assert.Equal(t, "Stranded", r.outcomes()["x"])
			assert.Equal(t, "prod.yaml", r.Findings[0].Source)

			assert.Empty(t, change(tier("typo")).Findings, "nothing deploys it yet")

			r = change(tier("typo").With(pin("v3.0.0")))
			assert.Equal(t, "Stranded", r.outcomes()["x"], "the tag may be made from this change")
			require.Len(t, r.Unread, 1)
			assert.Contains(t, r.Unread[0].Reason, "lacks its revision v3.0.0")
		})
	}
}

func TestAReportNamesOnlyWhatWasEdited(t *testing.T) {
	text := func(before, after, rest string) string {
		return command("", "review", "--before", file(t, before), "--after", file(t, after), file(t, rest)).stdout
	}
	of := func(class string) string { return deployment("x", selects("cloud.google.com/compute-class: "+class)) }
	assert.Contains(t, text(of("c"), of("typo"), computeClass("priorities: [{machineFamily: n2}]")), "edits its nodeSelector:")
	assert.Contains(t, text("[{name: p, allocatable: {cpu: 8}}]", "[{name: p, allocatable: {cpu: 2}}]", deployment("x")), "~ allocatable cpu 8 -> 2")

	pool := withClass("AKSNodeClass", "")
	mistyped := text(pool, strings.Replace(pool, "name: default", "name: typo", 1), deployment("x", asks("ephemeral-storage: 50Gi")))
	assert.Contains(t, mistyped, "~ its node class is not among those given")
	assert.Contains(t, mistyped, "an unknown amount of ephemeral-storage")
}

func TestTheChosenClusterMustOutlastTheChange(t *testing.T) {
	to := func(cluster string) st.Files {
		return st.Files{"app.yaml": "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {source: {path: app}, destination: {name: " + cluster + "}}}"}
	}
	to("old").With(st.Files{"app/x.yaml": deployment("x"), "pools.yaml": "[{name: p}]"}).Enter(t)
	to("new").Write(t, ".")
	assert.Contains(t, command("", "review", "--base", "HEAD", "--cluster", "old", ".").stderr, "give --cluster with one of new")
}
