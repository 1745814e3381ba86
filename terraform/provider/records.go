package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/platform"
)

// ImportState takes over a record, given NODE/ID. Given NODE, it takes the
// taints that no platform adds and no record lists.
func (r *nodeTaints) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	name, id, takeOver := strings.Cut(req.ID, "/")
	state := instance{Node: types.StringValue(name)}
	node, err := r.cluster.get(ctx, name)
	if report(err, state, &resp.Diagnostics) {
		return
	}
	live := placement.TaintsFromCoreV1(node.Spec.Taints)
	var taken placement.Taints
	if takeOver {
		state.ID = types.StringValue(id) // the Read that follows finds its taints
		if _, found := node.Annotations[state.annotation()]; !found {
			report(fmt.Errorf("the node has no annotation %s; import NODE, or NODE/ID for one of its records", state.annotation()), state, &resp.Diagnostics)
			return
		}
	} else {
		taken = withoutAdded(live)
		for _, owned := range records(node) {
			taken = taken.Without(owned...)
		}
		if others := holders(node, live, ""); others != "" {
			resp.Diagnostics.AddWarning("The import leaves out taints that other resources own", others+"\n\n"+lostStateAdvice)
		}
	}
	state.setTaints(ctx, taken, &resp.Diagnostics)
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}

// withoutAdded leaves out what any platform adds, since a node does not say
// which one it is on.
func withoutAdded(live placement.Taints) placement.Taints {
	for p := platform.Kubernetes; ; p++ {
		if _, err := platform.Parse(p.String()); err != nil { // past the last
			return live
		}
		live = p.UserTaints(live, nil)
	}
}

// records returns the live taints of each annotation that reads as a record,
// whether it is this provider's or a controller's.
func records(node *corev1.Node) map[string]placement.Taints {
	found := map[string]placement.Taints{}
	for annotation := range node.Annotations {
		if owned, err := (placement.Owner{Annotation: annotation}).Owned(node); err == nil {
			found[annotation] = owned
		}
	}
	return found
}

// holders returns a line for each instance, other than self, that owns any of ts.
func holders(node *corev1.Node, ts placement.Taints, self string) string {
	var lines []string
	all := records(node)
	for _, annotation := range slices.Sorted(maps.Keys(all)) {
		id, ours := strings.CutPrefix(annotation, recordPrefix)
		if held := all[annotation].Only(ts); ours && annotation != self && len(held) > 0 {
			lines = append(lines, fmt.Sprintf("%s/%s owns %s", node.Name, id, held))
		}
	}
	return strings.Join(lines, "\n")
}

const lostStateAdvice = "If no placement_node_taints has that id, its state was lost: import NODE/ID, as written above, to take the record over."

// withAdvice adds to an error of the owner with this annotation what the user can do.
func withAdvice(err error, node *corev1.Node, annotation string) error {
	var conflict *placement.ConflictError
	switch {
	case errors.As(err, &conflict):
		if others := holders(node, conflict.Live, annotation); others != "" {
			return fmt.Errorf("%w\n\n%s\n\nA taint's value can change only while one resource owns it. "+
				"If someone changed it by hand, remove it with kubectl and apply again. To move it between resources, first move it and then change its value. "+
				"With create_before_destroy, change the value in an apply that replaces nothing, after untaint if the resource is tainted. %s", err, others, lostStateAdvice)
		}
		return fmt.Errorf("%w. To take it over, first apply it with the value that it has", err)
	case err != nil:
		if _, damaged := (placement.Owner{Annotation: annotation}).Owned(node); damaged != nil {
			return fmt.Errorf("%w\n\nRemove the record with `kubectl annotate node %s %s-`, and apply to write it again", err, node.Name, annotation)
		}
	}
	return err
}
