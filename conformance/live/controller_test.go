package live_test

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	"sigs.k8s.io/yaml"

	"github.com/placement/placement"
	pools "github.com/placement/placement/conformance/pool"
	"github.com/placement/placement/internal/testkit"
)

// A poolCluster is the cluster with the CRD of pools installed.
type poolCluster struct {
	ctrlclient.Client
	config *rest.Config
}

func newPoolCluster(t *testing.T) poolCluster {
	t.Helper()
	config, scheme := installCRD(t, "pool", "pools"), runtime.NewScheme()
	ctrllog.SetLogger(logr.Discard())
	pools.AddToScheme(scheme)
	require.NoError(t, errors.Join(corev1.AddToScheme(scheme), admissionv1.AddToScheme(scheme)))
	c, err := ctrlclient.New(config, ctrlclient.Options{Scheme: scheme})
	require.NoError(t, err)
	return poolCluster{c, config}
}

// poolOn returns a pool of the nodes that have the label.
func poolOn(name, label, taints, startup string) *pools.Pool {
	return &pools.Pool{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: pools.Spec{
		Nodes:  placement.Requirements{{Key: label, Operator: placement.OpExists}}.NodeAffinity(),
		Taints: testkit.Taints(taints), StartupTaints: testkit.Taints(startup),
	}}
}

func soon(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, 3*time.Minute, 50*time.Millisecond)
}

// A crashingController runs the controller, and ends it as soon as one of its
// writes to a node has landed, before it hears the reply. Then it starts anew.
type crashingController struct {
	crashes  atomic.Int32
	requests sync.Map // each "verb resource" that it has asked for
}

type poolTransport func(*http.Request) (*http.Response, error)

func (f poolTransport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (c *crashingController) runOnce(ctx context.Context, cluster poolCluster) error {
	ctx, crash := context.WithCancel(ctx)
	defer crash()
	config := rest.CopyConfig(cluster.config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return poolTransport(func(r *http.Request) (*http.Response, error) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			c.note(r)
			response, err := next.RoundTrip(r)
			if err == nil && r.Method == http.MethodPatch && response.StatusCode == http.StatusOK {
				c.crashes.Add(1)
				crash()
				return nil, errors.Join(errors.New("crashed"), response.Body.Close())
			}
			return response, err
		})
	})
	m, err := manager.New(config, manager.Options{
		Scheme:     cluster.Scheme(),
		Metrics:    metrics.Options{BindAddress: "0"},
		Controller: ctrlconfig.Controller{SkipNameValidation: new(true)},
	})
	if err == nil {
		err = pools.Setup(m)
	}
	if err == nil {
		err = m.Start(ctx)
	}
	if ctx.Err() != nil {
		err = nil // whatever the crash interrupted
	}
	return err
}

// note records the permission that a request needs.
func (c *crashingController) note(r *http.Request) {
	_, target, _ := strings.Cut(r.URL.Path, "/v1/")
	if target == "" {
		return // discovery, which everyone may read
	}
	resource, name := path.Split(target)
	verb := map[string]string{http.MethodGet: "get", http.MethodPut: "update", http.MethodPatch: "patch"}[r.Method]
	if resource == "" && r.Method == http.MethodGet {
		resource, verb = name, "list"
		if r.URL.Query().Has("watch") {
			verb = "watch"
		}
	}
	c.requests.Store(verb+" "+strings.TrimSuffix(resource, "/"), true)
}

func poolPermissions(t *testing.T) (permissions []string) {
	t.Helper()
	data, err := os.ReadFile("../pool/role.yaml")
	require.NoError(t, err)
	var role rbacv1.ClusterRole
	require.NoError(t, yaml.Unmarshal(data, &role))
	for _, rule := range role.Rules {
		for _, verb := range rule.Verbs {
			for _, resource := range rule.Resources {
				permissions = append(permissions, verb+" "+resource)
			}
		}
	}
	return permissions
}

// changeNode makes a change as another writer would, until it lands.
func changeNode(ctx context.Context, name string, d placement.Diff) error {
	for {
		node, err := client.Nodes().Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		patch, err := d.NodePatch(node)
		if err != nil {
			return err
		}
		if _, err = client.Nodes().Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{}); !apierrors.IsConflict(err) {
			return err
		}
	}
}

