package machine

import (
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// A Provider picks a machine to suit a pod, as Karpenter does. Its value starts the labels by which it describes a machine.
type Provider string

// The providers.
const (
	KarpenterAWS    Provider = "karpenter.k8s.aws/instance-"
	EKSAutoMode     Provider = "eks.amazonaws.com/instance-"
	KarpenterAzure  Provider = "karpenter.azure.com/sku-"
	KarpenterGoogle Provider = "karpenter.k8s.gcp/instance-"
	ComputeClass    Provider = "cloud.google.com/machine-"
)

// Cloud returns the cloud that it runs on.
func (p Provider) Cloud() Cloud {
	return map[Provider]Cloud{KarpenterAWS: AWS, EKSAutoMode: AWS, KarpenterAzure: Azure, KarpenterGoogle: Google, ComputeClass: Google}[p]
}

// Offers reports whether it launches machines of a type.
func (p Provider) Offers(t Type) bool {
	if p == KarpenterAzure {
		parts := azureParts(t.Name)
		return !parts.constrained && !parts.confidential && t.CPUs >= 2 && t.MemoryMiB >= 3584
	}
	return true
}

// GKEAccelerator is the label that names the GPUs of a node on Google.
const GKEAccelerator = "cloud.google.com/gke-accelerator"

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
	if set("family", t.Family()); p == ComputeClass {
		return labels
	}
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
		if model, known := labels[string(p)+"gpu-name"]; known {
			labels[GKEAccelerator] = model
		}
	}
	return labels
}

var awsFamily = regexp.MustCompile(`^([a-z]+)(?:-\d+tb)?(\d+)([a-z]*)`)

// NameKeys are the labels that name a type, or a group of types.
func (p Provider) NameKeys() []string {
	if p == KarpenterAzure {
		return []string{corev1.LabelInstanceTypeStable, string(p) + "name", string(p) + "series", string(p) + "family"}
	}
	return []string{corev1.LabelInstanceTypeStable, string(p) + "family"}
}

// LabelsOfName is Labels for a type or a family that the tables lack, and that one of the NameKeys names.
func (p Provider) LabelsOfName(key, name string) map[string]string {
	labels := map[string]string{key: name}
	set := func(name, value string) { labels[string(p)+name] = value }
	switch isType := key == corev1.LabelInstanceTypeStable; {
	case p.Cloud() == AWS:
		awsNameLabels(name, set)
	case p.Cloud() == Google && isType:
		set("family", Type{Cloud: Google, Name: name}.Family())
	case p.Cloud() == Azure && azureName.MatchString(name):
		labels[corev1.LabelInstanceTypeStable] = name
		Type{Cloud: Azure, Name: name}.azureNameLabels(set)
	}
	return labels
}

// awsNameLabels takes a type or a family.
func awsNameLabels(name string, set func(name, value string)) {
	family, size, sized := strings.Cut(name, ".")
	if set("family", family); sized {
		set("size", size)
	}
	set("capability-flex", strconv.FormatBool(strings.Contains(family, "-flex")))
	if m := awsFamily.FindStringSubmatch(family); m != nil {
		set("category", m[1])
		set("generation", m[2])
	}
}

func (t Type) awsLabels(set func(name, value string)) {
	awsNameLabels(t.Name, set)
	if m := awsFamily.FindStringSubmatch(t.Name); m != nil {
		// The letters after the generation name the processor, but for accelerated and early families.
		switch general := !t.HasAccelerator(); {
		case t.Arch == "arm64" && !strings.Contains(t.Family(), "-gb"):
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

func (t Type) azureNameLabels(set func(name, value string)) {
	parts := azureParts(t.Name)
	set("family", t.Family())
	set("name", t.Name)
	set("version", parts.version)
	series := parts.letters + parts.features
	if strings.Contains(t.Name, "_v") {
		series += "_v" + parts.version
	}
	set("series", series)
}

func (t Type) azureLabels(set func(name, value string)) {
	t.azureNameLabels(set)
	set("gpu-name", azureParts(t.Name).accelerator)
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
