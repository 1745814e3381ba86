package action_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	openPool   = "- name: apps\n"
	closedPool = "- name: apps\n  taints: [{key: team, value: ml, effect: NoSchedule}]\n"
)

func deployment(name string) string {
	return fmt.Sprintf("apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: %q, namespace: shop}\nspec: {template: {spec: {containers: [{name: c}]}}}\n", name)
}

// A repository is the one on GitHub. Its main branch has a pool and a workload, and the
// branch that is checked out starts there.
type repository struct {
	t      *testing.T
	dir    string
	github *gitHub
	start  string
}

func newRepository(t *testing.T) *repository {
	r := &repository{t: t, dir: t.TempDir(), github: newGitHub(t)}
	r.git("init", "-q", "-b", "main")
	r.git("config", "uploadpack.allowAnySHA1InWant", "true")
	r.commit("README", "first")
	r.commit("k8s/web.yaml", deployment("web"))
	r.start = r.commit("k8s/pools.yaml", openPool)
	r.git("switch", "-qc", "change")
	return r
}

func git(t *testing.T, dir string, args ...string) string {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, environment()
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, string(out))
	return strings.TrimSpace(string(out))
}

func (r *repository) git(args ...string) string { return git(r.t, r.dir, args...) }

func (r *repository) commit(name, content string) (sha string) {
	write(r.t, r.dir, name, content)
	r.git("add", "-A")
	r.git("commit", "-qm", "Edit")
	return r.git("rev-parse", "HEAD")
}

// job checks out one commit, as actions/checkout does by default.
func (r *repository) job(event, sha string, payload map[string]any) job {
	dir := r.t.TempDir()
	git(r.t, dir, "init", "-q")
	git(r.t, dir, "remote", "add", "origin", "file://"+r.dir)
	git(r.t, dir, "fetch", "-q", "--depth=1", "origin", sha)
	git(r.t, dir, "checkout", "-q", sha)
	return job{github: r.github, workspace: dir, event: event, sha: sha, payload: payload, inputs: map[string]string{"paths": "k8s"}}
}

// pullRequest returns the job for GitHub's trial merge of the branch into main.
func (r *repository) pullRequest() job {
	r.git("switch", "-q", "--detach", "main")
	r.git("merge", "-q", "--no-ff", "-m", "Merge", "change")
	r.git("update-ref", "refs/pull/7/merge", "HEAD")
	r.git("switch", "-q", "change")
	return r.job("pull_request", r.git("rev-parse", "refs/pull/7/merge"), r.pullRequestPayload())
}

func (r *repository) pullRequestPayload() map[string]any {
	return map[string]any{"pull_request": map[string]any{
		"number": 7, "base": map[string]any{"sha": r.start}, "head": map[string]any{"sha": r.git("rev-parse", "change")},
	}}
}
