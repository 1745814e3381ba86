package machine

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Settings are what a pool says that bears on the room in its nodes. A number is 0
// for the platform's default, and may be [Unknown]. What is not known takes each
// value that it may have, so the zero value gives the bounds for a name alone.
type Settings struct {
	Kubelet

	Manager Manager
	Image   Image
	Minor   int // of Kubernetes, such as 33; 0 or Unknown if it is not known

	DiskGiB    int  // of the volume that holds the pods' files
	LocalDisks bool // those files are on the machine's own disks

	ThreadsPerCore int // 1 turns simultaneous multithreading off
	HugePagesMiB   int // Unknown counts as none
	GPUs           int // attached to a machine that comes with none, as on N1
	ImageStreaming bool
}

// A Manager is what makes the nodes. The zero value is the cloud's own pool on Google and
// Azure, and on AWS any but Auto Mode.
type Manager string

// The managers.
const (
	Managed     Manager = "managed" // an EKS node group on one of Amazon's images
	SelfManaged Manager = "self-managed"
	Karpenter   Manager = "karpenter"
	AutoMode    Manager = "auto-mode"
)

// An Image is a node's operating system. The zero value is any of the platform's Linux images.
type Image string

// The images that make a difference.
const (
	AmazonLinux  Image = "amazon-linux" // AL2 or AL2023
	Bottlerocket Image = "bottlerocket"
	COS          Image = "cos"
	Ubuntu       Image = "ubuntu"
	Windows      Image = "windows"
)

// ImageOf reads any platform's name for an image, such as AL2023_x86_64_STANDARD or bottlerocket@latest.
func ImageOf(name string) Image {
	name = strings.ToLower(name)
	if strings.HasPrefix(name, "al2") || strings.HasPrefix(name, "amazonlinux") {
		return AmazonLinux
	}
	for _, image := range []Image{Bottlerocket, COS, Ubuntu, Windows} {
		if strings.HasPrefix(name, string(image)) {
			return image
		}
	}
	return ""
}

// Kubelet holds the kubelet's own settings. Each one that is stated replaces the platform's.
type Kubelet struct {
	MaxPods     int
	PodsPerCore int

	KubeReserved, SystemReserved corev1.ResourceList
	EvictionHard                 map[string]Threshold // by signal, such as memory.available

	// UnknownReserved says that something that cannot be read may set the reservations,
	// or move the pods' files. The most is then the whole machine, and the disk is not
	// known. The least stays that of the defaults.
	UnknownReserved bool
}

// A Threshold is the amount, or the share of the capacity, that the kubelet keeps free.
type Threshold struct {
	Bytes int64
	Share float64
}

// ParseThreshold reads "500Mi" or "5%".
func ParseThreshold(text string) (Threshold, error) {
	if number, ok := strings.CutSuffix(text, "%"); ok {
		if percent, err := strconv.ParseFloat(number, 64); err == nil && percent >= 0 && percent <= 100 {
			if percent == 100 { // the kubelet's way to turn a signal off
				return Threshold{}, nil
			}
			return Threshold{Share: percent / 100}, nil
		}
	} else if q, err := ParseAmount(text); err == nil {
		return Threshold{Bytes: q.Value()}, nil
	}
	return Threshold{}, errors.New("want a quantity or a percentage, such as 500Mi or 5%")
}

// An exponent of many digits would take minutes to work out.
var amount = regexp.MustCompile(`^\+?[\d.]{1,30}([a-zA-Z]{0,2}|[eE][+-]?\d{1,2})$`)

// ParseAmount reads a quantity that is not negative.
func ParseAmount(text string) (resource.Quantity, error) {
	if !amount.MatchString(text) {
		return resource.Quantity{}, resource.ErrFormatWrong
	}
	return resource.ParseQuantity(text)
}
