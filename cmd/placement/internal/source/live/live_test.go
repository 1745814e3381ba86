package live_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/live"
)

type sink struct {
	objects      []object.Object
	names, notes []string
	err          error
}

func (s *sink) Object(o object.Object) error {
	s.objects, s.names = append(s.objects, o), append(s.names, o.String())
	return s.err
}
func (s *sink) Unread(object.Unread) {}
func (s *sink) Note(sentence string) { s.notes = append(s.notes, sentence) }

// handlers answer for a resource, by its name or its whole path.
type handlers map[string]http.HandlerFunc

// serve starts a cluster with no objects and no custom resources, but for the handlers'.
func serve(t *testing.T, h handlers) live.Options {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, http.MethodGet, r.Method)
		w.Header().Set("Content-Type", "application/json")
		switch {
		case h[r.URL.Path] != nil:
			h[r.URL.Path](w, r)
		case h[path.Base(r.URL.Path)] != nil:
			h[path.Base(r.URL.Path)](w, r)
		case strings.Contains(r.URL.Path, ".") && !strings.Contains(r.URL.Path, "node.k8s.io"):
			refuse(http.StatusNotFound, "NotFound")(w, r)
		default:
			page("v1", "", "")(w, r)
		}
	}))
	t.Cleanup(server.Close)
	config := filepath.Join(t.TempDir(), "config")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, "{apiVersion: v1, kind: Config, current-context: c, clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: c, context: {cluster: c}}]}", server.URL), 0o600))
	return live.Options{Kubeconfig: config, Timeout: time.Minute}
}

func page(version, kind, next string, names ...string) http.HandlerFunc {
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = fmt.Sprintf(`{"metadata": {"name": %q}}`, name)
	}
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"apiVersion": %q, "items": [%s], "kind": "%sList", "metadata": {"continue": %q}}`, version, strings.Join(items, ","), kind, next)
	}
}

func refuse(code int, reason string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(code)
		_, _ = fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "reason": %q, "message": %[2]q}`, code, reason)
	}
}

func byQuery(t *testing.T, h handlers) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if assert.Contains(t, h, r.URL.RawQuery) {
			h[r.URL.RawQuery](w, r)
		}
	}
}

func read(t *testing.T, h handlers) (*sink, error) {
	t.Helper()
	var s sink
	return &s, live.Read(t.Context(), serve(t, h), &s)
}

func TestEveryPageIsRead(t *testing.T) {
	s, err := read(t, handlers{"pods": byQuery(t, handlers{
		"limit=500":            page("v1", "Pod", "2", "a"),
		"continue=2&limit=500": page("v1", "Pod", "3"),
		"continue=3&limit=500": page("v1", "Pod", "", "b"),
	})})
	require.NoError(t, err)
	require.Equal(t, []string{"Pod a", "Pod b"}, s.names)
	assert.Equal(t, object.Origin{File: object.Cluster}, s.objects[1].Origin)
	assert.Equal(t, object.FromLive, s.objects[1].Input)
	assert.Equal(t, object.Both, s.objects[1].Sides)
	assert.Empty(t, s.notes)
}

func TestAnExpiredTokenLosesAndRepeatsNothing(t *testing.T) {
	s, err := read(t, handlers{"nodes": page("v1", "Node", "", "b"), "pods": byQuery(t, handlers{
		"limit=500":            page("v1", "Pod", "2", "b"),
		"continue=2&limit=500": refuse(http.StatusGone, "Expired"),
		"":                     page("v1", "Pod", "", "a", "b", "c"),
	})})
	require.NoError(t, err)
	assert.Equal(t, []string{"Pod b", "Pod a", "Pod c", "Node b"}, s.names)
}

func TestAPassingFailureIsTriedAgain(t *testing.T) {
	for name, fail := range map[string]http.HandlerFunc{
		"429":            refuse(http.StatusTooManyRequests, "TooManyRequests"),
		"500":            refuse(http.StatusInternalServerError, "InternalError"),
		"a proxy's page": func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<html>", http.StatusBadGateway) },
		"cut short": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			_, _ = fmt.Fprint(w, "{")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var failed atomic.Bool
			s, err := read(t, handlers{"pods": func(w http.ResponseWriter, r *http.Request) {
				if failed.Swap(true) {
					page("v1", "Pod", "", "a")(w, r)
				} else {
					fail(w, r)
				}
			}})
			require.NoError(t, err)
			assert.Equal(t, []string{"Pod a"}, s.names)
		})
	}
}

func TestAForbiddenListIsANoteUnlessItHoldsWorkloads(t *testing.T) {
	forbid := refuse(http.StatusForbidden, "Forbidden")
	s, err := read(t, handlers{"poddisruptionbudgets": forbid, "nodes": forbid, "nodepools": forbid})
	require.NoError(t, err)
	assert.Equal(t, []string{"The cluster's poddisruptionbudgets, nodes and nodepools, if it has any: this user is forbidden to list them."}, s.notes)

	for _, resource := range []string{"deployments", "statefulsets", "daemonsets", "cronjobs", "jobs", "pods"} {
		_, err = read(t, handlers{resource: forbid})
		require.EqualError(t, err, "--live: cannot list "+resource+": Forbidden")
	}
}

func TestBudgetsAndWhatIsInstalledAreListed(t *testing.T) {
	h, want := handlers{}, []string(nil)
	for at, kind := range map[string]string{
		"policy/v1/poddisruptionbudgets": "PodDisruptionBudget", "karpenter.sh/v1beta1/nodepools": "NodePool", "karpenter.sh/v1alpha1/nodeoverlays": "NodeOverlay",
		"karpenter.k8s.aws/v1/ec2nodeclasses": "EC2NodeClass", "karpenter.azure.com/v1beta1/aksnodeclasses": "AKSNodeClass",
		"karpenter.k8s.gcp/v1alpha1/gcenodeclasses": "GCENodeClass", "eks.amazonaws.com/v1/nodeclasses": "NodeClass", "cloud.google.com/v1/computeclasses": "ComputeClass",
	} {
		h["/apis/"+at], want = page(path.Dir(at), kind, "", "x"), append(want, kind+" x")
	}
	s, err := read(t, h)
	require.NoError(t, err)
	assert.ElementsMatch(t, want, s.names)
}

func TestABadServerIsAnError(t *testing.T) {
	for want, h := range map[string]http.HandlerFunc{
		"the server sent the same page twice": page("v1", "Pod", "again", "a"),
		"the reply is not a list":             func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<html>") },
		"NotFound":                            refuse(http.StatusNotFound, "NotFound"),
		"Unauthorized":                        refuse(http.StatusUnauthorized, "Unauthorized"),
	} {
		_, err := read(t, handlers{"pods": h})
		require.EqualError(t, err, "--live: cannot list pods: "+want)
	}
}

func TestASilentServerIsGivenUp(t *testing.T) {
	o := serve(t, handlers{"deployments": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }})
	o.Timeout = 50 * time.Millisecond
	assert.ErrorContains(t, live.Read(t.Context(), o, &sink{}), "did not answer within 50ms; see --request-timeout")
}

func TestTheSinksErrorEndsTheList(t *testing.T) {
	s := sink{err: errors.New("no")}
	assert.Equal(t, s.err, live.Read(t.Context(), serve(t, handlers{"pods": page("v1", "Pod", "", "a", "b")}), &s))
	assert.Len(t, s.names, 1)
}
