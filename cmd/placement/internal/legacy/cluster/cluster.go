// Package cluster reads the cluster as it is, from files or from its API server.
package cluster

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/legacy/poolfile"
	"github.com/placement/placement/impact"
)

// A Cluster is what the inputs say of the cluster as it is.
type Cluster struct {
	Workloads  []impact.Workload
	Nodes      []*corev1.Node
	Pools      *pool.Set       // its NodePools, each on both sides
	Requested  map[string]bool // the resources that some workload asks for
	HasPods    bool            // something holds pods, even if it is not read
	NotChecked []string

	sources map[id]string
}

// Source returns the file that a workload came from.
func (c *Cluster) Source(w impact.Workload) string { return c.sources[idOf(w)] }

// An id is equal for two copies of one object.
type id struct{ group, kind, namespace, name string }

func idOf(w impact.Workload) id { return id{"", w.Kind, Namespace(w.Pod.Namespace), w.Pod.Name} }

// Namespace gives an object without a namespace the one that kubectl would.
func Namespace(namespace string) string { return cmp.Or(namespace, metav1.NamespaceDefault) }

// An object is a manifest, and where it came from.
type object struct {
	*manifest
	source, document string
	item             int // its number in a list, from 1; or 0
}

func (o object) place() string {
	if o.item > 0 {
		return fmt.Sprintf("%s: item %d", o.document, o.item)
	}
	return o.document
}

func (o object) fault(err error) error {
	return fmt.Errorf("%s: %s %s: %w", o.place(), o.Kind, strings.TrimPrefix(o.Metadata.Namespace+"/"+o.Metadata.Name, "/"), err)
}

func (o object) id() id {
	i := id{"", o.Kind, Namespace(o.Metadata.Namespace), o.Metadata.Name}
	if o.isCustom() {
		i.group = o.group()
	}
	if slices.Contains([]string{"Node", "NodePool", "PersistentVolume", "RuntimeClass", "DeviceClass"}, o.Kind) {
		i.namespace = ""
	}
	return i
}

// A Reader collects objects. One that is given twice counts as it was given last.
type Reader struct {
	objects    []object
	index      map[id]int
	skipped    []string // the files of a directory that hold no object
	notChecked []string
}

func (r *Reader) add(o object) error {
	if o.Kind == "" {
		return fmt.Errorf("%s: it has no kind, so it is not a Kubernetes object", o.place())
	}
	if o.isList() {
		return r.addItems(o)
	}
	if o.Items != nil && !o.isCustom() {
		return o.fault(errors.New("it has items, as a list does; if two documents were joined, put --- between them"))
	}
	if r.index == nil {
		r.index = map[id]int{}
	}
	if o.Metadata.Name == "" { // each is an object of its own
		o.Metadata.Name = o.Metadata.GenerateName
	} else if i, given := r.index[o.id()]; given {
		r.objects[i] = o
		return nil
	}
	r.index[o.id()], r.objects = len(r.objects), append(r.objects, o)
	return nil
}

func (r *Reader) addItems(list object) error {
	for i := range list.Items {
		item := &list.Items[i]
		if item.Kind == "" { // the API server leaves it off the items of a PodList
			item.APIVersion, item.Kind = list.APIVersion, strings.TrimSuffix(list.Kind, "List")
		}
		if err := r.add(object{item, list.source, list.place(), i + 1}); err != nil {
			return err
		}
	}
	return nil
}

// Cluster decodes what was collected.
func (r *Reader) Cluster() (*Cluster, error) {
	d := decoder{Cluster: &Cluster{Requested: map[string]bool{}, sources: map[id]string{}}, least: map[id]int{}}
	for _, o := range r.objects {
		if err := d.decode(o); err != nil {
			return nil, o.fault(err)
		}
	}
	c := d.Cluster
	var err error
	if c.Workloads, err = impact.Workloads(d.typed...); err != nil {
		return nil, d.locate(err)
	}
	for i, w := range c.Workloads {
		c.Workloads[i].Replicas = max(w.Replicas, d.least[idOf(w)])
	}
	c.Pools = poolfile.Changes(&d.pools, &d.pools)

	unread, holdsPods := r.unreadKinds()
	c.HasPods = holdsPods || len(c.Workloads) > 0
	c.NotChecked = slices.Concat(r.notChecked, unread, idleWorkloads(c.Workloads), r.skippedFiles())
	return c, nil
}

// A decoder sorts objects by what they say of the cluster.
type decoder struct {
	*Cluster
	typed   []runtime.Object // for impact.Workloads
	origins []object         // of each of those
	least   map[id]int       // the replicas that autoscalers keep
	pools   poolfile.Side
}

func (d *decoder) decode(o object) error {
	switch {
	case o.isNodePool() || strings.HasSuffix(o.Kind, "NodeClass"):
		data, err := o.json()
		if err == nil {
			_, err = d.pools.ReadObject(data, o.source)
		}
		return err
	case o.isCustom():
		return nil
	case o.Kind == "Node":
		return d.decodeNode(o)
	case o.Kind == "HorizontalPodAutoscaler":
		return d.decodeAutoscaler(o)
	}
	typed, err := d.forImpact(o)
	d.typed, d.origins, d.sources[o.id()] = append(d.typed, typed), append(d.origins, o), o.source
	return err
}

func (d *decoder) forImpact(o object) (runtime.Object, error) {
	if o.Kind == "Pod" {
		pod, err := o.pod()
		if err != nil {
			return nil, err
		}
		for _, containers := range [][]corev1.Container{pod.Spec.Containers, pod.Spec.InitContainers} {
			for i := range containers {
				for name := range containers[i].Resources.Limits { // an extended resource always has one
					d.Requested[string(name)] = true
				}
			}
		}
		return pod, nil
	}
	var holder podHolder
	_ = json.Unmarshal(o.Spec, &holder) // package impact reports what is wrong with a workload
	holder.addResources(d.Requested)
	data, err := o.json()
	return &runtime.Unknown{Raw: data}, err
}

func (d *decoder) decodeNode(o object) error {
	node, err := o.node()
	if err != nil {
		return err
	}
	d.Nodes = append(d.Nodes, node)
	return errors.Join(placement.Labels(node.Labels).Validate(), placement.TaintsFromCoreV1(node.Spec.Taints).Validate())
}

func (d *decoder) decodeAutoscaler(o object) error {
	spec := struct {
		Target struct {
			Kind string `json:"kind"`
			Name string `json:"name"`
		} `json:"scaleTargetRef"`
		MinReplicas int32 `json:"minReplicas"`
	}{MinReplicas: 1}
	err := o.Spec.decode("spec", &spec)
	target := id{"", spec.Target.Kind, Namespace(o.Metadata.Namespace), spec.Target.Name}
	d.least[target] = max(d.least[target], int(spec.MinReplicas))
	return err
}

// locate finds the file of the first object that package impact refuses.
func (d *decoder) locate(all error) error {
	for i, o := range d.typed {
		if _, err := impact.Workloads(o); err != nil && strings.Contains(all.Error(), strings.TrimPrefix(err.Error(), "objects[0]")) {
			return fmt.Errorf("%s: %s", d.origins[i].place(), strings.TrimPrefix(err.Error(), "objects[0]: "))
		}
	}
	return all
}