// rivalWrites counts up in a taint of its own on each node. It fails if a write
// of the controller's ever undoes one of its own.
func rivalWrites(ctx context.Context, nodes []string) error {
	counter := func(n int) placement.Taints { return testkit.Taints(fmt.Sprintf("rival=%d:NoSchedule", n)) }
	for n := 1; ; n++ {
		for _, name := range nodes {
			node, err := client.Nodes().Get(context.Background(), name, metav1.GetOptions{})
			if err != nil {
				return err
			}
			if live := placement.TaintsFromCoreV1(node.Spec.Taints); !live.Only(counter(0)).Equal(counter(n - 1)) {
				return fmt.Errorf("the rival wrote %s to %s, which now has %s", counter(n-1), name, live)
			}
			if err := changeNode(context.Background(), name, placement.Diff{Update: counter(n)}); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func TestPoolsShareNodesThroughCrashesAndARival(t *testing.T) {
	cluster, ctx := newPoolCluster(t), t.Context()
	nodes := []string{"pooled-both", "pooled-one"}
	createNode(t, placement.Node{Name: nodes[0], Labels: map[string]string{"in-gpu": "", "in-batch": ""}, Taints: testkit.Taints("rival=0:NoSchedule")})
	createNode(t, placement.Node{Name: nodes[1], Labels: map[string]string{"in-gpu": ""}, Taints: testkit.Taints("rival=0:NoSchedule")})

	var controller crashingController
	var running sync.WaitGroup
	t.Cleanup(running.Wait) // ctx ends first
	running.Go(func() { assert.NoError(t, rivalWrites(ctx, nodes)) })
	running.Go(func() {
		var err error
		for ctx.Err() == nil && err == nil {
			err = controller.runOnce(ctx, cluster)
		}
		assert.NoError(t, err)
	})

	// settles waits for a node's taints, the rival's aside, and for its records.
	settles := func(name, taints string, owners ...string) {
		t.Helper()
		soon(t, func(c *assert.CollectT) {
			node, err := client.Nodes().Get(ctx, name, metav1.GetOptions{})
			require.NoError(c, err)
			assert.Equal(c, testkit.Taints(taints).Keeper(), placement.TaintsFromCoreV1(node.Spec.Taints).Without(testkit.Taints("rival:NoSchedule")...).Keeper())
			assert.Equal(c, strings.Join(owners, ","), strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(node.Annotations)), ","), "pools.example.com/", ""))
		})
	}
	remove := func(p *pools.Pool) {
		t.Helper()
		require.NoError(t, cluster.Delete(ctx, p))
		soon(t, func(c *assert.CollectT) {
			assert.True(c, apierrors.IsNotFound(cluster.Get(ctx, ctrlclient.ObjectKeyFromObject(p), &pools.Pool{})))
		})
	}
	outsider := func(name, change string) {
		t.Helper()
		d, err := placement.ParseDiff(change)
		require.NoError(t, err)
		require.NoError(t, changeNode(ctx, name, d))
	}

	gpu := poolOn("gpu", "in-gpu", "shared=1:NoSchedule,gpu=a100:NoSchedule", "starting:NoSchedule")
	batch := poolOn("batch", "in-batch", "shared=1:NoSchedule,batch:NoExecute", "")
	require.NoError(t, errors.Join(cluster.Create(ctx, gpu), cluster.Create(ctx, batch)))
	settles(nodes[0], "shared=1:NoSchedule,gpu=a100:NoSchedule,starting:NoSchedule,batch:NoExecute", "batch", "gpu")
	settles(nodes[1], "shared=1:NoSchedule,gpu=a100:NoSchedule,starting:NoSchedule", "gpu")

	// The write that puts gpu back would put starting back too, if any did.
	outsider(nodes[0], "starting-,gpu-")
	settles(nodes[0], "shared=1:NoSchedule,gpu=a100:NoSchedule,batch:NoExecute", "batch", "gpu")

	require.NoError(t, cluster.Patch(ctx, gpu, ctrlclient.RawPatch(types.MergePatchType,
		[]byte(`{"spec":{"taints":[{"key":"shared","value":"1","effect":"NoSchedule"},{"key":"gpu","value":"h100","effect":"NoExecute"}]}}`))))
	settles(nodes[0], "shared=1:NoSchedule,gpu=h100:NoExecute,batch:NoExecute", "batch", "gpu")
	settles(nodes[1], "shared=1:NoSchedule,gpu=h100:NoExecute,starting:NoSchedule", "gpu")

	// The second node leaves the pool.
	_, err := client.Nodes().Patch(ctx, nodes[1], types.MergePatchType, []byte(`{"metadata":{"labels":{"in-gpu":null}}}`), metav1.PatchOptions{})
	require.NoError(t, err)
	settles(nodes[1], "starting:NoSchedule")

	remove(gpu)
	settles(nodes[0], "shared=1:NoSchedule,batch:NoExecute", "batch")
	remove(batch)
	settles(nodes[0], "")
	// Had gpu taken the shared taint away, batch would have needed a tenth.
	assert.EqualValues(t, 9, controller.crashes.Load(), "one write for each change to a node")

	permissions := poolPermissions(t)
	for request := range controller.requests.Range {
		assert.Contains(t, permissions, request)
	}
}

