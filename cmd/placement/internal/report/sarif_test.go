package report_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/report"
	"github.com/placement/placement/impact"
)

type sarifRun struct {
	Tool struct {
		Driver struct {
			Version string
			Rules   []struct{ ID string }
		}
	}
	Results []struct {
		RuleID, Level string
		RuleIndex     int
		Message       struct{ Text string }
		Locations     [1]struct {
			PhysicalLocation struct {
				ArtifactLocation struct{ URI string }
				Region           struct{ StartLine int }
			}
		}
		PartialFingerprints struct{ PrimaryLocationLineHash string }
	}
}

func sarif(t *testing.T, r *check.Result) sarifRun {
	var log struct {
		Version string
		Runs    []sarifRun
	}
	out := write(t, r, report.Options{Format: "sarif", Version: "v1.2.3"})
	require.NoError(t, json.Unmarshal([]byte(out), &log))
	require.Equal(t, "2.1.0", log.Version)
	require.Len(t, log.Runs, 1)
	require.NotContains(t, out, "null")
	return log.Runs[0]
}

func TestSARIFHasARuleForEachOutcome(t *testing.T) {
	run := sarif(t, everywhere("x", 1))
	assert.Equal(t, "v1.2.3", run.Tool.Driver.Version)
	var rules []string
	for _, r := range run.Results {
		assert.Equal(t, r.RuleID, run.Tool.Driver.Rules[r.RuleIndex].ID)
		assert.Equal(t, "error", r.Level)
		rules = append(rules, r.RuleID)
	}
	assert.Equal(t, strings.Fields("problem stranded dropped crowded blocked evicted unsure unplaced unread"), rules)
	assert.Empty(t, sarif(t, result()).Results)
}

func TestOnlyWhatFailsIsAnErrorInSARIF(t *testing.T) {
	r := result(stranded("a"), lost(impact.Unsure, "b"), unplaced("c"))
	r.Gate, r.Unread = check.Gate{}, many(1, release)
	var levels []string
	for _, r := range sarif(t, r).Results {
		levels = append(levels, r.RuleID+" "+r.Level)
	}
	assert.Equal(t, []string{"stranded warning", "unsure note", "unread note"}, levels)
}

func TestASARIFMessageStandsAloneAndIsText(t *testing.T) {
	assert.Equal(t, `Job shop/\[a\](1){{0}} will have nowhere to run. Pool p gains the taint gpu=true:NoExecute, which it does not tolerate. To allow it there, tolerate gpu=true:NoExecute.`,
		sarif(t, result(tainted(impact.Stranded, "Job", "[a](1){0}", "p"))).Results[0].Message.Text)
}

func TestEverySARIFResultHasAFileAndALine(t *testing.T) {
	for _, c := range []struct {
		source, uri string
		line, start int
	}{
		{"./apps/my web#1.yaml", "apps/my%20web%231.yaml", 7, 7},
		{"/srv/web.yaml", "file:///srv/web.yaml", 7, 7},
		{"cluster", "cluster", 0, 1},
		{`helm_release.app["a:b"]`, "./helm_release.app%5B%22a:b%22%5D", 0, 1},
	} {
		r := result(stranded("web"))
		r.Findings[0].Source, r.Findings[0].Line, r.Problems = c.source, c.line, []string{"no"}
		results := sarif(t, r).Results
		assert.Equal(t, "pools.yaml", results[0].Locations[0].PhysicalLocation.ArtifactLocation.URI)
		assert.Equal(t, c.uri, results[1].Locations[0].PhysicalLocation.ArtifactLocation.URI)
		assert.Equal(t, c.start, results[1].Locations[0].PhysicalLocation.Region.StartLine)
	}
}

func TestFingerprintsAreStableAndDistinct(t *testing.T) {
	fingerprints := func(findings ...check.Finding) (all []string) {
		for _, r := range sarif(t, result(findings...)).Results {
			all = append(all, r.PartialFingerprints.PrimaryLocationLineHash)
		}
		return all
	}
	moved := lost(impact.Stranded, "web", "another reason")
	moved.Line = 70
	assert.Equal(t, []string{"89dc9aeef333cc3f:1"}, fingerprints(stranded("web")), "alerts that are stored have it")
	assert.Equal(t, fingerprints(stranded("web")), fingerprints(stranded("api"), moved)[1:])

	part := stranded("web")
	part.Part = "worker"
	all := fingerprints(stranded("web"), stranded("web"), part, blocked("web", "a"), blocked("web", "b"), lost(impact.Unsure, "web"))
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(all))), 6)
}
