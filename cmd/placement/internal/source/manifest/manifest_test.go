package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/manifest"
	st "github.com/placement/placement/cmd/placement/internal/source/sourcetest"
)

func TestATemplateIsToldFromABrokenFile(t *testing.T) {
	const head = "apiVersion: v1\nkind: Pod\n"
	for text, isTemplate := range map[string]bool{
		"metadata:\n  name: {{ .Name }}-a\n":                          true,
		"metadata: {name: ${name}}\n":                                 true,
		"metadata:\n  name: a\n  ${indent(2, labels)}\n":              true,
		"{% if a %}\nmetadata: [\n{% else %}\nb: [\n{% endif %}\n]\n": true,
		"metadata:\n  name: ${name}\n bad: indent\n":                  false,
		"note: '{{ $labels.a }}'\nmetadata: [\n":                      false,
	} {
		files := st.Tree(st.Files{"a.yaml": head + text}.Dir(t))
		_, err := new(manifest.Reader).Found(files, "a.yaml")
		require.Error(t, err, text)
		assert.Equal(t, isTemplate, lack.In(err) != nil, text)

		_, err = new(manifest.Reader).Typed(files, "a.yaml")
		require.Error(t, err)
		assert.Nil(t, lack.In(err), "a file that the user names must be a manifest")
	}
}
