package pool

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/placement/placement"
)

const finalizer = "example.com/release-taints"

// +kubebuilder:rbac:groups="",resources=nodes,verbs=list;watch;patch
// +kubebuilder:rbac:groups=example.com,resources=pools,verbs=list;watch;update

type reconciler struct {
	client client.Client // reads from the cache
	server client.Reader // reads from the API server
}

// Setup adds the controller to a manager.
func Setup(m manager.Manager) error {
	r := &reconciler{client: m.GetClient(), server: m.GetAPIReader()}
	return builder.ControllerManagedBy(m).
		For(&Pool{}).
		Watches(&corev1.Node{}, handler.EnqueueRequestsFromMapFunc(r.everyPool)).
		Complete(r)
}

func (r *reconciler) everyPool(ctx context.Context, _ client.Object) (requests []reconcile.Request) {
	var pools PoolList
	if err := r.client.List(ctx, &pools); err != nil {
		log.FromContext(ctx).Error(err, "cannot list the pools")
	}
	for _, p := range pools.Items {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&p)})
	}
	return requests
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	var p Pool
	if err := r.client.Get(ctx, req.NamespacedName, &p); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if p.DeletionTimestamp != nil {
		return reconcile.Result{}, r.release(ctx, &p)
	}
	return reconcile.Result{}, r.apply(ctx, &p)
}

func (r *reconciler) apply(ctx context.Context, p *Pool) error {
	if err := p.Validate(); err != nil {
		return reconcile.TerminalError(err)
	}
	if controllerutil.AddFinalizer(p, finalizer) {
		if err := r.client.Update(ctx, p); err != nil {
			return err
		}
	}
	return r.patchNodes(ctx, r.client, p)
}

func (r *reconciler) release(ctx context.Context, p *Pool) error {
	// The cache may not show our last write yet, and this pass is the last.
	if err := r.patchNodes(ctx, r.server, p); err != nil {
		return err
	}
	if controllerutil.RemoveFinalizer(p, finalizer) {
		return client.IgnoreNotFound(r.client.Update(ctx, p))
	}
	return nil
}

// patchNodes goes on after an error, so that one node does not hold up the rest.
func (r *reconciler) patchNodes(ctx context.Context, from client.Reader, p *Pool) error {
	var nodes corev1.NodeList
	if err := from.List(ctx, &nodes); err != nil {
		return err
	}
	var errs []error
	for _, node := range nodes.Items {
		if err := r.patchNode(ctx, p, &node); err != nil {
			errs = append(errs, fmt.Errorf("node %s: %w", node.Name, err))
		}
	}
	return errors.Join(errs...)
}

func (r *reconciler) patchNode(ctx context.Context, p *Pool, node *corev1.Node) (err error) {
	owner := placement.Owner{Annotation: "pools.example.com/" + p.Name}
	var patch []byte
	if p.DeletionTimestamp == nil && p.Spec.Nodes.Matches(placement.NodeFromCoreV1(node)) {
		patch, _, err = owner.NodePatch(node, p.Spec.Taints, p.Spec.StartupTaints)
	} else {
		patch, _, err = owner.ReleasePatch(node)
	}
	if err != nil || patch == nil {
		return err
	}
	return client.IgnoreNotFound(r.client.Patch(ctx, node, client.RawPatch(types.MergePatchType, patch)))
}
