// Package live streams the objects of a running cluster.
package live

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/dynamic"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // for kubeconfigs with an auth-provider
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/words"
)

// Options say how to reach a cluster.
type Options struct {
	Kubeconfig, Context string
	Timeout             time.Duration     // for each request; 0 is no limit
	Progress            func(text string) // called before each request
}

type need int

const (
	required  need = iota // without it, workloads would be missed
	useful                // without it, the review is less exact
	installed             // useful, and not every cluster has it
)

var resources = []struct {
	name     string
	need     need
	versions []string // the preferred one first
}{
	{"deployments", required, []string{"apis/apps/v1"}},
	{"replicasets", useful, []string{"apis/apps/v1"}},
	{"statefulsets", required, []string{"apis/apps/v1"}},
	{"daemonsets", required, []string{"apis/apps/v1"}},
	{"cronjobs", required, []string{"apis/batch/v1"}},
	{"jobs", required, []string{"apis/batch/v1"}},
	{"pods", required, []string{"api/v1"}},
	{"poddisruptionbudgets", useful, []string{"apis/policy/v1"}},
	{"persistentvolumeclaims", useful, []string{"api/v1"}},
	{"persistentvolumes", useful, []string{"api/v1"}},
	{"runtimeclasses", useful, []string{"apis/node.k8s.io/v1"}},
	{"horizontalpodautoscalers", useful, []string{"apis/autoscaling/v1"}},
	{"nodes", useful, []string{"api/v1"}},
	{"deviceclasses", installed, []string{"apis/resource.k8s.io/v1"}},
	{"nodepools", installed, []string{"apis/karpenter.sh/v1", "apis/karpenter.sh/v1beta1"}},
	{"nodeoverlays", installed, []string{"apis/karpenter.sh/v1alpha1"}},
	{"ec2nodeclasses", installed, []string{"apis/karpenter.k8s.aws/v1", "apis/karpenter.k8s.aws/v1beta1"}},
	{"aksnodeclasses", installed, []string{"apis/karpenter.azure.com/v1beta1", "apis/karpenter.azure.com/v1alpha2"}},
	{"gcenodeclasses", installed, []string{"apis/karpenter.k8s.gcp/v1alpha1"}},
	{"nodeclasses", installed, []string{"apis/eks.amazonaws.com/v1"}},
	{"computeclasses", installed, []string{"apis/cloud.google.com/v1"}},
}

// Read lists the cluster's objects. It makes no other request. An error of the
// sink is returned as it is.
func Read(ctx context.Context, o Options, sink object.Sink) error {
	client, err := o.client()
	if err != nil {
		return fmt.Errorf("--live: %w", err)
	}
	l := lister{Options: o, client: client, sink: sink}
	var forbidden []string
	for _, resource := range resources {
		for _, version := range resource.versions {
			if err = l.list(ctx, version, resource.name); !apierrors.IsNotFound(err) {
				break
			}
		}
		switch {
		case l.sinkErr != nil:
			return l.sinkErr
		case err == nil, apierrors.IsNotFound(err) && resource.need == installed:
		case apierrors.IsForbidden(err) && resource.need != required: // even if it is not installed
			forbidden = append(forbidden, resource.name)
		default:
			return fmt.Errorf("--live: cannot list %s: %w", resource.name, err)
		}
	}
	if len(forbidden) > 0 {
		sink.Note(fmt.Sprintf("The cluster's %s, if it has any: this user is forbidden to list them.", words.List(forbidden)))
	}
	return nil
}

func (o Options) client() (*rest.RESTClient, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = o.Kubeconfig, nil // a migration would write files
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: o.Context}).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no kubeconfig names a cluster; set KUBECONFIG, or give --kubeconfig")
	} else if err != nil {
		return nil, err
	}
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{} // requests are made one at a time
	return rest.UnversionedRESTClientFor(dynamic.ConfigFor(config))
}
