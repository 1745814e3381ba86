package machine

import (
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// A Provider is Karpenter on one cloud. Its value starts the labels by which it describes a machine.
type Provider string

// The providers.
const (
	KarpenterAWS    Provider = "karpenter.k8s.aws/instance-"
	EKSAutoMode     Provider = "eks.amazonaws.com/instance-"
	KarpenterAzure  Provider = "karpenter.azure.com/sku-"
	KarpenterGoogle Provider = "karpenter.k8s.gcp/instance-"
)

// Cloud returns the cloud that it runs on.
func (p Provider) Cloud() Cloud {
	return map[Provider]Cloud{KarpenterAWS: AWS, EKSAutoMode: AWS, KarpenterAzure: Azure, KarpenterGoogle: Google}[p]
}

// Offers reports whether it launches machines of a type.
func (p Provider) Offers(t Type) bool {
	if p == KarpenterAzure {
		parts := azureParts(t.Name)
		return !parts.constrained && !parts.confidential
	}
	return true
}

// Absent is the value, in [Provider.Labels], of a label that a machine is known to lack.
const Absent = "\x00"

// Labels returns the labels of a node that follow from its type. The tables cannot give any that it leaves out.
func (p Provider) Labels(t Type) map[string]string {
	labels := map[string]string{corev1.LabelInstanceTypeStable: t.Name, corev1.LabelArchStable: t.Arch}
	set := func(name, value string) {
		if value == "" {
			value = Absent
		}
		labels[string(p)+name] = value
	}
	set("family", t.Family())
	set("cpu", strconv.Itoa(t.CPUs))
	set("memory", strconv.Itoa(t.MemoryMiB))
	switch t.Cloud {
	case AWS:
		t.awsLabels(set)
	case Azure:
		t.azureLabels(set)
		labels["kubernetes.azure.com/sku-cpu"] = strconv.Itoa(t.CPUs)
	case Google:
		t.googleLabels(set)
	}
	return labels
}

var awsFamily = regexp.MustCompile(`^([a-z]+)(?:-\d+tb)?(\d+)([a-z]*)`)

func (t Type) awsLabels(set func(name, value string)) {
	family, size, _ := strings.Cut(t.Name, ".")
	set("size", size)
	set("capability-flex", strconv.FormatBool(strings.Contains(family, "-flex")))
	if m := awsFamily.FindStringSubmatch(family); m != nil {
		set("category", m[1])
		set("generation", m[2])
		// The letters after the generation name the processor, but for accelerated and early families.
		switch general := !t.HasAccelerator(); {
		case t.Arch == "arm64" && !strings.Contains(family, "gb"):
			set("cpu-manufacturer", "aws")
		case general && strings.HasPrefix(m[3], "a"):
			set("cpu-manufacturer", "amd")
		case general && t.Arch == "amd64":
			set("cpu-manufacturer", "intel")
		}
	}
	set("gpu-name", t.GPUModel)
	set("gpu-manufacturer", t.GPUVendor)
	if t.GPUVendor == "" {
		set("gpu-count", "")
		set("gpu-memory", "")
	} else {
		set("gpu-count", strconv.Itoa(max(t.GPUs, 0)))
	}
	if t.GPUVendor != "" || !t.HasAccelerator() {
		set("accelerator-name", "")
		set("accelerator-manufacturer", "")
		set("accelerator-count", "")
	}
	switch {
	case t.LocalDiskGB > 0:
		set("local-nvme", strconv.Itoa(t.LocalDiskGB))
	case t.LocalDiskGB == 0:
		set("local-nvme", "")
	}
}

func (t Type) azureLabels(set func(name, value string)) {
	parts := azureParts(t.Name)
	set("name", t.Name)
	set("version", parts.version)
	series := parts.letters + parts.features
	if strings.Contains(t.Name, "_v") {
		series += "_v" + parts.version
	}
	set("series", series)
	set("gpu-name", parts.accelerator)
	if t.GPUVendor == "" { // Which GPUs it counts depends on its version.
		set("gpu-count", "0")
		set("gpu-manufacturer", "")
	} else if t.GPUVendor == "nvidia" && t.GPUs > 0 {
		set("gpu-count", strconv.Itoa(t.GPUs))
		set("gpu-manufacturer", t.GPUVendor)
	}
}

func (t Type) googleLabels(set func(name, value string)) {
	if parts := strings.Split(t.Name, "-"); len(parts) > 1 {
		set("shape", parts[1])
		set("size", parts[len(parts)-1])
		if len(parts) > 3 {
			set("size", parts[len(parts)-2])
		}
	}
	if i := strings.IndexAny(t.Family(), "123456789"); i >= 0 {
		set("generation", t.Family()[i:i+1])
	}
	if t.Family() != "n1" { // It takes GPUs from its pool.
		set("gpu-name", t.GPUModel)
	}
}
