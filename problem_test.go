package placement_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
)

func TestErrorShowsTwentyAndCountsTheRest(t *testing.T) {
	lines := strings.Split(make(placement.Taints, 10).Validate().Error(), "\n") // 10 keys, 10 effects, 9 duplicates
	require.Len(t, lines, 21)
	assert.Equal(t, "and 9 more", lines[20])
}

func TestLongValuesAreCutInMessagesOnly(t *testing.T) {
	long := strings.Repeat("é", 1<<16)
	var ps placement.Problems
	require.ErrorAs(t, placement.Taint{Key: long, Effect: placement.NoSchedule}.Validate(), &ps)
	assert.Equal(t, long, ps[0].Value)
	assert.Less(t, len(ps.Error()), 500)
	assert.Less(t, len(ps.FieldErrors(nil)[0].Error()), 500)
}

func TestFieldErrorsKeepPathsAndKinds(t *testing.T) {
	var ps placement.Problems
	require.ErrorAs(t, testkit.Taints("=a b:Never,a:NoExecute,a:NoExecute").Validate(), &ps)
	place := func(e *field.Error) string { return e.Field + " " + string(e.Type) }
	assert.Equal(t, []string{
		"spec.taints[0].key FieldValueRequired", "spec.taints[0].value FieldValueInvalid",
		"spec.taints[0].effect FieldValueNotSupported", "spec.taints[2] FieldValueDuplicate",
	}, texts(ps.FieldErrors(field.NewPath("spec", "taints")), place))
	assert.Equal(t, "[0].key", ps.FieldErrors(nil)[0].Field)
	assert.Empty(t, placement.Problems{{}}.FieldErrors(nil)[0].Field)
}

func TestProblemsOfFindsEveryProblem(t *testing.T) {
	taint, list := placement.Taint{Key: "a"}.Validate(), placement.Taints{{Effect: placement.NoSchedule}}.Validate()
	tooLarge := fmt.Errorf("pools.json: %w: %w", placement.ErrTooLarge, errors.New("twice"))
	err := fmt.Errorf("loading: %w", errors.Join(taint, tooLarge, fmt.Errorf("again: %w", list), errors.Join(errors.New("a"), errors.New("b"))))

	under := make([]placement.Step, 1, 8) // with room that a careless append would share
	under[0].Field = "spec"
	ps := placement.ProblemsOf(err, under...)
	assert.Equal(t, []string{"spec.effect required", "spec invalid", "spec[0].key required", "spec invalid", "spec invalid"}, testkit.Places(ps))
	assert.Equal(t, tooLarge.Error(), ps[1].Detail)

	placement.ProblemsOf(taint)[0].Path[0].Field = "changed"
	assert.Equal(t, []string{"effect required"}, testkit.Places(taint))
}

func TestNoProblemsAreATrueNil(t *testing.T) {
	require.NoError(t, placement.Problems{}.Err())
	assert.Nil(t, placement.ProblemsOf(nil, placement.Step{Field: "spec"}))
	assert.Nil(t, placement.ProblemsOf(placement.Problems{}))
}
