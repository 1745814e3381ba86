package format_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/snapshot"
	"github.com/placement/placement/cmd/placement/internal/source/plan"
	"github.com/placement/placement/impact"
)

func TestTheKubernetesProvidersWorkloadsAreRead(t *testing.T) {
	f, err := os.Open("testdata/workloads.json")
	require.NoError(t, err)
	defer func() { _ = f.Close() }()
	var b snapshot.Builder
	require.NoError(t, plan.Read("plan.json", f, &b))
	p, err := b.Pair()
	require.NoError(t, err)

	assert.ElementsMatch(t, []string{"x4 tier=web kubernetes.io/arch in (amd64) 500m/1Gi", "x1 tier=s3cr3t"}, summaries(p.Before))
	assert.ElementsMatch(t, []string{"x4 tier=wbe kubernetes.io/arch in (amd64) 500m/1Gi", "x1 tier=s3cr3t", "x1 selector?", "x1"}, summaries(p.After))
	assert.Equal(t, 3, p.Edited)
	for _, w := range p.After {
		assert.Equal(t, w.Kind == "CronJob", p.TraitsOf(w).Secret.Spec, w.Kind)
	}

	// The anti-affinity and the budget came through too.
	pool := impact.Pool{Name: "p", MaxNodes: 4, Complete: true, Labels: map[string]string{"tier": "web", "kubernetes.io/arch": "amd64", "topology.kubernetes.io/zone": "a"}}
	smaller, replaced := pool, pool
	smaller.MaxNodes, replaced.Replaced = 3, true
	for want, after := range map[impact.Outcome]impact.Pool{impact.Stranded: smaller, impact.Blocked: replaced} {
		findings, err := impact.Review(p.Before, []impact.Pool{pool}, []impact.Pool{after})
		require.NoError(t, err)
		assert.Equal(t, want, findings[0].Outcome)
	}
}
