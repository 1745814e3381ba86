package declared

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/wellknown"
	"github.com/placement/placement/platform"
)

// A Spec holds the settings that only one platform has. Package cloud has a type for
// each, of plain values, so that reflect.DeepEqual tells whether two say the same.
type Spec interface {
	Kind() Kind

	// Describe says what the platform makes of the pool. It need not state the pool's
	// name, labels and taints.
	Describe(p *Pool, n Needs) Shape
}

// A Drifter is a Spec whose nodes a change may replace though no setting [Rolls].
type Drifter interface {
	// Drifts is called on the Spec after the change. It reports whether that rules out
	// some of the nodes that the pool could have, and whether all.
	Drifts(before *Pool) (some, all bool)

	// Keeps reports whether it still allows a running node.
	Keeps(n *corev1.Node) bool
}

// A Claimer is a Spec whose nodes have no label that names their pool.
type Claimer interface {
	// Claims is asked of each node that belongs to no other pool.
	Claims(p *Pool, n *corev1.Node) bool
}

// A Kind is a sort of pool, such as a managed node group of EKS. The zero value is
// a pool that was written by hand.
type Kind struct {
	Name      string             // as a report says it
	NameLabel string             // the label whose value is the name of a node's pool, if there is one
	Sources   []wellknown.Source // the programs that label its nodes
	ToOrder   bool               // it makes each node to suit a pod, so running nodes say little of the next
}

// ID returns the ID of the pool of this kind that has a name.
func (k Kind) ID(name string) ID { return ID{cmp.Or(k.NameLabel, k.Name), name} }

// Owns reports whether only the kubelet or the platform sets a label.
func (k Kind) Owns(key string) bool {
	return slices.Contains(wellknown.EveryNode, key) || wellknown.IsLocation(key) ||
		slices.ContainsFunc(k.Sources, func(s wellknown.Source) bool { return wellknown.MatchAny(s.Adds, key) })
}

// Sets is Owns, but also true where both the platform and users set labels.
func (k Kind) Sets(key string) bool {
	return k.Owns(key) || slices.ContainsFunc(k.Sources, func(s wellknown.Source) bool { return wellknown.MatchAny(s.Shares, key) })
}

// Needs is what the workloads make it worth saying of a pool. It is the same on both
// sides, and empty if no workloads are given.
type Needs struct {
	// Labels holds each key that a workload selects on, by its stable name,
	// with the values that they name.
	Labels    map[string][]string
	Requested map[string]bool // resources
	Workloads []impact.Workload
}

// A Shape is what a platform makes of a pool.
type Shape struct {
	Groups      []Group // with none it has no nodes
	SizeUnknown bool
	KeepsNodes  bool // it has no group because it can make no node, yet those that run stay

	Rules      platform.Rules // for the pool's labels and taints
	Keys       []string       // the labels that its owner declares in another way, as with requirements
	SecretKeys []string       // those of Keys that are secret themselves
	Labels     []Label        // those that its user data sets
	Added      []AddedTaint
	Subnets    int // how many it has, each in one zone; 0 if that is not known

	// Opaque is user data that cannot be read, and may add any label or taint. It is
	// unset for none, and otherwise any text that changes with it.
	Opaque setting.Text

	// If either of these is set, Opaque may add only these labels, and taints only if it says so.
	OpaqueLabels []string
	OpaqueTaints bool

	OnDelete, OnReplace impact.Drain

	Problems   []Problem
	NotChecked []string // each follows "Pool NAME: "
}

// An AddedTaint is one that the pool's owner does not declare.
type AddedTaint struct {
	Taint
	Why string // such as "AKS adds it to spot pools"
}

// AddTaint adds a NoSchedule taint, which is the effect of all that platforms add.
// The marks are those of the settings that it follows from.
func (s *Shape) AddTaint(key, value, why string, from ...setting.Mark) {
	s.Added = append(s.Added, AddedTaint{Taint{setting.Derived(key, from...), setting.Derived(value, from...), setting.Is("NoSchedule")}, why})
}

// Resize gives the shape one group like g. An unset size is no limit.
func (s *Shape) Resize(g Group, size setting.Number) {
	s.Groups, s.SizeUnknown = nil, size.IsUnknown()
	if size.Value > 0 || size.IsAbsent() || size.IsUnknown() {
		g.Balanced = g.Balanced && size.Value > 0
		g.MaxNodes, g.SecretAmounts = size.Value, g.SecretAmounts || size.Secret
		s.Groups = []Group{g}
	}
}
