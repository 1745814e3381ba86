package wellknown_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/placement/placement/internal/wellknown"
)

func TestSortsOfLabel(t *testing.T) {
	sorts := []struct {
		name string
		is   func(string) bool
	}{
		{"filled", wellknown.IsFilledIn}, {"machine", wellknown.DescribesMachine}, {"location", wellknown.IsLocation},
		{"discovered", wellknown.IsDiscovered}, {"nvidia", wellknown.IsNVIDIA},
	}
	for key, want := range map[string]string{
		"role":                                             "",
		"node-role.kubernetes.io/infra":                    "",
		"nvidia.com/gpu":                                   "",
		"node-role.kubernetes.io/agent":                    "filled",
		"k8s.io/cloud-provider-aws":                        "filled",
		"cloud.google.com/gke-netd-ready":                  "filled",
		"karpenter.sh/nodepool":                            "filled",
		"topology.ebs.csi.eks.amazonaws.com/zone":          "filled location",
		"beta.kubernetes.io/arch":                          "filled machine",
		"karpenter.azure.com/sku-family":                   "filled machine",
		"karpenter.k8s.gcp/instance-family":                "filled machine",
		"amd.com/gpu.family":                               "filled machine discovered",
		"nvidia.com/gpu.present":                           "filled machine discovered nvidia",
		"feature.node.kubernetes.io/pci-0302_10de.present": "filled machine discovered nvidia",
		"feature.node.kubernetes.io/pci-15b3.present":      "filled machine discovered",
	} {
		var got []string
		for _, sort := range sorts {
			if sort.is(key) {
				got = append(got, sort.name)
			}
		}
		assert.Equal(t, want, strings.Join(got, " "), key)
	}
}
