package yaml_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/testkit"
)

func TestEveryFieldOfAPoolKeepsItsMeaning(t *testing.T) {
	full := impact.Pool{
		Name: "p", Labels: placement.Labels{"a": "true"}, Taints: testkit.Taints("t=1:NoSchedule"),
		Requirements: placement.Requirements{{Key: "b", Operator: placement.OpIn, Values: []string{"1.10"}}},
		Resources:    []string{"example.com/gpu"}, MaxNodes: 3, Complete: true,
		Allocatable:   corev1.ResourceList{"cpu": resource.MustParse("3920m"), "memory": resource.MustParse("15Gi"), "pods": resource.MustParse("110"), "example.com/x": resource.MustParse("1e3")},
		UnknownLabels: []string{"*"}, UnknownTaints: true, Replaced: true, SameUnknowns: true, Balanced: true,
		MinAllocatable: corev1.ResourceList{"memory": resource.MustParse("14Gi")}, Limits: corev1.ResourceList{"cpu": resource.MustParse("100")},
		Nodes: []string{"n1"}, Drain: &impact.Drain{By: "EKS", Forced: true, Seconds: 900, DoNotDisrupt: true},
	}
	for field, value := range reflect.ValueOf(full).Fields() {
		require.False(t, value.IsZero() && field.Tag.Get("json") != "-", "set %s, and add it to the type that YAML goes through", field.Name)
	}
	pools := []impact.Pool{full, {Name: "unknown resources"}, {Name: "none", Resources: []string{}}}
	check := func(t *testing.T, l library) {
		data, err := l.marshal(pools)
		require.NoError(t, err)
		var back []impact.Pool
		require.NoError(t, l.unmarshal(data, &back), string(data))
		require.Len(t, back, len(pools))
		assert.True(t, equality.Semantic.DeepEqual(full, back[0]), string(data))
		assert.Equal(t, pools[1:], back[1:], string(data))
	}
	check(t, library{"json", json.Marshal, json.Unmarshal})
	eachLibrary(t, check)

	data, err := json.Marshal(pools[1])
	require.NoError(t, err)
	assert.JSONEq(t, `{"name": "unknown resources", "resources": null}`, string(data), "as it was released")
}

func TestAPoolAsPeopleWriteIt(t *testing.T) {
	eachLibrary(t, func(t *testing.T, l library) {
		var p impact.Pool
		require.NoError(t, l.unmarshal([]byte("name: p\nallocatable: {cpu: 1.5, pods: 110, memory: 16Gi}\n"), &p))
		assert.Equal(t, []int64{1500, 110, 16 << 30}, []int64{p.Allocatable.Cpu().MilliValue(), p.Allocatable.Pods().Value(), p.Allocatable.Memory().Value()})
		for _, field := range []string{"allocatable", "minAllocatable", "limits"} {
			assert.Error(t, l.unmarshal([]byte(field+": {memory: 16GB}"), &p), field)
		}
	})
}
