package review

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/wellknown"
)

const hidden = "(sensitive)"

// secrets hides the values of the keys that the plan marks sensitive, wherever
// they come from: either side of any pool, a node or a workload.
type secrets struct {
	keys  map[string]bool // by their stable names
	zones []string        // reasons name a zone without its key
}

func secretsOf(changes []*change) secrets {
	s := secrets{keys: map[string]bool{}}
	for _, c := range changes {
		for _, p := range c.sides() {
			for _, key := range p.SecretKeys {
				s.keys[wellknown.Stable(key)] = true
			}
		}
	}
	if s.has(corev1.LabelTopologyZone) {
		for _, c := range changes {
			for _, g := range slices.Concat(c.before, c.after) {
				s.zones = append(s.zones, pool.Values(g, corev1.LabelTopologyZone)...)
			}
		}
	}
	return s
}

func (s secrets) has(key string) bool { return s.keys[wellknown.Stable(key)] }

// keyAndValues matches the library's frozen text forms, even if they are cut short.
var keyAndValues = regexp.MustCompile(`([\w./-]+)(?:(!?=|[<>]=?)("(?:[^"\\]|\\.)*"?|[\w.-]*)|( in | notin )\([^)]*(?:\)|\.\.\.))`)

// text hides the values in a sentence. It also says which values are not known yet.
func (s secrets) text(text string) string {
	if len(s.keys) > 0 {
		text = keyAndValues.ReplaceAllStringFunc(text, func(match string) string {
			if m := keyAndValues.FindStringSubmatch(match); s.has(m[1]) {
				return m[1] + m[2] + m[4] + hidden
			}
			return match
		})
	}
	for _, zone := range s.zones {
		text = strings.ReplaceAll(text, zone, hidden)
	}
	return strings.ReplaceAll(text, "="+pool.NewName, "="+pool.Unknown)
}

func (s secrets) value(key, value string) string {
	if s.has(key) {
		return hidden
	}
	return value
}

// fix tolerates any value of a taint whose value is hidden or not known yet.
func (s secrets) fix(tolerations placement.Tolerations) placement.Tolerations {
	fix := placement.Tolerations{}
	for _, t := range tolerations {
		if s.has(t.Key) || t.Value == pool.NewName {
			t.Operator, t.Value = placement.OpExists, ""
		}
		fix = fix.With(t)
	}
	return fix
}

func (s secrets) groups(groups []impact.Pool) []impact.Pool {
	shown := []impact.Pool{}
	for _, g := range groups {
		g = pool.CloneGroup(g)
		for key, value := range g.Labels {
			g.Labels[key] = s.value(key, value)
		}
		for i, t := range g.Taints {
			g.Taints[i].Value = s.value(t.Key, t.Value)
		}
		for i, r := range g.Requirements {
			if s.has(r.Key) && len(r.Values) > 0 {
				g.Requirements[i].Values = []string{hidden}
			}
		}
		shown = append(shown, g)
	}
	return shown
}