func TestWebhookRefusesWhatTheSchemaCannot(t *testing.T) {
	cluster, ctx := newPoolCluster(t), t.Context()
	invalid := poolOn("invalid", "not a key", strings.Repeat("p", 254)+"/a:NoSchedule", "")
	misspelled := &unstructured.Unstructured{}
	require.NoError(t, misspelled.UnmarshalJSON([]byte(`{"apiVersion":"example.com/v1","kind":"Pool","metadata":{"name":"misspelled"},"spec":{"nodes":{"required":{}}}}`)))
	try := func(p ctrlclient.Object) error {
		return cluster.Create(ctx, p.DeepCopyObject().(ctrlclient.Object), ctrlclient.DryRunAll)
	}
	require.NoError(t, errors.Join(try(invalid), try(misspelled)), "the schema alone accepts these")
	require.ErrorContains(t, try(poolOn(strings.Repeat("n", 64), "a", "", "")), "63 characters")

	require.NoError(t, cluster.Create(ctx, misspelled.DeepCopy()))
	listed := cluster.List(ctx, &pools.PoolList{})
	require.NoError(t, cluster.Delete(ctx, misspelled))
	require.ErrorContains(t, listed, "unknown field", "without the webhook, one pool keeps all from being listed")

	server := httptest.NewTLSServer(admission.WithValidator(cluster.Scheme(), pools.Validator{}))
	t.Cleanup(server.Close)
	webhooks := &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "pools"}, Webhooks: []admissionv1.ValidatingWebhook{{
		Name:         "pools.example.com",
		ClientConfig: admissionv1.WebhookClientConfig{URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})},
		Rules: []admissionv1.RuleWithOperations{{
			Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
			Rule:       admissionv1.Rule{APIGroups: []string{"example.com"}, APIVersions: []string{"v1"}, Resources: []string{"pools"}},
		}},
		SideEffects: new(admissionv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
	}}}
	require.NoError(t, cluster.Create(ctx, webhooks))
	t.Cleanup(func() {
		ctx = context.Background()
		require.NoError(t, cluster.Delete(ctx, webhooks))
		soon(t, func(c *assert.CollectT) { assert.NoError(c, try(invalid)) })
	})
	soon(t, func(c *assert.CollectT) { assert.ErrorContains(c, try(misspelled), "unknown field") })

	assert.Equal(t, []string{
		"[0].key", // of spec.taints
		"spec.nodes.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].key",
	}, refused(t, try(invalid)))
	assert.Equal(t, []string{"spec.startupTaints"}, refused(t, try(poolOn("twice", "a", "a:NoSchedule", "a:NoSchedule"))))
	require.NoError(t, try(poolOn("valid", "a", "a:NoSchedule", "b:NoSchedule")))
}
