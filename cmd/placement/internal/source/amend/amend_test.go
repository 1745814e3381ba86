package amend_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	st "github.com/placement/placement/cmd/placement/internal/source/sourcetest"
)

func objects(t *testing.T, texts ...string) (all []object.Object) {
	t.Helper()
	for _, text := range texts {
		data, err := object.ToJSON([]byte(text))
		require.NoError(t, err)
		found, err := object.FromJSON(data, object.Origin{})
		require.NoError(t, err)
		all = append(all, found...)
	}
	return all
}

func pod(name, spec string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}, spec: {containers: [], " + spec + "}}"
}

func TestNamespace(t *testing.T) {
	given := objects(t, pod("a", ""), pod("b, namespace: own", ""), "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: c, namespace: own}}")
	got := amend.Namespace(given, "shop")
	assert.Equal(t, []string{"Pod shop/a", "Pod own/b", "NodePool c"}, st.Lines(got))
	assert.Contains(t, string(got[0].JSON), `"namespace":"shop"`)
	assert.NotContains(t, string(got[2].JSON), "own")
	assert.Equal(t, "Pod a", given[0].String())
}

func TestDoubt(t *testing.T) {
	given := objects(t, pod("a", ""), pod("b", "tolerations: [{key: a}]"))
	assert.Equal(t, []string{"Pod a unknown(tolerations)", "Pod b"}, st.Lines(amend.MayTolerate.Apply(given)))
	assert.Equal(t, "Pod b unknown(affinity,nodeSelector,tolerations)", st.Lines(amend.MayOverride.Apply(given))[1])
}

func TestWhatDiffersWithoutTheSecretsIsSecret(t *testing.T) {
	with := objects(t, pod("value", "nodeSelector: {a: s, b: c}"), pod("key", "nodeSelector: {s: a, b: c}"), pod("s", ""),
		pod("entry", "tolerations: [{key: a}, {key: s}]"), "{apiVersion: v1, kind: Service, metadata: {name: s}}")
	without := objects(t, pod("other", ""), pod("entry", "tolerations: [{key: a}]"), pod("key", "nodeSelector: {b: c}"), pod("value", "nodeSelector: {a: x, b: c}"))
	assert.Equal(t, []string{"Pod value secret(a)", "Pod key secret(nodeSelector)", "Pod s secret(name)", "Pod entry secret(1)", "Service s secret(all)"},
		st.Lines(amend.MarkSecrets(with, without)))
}

func TestDisguiseLeavesNoSecret(t *testing.T) {
	o := objects(t, pod("s3cr3t", "nodeSelector: {s3cr3t: a}, priority: 7, hostPID: true"))[0]
	for _, path := range [][]string{{"metadata", "name"}, {"spec", "nodeSelector"}, {"spec", "priority"}, {"spec", "hostPID"}} {
		o.Secret.Set(object.Marks{Whole: true}, path...)
	}
	disguised := amend.Disguise(o)
	assert.NotRegexp(t, "s3cr3t|7|true", disguised.String()+string(disguised.JSON))
}
