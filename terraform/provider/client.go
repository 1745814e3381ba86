package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

// errGone is the API server's own word that the node does not exist.
var errGone = errors.New("the node is not found")

// A client makes single requests about nodes.
type client struct {
	nodes corev1client.NodeInterface
	token string // to keep it out of errors
}

func newClient(config *rest.Config) (client, error) {
	// Terraform's parallelism is the limit. Throttling between a read and its
	// write would only let other writers in.
	config.QPS, config.Timeout = -1, time.Minute
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return client{}, err
	}
	return client{core.Nodes(), config.BearerToken}, nil
}

func (c client) get(ctx context.Context, name string) (*corev1.Node, error) {
	node, err := c.nodes.Get(ctx, name, metav1.GetOptions{})
	return node, c.checkReply(name, node, err)
}

func (c client) patch(ctx context.Context, name string, patch []byte) (*corev1.Node, error) {
	node, err := c.nodes.Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{})
	return node, c.checkReply(name, node, err)
}

// checkReply tells the API server's answers about the node from those of a
// gateway, or of a server at a wrong address.
func (c client) checkReply(name string, node *corev1.Node, err error) error {
	var status *apierrors.StatusError
	switch {
	case err == nil && (node.Name != name || node.UID == ""):
		return errors.New("the reply is not the node; check the server's address, and any proxy before it")
	case !errors.As(err, &status):
		return err
	case apierrors.IsUnexpectedServerError(err):
		return foreignReply(status.ErrStatus.Code)
	case !apierrors.IsNotFound(err):
		if c.token != "" {
			status.ErrStatus.Message = strings.ReplaceAll(status.ErrStatus.Message, c.token, "(token)")
		}
		if apierrors.IsUnauthorized(err) {
			return fmt.Errorf("%w: the server refuses the provider's credentials, which may have expired", err)
		}
		return err
	}
	if about := status.ErrStatus.Details; about != nil && about.Kind == "nodes" && about.Name == name {
		return errGone
	}
	return foreignReply(http.StatusNotFound)
}

// A foreignReply is the code of an HTTP error that is not the API server's
// status for the node. Its body is dropped, since an error page may repeat the
// request's credentials.
type foreignReply int

func (code foreignReply) Error() string {
	return fmt.Sprintf("the reply is %d %s, without the API server's status for the node; check the server's address, and any proxy before it",
		int(code), http.StatusText(int(code)))
}

// statusCode returns the HTTP code of err, or 0.
func statusCode(err error) int {
	var status *apierrors.StatusError
	if errors.As(err, &status) {
		return int(status.ErrStatus.Code)
	}
	var code foreignReply
	errors.As(err, &code)
	return int(code)
}
