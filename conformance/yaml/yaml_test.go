package yaml_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	goccy "github.com/goccy/go-yaml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	successorv2 "go.yaml.in/yaml/v2"
	successorv3 "go.yaml.in/yaml/v3"
	successorv4 "go.yaml.in/yaml/v4"
	yamlv2 "gopkg.in/yaml.v2"
	yamlv3 "gopkg.in/yaml.v3"
	"pgregory.net/rapid"
	sigs "sigs.k8s.io/yaml"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/placementtest"
	"github.com/placement/placement/platform"
)

type library struct {
	name      string
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

func eachLibrary(t *testing.T, test func(*testing.T, library)) {
	t.Helper()
	for _, l := range []library{
		{"yaml.v2", yamlv2.Marshal, yamlv2.Unmarshal},
		{"yaml.v3", yamlv3.Marshal, yamlv3.Unmarshal},
		{"successor.v2", successorv2.Marshal, successorv2.Unmarshal},
		{"successor.v3", successorv3.Marshal, successorv3.Unmarshal},
		{"successor.v4", successorv4.Marshal, successorv4.Unmarshal},
		{"goccy", goccy.Marshal, goccy.Unmarshal},
		{"sigs", sigs.Marshal, func(data []byte, v any) error { return sigs.Unmarshal(data, v) }},
	} {
		t.Run(l.name, func(t *testing.T) { test(t, l) })
	}
}

type document struct {
	Taints       placement.Taints                 `json:"taints" yaml:"taints"`
	Tolerations  placement.Tolerations            `json:"tolerations" yaml:"tolerations"`
	Requirements placement.Requirements           `json:"requirements" yaml:"requirements"`
	Affinity     placement.Affinity               `json:"affinity,omitzero" yaml:"affinity,omitempty"`
	Node         placement.NodeAffinity           `json:"node,omitzero" yaml:"node,omitempty"`
	Pods         placement.PodAffinity            `json:"pods,omitzero" yaml:"pods,omitempty"`
	Karpenter    platform.KarpenterRequirements   `json:"karpenter" yaml:"karpenter"`
	Dedicated    platform.DedicatedNodeAffinities `json:"dedicated" yaml:"dedicated"`
}

func (d document) String() string {
	return fmt.Sprint(d.Taints, d.Tolerations, d.Requirements, d.Affinity, d.Node, placement.Affinity{Pod: d.Pods}, d.Karpenter, d.Dedicated)
}

func (l library) read(text string) (d document, err error) {
	err = l.unmarshal([]byte(text), &d)
	if first, ok := errors.AsType[*successorv4.LoadError](err); ok {
		return d, first // v4's list of errors does not unwrap, as docs/input.md says
	}
	return d, err
}

func (l library) requireReadsBack(t require.TestingT, want document) {
	data, err := l.marshal(want)
	require.NoError(t, err)
	got, err := l.read(string(data))
	require.NoError(t, err, "%s", data)
	require.Equal(t, want.String(), got.String(), "%s", data)
	require.Equal(t, want.Taints, got.Taints, "nil and empty")
	require.Equal(t, want.Tolerations == nil, got.Tolerations == nil)
	require.Equal(t, want.Requirements == nil, got.Requirements == nil)
	require.Equal(t, want.Karpenter, got.Karpenter)
	require.Equal(t, want.Dedicated == nil, got.Dedicated == nil)
}

// lookalikes are valid values that some YAML version reads as something else.
var lookalikes = strings.Fields(`true True TRUE false yes no on off y n Y null Null NULL 1.10 1.0 007 08 0x1F 0o17 0b11 1e3 1E3 1_000 2026-01-02 2026-1-2 NaN inf
	123456789012345678901234567890 18446744073709551615`)

func TestWhatWeWriteWeReadBack(t *testing.T) {
	eachLibrary(t, func(t *testing.T, l library) {
		rapid.Check(t, func(t *rapid.T) {
			l.requireReadsBack(t, document{
				Taints: placementtest.Taints().Draw(t, "taints"), Tolerations: placementtest.Tolerations().Draw(t, "tolerations"),
				Requirements: placementtest.Requirements().Draw(t, "requirements"), Affinity: placementtest.Affinity().Draw(t, "affinity"),
				Node: placementtest.NodeAffinity().Draw(t, "node"), Pods: placementtest.Affinity().Draw(t, "pods").Pod,
			})
		})
		nowhere := placement.NodeAffinity{Required: []placement.Term{}}
		l.requireReadsBack(t, document{Affinity: placement.Affinity{Node: nowhere}, Node: nowhere})
		for _, s := range lookalikes {
			rs := placement.Requirements{{Key: s, Operator: "In", Values: []string{s, ""}}}
			l.requireReadsBack(t, document{
				Taints: placement.Taints{{Key: s, Value: s, Effect: "NoSchedule"}}, Requirements: rs,
				Karpenter: platform.KarpenterRequirements{{Key: s, Operator: "Gte", Values: []string{s}, MinValues: new(2)}},
				Dedicated: platform.DedicatedNodeAffinities{{Name: s, Affinity: rs, MaxCPU: 8}},
				Affinity: placement.Affinity{Pod: placement.PodAffinity{Required: []placement.PodTerm{{
					TopologyKey: s, LabelSelector: &placement.Selector{MatchLabels: map[string]string{s: s}},
				}}}},
			})
		}
	})
}

func TestScalarsKeepTheirSourceText(t *testing.T) {
	eachLibrary(t, func(t *testing.T, l library) {
		for _, s := range lookalikes {
			forms := []string{`"` + s + `"`, `'` + s + `'`}
			if l.name != "sigs" && !strings.EqualFold(s, "null") {
				forms = append(forms, s)
			}
			for _, form := range forms {
				d, err := l.read(fmt.Sprintf("taints:\n  zy: b:NoSchedule\n  zz: c:NoSchedule\n  %[1]s: a:NoSchedule\ntolerations:\n- value: %[1]s # note\nrequirements: {values: [%[1]s]}", form))
				require.NoError(t, err, form)
				assert.Equal(t, []string{s, s, s}, []string{d.Taints[0].Key, d.Tolerations[0].Value, d.Requirements[0].Values[0]}, form)
			}
		}
	})
}

func TestTaggedScalarsKeepTheirSourceText(t *testing.T) {
	eachLibrary(t, func(t *testing.T, l library) {
		if l.name != "sigs" {
			d, err := l.read("requirements:\n  values:\n  - !!int 007\n  - !!float 1.10\n  - !!bool True\n  - &a !!int 010\n  - *a\n  - !!int &b 0x1F\n  - !!int '01'\n")
			require.NoError(t, err)
			assert.Equal(t, []string{"007", "1.10", "True", "010", "010", "0x1F", "01"}, d.Requirements[0].Values)
		}
	})
}

// Going through the whole document for each scalar shows in the memory used.
func TestGoccyReadsAnyScalarInLinearWork(t *testing.T) {
	for _, scalar := range []string{"1", "!!int 1", "!!float 1.10", "!!bool true", "!!int '1'", "&a !!int 1", "!!int &a 1", "*one", "!!timestamp 2026-01-02", "{!!int 1: a}"} {
		allocated := func(n int) uint64 {
			text := []byte("one: &one !!int 1\nrequirements:\n  values:\n" + strings.Repeat("  - "+scalar+"\n", n))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_ = goccy.Unmarshal(text, new(document)) // refusing is work too
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		assert.Less(t, allocated(500), 20*allocated(50), scalar)
	}
}

// sigs.k8s.io/yaml turns YAML into JSON before we see it, as docs/input.md says.
func TestSigsRewritesBareScalars(t *testing.T) {
	var d document
	require.NoError(t, sigs.Unmarshal([]byte("requirements: {values: [007, yes, 1.0]}"), &d))
	assert.Equal(t, []string{"7", "true", "1"}, d.Requirements[0].Values)
	require.ErrorContains(t, sigs.Unmarshal([]byte("taints: {value: 1.10}"), &d), "quote it")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const want = "a=true:NoSchedule,b=true:NoExecute"
	eachLibrary(t, func(t *testing.T, l library) {
		for _, text := range []string{
			"taints:\r\n- key: a\r\n  value: true\r\n  effect: NO_SCHEDULE\r\n- KEY: b\r\n  Value: true\r\n  Effect: no-execute\r\n",
			"taints:\n- ' a=true:NoSchedule '\n- ''\n- b=true:NoExecute\n",
			"taints: |\n  a=true:NoSchedule\n\n  b=true:NoExecute\n",
			"taints:\r\n  b:\r\n  - ''\r\n  - ' true:no_execute'\r\n  a: {KEY: a, Value: true, effect: NO_SCHEDULE}\r\n",
			"taints: {b: 'true:NoExecute', a: 'true:NoSchedule'}",
			"taints:\n- &base {key: a, value: &v true, effect: NoSchedule, timeAdded: 2026-01-02T03:04:05Z}\n- {key: b, value: *v, effect: NoExecute}",
			"taints:\n- &base {key: a, value: true, effect: NoSchedule}\n- <<: *base\n  key: b\n  effect: NoExecute",
			"shared: &all [a=true:NoSchedule, b=true:NoExecute]\ntaints: *all",
			"taints: !!seq [{key: a, value: true, effect: NoSchedule}, !!str b=true:NoExecute]",
			"taints: [{key: a, value: !!bool true, effect: NoSchedule}, {key: b, value: !!str true, effect: NoExecute}]",
		} {
			d, err := l.read(text)
			require.NoError(t, err, text)
			assert.Equal(t, want, d.Taints.String(), text)

			var generic map[string]any
			require.NoError(t, l.unmarshal([]byte(text), &generic))
			ts, err := placement.DecodeTaints(generic["taints"])
			require.NoError(t, err, text)
			assert.Equal(t, want, ts.String(), text)
		}
		d, err := l.read("tolerations: {}\ntaints: [~]\nnode: {requiredDuringSchedulingIgnoredDuringExecution: [~]}")
		require.NoError(t, err)
		assert.Equal(t, document{Tolerations: placement.Tolerations{}, Taints: placement.Taints{{}}, Node: placement.NodeAffinity{Required: []placement.Term{}}}, d)
	})
}

func TestByteOrderMark(t *testing.T) {
	eachLibrary(t, func(t *testing.T, l library) {
		var ts placement.Taints
		require.NoError(t, l.unmarshal([]byte("\ufeffa: ':NoSchedule'\n"), &ts))
		if l.name == "goccy" { // it takes the mark for part of the first key
			require.ErrorContains(t, ts.Validate(), "byte-order mark")
		} else {
			assert.Equal(t, "a=:NoSchedule", ts.String())
		}
	})
}

func TestYAMLProblemsKeepTheirPaths(t *testing.T) {
	eachLibrary(t, func(t *testing.T, l library) {
		_, err := l.read("tolerations:\n- {key: a, Key: b}\n- {efect: x, tolerationSeconds: soon}")
		assert.Equal(t, []string{"[0].key duplicate", "[1] unsupported", "[1].tolerationSeconds invalid"}, testkit.Places(err))
		_, err = l.read("affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {labelSelector: {matchLabels: {null: a}}}}}")
		require.Error(t, err, "a lost label would select every pod")
		_, err = l.read("pods: {requiredDuringSchedulingIgnoredDuringExecution: [{topology_key: a, labelSelecter: {}}]}")
		assert.Equal(t, []string{"requiredDuringSchedulingIgnoredDuringExecution[0] unsupported"}, testkit.Places(err))
		_, err = l.read("taints: {~: 'a:NoSchedule'}")
		require.Error(t, err)
		if l.name != "sigs" {
			_, err = l.read("tolerations: {tolerationSeconds: 010}")
			require.ErrorContains(t, err, "octal")
		}
	})
}

func TestRepeatedKeysAreRefused(t *testing.T) {
	for name, unmarshal := range map[string]func([]byte, any) error{
		"yaml.v2": yamlv2.UnmarshalStrict, "yaml.v3": yamlv3.Unmarshal, "goccy": goccy.Unmarshal,
		"sigs": func(data []byte, v any) error { return sigs.UnmarshalStrict(data, v) },
	} {
		require.ErrorContains(t, unmarshal([]byte("taints: {a: '1:NoSchedule', a: '2:NoExecute'}"), new(document)), "already", name)
	}
}

func TestOversizedYAMLIsRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s*a%d]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8), i-1)
	}
	eachLibrary(t, func(t *testing.T, l library) {
		for _, text := range []string{bomb + "taints: *a11", "taints: &self [*self, *self]", "taints: &self {key: *self}"} {
			_, err := l.read(text)
			require.Error(t, err)
		}
		_, err := l.read("taints:\n" + strings.Repeat("- a\n", 10_001))
		require.ErrorIs(t, err, placement.ErrTooLarge)
		_, err = l.read("key: &s\n  matchLabels:\n    ? " + strings.Repeat("k", 100_000) + "\n    : v\npods:\n  requiredDuringSchedulingIgnoredDuringExecution:\n" + strings.Repeat("  - labelSelector: *s\n", 400))
		require.ErrorIs(t, err, placement.ErrTooLarge)
		d, err := l.read("taints:\n" + strings.Repeat("- value: 7\n", 10_000))
		require.NoError(t, err)
		assert.Len(t, d.Taints, 10_000)
	})
}

func FuzzYAML(f *testing.F) {
	for _, seed := range []string{
		"taints:\n- &a {key: a, value: 1.10}\n- <<: *a\n  effect: !!str x", "taints: {007: 'a:b'}\ntolerations: [~, {tolerationSeconds: 5}]",
		"node: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: {values: [\"null\", yes]}}]}}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, unmarshal := range []func([]byte, any) error{yamlv2.Unmarshal, yamlv3.Unmarshal} {
			var d document
			if unmarshal([]byte(text), &d) == nil {
				library{"yaml.v2", yamlv2.Marshal, unmarshal}.requireReadsBack(t, d)
			}
		}
	})
}
