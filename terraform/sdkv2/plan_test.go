package sdkv2_test

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/json"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/sdkv2"
)

// These tests speak Terraform's protocol to the SDK in process, so they run at
// every SDK version. The conformance module has the real plans.

// A server serves one resource whose attribute "x" lies in the block "spec".
type server struct {
	*schema.GRPCProviderServer
	t         *testing.T
	valueType cty.Type
}

func serve(t *testing.T, x *schema.Schema, validators ...schema.ValidateRawResourceConfigFunc) server {
	t.Helper()
	r := &schema.Resource{
		Schema:        map[string]*schema.Schema{"spec": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{"x": x}}}},
		CreateContext: schema.NoopContext, ReadContext: schema.NoopContext, UpdateContext: schema.NoopContext, DeleteContext: schema.NoopContext,

		ValidateRawResourceConfigFuncs: validators,
	}
	p := &schema.Provider{ResourcesMap: map[string]*schema.Resource{"r": r}}
	require.NoError(t, p.InternalValidate())
	return server{schema.NewGRPCProviderServer(p), t, r.CoreConfigSchema().ImpliedType()}
}

// value reads the JSON of x, in which "?" is unknown.
func (s server) value(id, x string) *tfprotov5.DynamicValue {
	s.t.Helper()
	v, err := json.Unmarshal([]byte(`{"id":`+id+`,"spec":[{"x":`+x+`}]}`), s.valueType)
	require.NoError(s.t, err)
	v, err = cty.Transform(v, func(_ cty.Path, v cty.Value) (cty.Value, error) {
		if v.RawEquals(cty.StringVal("?")) || v.RawEquals(cty.StringVal("??")) {
			return cty.UnknownVal(cty.String), nil
		}
		return v, nil
	})
	require.NoError(s.t, err)
	data, err := msgpack.Marshal(v, s.valueType)
	require.NoError(s.t, err)
	return &tfprotov5.DynamicValue{MsgPack: data}
}

func (s server) plan(state, config string) string {
	s.t.Helper()
	prior := s.value(`"1"`, state)
	resp, err := s.PlanResourceChange(context.Background(), &tfprotov5.PlanResourceChangeRequest{
		TypeName: "r", PriorState: prior, ProposedNewState: s.value(`"1"`, config), Config: s.value("null", config),
	})
	require.NoError(s.t, err)
	require.Empty(s.t, resp.Diagnostics)
	switch {
	case len(resp.RequiresReplace) > 0:
		return "replace"
	case string(resp.PlannedState.MsgPack) == string(prior.MsgPack):
		return "nothing"
	}
	return "update"
}

// validate returns the place and detail of each diagnostic.
func (s server) validate(config string) (lines []string) {
	s.t.Helper()
	resp, err := s.ValidateResourceTypeConfig(context.Background(), &tfprotov5.ValidateResourceTypeConfigRequest{TypeName: "r", Config: s.value("null", config)})
	require.NoError(s.t, err)
	short := strings.NewReplacer(`AttributeName("`, "", `")`, "", "ElementKeyInt(", "", ")", "")
	for _, d := range resp.Diagnostics {
		lines = append(lines, short.Replace(d.Attribute.String())+" "+d.Summary+": "+d.Detail)
	}
	return lines
}

func as(collection schema.ValueType, s *schema.Schema) *schema.Schema {
	s.Type = collection
	return s
}

func TestReplacementFollowsTheSet(t *testing.T) {
	const a, b = `{"key":"a","value":"1","effect":"NO_SCHEDULE"}`, `{"key":"b","value":"","effect":"NO_EXECUTE"}`
	for _, collection := range []schema.ValueType{schema.TypeList, schema.TypeSet} {
		original := as(collection, sdkv2.Taints{}.Schema())
		s := serve(t, sdkv2.Taints{}.RequiresReplace(original))
		assert.Equal(t, as(collection, sdkv2.Taints{}.Schema()), original, "the argument was changed")
		for config, want := range map[string]string{
			b + "," + a:                             "nothing",
			`{"key":"b","effect":"NoExecute"},` + a: "nothing",
			`{"key":"a","value":"2","effect":"NO_SCHEDULE"},` + b: "replace",
			`{"key":"a","effect":"NO_SCHEDULE"},` + b:             "replace",
			a + `,{"key":"b","value":"?","effect":"NO_EXECUTE"}`:  "replace",
			a:  "replace",
			"": "replace",
		} {
			assert.Equal(t, want, s.plan("["+a+","+b+"]", "["+config+"]"), "%s: %s", collection, config)
		}
	}
}

