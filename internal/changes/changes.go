// Package changes holds what the tests of package impact share: changes of pools
// with their workloads, and the judge of a review against what really ran.
package changes

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
)

// PoolLabel is the label of a node that names its pool.
const PoolLabel = "pool"

const zone = corev1.LabelTopologyZone

// A Change is one line of a recording in impact/testdata.
type Change struct {
	Before, After       []Pool
	Objects             []*unstructured.Unstructured
	RanBefore, RanAfter map[string]Ran

	// Earlier holds the objects before the change, if it edits them.
	Earlier *Change `json:"-"`

	// Unknown is what a review is told that it does not see of the objects.
	Unknown impact.Unknown `json:"-"`

	parsed []*subject
}

// A Pool is the whole truth about some nodes.
type Pool struct {
	Name           string
	Labels, System map[string]string
	Zones          []string
	NodesPerZone   int
	Taints         placement.Taints
	Resources      []string
	Offers         corev1.ResourceList // of a node, beyond plenty of pods and of its Resources
	Size           int64               // in sized.jsonl; see ApplySizes
}

// A Ran says where a workload ran. Its kind decides which field is used.
type Ran struct {
	Bound    int      // a Deployment's replicas
	Pools    []string // a DaemonSet's
	Ordinals []string // a StatefulSet's
}

// Nodes returns the nodes of the pools, with a prefix to their names.
func Nodes(prefix string, pools []Pool) (nodes []corev1.Node) {
	for _, p := range pools {
		offered := corev1.ResourceList{corev1.ResourcePods: resource.MustParse("10000")}
		for _, name := range p.Resources {
			offered[corev1.ResourceName(name)] = resource.MustParse("10000")
		}
		maps.Copy(offered, p.Offers)
		for i := range len(p.Zones) * p.NodesPerZone {
			name := fmt.Sprintf("%s-%s-%d", prefix, p.Name, i)
			labels := map[string]string{PoolLabel: p.Name, zone: p.Zones[i%len(p.Zones)], corev1.LabelHostname: name}
			maps.Copy(labels, p.Labels)
			maps.Copy(labels, p.System)
			nodes = append(nodes, corev1.Node{
				ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
				Spec:       corev1.NodeSpec{Taints: p.Taints.ToCoreV1()},
				Status:     corev1.NodeStatus{Capacity: offered, Allocatable: offered},
			})
		}
	}
	return nodes
}

// Real returns the pools as their nodes show them.
func Real(pools []Pool) []impact.Pool { return impact.PoolsOf(Nodes("node", pools), PoolLabel) }

// Declared returns the pools as a configuration declares them.
func Declared(pools []Pool) (out []impact.Pool) {
	for _, p := range pools {
		zones := placement.Requirements{{Key: zone, Operator: placement.OpIn, Values: p.Zones}}
		out = append(out, impact.Pool{Name: p.Name, Labels: p.Labels, Taints: p.Taints, Requirements: zones})
	}
	return out
}

// Workloads reads the change's objects.
func (c *Change) Workloads() ([]impact.Workload, error) {
	var objects []runtime.Object
	for _, o := range c.Objects {
		objects = append(objects, impact.Object{Object: o, Unknown: c.Unknown})
	}
	return impact.Workloads(objects...)
}

// A subject is a workload of a change, in the shape that all three kinds share.
type subject struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Replicas int                    `json:"replicas"`
		Template corev1.PodTemplateSpec `json:"template"`
	} `json:"spec"`
	volumeZones []string // by ordinal
}

func (c *Change) subjects() (out []*subject) {
	if c.parsed != nil {
		return c.parsed
	}
	zones := map[string]string{}
	for _, o := range c.Objects {
		switch o.GetKind() {
		case "PersistentVolume":
			pv := typed[corev1.PersistentVolume](o)
			zones[pv.Name] = pv.Spec.NodeAffinity.Required.NodeSelectorTerms[0].MatchExpressions[0].Values[0]
		case "Deployment", "DaemonSet", "StatefulSet":
			out = append(out, typed[subject](o))
		}
	}
	for _, s := range out {
		for i := 0; s.Kind == "StatefulSet" && i < s.Spec.Replicas; i++ {
			s.volumeZones = append(s.volumeZones, zones[fmt.Sprintf("pv-%s-%d", s.Name, i)])
		}
	}
	c.parsed = out
	return out
}

func typed[T any](u *unstructured.Unstructured) *T {
	out := new(T)
	data, err := u.MarshalJSON()
	if err = errors.Join(err, json.Unmarshal(data, out)); err != nil {
		panic(err)
	}
	return out
}

func (s *subject) spreads() []corev1.TopologySpreadConstraint {
	return slices.DeleteFunc(slices.Clone(s.Spec.Template.Spec.TopologySpreadConstraints), func(c corev1.TopologySpreadConstraint) bool {
		return c.WhenUnsatisfiable != corev1.DoNotSchedule
	})
}

func (s *subject) apartKeys() (keys []string) {
	for _, t := range placement.AffinityFromCoreV1(s.Spec.Template.Spec.Affinity).PodAnti.Required {
		keys = append(keys, t.TopologyKey)
	}
	return keys
}
