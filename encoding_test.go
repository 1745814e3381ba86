package placement_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
)

func TestEmptyListStaysApartFromNone(t *testing.T) {
	type pool struct {
		Taints placement.Taints `json:"taints"`
	}
	for text, want := range map[string]placement.Taints{`{}`: nil, `{"taints":null}`: nil, `{"taints":[]}`: {}, `{"taints":{}}`: {}} {
		var got, back pool
		require.NoError(t, json.Unmarshal([]byte(text), &got))
		assert.Equal(t, want, got.Taints, text)
		data, err := json.Marshal(got)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &back))
		assert.Equal(t, got, back)
	}
}

func TestUnmarshalLeavesItsReceiverOnAnError(t *testing.T) {
	ts := testkit.Taints("a:NoSchedule")
	for _, text := range []string{`[7]`, `[`, `[] []`, ``} {
		require.Error(t, ts.UnmarshalJSON([]byte(text)))
		assert.Equal(t, "a=:NoSchedule", ts.String())
	}
	require.NoError(t, ts.UnmarshalJSON([]byte("\ufeff[]")))
	assert.Empty(t, ts)
}

// UnmarshalJSON has a quick way for the usual shape, which Decode never takes.
func TestUnmarshalJSONAgreesWithTheDecoder(t *testing.T) {
	nodeAffinity := func(v any) (placement.NodeAffinity, error) {
		a, err := placement.DecodeAffinity(map[string]any{"nodeAffinity": v})
		ps := placement.ProblemsOf(err)
		for i := range ps {
			ps[i].Path = ps[i].Path[1:]
		}
		return a.Node, ps.Err()
	}
	t.Run("Taints", agreesWithDecoder(placementtest.AnyTaints(), placement.DecodeTaints))
	t.Run("Tolerations", agreesWithDecoder(placementtest.AnyTolerations(), placement.DecodeTolerations))
	t.Run("Requirements", agreesWithDecoder(placementtest.AnyRequirements(), placement.DecodeRequirements))
	t.Run("NodeAffinity", agreesWithDecoder(placementtest.NodeAffinity(), nodeAffinity))
	t.Run("Affinity", agreesWithDecoder(placementtest.AnyAffinity(), placement.DecodeAffinity))
}

func agreesWithDecoder[T any](values *rapid.Generator[T], decode func(any) (T, error)) func(*testing.T) {
	return rapid.MakeCheck(func(t *rapid.T) {
		data, err := json.Marshal(values.Draw(t, "value"))
		require.NoError(t, err)
		for _, text := range []string{string(data), disturb(t, string(data)), disturb(t, string(data)), disturb(t, string(data))} {
			var got T
			err := json.Unmarshal([]byte(text), &got)
			want, wantErr := decode(json.RawMessage(text))
			require.Equal(t, testkit.Places(wantErr), testkit.Places(err), text)
			require.Equal(t, want, got, text)
		}
	})
}

// disturb replaces one value in JSON, repeats its field, or changes its name.
func disturb(t *rapid.T, text string) string {
	places := regexp.MustCompile(`[{,]("\w+":)|\[(){`).FindAllStringSubmatchIndex(text, -1)
	if len(places) == 0 {
		return text
	}
	place := places[spread(t, "place", len(places))]
	start, end := max(place[2], place[4]), max(place[3], place[5])
	var value json.RawMessage
	if json.NewDecoder(strings.NewReader(text[end:])).Decode(&value) != nil {
		return text // the place was inside a string
	}
	name := text[start:end]
	fields := []string{name + string(value) + "," + name + string(value), strings.ToUpper(name) + string(value), strings.Replace(name, `"`, `"x`, 1) + string(value)}
	for _, other := range []string{`null`, `{}`, `[]`, `[null]`, `[{}]`, `7`, `-0`, `1.0`, `1e2`, `4294967297`, `true`, `""`, `"7"`, `"not_in"`, `"no-execute"`, "\"\xff\"", `"\ud800"`, "[" + string(value) + "]"} {
		fields = append(fields, name+other)
	}
	if out := text[:start] + fields[spread(t, "change", len(fields))] + text[end+len(value):]; json.Valid([]byte(out)) {
		return out
	}
	return text
}

func TestNullLeavesAnAffinityAndClearsAList(t *testing.T) {
	type values struct {
		Affinity placement.Affinity
		Node     placement.NodeAffinity
		Pod      placement.PodAffinity
		Taints   placement.Taints
	}
	nowhere := placement.NodeAffinity{Required: []placement.Term{}}
	want := values{Affinity: placement.Affinity{Node: nowhere}, Node: nowhere, Pod: testkit.EverydayAffinity().PodAnti}
	got := want
	got.Taints = testkit.Taints("a:NoSchedule")
	require.NoError(t, json.Unmarshal([]byte(`{"Affinity":null,"Node":null,"Pod": null,"Taints":null}`), &got))
	assert.Equal(t, want, got)
}
