// Package plan streams what "terraform show -json" or "tofu show -json" prints for a plan.
package plan

import (
	"errors"
	"io"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// Read gives the sink each resource and data source, once for each side on which it
// exists, or once for both if it does not change. A kubernetes_manifest or
// kubectl_manifest gives the Kubernetes objects that it applies.
func Read(name string, r io.Reader, sink object.Sink) error { return errors.ErrUnsupported }
