package format

import (
	"strconv"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

// A standIn is some pods that an operator or a chart will make, as a built-in workload.
type standIn struct {
	part     string
	like     string // the kind that they behave as
	template marked
	replicas marked
	hasClaim bool // each has a volume of its own
	unknown  impact.Unknown
}

// placementFields are those that operators and charts copy into a pod's spec.
var placementFields = []string{"nodeSelector", "affinity", "tolerations", "topologySpreadConstraints", "runtimeClassName", "schedulerName"}

// templateOf returns a pod template with the placement in one map, and one container.
func templateOf(placed, resources marked) marked {
	return marked{}.with(marked{}.taking(placed, placementFields...).with(listOf(container(resources)), "containers"), "spec")
}

func container(resources marked) marked {
	return marked{}.with(literal("main"), "name").with(marked{}.taking(resources, "requests", "limits"), "resources")
}

// labelled returns a pod template with the labels in a map, and then with pairs of keys and values.
func labelled(template, labels marked, pairs ...string) marked {
	template = template.with(labels, "metadata", "labels")
	for i := 0; i < len(pairs); i += 2 {
		template = template.with(marked{data: pairs[i+1], unknown: object.Marks{Whole: object.IsPlaceholder(pairs[i+1])}}, "metadata", "labels", pairs[i])
	}
	return template
}

// operator makes a format of a function that lists the pods of a custom resource.
func operator(pods func(resource marked) []standIn) format {
	return format{alone: func(o object.Object, r *Reading) error {
		m, err := markedOf(o)
		if err != nil {
			return err
		}
		return r.addStandIns(o, pods(m)...)
	}}
}

func (r *Reading) addStandIns(o object.Object, all ...standIn) error {
	r.StandsIn = true
	for _, s := range all {
		spec := marked{}.with(s.template.or(literal(map[string]any{})), "template")
		if spec.at("template", "spec").data == nil {
			spec = spec.with(literal(map[string]any{}), "template", "spec")
		}
		if s.like == "Job" {
			spec = spec.with(s.replicas, "parallelism")
		} else if s.like != "DaemonSet" {
			spec = spec.with(s.replicas, "replicas")
		}
		if s.hasClaim {
			spec = spec.with(listOf(marked{}.with(literal("data"), "metadata", "name")), "volumeClaimTemplates")
		}
		m := marked{}.with(spec, "spec").with(literal(r.ID.Name), "metadata", "name").with(literal(o.Metadata.Namespace), "metadata", "namespace")
		if err := r.add(o, m, s.like, impact.Object{Origin: originOf(o, s.part), Kind: o.Kind, Unknown: s.unknown}); err != nil {
			return err
		}
	}
	return nil
}

// partOf names a field of a part.
func partOf(part, field string) string { return strings.TrimPrefix(part+"."+field, ".") }

// entryOf names an entry of a list by its own name, if it has one, which outlasts a reorder.
func entryOf(part string, i int, name marked) string {
	if name.text() == "" || name.secret.Any() {
		return part + "[" + strconv.Itoa(i) + "]"
	}
	return part + "[" + name.text() + "]"
}
