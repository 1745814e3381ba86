package impact

import "slices"

// An explanation gathers the causes of one finding, each with its sentence.
type explanation struct {
	certain bool // leave out what the change only may do
	lone    bool // there is nothing before the change, so that to be new is no news
	nowhere bool // no replica can run

	causes  []Cause
	seen    map[Cause]bool
	places  map[lostNodesKey]bool // those that addLostPlace has explained
	changes []statement           // the first few causes, in words
	closing []Sentence            // the sentences that follow them
}

// A statement is one cause in words: "pool p gains the taint t", "which … does not tolerate".
type statement struct {
	cause        Cause
	fact, effect Sentence // the effect may be nil
	instead      Sentence // if set, it says the same better than the two
}

// maxShown is how many reasons of one sort a finding lists, and how many pools
// a reason names.
const maxShown = 8

// note adds a cause without a sentence, and reports whether it is new.
func (x *explanation) note(c Cause) bool {
	if x.seen[c] {
		return false
	}
	if x.seen == nil {
		x.seen = map[Cause]bool{}
	}
	x.seen[c], x.causes = true, append(x.causes, c)
	return true
}

// add adds a cause once. Many node groups have the same, so words is called only
// for a sentence that is shown.
func (x *explanation) add(c Cause, words func() (fact, effect Sentence)) {
	if x.note(c) && len(x.changes) <= maxShown {
		fact, effect := words()
		x.changes = append(x.changes, statement{cause: c, fact: fact, effect: effect})
	}
}

func (x *explanation) conclude(s Sentence) {
	if len(x.closing) <= maxShown && !slices.ContainsFunc(x.closing, func(other Sentence) bool { return slices.Equal(s, other) }) {
		x.closing = append(x.closing, s)
	}
}

// explain gives a statement the clause that says why it matters.
func (s *statement) explain(clause Sentence) {
	if s.effect = say("and %s", clause); s.fact == nil {
		s.instead = clause
	}
}

func (x *explanation) sentences() []Sentence {
	var sentences []Sentence
	for _, s := range x.changes {
		switch {
		case s.instead != nil:
			sentences = append(sentences, s.instead)
		case s.effect != nil:
			sentences = append(sentences, say("%s, %s", s.fact, s.effect))
		case s.fact != nil:
			sentences = append(sentences, s.fact)
		}
	}
	return slices.Concat(abridge(sentences), abridge(x.closing))
}

func abridge(sentences []Sentence) []Sentence {
	if len(sentences) <= maxShown {
		return sentences
	}
	return append(sentences[:maxShown:maxShown], say("%s has more reasons like these, which are left out", it))
}

func (x *explanation) finding(outcome Outcome, pool string) Finding {
	return Finding{Outcome: outcome, Pool: pool, Sentences: x.sentences(), Causes: x.causes}
}
