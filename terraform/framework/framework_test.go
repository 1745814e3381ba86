package framework_test

import (
	"context"
	"math/big"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
	"github.com/placement/placement/terraform/framework"
)

var (
	ctx       = context.Background()
	taints    = framework.Taints{Platform: platform.GKE, Spelling: placement.UpperSnake}
	taintType = types.ObjectType{AttrTypes: map[string]attr.Type{"key": types.StringType, "value": types.StringType, "effect": types.StringType}}
)

// str makes "?" unknown and "-" null.
func str(s string) types.String {
	switch s {
	case "?":
		return types.StringUnknown()
	case "-":
		return types.StringNull()
	}
	return types.StringValue(s)
}

func taint(key, value, effect string) attr.Value {
	return types.ObjectValueMust(taintType.AttrTypes, map[string]attr.Value{"key": str(key), "value": str(value), "effect": str(effect)})
}

func list(entries ...attr.Value) types.List { return types.ListValueMust(taintType, entries) }
func set(l types.List) types.Set {
	switch {
	case l.IsNull():
		return types.SetNull(taintType)
	case l.IsUnknown():
		return types.SetUnknown(taintType)
	}
	return types.SetValueMust(taintType, l.Elements())
}

func parse(t *testing.T, text string) placement.Taints {
	t.Helper()
	ts, err := placement.ParseTaints(text)
	require.NoError(t, err)
	return ts
}

func asJSON(v attr.Value) string { return strings.ReplaceAll(v.String(), "<null>", "null") }

func places(diags diag.Diagnostics) (paths []string) {
	for _, d := range diags {
		paths = append(paths, d.(diag.DiagnosticWithPath).Path().String())
	}
	return paths
}

func TestPrebuiltSchemasAreValid(t *testing.T) {
	s := schema.Schema{
		Attributes: map[string]schema.Attribute{"a": taints.Attribute(), "b": framework.Requirements{}.Attribute()},
		Blocks:     map[string]schema.Block{"c": framework.Taints{Platform: platform.CASTAI}.Block(), "d": framework.Requirements{}.Block()},
	}
	assert.Empty(t, s.ValidateImplementation(ctx))
	assert.True(t, taints.Block().NestedObject.Attributes["effect"].IsRequired())
	assert.True(t, framework.Taints{Platform: platform.CASTAI}.Block().NestedObject.Attributes["effect"].IsOptional())
}

func TestDiagnosticsPointAtTheAttributeOrNameTheTaint(t *testing.T) {
	config := list(taint("?", "-", "NO_SCHEDULE"), taint("?", "-", "NO_SCHEDULE"), taint("a b", "-", "NO_SCHEDULE"), taint("k", "1", "NO_EXECUTE"), taint("k", "2", "NoExecute"))
	var inList validator.ListResponse
	taints.Validator().ValidateList(ctx, validator.ListRequest{Path: path.Root("taint"), ConfigValue: config}, &inList)
	assert.Equal(t, []string{"taint[2].key", "taint[4]"}, places(inList.Diagnostics))

	var inSet validator.SetResponse
	taints.Validator().ValidateSet(ctx, validator.SetRequest{Path: path.Root("taint"), ConfigValue: set(config)}, &inSet)
	assert.Equal(t, []string{"taint", "taint"}, places(inSet.Diagnostics))
	assert.Contains(t, inSet.Diagnostics[1].Detail(), "taint k=2:NoExecute: duplicate of k=1:NoExecute")
}

