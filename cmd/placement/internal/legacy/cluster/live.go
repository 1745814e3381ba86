package cluster

import (
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/dynamic"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // for kubeconfigs with an auth-provider
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Live says how to reach a cluster.
type Live struct {
	Kubeconfig, Context string
	Timeout             time.Duration                      // for each request
	Progress            func(resource string, objects int) // called before each request
}

// LiveSource stands in for the file of an object that came from the API server.
const LiveSource = "cluster"

const pageSize = "500"

type need int

const (
	required  need = iota // without it, workloads would be missed
	useful                // without it, the review is less exact
	installed             // useful, and not every cluster has it
)

var resources = []struct {
	name     string
	versions []string // the preferred one first
	need     need
}{
	{"deployments", []string{"apis/apps/v1"}, required},
	{"replicasets", []string{"apis/apps/v1"}, useful},
	{"statefulsets", []string{"apis/apps/v1"}, required},
	{"daemonsets", []string{"apis/apps/v1"}, required},
	{"cronjobs", []string{"apis/batch/v1"}, required},
	{"jobs", []string{"apis/batch/v1"}, required},
	{"pods", []string{"api/v1"}, required},
	{"persistentvolumeclaims", []string{"api/v1"}, useful},
	{"persistentvolumes", []string{"api/v1"}, useful},
	{"runtimeclasses", []string{"apis/node.k8s.io/v1"}, useful},
	{"horizontalpodautoscalers", []string{"apis/autoscaling/v1"}, useful},
	{"nodes", []string{"api/v1"}, useful},
	{"deviceclasses", []string{"apis/resource.k8s.io/v1"}, installed},
	{"nodepools", []string{"apis/karpenter.sh/v1", "apis/karpenter.sh/v1beta1"}, installed},
	{"ec2nodeclasses", []string{"apis/karpenter.k8s.aws/v1"}, installed},
}

// ReadLive lists the cluster's objects. It makes no other request.
func (r *Reader) ReadLive(ctx context.Context, l Live) error {
	client, err := l.client()
	if err != nil {
		return fmt.Errorf("--live: %w", err)
	}
	for _, resource := range resources {
		for _, version := range resource.versions {
			if err = r.list(ctx, l, client, path.Join(version, resource.name)); !apierrors.IsNotFound(err) {
				break
			}
		}
		switch {
		case err == nil, apierrors.IsNotFound(err) && resource.need == installed:
		case apierrors.IsForbidden(err) && resource.need != required:
			r.notChecked = append(r.notChecked, fmt.Sprintf("The cluster's %s, if it has any: this user is forbidden to list them.", resource.name))
		case errors.Is(err, context.DeadlineExceeded):
			return fmt.Errorf("--live: cannot list %s: the server did not answer within %s; see --request-timeout", resource.name, l.Timeout)
		default:
			return fmt.Errorf("--live: cannot list %s: %w", resource.name, err)
		}
	}
	return nil
}

func (l Live) client() (*rest.RESTClient, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = l.Kubeconfig, nil // a migration would write files
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: l.Context}).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no kubeconfig names a cluster; set KUBECONFIG, or give --kubeconfig")
	} else if err != nil {
		return nil, err
	}
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{} // requests are made one at a time
	return rest.UnversionedRESTClientFor(dynamic.ConfigFor(config))
}

func (r *Reader) list(ctx context.Context, l Live, client *rest.RESTClient, url string) error {
	for next := ""; ; {
		l.Progress(path.Base(url), len(r.objects))
		request := client.Get().AbsPath(url).SetHeader("Accept", "application/json").Param("limit", pageSize)
		if next != "" {
			request.Param("continue", next)
		}
		limited, cancel := context.WithTimeout(ctx, l.Timeout)
		result := request.Do(limited)
		cancel()
		if err := result.Error(); err != nil {
			return err
		}
		body, _ := result.Raw() // its error is the one above
		var page manifest
		if err := raw(body).decode("the reply", &page); err != nil {
			return err
		}
		if !page.isList() {
			return errors.New("the reply is not a list")
		}
		if err := r.add(object{manifest: &page, source: LiveSource, document: path.Base(url)}); err != nil {
			return err
		}
		switch page.Metadata.Continue {
		case "":
			return nil
		case next:
			return errors.New("the server sent the same page twice")
		}
		next = page.Metadata.Continue
	}
}
