// Package live streams the objects of a running cluster.
package live

import (
	"context"
	"errors"
	"time"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// Options say how to reach a cluster.
type Options struct {
	Kubeconfig, Context string
	Timeout             time.Duration     // for each request
	Progress            func(text string) // called before each request
}

// Read lists the cluster's objects. It makes no other request.
func Read(ctx context.Context, o Options, sink object.Sink) error { return errors.ErrUnsupported }
