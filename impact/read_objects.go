package impact

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/json"

	"github.com/placement/placement/internal/syntax"
)

// kinds holds what we read. A controller outranks what it controls, so that
// owners cannot hide each other in a cycle.
var kinds = map[string]struct {
	group   string
	rank    int
	typed   reflect.Type
	podSpec string // where its pods' spec is
}{
	"Pod":                     {"", 1, reflect.TypeFor[corev1.Pod](), "spec"},
	"ReplicaSet":              {"apps", 2, reflect.TypeFor[appsv1.ReplicaSet](), inTemplate},
	"StatefulSet":             {"apps", 2, reflect.TypeFor[appsv1.StatefulSet](), inTemplate},
	"DaemonSet":               {"apps", 2, reflect.TypeFor[appsv1.DaemonSet](), inTemplate},
	"Job":                     {"batch", 2, reflect.TypeFor[batchv1.Job](), inTemplate},
	"Deployment":              {"apps", 3, reflect.TypeFor[appsv1.Deployment](), inTemplate},
	"CronJob":                 {"batch", 3, reflect.TypeFor[batchv1.CronJob](), "spec.jobTemplate." + inTemplate},
	"PersistentVolumeClaim":   {"", 0, reflect.TypeFor[corev1.PersistentVolumeClaim](), ""},
	"PersistentVolume":        {"", 0, reflect.TypeFor[corev1.PersistentVolume](), ""},
	"RuntimeClass":            {"node.k8s.io", 0, reflect.TypeFor[nodev1.RuntimeClass](), ""},
	"DeviceClass":             {"resource.k8s.io", 0, reflect.TypeFor[deviceClass](), ""},
	"Node":                    {"", 0, reflect.TypeFor[corev1.Node](), ""},
	"PodDisruptionBudget":     {"policy", 0, reflect.TypeFor[policyv1.PodDisruptionBudget](), ""},
	"HorizontalPodAutoscaler": {"autoscaling", 0, reflect.TypeFor[autoscaler](), ""},
	"ScaledObject":            {"keda.sh", 0, reflect.TypeFor[scaledObject](), ""},
}

const inTemplate = "spec.template.spec"

// A deviceClass is what we read of a DeviceClass, which k8s.io/api v0.30 lacks.
type deviceClass struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ExtendedResourceName string `json:"extendedResourceName"`
	} `json:"spec"`
}

// isRead tells our kinds from custom resources of the same name, whose groups
// have a dot. Older versions of an API have the same fields, as far as we look.
func isRead(apiVersion, kind string) bool {
	k, known := kinds[kind]
	group := schema.FromAPIVersionAndKind(apiVersion, kind).Group
	return known && (group == k.group || !strings.Contains(group, "."))
}

// An object is one of the kinds, typed or not.
type object struct {
	kind string
	metav1.Object
	given *Object // what its reader knows besides; never nil
}

type objectName struct{ kind, namespace, name string }

func (o object) id() objectName {
	return objectName{o.kind, namespaceOf(o.GetNamespace()), o.name()}
}

// name is the prefix for an object whose name the server has yet to generate.
func (o object) name() string { return cmp.Or(o.GetName(), o.GetGenerateName()) }

// reportedKind is the kind under which its author knows it.
func (o object) reportedKind() string { return cmp.Or(o.given.Kind, o.kind) }

// namespaceOf gives a manifest without a namespace the one that kubectl would.
func namespaceOf(namespace string) string {
	if namespace == "" {
		return metav1.NamespaceDefault
	}
	return namespace
}

func describe(kind, namespace, name string) string {
	if namespace != "" {
		name = namespace + "/" + name
	}
	return strings.TrimSpace(kind + " " + syntax.Word(name))
}

func (o object) fault(err error) error {
	return &ObjectError{o.given.Origin, fmt.Errorf("%s: %w", describe(o.reportedKind(), o.GetNamespace(), o.name()), err)}
}

// typed returns the object as its Go type. It goes through JSON, whose errors
// name the field.
func (o object) typed() (metav1.Object, error) {
	u, loose := o.Object.(*unstructured.Unstructured)
	if !loose {
		return o.Object, nil
	}
	if u.Object["spec"] == nil && (kinds[o.kind].rank > 0 || strings.HasPrefix(o.kind, "PersistentVolume")) {
		return nil, o.fault(errors.New("it has no spec"))
	}
	out := reflect.New(kinds[o.kind].typed).Interface().(metav1.Object)
	data, err := u.MarshalJSON()
	if err == nil {
		err = checkExponents(u.Object, false)
	}
	if err == nil {
		err = json.UnmarshalCaseSensitivePreserveInts(data, out)
	}
	if err != nil {
		return nil, o.fault(err)
	}
	return out, nil
}

// An inventory holds the objects that were given, with lists unpacked.
type inventory struct {
	objects     []object
	controllers map[objectName][]int // indexes into objects
	errs        []error
}

// maxDepth is how deep lists may nest. It stops a list that contains itself.
const maxDepth = 8

// add takes in an object, whose place in the input at describes for errors.
// The items of a list inherit what is given with it.
func (in *inventory) add(o runtime.Object, given *Object, depth int, at func() string) {
	if p, ok := o.(*Object); ok && p != nil {
		o = *p
	}
	if wrapped, ok := o.(Object); ok && depth <= maxDepth {
		in.add(wrapped.Object, &wrapped, depth+1, at)
	} else if err := in.unpack(o, given, depth, at); err != nil {
		in.errs = append(in.errs, &ObjectError{given.Origin, fmt.Errorf("%s: %w", at(), err)})
	}
}

