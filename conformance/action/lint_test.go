package action_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// actionlint reads only workflows. It checks the metadata of a local action that one
// uses, and the action's steps once they stand in a workflow of their own.
func TestActionlintAcceptsTheActionAndItsExample(t *testing.T) {
	tools := os.Getenv("PLACEMENT_LIVE")
	if tools == "" {
		t.Skip("this needs actionlint; run make test-live")
	}
	dir := t.TempDir()
	git(t, dir, "init", "-q")
	write(t, dir, "action.yml", read(t, filepath.Join(top, "action.yml")))

	example := read(t, filepath.Join(top, "action/example.yml"))
	local := regexp.MustCompile(`uses: [\w-]+/placement@\S+`).ReplaceAllString(example, "uses: ./")
	require.NotEqual(t, example, local)
	write(t, dir, ".github/workflows/example.yml", local)

	type object = map[string]any
	inputs := object{}
	for name := range action.Inputs {
		inputs[name] = object{"type": "string"}
	}
	steps, err := yaml.Marshal(object{
		"on":   object{"workflow_call": object{"inputs": inputs}},
		"jobs": object{"steps": object{"runs-on": "ubuntu-latest", "steps": action.Runs.Steps}},
	})
	require.NoError(t, err)
	write(t, dir, ".github/workflows/steps.yml", string(steps))

	cmd := exec.Command(filepath.Join(tools, "bin/actionlint"))
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	assert.NoError(t, err, string(out))
}
