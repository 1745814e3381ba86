package report_test

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/report"
	"github.com/placement/placement/cmd/placement/internal/resolve"
	"github.com/placement/placement/impact"
)

// blocks returns the text after the changes.
func blocks(t *testing.T, r *check.Result) string {
	return "\n" + strings.SplitN(text(t, r), "\n\n", 3)[2]
}

func TestOneTaintIsOneBlockWithOneFix(t *testing.T) {
	web := tainted(impact.Stranded, "HelmRelease", "web", "a")
	web.Part, web.Inferred = "server", true
	evicted := web
	evicted.Outcome, evicted.Pool = impact.Evicted, "a"
	r := result(web, tainted(impact.Dropped, "DaemonSet", "agent", "a"), evicted, tainted(impact.Evicted, "DaemonSet", "agent", "a"))
	assert.Equal(t, `
1 workload will have nowhere to run, because it does not tolerate gpu=true:NoExecute on pool a:
  HelmRelease shop/web (server, inferred)   web.yaml:7
For the same reason, 1 DaemonSet will not run on pool a:
  DaemonSet shop/agent   agent.yaml:7
Their running pods will also be evicted from pool a.
  To allow them there, add:
    tolerations:
    - {key: gpu, value: "true", effect: NoExecute}
`, blocks(t, r))
	assert.Contains(t, verbose(t, r), "Pool a gains the taint gpu=true:NoExecute, which it does not tolerate.")

	r.Findings[0].Sentences = append(r.Findings[0].Sentences, sentence("{it} does not tolerate {key:spot} on pool {pool:b}"))
	assert.Contains(t, text(t, r), "It does not tolerate spot on pool b.", "the heading does not say that")
}

func TestOneCauseOnSeveralPoolsIsOneBlock(t *testing.T) {
	r := result(tainted(impact.Dropped, "DaemonSet", "agent", "a"), tainted(impact.Dropped, "DaemonSet", "agent", "b"))
	assert.Contains(t, blocks(t, r), `
1 DaemonSet will not run on pools a and b, because it does not tolerate gpu=true:NoExecute:
  DaemonSet shop/agent   agent.yaml:7
  To allow`)

	assert.Equal(t, `
2 workloads block the drain of pools a and b:
  For each:
    EKS gives up on pool a.
    The reasons are those on pool a, and are alike on the others.
  Deployment shop/db      db.yaml:7
    The budget db allows no eviction.
  Deployment shop/queue   queue.yaml:7
    The budget queue allows no eviction.
`, blocks(t, result(blocked("db", "a"), blocked("db", "b"), blocked("queue", "a"), blocked("queue", "b"))))
}

func TestManyLikeBudgetsGetOneExample(t *testing.T) {
	budgets := func(n int) *check.Result {
		return result(many(n, func(name string) check.Finding { return blocked(name, "a") })...)
	}
	assert.Equal(t, 10, strings.Count(text(t, budgets(10)), "allows no eviction"))
	assert.Equal(t, 1, strings.Count(text(t, budgets(11)), "allows no eviction"))
	assert.Contains(t, text(t, budgets(11)), "shop/w10")
	assert.Equal(t, 11, strings.Count(verbose(t, budgets(11)), "allows no eviction"))
}

func TestHeadingsWordTheCauses(t *testing.T) {
	cause := func(kind impact.CauseKind, pool, detail string) impact.Cause {
		return impact.Cause{Kind: kind, Pool: pool, Detail: detail}
	}
	for want, causes := range map[string][]impact.Cause{
		"pools old and older are deleted":                   {cause("nodes", "old", ""), cause("nodes", "older", "")},
		"pool old is deleted and pool small shrinks":        {cause("nodes", "old", ""), cause("nodes", "small", "")},
		"the label tier changes on pool small":              {cause("label", "small", "tier")},
		"the new pool new does not match on the label tier": {cause("label", "new", "tier")},
		"pool small has less room (cpu and memory)":         {cause("resource", "small", "cpu"), cause("resource", "small", "memory")},
		"pool small cannot reach its volumes":               {cause("volume", "small", "data-0"), cause("volume", "small", "data-1")},
		"pool small changes how it can spread over zone":    {cause("topology", "small", "zone")},
		"it is new or edited":                               {cause("workload", "", "")},
		"the change edits its nodeSelector and tolerations": {cause("workload", "", "nodeSelector"), cause("workload", "", "tolerations")},
		"of the changes to pool small and to the workload":  {cause("label", "small", "a"), cause("label", "small", "b"), cause("workload", "", "")},
	} {
		r := result(stranded("web"))
		r.Findings[0].Causes = causes
		r.Changes = append(r.Changes, resolve.Change{Pool: "older", Action: resolve.Deleted},
			resolve.Change{Pool: "small", Action: resolve.Updated, Shrinks: true}, resolve.Change{Pool: "new", Action: resolve.Created})
		assert.Contains(t, text(t, r), "nowhere to run, because "+want+":\n")
	}
}

