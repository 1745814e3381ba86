package action_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	breaks   = "1 workload will have nowhere to run"
	harmless = "breaks none"
)

func breakingChange(t *testing.T) *repository {
	r := newRepository(t)
	r.commit("k8s/pools.yaml", closedPool)
	return r
}

func (r *repository) onlyComment() string {
	bodies := r.github.bodies()
	require.Len(r.t, bodies, 1)
	return bodies[0]
}

func TestOneCommentIsKeptUpToDate(t *testing.T) {
	r := breakingChange(t)
	first := r.pullRequest().run(t)
	assert.Equal(t, 1, first.code)
	assert.Equal(t, "1", first.outputs["exit-code"])
	assert.Contains(t, first.summary, breaks)
	assert.Equal(t, first.summary, read(t, first.outputs["report"]))
	assert.Contains(t, r.onlyComment(), first.summary)
	assert.NotContains(t, first.log, "::warning")

	sha := r.commit("k8s/api.yaml", deployment("api"))
	second := r.pullRequest().run(t)
	assert.Equal(t, 1, second.code)
	assert.Contains(t, r.onlyComment(), "shop/api")
	assert.Contains(t, r.onlyComment(), sha[:7])
	assert.NotContains(t, second.ran, "Build placement", "it is in the cache")

	r.commit("k8s/pools.yaml", openPool)
	assert.Equal(t, 0, r.pullRequest().run(t).code)
	assert.Contains(t, r.onlyComment(), harmless)

	r.commit("k8s/web.yaml", "apiVersion: v1\nkind: [")
	bad := r.pullRequest().run(t)
	assert.Equal(t, 2, bad.code)
	assert.Regexp(t, `\n    placement: .*web\.yaml`, bad.summary)
	assert.Contains(t, r.onlyComment(), "could not be reviewed")
	assert.NotContains(t, r.onlyComment(), "web.yaml", "nothing masks secrets in a comment")
}

func TestNothingToSayStartsNoComment(t *testing.T) {
	r := newRepository(t)
	r.commit("k8s/api.yaml", deployment("api"))
	out := r.pullRequest().run(t)
	assert.Equal(t, 0, out.code)
	assert.Contains(t, out.summary, harmless)
	assert.NotContains(t, out.log, "::warning")

	j := r.pullRequest()
	j.inputs["args"] = "--no-such-flag"
	assert.Equal(t, 2, j.run(t).code)
	assert.Empty(t, r.github.bodies())
}

func TestAFindingThatFailsNothingIsStillSaid(t *testing.T) {
	r := breakingChange(t)
	j := r.pullRequest()
	j.inputs["args"] = "--fail-on\r\nnone -o json"
	assert.Equal(t, 0, j.run(t).code)
	assert.Contains(t, r.onlyComment(), "### "+breaks)
}

func TestOnlyItsOwnCommentIsEdited(t *testing.T) {
	r := breakingChange(t)
	r.pullRequest().run(t)
	own := r.onlyComment()

	r.github = newGitHub(t)
	r.github.post("someone", own)
	r.github.post("another[bot]", own)
	r.github.post(bot, "> "+own)
	for i := range 197 {
		r.github.post(bot, fmt.Sprint("comment ", i))
	}
	others := r.github.bodies()
	r.github.post(bot, own)

	r.commit("k8s/api.yaml", deployment("api"))
	r.pullRequest().run(t)
	bodies := r.github.bodies()
	require.Len(t, bodies, 201)
	assert.Equal(t, others, bodies[:200])
	assert.Contains(t, bodies[200], "shop/api")
}

func TestEachReviewHasItsOwnComment(t *testing.T) {
	r := breakingChange(t)
	for i, vary := range []func(*job){
		func(*job) {},
		func(j *job) { j.matrix = `{"cluster": "prod"}` },
		func(j *job) { j.inputs["paths"] = "k8s/web.yaml\nk8s/pools.yaml" },
		func(j *job) { j.inputs["working-directory"], j.inputs["paths"] = "k8s", "." },
		func(j *job) { j.inputs["name"] = "prod" },
	} {
		j := r.pullRequest()
		vary(&j)
		assert.Equal(t, 1, j.run(t).code)
		assert.Len(t, r.github.bodies(), i+1)
	}
	j := r.pullRequest()
	j.inputs["args"] = "--ignore shop/web"
	assert.Equal(t, 0, j.run(t).code)
	assert.Len(t, r.github.bodies(), 5)
	assert.NotContains(t, r.github.bodies()[0], breaks)
}

