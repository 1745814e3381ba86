package report

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/resolve"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
)

// objectsFor names the objects that show what a doubt lacks. --live lists them all.
var objectsFor = map[impact.Need]string{
	impact.NeedLabels:       "the Nodes",
	impact.NeedTaints:       "the Nodes",
	impact.NeedResources:    "the Nodes",
	impact.NeedNodes:        "the Nodes",
	impact.NeedVolume:       "the bound claims with their volumes",
	impact.NeedRuntimeClass: "the RuntimeClass",
	impact.NeedDaemonSet:    "the DaemonSet",
	impact.NeedPods:         "the running Pods",
	impact.NeedWorkload:     "the running Pods",
}

// settingsFor names what a pool itself can state, where no Node would show it.
var settingsFor = map[impact.Need]string{
	impact.NeedLabels:    "labels",
	impact.NeedTaints:    "taints",
	impact.NeedResources: "machine type",
	impact.NeedNodes:     "zones and size",
}

// howToSettle says which inputs would settle some doubts.
func (r review) howToSettle(findings []*check.Finding) line {
	if findings[0].Outcome == impact.Unplaced {
		return prose("If a pool is missing, use --live, or give the Nodes or the file that declares it.")
	}
	var objects, settings []string
	pull := false
	for _, f := range findings {
		for _, s := range f.Sentences {
			for _, p := range s {
				switch {
				case p.Need == impact.NeedNothing:
				case p.Need == impact.NeedWorkload && f.Inferred && isRelease(f.Kind):
					pull = true
				case settingsFor[p.Need] != "" && !r.nodesCouldShow(s):
					settings = append(settings, settingsFor[p.Need])
				default:
					objects = append(objects, objectsFor[p.Need])
				}
			}
		}
	}
	var steps []line
	if pull {
		steps = append(steps, prose("use --pull to read the chart"))
	}
	if objects != nil {
		steps = append(steps, prose("use --live or give a file with "+words.List(distinct(objects, itself))))
	}
	if settings != nil {
		steps = append(steps, prose("state the pool's "+words.List(distinct(settings, itself))+" where it is declared"))
	}
	if steps == nil {
		return prose("No further input would settle this, so check it by hand. If it is intended, --ignore leaves it out.")
	}
	return compose("To settle this, %s.", join(steps, ", and "))
}

// nodesCouldShow reports whether Nodes that were not given could run on a pool that a reason names.
func (r review) nodesCouldShow(s impact.Sentence) bool {
	pools := those(s, func(p impact.Phrase) bool { return p.Kind == impact.PhrasePool })
	return !r.HasNodes && (pools == nil || !all(pools, func(p impact.Phrase) bool { return r.changeOf[p.Text].Action == resolve.Created }))
}

// isRelease reports whether a kind of object installs a chart.
func isRelease(kind string) bool {
	return slices.Contains([]string{"HelmRelease", "helm_release", "Application", "Chart"}, kind)
}

// tolerationsYAML returns the lines to add to a pod's spec.
func tolerationsYAML(tolerations placement.Tolerations) []string {
	lines := []string{"tolerations:"}
	for _, t := range tolerations {
		fields := []string{"key: " + scalar(t.Key)}
		if t.Operator == placement.OpExists {
			fields = append(fields, "operator: Exists")
		} else if t.Value != "" {
			fields = append(fields, "value: "+scalar(t.Value))
		}
		lines = append(lines, "- {"+strings.Join(append(fields, "effect: "+string(t.Effect)), ", ")+"}")
	}
	return lines
}

// scalar quotes a text that YAML would read as something else, such as "true".
func scalar(text string) string {
	quoted, _ := yaml.Marshal(text) // a string always has a YAML form
	return strings.TrimSpace(string(quoted))
}
