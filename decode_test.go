package placement_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
)

// long spells out the two long field names in a test's JSON.
var long = strings.NewReplacer("REQUIRED", requiredPath, "PREFERRED", preferredPath).Replace

// reads checks that each JSON text gives the value with the wanted String,
// both through UnmarshalJSON and through decode.
func reads[T fmt.Stringer](t *testing.T, decode func(any) (T, error), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		var direct T
		require.NoError(t, json.Unmarshal([]byte(long(text)), &direct), text)
		assert.Equal(t, want, direct.String(), text)

		var generic any
		require.NoError(t, json.Unmarshal([]byte(long(text)), &generic))
		decoded, err := decode(generic)
		require.NoError(t, err, text)
		assert.Equal(t, direct, decoded, text)
	}
}

func TestTolerationsAndRequirementsAreReadInEveryShape(t *testing.T) {
	reads(t, placement.DecodeTolerations, map[string]string{
		`{}`:                              "",
		`{"key":"a","operator":"exists"}`: "a=*:*",
		`[{"key":"a","toleration_seconds":"300"},{"key":"b","tolerationSeconds":0.0},{"key":"c","tolerationSeconds":""}]`: "a=:* for 300s,b=:* for 0s,c=:*",
	})
	reads(t, placement.DecodeRequirements, map[string]string{
		`{"key":"a","operator":"NOT_IN","values":[1,true,null]}`: `a notin (1,true,"")`,
		`[{"key":"a","operator":"Exists","values":{}}]`:          "a",
	})
}

func TestAffinityIsReadAsObjectsAndAsBlocks(t *testing.T) {
	reads(t, placement.DecodeAffinity, map[string]string{
		`null`:                                  "",
		`[]`:                                    "",
		`{"nodeAffinity":{"REQUIRED":null}}`:    "",
		`[{"node_affinity":[{"REQUIRED":[]}]}]`: "",
		`{"nodeAffinity":{"REQUIRED":{}}}`:      "require none",
		`{"nodeAffinity":{"REQUIRED":[null]}}`:  "require none",
		`{"nodeAffinity":{"REQUIRED":{"nodeSelectorTerms":{}}}}`:                                                                               "require none",
		`{"nodeAffinity":{"REQUIRED":[{"node_selector_term":[null]}]}}`:                                                                        "require {}",
		`{"nodeAffinity":{"PREFERRED":{"weight":"5","preference":[{"match_fields":{"key":"metadata.name","operator":"in","values":["n"]}}]}}}`: "prefer 5 {} fields {metadata.name in (n)}",
		`{"pod_anti_affinity":{"REQUIRED":{"topology_key":"z","label_selector":[null],"namespace_selector":[]}}}`:                              "anti-pod require per z pods {}",
		`{"podAffinity":{"REQUIRED":{"topologyKey":"z","labelSelector":{"matchLabels":{"Key_A":1,"b":null}}}}}`:                                `pod require per z pods {Key_A=1,b=""}`,
	})
}

func TestWrongShapesAreReportedAtTheirPlace(t *testing.T) {
	const podTerm = "podAffinity." + requiredPath + "[0]."
	for _, c := range []struct {
		into json.Unmarshaler
		text string
		want []string
		says string
	}{
		{new(placement.Taints), `7`, []string{" invalid"}, "want a list"},
		{new(placement.Taints), `[{"value":1.10},7,{"key":[]}]`, []string{"[0].value invalid", "[1] invalid", "[2].key invalid"}, "quote it"},
		{new(placement.Taints), `[{"key":"a","efect":"x"}]`, []string{"[0] unsupported"}, "did you mean effect?"},
		{new(placement.Taints), `[{"key":"a","key":"b"},{"key":"a","K_EY":"b"}]`, []string{"[0].key duplicate", "[1].key duplicate"}, "more than once"},
		{new(placement.Taints), `{"a":"1:NoSchedule","a":"1:NoExecute"}`, []string{" duplicate"}, `"a"`},
		{new(placement.Taints), `{"a":"1:NoSchedule","b":"1"}`, []string{" invalid"}, `"b=1": no effect`},
		{new(placement.Taints), `{"key":"a:b","operator":"x"}`, []string{"[0] unsupported"}, "want effect, key, timeAdded or value"},
		{new(placement.Taints), `["","a:NoSchedule,b:NoSchedule"]`, []string{"[1] invalid"}, "a single"},
		{new(placement.Taints), `"a:NoSchedule,b"`, []string{"[1] invalid"}, "no effect"},
		{new(placement.Tolerations), `[{"seconds":1}]`, []string{"[0] unsupported"}, "did you mean tolerationSeconds?"},
		{new(placement.Tolerations), `[{"tolerationSeconds":"5m"},{"tolerationSeconds":1.5}]`, []string{"[0].tolerationSeconds invalid", "[1].tolerationSeconds invalid"}, "whole number"},
		{new(placement.Requirements), `{"values":"a"}`, []string{"[0].values invalid"}, "want a list"},
		{new(placement.NodeAffinity), `{"required":{}}`, []string{" unsupported"}, requiredPath},
		{new(placement.NodeAffinity), `{"REQUIRED":[{},{}]}`, []string{requiredPath + " invalid"}, "list of 2"},
		{new(placement.NodeAffinity), `{"REQUIRED":{"node_selector_term":[],"nodeSelectorTerms":[]}}`, []string{termsPath + " duplicate"}, "more than once"},
		{new(placement.PodAffinity), `{"PREFERRED":{"weight":4294967297}}`, []string{preferredPath + "[0].weight invalid"}, "32 bits"},
		{new(placement.Affinity), `{"podAffinity":{"REQUIRED":{"labelSelector":{"matchLabels":{"v":1.5}}}}}`, []string{podTerm + "labelSelector.matchLabels invalid"}, `"v"`},
	} {
		err := json.Unmarshal([]byte(long(c.text)), c.into)
		assert.Equal(t, c.want, testkit.Places(err), c.text)
		require.ErrorContains(t, err, c.says)
	}
}

