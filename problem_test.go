package placement_test

import (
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
