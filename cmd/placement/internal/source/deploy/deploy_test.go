package deploy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/source/deploy"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
)

func TestARepositoryIsKnownByItsLastSegment(t *testing.T) {
	r := deploy.Repository{Remotes: []string{"git@example.com:infra.git"}}
	for url, is := range map[string]bool{"": true, "https://example.com/a/Infra/": true, "oci://example.com/infra": true, "https://example.com/infra/apps": false} {
		assert.Equal(t, is, r.Is(url), url)
	}
}

func TestOnlyAPlaceholderExcusesAFieldOfTheWrongType(t *testing.T) {
	for text, lacks := range map[string]bool{`{"suspend": "${A}"}`: true, `{"suspend": "no", "path": "${A}"}`: false} {
		var spec struct {
			Suspend bool `json:"suspend"`
		}
		err := deploy.Decode([]byte(text), &spec)
		require.Error(t, err)
		assert.Equal(t, lacks, lack.In(err) != nil, text)
	}
}
