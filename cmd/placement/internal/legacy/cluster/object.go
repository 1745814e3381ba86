package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	k8sjson "sigs.k8s.io/json"
)

// raw is json.RawMessage without the copy. That is safe because it is decoded only
// by Unmarshal, from bytes that nothing changes, and it halves the memory needed.
type raw []byte

func (r *raw) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		*r = data
	}
	return nil
}

func (r raw) MarshalJSON() ([]byte, error) { return r, nil }

// decode reads the value of a field, if it is there.
func (r raw) decode(field string, into any) error {
	if r == nil {
		return nil
	}
	if err := k8sjson.UnmarshalCaseSensitivePreserveInts(r, into); err != nil {
		return fmt.Errorf("%s: %w", field, err)
	}
	return nil
}

// A manifest is an object or a list, decoded only as far as it takes to tell what it is.
type manifest struct {
	APIVersion string     `json:"apiVersion"`
	Kind       string     `json:"kind"`
	Metadata   metadata   `json:"metadata"`
	Spec       raw        `json:"spec,omitempty"`
	Status     raw        `json:"status,omitempty"`
	Scheduling raw        `json:"scheduling,omitempty"` // of a RuntimeClass
	Overhead   raw        `json:"overhead,omitempty"`   // likewise
	Items      []manifest `json:"items,omitempty"`
}

// metadata is the part of metav1.ObjectMeta that bears on scheduling.
type metadata struct {
	Name              string                  `json:"name,omitempty"`
	GenerateName      string                  `json:"generateName,omitempty"`
	Namespace         string                  `json:"namespace,omitempty"`
	UID               types.UID               `json:"uid,omitempty"`
	Labels            map[string]string       `json:"labels,omitempty"`
	OwnerReferences   []metav1.OwnerReference `json:"ownerReferences,omitempty"`
	DeletionTimestamp *metav1.Time            `json:"deletionTimestamp,omitempty"`
	Continue          string                  `json:"continue,omitempty"` // of a list
}

func (m metadata) typed() metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: m.Name, Namespace: m.Namespace, UID: m.UID, Labels: m.Labels,
		OwnerReferences: m.OwnerReferences, DeletionTimestamp: m.DeletionTimestamp,
	}
}

// parse reads a document. An array, as jq prints one, counts as a list.
func parse(document []byte) (m manifest, err error) {
	switch document[0] {
	case '{':
		err = unmarshal(document, &m)
	case '[':
		m.Kind, err = "List", unmarshal(document, &m.Items)
	default:
		err = errors.New("it is not a Kubernetes object, but a plain value; kubectl needs -o yaml or -o json")
	}
	return m, err
}

// unmarshal refuses a repeated field, since the last "items" would hide the first.
func unmarshal(document []byte, into any) error {
	repeated, err := k8sjson.UnmarshalStrict(document, into, k8sjson.DisallowDuplicateFields)
	return errors.Join(append(repeated, err)...)
}

func (m *manifest) isList() bool {
	return strings.HasSuffix(m.Kind, "List") && (m.Items != nil || m.Metadata.Name == "")
}

// isObject tells what is meant as an object from other YAML, such as a chart's values.
func (m *manifest) isObject() bool {
	if m.isList() {
		return m.APIVersion != "" || len(m.Items) > 0 && m.Items[0].isObject()
	}
	signs := 0
	for _, sign := range []bool{m.APIVersion != "", m.Kind != "", m.Metadata.Name != "", m.Spec != nil} {
		if sign {
			signs++
		}
	}
	return signs >= 2 && m.group() != "kustomize.config.k8s.io"
}

func (m *manifest) group() string { return schema.FromAPIVersionAndKind(m.APIVersion, m.Kind).Group }

// isCustom reports whether the object is a custom resource.
func (m *manifest) isCustom() bool {
	group := m.group()
	return strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io")
}

func (m *manifest) isNodePool() bool { return m.Kind == "NodePool" && m.group() == "karpenter.sh" }

func (m *manifest) json() ([]byte, error) { return json.Marshal(m) }

// pod decodes a Pod here, since a cluster has many and this takes fewer passes
// than package impact needs.
func (m *manifest) pod() (*corev1.Pod, error) {
	if m.Spec == nil {
		return nil, errors.New("it has no spec")
	}
	pod := &corev1.Pod{ObjectMeta: m.Metadata.typed()}
	var status struct {
		Phase corev1.PodPhase `json:"phase"`
	}
	err := errors.Join(m.Spec.decode("spec", &pod.Spec), m.Status.decode("status", &status))
	pod.Status.Phase = status.Phase

	// Most of a pod's memory is in these, which have no bearing on where it runs.
	pod.Spec.Volumes = slices.Clone(slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Projected != nil || v.ConfigMap != nil || v.Secret != nil }))
	for i := range pod.Spec.Containers {
		c := &pod.Spec.Containers[i]
		c.Env, c.Args, c.VolumeMounts, c.LivenessProbe, c.ReadinessProbe = nil, nil, nil, nil, nil
	}
	return pod, err
}

func (m *manifest) node() (*corev1.Node, error) {
	node := &corev1.Node{ObjectMeta: m.Metadata.typed()}
	var status struct {
		Capacity    corev1.ResourceList `json:"capacity"`
		Allocatable corev1.ResourceList `json:"allocatable"`
	}
	err := errors.Join(m.Spec.decode("spec", &node.Spec), m.Status.decode("status", &status))
	if node.Status.Allocatable = status.Allocatable; status.Allocatable == nil {
		node.Status.Allocatable = status.Capacity // the API server's default
	}
	return node, err
}

// A podHolder is the spec of a workload, as far as it says which resources its pods need.
type podHolder struct {
	Template, JobTemplate      *struct{ Spec podHolder }
	Containers, InitContainers []struct {
		Resources struct{ Limits, Requests map[string]raw }
	}
}

func (h *podHolder) addResources(names map[string]bool) {
	for _, inner := range []*struct{ Spec podHolder }{h.Template, h.JobTemplate} {
		if inner != nil {
			inner.Spec.addResources(names)
		}
	}
	for _, c := range append(h.Containers, h.InitContainers...) {
		for _, list := range []map[string]raw{c.Resources.Limits, c.Resources.Requests} {
			for name := range list {
				names[name] = true
			}
		}
	}
}
