package impact

// A Drain says what a platform does when a pod's eviction is refused. With the
// zero value the drain never ends.
type Drain struct {
	// By names the platform in reasons, as "EKS" does.
	By string `json:"by,omitempty" yaml:"by,omitempty"`

	// Forced says that the platform deletes the pod anyway. Otherwise the drain fails.
	Forced bool `json:"forced,omitempty" yaml:"forced,omitempty"`

	// Seconds is how long it waits first. With 0 it forces at once, or else waits for ever.
	Seconds int64 `json:"seconds,omitempty" yaml:"seconds,omitempty"`

	// DoNotDisrupt says that it also obeys the annotation karpenter.sh/do-not-disrupt.
	DoNotDisrupt bool `json:"doNotDisrupt,omitempty" yaml:"doNotDisrupt,omitempty"`
}
