package main

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"

	"github.com/placement/placement"
)

// A cluster gives the client for its nodes.
type cluster func() (corev1.NodeInterface, error)

func (c cluster) taints(ctx context.Context, name string) (placement.Taints, error) {
	nodes, err := c()
	if err != nil {
		return nil, err
	}
	node, err := nodes.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return placement.TaintsFromCoreV1(node.Spec.Taints), nil
}

// backoff outlasts a crowd of writers on one node, of whom one wins each round.
var backoff = wait.Backoff{Steps: 40, Duration: 10 * time.Millisecond, Factor: 1.1, Jitter: 1}

// reconcile turns the owned taints of a node into the wanted ones.
func (c cluster) reconcile(ctx context.Context, name string, owned, want placement.Taints) error {
	nodes, err := c()
	if err != nil {
		return err
	}
	return retry.RetryOnConflict(backoff, func() error {
		node, err := nodes.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		diff, err := placement.Reconcile(placement.TaintsFromCoreV1(node.Spec.Taints), owned, want)
		if err != nil || diff.Empty() {
			return err
		}
		patch, err := diff.NodePatch(node)
		if err != nil {
			return err
		}
		_, err = nodes.Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{})
		return err
	})
}