func TestReplacementFollowsTheSet(t *testing.T) {
	a, b := taint("a", "1", "NO_SCHEDULE"), taint("b", "-", "NO_EXECUTE")
	state, null, unknown := list(a, b), types.ListNull(taintType), types.ListUnknown(taintType)
	lateValue := list(a, taint("b", "?", "NO_EXECUTE"))
	exists := tftypes.NewValue(tftypes.Object{}, map[string]tftypes.Value{})
	for name, c := range map[string]struct {
		plan, config types.List
		want         bool
	}{
		"order and spelling": {list(taint("b", "", "NoExecute"), a), state, false},
		"edited":             {list(a, taint("b", "2", "NO_EXECUTE")), state, true},
		"removed":            {null, null, true},
		"unknown":            {unknown, unknown, true},
		"unknown value":      {lateValue, lateValue, true},
		"computed":           {unknown, null, false},
		"computed value":     {lateValue, state, false},
	} {
		listReq := planmodifier.ListRequest{StateValue: state, PlanValue: c.plan, ConfigValue: c.config}
		setReq := planmodifier.SetRequest{StateValue: set(state), PlanValue: set(c.plan), ConfigValue: set(c.config)}
		var created, inList planmodifier.ListResponse
		var inSet planmodifier.SetResponse
		listReq.Plan.Raw, setReq.Plan.Raw = exists, exists
		taints.RequiresReplace().PlanModifyList(ctx, listReq, &created)
		listReq.State.Raw, setReq.State.Raw = exists, exists
		taints.RequiresReplace().PlanModifyList(ctx, listReq, &inList)
		taints.RequiresReplace().PlanModifySet(ctx, setReq, &inSet)
		assert.Equal(t, []bool{false, c.want, c.want}, []bool{created.RequiresReplace, inList.RequiresReplace, inSet.RequiresReplace}, name)
	}
}

func TestAComputedValueFollowsItsTaint(t *testing.T) {
	a, b := taint("a", "1", "NoSchedule"), taint("b", "filled", "NoExecute")
	req := planmodifier.ListRequest{
		StateValue:  list(a, b),
		PlanValue:   list(taint("b", "?", "?"), a),
		ConfigValue: list(taint("b", "-", "-"), a),
	}
	req.State.Raw = tftypes.NewValue(tftypes.Object{}, map[string]tftypes.Value{})
	req.Plan.Raw = req.State.Raw
	resp := planmodifier.ListResponse{PlanValue: req.PlanValue}
	taints.RequiresReplace().PlanModifyList(ctx, req, &resp)
	assert.Equal(t, planmodifier.ListResponse{PlanValue: list(b, a)}, resp)
}

func TestReplacementFromAnEnclosingBlock(t *testing.T) {
	fields := map[string]attr.Type{"taint": types.ListType{ElemType: taintType}, "size": types.StringType}
	config := func(size string, entries ...attr.Value) types.Object {
		return types.ObjectValueMust(fields, map[string]attr.Value{"taint": list(entries...), "size": str(size)})
	}
	a, b := taint("a", "1", "NO_SCHEDULE"), taint("b", "-", "NO_EXECUTE")
	modify := func(name string, state, plan types.Object) (resp planmodifier.ObjectResponse) {
		req := planmodifier.ObjectRequest{StateValue: state, PlanValue: plan, ConfigValue: plan}
		req.State.Raw = tftypes.NewValue(tftypes.Object{}, map[string]tftypes.Value{})
		req.Plan.Raw = req.State.Raw
		taints.RequiresReplace(name).PlanModifyObject(ctx, req, &resp)
		return resp
	}
	assert.False(t, modify("taint", config("s", a, b), config("?", b, a)).RequiresReplace)
	assert.False(t, modify("taint", config("s"), types.ObjectNull(fields)).RequiresReplace)
	assert.True(t, modify("taint", config("s", a), types.ObjectNull(fields)).RequiresReplace)
	assert.True(t, modify("taint", config("s", a), types.ObjectUnknown(fields)).RequiresReplace)
	assert.True(t, modify("typo", config("s", a), config("s", a)).Diagnostics.HasError())
}

func TestExpandKeepsNullEmptyAndUnknownApart(t *testing.T) {
	ts, diags := taints.Expand(ctx, types.ListNull(taintType))
	assert.Empty(t, diags)
	assert.Nil(t, ts)
	ts, _ = taints.Expand(ctx, list())
	assert.Equal(t, placement.Taints{}, ts)
	ts, _ = taints.Expand(ctx, set(list(taint("a", "-", "NO_EXECUTE"))))
	assert.Equal(t, parse(t, "a:NoExecute"), ts)
	for _, v := range []attr.Value{types.ListUnknown(taintType), list(taint("?", "", "NO_EXECUTE")), list(taint("a", "", "?")), types.DynamicValue(list(taint("?", "", "")))} {
		_, diags = taints.Expand(ctx, v)
		require.Len(t, diags, 1)
		assert.Contains(t, diags[0].Detail(), "is unknown")
	}
}

