package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
)

// The conformance module drives the provider with real programs.

// Users' state and configurations are written against these types.
func TestFrozenSchema(t *testing.T) {
	resp, err := providerserver.NewProtocol6(placementProvider{})().GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	require.NoError(t, err)
	require.Empty(t, resp.Diagnostics)
	assert.Equal(t, `tftypes.Object["config_context":tftypes.String, "config_path":tftypes.String]`, resp.Provider.ValueType().String())
	assert.Equal(t,
		`tftypes.Object["node":tftypes.String, "taint":tftypes.Set[tftypes.Object["effect":tftypes.String, "key":tftypes.String, "value":tftypes.String]]]`,
		resp.ResourceSchemas["placement_node_taints"].ValueType().String())
	assert.Len(t, resp.Functions, 3)
}

// A real server gives a conflict only by chance. This one has another writer
// get in first, twice.
func TestReconcileRetriesOnAConflict(t *testing.T) {
	node := corev1.Node{Spec: corev1.NodeSpec{Taints: []corev1.Taint{{Key: "mine", Effect: "NoSchedule"}}}}
	version := 1
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPatch {
			var patch corev1.Node
			assert.NoError(t, json.NewDecoder(r.Body).Decode(&patch))
			if version < 3 {
				node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: "other" + strconv.Itoa(version), Effect: "NoSchedule"})
				version++
			}
			if patch.ResourceVersion != strconv.Itoa(version) {
				w.WriteHeader(http.StatusConflict)
				return
			}
			node.Spec = patch.Spec
		}
		node.ResourceVersion = strconv.Itoa(version)
		w.Header().Set("Content-Type", "application/json")
		assert.NoError(t, json.NewEncoder(w).Encode(node))
	}))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(file, []byte(`{"current-context": "x", "contexts": [{"name": "x", "context": {"cluster": "x"}}],
		"clusters": [{"name": "x", "cluster": {"server": "`+server.URL+`"}}]}`), 0o600))

	c := cluster(config{Path: types.StringValue(file)}.connect)
	require.NoError(t, c.reconcile(t.Context(), "n", placement.Taints{{Key: "mine", Effect: "NoSchedule"}}, nil))
	live, err := c.taints(t.Context(), "n")
	require.NoError(t, err)
	assert.Equal(t, "other1=:NoSchedule,other2=:NoSchedule", live.String())
}
