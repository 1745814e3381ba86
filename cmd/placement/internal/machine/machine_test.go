package machine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/placement/placement/cmd/placement/internal/machine"
)

var clouds = []machine.Cloud{machine.AWS, machine.Google, machine.Azure}

func TestTablesAreWellFormed(t *testing.T) {
	for _, c := range clouds {
		require.Greater(t, len(c.Types()), 500)
		for _, m := range c.Types() {
			require.Equal(t, m, lookup(t, c, m.Name), "each name is there once")
			require.Positive(t, min(m.CPUs, m.MemoryMiB), m.Name)
			require.Contains(t, []string{"amd64", "arm64"}, m.Arch, m.Name)
			require.Equal(t, m.GPUs == 0, m.GPUVendor == "", m.Name)
			require.Equal(t, c == machine.AWS, m.MaxPods > 0, m.Name)
			require.Regexp(t, `^[\w-]+$`, m.Family(), m.Name)
		}
	}
}

func TestAzureNamesMatchInAnyCase(t *testing.T) {
	assert.Equal(t, "Standard_ND40rs_v2", lookup(t, machine.Azure, "standard_nd40rs_v2").Name)
}

func TestCustomTypes(t *testing.T) {
	for name, want := range map[string][]any{
		"custom-4-5120":          {"n1", 4, 5120, 0},
		"n2d-custom-8-98304-ext": {"n2d", 8, 98304, 0},
		"e2-custom-small-2048":   {"e2", 2, 2048, 0},
		"g2-custom-4-19456":      {"g2", 4, 19456, machine.Unknown},
	} {
		m := lookup(t, machine.Google, name)
		assert.Equal(t, want, []any{m.Family(), m.CPUs, m.MemoryMiB, m.GPUs}, name)
	}
	assert.Equal(t, "arm64", lookup(t, machine.Google, "n4a-custom-2-4096").Arch)
	for _, name := range []string{"q9-custom-2-4096", "n2-custom-0-4096", "n2-custom-2", "m5.large", ""} {
		_, ok := machine.Google.Lookup(name)
		assert.False(t, ok, name)
	}
}

func TestAcceleratorsThatAreNoGPU(t *testing.T) {
	assert.True(t, lookup(t, machine.AWS, "inf2.xlarge").HasAccelerator())
	assert.True(t, lookup(t, machine.Google, "ct5lp-hightpu-1t").HasAccelerator())
	assert.False(t, lookup(t, machine.Google, "f1-micro").HasAccelerator())
}
