package machine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/placement/placement/cmd/placement/internal/machine"
)

// described words the labels that start with the provider's prefix. One that is absent has the value "-".
func described(p machine.Provider, labels map[string]string) (pairs []string) {
	for key, value := range labels {
		if name, ok := strings.CutPrefix(key, string(p)); ok {
			pairs = append(pairs, name+"="+strings.ReplaceAll(value, machine.Absent, "-"))
		}
	}
	return pairs
}

func TestLabels(t *testing.T) {
	for _, c := range []struct {
		provider   machine.Provider
		name, want string
	}{
		// As on real nodes.
		{machine.EKSAutoMode, "c6a.large", "capability-flex=false category=c cpu=2 cpu-manufacturer=amd family=c6a generation=6 memory=4096 size=large gpu-name=- local-nvme=-"},
		{machine.EKSAutoMode, "c6g.large", "cpu-manufacturer=aws"},
		{machine.KarpenterAWS, "g6.xlarge", "category=g gpu-count=1 gpu-manufacturer=nvidia gpu-name=l4 local-nvme=250 memory=16384"},
		{machine.KarpenterAWS, "p4d.24xlarge", "gpu-count=8 gpu-name=a100 local-nvme=8000 memory=1179648"},
		{machine.KarpenterAzure, "Standard_D8ls_v5", "cpu=8 family=D gpu-count=0 memory=16384 name=Standard_D8ls_v5 version=5"},

		// As the providers' source has them.
		{machine.KarpenterAWS, "c7i-flex.large", "family=c7i-flex capability-flex=true cpu-manufacturer=intel"},
		{machine.KarpenterAWS, "u-6tb1.56xlarge", "category=u generation=1"},
		{machine.KarpenterAWS, "u7i-6tb.112xlarge", "category=u generation=7"},
		{machine.KarpenterAWS, "g6f.large", "gpu-count=0 gpu-name=l4"},
		{machine.KarpenterAzure, "Standard_NC24ads_A100_v4", "family=N series=NCads_v4 version=4 gpu-name=A100 gpu-count=1 gpu-manufacturer=nvidia"},
		{machine.KarpenterAzure, "Standard_B2s", "series=Bs version=1 gpu-name=-"},
		{machine.KarpenterAzure, "Standard_M176s_3_v3", "series=Ms_v3 gpu-name=-"},
		{machine.KarpenterGoogle, "c3d-standard-8-lssd", "family=c3d shape=standard size=8 generation=3 cpu=8"},
	} {
		assert.Subset(t, described(c.provider, c.provider.Labels(lookup(t, c.provider.Cloud(), c.name))), strings.Fields(c.want), c.name)
	}
}

func TestWhatTheTablesCannotGiveIsLeftOut(t *testing.T) {
	labels := machine.KarpenterAWS.Labels(lookup(t, machine.AWS, "g6.xlarge"))
	for _, name := range []string{"gpu-memory", "hypervisor", "cpu-manufacturer"} {
		assert.NotContains(t, labels, string(machine.KarpenterAWS)+name)
	}
}

func TestLabelsOfANameThatTheTablesLack(t *testing.T) {
	labels := machine.KarpenterAWS.LabelsOfName("node.kubernetes.io/instance-type", "r12g.large")
	assert.ElementsMatch(t, strings.Fields("family=r12g size=large category=r generation=12 capability-flex=false"), described(machine.KarpenterAWS, labels))
	assert.NotContains(t, labels, "kubernetes.io/arch")
}

func TestAzureOffersNoConstrainedOrConfidentialSize(t *testing.T) {
	for name, want := range map[string]bool{"Standard_E4-2s_v3": false, "Standard_DC4as_cc_v5": false, "Standard_E4s_v3": true} {
		assert.Equal(t, want, machine.KarpenterAzure.Offers(lookup(t, machine.Azure, name)), name)
	}
}