func TestIgnoreOrderUpdatesOnlyOnARealChange(t *testing.T) {
	const a, b = `{"key":"a","value":"1","effect":"NO_SCHEDULE"}`, `{"key":"b","value":"","effect":"NO_EXECUTE"}`
	var taints sdkv2.Taints
	borrowed := as(schema.TypeList, taints.Schema())
	borrowed.DiffSuppressFunc = taints.RequiresReplace(borrowed).DiffSuppressFunc
	for _, x := range []*schema.Schema{taints.IgnoreOrder(as(schema.TypeList, taints.Schema())), taints.IgnoreOrder(taints.Schema()), borrowed} {
		s := serve(t, x)
		assert.Equal(t, "nothing", s.plan("["+a+","+b+"]", `[{"key":"b","effect":"NoExecute"},`+a+"]"))
		assert.Equal(t, "update", s.plan("["+a+","+b+"]", "["+b+"]"))
	}
}

func TestReplacementOfStrings(t *testing.T) {
	taints := sdkv2.Taints{AsText: true}
	s := serve(t, taints.RequiresReplace(as(schema.TypeList, taints.Schema())))
	const state = `["a=1:NoSchedule","b:NoExecute"]`
	assert.Equal(t, "nothing", s.plan(state, `["b=:NoExecute","a=1:NoSchedule"]`))
	assert.Equal(t, "replace", s.plan(state, `["a=2:NoSchedule","b:NoExecute"]`))
	assert.Equal(t, "replace", s.plan(state, `["a=1:NoSchedule","?"]`))
	assert.Equal(t, "replace", s.plan(state, `null`))
}

func TestReplacementInASchemaWithDefaultsAndMoreAttributes(t *testing.T) {
	taints := sdkv2.Taints{DefaultEffect: placement.NoSchedule}
	x := as(schema.TypeList, taints.Schema())
	attributes := x.Elem.(*schema.Resource).Schema
	attributes["effect"].Default = "NoSchedule"
	attributes["propagation"] = &schema.Schema{Type: schema.TypeString, Optional: true, Default: "Always"}
	attributes["owner"] = &schema.Schema{Type: schema.TypeString, Optional: true, Computed: true}
	s := serve(t, taints.RequiresReplace(x))
	const state = `[{"key":"a","effect":"NoSchedule","propagation":"Always","owner":"cloud"},{"key":"b","effect":"NoSchedule","propagation":"Never"}]`
	assert.Equal(t, "nothing", s.plan(state, `[{"key":"b","propagation":"Never"},{"key":"a"}]`))
	assert.Equal(t, "update", s.plan(state, `[{"key":"a"},{"key":"b"}]`))
	assert.Equal(t, "update", s.plan(state, `[{"key":"a","owner":"me"},{"key":"b","propagation":"Never"}]`))
}

func TestAnUnsetValueIsWhatTheSchemaMakesOfIt(t *testing.T) {
	const state = `[{"key":"a","value":"1","effect":"NoSchedule"},{"key":"b","value":"x","effect":"NoSchedule"}]`
	const a, b = `{"key":"a","value":"1","effect":"NoSchedule"}`, `{"key":"b","effect":"NO_SCHEDULE"}`
	for _, collection := range []schema.ValueType{schema.TypeList, schema.TypeSet} {
		for _, c := range []struct {
			value schema.Schema
			want  string
		}{
			{schema.Schema{Computed: true}, "nothing"},
			{schema.Schema{Default: "x"}, "nothing"},
			{schema.Schema{Default: "y"}, "replace"},
			{schema.Schema{}, "replace"},
		} {
			x := as(collection, sdkv2.Taints{}.Schema())
			c.value.Type, c.value.Optional = schema.TypeString, true
			x.Elem.(*schema.Resource).Schema["value"] = &c.value
			s := serve(t, sdkv2.Taints{}.RequiresReplace(x))
			assert.Equal(t, c.want, s.plan(state, "["+b+","+a+"]"), "%s: %+v", collection, c.value)
			assert.Equal(t, "replace", s.plan(state, `[{"key":"b","value":"?","effect":"NoSchedule"},`+a+"]"))
		}
	}
}

func TestIgnoreOrderLeavesItsArgumentComputed(t *testing.T) {
	x := as(schema.TypeList, sdkv2.Taints{}.Schema())
	value := &schema.Schema{Type: schema.TypeString, Optional: true, Computed: true}
	x.Elem.(*schema.Resource).Schema["value"] = value
	assert.False(t, sdkv2.Taints{}.IgnoreOrder(x).Elem.(*schema.Resource).Schema["value"].Computed)
	assert.True(t, x.Elem.(*schema.Resource).Schema["value"].Computed)
}

func TestIgnoreOrderRemovesARepeat(t *testing.T) {
	taints := sdkv2.Taints{AsText: true}
	s := serve(t, taints.IgnoreOrder(as(schema.TypeList, taints.Schema())))
	assert.Equal(t, "update", s.plan(`["a:NoSchedule","a:NoSchedule"]`, `["a:NoSchedule"]`))
	assert.Equal(t, "nothing", s.plan(`["a:NoSchedule",""]`, `["a:NoSchedule"]`))
}

