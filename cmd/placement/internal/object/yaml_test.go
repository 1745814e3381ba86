package object_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	kubectl "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/placement/placement/cmd/placement/internal/object"
)

var oddYAML = []string{
	"", "# nothing", "---\na: 1\n---\nb: 2", "a: |\n  text\nb: >-\n  folded\n  text\nc: |+\n  kept",
	"[yes, No, ON, off, y, N, 'yes', True, !!str true, !!bool yes, ~, null, Null, '', =]",
	"[1, -0, +1, 0x1f, 0o17, 017, 08, 0b11, 1_000, 1.0, 1e3, .5, 1.5e-9, 1e21, 12:30, 18446744073709551615, !!float 1, 1.2.3]",
	"[2024-01-01, 2024-01-01T00:00:00Z, !!binary aGk=, !Ref name, !!set {a}, \"\\u00e9\\t<\"]",
	"1: a\n80: b\nx: {k: 1, k: 2}",
	"a: &a {k: 1, l: 1}\nb: &b {k: 2, m: 2}\nc: {<<: *a, k: 3}\nd: {k: 3, <<: *a}\ne: {<<: [*a, *b]}\nf: {<<: {<<: *b}, '<<': 1}",
	"a: &k key\n*k : 1\nb: <<",
}

func TestYAMLMeansWhatItDoesToKubectl(t *testing.T) {
	for _, text := range oddYAML {
		want, err := kubectl.ToJSON([]byte(text))
		require.NoError(t, err, text)
		got, err := object.ToJSON([]byte(text))
		require.NoError(t, err, text)
		assert.JSONEq(t, string(want), string(got), text)
	}
}

func FuzzToJSON(f *testing.F) {
	for _, text := range oddYAML {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		data, err := object.ToJSON(text)
		if err != nil {
			return
		}
		require.True(t, jsontext.Value(data).IsValid(), "%s", data)
	})
}
