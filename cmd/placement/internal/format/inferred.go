package format

import (
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
)

// readValues infers the workloads of a release from its values. Its chart may add tolerations.
func readValues(o object.Object, r *Reading) error {
	values, err := markedOf(o)
	if err != nil {
		return err
	}
	if r.infer(o, values, "", impact.UnknownTolerations); r.Objects == nil {
		r.Unread = o.Unrendered
	}
	return nil
}

// infer adds a workload for each map that places pods. Nothing says that the map
// means what its fields do in a pod, so a field that a pod could not have is unknown.
func (r *Reading) infer(o object.Object, m marked, part string, unknown impact.Unknown) {
	r.Inferred = true
	for _, s := range placesIn(m, part, marked{}) {
		s.unknown |= unknown
		if !accepts(o, s) {
			s.template = marked{}.taking(s.template, "spec")
			for _, field := range s.template.at("spec").keys() {
				if !accepts(o, standIn{like: s.like, template: marked{}.with(s.template.at("spec", field), "spec", field)}) {
					s.template = s.template.with(marked{unknown: object.Marks{Whole: true}}, "spec", field)
				}
			}
			if !accepts(o, s) {
				continue
			}
		}
		_ = r.addStandIns(o, s) // accepts has just done the same
	}
}

func accepts(o object.Object, s standIn) bool {
	var trial Reading
	return trial.addStandIns(o, s) == nil && trial.Check() == nil
}

// wrappers are the fields between a workload's replicas and its pods' placement.
var wrappers = []string{"template", "podTemplate", "podTemplateSpec", "spec", "podSpec", "pod"}

// placesIn finds the maps that place pods. outer is the map that m is only a wrapper in, if any.
func placesIn(m marked, part string, outer marked) (found []standIn) {
	for i, entry := range m.entries() {
		found = append(found, placesIn(entry, entryOf(part, i, entry.at("name")), marked{})...)
	}
	if m.fields() == nil || m.at("enabled").data == false {
		return found
	}
	s := standIn{part: part, like: "Deployment", replicas: replicasIn(m).or(replicasIn(outer))}
	if isDaemon(m, part) || isDaemon(outer, "") {
		s.like = "DaemonSet"
	}
	if m.at("spec", "containers", "0").fields() != nil {
		s.template = marked{}.taking(m, "metadata", "spec")
		return []standIn{s}
	}
	if selectsNodes(m) {
		// Without the pods' labels, their rules about each other mean nothing.
		placed := marked{}.taking(m, "tolerations").with(selectorIn(m), "nodeSelector").with(m.at("affinity", "nodeAffinity"), "affinity", "nodeAffinity")
		s.template = templateOf(placed, m.at("resources").or(outer.at("resources")))
		found = append(found, s)
	}
	for _, key := range m.keys() {
		if slices.Contains(placementFields, key) {
			continue
		}
		inner, around := partOf(part, key), marked{}
		if m.secret.At(key).Whole {
			inner = partOf(part, setting.HiddenText)
		}
		if slices.Contains(wrappers, key) {
			around = outer.taking(m, "replicas", "replicaCount", "instances", "count", "resources", "kind")
		}
		found = append(found, placesIn(m.at(key), inner, around)...)
	}
	return found
}

// selectorIn leaves out each null, which only removes one of a chart's defaults.
func selectorIn(m marked) marked {
	selector := m.at("nodeSelector")
	if selector.fields() == nil {
		return selector
	}
	return marked{}.taking(selector, selector.keys()...)
}

func selectsNodes(m marked) bool {
	selector := selectorIn(m)
	isNoText := func(key string) bool {
		_, ok := selector.at(key).data.(string)
		return !ok && !selector.at(key).unknown.Whole
	}
	return len(selector.keys()) > 0 && !slices.ContainsFunc(selector.keys(), isNoText) || len(m.at("affinity", "nodeAffinity").keys()) > 0
}

func replicasIn(m marked) marked {
	for _, field := range []string{"replicas", "replicaCount", "instances", "count"} {
		if n, ok := m.at(field).count(); ok || m.at(field).unknown.Whole && m.at(field).data != nil {
			return derived(n, m.at(field))
		}
	}
	return marked{}
}

// isDaemon goes by the ways in which charts say so.
func isDaemon(m marked, part string) bool {
	names := []string{m.at("kind").text(), m.at("mode").text(), m.at("type").text(), part[strings.LastIndex(part, ".")+1:]}
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, "DaemonSet") })
}
