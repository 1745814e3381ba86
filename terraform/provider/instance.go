package main

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/terraform/framework"
)

// recordPrefix and an instance's id are the annotation that holds its record.
// It is frozen. Because all instances have this prefix, they share taints.
const recordPrefix = "taints.placement.terraform.local/"

// The record says which taints are ours, so flattening must hide none of them.
var taints = framework.Taints{ShowAll: true}

// An instance is the plan or the state of one placement_node_taints.
//
// What identifies its record is in attributes and not in private state, which
// Terraform drops when it replaces a tainted resource.
type instance struct {
	Node  types.String `tfsdk:"node"`
	Taint types.Set    `tfsdk:"taint"`

	ID         types.String `tfsdk:"id"`               // null in state from before there were records
	AssumedUID types.String `tfsdk:"assumed_node_uid"` // null once there is a record
	Stale      types.Bool   `tfsdk:"stale_record"`     // true or null
}

// A source is a plan or a state.
type source interface {
	Get(ctx context.Context, target any) diag.Diagnostics
}

func load(ctx context.Context, from source, diags *diag.Diagnostics) (instance, placement.Taints) {
	var in instance
	diags.Append(from.Get(ctx, &in)...)
	ts, problems := taints.Expand(ctx, in.Taint)
	diags.Append(problems...)
	return in, ts
}

// newID is random because nothing else tells an instance from its replacement,
// which may have the same address, node and taints.
func newID() types.String {
	return types.StringValue(strings.ToLower(rand.Text()[:16]))
}

func (in *instance) annotation() string { return recordPrefix + in.ID.ValueString() }

// owner returns the instance as an owner of taints on the node. An instance
// with no id gets one, and until it writes a record it owns the taints in its
// state: on this node, and on no later one of the same name.
func (in *instance) owner(node *corev1.Node, inState placement.Taints) placement.Owner {
	uid := types.StringValue(string(node.UID))
	if in.ID.IsNull() {
		in.ID, in.AssumedUID = newID(), uid
	}
	owner := placement.Owner{Annotation: in.annotation()}
	if _, recorded := node.Annotations[owner.Annotation]; !recorded && in.AssumedUID.Equal(uid) {
		owner.Assume = inState
	} else {
		in.AssumedUID = types.StringNull()
	}
	return owner
}

// setTaints stores the live taints, written as the instance wrote them.
func (in *instance) setTaints(ctx context.Context, live placement.Taints, diags *diag.Diagnostics) {
	set, problems := taints.FlattenSet(ctx, live, in.Taint)
	diags.Append(problems...)
	in.Taint = set
}
