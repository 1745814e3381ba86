package placement

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement/internal/shape"
	"github.com/placement/placement/internal/syntax"
)

// +kubebuilder:object:generate=true

// A Diff is a change to a list of taints. Those that this package returns have
// each key and effect in at most one list. The zero value changes nothing.
type Diff struct {
	// Add holds the taints to add.
	Add Taints `json:"add,omitempty" yaml:"add,omitempty"`

	// Update holds the taints to change, with their new values.
	Update Taints `json:"update,omitempty" yaml:"update,omitempty"`

	// Remove holds the taints to remove, with their old values if those are
	// known. Only the key and effect count.
	Remove Taints `json:"remove,omitempty" yaml:"remove,omitempty"`
}

// ParseDiff reads and validates changes as "kubectl taint" takes them, but
// separated as for [ParseTaints]: "a=1:NoSchedule,b:NoExecute-,c-". A final "-"
// removes a taint whatever its value, and "c-" removes the key with each of
// the three effects. Every other entry goes to Add. Adding and removing one
// key and effect together is an error.
//
// [Diff.Apply] then overwrites, as "kubectl taint --overwrite" does. Unlike
// kubectl, it does not mind removing a taint that is not there.
func ParseDiff(s string) (Diff, error) {
	if err := shape.CheckText(len(s)); err != nil {
		return Diff{}, err
	}
	type mention struct {
		entry   int
		removes bool
	}
	var d Diff
	var ps Problems
	seen := map[identity]mention{}
	for i, entry := range entries(s) {
		ts, removes, faults := parseChange(entry)
		for _, t := range ts {
			switch first, repeated := seen[t.identity()]; {
			case !repeated && removes:
				seen[t.identity()], d.Remove = mention{i, true}, append(d.Remove, t)
			case !repeated:
				seen[t.identity()], d.Add = mention{i, false}, append(d.Add, t)
			case faults == nil && !(removes && first.removes):
				faults = problem(KindDuplicate, entry, fmt.Sprintf("[%d] and [%d] both change %s; keep one", first.entry, i, t.identityText()))
			}
		}
		ps.add(faults, index(i))
		if err := shape.CheckEntries(max(i+1, len(d.Remove))); err != nil {
			return Diff{}, err
		}
	}
	if ps != nil {
		return Diff{}, ps
	}
	return d, nil
}

// parseChange returns the taints that one entry of a diff adds or removes, or
// else its problems.
func parseChange(s string) (ts Taints, removes bool, ps Problems) {
	var t Taint
	s, removes = strings.CutSuffix(s, "-")
	if removes && (!strings.Contains(s, ":") || strings.HasSuffix(s, "-")) {
		key := strings.TrimSpace(s)
		if ps.add(checkKey(key), named("key")); ps != nil {
			return nil, true, ps
		}
		return withEachEffect(key), true, nil
	}
	if ps = t.parse(s); ps != nil {
		return nil, removes, ps
	}
	if removes {
		t.Value = ""
	}
	return Taints{t}, removes, nil
}

func withEachEffect(key string) Taints {
	return mapSlice(effects, func(e Effect) Taint { return Taint{Key: key, Effect: e} })
}

// Diff returns the change that turns ts into want. Where others also write
// taints, use [Owner] or [Reconcile].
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
// the change, it owns want. For a node, [Owner] also stores that list.
//
// A wanted taint that is live but not owned is adopted if its value agrees,
// and is a [ConflictError] if not. To take it over anyway, add it to owned. An
// invalid want gives [Problems]. With any error the Diff is zero.
func Reconcile(live, owned, want Taints) (Diff, error) {
	if err := want.Validate(); err != nil {
		return Diff{}, err
	}
	d := live.Only(slices.Concat(owned, want)).Diff(want)
	if taken := d.Update.Without(owned...); len(taken) > 0 {
		return Diff{}, &ConflictError{Want: taken, Live: live.Only(taken)}
	}
	return d, nil
}

// A ConflictError says that someone else holds wanted taints with other
// values. [Reconcile] and [Owner.NodePatch] return a pointer to one, and
// [errors.Is] finds [ErrConflict] in it.
type ConflictError struct {
	Want Taints // the wanted taints that are in conflict
	Live Taints // the same keys and effects, in the same order, with their live values
}

// Error lists the first 20 conflicts, and counts the rest.
func (e *ConflictError) Error() string {
	if e == nil || len(e.Want) == 0 {
		return ErrConflict.Error()
	}
	at := e.Live.positions()
	return ErrConflict.Error() + ": " + abridge(e.Want, func(t Taint) string {
		text := "want " + t.String()
		if i, ok := at[t.identity()]; ok {
			text += ", but another writer set the value " + syntax.Show(e.Live[i].Value)
		}
		return text
	}, "; ")
}

// Unwrap returns [ErrConflict].
func (e *ConflictError) Unwrap() error { return ErrConflict }

// NodePatch returns a JSON merge patch that applies d to the node's taints.
// The taints that it does not change keep their order and TimeAdded.
//
// A merge patch replaces the whole list, so this one carries the node's
// resourceVersion, and it is an error if there is none. After a concurrent
// write the server answers 409 Conflict: get the node again, call [Reconcile]
// again, and retry.
func (d Diff) NodePatch(node *corev1.Node) ([]byte, error) {
	return d.nodePatch(node, nil)
}

// nodePatch also sets annotations, and removes those that are nil.
func (d Diff) nodePatch(node *corev1.Node, annotations map[string]*string) ([]byte, error) {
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
			ResourceVersion string             `json:"resourceVersion"`
			Annotations     map[string]*string `json:"annotations,omitempty"`
		} `json:"metadata"`
		Spec struct {
			Taints []corev1.Taint `json:"taints"`
		} `json:"spec"`
	}
	patch.Metadata.ResourceVersion, patch.Metadata.Annotations = node.ResourceVersion, annotations
	patch.Spec.Taints = []corev1.Taint{}
	for _, t := range d.Apply(TaintsFromCoreV1(node.Spec.Taints)) {
		taint := t.ToCoreV1()
		taint.TimeAdded = added[t]
		patch.Spec.Taints = append(patch.Spec.Taints, taint)
	}
	return json.Marshal(patch)
}
