package format

import (
	"encoding/json"
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

var (
	_ = register(format{alone: readBuiltIn}, "", "ReplicationController", "StatefulSet", "DaemonSet", "CronJob",
		"PersistentVolumeClaim", "PersistentVolume", "PodDisruptionBudget", "HorizontalPodAutoscaler", "RuntimeClass")
	_ = register(format{alone: readBuiltIn}, "keda.sh", "ScaledObject")
	_ = register(format{alone: readBuiltIn}, "node.k8s.io", "RuntimeClass")
	_ = register(format{alone: readBuiltIn}, "resource.k8s.io", "DeviceClass")
)

// templates says where each kind of workload has its pods' metadata and spec.
var templates = map[string][]string{
	"Pod":         {},
	"Deployment":  {"spec", "template"},
	"ReplicaSet":  {"spec", "template"},
	"StatefulSet": {"spec", "template"},
	"DaemonSet":   {"spec", "template"},
	"Job":         {"spec", "template"},
	"CronJob":     {"spec", "jobTemplate", "spec", "template"},
}

// readBuiltIn reads an object of a kind that package impact knows.
func readBuiltIn(o object.Object, r *Reading) error {
	m, err := markedOf(o)
	if err != nil {
		return err
	}
	return r.addBuiltIn(o, m)
}

func (r *Reading) addBuiltIn(o object.Object, m marked) error {
	as := impact.Object{Origin: originOf(o, "")}
	if o.Metadata.UID != "" { // a server holds what is so
		m.unknown = object.Marks{}
	}
	if o.Kind != "ReplicationController" {
		return r.add(o, m, o.Kind, as)
	}
	as.Kind = o.Kind
	spec := marked{}.taking(m.at("spec"), "replicas", "template").with(m.at("spec", "selector"), "selector", "matchLabels")
	return r.add(o, m.with(spec, "spec"), "ReplicaSet", as)
}

func originOf(o object.Object, part string) impact.Origin {
	return impact.Origin{Part: part, File: o.Origin.File, Line: o.Origin.Line}
}

// add adds m, which has the shape of a built-in kind, with only what is known and
// bears on where its pods run.
func (r *Reading) add(o object.Object, m marked, kind string, as impact.Object) error {
	m = m.with(literal(kind), "kind").with(literal(strings.TrimPrefix(o.Group+"/"+o.Version, "/")), "apiVersion")
	if as.Kind != "" {
		m = m.with(literal("v1"), "apiVersion")
	}
	m = withoutIrrelevant(m, kind)
	r.Secret.Spec = r.Secret.Spec || m.at("spec").holdsSecret() || m.at("scheduling").holdsSecret()
	data := withoutUnknown(m, kind, &as)
	if data == nil {
		return nil
	}
	raw, err := json.Marshal(data)
	if err != nil {
		return err
	}
	as.Object = &runtime.Unknown{Raw: raw}
	r.Objects = append(r.Objects, as)
	return nil
}

// Check returns why package impact refuses one of the objects.
func (r *Reading) Check() error {
	for _, o := range r.Objects {
		if _, err := impact.Workloads(o); err != nil && r.Secret != (Secret{}) {
			return errors.New("the API server would refuse a " + r.ID.Kind + " here; the reason could show a sensitive value")
		} else if err != nil {
			return err
		}
	}
	return nil
}
