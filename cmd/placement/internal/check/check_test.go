package check_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/snapshot"
	"github.com/placement/placement/impact"
)

// A given is an object on some sides, with the dotted paths of its secret parts.
type given struct {
	sides   object.Sides
	text    string
	secrets []string
}

func run(t *testing.T, o check.Options, objects ...given) (*check.Result, error) {
	t.Helper()
	var b snapshot.Builder
	for _, g := range objects {
		require.NoError(t, object.Read("f.yaml", strings.NewReader(g.text), func(o object.Object) error {
			o.Input, o.Sides = object.FromArgument, g.sides
			for _, path := range g.secrets {
				o.Secret.Set(object.Marks{Whole: true}, strings.Split(path, ".")...)
			}
			return b.Object(o)
		}))
	}
	p, err := b.Pair()
	require.NoError(t, err)
	return check.Run(p, o)
}

// printed returns all that a report could show of a result.
func printed(t *testing.T, r *check.Result) string {
	t.Helper()
	text, err := json.Marshal(r)
	require.NoError(t, err)
	for _, f := range r.Findings {
		text = append(text, f.Subject...)
		for _, s := range f.Sentences {
			text = append(text, s.String()...)
		}
	}
	return string(text)
}

func workload(name, spec string) string {
	return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name + "}, spec: {template: {spec: {" + spec + "}}}}"
}

func nodePool(spec string) string {
	return "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: c}, " + spec + "}}}}"
}

func TestNoSecretIsPrinted(t *testing.T) {
	plain, web := given{object.Before, nodePool(""), nil}, given{object.Both, workload("web", ""), nil}
	zone := func(name string) string {
		return nodePool("requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [" + name + "]}]")
	}
	for name, c := range map[string]struct {
		secret string
		marked given
		others []given
	}{
		"a taint's value": {"s3cr3t", given{object.After, nodePool("taints: [{key: k, value: s3cr3t, effect: NoSchedule}]"), []string{"spec.template.spec.taints.0.value"}}, []given{plain, web}},
		"a taint's key":   {"s3cr3t", given{object.After, nodePool("taints: [{key: s3cr3t, effect: NoSchedule}]"), []string{"spec.template.spec.taints"}}, []given{plain, web}},
		"a zone": {"s3cr3t", given{object.Before, zone("s3cr3t"), []string{"spec.template.spec.requirements.0.values"}},
			[]given{{object.After, zone("b"), nil}, {object.Both, workload("web", "nodeSelector: {topology.kubernetes.io/zone: s3cr3t}"), nil}}},
		"a selector": {"s3cr3t", given{object.After, workload("web", "nodeSelector: {karpenter.sh/nodepool: s3cr3t}"), []string{"spec.template.spec.nodeSelector"}},
			[]given{{object.Both, nodePool(""), nil}, {object.Before, workload("web", ""), nil}}},
		"a request": {"7777", given{object.After, workload("web", "containers: [{resources: {requests: {cpu: 7777}}}]"), []string{"spec.template.spec.containers.0.resources"}},
			[]given{{object.Both, nodePool(""), nil}, {object.Before, workload("web", ""), nil}}},
		"a workload's name": {"s3cr3t", given{object.Both, workload("s3cr3t", ""), []string{"metadata.name"}}, []given{plain}},
	} {
		r, err := run(t, check.Options{}, append(c.others, c.marked)...)
		require.NoError(t, err, name)
		require.NotEmpty(t, r.Findings, name)
		assert.Equal(t, impact.Stranded, r.Findings[0].Outcome, name)
		assert.NotContains(t, printed(t, r), c.secret, name)

		c.marked.secrets = nil
		r, err = run(t, check.Options{}, append(c.others, c.marked)...)
		require.NoError(t, err, name)
		assert.Contains(t, printed(t, r), c.secret, name)
	}
}

func TestAloneEveryWorkloadIsNew(t *testing.T) {
	objects := []given{{object.Both, nodePool("taints: [{key: k, effect: NoSchedule}]"), nil}, {object.Both, workload("web", ""), nil}}
	for alone, want := range map[bool]impact.Outcome{true: impact.Stranded, false: impact.Unplaced} {
		r, err := run(t, check.Options{Alone: alone, Gate: check.Gate{Outcomes: []impact.Outcome{impact.Stranded}}}, objects...)
		require.NoError(t, err)
		assert.Equal(t, want, r.Findings[0].Outcome)
		assert.Equal(t, alone, r.Fails())
	}
}

func TestWithNothingToJudgeThereIsNoVerdict(t *testing.T) {
	_, err := run(t, check.Options{}, given{object.Both, nodePool(""), nil})
	require.ErrorContains(t, err, "no workloads were found")
	_, err = run(t, check.Options{}, given{object.Both, workload("web", ""), nil})
	require.ErrorContains(t, err, "no node pools were found")

	_, err = check.Run(&snapshot.Pair{Unread: []object.Unread{{Kind: "HelmRelease", Name: "cache", Source: "a.yaml", Reason: "its chart is elsewhere", Remedy: "--pull"}}}, check.Options{})
	require.ErrorContains(t, err, "HelmRelease cache in a.yaml: its chart is elsewhere (--pull would read it)")
}
