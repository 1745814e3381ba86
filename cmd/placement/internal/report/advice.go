package report

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/impact"
)

// howToSettle says which inputs would settle some doubts.
func (r review) howToSettle(findings []*check.Finding) line {
	if findings[0].Outcome == impact.Unplaced {
		return prose("If a pool is missing, give the file that declares it, the Nodes, or --live.")
	}
	if slices.ContainsFunc(findings, isInferred) {
		return prose("To settle this, use --pull, or give the running Pods or --live.")
	}
	return prose("To settle this, give the Nodes, or --live.")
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
