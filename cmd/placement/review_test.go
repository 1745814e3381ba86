package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestJSONHasTheFixedFields(t *testing.T) {
	out := command(podYAML("web"), append([]string{"review", "-o", "json"}, closing(t, "-")...)...)
	assert.Equal(t, exitBreaks, out.code)
	wording := regexp.MustCompile(`(?s)"(reasons|notChecked|changes)": \[.*?\n(  |      )\],`)
	assert.JSONEq(t, `{"problems": [], "unread": [], "workloads": 1, "inferred": 0, "ignored": 0, "findings": [{
		"outcome": "Stranded", "kind": "Pod", "namespace": "default", "name": "web", "part": "", "pool": "", "source": "stdin", "line": 1,
		"causes": [{"kind": "taint", "pool": "p", "detail": "k=v:NoSchedule"}],
		"tolerations": [{"key": "k", "operator": "Equal", "value": "v", "effect": "NoSchedule"}]}]}`, wording.ReplaceAllString(out.stdout, ""))

	out = command(deployment("x", toleratesAll), append([]string{"review", "-o", "json"}, closing(t, "-")...)...)
	assert.Contains(t, out.stdout, `"findings": []`)
	assert.NotContains(t, out.stdout, "null")
}

func TestFailOnAndIgnore(t *testing.T) {
	workloads := file(t, podYAML("bare"), deployment("web"), deployment("nowhere", selects("a: b")))
	for flags, want := range map[string]int{
		"":                             exitBreaks,
		"--fail-on evicted":            exitOK,
		"--fail-on none":               exitOK,
		"--fail-on Evicted,unplaced":   exitBreaks,
		"--ignore */web --ignore bare": exitOK,
		"--ignore shop/*":              exitBreaks,
		"--ignore shop/w?b --ignore default/bare": exitOK,
	} {
		assert.Equal(t, want, reviewOf(t, closing(t, append(strings.Fields(flags), workloads)...)...).code, flags)
	}
	assert.Equal(t, exitBadInput, command("", append([]string{"review", "--fail-on", ""}, closing(t, workloads)...)...).code)
	r := reviewOf(t, closing(t, "--ignore", "shop/*", workloads)...)
	assert.Equal(t, map[string]string{"bare": "Stranded"}, r.outcomes())
	assert.Equal(t, 2, r.Ignored)
}

func TestUnplacedIsOnlyCountedUnlessVerbose(t *testing.T) {
	for _, format := range []string{"text", "markdown"} {
		args := append([]string{"review", "-o", format}, closing(t, file(t, deployment("lost", selects("a: b"))))...)
		assert.NotContains(t, command("", args...).stdout, "lost")
		assert.Contains(t, command("", args...).stdout, "1 workload fits no known pool")
		assert.Contains(t, command("", append(args, "--verbose")...).stdout, "shop/lost")
	}
}

func TestOneCauseHasOneFix(t *testing.T) {
	out := command("", "review", "--plan", recorded("eks-groups"), file(t, deployment("a", selects("role: batch")), deployment("b", selects("role: batch")), daemonSet("d")))
	assert.Equal(t, 1, strings.Count(out.stdout, `- {key: batch, value: "true", effect: NoExecute}`), out.stdout)
	for _, want := range []string{"2 workloads will have nowhere to run", "1 DaemonSet will not run on pool batch", "Their running pods will also be evicted from pool batch."} {
		assert.Contains(t, out.stdout, want)
	}
	assert.NotContains(t, out.stdout, "gpu", "that pool plays no part")
}

func TestUsersTextStaysText(t *testing.T) {
	const odd = "a`b <img src=x> | [c](d) **e** @all \\u001b[2J\\n# f"
	args := []string{
		"--before", file(t, `[{"name": "`+odd+`"}]`),
		"--after", file(t, `{"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "p"}, "spec": {"template": {"metadata": {"labels": {"k": "`+odd+`"}}, "spec": {"taints": [{"key": "t", "effect": "NoSchedule"}]}}}}`),
		file(t, podJSON(odd)),
	}
	text := command("", append([]string{"review", "-v"}, args...)...).stdout
	assert.Contains(t, text, `\x1b[2J\n# f`)
	markdown := command("", append([]string{"review", "-v", "-o", "markdown"}, args...)...).stdout
	assert.Contains(t, markdown, "a\\`b &lt;img")
	assert.NotRegexp(t, `\x1b|\n# f`, text+markdown)
	assert.NotRegexp(t, "<img|[^\\\\]\\||[^\\\\]\\[c|\\*\\*e|@all|a`b", markdown)
	assert.NotContains(t, command("", "pools", "--plan", "\x1b[2J").stderr, "\x1b")
}

func TestHelpVersionAndCompletion(t *testing.T) {
	for args, want := range map[string]string{
		"--help": "placement review --plan plan.json", "review --help": "--fail-on", "pools --help": "Examples:",
		"--version": "placement version ", "completion bash": "__start_placement", "__complete review -o m": "markdown",
	} {
		out := command("", strings.Fields(args)...)
		assert.Equal(t, exitOK, out.code, args)
		assert.Contains(t, out.stdout, want)
	}
	assert.Equal(t, exitBadInput, command("", "revew").code)
}
