package report

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/resolve"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
)

// sarifOf returns a result for each finding that text lists, each problem, and all that was not read.
func sarifOf(result *check.Result, o Options) sarifLog {
	r := reviewOf(result, o.Verbose)
	results := sarifResults{list: []sarifResult{}, seen: map[string]int{}}
	for _, problem := range r.Problems {
		results.add(problemRule, true, item{at: r.placeOfProblems()}, problem, prose(problem))
	}
	for _, f := range r.listed() {
		results.add(strings.ToLower(string(f.Outcome)), r.failsOn(f.Outcome), itemOf(f), f.Pool, r.message(f))
	}
	for _, u := range r.Unread {
		it := itemOfUnread(u)
		results.add(unreadRule, r.Gate.Unread, it, "", compose("%s was not read: %s%s.", it.title(), prose(u.Reason), remedies([]object.Unread{u})))
	}
	notes := each(slices.Concat([]line{r.verdict(), r.coverage()}, each(r.NotChecked, func(text string) line {
		return prose(notCheckedHeading + " " + text)
	})), func(l line) sarifNotification { return sarifNotification{"note", sarifText(l)} })

	run := sarifRun{Results: results.list, Invocations: []sarifInvocation{{true, notes}}}
	run.Tool.Driver = sarifDriver{"placement", o.Version, sarifRules}
	return sarifLog{sarifSchema, "2.1.0", []sarifRun{run}}
}

// message says all of one finding, since no block stands around it.
func (r review) message(f *check.Finding) line {
	alone := []*check.Finding{f}
	l := compose("%s %s.", itemOf(f).title(), r.predicate(alone, 1))
	for _, s := range f.Sentences {
		l = compose("%s %s", l, reason(s).sentence("."))
	}
	switch {
	case len(f.Tolerations) > 0:
		return compose("%s To allow it there, tolerate %s.", l, name(f.Tolerations.String()))
	case isDoubt(f.Outcome):
		return compose("%s %s", l, r.howToSettle(alone))
	}
	return l
}

// placeOfProblems returns the source of the changed pools, if they have only one.
func (r review) placeOfProblems() object.Origin {
	switch sources := distinct(r.Changes, func(c resolve.Change) string { return c.Source }); {
	case len(r.Changes) == 1:
		return object.Origin{File: sources[0].Source, Line: sources[0].Line}
	case len(sources) == 1:
		return object.Origin{File: sources[0].Source}
	}
	return object.Origin{File: "pools"}
}

type sarifResults struct {
	list []sarifResult
	seen map[string]int // how often each fingerprint was given
}

// add adds a result. detail tells it from the others of its rule and item.
func (s *sarifResults) add(rule string, fails bool, it item, detail string, message line) {
	index := slices.IndexFunc(sarifRules, func(r sarifRule) bool { return r.ID == rule })
	level := sarifRules[index].Default.Level
	if fails {
		level = "error"
	} else if level == "error" {
		level = "warning"
	}

	// GitHub refuses a result without a file and a line, so a source that is no file stands in for one.
	var at sarifLocation
	at.Physical.Artifact.URI, at.Physical.Region.StartLine = uriOf(it.at.File), max(it.at.Line, 1)
	if it.name != "" {
		at.Logical = []sarifLogical{{it.name, path.Join(it.kind, it.name, it.part), "resource"}}
	}

	// The line and the wording play no part, so an alert outlasts edits to either. GitHub reads
	// only this key, and would otherwise hash the line, which all of a release's workloads share.
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{rule, it.kind, it.name, it.part, detail, it.at.File}))
	hash := fmt.Sprintf("%x", sum[:8])
	s.seen[hash]++
	fingerprints := map[string]string{"primaryLocationLineHash": fmt.Sprint(hash, ":", s.seen[hash])}

	s.list = append(s.list, sarifResult{rule, index, level, sarifText(message), []sarifLocation{at}, fingerprints})
}

func uriOf(file string) string {
	u := url.URL{Path: path.Clean(filepath.ToSlash(file))}
	if filepath.IsAbs(file) {
		u.Scheme, u.Path = "file", path.Join("/", u.Path)
	}
	return u.String()
}

// In SARIF's plain text, brackets make a link and braces a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(l line) sarifMessage {
	return sarifMessage{sarifEscapes.Replace(words.Printable(l.String()))}
}

const (
	problemRule = "problem"
	unreadRule  = "unread"
)

var sarifRules = []sarifRule{
	ruleOf(impact.Stranded, "error", "A workload has nowhere to run",
		"A replica of the workload certainly has no node that would take it.",
		"Give it a pool that it fits, or edit its tolerations, selector or requests."),
	ruleOf(impact.Dropped, "error", "A DaemonSet does not run on a pool",
		"The DaemonSet certainly stops running on a pool that remains, or misses a new pool where it is expected.",
		"Add the toleration or the label that it needs. If it is not meant for that pool, use --ignore."),
	ruleOf(impact.Crowded, "error", "Workloads are short of room",
		"The workload and others are confined to nodes that do not offer what they request in all, so a pod stays Pending.",
		"Allow more or larger nodes, or lower the requests or the replicas."),
	ruleOf(impact.Blocked, "error", "A workload blocks a drain",
		"A pod of the workload is on a pool that is drained, and its eviction is certainly refused, so the drain fails or never ends.",
		"Let its PodDisruptionBudget allow a disruption, or add a replica."),
	ruleOf(impact.Evicted, "warning", "A workload is evicted",
		"The change removes running pods of the workload from a pool.",
		"Check that it can be interrupted, or let it tolerate the taint."),
	ruleOf(impact.Unsure, "note", "A workload may be affected",
		"The answer depends on missing input, or on a rule that is not modelled.",
		"The message says which input would settle it."),
	ruleOf(impact.Unplaced, "note", "A workload fits no known pool",
		"The workload fits no pool before or after the change, so the pools are probably described incompletely.",
		"Give the file that declares its pool, the Nodes, or --live."),
	ruleOf("Problem", "error", "A pool would be refused",
		"A pool has a setting that its platform would refuse, so the apply would fail.",
		"Correct the setting that the message names."),
	ruleOf("Unread", "note", "Something was not read",
		"It may hold workloads or pools, and those were not reviewed.",
		"The message says why, and which flag would read it."),
}

func ruleOf(name impact.Outcome, level, short, full, help string) sarifRule {
	r := sarifRule{ID: strings.ToLower(string(name)), Name: string(name), Short: sarifMessage{short}, Full: sarifMessage{full}, Help: sarifMessage{help}}
	r.Default.Level = level
	return r
}
