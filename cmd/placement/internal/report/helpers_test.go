package report_test

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/report"
	"github.com/placement/placement/cmd/placement/internal/resolve"
	"github.com/placement/placement/impact"
)

func write(t require.TestingT, r *check.Result, o report.Options) string {
	var out strings.Builder
	require.NoError(t, report.Write(&out, r, o))
	return out.String()
}

func text(t require.TestingT, r *check.Result) string {
	return write(t, r, report.Options{Format: "text"})
}

func verbose(t require.TestingT, r *check.Result) string {
	return write(t, r, report.Options{Format: "text", Verbose: true})
}

func markdown(t require.TestingT, r *check.Result) string {
	return write(t, r, report.Options{Format: "markdown"})
}

// result has 87 workloads and the default gate, and deletes pool old.
func result(findings ...check.Finding) *check.Result {
	return &check.Result{
		Findings: findings, Workloads: 87, Changes: []resolve.Change{{Pool: "old", Action: resolve.Deleted, Source: "pools.yaml", Line: 3}},
		Gate: check.Gate{Outcomes: []impact.Outcome{impact.Stranded, impact.Dropped, impact.Crowded, impact.Blocked}},
	}
}

var phrase = regexp.MustCompile(`\{(\w+):?([^}]*)}|[^{]+`)

// sentence reads "pool {pool:a} keeps {it} out{need:volume}".
func sentence(text string) (s impact.Sentence) {
	kinds := map[string]impact.PhraseKind{"pool": impact.PhrasePool, "key": impact.PhraseKey, "name": impact.PhraseName, "amount": impact.PhraseAmount}
	needs := map[string]impact.Need{"labels": impact.NeedLabels, "volume": impact.NeedVolume, "workload": impact.NeedWorkload}
	for _, m := range phrase.FindAllStringSubmatch(text, -1) {
		switch m[1] {
		case "":
			s = append(s, impact.Phrase{Text: m[0]})
		case "it":
			s = append(s, impact.Phrase{Kind: impact.PhraseWorkload, Text: "it"})
		case "need":
			s = append(s, impact.Phrase{Kind: impact.PhraseAdvice, Text: "; advice for programs", Need: needs[m[2]]})
		default:
			s = append(s, impact.Phrase{Kind: kinds[m[1]], Text: m[2]})
		}
	}
	return s
}

// lost is a finding about a Deployment that could run on pool old.
func lost(outcome impact.Outcome, name string, reasons ...string) check.Finding {
	f := check.Finding{
		Outcome: outcome, Kind: "Deployment", Namespace: "shop", Name: name, Subject: "Deployment shop/" + name,
		Source: name + ".yaml", Line: 7, Causes: []impact.Cause{{Kind: impact.CauseNodes, Pool: "old"}},
	}
	for _, reason := range append([]string{"pool {pool:old} is deleted, and {it} could run there"}, reasons...) {
		f.Sentences = append(f.Sentences, sentence(reason))
	}
	return f
}

// tainted is a finding about a workload that a new taint keeps off a pool.
func tainted(outcome impact.Outcome, kind, name, pool string) check.Finding {
	f := lost(outcome, name)
	f.Kind, f.Subject, f.Causes = kind, kind+" shop/"+name, []impact.Cause{{Kind: impact.CauseTaint, Pool: pool, Detail: "gpu=true:NoExecute"}}
	f.Sentences = []impact.Sentence{sentence("pool {pool:" + pool + "} gains the taint {key:gpu}=true:NoExecute, which {it} does not tolerate")}
	f.Tolerations = placement.Tolerations{{Key: "gpu", Operator: placement.OpEqual, Value: "true", Effect: "NoExecute"}}
	if outcome != impact.Stranded {
		f.Pool = pool
	}
	return f
}

func blocked(name, pool string) check.Finding {
	f := lost(impact.Blocked, name)
	f.Pool, f.Causes = pool, []impact.Cause{{Kind: impact.CauseBudget, Pool: pool, Detail: name}}
	f.Sentences = []impact.Sentence{sentence("the budget {name:" + name + "} allows no eviction"), sentence("EKS gives up on pool {pool:" + pool + "}")}
	return f
}

func unplaced(name string) check.Finding {
	f := lost(impact.Unplaced, name)
	f.Causes, f.Sentences = nil, []impact.Sentence{sentence("pool {pool:old} has no label {key:tier}")}
	return f
}

func release(name string) object.Unread {
	return object.Unread{
		Kind: "HelmRelease", Namespace: "flux", Name: name, Source: name + ".yaml", Line: 2,
		Reason: "its chart is in another repository", Remedy: "--pull",
	}
}

// many makes n things, with the names w0, w1 and so on.
func many[T any](n int, one func(name string) T) (all []T) {
	for i := range n {
		all = append(all, one(fmt.Sprint("w", i)))
	}
	return all
}

func stranded(name string) check.Finding { return lost(impact.Stranded, name) }