func TestPoolsThatChangeAlikeAreOneLine(t *testing.T) {
	r := result()
	r.Changes = many(3, func(name string) resolve.Change {
		return resolve.Change{Pool: name, Action: resolve.Rebuilt, Settings: []string{"version 1.33 -> 1.34"}}
	})
	r.Changes[1].Details, r.Edited = []string{"+ label a=b"}, 1
	assert.Contains(t, text(t, r), `

Pools w0 and w2 get new nodes: version 1.33 -> 1.34
Pool w1 gets new nodes: version 1.33 -> 1.34
  + label a=b
1 workload is added, edited or deleted.
`)
}

func TestLikeDoubtsAreOneBlock(t *testing.T) {
	r := result(many(30, func(name string) check.Finding {
		f := lost(impact.Unsure, name, "{it} uses the claim {name:data-"+name+"}, whose volume may be out of reach{need:volume}")
		f.Causes = append(f.Causes, impact.Cause{Kind: impact.CauseUnknown, Pool: "new", Detail: "data-" + name})
		return f
	})...)
	assert.Regexp(t, `^
30 workloads may be affected, because pool old is deleted:
  For each, pool old is deleted, and it could run there.
(  Deployment shop/w\d   w\d.yaml:7\n){10}    For shop/w0, and likewise for the others, it uses the claim data-w0, whose volume may be out of reach.
  --verbose lists 20 more.
  To settle this, use --live or give a file with the bound claims with their volumes.
$`, blocks(t, r))
	assert.Contains(t, verbose(t, r), "data-w29")

	r.Gate.Outcomes = []impact.Outcome{impact.Unsure}
	assert.Contains(t, text(t, r), "shop/w29")
}

func TestADoubtSaysWhatWouldSettleIt(t *testing.T) {
	const (
		label = "{it} depends on a label of pool {pool:old}{need:labels}"
		guess = "{it} may tolerate it{need:workload}"
		state = "state the pool's labels where it is declared."
	)
	for _, c := range []struct {
		reason string
		edit   func(*check.Result)
		want   string
	}{
		{label, func(*check.Result) {}, "use --live or give a file with the Nodes."},
		{label, func(r *check.Result) { r.HasNodes = true }, state},
		{label, func(r *check.Result) { r.Changes[0].Action = resolve.Created }, state},
		{guess, func(*check.Result) {}, "give a file with the running Pods."},
		{guess, func(r *check.Result) { r.Findings[0].Kind, r.Findings[0].Inferred = "HelmRelease", true }, "use --pull to read the chart."},
		{"{it} has a rule that is not modelled", func(*check.Result) {}, "--ignore leaves it out."},
	} {
		r := result(lost(impact.Unsure, "web", c.reason))
		c.edit(r)
		assert.Contains(t, text(t, r), c.want+"\n")
		assert.NotContains(t, verbose(t, r), "advice for programs")
	}
}

func TestManyReasonsKeepTheirConclusion(t *testing.T) {
	r := result(lost(impact.Stranded, "web", "two", "three", "four", "five", "six", "so it stays Pending"))
	assert.Contains(t, text(t, r), "Three.\n    --verbose gives 3 more reasons.\n    So it stays Pending.\n")
	assert.Contains(t, verbose(t, r), "Five.")
}

func TestALongReportEndsWithItsVerdict(t *testing.T) {
	assert.Equal(t, 1, strings.Count(text(t, result(many(5, stranded)...)), "Reviewed"))
	assert.True(t, strings.HasSuffix(text(t, result(many(60, stranded)...)), "\n\n60 workloads will have nowhere to run.\nReviewed 87 workloads.\n"))
}

func TestColourAddsOnlyEscapeCodes(t *testing.T) {
	r := result(stranded("web\x1b[2J"), tainted(impact.Dropped, "DaemonSet", "agent", "a"))
	coloured := write(t, r, report.Options{Format: "text", Colour: true})
	assert.True(t, strings.HasPrefix(coloured, "\x1b[1;31m"))
	assert.Equal(t, text(t, r), regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(coloured, ""))
	assert.NotContains(t, text(t, r), "\x1b")
	assert.True(t, strings.HasPrefix(write(t, result(), report.Options{Format: "text", Colour: true}), "\x1b[1;32m"))
}

func TestWritingLeavesTheResultAlone(t *testing.T) {
	made := func() *check.Result {
		return result(slices.Concat(many(3, stranded), []check.Finding{blocked("db", "a"), blocked("db", "b"), unplaced("odd")})...)
	}
	r := made()
	for _, format := range report.Formats {
		assert.Contains(t, write(t, r, report.Options{Format: format}), "db.yaml", format)
	}
	assert.Equal(t, made(), r)
	assert.Error(t, report.Write(io.Discard, r, report.Options{Format: "xml"}))
}

func BenchmarkWrite(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		r := result(many(n, func(name string) check.Finding {
			f := lost(impact.Stranded, name, "{it} asks for {amount:"+name+"}")
			f.Causes[0].Pool = name[:min(len(name), 3)]
			return f
		})...)
		for _, format := range report.Formats {
			b.Run(fmt.Sprintf("%s/%d", format, n), func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, report.Write(io.Discard, r, report.Options{Format: format}))
				}
			})
		}
	}
}
