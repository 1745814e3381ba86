package report_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

func TestTheVerdictAndTheCoverageComeFirst(t *testing.T) {
	const reviewed = "Reviewed 87 workloads."
	for _, c := range []struct {
		edit              func(*check.Result)
		verdict, coverage string
	}{
		{func(*check.Result) {}, "The change breaks none of the workloads that were reviewed.", reviewed},
		{
			func(r *check.Result) {
				r.Findings = slices.Concat(many(2, stranded), []check.Finding{blocked("db", "apps")}, many(9, unplaced))
				r.Inferred, r.Unread = 41, many(3, release)
			},
			"2 workloads will have nowhere to run, and 1 blocks the drain of pool apps.",
			"Reviewed 87 workloads, 41 of them inferred from values. 3 releases were not read (--pull reads them), and 9 workloads fit no known pool.",
		},
		{
			func(r *check.Result) {
				r.Findings = []check.Finding{tainted(impact.Dropped, "DaemonSet", "d", "a"), tainted(impact.Dropped, "DaemonSet", "d", "b"), lost(impact.Unsure, "web")}
			},
			"1 DaemonSet will not run on pools a and b, and 1 workload may be affected.", reviewed,
		},
		{
			func(r *check.Result) { r.Findings = []check.Finding{blocked("db", "a"), blocked("queue", "b")} },
			"2 workloads block the drain of pool a or b.", reviewed,
		},
		{
			func(r *check.Result) { r.Findings, r.Changes[0].Shrinks = many(1, stranded), true },
			"1 workload will have pods with nowhere to run.", reviewed,
		},
		{
			func(r *check.Result) { r.Unread = many(1, release) },
			"The change breaks none of the workloads that were reviewed, but not all could be read.", reviewed + " 1 release was not read (--pull reads it).",
		},
		{func(r *check.Result) { r.Problems = []string{"no"} }, "1 problem with the pools would fail the apply.", reviewed},
		{func(r *check.Result) { r.Ignored = 2 }, "Nothing was found but what --ignore leaves out.", reviewed + " 2 findings were ignored."},
		{
			func(r *check.Result) {
				r.Findings, r.Gate.Outcomes = many(1, unplaced), []impact.Outcome{impact.Unplaced}
			},
			"1 workload fits no known pool.", reviewed + " 1 workload fits no known pool.",
		},
		{
			func(r *check.Result) { r.Findings = many(87, unplaced) },
			"No workload fits a known pool, so the review shows nothing.", reviewed + " 87 workloads fit no known pool.",
		},
		{
			func(r *check.Result) {
				r.Unread, r.Gate.Unread = append(many(2, release), object.Unread{Kind: "Application", Name: "a", Reason: "it has a plugin"}), true
			},
			"2 releases and 1 Application were not read.", reviewed + " 2 releases and 1 Application were not read (--pull reads 2 of them).",
		},
		{func(r *check.Result) { r.Alone = true }, "The workloads that were checked fit the known pools.", "Checked 87 workloads."},
		{func(r *check.Result) { r.Alone, r.Findings = true, many(1, stranded) }, "1 workload has nowhere to run.", "Checked 87 workloads."},
	} {
		r := result()
		c.edit(r)
		assert.Equal(t, []string{c.verdict, c.coverage}, strings.Split(text(t, r), "\n")[:2])
		assert.Equal(t, []string{"### " + c.verdict, c.coverage}, strings.Split(strings.ReplaceAll(markdown(t, r), "`", ""), "\n")[:2])
	}
}

func TestWhatFailsIsListed(t *testing.T) {
	r := result(slices.Concat(many(1, stranded), []check.Finding{unplaced("odd")})...)
	r.Unread = many(6, release)
	for _, out := range []string{text(t, r), markdown(t, r)} {
		assert.NotContains(t, out, "shop/odd")
		assert.Regexp(t, "1 workload that fits no known pool. `?--verbose`? lists it", out)
		assert.NotContains(t, out, "flux/w5")
	}
	assert.Regexp(t, `(?s)shop/odd.*flux/w5`, verbose(t, r))

	r.Gate = check.Gate{Outcomes: []impact.Outcome{impact.Unplaced}, Unread: true}
	for _, out := range []string{text(t, r), markdown(t, r)} {
		assert.Regexp(t, `(?s)shop/odd.*shop/w0.*flux/w5.*w5.yaml:2`, out)
	}
}

func TestWhatWasNotReadIsOneLineForEachSort(t *testing.T) {
	r := result()
	r.Unread = append(many(37, release), object.Unread{Source: "a.tpl", Reason: "it is a template", Remedy: "--render"})
	assert.Contains(t, text(t, r), `
Not read:
  37 releases (--pull reads them): flux/w0, flux/w1, flux/w2 and 34 more. For each, its chart is in another repository.
  1 file (--render reads it): a.tpl. It is a template.
`)
	r.Unread[0].Reason = "its base is elsewhere"
	assert.Contains(t, text(t, r), "For 36 of them, its chart is in another repository")
}