type sdkSet struct{ items []any }

func (s *sdkSet) List() []any { return s.items }

func TestGoValuesAreRead(t *testing.T) {
	type mapItem struct{ Key, Value any }
	seven := 7
	for _, v := range []any{
		&sdkSet{[]any{map[string]any{"key": "a", "value": int64(7), "effect": placement.NoSchedule}}},
		[]map[any]any{{"key": "a", "value": uint8(7), "effect": "NoSchedule"}},
		[]mapItem{{"key", "a"}, {"value", json.Number("7")}, {"effect", "NoSchedule"}},
		map[string]any{"key": "a", "value": &seven, "effect": "NoSchedule", "timeAdded": time.Time{}},
		map[string]string{"a": "7:NoSchedule"},
		json.RawMessage(`["a=7:NoSchedule"]`),
		[1]string{"a=7:NoSchedule"},
	} {
		ts, err := placement.DecodeTaints(v)
		require.NoError(t, err)
		assert.Equal(t, "a=7:NoSchedule", ts.String())
	}
	ts, err := placement.DecodeTaints((*sdkSet)(nil))
	require.NoError(t, err)
	assert.Nil(t, ts)
	ts, err = placement.DecodeTaints(&sdkSet{})
	require.NoError(t, err)
	assert.Equal(t, placement.Taints{}, ts)

	for _, value := range []any{1.5, float64(1 << 53), math.NaN(), math.Inf(1), time.Time{}, []byte("a"), make(chan int)} {
		_, err := placement.DecodeTaints(map[string]any{"value": value})
		assert.Equal(t, []string{"[0].value invalid"}, testkit.Places(err), "%v", value)
	}
}

func TestOversizedAndSelfContainingInputIsRefused(t *testing.T) {
	list, object := make([]any, 10_000), map[string]any{}
	for i := range list {
		list[i] = list
	}
	object["a"], object["b"] = object, object
	var pointer any
	pointer = &pointer
	var bomb any = "x"
	for range 12 {
		bomb = []any{bomb, bomb, bomb, bomb, bomb, bomb, bomb, bomb}
	}
	for i, v := range []any{list, object, pointer, bomb, make([]any, 10_001), strings.Repeat("a", 4<<20+1), strings.Repeat("a:b,", 10_001)} {
		require.ErrorIs(t, errOf(placement.DecodeTaints(v)), placement.ErrTooLarge, "value %d", i)
	}
	for _, text := range []string{
		"[" + strings.Repeat("{},", 10_000) + "{}]", "[" + strings.Repeat(" ", 4<<20) + "]", strings.Repeat("[", 100) + strings.Repeat("]", 100),
	} {
		require.ErrorIs(t, json.Unmarshal([]byte(text), new(placement.Tolerations)), placement.ErrTooLarge)
	}
	require.NoError(t, errOf(placement.DecodeTaints(make([]any, 10_000))))
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		`[{"key":"a","value":true,"effect":"NO_SCHEDULE"},"b:NoExecute"]`, `{"a":"b:NoSchedule"}`, `"a:b,c:d"`,
		`{"key":"a","operator":"in","values":[1]}`, `[{"operator":"Exists","toleration_seconds":"5"}]`,
		`{"nodeAffinity":{"REQUIRED":[{"node_selector_term":[null]}]},"podAffinity":{"PREFERRED":{"weight":1,"podAffinityTerm":{"labelSelector":{}}}}}`,
	} {
		f.Add([]byte(long(seed)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		readsBack[placement.Taints](t, data)
		readsBack[placement.Tolerations](t, data)
		readsBack[placement.Requirements](t, data)
		readsBack[placement.Affinity](t, data)
	})
}

// readsBack checks that what data decodes to survives being written and read.
func readsBack[T fmt.Stringer](t *testing.T, data []byte) {
	t.Helper()
	var v, back T
	if json.Unmarshal(data, &v) != nil {
		return
	}
	written, err := json.Marshal(v)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(written, &back))
	require.Equal(t, v.String(), back.String())
}

func TestKarpentersRequirementsAreSentToTheirType(t *testing.T) {
	for _, text := range []string{`{"key":"gen","operator":"Gte","values":["3"]}`, `{"key":"gen","operator":"LTE","values":["3"]}`, `{"key":"family","operator":"Exists","min_values":2}`} {
		rs, err := placement.DecodeRequirements(json.RawMessage(text))
		require.ErrorContains(t, cmp.Or(err, rs.Validate()), "platform.KarpenterRequirements", text)
	}
}