func (in *inventory) unpack(o runtime.Object, given *Object, depth int, at func() string) error {
	v := reflect.ValueOf(o)
	if o == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return errors.New("it is nil")
	}
	if depth > maxDepth {
		return fmt.Errorf("lists are nested more than %d deep", maxDepth)
	}
	if t := reflect.Indirect(v).Type(); kinds[t.Name()].typed == t {
		in.keep(object{t.Name(), o.(metav1.Object), given})
		return nil
	}
	var items []runtime.Object
	var err error
	switch o := o.(type) {
	case *runtime.Unknown:
		u := &unstructured.Unstructured{}
		if err = json.UnmarshalCaseSensitivePreserveInts(o.Raw, &u.Object); err == nil {
			items, err = in.unpackLoose(u, given)
		}
	case *unstructured.Unstructured:
		items, err = in.unpackLoose(o, given)
	default:
		if meta.IsListType(o) {
			items, err = meta.ExtractList(o)
		} else {
			err = in.keepOtherVersion(o, given)
		}
	}
	for i, item := range items {
		in.add(item, given, depth+1, func() string { return fmt.Sprintf("%s.items[%d]", at(), i) })
	}
	return err
}

// keepOtherVersion keeps one of our kinds that has another Go type, such as a
// CronJob of batch/v1beta1.
func (in *inventory) keepOtherVersion(o runtime.Object, given *Object) error {
	gvk := o.GetObjectKind().GroupVersionKind()
	if t := reflect.Indirect(reflect.ValueOf(o)).Type(); gvk.Kind == "" && strings.HasPrefix(t.PkgPath(), "k8s.io/api/") {
		gvk.Version, gvk.Kind = path.Base(t.PkgPath()), t.Name()
	}
	if !isRead(gvk.GroupVersion().String(), gvk.Kind) {
		return nil
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	if err == nil {
		content = maps.Clone(content) // it may be the object's own
		content["apiVersion"] = gvk.GroupVersion().String()
		in.keep(object{gvk.Kind, &unstructured.Unstructured{Object: content}, given})
	}
	return err
}

// unpackLoose keeps u, or returns its items if it is a list.
func (in *inventory) unpackLoose(u *unstructured.Unstructured, given *Object) (items []runtime.Object, err error) {
	itemKind, isList := strings.CutSuffix(u.GetKind(), "List")
	switch {
	case u.GetKind() == "":
		return nil, fmt.Errorf("the object %s has no kind", describe("", u.GetNamespace(), u.GetName()))
	case !syntax.IsDNSLabel(strings.ToLower(u.GetKind())):
		return nil, fmt.Errorf("%s cannot be the name of a kind", syntax.Show(u.GetKind()))
	case isRead(u.GetAPIVersion(), u.GetKind()):
		in.keep(object{u.GetKind(), u, given})
	case isList && u.Object["items"] != nil:
		list, ok := u.Object["items"].([]any)
		if !ok {
			return nil, fmt.Errorf("the items of this %s are not a list", syntax.Word(u.GetKind()))
		}
		for i, item := range list {
			content, ok := item.(map[string]any)
			if !ok {
				return nil, fmt.Errorf("items[%d] is not an object", i)
			}
			// The API server leaves the kind off the items of a PodList.
			if content["kind"] == nil {
				content = map[string]any{"apiVersion": u.GetAPIVersion(), "kind": itemKind,
					"metadata": content["metadata"], "spec": content["spec"], "status": content["status"],
					"scheduling": content["scheduling"], "overhead": content["overhead"]}
			}
			items = append(items, &unstructured.Unstructured{Object: content})
		}
	}
	for kind := range kinds {
		if kind != u.GetKind() && strings.EqualFold(kind, u.GetKind()) && isRead(u.GetAPIVersion(), kind) {
			return nil, fmt.Errorf("the kind %s must be written %s", syntax.Show(u.GetKind()), kind)
		}
	}
	return items, nil
}

func (in *inventory) keep(o object) {
	// What only stands for another kind's pods owns none of a cluster's.
	if kinds[o.kind].rank > 1 && o.reportedKind() == o.kind {
		in.controllers[o.id()] = append(in.controllers[o.id()], len(in.objects))
	}
	in.objects = append(in.objects, o)
}

// ownersOf returns the indexes of the objects that control o. There are several
// if they share a name.
func (in *inventory) ownersOf(o object) []int {
	owner := metav1.GetControllerOfNoCopy(o)
	if owner == nil || kinds[o.kind].rank == 0 || !isRead(owner.APIVersion, owner.Kind) || kinds[owner.Kind].rank <= kinds[o.kind].rank {
		return nil
	}
	namespace := namespaceOf(o.GetNamespace())
	if owners := those(in.controllers[objectName{owner.Kind, namespace, owner.Name}], func(i int) bool {
		uid := in.objects[i].GetUID()
		return uid == "" || owner.UID == "" || uid == owner.UID
	}); owners != nil {
		return owners
	}
	// The ReplicaSet between a pod and its Deployment is often left out.
	if deployment, hashed := strings.CutSuffix(owner.Name, "-"+o.GetLabels()[appsv1.DefaultDeploymentUniqueLabelKey]); hashed && owner.Kind == "ReplicaSet" {
		return in.controllers[objectName{"Deployment", namespace, deployment}]
	}
	return nil
}

// topsOf returns the indexes of the objects that stand for what the owners control.
func (in *inventory) topsOf(owners []int) (tops []int) {
	for _, i := range owners {
		if above := in.topsOf(in.ownersOf(in.objects[i])); above != nil {
			tops = append(tops, above...)
		} else if !in.objects[i].given.Superseded {
			tops = append(tops, i)
		}
	}
	slices.Sort(tops)
	return slices.Compact(tops)
}
