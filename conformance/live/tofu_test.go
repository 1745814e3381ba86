package live_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/placement/placement/internal/testkit"
)

// terraformProgram is the installed program that runs the configurations.
var terraformProgram = cmp.Or(os.Getenv("PLACEMENT_TERRAFORM"), "tofu")

// buildProviders builds ours, and points the program at them and at the installed
// random provider. It gets no other source, so it cannot download anything.
func buildProviders() error {
	if terraformProgram != "tofu" && terraformProgram != "terraform" {
		return fmt.Errorf("PLACEMENT_TERRAFORM is %q; want tofu or terraform", terraformProgram)
	}
	for name, dir := range map[string]string{"placement": "../../terraform/provider", "fw": "../testprovider"} {
		if out, err := exec.Command("go", "build", "-C", dir, "-o", filepath.Join(scratch, "terraform-provider-"+name)).CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", dir, err, out)
		}
	}
	random, _ := filepath.Glob(filepath.Join(prefix, "plugins/*/hashicorp/random/*/*"))
	if len(random) != 1 {
		return fmt.Errorf("want one random provider under %s, found %d", prefix, len(random))
	}
	return errors.Join(
		os.Link(filepath.Join(scratch, "terraform-provider-fw"), filepath.Join(scratch, "terraform-provider-sdk")),
		writeFile("tofurc", fmt.Sprintf(`provider_installation {
			dev_overrides {
				"terraform.local/placement/placement" = %q
				"terraform.local/placement/sdk" = %[1]q
				"terraform.local/placement/fw" = %[1]q
				"hashicorp/random" = %q
			}
		}`, scratch, random[0])),
	)
}

// A workspace is a working directory of OpenTofu or Terraform.
type workspace struct {
	t        *testing.T
	dir      string
	provider string
	env      []string // overrides the usual environment
}

func newWorkspace(t *testing.T, provider string) workspace {
	t.Helper()
	needPrograms(t)
	return workspace{t: t, dir: t.TempDir(), provider: provider}
}

// An outcome is what a run printed.
type outcome struct {
	actions  string // those on our providers' resources, sorted, as "create replace"
	errors   string
	warnings string
	outputs  map[string]any
}

func (w workspace) write(config string) {
	w.t.Helper()
	header := fmt.Sprintf("terraform {\nrequired_providers {\n%s = { source = \"terraform.local/placement/%[1]s\" }\n}\n}\n", w.provider)
	require.NoError(w.t, os.WriteFile(filepath.Join(w.dir, "main.tf"), []byte(header+config), 0o600))
}

func (w workspace) command(args ...string) *exec.Cmd {
	cmd := command(terraformProgram, args...)
	cmd.Dir, cmd.Env = w.dir, append(cmd.Env, w.env...)
	return cmd
}

// must runs a command that has no JSON output, such as state rm.
func (w workspace) must(args ...string) {
	w.t.Helper()
	out, err := w.command(args...).CombinedOutput()
	require.NoError(w.t, err, "%s", out)
}

func (w workspace) run(args ...string) outcome {
	w.t.Helper()
	out, err := w.command(append(args, "-json", "-input=false")...).CombinedOutput()

	o := outcome{outputs: map[string]any{}}
	var actions []string
	for line := range bytes.Lines(out) {
		var m struct {
			Type   string
			Change struct {
				Action   string
				Resource struct{ Addr string }
			}
			Diagnostic struct{ Severity, Summary, Detail string }
			Outputs    map[string]struct{ Value any }
		}
		require.NoError(w.t, json.Unmarshal(line, &m), "%s", out)
		if m.Type == "planned_change" && !strings.HasPrefix(m.Change.Resource.Addr, "terraform_data.") {
			actions = append(actions, m.Change.Action)
		}
		if m.Diagnostic.Severity == "error" {
			o.errors += m.Diagnostic.Summary + ": " + m.Diagnostic.Detail + "\n"
		}
		if m.Diagnostic.Severity == "warning" {
			o.warnings += m.Diagnostic.Summary + ": " + m.Diagnostic.Detail + "\n"
		}
		for name, output := range m.Outputs {
			o.outputs[name] = output.Value
		}
	}
	require.Equal(w.t, err != nil, o.errors != "", "%v\n%s", err, out)
	slices.Sort(actions)
	o.actions = strings.Join(actions, " ")
	return o
}

func (w workspace) plan(config string) outcome {
	w.t.Helper()
	w.write(config)
	return w.run("plan")
}

// apply requires that config applies with these actions, and that the plan
// after it is empty.
func (w workspace) apply(config, actions string) outcome {
	w.t.Helper()
	w.write(config)
	o := w.run("apply", "-auto-approve")
	require.Empty(w.t, o.errors)
	require.Equal(w.t, actions, o.actions)
	w.requireSettled(config)
	return o
}

func (w workspace) requireSettled(config string) {
	w.t.Helper()
	o := w.plan(config)
	require.Empty(w.t, o.errors)
	require.Empty(w.t, o.actions, "the plan is not empty")
}

func (w workspace) destroy(flags ...string) {
	w.t.Helper()
	require.Empty(w.t, w.run(append([]string{"destroy", "-auto-approve"}, flags...)...).errors)
}

// taintBlocks writes a block for each taint, with its effect spelt as given.
func taintBlocks(taints ...string) (blocks string) {
	for _, text := range taints {
		t := testkit.Taints(text)[0]
		value := "null"
		if strings.Contains(text, "=") {
			value = `"` + t.Value + `"`
		}
		blocks += fmt.Sprintf("taint {\nkey = \"%s\"\nvalue = %s\neffect = %q\n}\n", t.Key, value, text[strings.Index(text, ":")+1:])
	}
	return blocks
}

// late declares ${terraform_data.<name>.output}, which is unknown until apply.
func late(name, value string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q { input = %s }\n", name, value)
}

func importing(address, id string) string {
	return fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", address, id)
}
