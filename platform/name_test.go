package platform_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
	"github.com/placement/placement/platform"
)

// A failure here means that users' node pools would be replaced.
func TestFrozenPoolNames(t *testing.T) {
	// printf '7:machine,5:small,6:taints,15:gpu=:NoSchedule,' | sha256sum
	keepers := placement.Keepers{"machine": "small", "taints": "gpu=:NoSchedule"}
	for p, want := range map[platform.Platform]string{
		platform.GKE: "ml-1c407cc3", platform.EKS: "ml-1c407cc3",
		platform.AKS: "ml1c40", platform.AKSSystem: "ml1c40", platform.AKSWindows: "ml1c40",
	} {
		name, err := p.PoolName("ml", keepers)
		require.NoError(t, err)
		assert.Equal(t, want, name)
	}
}

func TestLongBaseIsAnErrorThatGivesTheLimit(t *testing.T) {
	for p, room := range map[platform.Platform]int{platform.GKE: 31, platform.EKS: 54, platform.AKS: 8, platform.AKSSystem: 8, platform.AKSWindows: 2} {
		_, err := p.PoolName(strings.Repeat("a", room), nil)
		require.NoError(t, err)
		name, err := p.PoolName(strings.Repeat("a", room+1), nil)
		require.ErrorContains(t, err, fmt.Sprintf("at most %d characters", room))
		assert.Empty(t, name)
	}
}

func TestBaseFollowsThePlatformsAlphabet(t *testing.T) {
	for _, c := range []struct {
		platform platform.Platform
		base     string
		want     []string
	}{
		{platform.GKE, "a-1", nil},
		{platform.GKE, "My_pool", []string{" invalid"}},
		{platform.GKE, "", []string{" required"}},
		{platform.EKS, "9_My-pool", nil},
		{platform.EKS, "_a", []string{" invalid"}},
		{platform.AKS, "a-b", []string{" invalid"}},
		{platform.AKS, "1a", []string{" invalid"}},
		{platform.AKS, "a\n", []string{" invalid"}},
		{platform.Karpenter, "a", []string{" unsupported"}},
	} {
		_, err := c.platform.PoolName(c.base, nil)
		assert.Equal(t, c.want, testkit.Places(err), "%s %q", c.platform, c.base)
	}
}
