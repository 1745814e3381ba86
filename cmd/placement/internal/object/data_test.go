package object_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/placement/placement/cmd/placement/internal/object"
)

func TestPlaceholders(t *testing.T) {
	for _, text := range []string{
		"a-" + object.Placeholder, "${POOL}", "${POOL:=a}-b", "a\n${B}\n", "$POOL", "team-$NAME", "$(POOL)", "{{ .pool }}", "{{\n.pool }}", "${{ vars.A }}", "{% if a %}b{% endif %}",
		"<POOL>", "<your zone>a", "<path:kv/a#b>", "<%= pool %>", "#{pool}#", "%{pool}", "[[ .pool ]]", "((pool))", "__POOL__", "%POOL%", "@pool@", "ref+vault://a", "ENC[AES256_GCM,data:a]",
	} {
		assert.True(t, object.IsPlaceholder(text), text)
	}
	for _, text := range []string{"", "pool", "a__b__c", "25%", "1e+3", "a@sha256:0", "$1", "^[a-z]+$", "a < b > c", "#!/bin/sh\necho $HOME <in >out\n", `{"a":{"b":1}}`} {
		assert.False(t, object.IsPlaceholder(text), text)
	}
}

func TestDataMarksPlaceholdersBesideWhatIsUnknown(t *testing.T) {
	whole := object.Marks{Whole: true}
	o := object.Object{JSON: []byte(`{"a": ["x", "${B}"], "m": {"${K}": "v", "k": "v"}}`), Unknown: object.Marks{Parts: map[string]object.Marks{"u": whole}}}
	_, unknown, err := o.Data()
	require.NoError(t, err)
	assert.Equal(t, object.Marks{Parts: map[string]object.Marks{
		"a": {Parts: map[string]object.Marks{"1": whole}}, "m": {Parts: map[string]object.Marks{"${K}": whole}}, "u": whole,
	}}, unknown)
	assert.True(t, unknown.At("u", "inner").Whole)
	assert.False(t, unknown.At("a", "0").Any())
	assert.Len(t, o.Unknown.Parts, 1, "the object stays as it is")

	o.Group = object.Terraform
	_, unknown, err = o.Data()
	require.NoError(t, err)
	assert.Equal(t, o.Unknown, unknown)
}

func TestDecodeNamesTheFieldAndNotTheValue(t *testing.T) {
	pod := func(spec string) string { return `{"spec": {"template": {"spec": ` + spec + `}}}` }
	for text, want := range map[string]string{
		`[]`:                              "want a map, not a list",
		`{"spec": `:                       "it is not valid JSON",
		`{"spec": {"replicas": "3"}}`:     "spec.replicas: want a whole number, not text",
		`{"spec": {"replicas": 1.5}}`:     "spec.replicas: want a whole number",
		pod(`{"nodeSelector": {"k": 7}}`): "spec.template.spec.nodeSelector.k: want text, not a number",
		pod(`{"containers": [{}, {"resources": {"limits": {"cpu": "hunter2"}}}]}`): "spec.template.spec.containers[1].resources.limits.cpu: want a quantity, such as 500m or 2Gi",
	} {
		require.EqualError(t, object.Decode([]byte(text), &appsv1.Deployment{}), want)
	}
	var d appsv1.Deployment
	require.NoError(t, object.Decode([]byte(`{"kind": "Deployment", "Metadata": {"name": "a"}, "spec": {"replicas": 3.0}, "status": null, "other": 1}`), &d))
	assert.Equal(t, "Deployment", d.Kind)
	assert.Empty(t, d.Name)
	assert.EqualValues(t, 3, *d.Spec.Replicas)
}
