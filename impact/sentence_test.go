package impact_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement/impact"
)

// input matches the generator's names, keys, values and amounts.
var input = regexp.MustCompile(`\d|/|\b(role|disk|team|spot|web|batch|ssd|hdd|ml|linux|windows|gang|sandbox|memory)\b|[=(][abc]\b|zones? [bc]\b`)

func TestSentencesHoldInputOnlyInTypedPhrases(t *testing.T) {
	seen := map[impact.PhraseKind]int{}
	rapid.Check(t, func(rt *rapid.T) {
		c, before, after := drawDescribed(t, rt)
		if rapid.Bool().Draw(rt, "edited") {
			c.EditWorkloads(drawSeed(rt))
		}
		findings, err := c.Compare(before, after)
		require.NoError(rt, err)
		for _, f := range findings {
			require.NotEmpty(rt, f.Sentences)
			require.Len(rt, f.Reasons, len(f.Sentences))
			require.Equal(rt, f.Outcome == impact.Unplaced, f.Causes == nil, f.Reasons)
			for i, s := range f.Sentences {
				require.Equal(rt, s.String(), strings.Replace(f.Reasons[i], f.Workload.Kind+" "+f.Workload.Pod.Name, "it", 1))
				for _, p := range s {
					switch seen[p.Kind]++; p.Kind {
					case impact.PhraseProse, impact.PhraseAdvice:
						require.NotRegexp(rt, input, p.Text)
						require.NotContains(rt, p.Text, "%")
					case impact.PhraseKey, impact.PhraseValue:
						require.NotEmpty(rt, p.Key, s.String())
					default:
					}
				}
			}
		}
	})
	assert.Len(t, seen, 8, "every kind of phrase occurs")
}
