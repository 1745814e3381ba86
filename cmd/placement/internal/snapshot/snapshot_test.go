package snapshot_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/snapshot"
	"github.com/placement/placement/impact"
)

// A given is a file of one input.
type given struct {
	input object.Input
	sides object.Sides
	text  string
}

func giving(input object.Input, sides object.Sides) func(...string) given {
	return func(documents ...string) given { return given{input, sides, strings.Join(documents, "\n---\n")} }
}

var (
	inCluster, inArgument   = giving(object.FromLive, object.Both), giving(object.FromArgument, object.Both)
	atBase, inTree          = giving(object.FromArgument, object.Before), giving(object.FromArgument, object.After)
	inBefore, inAfter       = giving(object.FromChange, object.Before), giving(object.FromChange, object.After)
	beforePlan, afterPlan   = giving(object.FromPlan, object.Before), giving(object.FromPlan, object.After)
	ownedByWeb, ownedByProm = ownedBy("apps/v1", "ReplicaSet", "web-5d"), ownedBy("monitoring.coreos.com/v1", "Prometheus", "main")
)

func ownedBy(apiVersion, kind, name string) string {
	return fmt.Sprintf("uid: x, ownerReferences: [{apiVersion: %s, kind: %s, name: %s, controller: true}]", apiVersion, kind, name)
}

func web(tier string, metadata ...string) string {
	return fmt.Sprintf("{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, %s}, spec: {template: {spec: {nodeSelector: {tier: %s}}}}}", strings.Join(metadata, ""), tier)
}

func pairOf(t *testing.T, b *snapshot.Builder, files ...given) (*snapshot.Pair, error) {
	t.Helper()
	for i, f := range files {
		require.NoError(t, object.Read(fmt.Sprint("f", i), strings.NewReader(f.text), func(o object.Object) error {
			o.Input, o.Sides = f.input, f.sides
			return b.Object(o)
		}))
	}
	return b.Pair()
}

func tiers(workloads []impact.Workload) string {
	var texts []string
	for _, w := range workloads {
		texts = append(texts, w.Pod.NodeSelector["tier"])
	}
	return strings.Join(texts, ",")
}

func TestWhichCopyOfAWorkloadCounts(t *testing.T) {
	pod := "{apiVersion: v1, kind: Pod, metadata: {name: web-5d-a, labels: {pod-template-hash: 5d}, " + ownedByWeb + "}, spec: {nodeSelector: {tier: live}}}"
	live := inCluster(web("live", "uid: u"), pod)
	prometheus := func(tier string) string {
		return "{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: main}, spec: {nodeSelector: {tier: " + tier + "}}}"
	}
	operated := inCluster("{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: p, " + ownedByProm + "}, spec: {template: {spec: {nodeSelector: {tier: live}}}}}")
	for name, c := range map[string]struct {
		files []given
		want  string
	}{
		"a file takes the place of a server's object":  {[]given{inArgument(web("a")), live}, "a -> a"},
		"a saved list takes the place of a live one":   {[]given{inArgument(web("saved", "uid: u")), live}, "saved -> saved"},
		"a saved list counts on both sides":            {[]given{inTree(web("saved", "uid: u"))}, "saved -> saved"},
		"namesakes are both reviewed":                  {[]given{inArgument(web("a")), inArgument(web("b"))}, "a,b -> a,b"},
		"identical copies count once":                  {[]given{inArgument(web("a")), inArgument(web("a"))}, "a -> a"},
		"the merge base is the side before":            {[]given{atBase(web("a")), inTree(web("b")), live}, "a -> b"},
		"a new file edits the live object":             {[]given{inTree(web("b")), live}, "live -> b"},
		"a deleted file deletes the live pods too":     {[]given{atBase(web("a")), live}, "a -> "},
		"so does a plan":                               {[]given{beforePlan(web("a")), inArgument(web("b")), live}, "a -> "},
		"a plan replaces an argument's object":         {[]given{afterPlan(web("b")), inArgument(web("a"))}, "a -> b"},
		"what is only in --before is deleted":          {[]given{inBefore(web("a")), inArgument(web("a"))}, "a -> "},
		"an argument that equals --after is no before": {[]given{inAfter(web("b")), inArgument(web("b")), live}, "live -> b"},
		"an operator's pods take its place":            {[]given{inArgument(prometheus("a")), operated}, "live -> live"},
		"unless it is edited":                          {[]given{atBase(prometheus("a")), inTree(prometheus("b")), operated}, "a -> b"},
	} {
		p, err := pairOf(t, &snapshot.Builder{}, c.files...)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, tiers(p.Before)+" -> "+tiers(p.After), name)
	}
}

func TestAnEditThatDoesNotBearOnSchedulingIsNone(t *testing.T) {
	p, err := pairOf(t, &snapshot.Builder{}, atBase(web("a")), inTree(web("a", "annotations: {new: one}")))
	require.NoError(t, err)
	assert.Zero(t, p.Edited)
	assert.Same(t, &p.Before[0], &p.After[0])
	assert.Equal(t, "f1", p.Before[0].Origin.File)

	p, err = pairOf(t, &snapshot.Builder{}, atBase(web("a")), inTree(web("b")))
	require.NoError(t, err)
	assert.Equal(t, 1, p.Edited)
}

func TestAFaultIsAnErrorUnlessTheMergeBaseHadIt(t *testing.T) {
	_, err := pairOf(t, &snapshot.Builder{Base: true}, atBase(web("a")), inTree(web("bad!")))
	require.ErrorContains(t, err, "f1:1: Deployment web: spec.template.spec.nodeSelector")
	_, err = pairOf(t, &snapshot.Builder{}, inArgument(web("bad!")))
	require.Error(t, err)

	p, err := pairOf(t, &snapshot.Builder{Base: true}, atBase(web("bad!")), inTree(web("a")))
	require.NoError(t, err)
	assert.Equal(t, " -> a", tiers(p.Before)+" -> "+tiers(p.After))
	assert.Empty(t, p.Unread)

	p, err = pairOf(t, &snapshot.Builder{Base: true}, atBase(web("bad!")), inTree(web("bad!")))
	require.NoError(t, err)
	require.Len(t, p.Unread, 1)
	assert.Equal(t, "web", p.Unread[0].Name)
}

func TestWhatGivesNoPodsIsNamed(t *testing.T) {
	p, err := pairOf(t, &snapshot.Builder{}, inArgument(
		"{apiVersion: example.com/v1, kind: Database, metadata: {name: a}, spec: {}}",
		"{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {}}",
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: idle}, spec: {replicas: 0, template: {spec: {}}}}"))
	require.NoError(t, err)
	notes := strings.Join(p.NotChecked, "\n")
	assert.Contains(t, notes, "Database")
	assert.Contains(t, notes, "no replicas: Deployment idle")
	assert.NotContains(t, notes, "Ingress")
}
