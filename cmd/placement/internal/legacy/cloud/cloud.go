// Package cloud knows what each platform does to the nodes of a pool: the labels
// and taints that it adds, and which changes replace them. It knows nothing of how
// a file spells a pool. Each platform has a file, with a struct of its settings and
// a method that turns them into a pool.Pool. Any text in those may be pool.Unknown.
//
// A fact marked † is known only second-hand.
package cloud

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/wellknown"
)

// Kinds lists the sorts of pool. A node is of the first whose label it has.
var Kinds = []pool.Kind{karpenter, eksManaged, eksSelfManaged, gke, aks}

// TellingKeys are the labels by which workloads most often tell those apart.
var TellingKeys = []string{karpenter.NameLabel, capacityType, eksManaged.NameLabel, eksPrefix + "capacityType", gke.NameLabel, aks.NameLabel}

const (
	amd64, arm64   = "amd64", "arm64"
	linux, windows = "linux", "windows"

	gpu = "nvidia.com/gpu"
)

// IsAccelerator reports whether an extended resource is hardware that only some
// machines have, rather than something that a device plugin may offer anywhere.
func IsAccelerator(resource string) bool {
	return wellknown.MatchAny([]string{"nvidia.com/", "amd.com/", "google.com/tpu", "habana.ai/"}, resource) ||
		strings.HasPrefix(resource, "aws.amazon.com/neuron")
}

// Declared is what the owner of any pool says of it.
type Declared struct {
	Name, Cluster string
	Labels        placement.Labels
	Taints        placement.Taints
}

// start returns the pool, and the group that its platform goes on to describe.
func (d Declared) start(kind pool.Kind) (*pool.Pool, impact.Pool) {
	var g impact.Pool
	pool.State(&g, kind.NameLabel, d.nameInLabels())
	p := &pool.Pool{Kind: kind, Name: d.Name, Labels: d.Labels, Taints: d.Taints}
	if d.Cluster != pool.Unknown {
		p.Cluster = d.Cluster
	}
	return p, g
}

func (d Declared) nameInLabels() string {
	if d.Name == pool.Unknown {
		return pool.NewName
	}
	return d.Name
}

// addTaint adds a NoSchedule taint, which is the effect of all that platforms add.
func addTaint(p *pool.Pool, key, value, why string) {
	p.Added = append(p.Added, pool.AddedTaint{Taint: placement.Taint{Key: key, Value: value, Effect: placement.NoSchedule}, Why: why})
}

// stateIf gives g a label if the condition holds, and otherwise says that g lacks it.
func stateIf(g *impact.Pool, condition bool, key, value string) {
	if condition {
		pool.State(g, key, value)
	} else {
		pool.Lacks(g, key)
	}
}

// derive applies f to each text that is known.
func derive(f func(string) string, texts ...string) (derived []string) {
	for _, text := range texts {
		if text != pool.Unknown {
			text = f(text)
		}
		derived = append(derived, text)
	}
	return derived
}

// stateZones leaves zones that are not all known unstated. Whether they can have
// changed is for the pool's subnets to say.
func stateZones(g *impact.Pool, zones []string) {
	if pool.IsKnown(zones...) {
		pool.State(g, corev1.LabelTopologyZone, zones...)
	}
}

// imageOS returns the OS of a kind of image, as any of the platforms names it,
// or nothing for the owner's own image.
func imageOS(image string) string {
	switch image = strings.ToLower(image); {
	case strings.HasPrefix(image, "custom"):
		return ""
	case strings.HasPrefix(image, windows):
		return windows
	}
	return linux
}