func TestKeepAddedHidesNothingAndKeepsNull(t *testing.T) {
	kept, null := framework.Taints{Platform: platform.GKE, KeepAdded: true}, types.ListNull(taintType)
	state, diags := kept.FlattenList(ctx, parse(t, "nvidia.com/gpu=present:NoSchedule"), null)
	require.Empty(t, diags)
	assert.Len(t, state.Elements(), 1)
	state, _ = kept.FlattenList(ctx, nil, null)
	assert.True(t, state.IsNull())

	kept.DeclaredOnly = true
	_, diags = kept.FlattenList(ctx, nil, null)
	assert.True(t, diags.HasError())
}

func TestFlattenKeepsOrderSpellingAndNullOrEmpty(t *testing.T) {
	mine := list(taint("b", "-", "no-execute"), taint("a", "", "NoSchedule"))
	for name, c := range map[string]struct {
		live        string
		prior, want types.List
	}{
		"settled":     {"a:NoSchedule,nvidia.com/gpu=present:NoSchedule,b:NoExecute", mine, mine},
		"null":        {"", types.ListNull(taintType), types.ListNull(taintType)},
		"empty":       {"", list(), list()},
		"all removed": {"", mine, list()},
		"computed":    {"", types.ListUnknown(taintType), list()},
		"imported":    {"a:NoSchedule", types.List{}, list(taint("a", "-", "NO_SCHEDULE"))},
	} {
		asList, diags := taints.FlattenList(ctx, parse(t, c.live), c.prior)
		require.Empty(t, diags, name)
		assert.True(t, c.want.Equal(asList), "%s: %s", name, asList)
		asSet, diags := taints.FlattenSet(ctx, parse(t, c.live), set(c.prior))
		require.Empty(t, diags, name)
		assert.True(t, set(c.want).Equal(asSet), "%s: %s", name, asSet)
	}
}

func TestFlattenFitsAnExistingSchema(t *testing.T) {
	texts, diags := framework.Taints{}.FlattenList(ctx, parse(t, "a=1:NoSchedule"), types.ListNull(types.StringType))
	require.Empty(t, diags)
	assert.JSONEq(t, `["a=1:NoSchedule"]`, texts.String())

	wider := map[string]attr.Type{"key": types.StringType, "value": types.StringType, "effect": types.StringType, "rank": types.NumberType}
	prior := types.ListValueMust(types.ObjectType{AttrTypes: wider}, []attr.Value{types.ObjectValueMust(wider, map[string]attr.Value{
		"key": str("a"), "value": str("?"), "effect": str("NoSchedule"), "rank": types.NumberValue(big.NewFloat(1.5)),
	})})
	state, diags := taints.FlattenList(ctx, parse(t, "b:NoExecute,a=2:NoSchedule"), prior)
	require.Empty(t, diags)
	assert.JSONEq(t, `[{"effect":"NoSchedule","key":"a","rank":1.5,"value":"2"},{"effect":"NO_EXECUTE","key":"b","rank":null,"value":null}]`, asJSON(state))

	_, diags = taints.FlattenList(ctx, parse(t, "a:NoSchedule"), types.ListNull(types.BoolType))
	assert.True(t, diags.HasError())
}

func TestAnotherNameWorksOnceItIsGiven(t *testing.T) {
	named := framework.Taints{EffectName: "schedule_type", ValueNeverNull: true}
	block := named.Block().NestedObject
	assert.True(t, block.Attributes["value"].IsRequired())
	none := types.ListNull(block.Type())

	state, diags := named.FlattenList(ctx, parse(t, "a:NoSchedule"), none)
	require.Empty(t, diags)
	assert.JSONEq(t, `[{"key":"a","schedule_type":"NoSchedule","value":""}]`, asJSON(state))
	ts, diags := named.Expand(ctx, state)
	require.Empty(t, diags)
	assert.Equal(t, parse(t, "a:NoSchedule"), ts)

	_, ofFlatten := taints.FlattenList(ctx, ts, none)
	_, ofRefresh := taints.FlattenList(ctx, ts, state)
	_, ofExpand := taints.Expand(ctx, state)
	for _, diags := range []diag.Diagnostics{ofFlatten, ofRefresh, ofExpand} {
		require.Len(t, diags, 1)
		assert.Contains(t, diags[0].Detail(), "EffectName")
	}
}

