package impact

import (
	"math"
	"time"
)

// A Drain says what a platform does when a pod's eviction is refused. With the
// zero value the drain never ends.
type Drain struct {
	// By names the platform in reasons, as "EKS" does.
	By string `json:"by,omitempty" yaml:"by,omitempty"`

	// Forced says that the platform deletes the pod anyway. Otherwise the drain fails.
	Forced bool `json:"forced,omitempty" yaml:"forced,omitempty"`

	// Seconds is how long it waits first. With 0 it forces at once, or else waits for ever.
	Seconds int64 `json:"seconds,omitempty" yaml:"seconds,omitempty"`

	// DoNotDisrupt says that it drains as Karpenter does: it also obeys the annotation
	// karpenter.sh/do-not-disrupt, and evicts no pod that tolerates karpenter.sh/disrupted.
	DoNotDisrupt bool `json:"doNotDisrupt,omitempty" yaml:"doNotDisrupt,omitempty"`

	// Partly says that only some of the pool's nodes are emptied, as when a NodePool
	// allows fewer machines. After a change it holds even if the pool is not Replaced.
	Partly bool `json:"partly,omitempty" yaml:"partly,omitempty"`

	// Nodes are, with Partly, exactly those that are emptied. With none, any may be.
	Nodes []string `json:"nodes,omitempty" yaml:"nodes,omitempty"`

	// None says that the running nodes stay, though the pool can make no more.
	None bool `json:"none,omitempty" yaml:"none,omitempty"`
}

// wait returns Seconds as a duration, which cannot hold the largest.
func (d Drain) wait() time.Duration {
	return time.Duration(min(max(d.Seconds, 0), math.MaxInt64/int64(time.Second))) * time.Second
}
