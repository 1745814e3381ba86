// Package platform holds what GKE, EKS, AKS, CAST AI, Karpenter and Cluster API
// add to Kubernetes's rules for taints: their spelling, what they refuse, the
// taints that they add themselves, how a change reaches nodes, and pool names.
//
// It imports no cloud SDK. The facts come from each platform's SDK, provider
// and documentation; no cloud API was called to check them.
package platform

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/placement/placement"
)

// A Platform is a kind of node pool. The zero value is plain Kubernetes.
type Platform int

// The platforms. Their numbers never change.
const (
	Kubernetes Platform = iota // any cluster, with no further rules
	GKE                        // a node pool of Google Kubernetes Engine
	EKS                        // a managed node group of Amazon EKS
	AKS                        // a Linux user pool of Azure Kubernetes Service
	AKSSystem                  // a system pool of AKS
	AKSWindows                 // a Windows pool of AKS
	CASTAI                     // a node template of CAST AI
	Karpenter                  // a NodePool of Karpenter
	ClusterAPI                 // a machine of Cluster API
)

// A Rollout is how a change of taints reaches a pool's nodes.
type Rollout int

// The rollouts.
const (
	InPlace       Rollout = iota // running nodes get the new taints
	NewNodesOnly                 // running nodes keep the old ones until they go
	ReplacesNodes                // the platform replaces the running nodes
)

// String returns "in place", "new nodes only" or "replaces nodes".
func (r Rollout) String() string {
	switch r {
	case InPlace:
		return "in place"
	case NewNodesOnly:
		return "new nodes only"
	case ReplacesNodes:
		return "replaces nodes"
	}
	return fmt.Sprintf("Rollout(%d)", int(r))
}

// String returns the platform's name, such as "GKE".
func (p Platform) String() string {
	return cmp.Or(p.facts().name, fmt.Sprintf("Platform(%d)", int(p)))
}

// Spelling returns how the platform's API writes effects, for
// [placement.Effect.Spell].
func (p Platform) Spelling() placement.Spelling {
	return p.facts().spelling
}

// EffectOf is [placement.EffectOf] for what the platform's API returns. GKE's
// EFFECT_UNSPECIFIED is no effect, and on CAST AI no effect is NoSchedule.
func (p Platform) EffectOf(s string) placement.Effect {
	if f := p.facts(); f.isUnset(s) {
		return f.defaultEffect
	}
	return placement.EffectOf(s)
}

// Normalize returns ts with each effect passed through [Platform.EffectOf].
// On CAST AI, call it on a configuration before Keeper, Diff or Reconcile, or a
// taint with no effect will never equal the NoSchedule that the API returns.
func (p Platform) Normalize(ts placement.Taints) placement.Taints {
	ts = slices.Clone(ts)
	for i, t := range ts {
		ts[i].Effect = p.EffectOf(string(t.Effect))
	}
	return ts
}

// Rollout returns how a change of taints reaches the nodes. Where it is
// [InPlace], a provider need not replace the pool.
func (p Platform) Rollout() Rollout {
	return p.facts().rollout
}

// UserTaints returns live, in order, without the taints that the platform,
// Kubernetes or cluster-autoscaler adds by itself. One with the key and effect
// of a declared taint is never left out. On read, declared is the
// configuration or the prior state; on import it is nil.
func (p Platform) UserTaints(live, declared placement.Taints) placement.Taints {
	var added placement.Taints
	for _, t := range live {
		if onAnyCluster.has(t) || p.facts().adds.has(t) {
			added = append(added, t)
		}
	}
	return live.Without(added.Without(p.Normalize(declared)...)...)
}