func TestASchemaMayLackOnlyWhatNoTaintNeeds(t *testing.T) {
	keysOnly := types.ListNull(types.ObjectType{AttrTypes: map[string]attr.Type{"key": types.StringType}})
	for live, fits := range map[string]bool{"a:NoSchedule": true, "a:NoExecute": false, "a=1:NoSchedule": false} {
		_, diags := framework.Taints{Platform: platform.CASTAI, Spelling: placement.Kebab}.FlattenList(ctx, parse(t, live), keysOnly)
		assert.Equal(t, fits, !diags.HasError(), live)
	}
}

func TestOptionsChooseBetweenNullAndEmpty(t *testing.T) {
	null, some := types.ListNull(taintType), list(taint("a", "-", "NoSchedule"))
	for _, c := range []struct {
		taints      framework.Taints
		live        string
		prior, want types.List
	}{
		{framework.Taints{NeverEmpty: true}, "", some, null},
		{framework.Taints{NeverEmpty: true}, "", types.ListUnknown(taintType), null},
		{framework.Taints{NeverNull: true}, "", null, list()},
		{framework.Taints{ShowAll: true}, "", null, list()},
		{framework.Taints{ShowAll: true, NeverEmpty: true}, "", null, null},
		{framework.Taints{}, "node.kubernetes.io/unschedulable:NoSchedule", null, null},
		{framework.Taints{ShowAll: true}, "node.kubernetes.io/unschedulable:NoSchedule", null, list(taint("node.kubernetes.io/unschedulable", "-", "NoSchedule"))},
	} {
		got, diags := c.taints.FlattenList(ctx, parse(t, c.live), c.prior)
		require.Empty(t, diags)
		assert.True(t, c.want.Equal(got), "%+v: %s", c.taints, got)
	}
}

func TestMapsOfTaintsAndLabels(t *testing.T) {
	texts := func(key, value string) types.Map {
		return types.MapValueMust(types.StringType, map[string]attr.Value{key: str(value)})
	}
	labels := framework.Labels{NeverEmpty: true}
	validate := func(v validator.Map, config types.Map) []string {
		var resp validator.MapResponse
		v.ValidateMap(ctx, validator.MapRequest{Path: path.Root("m"), ConfigValue: config}, &resp)
		return places(resp.Diagnostics)
	}
	assert.Equal(t, []string{`m["a.b"]`}, validate(taints.MapValidator(), texts("a.b", "x:Never")))
	assert.Equal(t, []string{`m["a"]`}, validate(labels.Validator(), texts("a", "x y")))
	assert.Equal(t, []string{"m"}, validate(labels.Validator(), types.MapValueMust(types.StringType, nil)))
	assert.Empty(t, validate(labels.Validator(), types.Map{}))

	hiding := framework.Labels{Rules: &platform.Rules{AddsLabels: []string{"id", "tier"}}}
	shown, problems := hiding.FlattenMap(ctx, placement.Labels{"id": "7", "tier": "b"}, texts("tier", "a"))
	require.Empty(t, problems)
	assert.Equal(t, texts("tier", "b"), shown)

	replaces := func(m planmodifier.Map, state, plan types.Map) bool {
		req, resp := planmodifier.MapRequest{StateValue: state, PlanValue: plan, ConfigValue: plan}, planmodifier.MapResponse{}
		req.State.Raw = tftypes.NewValue(tftypes.Object{}, map[string]tftypes.Value{})
		req.Plan.Raw = req.State.Raw
		m.PlanModifyMap(ctx, req, &resp)
		return resp.RequiresReplace
	}
	assert.False(t, replaces(taints.MapRequiresReplace(), texts("a", ":NoSchedule"), texts("a", "NO_SCHEDULE")))
	assert.True(t, replaces(taints.MapRequiresReplace(), texts("a", ":NoSchedule"), texts("a", "?")))
	assert.False(t, replaces(labels.RequiresReplace(), types.Map{}, texts("a", "-")))
	assert.True(t, replaces(labels.RequiresReplace(), texts("a", ""), texts("b", "")))

	state, diags := taints.FlattenMap(ctx, parse(t, "a=1:NoSchedule"), types.Map{})
	require.Empty(t, diags)
	assert.Equal(t, texts("a", "1:NO_SCHEDULE"), state)
	state, diags = labels.FlattenMap(ctx, nil, texts("a", "-"))
	require.Empty(t, diags)
	assert.Equal(t, texts("a", "-"), state, "a null entry must stay as it was planned")
	_, diags = labels.Expand(ctx, texts("a", "?"))
	assert.True(t, diags.HasError())
}

