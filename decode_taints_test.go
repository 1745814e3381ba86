package placement_test

import (
	"cmp"
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
)

func TestTaintsAreReadInEveryShape(t *testing.T) {
	reads(t, placement.DecodeTaints, map[string]string{
		`[{"key":"quiet","effect":"NoSchedule"}]`:                          "quiet=:NoSchedule",
		`[{"key":"quiet","value":null,"effect":"NO_SCHEDULE"}]`:            "quiet=:NoSchedule",
		`{"KEY":"quiet","Effect":"no-schedule","time_added":"2026-01-01"}`: "quiet=:NoSchedule",
		`["quiet:NoSchedule"]`:                                             "quiet=:NoSchedule",
		`{"quiet":":NoSchedule"}`:                                          "quiet=:NoSchedule",
		`["", " b = 1 : NoExecute ", " ", {"key":"a","value":true}]`:       "b=1:NoExecute,a=true:",
		`"b:NoExecute, a=1:NoExecute,\r\n"`:                                "b=:NoExecute,a=1:NoExecute",
		`{"key":"k:NoExecute","build":"big:NoSchedule"}`:                   "build=big:NoSchedule,key=k:NoExecute",
		`{"a=b":"c:NoSchedule"}`:                                           `"a=b"=c:NoSchedule`,
		`{"key":7,"value":-12,"effect":"NextYear"}`:                        "7=-12:NextYear",
		`["a b:Never", "a b:Never", null]`:                                 `"a b"=:Never,"a b"=:Never,=:`,
	})
}

func TestTaintsAreReadFromEveryMap(t *testing.T) {
	reads(t, placement.DecodeTaints, map[string]string{
		`{"dedicated":"NoSchedule"}`:                                                  "dedicated=:NoSchedule",
		`{"key1":" no_schedule\r\n"}`:                                                 "key1=:NoSchedule",
		`{"gpu":{"key":"example.com/gpu","effect":"NO_SCHEDULE"}}`:                    "example.com/gpu=:NoSchedule",
		`{"role":["infra:NoSchedule","infra:NoExecute"]}`:                             "role=infra:NoSchedule,role=infra:NoExecute",
		`{"role":["", " infra : no-execute\r", " ", "NOSCHEDULE"],"none":[]}`:         "role=infra:NoExecute,role=:NoSchedule",
		`{"c":"1:NoExecute","b":{"Key":"z","Effect":"NoExecute"},"a":["NoSchedule"]}`: "a=:NoSchedule,z=:NoExecute,c=1:NoExecute",
		`{"efect":":NoSchedule"}`:                                                     "efect=:NoSchedule",
	})
}

func TestMistypedTaintNeverBecomesAValidOne(t *testing.T) {
	for text, says := range map[string]string{
		`{"kye":"a","effect":"NoSchedule"}`:                        "did you mean key?",
		`{"kye":"a","efect":"NoSchedule"}`:                         "did you mean effect?",
		`{"efect":"NoSchedule"}`:                                   "did you mean effect?",
		`{"effcet":"NoSchedule","kye":"a:NoSchedule"}`:             "did you mean effect?",
		`{"name":"a","type":"NoSchedule"}`:                         `"name=a": no effect`,
		`{"a":"NoSchedule","b":"NoSchedul"}`:                       `"b=NoSchedul": no effect`,
		`{"a":"NoSchedule","b":""}`:                                `at key "b"`,
		`{"a":"NoSchedule","b":null}`:                              `at key "b"`,
		`{"a":"NoSchedule","b":true}`:                              `"b=true": no effect`,
		`{"a":"NoSchedule","value":"x"}`:                           "unknown field",
		`{"a":["NoSchedule-"]}`:                                    "no effect",
		`{"a":["b:NoSchedule-"]}`:                                  "removal",
		`{"a":[["NoSchedule"]]}`:                                   "in this list",
		`{"taints":["spot:NoSchedule"]}`:                           "unknown field",
		`{"effects":["NoSchedule"]}`:                               "did you mean effect?",
		`{"a":"NoSchedul"}`:                                        `[0]: unsupported "a": unknown field; want a taint with a key and an effect, or a map`,
		`{"pool":[{"key":"a","effect":"NoSchedule"}]}`:             "in this list",
		`{"gpu":{"kye":"a","effect":"NoSchedule"}}`:                `did you mean key? (at key "gpu")`,
		`{"gpu":{"key":1.5}}`:                                      `(at key "gpu", in its key)`,
		`{"gpu":{"effect":"NoSchedule"}}`:                          "a key may not be empty",
		`{"pool":{"gpu":"NoSchedule"}}`:                            "unknown field",
		`{"a":"NoSchedule","a":"NoExecute"}`:                       "more than once",
		`{"key":"a","effect":"NoSchedule","propagation":"Always"}`: "Cluster API's. Embed Taint in a struct of your own that has it, or use Owner",
	} {
		ts, err := placement.DecodeTaints(json.RawMessage(text))
		require.ErrorContains(t, cmp.Or(err, ts.Validate()), says, text)
	}
}

func TestListsInAMapCountTowardsOneLimit(t *testing.T) {
	half := slices.Repeat([]string{"NoSchedule"}, 5001)
	require.ErrorIs(t, errOf(placement.DecodeTaints(map[string][]string{"a": half, "b": half})), placement.ErrTooLarge)
}