func TestAChangeToAnExtraAttributeIsAnUpdate(t *testing.T) {
	x := as(schema.TypeList, sdkv2.Taints{}.Schema())
	attributes := x.Elem.(*schema.Resource).Schema
	attributes["sticky"] = &schema.Schema{Type: schema.TypeBool, Optional: true, Computed: true}
	attributes["rank"] = &schema.Schema{Type: schema.TypeInt, Optional: true, Computed: true}
	attributes["note"] = &schema.Schema{Type: schema.TypeString, Optional: true}
	attributes["words"] = &schema.Schema{Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}}
	attributes["tags"] = sdkv2.Labels{}.Schema()
	attributes["owner"] = sdkv2.Tolerations{}.Schema()
	s := serve(t, sdkv2.Taints{}.RequiresReplace(x))
	const a, b = `{"key":"a","value":"","effect":"NoSchedule",`, `{"key":"b","value":"","effect":"NoSchedule"}`
	for _, c := range [][3]string{
		{`"sticky":true`, `"sticky":false`, "update"},
		{`"rank":1`, `"rank":0`, "update"},
		{`"note":"false"`, `"note":"0"`, "update"},
		{`"note":"[]"`, `"note":null`, "update"},
		{`"words":["a b"]`, `"words":["a","b"]`, "update"},
		{`"tags":{"key":"1"}`, `"tags":{"key":"2"}`, "update"},
		{`"owner":[{"key":"1"}]`, `"owner":[{"key":"2"}]`, "update"},
		{`"sticky":true`, `"sticky":null`, "nothing"},
		{`"note":"","words":[],"tags":{"key":"1"}`, `"tags":{"key":"1"}`, "nothing"},
		{`"owner":[{"key":"1","value":""}]`, `"owner":[{"key":"1"}]`, "nothing"},
	} {
		config := a + c[1] + "}," + b
		if c[2] == "nothing" {
			config = b + "," + a + c[1] + "}"
		}
		assert.Equal(t, c[2], s.plan("["+a+c[0]+"},"+b+"]", "["+config+"]"), "%s to %s", c[0], c[1])
	}
	assert.Equal(t, "update", s.plan("["+a+`"rank":1}]`, `[{"key":"a","effect":"NO_SCHEDULE","rank":2}]`), "beside another spelling")
}

func TestReplacementUnderOtherNames(t *testing.T) {
	taints := sdkv2.Taints{KeyName: "name", EffectName: "schedule_type", ValueNeverNull: true}
	x := as(schema.TypeList, taints.Schema())
	s := serve(t, taints.RequiresReplace(x), taints.Validator("spec.x"))
	taint := func(effect string) string { return `[{"name":"a","value":"","schedule_type":"` + effect + `"}]` }
	assert.Equal(t, "nothing", s.plan(taint("NoSchedule"), taint("NO_SCHEDULE")))
	assert.Equal(t, "replace", s.plan(taint("NoSchedule"), taint("NoExecute")))
	requirePrefixes(t, s.validate(taint("Never")), "spec.0.x.0.schedule_type Invalid taint: taint a=:Never: schedule_type: unsupported")
	requirePrefixes(t, serve(t, x, sdkv2.Taints{}.Validator("spec.x")).validate(taint("NoSchedule")), "spec.0.x Invalid taint: provider bug")
}

func TestMapsOfTaintsAndLabels(t *testing.T) {
	taints, labels := sdkv2.Taints{}, sdkv2.Labels{}
	s := serve(t, taints.RequiresReplace(labels.Schema()), taints.Validator("spec.x"))
	const state = `{"example.com/a":"1:NoSchedule","b":":NoExecute"}`
	for config, want := range map[string]string{
		`{"example.com/a":"1:NO_SCHEDULE","b":"NoExecute"}`: "nothing",
		`{"example.com/a":"2:NoSchedule","b":":NoExecute"}`: "replace",
		`{"example.com/a":"?","b":":NoExecute"}`:            "replace",
		`null`:                                              "replace",
	} {
		assert.Equal(t, want, s.plan(state, config), config)
		assert.Empty(t, s.validate(config))
	}
	requirePrefixes(t, s.validate(`{"a":"x"}`), `spec.0.x.ElementKeyString("a Invalid taint`)

	s = serve(t, labels.RequiresReplace(labels.Schema()), labels.Validator("spec.x"))
	assert.Equal(t, "replace", s.plan(`{"a":"1"}`, `{"a":"1","b":""}`))
	assert.Equal(t, "update", s.plan(`{"a":""}`, `{"b":""}`), "the SDK has lifted a limit that the manual states")
	requirePrefixes(t, s.validate(`{"a":"?","b":"x y"}`), `spec.0.x.ElementKeyString("b Invalid label`)
}

