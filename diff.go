package placement

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement/internal/syntax"
)

// A Diff is a change to a list of taints. One from [Taints.Diff] or
// [Reconcile] has each key and effect in at most one list. The zero value
// changes nothing.
type Diff struct {
	Add    Taints `json:"add,omitempty" yaml:"add,omitempty"`
	Update Taints `json:"update,omitempty" yaml:"update,omitempty"` // with their new values
	Remove Taints `json:"remove,omitempty" yaml:"remove,omitempty"` // with their old values
}

// Diff returns the change that turns ts into want. Where others also write
// taints, use [Reconcile].
func (ts Taints) Diff(want Taints) Diff {
	var d Diff
	at := ts.positions()
	for _, t := range want.With() {
		if i, ok := at[t.identity()]; !ok {
			d.Add = append(d.Add, t)
		} else if ts[i].Value != t.Value {
			d.Update = append(d.Update, t)
		}
	}
	d.Remove = append(d.Remove, ts.Without(want...).With()...)
	return d
}

// Empty reports whether d has nothing to add, update or remove.
func (d Diff) Empty() bool {
	return len(d.Add) == 0 && len(d.Update) == 0 && len(d.Remove) == 0
}

// Apply returns ts after the change. Other taints keep their order.
func (d Diff) Apply(ts Taints) Taints {
	return ts.Without(d.Remove...).With(slices.Concat(d.Update, d.Add)...)
}

// Reconcile returns the change that brings live to want and touches only what
// the caller owns. owned is what the caller applied last time; after applying
// the change, it owns want.
//
// A wanted taint that is live but not owned is adopted if its value agrees,
// and is [ErrConflict] if not. To take it over anyway, add it to owned. An
// invalid want gives [Problems]. With any error the Diff is zero.
func Reconcile(live, owned, want Taints) (Diff, error) {
	if err := want.Validate(); err != nil {
		return Diff{}, err
	}
	d := live.Only(slices.Concat(owned, want)).Diff(want)
	if taken := d.Update.Without(owned...); len(taken) > 0 {
		at := live.positions()
		return Diff{}, fmt.Errorf("%w: %s", ErrConflict, abridge(taken, func(t Taint) string {
			return fmt.Sprintf("want %s, but another writer set the value %s", t, syntax.Show(live[at[t.identity()]].Value))
		}, "; "))
	}
	return d, nil
}

// NodePatch returns a JSON merge patch that applies d to the node's taints.
// The taints that it does not change keep their order and TimeAdded.
//
// A merge patch replaces the whole list, so this one carries the node's
// resourceVersion, and it is an error if there is none. After a concurrent
// write the server answers 409 Conflict: get the node again, call [Reconcile]
// again, and retry.
func (d Diff) NodePatch(node *corev1.Node) ([]byte, error) {
	if node == nil {
		return nil, errors.New("cannot patch a nil node")
	}
	if node.ResourceVersion == "" {
		return nil, fmt.Errorf("node %q has no resourceVersion to guard other writers' taints; pass the node as the server returned it", node.Name)
	}
	added := make(map[Taint]*metav1.Time, len(node.Spec.Taints))
	for _, t := range node.Spec.Taints {
		added[TaintFromCoreV1(t)] = t.TimeAdded
	}

	var patch struct {
		Metadata struct {
			ResourceVersion string `json:"resourceVersion"`
		} `json:"metadata"`
		Spec struct {
			Taints []corev1.Taint `json:"taints"`
		} `json:"spec"`
	}
	patch.Metadata.ResourceVersion = node.ResourceVersion
	patch.Spec.Taints = []corev1.Taint{}
	for _, t := range d.Apply(TaintsFromCoreV1(node.Spec.Taints)) {
		taint := t.ToCoreV1()
		taint.TimeAdded = added[t]
		patch.Spec.Taints = append(patch.Spec.Taints, taint)
	}
	return json.Marshal(patch)
}
