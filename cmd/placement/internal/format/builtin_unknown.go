package format

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

const (
	required  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred = "preferredDuringSchedulingIgnoredDuringExecution"

	unknownPlacement = impact.UnknownSelector | impact.UnknownTolerations
	unknownPod       = unknownPlacement | impact.UnknownAmounts
)

// withoutUnknown returns the known parts of an object, and notes in as what the others
// could change. Leaving a part out only ever asks less of a node. The result is nil for a
// volume or class that is not known in full, which then counts as not given.
func withoutUnknown(m marked, kind string, as *impact.Object) (data any) {
	if !m.unknown.Any() {
		return m.data
	}
	path, isWorkload := templates[kind]
	s := scrubber{pod: append(slices.Clone(path), "spec"), isWorkload: isWorkload}
	data, _ = s.scrub(m, nil)
	if s.unknown != 0 && (strings.HasPrefix(kind, "PersistentVolume") || strings.HasSuffix(kind, "Class")) {
		return nil
	}
	if known := (marked{data: data}); known.at(s.pod...).data == nil && s.unknown != 0 {
		data = known.with(literal(map[string]any{}), s.pod...).data
	}
	slices.Sort(s.placeholders)
	as.Unknown, as.Placeholders = as.Unknown|s.unknown, strings.Join(s.placeholders, "\n")
	return data
}

type scrubber struct {
	pod        []string // the path of the pods' spec
	isWorkload bool

	unknown      impact.Unknown
	placeholders []string // the parts that are left out and bear on a pod, as they are written
}

// scrub returns a copy of the part at a path without what is unknown, and whether anything is left.
func (s *scrubber) scrub(m marked, path []string) (data any, kept bool) {
	if !m.unknown.Any() {
		return m.data, true
	}
	if text, isText := m.data.(string); isText && isIdentifier(path) {
		return identifier(path, text), true
	}
	if m.unknown.Whole || s.isIndivisible(m, path) {
		if bearing := s.bearing(path); bearing != 0 {
			fields := slices.DeleteFunc(slices.Clone(path), func(step string) bool { return strings.Trim(step, "0123456789") == "" }) // the order of a list means nothing
			s.unknown, s.placeholders = s.unknown|bearing, append(s.placeholders, fmt.Sprint(fields, m.data))
		}
		return nil, false
	}
	if list, isList := m.data.([]any); isList {
		entries := []any{}
		for i := range list {
			if entry, kept := s.scrub(m.at(strconv.Itoa(i)), append(path, strconv.Itoa(i))); kept {
				entries = append(entries, entry)
			}
		}
		return entries, true
	}
	fields := map[string]any{}
	for key := range m.unknown.Parts { // a plan leaves out the fields that are unknown
		fields[key] = nil
	}
	for key := range m.fields() {
		fields[key] = nil
	}
	for key := range fields {
		var kept bool
		if fields[key], kept = s.scrub(m.at(key), append(path, key)); !kept || object.IsPlaceholder(key) {
			delete(fields, key)
		}
	}
	return fields, true
}

// isIdentifier reports whether the text at a path only names objects or pods. Equal
// placeholders there stand for equal texts, so a selector still finds its pods.
func isIdentifier(path []string) bool {
	return len(path) > 0 && !passes(path, "nodeSelector", "nodeAffinity", "annotations", "os") &&
		(isLabel(path) || passes(path[len(path)-1:], "name", "generateName", "namespace", "claimName"))
}

func isLabel(path []string) bool {
	return passes(path, "labels", "selector", "labelSelector", "namespaces")
}

func passes(path []string, steps ...string) bool {
	return slices.ContainsFunc(path, func(step string) bool { return slices.Contains(steps, step) })
}

// identifier keeps the name of an object as it is written, and makes a label's value valid.
func identifier(path []string, text string) string {
	if isLabel(path) {
		return fmt.Sprintf("%s-%x", object.Placeholder, crc32.ChecksumIEEE([]byte(text)))
	}
	return text
}

// inPod returns the rest of a path that lies in the pods' spec.
func (s *scrubber) inPod(path []string) (rest []string, ok bool) {
	if len(path) < len(s.pod) || !slices.Equal(path[:len(s.pod)], s.pod) {
		return nil, false
	}
	return path[len(s.pod):], true
}

// isIndivisible reports whether a part would mean something else without one of its own parts.
func (s *scrubber) isIndivisible(m marked, path []string) bool {
	switch rest, _ := s.inPod(path); {
	case len(rest) == 2 && rest[0] == "tolerations":
		return true
	case len(rest) == 3 && rest[0] == "affinity" && (rest[2] == preferred || rest[1] == "nodeAffinity"):
		return true
	case len(rest) == 2 && rest[0] == "topologySpreadConstraints", len(rest) == 4 && rest[0] == "affinity":
		return lacksMore(m, path)
	}
	return false
}

// lacksMore reports whether anything but an identifier is unknown.
func lacksMore(m marked, path []string) bool {
	if m.unknown.Whole {
		return m.text() == "" || !isIdentifier(path) || object.IsPlaceholder(path[len(path)-1])
	}
	for step := range m.unknown.Parts {
		if lacksMore(m.at(step), append(path, step)) {
			return true
		}
	}
	return false
}

// bearing says what it means that the part at a path is unknown.
func (s *scrubber) bearing(path []string) impact.Unknown {
	rest, inPod := s.inPod(path)
	switch {
	case len(path) > 0 && (path[0] == "metadata" || path[0] == "status"):
		return 0
	case !s.isWorkload && len(path) > 1 && slices.Contains([]string{"resources", "capacity", "storageClassName"}, path[1]):
		return 0
	case !s.isWorkload, len(path) <= len(s.pod) && slices.Equal(path, s.pod[:len(path)]):
		return unknownPod
	case !inPod && slices.Contains([]string{"replicas", "parallelism", "completions"}, path[len(path)-1]):
		return impact.UnknownAmounts
	case !inPod || slices.Contains(rest, preferred):
		return 0
	}
	switch rest[0] {
	case "nodeSelector", "affinity", "topologySpreadConstraints", "nodeName", "os":
		return impact.UnknownSelector
	case "tolerations":
		return impact.UnknownTolerations
	case "runtimeClassName":
		return unknownPlacement
	case "resources", "overhead":
		return impact.UnknownAmounts
	case "containers", "initContainers":
		if len(rest) < 3 || rest[2] == "resources" {
			return impact.UnknownAmounts
		}
	}
	return 0
}