func TestWhatTheAPIRepeatsIsOneElement(t *testing.T) {
	gpu, zone := placement.Requirement{Key: "gpu", Operator: "Exists"}, placement.Requirement{Key: "zone", Operator: "In", Values: []string{"a", "a"}}
	valueSets := types.ObjectType{AttrTypes: map[string]attr.Type{"key": types.StringType, "operator": types.StringType, "values": types.SetType{ElemType: types.StringType}}}
	state, diags := framework.Requirements{}.FlattenSet(ctx, placement.Requirements{gpu, zone, gpu}, types.SetNull(valueSets))
	require.Empty(t, diags)
	assert.JSONEq(t, `[{"key":"gpu","operator":"Exists","values":null},{"key":"zone","operator":"In","values":["a"]}]`, asJSON(state))

	state, diags = taints.FlattenSet(ctx, append(parse(t, "a:NoSchedule"), parse(t, "a:NoSchedule")...), types.Set{})
	require.Empty(t, diags)
	assert.Len(t, state.Elements(), 1)
}

func TestRequirementsGoThereAndBack(t *testing.T) {
	requirements := framework.Requirements{Spelling: placement.Kebab}
	live := placement.Requirements{{Key: "zone", Operator: "NotIn", Values: []string{"a", "b c"}}, {Key: "gpu", Operator: "Exists"}}
	state, diags := requirements.FlattenList(ctx, live, types.List{})
	require.Empty(t, diags)
	assert.JSONEq(t, `[{"key":"zone","operator":"not-in","values":["a","b c"]},{"key":"gpu","operator":"exists","values":null}]`, asJSON(state))
	asSet, diags := requirements.FlattenSet(ctx, live, types.Set{})
	require.Empty(t, diags)
	back, diags := requirements.Expand(ctx, asSet)
	require.Empty(t, diags)
	assert.Equal(t, live, back)

	var resp validator.ListResponse
	requirements.Validator().ValidateList(ctx, validator.ListRequest{Path: path.Root("r"), ConfigValue: state}, &resp)
	assert.Equal(t, []string{"r[0].values[1]"}, places(resp.Diagnostics))
}

func TestANullAmongStringsIsNoTaint(t *testing.T) {
	texts := types.ListValueMust(types.StringType, []attr.Value{str("-"), str("a=1:NoSchedule")})
	var checked validator.ListResponse
	taints.Validator().ValidateList(ctx, validator.ListRequest{ConfigValue: texts}, &checked)
	assert.Empty(t, checked.Diagnostics)

	ts, diags := taints.Expand(ctx, texts)
	require.Empty(t, diags)
	assert.Equal(t, parse(t, "a=1:NoSchedule"), ts)

	state, diags := taints.FlattenList(ctx, ts, texts)
	require.Empty(t, diags)
	assert.Equal(t, texts, state)
}

func TestAMessageShowsNoStandInForAnUnknown(t *testing.T) {
	var checked validator.ListResponse
	taints.Validator().ValidateList(ctx, validator.ListRequest{ConfigValue: list(taint("a b", "?", "?"), taint("?", "c d", "NoSchedule"))}, &checked)
	require.Len(t, checked.Diagnostics, 2)
	assert.Contains(t, checked.Diagnostics[0].Detail(), `taint "a b": key`)
	assert.Contains(t, checked.Diagnostics[1].Detail(), "taint with an unknown key: value")
}
