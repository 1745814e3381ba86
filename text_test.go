package placement_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
)

// A failure here means that users' node pools would be replaced. Fix the code,
// never the table.
func TestFrozenText(t *testing.T) {
	type value interface {
		String() string
		Keeper() string
		Hash() string
	}
	gpu, notSpot := req("gpu", "Exists"), req("spot", "DoesNotExist")
	web := &placement.Selector{MatchLabels: map[string]string{"app": "web"}}
	zone, host := placement.PodTerm{TopologyKey: "zone", LabelSelector: web}, placement.PodTerm{TopologyKey: "host"}

	for _, c := range []struct {
		value        value
		text, keeper string // an empty keeper is the same as the text
		hash         string // its first 16 digits
	}{
		{placement.Taints(nil), ``, ``, "e3b0c44298fc1c14"},
		{testkit.Taints("b=1:NoSchedule,a:NoExecute,b=1:NoSchedule"), `b=1:NoSchedule,a=:NoExecute,b=1:NoSchedule`, `a=:NoExecute,b=1:NoSchedule`, "4bf23123f560f100"},
		{testkit.Taints("a=1:NoSchedule,a=1.0:NoSchedule,a.b/c:PreferNoSchedule"), `a=1:NoSchedule,a=1.0:NoSchedule,a.b/c=:PreferNoSchedule`, `a.b/c=:PreferNoSchedule,a=1.0:NoSchedule,a=1:NoSchedule`, "fb1c37a4ea517f82"},
		{placement.Taints{{Key: "k", Value: "v:NoSchedule,é\xff", Effect: "NO_SCHEDULE"}, {Key: "a b", Effect: "x y"}, {}}, `k="v:NoSchedule,\u00e9\xff":NO_SCHEDULE,"a b"=:"x y",=:`, `"a b"=:"x y",=:,k="v:NoSchedule,\u00e9\xff":NO_SCHEDULE`, "233481526edede70"},

		{placement.Requirements{req("zone", "In", "b", "a", "b"), req("zone", "NotIn", "c"), gpu, notSpot, gpu}, `zone in (b,a,b),zone notin (c),gpu,!spot,gpu`, `!spot,gpu,zone in (a,b),zone notin (c)`, "2ec74d03f1e2842b"},
		{placement.Requirements{req("cores", "Gt", "8"), req("cores", "Lt", "64")}, `cores>8,cores<64`, `cores<64,cores>8`, "8029fcd8990c9880"},
		{placement.Requirements{req("", "In", "a", "", "z z"), req("k", "In"), req("n", "Gt", "")}, `"" in (a,"","z z"),k in (),n>""`, `"" in ("","z z",a),k in (),n>""`, "669fcd0647fc2aee"},
		{placement.Requirements{req("cores", "Gt", "6", "5", "5"), req("gpu", "Exists", "a"), req("k", "in", "a", "a"), req("l", "Lt")}, `cores "Gt" (6,5,5),gpu "Exists" (a),k "in" (a,a),l "Lt" ()`, `cores "Gt" (5,5,6),gpu "Exists" (a),k "in" (a,a),l "Lt" ()`, "e76e7b40483ace7a"},

		{placement.NodeAffinity{}, ``, ``, "e3b0c44298fc1c14"},
		{requiring(), `require none`, ``, "33076a6949e24aa7"},
		{requiring(term()), `require {}`, ``, "fc352d55d2967fce"},
		{requiring(term(gpu, notSpot), term(notSpot, gpu), term()), `require {gpu,!spot} or {!spot,gpu} or {}`, `require {!spot,gpu} or {}`, "7f3a0360cb9f3430"},
		{requiring(fields(req("metadata.name", "NotIn", "n2"), req("metadata.name", "In", "n1", "n1"))), `require {} fields {metadata.name notin (n2),metadata.name in (n1,n1)}`, `require {} fields {metadata.name in (n1,n1),metadata.name notin (n2)}`, "29747dd70751dffb"},
		{placement.NodeAffinity{Required: []placement.Term{term(gpu)}, Preferred: []placement.Preference{{Weight: 9, Term: term(gpu)}, {Weight: 50, Term: term(notSpot)}, {Weight: 9, Term: term(gpu)}}}, `require {gpu}; prefer 9 {gpu}; prefer 50 {!spot}; prefer 9 {gpu}`, `require {gpu}; prefer 50 {!spot}; prefer 9 {gpu}; prefer 9 {gpu}`, "b58d6884e0e518f3"},

		{placement.Affinity{}, ``, ``, "e3b0c44298fc1c14"},
		{podRequiring(zone, host, zone), `pod require per zone pods {app=web}; pod require per host; pod require per zone pods {app=web}`, `pod require per host; pod require per zone pods {app=web}; pod require per zone pods {app=web}`, "e2d2ce3cc4c92c45"},
		{podRequiring(placement.PodTerm{LabelSelector: &placement.Selector{}, Namespaces: []string{""}}), `pod require per "" pods {} namespaces ("")`, ``, "d708226c6aeb0e1e"},
		{
			podRequiring(placement.PodTerm{
				TopologyKey:       "zone",
				LabelSelector:     &placement.Selector{MatchLabels: map[string]string{"z.a": "", "z": "1"}, MatchExpressions: placement.Requirements{req("tier", "In", "a"), gpu}},
				NamespaceSelector: web, Namespaces: []string{"b", "a", "b"}, MatchLabelKeys: []string{"d", "c"}, MismatchLabelKeys: []string{"e", "e"},
			}),
			`pod require per zone pods {z=1,z.a="",tier in (a),gpu} namespaces (b,a,b) namespaceSelector {app=web} matchLabelKeys (d,c) mismatchLabelKeys (e,e)`,
			`pod require per zone pods {z=1,z.a="",gpu,tier in (a)} namespaces (a,b) namespaceSelector {app=web} matchLabelKeys (c,d) mismatchLabelKeys (e)`, "cfb74b1d5f67b33e",
		},
		{
			placement.Affinity{
				Node:    requiring(term(gpu)),
				Pod:     placement.PodAffinity{Required: []placement.PodTerm{host}, Preferred: []placement.PodPreference{{Weight: 20, Term: host}, {Weight: 10, Term: host}}},
				PodAnti: placement.PodAffinity{Required: []placement.PodTerm{host}, Preferred: []placement.PodPreference{{Weight: 1, Term: host}}},
			},
			`require {gpu}; pod require per host; pod prefer 20 per host; pod prefer 10 per host; anti-pod require per host; anti-pod prefer 1 per host`,
			`require {gpu}; pod require per host; pod prefer 10 per host; pod prefer 20 per host; anti-pod require per host; anti-pod prefer 1 per host`, "5d0248b7cfbc2b80",
		},

		{placement.Tolerations{{Key: "k", Value: "v", Effect: "NoSchedule"}, {Key: "k", Operator: "Equal", Value: "v", Effect: "NoSchedule"}, {Key: "k", Operator: "Exists"}, {Operator: "Exists"}, {Key: "k"}}, `k=v:NoSchedule,k=v:NoSchedule,k=*:*,*=*:*,k=:*`, `*=*:*,k=*:*,k=:*,k=v:NoSchedule`, "6f6fbdc97004be7c"},
		{placement.Tolerations{{Key: "k", Operator: "Gt", Value: "5", Effect: "NoSchedule"}, {Key: "k", Operator: "Lt", Value: "5", Effect: "NoSchedule"}}, `k>5:NoSchedule,k<5:NoSchedule`, `k<5:NoSchedule,k>5:NoSchedule`, "aef28f76b6da9792"},
		{placement.Tolerations{{Key: "*", Value: "*", Effect: "*"}, {Key: "k", Operator: "Exists", Value: "v"}, {Key: "k", Operator: "In"}}, `"*"="*":"*",k "Exists" (v):*,k "In" ():*`, ``, "3daf9ce7521ecd7a"},
		{placement.Tolerations{{Key: "z", Operator: "Exists", Effect: "NoExecute", Seconds: seconds(300)}, {Key: "a", Effect: "NoExecute", Seconds: seconds(0)}, {Key: "a", Effect: "NoExecute", Seconds: seconds(0)}}, `z=*:NoExecute for 300s,a=:NoExecute for 0s,a=:NoExecute for 0s`, ``, "e8070db25a31afb9"},
	} {
		if c.keeper == "" {
			c.keeper = c.text
		}
		assert.Equal(t, c.text, c.value.String())
		assert.Equal(t, c.keeper, c.value.Keeper())
		assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(c.keeper))), c.value.Hash())
		assert.Equal(t, c.hash, c.value.Hash()[:16], c.keeper)
	}
	assert.Equal(t, "quiet=:NoSchedule", placement.Taint{Key: "quiet", Effect: placement.NoSchedule}.String())
	assert.Equal(t, "zone in (b,a)", req("zone", "In", "b", "a").String())
	assert.Equal(t, "{gpu,!spot}", term(gpu, notSpot).String())
	assert.Equal(t, "{app=web}", web.String())
	assert.Equal(t, "per zone pods {app=web}", zone.String())
}

func TestSelectorPrintsTheSameEveryTime(t *testing.T) {
	s := placement.Selector{MatchLabels: map[string]string{"zone": "east", "disk": "ssd"}}
	for range 100 {
		require.Equal(t, "{disk=ssd,zone=east}", s.String())
	}
}

func TestInvalidTaintNeverPrintsAsAValidOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		taint := placement.Taint{Key: placementtest.AnyText().Draw(t, "key"), Value: placementtest.AnyText().Draw(t, "value"), Effect: placement.NoSchedule}
		_, err := placement.ParseTaints(taint.String())
		require.Equal(t, taint.Validate() == nil, err == nil)
	})
}
