package action_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// metadata is action.yml.
type metadata struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

type step struct {
	Name      string            `yaml:"name,omitempty"`
	ID        string            `yaml:"id,omitempty"`
	If        string            `yaml:"if,omitempty"`
	Uses      string            `yaml:"uses,omitempty"`
	With      map[string]string `yaml:"with,omitempty"`
	Shell     string            `yaml:"shell,omitempty"`
	Directory string            `yaml:"working-directory,omitempty"`
	Env       map[string]string `yaml:"env,omitempty"`
	Run       string            `yaml:"run,omitempty"`
}

var (
	top    string // the repository, which is the action's checkout
	action metadata

	// shared is the cache of all jobs, so that only the first builds the command.
	shared string
)

func TestMain(m *testing.M) {
	var err error
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	top, err = filepath.Abs("../..")
	must(err)
	text, err := os.ReadFile(filepath.Join(top, "action.yml"))
	must(err)
	must(yaml.Unmarshal(text, &action))
	shared, err = os.MkdirTemp("", "placement-action")
	must(err)
	defer func() { must(os.RemoveAll(shared)) }()
	m.Run()
}

// A job is one run of the action.
type job struct {
	github    *gitHub
	workspace string
	event     string
	sha       string
	payload   map[string]any
	inputs    map[string]string
	token     string
	matrix    string
}

type result struct {
	code         int
	log, summary string
	outputs      map[string]string
	ran          []string // the names of the steps
}

var expression = regexp.MustCompile(`\$\{\{\s*(.*?)\s*}}`)

func (j job) run(t *testing.T) (r result) {
	temp := t.TempDir()
	payload, err := json.Marshal(j.payload)
	require.NoError(t, err)
	summary := write(t, temp, "summary", "")
	env := append(environment(),
		"GITHUB_ACTION_PATH="+top, "RUNNER_TEMP="+temp, "RUNNER_OS=Linux", "RUNNER_ARCH=X64", "GITHUB_STEP_SUMMARY="+summary,
		"GITHUB_EVENT_NAME="+j.event, "GITHUB_EVENT_PATH="+write(t, temp, "event.json", string(payload)), "GITHUB_SHA="+j.sha,
		"GITHUB_REPOSITORY=shop/infra", "GITHUB_WORKFLOW=placement", "GITHUB_JOB=review", "GITHUB_RUN_ID=42",
		"GITHUB_SERVER_URL="+j.github.url, "GITHUB_API_URL="+j.github.url, "GITHUB_GRAPHQL_URL="+j.github.url+"/graphql")

	context := map[string]string{"github.token": cmp.Or(j.token, writingToken), "toJSON(matrix)": cmp.Or(j.matrix, "null")}
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(found string) string { return context[expression.FindStringSubmatch(found)[1]] })
	}
	for name, input := range action.Inputs {
		context["inputs."+name] = expand(input.Default)
	}
	for name, value := range j.inputs {
		require.Contains(t, action.Inputs, name)
		context["inputs."+name] = value
	}

	for _, s := range action.Runs.Steps {
		if r.code != 0 || !holds(t, s.If, context) {
			continue
		}
		r.ran = append(r.ran, s.Name)
		outputs := write(t, temp, "outputs", "")
		if s.Uses != "" {
			write(t, temp, "outputs", useCache(t, s.Uses, expand(s.With["key"]), expand(s.With["path"])))
		} else {
			cmd := exec.Command(s.Shell, "--noprofile", "--norc", "-eo", "pipefail", write(t, temp, "step", expand(s.Run)))
			cmd.Dir, cmd.Env = filepath.Join(j.workspace, expand(s.Directory)), slices.Concat(env, []string{"GITHUB_OUTPUT=" + outputs})
			for name, value := range s.Env {
				cmd.Env = append(cmd.Env, name+"="+expand(value))
			}
			out, err := cmd.CombinedOutput()
			if !errors.As(err, new(*exec.ExitError)) {
				require.NoError(t, err)
			}
			r.log, r.code = r.log+string(out), cmd.ProcessState.ExitCode()
		}
		for line := range strings.Lines(read(t, outputs)) {
			name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			context["steps."+s.ID+".outputs."+name] = value
		}
	}
	r.summary, r.outputs = read(t, summary), map[string]string{}
	for name, output := range action.Outputs {
		r.outputs[name] = expand(output.Value)
	}
	t.Log(r.log)
	return r
}

// holds evaluates the only form of condition that the action has.
func holds(t *testing.T, condition string, context map[string]string) bool {
	if condition == "" {
		return true
	}
	for term := range strings.SplitSeq(condition, " && ") {
		name, ok := strings.CutSuffix(term, " != 'true'")
		require.True(t, ok, condition)
		if context[name] == "true" {
			return false
		}
	}
	return true
}

// useCache stands in for actions/cache, and returns its outputs.
func useCache(t *testing.T, uses, key, path string) string {
	kept := filepath.Join(shared, key)
	switch name, _, _ := strings.Cut(uses, "@"); name {
	case "actions/cache/save":
		require.NoError(t, os.Link(path, kept))
	case "actions/cache/restore":
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if os.Link(kept, path) == nil {
			return "cache-hit=true\n"
		}
	default:
		require.Fail(t, "no stand-in for "+uses)
	}
	return ""
}

// environment keeps the user's git settings, cluster and proxy out of a test.
func environment() []string {
	return append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "KUBECONFIG="+os.DevNull, "no_proxy=127.0.0.1,"+os.Getenv("no_proxy"),
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.test", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.test")
}

func write(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}
