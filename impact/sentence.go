package impact

import "strings"

// A Sentence is a reason as a value, so that a report can lay out, or hide, each
// fact in it. Joined, its phrases are the reason, with "it" for the workload.
type Sentence []Phrase

func (s Sentence) String() string {
	var text strings.Builder
	for _, p := range s {
		text.WriteString(p.Text)
	}
	return text.String()
}

// A Phrase is a part of a [Sentence]. Only [PhraseProse] and [PhraseAdvice] hold no input.
type Phrase struct {
	Kind PhraseKind
	Text string

	// Key is, for a key or a value, the key of its label or taint.
	Key string

	// Pool is, for an amount, the pool that offers it, or empty if workloads ask for it.
	Pool string

	// Need is, for advice, the input that would settle the doubt.
	Need Need
}

// A PhraseKind says what a [Phrase] stands for.
type PhraseKind int

// The kinds of phrase.
const (
	PhraseProse    PhraseKind = iota
	PhraseAdvice              // the end of a sentence that says what to give, such as "; state its values". It may be empty
	PhraseWorkload            // the finding's own, as "it"
	PhrasePool                // a pool's name
	PhraseKey                 // of a label or taint
	PhraseValue               // of a label or taint, or a list of them; a zone is one
	PhraseAmount              // a quantity, or a number of nodes or replicas
	PhraseName                // of a resource, or of an object such as a claim
)

// A Need is a sort of input that an [Unsure] lacks.
type Need int

// The needs.
const (
	NeedNothing      Need = iota
	NeedLabels            // of a pool
	NeedTaints            // of a pool
	NeedResources         // what a pool's nodes offer
	NeedNodes             // how many there are in each domain, or the pools that were not given
	NeedVolume            // a bound claim and its PersistentVolume
	NeedRuntimeClass      // the one that the pod names
	NeedDaemonSet         // the one that a live pod belongs to
	NeedPods              // the running ones, which show where a workload is
	NeedWorkload          // what [Workload.Unknown] leaves open
)