func TestItWorksWithoutATokenThatCanWrite(t *testing.T) {
	r := breakingChange(t)
	j := r.pullRequest()
	j.inputs["token"] = ""
	out := j.run(t)
	assert.Equal(t, 1, out.code)
	assert.NotContains(t, out.log, "::warning")
	assert.Zero(t, r.github.requestCount())

	for args, want := range map[string]int{"": 1, "--fail-on none": 0} {
		j = r.pullRequest()
		j.token, j.inputs["args"] = readOnlyToken, args
		out = j.run(t)
		assert.Equal(t, want, out.code)
		assert.Contains(t, out.summary, breaks)
		assert.Regexp(t, "::warning .*pull-requests: write", out.log)
		assert.NotContains(t, out.log, readOnlyToken)
	}
	assert.Empty(t, r.github.bodies())
}

func TestALongReportFitsInAComment(t *testing.T) {
	r := newRepository(t)
	var many []string
	for i := range 2000 {
		many = append(many, deployment(fmt.Sprint("payments-service-", i)))
	}
	r.git("switch", "-q", "main")
	r.commit("k8s/many.yaml", strings.Join(many, "---\n"))
	r.git("switch", "-q", "change")
	r.commit("k8s/pools.yaml", closedPool)
	assert.Equal(t, 1, r.pullRequest().run(t).code)
	assert.Contains(t, r.onlyComment(), "2001 workloads")
}

func TestAPlanNeedsNoBase(t *testing.T) {
	j := newRepository(t).job("workflow_dispatch", "main", nil)
	j.inputs = map[string]string{"plan": "the plan.json", "paths": fmt.Sprintf("%q", filepath.Join(top, "cmd/placement/example/apps"))}
	write(t, j.workspace, "the plan.json", read(t, filepath.Join(top, "cmd/placement/example/plan.json")))
	out := j.run(t)
	assert.Equal(t, 1, out.code)
	assert.Contains(t, out.summary, "nowhere to run")

	j.event, j.inputs["base"] = "push", "none"
	require.NoError(t, os.RemoveAll(filepath.Join(j.workspace, ".git")))
	assert.Equal(t, 1, j.run(t).code)
}

func TestEachEventHasItsBase(t *testing.T) {
	r := breakingChange(t)
	one := r.git("rev-parse", "HEAD")
	r.commit("README", "second")
	head := r.commit("README", "third")
	r.git("switch", "-q", "main")
	later := r.commit("OWNERS", "")
	r.git("switch", "-q", "change")

	complete := r.job("push", head, map[string]any{"before": later})
	git(t, complete.workspace, "fetch", "-q", "--unshallow", "origin", head)
	named := r.job("schedule", head, nil)
	git(t, named.workspace, "fetch", "-q", "--unshallow", "origin")
	named.inputs["base"] = "origin/main"

	for name, j := range map[string]job{
		"a merge group":         r.job("merge_group", one, map[string]any{"merge_group": map[string]any{"base_sha": r.start}}),
		"a push of three":       r.job("push", head, map[string]any{"before": r.start}),
		"a forced push":         r.job("push", head, map[string]any{"before": later}),
		"a complete checkout":   complete,
		"a base that is named":  named,
		"a new branch":          r.job("push", head, map[string]any{"before": strings.Repeat("0", 40), "repository": map[string]any{"default_branch": "main"}}),
		"a pull request's head": r.job("pull_request", head, r.pullRequestPayload()),
	} {
		out := j.run(t)
		assert.Equal(t, 1, out.code, name)
		assert.Contains(t, out.summary, breaks, name)
	}
	r.onlyComment() // of the pull request
}

