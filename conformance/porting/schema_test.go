package porting_test

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	sdkschema "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/terraform/framework"
	"github.com/placement/placement/terraform/sdkv2"
)

type taintModel struct {
	Key          types.String `tfsdk:"key"`
	Value        types.String `tfsdk:"value"`
	ScheduleType types.String `tfsdk:"schedule_type"`
}

func (m *poolModel) readByHand(live placement.Taints) {
	m.Taints = nil
	for _, t := range live {
		m.Taints = append(m.Taints, taintModel{
			types.StringValue(t.Key), types.StringValue(t.Value), types.StringValue(string(t.Effect)),
		})
	}
}

type poolModel struct {
	Taints []taintModel `tfsdk:"taints"`
}

var taints = framework.Taints{Rules: &acme, EffectName: "schedule_type", ValueNeverNull: true, NeverEmpty: true}

func (m *poolModel) read(ctx context.Context, live placement.Taints) (diags diag.Diagnostics) {
	m.Taints, diags = framework.FlattenSlice(ctx, taints, live, m.Taints)
	return diags
}

func (m *poolModel) wanted(ctx context.Context) (placement.Taints, diag.Diagnostics) {
	return framework.ExpandSlice(ctx, taints, m.Taints)
}

var published = schema.ListNestedAttribute{
	Optional: true,
	NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
		"key":           schema.StringAttribute{Required: true},
		"value":         schema.StringAttribute{Required: true},
		"schedule_type": schema.StringAttribute{Required: true},
	}},
	Validators: []validator.List{taints.Validator()}, // the only change
}

func TestAnExistingSchema(t *testing.T) {
	ctx, declared := context.Background(), testkit.Taints("a=1:NoSchedule,b=2:NoExecute")
	var before, after poolModel
	for _, live := range []placement.Taints{nil, declared} {
		before.readByHand(live)
		require.Empty(t, after.read(ctx, live))
		assert.Equal(t, before, after, "the state must not change")
	}
	sent, diags := after.wanted(ctx)
	require.Empty(t, diags)
	assert.Equal(t, declared, sent)

	applied, live := before, testkit.Taints("acme.example/starting:NoSchedule,b=2:NoExecute,a=1:NoSchedule")
	before.readByHand(live)
	require.Empty(t, after.read(ctx, live))
	assert.NotEqual(t, applied, before)
	assert.Equal(t, applied, after)

	config, diags := types.ListValueFrom(ctx, published.NestedObject.Type(), before.Taints)
	require.Empty(t, diags)
	var resp validator.ListResponse
	published.Validators[0].ValidateList(ctx, validator.ListRequest{Path: path.Root("taints"), ConfigValue: config}, &resp)
	assert.Len(t, resp.Diagnostics, 2, "a reserved key with no value")
}

var taintMap = sdkv2.Taints{Rules: &acme}

func readMap(d *sdkschema.ResourceData, live placement.Taints) error {
	state, err := taintMap.FlattenMap(live, d.Get("taints"))
	if err != nil {
		return err
	}
	return d.Set("taints", state)
}

func TestAnExistingMap(t *testing.T) {
	config := map[string]any{"a": "1:NO_SCHEDULE"}
	d := sdkschema.TestResourceDataRaw(t, map[string]*sdkschema.Schema{"taints": {Type: sdkschema.TypeMap, Optional: true}}, map[string]any{"taints": config})
	require.NoError(t, readMap(d, testkit.Taints("acme.example/starting:NoSchedule,a=1:NoSchedule")))
	assert.Equal(t, config, d.Get("taints"))
	assert.Error(t, readMap(d, testkit.Taints("a=1:NoSchedule,a=1:NoExecute")))
}
