package placement_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
)

var spellings = []placement.Spelling{placement.Camel, placement.UpperSnake, placement.Kebab}

func TestEffectsAreSpelledAndReadBack(t *testing.T) {
	for effect, want := range map[placement.Effect][]string{
		placement.NoSchedule:       {"NoSchedule", "NO_SCHEDULE", "no-schedule", "noschedule"},
		placement.PreferNoSchedule: {"PreferNoSchedule", "PREFER_NO_SCHEDULE", "prefer-no-schedule", "Prefer_NOschedule"},
		placement.NoExecute:        {"NoExecute", "NO_EXECUTE", "no-execute", "No-Execute"},
	} {
		assert.Equal(t, want[:3], texts(spellings, effect.Spell))
		for _, text := range want {
			got, err := placement.ParseEffect(text)
			require.NoError(t, err)
			assert.Equal(t, effect, got)
			assert.Equal(t, effect, placement.EffectOf(text))
		}
	}
}

func TestOperatorsAreSpelledAndReadBack(t *testing.T) {
	assert.Equal(t, []string{"DoesNotExist", "DOES_NOT_EXIST", "does-not-exist"}, texts(spellings, placement.OpDoesNotExist.Spell))
	for _, op := range []placement.Operator{"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Equal"} {
		for _, text := range texts(spellings, op.Spell) {
			got, err := placement.ParseOperator(text)
			require.NoError(t, err)
			assert.Equal(t, op, got)
		}
	}
	_, err := placement.ParseOperator("Gte")
	assert.Equal(t, []string{" unsupported"}, testkit.Places(err))
	assert.Equal(t, placement.Operator("Gte"), placement.OperatorOf("Gte"))
}

func TestEmbeddedValuesAreNormalizedAndKeepTheirNeighbours(t *testing.T) {
	var taint struct {
		placement.Taint
		Propagation string
	}
	require.NoError(t, json.Unmarshal([]byte(`{"key":"a","effect":"NO_EXECUTE","propagation":"Always"}`), &taint))
	assert.Equal(t, "a=:NoExecute Always", taint.String()+" "+taint.Propagation)

	var r placement.Requirement
	require.NoError(t, json.Unmarshal([]byte(`{"key":"a","operator":"notIn","values":["b"]}`), &r))
	assert.Equal(t, "a notin (b)", r.String())
}
