package porting_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/platform"
)

func validateByHand(ts []corev1.Taint) error {
	seen := map[string]bool{}
	for _, t := range ts {
		if seen[t.Key] || t.Value == "" || strings.HasPrefix(t.Key, "acme.example/") {
			return fmt.Errorf("invalid taint %s", t.Key)
		}
		seen[t.Key] = true
	}
	return nil
}

var acme = platform.Rules{
	Name:          "Acme",
	OnePerKey:     true,
	ValueRequired: true,
	Reserved:      []string{"acme.example/"},
	Adds:          placement.Taints{{Key: "acme.example/starting"}},
}

func drifted(live, declared placement.Taints) bool {
	return !acme.UserTaints(live, declared).Equal(declared)
}

func TestAPlatformOfYourOwn(t *testing.T) {
	for text, valid := range map[string]bool{
		"a=1:NoSchedule,b=2:NoExecute": true,
		"a=1:NoSchedule,a=2:NoExecute": false,
		"a:NoSchedule":                 false,
		"acme.example/a=1:NoSchedule":  false,
	} {
		ts := testkit.Taints(text)
		assert.Equal(t, valid, validateByHand(ts.ToCoreV1()) == nil, text)
		assert.Equal(t, valid, acme.Validate(ts) == nil, text)
	}
	declared := testkit.Taints("a=1:NoSchedule")
	assert.False(t, drifted(testkit.Taints("acme.example/starting:NoExecute,a=1:NoSchedule"), declared))
	assert.True(t, drifted(testkit.Taints("a=2:NoSchedule"), declared))

	malformed := testkit.Taints("a b=1:Never")
	require.NoError(t, validateByHand(malformed.ToCoreV1()))
	assert.Len(t, placement.ProblemsOf(acme.Validate(malformed)), 2)
}
