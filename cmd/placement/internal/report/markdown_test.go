package report_test

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/check"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/resolve"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
	_ "github.com/placement/placement/internal/testkit" // seeds rapid
)

// rendered returns the HTML that GitHub's dialect makes of a report.
func rendered(t require.TestingT, r *check.Result) string {
	var out strings.Builder
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(renderer.WithUnsafe()))
	require.NoError(t, gfm.Convert([]byte(markdown(t, r)), &out))
	return out.String()
}

// everywhere returns a result with a text in each place that the user fills, n times.
func everywhere(text string, n int) *check.Result {
	r := result()
	r.Changes, r.Gate.Unread = nil, true
	for _, outcome := range check.Outcomes {
		r.Gate.Outcomes = append(r.Gate.Outcomes, outcome)
		for i := range n {
			own := text + strconv.Itoa(i)
			r.Findings = append(r.Findings, check.Finding{
				Outcome: outcome, Kind: text, Namespace: text, Name: own, Part: text, Pool: own, Source: text,
				Causes:      []impact.Cause{{Kind: impact.CauseLabel, Pool: own, Detail: text + string(outcome)}},
				Sentences:   []impact.Sentence{{{Kind: impact.PhraseName, Text: text}, {Text: " or "}, {Kind: impact.PhraseAmount, Text: text}}},
				Tolerations: slices.Repeat(placement.Tolerations{{Key: text, Value: text}}, n),
			})
		}
	}
	for i := range n {
		own := text + strconv.Itoa(i)
		r.Changes = append(r.Changes, resolve.Change{Pool: own, Action: resolve.Updated, Settings: []string{own}, Details: slices.Repeat([]string{"+ " + text}, n)})
		r.Unread = append(r.Unread, object.Unread{Kind: own, Name: text, Source: text, Reason: text, Remedy: "--pull"})
		r.Problems, r.NotChecked = append(r.Problems, text), append(r.NotChecked, text)
	}
	return r
}

var (
	tag    = regexp.MustCompile(`<[^>]*>`)
	inCode = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
)

func TestUsersTextStaysText(t *testing.T) {
	pieces := []string{
		"a", "1", " ", "\n", "\r", "\t", "\x1b", "\u202e", "`", "```", "*", "**", "_", "~~", `\`, "|", "#", "#12", "GH-12", "@all", "a@example.com",
		"www.example.com", "https://example.com", "[a](b)", "![", "[^1]", "[ ]", "<img src=x>", "</code>", "</details>", "<!--", "&amp;", ":smile:",
		"$x$", ".", ")", "(", `"`, "-", "+", ">", "=", "%s", "deadbeef", "1.", "->",
	}
	structure := func(page string) []string {
		return slices.DeleteFunc(tag.FindAllString(page, -1), func(tag string) bool { return strings.Contains(tag, "code") })
	}
	want := structure(rendered(t, everywhere("plain", 1)))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "pieces"), "")
		if strings.Trim(text, " ") == "" {
			t.Skip()
		}
		page := rendered(t, everywhere(text, 1))
		require.Equal(t, want, structure(page))
		// GitHub makes links, mentions, emoji and formulas of these after it has rendered the page.
		require.NotRegexp(t, `[@#$\x1b]|:smile:|GH-12\b|\bdeadbeef\b`, html.UnescapeString(tag.ReplaceAllString(inCode.ReplaceAllString(page, " "), " ")))
		shown := strings.ReplaceAll(html.UnescapeString(tag.ReplaceAllString(page, "")), "\u200b", "")
		require.Contains(t, shown, "Pool "+words.Printable(text)+"0 is updated")
	})
}

// GitHub's own parser finds an address across escapes, which goldmark does not.
func TestAnAddressIsBrokenUp(t *testing.T) {
	r := result()
	r.NotChecked = []string{"a@example.com"}
	assert.NotContains(t, rendered(t, r), "a@example.com")
}

func TestMarkdownFitsInAComment(t *testing.T) {
	for name, r := range map[string]*check.Result{
		"many of each": everywhere("x", 40),
		"long words":   everywhere(strings.Repeat("@", 500), 2),
		"many words":   everywhere(strings.Repeat("@ ", 1500), 1),
		"long escapes": everywhere(strings.Repeat("\U0010ffff", 100), 2),
	} {
		out := markdown(t, r)
		assert.Less(t, len(out), 60_000, name)
		assert.Equal(t, strings.Count(out, "<details>"), strings.Count(out, "</details>"), name)
		for _, heading := range []string{"nowhere to run", "not run on", "short of room", "the drain of", "be evicted", "may be affected", "no known pool"} {
			assert.Regexp(t, `\n\*\*1 workload [^\n]*`+heading, out, name)
		}
	}
}

func TestWhatIsLeftOutIsCounted(t *testing.T) {
	ownCause := func(name string) check.Finding {
		f := stranded(name)
		f.Causes[0].Pool = name
		return f
	}
	for _, finding := range []func(string) check.Finding{stranded, ownCause} {
		out := markdown(t, result(many(3000, finding)...))
		left := regexp.MustCompile(`(\d+) more (findings )?are left out`).FindStringSubmatch(out)
		require.NotNil(t, left)
		assert.Equal(t, strconv.Itoa(3000-strings.Count(out, "- Deployment ")), left[1])
		assert.Greater(t, len(out), 40_000, "it uses the room that it has")
		assert.Less(t, len(out), 60_000)
	}
	assert.NotContains(t, markdown(t, result(many(500, stranded)...)), "left out")
}

func TestDetailFolds(t *testing.T) {
	assert.NotContains(t, markdown(t, result(many(3, stranded)...)), "<details>")

	r := result(many(30, stranded)...)
	r.NotChecked = []string{"CPU and memory."}
	page := rendered(t, r)
	assert.Contains(t, page, "<li>Deployment <code>shop/w29</code> in <code>w29.yaml:7</code></li>")
	open := regexp.MustCompile(`(?s)</summary>.*?</details>`).ReplaceAllString(page, "")
	assert.Contains(t, open, "<code>shop/w2</code> and 27 more")
	assert.Contains(t, open, "is deleted, and it could run there")
	assert.NotRegexp(t, "shop/w3|CPU", open)

	out := markdown(t, result(many(30, func(name string) check.Finding {
		f := blocked(name, "a")
		f.Source = "values.yaml"
		return f
	})...))
	assert.Contains(t, out, "For `shop/w0`, as an example:\n\n- The budget `w0` allows no eviction.\n\n<details>")
	assert.Equal(t, 1, strings.Count(out, "values.yaml:7"), "they are all in one place")
}

func TestAReportWithNothingToSayIsMarked(t *testing.T) {
	for name, c := range map[string]struct {
		edit  func(*check.Result)
		quiet bool
	}{
		"an edit of workloads": {func(r *check.Result) { r.Edited = 3 }, true},
		"the usual gaps":       {func(r *check.Result) { r.Unread, r.Findings = many(1, release), many(1, unplaced) }, true},
		"a gap that fails":     {func(r *check.Result) { r.Unread, r.Gate.Unread = many(1, release), true }, false},
		"a doubt":              {func(r *check.Result) { r.Findings = []check.Finding{lost(impact.Unsure, "web")} }, false},
		"a problem":            {func(r *check.Result) { r.Problems = []string{"no"} }, false},
		"a change of pools":    {func(r *check.Result) { r.Changes = result().Changes }, false},
	} {
		r := result()
		r.Changes = nil
		c.edit(r)
		assert.Equal(t, c.quiet, strings.HasSuffix(markdown(t, r), "\n<!-- placement: nothing to say -->\n"), name)
	}
}
