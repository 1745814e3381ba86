package terraform_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/source"
	st "github.com/placement/placement/cmd/placement/internal/source/sourcetest"
)

func created(kind, after, marks string) string {
	return fmt.Sprintf(`{"address": "%s.r", "mode": "managed", "type": %[1]q, "name": "r", "change": {"actions": ["create"], "after": {%s}%s}}`, kind, after, marks)
}

func read(t *testing.T, resources string) ([]string, error) {
	t.Helper()
	st.Files{"infra/plan.json": `{"format_version": "1.2", "planned_values": {}, "resource_changes": [` + resources + `]}`}.Write(t, ".")
	sink := &st.Sink{}
	err := source.Read(t.Context(), source.Options{Plan: "infra/plan.json"}, sink)
	return sink.Lines(), err
}

func TestReleases(t *testing.T) {
	st.Chart("infra/chart").Enter(t)
	const local, remote = `"name": "web", "chart": "./chart", `, `"name": "web", "namespace": "shop", "chart": "c", "repository": "https://example.com", `
	const unknown = " unknown(affinity,nodeSelector,tolerations)"
	for _, c := range []struct{ after, marks, tier, suffix string }{
		{`"values": ["tier: a", "tier: b"], "set": null`, "", "b", ""},
		{`"values": ["tier: a"], "set": [{"name": "tier", "value": "010", "type": "string"}]`, "", "010", ""},
		{`"set": [{"name": "tier", "value": "a,b", "type": "literal"}], "postrender": []`, "", "a,b", ""},
		{`"set": [{"name": "tier", "value": "[a, b]", "type": "literal"}]`, "", "[a b]", ""},
		{`"values": ["# first\n---\ntier: a\n---\ntier: b"]`, "", "a", ""},
		{`"set_wo_revision": 1`, "", "default", " unknown(tolerations)"},
		{`"reuse_values": true`, "", "default", " unknown(tolerations)"},
		{`"reuse_values": false, "set_wo_revision": null, "repository": "stable"`, "", "default", ""},
		{`"repository": "https://example.com"`, "", "default", ""},
		{`"set_list": [{"name": "tier", "value": ["a", "b"]}]`, "", "[a b]", ""},
		{`"set": [{"name": "tier"}]`, `, "after_unknown": {"set": [{"value": true}], "version": true, "metadata": true}`, "placement-unknown", ""},
		{`"values": ["tier: a", null]`, `, "after_unknown": {"values": [false, true]}`, "a", unknown},
		{`"values": ["tier: a"]`, `, "after_unknown": {"set": true}`, "a", unknown},
		{`"postrender": {"binary_path": "./run"}`, "", "default", unknown},
		{`"set_sensitive": [{"name": "tier", "value": "s3cr3t"}]`, `, "after_sensitive": {"set_sensitive": true}`, "s3cr3t", " secret(tier)"},
		{`"set_sensitive": [{"name": "password", "value": "s3cr3t"}]`, `, "after_sensitive": {"set_sensitive": [{"value": true}]}`, "default", ""},
		{`"values": ["tier: s3cr3t"]`, `, "after_sensitive": {"values": [true]}`, "s3cr3t", " secret(tier)"},
	} {
		got, err := read(t, created("helm_release", local+c.after, c.marks))
		require.NoError(t, err)
		assert.Equal(t, []string{"+Deployment default/web tier=" + c.tier + " helm_release.r" + c.suffix}, got, c.after)
	}

	got, err := read(t, created("helm_release", remote+`"values": ["nodeSelector: {a: b}", "nodeSelector: {tier: s3cr3t}"]`, `, "after_sensitive": {"values": [false, true]}`))
	require.NoError(t, err)
	assert.Equal(t, []string{"+helm_release shop/web tier=s3cr3t helm_release.r values: its chart is in another repository --pull secret(nodeSelector)"}, got)

	got, err = read(t, created("helm_release", `"name": "s3cr3t", "chart": "./s3cr3t"`, `, "after_sensitive": {"name": true, "chart": true}`))
	require.NoError(t, err)
	require.Len(t, got, 1)
	assert.NotContains(t, got[0], "s3cr3t")
}

func TestAPlanMayApplyFluxObjectsAndTheirValues(t *testing.T) {
	st.Chart("chart").Enter(t)
	got, err := read(t, created("kubernetes_config_map_v1", `"metadata": [{"name": "v", "namespace": "ops"}], "data": {"values.yaml": "tier: planned"}`, "")+","+
		created("kubernetes_manifest", `"manifest": {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "web", "namespace": "ops"},
			"spec": {"chart": {"spec": {"chart": "chart", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}}, "valuesFrom": [{"kind": "ConfigMap", "name": "v"}]}}`, ""))
	require.NoError(t, err)
	assert.Contains(t, got, "+Deployment ops/web tier=planned kubernetes_manifest.r")
}

func TestDisableWebhooksLeavesOutTheHooks(t *testing.T) {
	st.Chart("infra/chart").With(st.Files{
		"infra/chart/templates/hook.yaml": "{apiVersion: batch/v1, kind: Job, metadata: {name: hook, annotations: {helm.sh/hook: pre-install} } }",
	}).Enter(t)
	for disabled, want := range map[string]int{"false": 2, "true": 1} {
		got, err := read(t, created("helm_release", `"name": "web", "chart": "./chart", "disable_webhooks": `+disabled, ""))
		require.NoError(t, err)
		assert.Len(t, got, want)
	}
}