// Plans share a schema, and so what RequiresReplace remembers.
func TestPlansRunSideBySide(t *testing.T) {
	s := serve(t, sdkv2.Taints{}.RequiresReplace(sdkv2.Taints{}.Schema()))
	var plans sync.WaitGroup
	for effect, want := range map[string]string{"NO_SCHEDULE": "nothing", "NoExecute": "replace"} {
		plans.Add(1)
		go func() {
			defer plans.Done()
			for range 50 {
				assert.Equal(t, want, s.plan(`[{"key":"a","value":"","effect":"NoSchedule"}]`, `[{"key":"a","effect":"`+effect+`"}]`))
			}
		}()
	}
	plans.Wait()
}

func TestReplacementOfRequirements(t *testing.T) {
	s := serve(t, sdkv2.Requirements{}.RequiresReplace(sdkv2.Requirements{}.Schema()))
	const state = `[{"key":"zone","operator":"In","values":["a","b"]}]`
	assert.Equal(t, "nothing", s.plan(state, `[{"key":"zone","operator":"IN","values":["b","a"]}]`))
	assert.Equal(t, "replace", s.plan(state, `[{"key":"zone","operator":"In","values":["a"]}]`))
}

func requirePrefixes(t *testing.T, lines []string, want ...string) {
	t.Helper()
	require.Len(t, lines, len(want), "%q", lines)
	for i := range want {
		assert.True(t, strings.HasPrefix(lines[i], want[i]), "%q does not start with %q", lines[i], want[i])
	}
}

func TestDiagnosticsPointAtTheAttributeOrNameTheTaint(t *testing.T) {
	taints := sdkv2.Taints{Platform: platform.CASTAI}
	const config = `[{"key":"?"},{"key":"??"},{"key":"a","effect":"PreferNoSchedule"}]`
	for _, key := range []string{"spec.0.x", "spec.x"} {
		requirePrefixes(t, serve(t, as(schema.TypeList, taints.Schema()), taints.Validator(key)).validate(config), "spec.0.x.2.effect Invalid taint")
		requirePrefixes(t, serve(t, taints.Schema(), taints.Validator(key)).validate(config), "spec.0.x Invalid taint: taint a=:PreferNoSchedule")
	}
	assert.Empty(t, serve(t, taints.Schema(), taints.Validator("spec.1.x")).validate(config))
	requirePrefixes(t, serve(t, taints.Schema(), taints.Validator("spec.0.typo")).validate(`[]`), " provider bug")
}

func TestOtherValidators(t *testing.T) {
	requirements, tolerations, affinity := sdkv2.Requirements{}, sdkv2.Tolerations{}, sdkv2.Affinity{}
	s := serve(t, as(schema.TypeList, requirements.Schema()), requirements.Validator("spec.x"))
	requirePrefixes(t, s.validate(`[{"key":"?","operator":"In","values":["?","a b"]}]`), "spec.0.x.0.values.1 Invalid requirement")

	s = serve(t, tolerations.Schema(), tolerations.Validator("spec.x"))
	requirePrefixes(t, s.validate(`[{"key":"a","toleration_seconds":"0"}]`), "spec.0.x.0.effect Invalid toleration")
	assert.Empty(t, s.validate(`[{"key":"a","toleration_seconds":"0","effect":"?"}]`))

	var dedicated sdkv2.DedicatedNodeAffinities
	s = serve(t, dedicated.Schema(), dedicated.Validator("spec.x"))
	assert.Empty(t, s.validate(`[{"name":"n","az_name":"z","instance_types":[],"affinity":[]}]`))

	s = serve(t, affinity.Schema(), affinity.Validator("spec.x"))
	requirePrefixes(t, s.validate(`[{"node_affinity":[{"required_during_scheduling_ignored_during_execution":[{}]}]}]`), "spec.0.x Invalid affinity")
}

func TestWarnNeverReplacesForWhatCannotBeRead(t *testing.T) {
	taints := sdkv2.Taints{AsText: true, Warn: true}
	for _, collection := range []schema.ValueType{schema.TypeList, schema.TypeSet} {
		s := serve(t, taints.RequiresReplace(as(collection, taints.Schema())), taints.Validator("spec.x"))
		assert.Len(t, s.validate(`["a:NoSchedule", "typo"]`), 1)
		assert.Equal(t, "nothing", s.plan(`["a:NoSchedule"]`, `["a:NoSchedule", "typo"]`))
		assert.Equal(t, "replace", s.plan(`["a:NoSchedule"]`, `["a:NoSchedule", "b:NoSchedule"]`))
		assert.Equal(t, "replace", s.plan(`["a:NoSchedule"]`, `["a:NoSchedule", "?"]`))
	}
}