func TestWhatOthersMergedIsNoPartOfTheChange(t *testing.T) {
	r := newRepository(t)
	r.commit("README", "second")
	r.git("switch", "-q", "main")
	r.commit("k8s/pools.yaml", closedPool)
	r.git("switch", "-q", "change")
	j := r.pullRequest()
	assert.Equal(t, 0, j.run(t).code)
	assert.Equal(t, "true", git(t, j.workspace, "rev-parse", "--is-shallow-repository"), "one more commit is enough")
}

func TestABaseThatCannotBeSeenFails(t *testing.T) {
	r := breakingChange(t)
	j := r.pullRequest()
	git(t, j.workspace, "remote", "set-url", "origin", t.TempDir())
	out := j.run(t)
	assert.Equal(t, 2, out.code)
	assert.Contains(t, out.summary, "fetch-depth: 0")

	out = r.job("pull_request_target", r.start, r.pullRequestPayload()).run(t)
	assert.Equal(t, 2, out.code)
	assert.Contains(t, out.summary, "the checkout is the base")
}

func TestInputsStayText(t *testing.T) {
	for _, s := range action.Runs.Steps {
		assert.NotContains(t, s.Run, "${{", s.Name)
	}
	const odd = "$(touch ran) `touch ran`; touch ran *"
	r := newRepository(t)
	r.git("switch", "-q", "main")
	r.commit(odd+"/api.yaml", deployment("api"))
	r.git("switch", "-q", "change")
	r.commit("k8s/pools.yaml", closedPool)

	j := r.pullRequest()
	j.inputs = map[string]string{"paths": "k8s '" + odd + "'", "args": `--ignore "` + odd + `" --ignore */web`, "name": odd + "\n\n</code> --> @all"}
	assert.Equal(t, 1, j.run(t).code)
	assert.Contains(t, r.onlyComment(), "shop/api")
	assert.NotContains(t, r.onlyComment(), "shop/web")
	assert.Contains(t, r.onlyComment(), "<code>"+odd+" &lt;/code&gt; --&gt; @all</code>")

	for input, text := range map[string]string{"paths": "--help", "args": "'unclosed", "plan": odd, "base": odd} {
		j.inputs = map[string]string{input: text}
		assert.Equal(t, 2, j.run(t).code, input)
	}
	assert.NoFileExists(t, filepath.Join(j.workspace, "ran"))
}

func TestRenderGetsNoTokenAndCannotCommandTheRunner(t *testing.T) {
	j := breakingChange(t).pullRequest()
	seen := filepath.Join(t.TempDir(), "seen")
	j.inputs["args"] = fmt.Sprintf(`--render 'env | grep ^INPUT_ > "%s"; echo ::error::from the change >&2; false'`, seen)
	out := j.run(t)
	assert.Equal(t, 2, out.code)
	assert.Contains(t, read(t, seen), "INPUT_PATHS=k8s")
	assert.NotContains(t, read(t, seen), writingToken)
	paused := regexp.MustCompile(`(?s)::stop-commands::(\w{32})\n.*from the change.*\n::(\w{32})::\n`).FindStringSubmatch(out.log)
	require.NotNil(t, paused)
	assert.Equal(t, paused[1], paused[2])
}

func TestTheKeyOfTheCacheFollowsTheSources(t *testing.T) {
	checkout := t.TempDir()
	key := func() string {
		outputs := write(t, t.TempDir(), "outputs", "")
		cmd := exec.Command("bash", filepath.Join(top, "action/identify"))
		cmd.Env = append(environment(), "GITHUB_ACTION_PATH="+checkout, "GITHUB_OUTPUT="+outputs, "RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP=/temp")
		require.NoError(t, cmd.Run())
		return read(t, outputs)
	}
	write(t, checkout, "cmd/table.csv", "one")
	first := key()
	write(t, checkout, ".git/FETCH_HEAD", "")
	assert.Equal(t, first, key())
	write(t, checkout, "cmd/table.csv", "two")
	assert.NotEqual(t, first, key())
}
