// Package pool describes a node pool and a change to it, whichever cloud runs
// the pool and whichever file declares it.
package pool

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
	"github.com/placement/placement/platform"
)

// Unknown stands for a text that is known only after the apply. As the key of a
// label, or the entry of a list, it stands for any number of them.
const Unknown = "(known after apply)"

// IsKnown reports whether there is some text, and none is empty or Unknown.
func IsKnown(texts ...string) bool {
	return len(texts) > 0 && !slices.Contains(texts, Unknown) && !slices.Contains(texts, "")
}

// NewName is the name in the labels of a pool whose name is Unknown. Such a name
// is new, so no workload selects it.
const NewName = "known-after-apply"

// AnyLabel is the entry of impact.Pool's UnknownLabels for every unstated key.
const AnyLabel = "*"

// The sizes that are not a number of nodes.
const (
	NoLimit     = -1
	UnknownSize = -2
)

// A Kind is a sort of pool, such as a managed node group of EKS. The zero value
// is a pool that was written by hand.
type Kind struct {
	Name      string             // as a report says it
	NameLabel string             // the label whose value is the name of a node's pool
	Sources   []wellknown.Source // the programs that label its nodes
	ToOrder   bool               // it makes each node to suit a pod, so running nodes say little of the next
}

// Owns reports whether only the kubelet or the platform sets a label.
func (k Kind) Owns(key string) bool {
	return slices.Contains(wellknown.EveryNode, key) || wellknown.IsLocation(key) ||
		slices.ContainsFunc(k.Sources, func(s wellknown.Source) bool { return wellknown.MatchAny(s.Adds, key) })
}

// Sets is Owns, but also true where both the platform and users set labels.
func (k Kind) Sets(key string) bool {
	return k.Owns(key) || slices.ContainsFunc(k.Sources, func(s wellknown.Source) bool { return wellknown.MatchAny(s.Shares, key) })
}

// A Pool is a node pool on one side of a change.
type Pool struct {
	Kind     Kind
	Rules    platform.Rules
	Name     string // in the cloud; it may be Unknown
	Prefix   string // of a name that is made from one
	Cluster  string // empty if the input does not say
	Location string // tells apart clusters of one name
	Source   string // the address or file that declares it

	// What its owner declares, which may be invalid or Unknown.
	Labels placement.Labels
	Taints placement.Taints
	Keys   []string // the labels that it declares in another way, as with requirements

	// What the platform makes of it. With no groups it has no nodes.
	Groups      []impact.Pool
	Added       []AddedTaint
	SizeUnknown bool

	// Each of these changes when something that the groups cannot show does.
	Machine  string   // the hardware and its image
	Template string   // whatever makes the platform replace the nodes
	Opaque   string   // user data, which may add any label or taint; empty for none
	Subnets  []string // each is in one zone

	NodeClass  string    // of a Karpenter NodePool, as "Kind/name"
	Settings   []Setting // to show when they change
	Problems   []Problem // besides those of Labels and Taints
	NotChecked []string  // each follows "Pool NAME: "

	SecretKeys []string // of the labels and taints whose values must not be printed
	SecretName bool
}

// An AddedTaint is one that the pool's owner does not declare.
type AddedTaint struct {
	placement.Taint
	Why string
}

// A Setting is an option of a pool, under the name that its file gives it.
type Setting struct {
	Name, Value string
	Secret      bool
}

// Declares reports whether the pool's owner says anything of a label.
func (p *Pool) Declares(key string) bool {
	_, declared := p.Labels[key]
	return declared || slices.Contains(p.Keys, key)
}

// States reports whether the pool's owner or its platform says anything of a label.
func (p *Pool) States(key string) bool {
	return p.Declares(key) || slices.ContainsFunc(p.Groups, func(g impact.Pool) bool { return Stated(g, key) != nil })
}

// DeclaredKeys returns the keys for which Declares is true, sorted.
func (p *Pool) DeclaredKeys() []string {
	keys := slices.AppendSeq(slices.Clone(p.Keys), maps.Keys(p.Labels))
	return slices.DeleteFunc(order.Set(keys), func(key string) bool { return key == Unknown })
}

// InstanceTypes returns every type that the pool can make, or nil if that is
// not known.
func (p *Pool) InstanceTypes() (types []string) {
	for _, g := range p.Groups {
		some := Values(g, corev1.LabelInstanceTypeStable)
		if some == nil {
			return nil
		}
		types = append(types, some...)
	}
	return order.Set(types)
}

// Edit calls edit on each of the pool's groups.
func (p *Pool) Edit(edit func(*impact.Pool)) {
	for i := range p.Groups {
		edit(&p.Groups[i])
	}
}

// Clone returns a copy whose labels, taints and groups may be changed.
func (p *Pool) Clone() *Pool {
	if p == nil {
		return nil
	}
	c := *p
	c.Labels, c.Taints, c.Added = maps.Clone(p.Labels), slices.Clone(p.Taints), slices.Clone(p.Added)
	c.Problems, c.NotChecked, c.Groups = slices.Clip(p.Problems), slices.Clip(p.NotChecked), slices.Clone(p.Groups)
	c.Edit(func(g *impact.Pool) { *g = CloneGroup(*g) })
	return &c
}

// Hide marks as secret whatever the platform made from one of these texts.
func (p *Pool) Hide(secrets []string) {
	reveals := func(text string) bool {
		return slices.ContainsFunc(secrets, func(s string) bool { return s != "" && strings.Contains(strings.ToLower(text), strings.ToLower(s)) })
	}
	p.SecretName = reveals(p.Name) || reveals(p.Prefix)
	for i, s := range p.Settings {
		p.Settings[i].Secret = reveals(s.Value)
	}
	for _, g := range p.Groups {
		for _, key := range Keys(g) {
			if slices.ContainsFunc(Values(g, key), reveals) {
				p.SecretKeys = append(p.SecretKeys, key)
			}
		}
	}
}
