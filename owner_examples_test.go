package placement_test

import (
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement"
)

func ExampleOwner() {
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			ResourceVersion: "7",
			Annotations:     map[string]string{"pools.example.com/gpu": "old:NoSchedule"},
		},
		Spec: corev1.NodeSpec{Taints: []corev1.Taint{{Key: "old", Effect: "NoSchedule"}, {Key: "ops", Effect: "NoSchedule"}}},
	}
	want := placement.Taints{{Key: "gpu", Value: "a100", Effect: placement.NoSchedule}}

	owner := placement.Owner{Annotation: "pools.example.com/gpu"}
	patch, diff, err := owner.NodePatch(node, want, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(diff)
	fmt.Println(string(patch))
	// Output:
	// gpu=a100:NoSchedule,old:NoSchedule-
	// {"metadata":{"resourceVersion":"7","annotations":{"pools.example.com/gpu":"gpu:NoSchedule"}},"spec":{"taints":[{"key":"ops","effect":"NoSchedule"},{"key":"gpu","value":"a100","effect":"NoSchedule"}]}}
}

func ExampleConflictError() {
	live := placement.Taints{{Key: "team", Value: "web", Effect: placement.NoSchedule}}
	want := placement.Taints{{Key: "team", Value: "ml", Effect: placement.NoSchedule}}
	_, err := placement.Reconcile(live, nil, want)

	var conflict *placement.ConflictError
	if errors.As(err, &conflict) {
		fmt.Println("want", conflict.Want, "but found", conflict.Live)
	}
	// Output: want team=ml:NoSchedule but found team=web:NoSchedule
}

func ExampleParseDiff() {
	live, _ := placement.ParseTaints("team=web:NoSchedule,spot:NoSchedule,spot:NoExecute")
	diff, err := placement.ParseDiff("team=ml:NoSchedule,spot-")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(diff.Apply(live))
	// Output: team=ml:NoSchedule
}
