package impact

import "strings"

// A Sentence is a reason as a value, so that a report can lay out, or hide, each
// fact in it. Joined, its phrases are the reason.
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
}

// A PhraseKind says what a [Phrase] stands for.
type PhraseKind int

// The kinds of phrase.
const (
	PhraseProse    PhraseKind = iota
	PhraseAdvice              // the end of a sentence that says what to state of a Pool, such as "; state its values"
	PhraseWorkload            // the finding's own
	PhrasePool                // a pool's name
	PhraseKey                 // of a label or taint
	PhraseValue               // of a label or taint, or a list of them; a zone is one
	PhraseAmount              // a quantity, or a number of nodes or replicas
	PhraseName                // of a resource, or of an object such as a claim
)
