package impact

import (
	"fmt"
	"slices"
)

// withSentences adds those of the sentences that f lacks.
func withSentences(f Finding, sentences []Sentence) Finding {
	f.Sentences = slices.Clip(f.Sentences)
	for _, s := range sentences {
		if s != nil && !slices.ContainsFunc(f.Sentences, func(other Sentence) bool { return slices.Equal(other, s) }) {
			f.Sentences = append(f.Sentences, s)
		}
	}
	return f
}

// explain says where the pods are, why they cannot leave, what the platform does
// then, and which edit lets the drain finish.
func (k *crew) explain(h hindrance) []Sentence {
	sentences := []Sentence{h.text(len(k.given) > 0), k.groundText(h)}
	for _, pool := range h.pools[:min(len(h.pools), maxShown)] {
		sentences = append(sentences, pool.drain().text(h.isCertain()))
	}
	if edit := k.editText(h); edit != nil {
		sentences = append(sentences, say("to let the drain finish, %s", edit))
	}
	return sentences
}

func orphanSentences(r reach) []Sentence {
	return []Sentence{r.text(true), say("%s has no controller, so nothing brings it back after a drain", it)}
}

// text says what happens to the pools, and whether the workload is there.
func (r reach) text(seen bool) Sentence {
	var names []string
	for _, pool := range r.pools {
		names = append(names, pool.name)
	}
	emptied := !slices.ContainsFunc(r.pools, func(p *poolChange) bool { return !p.isEmptied() })
	fate, there := "is replaced", "there"
	switch several := len(names) > 1; {
	case several && emptied:
		fate, there = "are drained", "on at least one of them"
	case several:
		fate, there = "lose nodes", "on those"
	case !emptied:
		fate, there = "may lose some of its nodes", "on one of them"
		if r.there == yes {
			fate = "replaces some of its nodes"
		}
	case r.pools[0].after == nil:
		fate = "is deleted"
	}
	if r.there == yes {
		return say("%s "+fate+", and %s runs "+there, poolText(names...), it)
	}
	var advice Sentence
	if !seen {
		advice = advise(NeedPods, "; give its Pods")
	}
	return say("%s "+fate+", and %s may run "+there+"%s", poolText(names...), it, advice)
}

// text says what the platform does about a refused eviction.
func (d Drain) text(certain bool) Sentence {
	by, lead := say("the drain"), ""
	if d.By != "" {
		by = Sentence{{Kind: PhraseName, Text: d.By}}
		if slices.ContainsFunc([]rune(d.By), func(r rune) bool { return r < ' ' || r > '~' }) {
			by = nameText(d.By)
		}
	}
	if !certain {
		lead = "if an eviction is refused, "
	}
	switch {
	case d.Forced && d.Seconds <= 0:
		return say("%s does not wait, and deletes the pod regardless", by)
	case d.Forced:
		return say(lead+"%s waits for %s, and then deletes the pod regardless", by, secondsText(d.Seconds))
	case d.Seconds > 0:
		return say(lead+"%s gives up after %s, and the change fails", by, secondsText(d.Seconds))
	case d.DoNotDisrupt || d.By == "":
		return say(lead+"%s waits for ever, and the old node stays", by)
	}
	return say(lead+"%s cannot finish the drain", by)
}

func secondsText(n int64) Sentence {
	switch {
	case n%3600 == 0:
		return countText("", n/3600, "hour")
	case n%60 == 0:
		return countText("", n/60, "minute")
	}
	return countText("", n, "second")
}

func (b *budget) text() Sentence { return say("PodDisruptionBudget %s", nameText(b.name)) }

func number(n int64) Sentence { return numberText("", fmt.Sprint(n)) }

func (l limit) valueText() Sentence {
	if l.percent {
		return numberText("", fmt.Sprint(l.value, "%"))
	}
	return number(l.value)
}

// sumText shows a budget's sum, as in "minAvailable 70% of 3 replicas is 3".
func (l limit) sumText(healthy, expected int64) Sentence {
	var sum Sentence
	switch {
	case l.field == "":
		return say("it sets neither minAvailable nor maxUnavailable")
	case l.needsScale() && expected == 0:
		return say(l.field+" %s counts only pods that have a controller", l.valueText())
	case l.percent:
		sum = say(l.field+" %s of %s is %s", l.valueText(), countText("", expected, "replica"), number(l.pods(expected)))
	case l.needsScale():
		sum = say(l.field+" is %s of %s", l.valueText(), countText("", expected, "replica"))
	default:
		return say(l.field+" is %s, and it selects %s", l.valueText(), countText("", healthy, "pod"))
	}
	if healthy < expected {
		return say("%s, of which it selects only %s", sum, number(healthy))
	}
	return sum
}

// bounds returns the healthy and expected pods that a sentence works with. The least
// will do for a certain refusal too, unless some may not exist at all.
func (l *ledger) bounds(h hindrance) (healthy, expected int64) {
	if h.refused == yes && l.healthy.hi < unlimited {
		return l.healthy.hi, l.expected.hi
	}
	return max(l.healthy.lo, 1), max(l.expected.lo, min(l.expected.hi, 1))
}

func (k *crew) groundText(h hindrance) Sentence {
	if h.ground == annotated {
		return say("%s has the annotation "+doNotDisrupt+", and its pods do not end by themselves", it)
	}
	l := h.ledger
	healthy, expected := l.bounds(h)
	sum, allows := l.sumText(healthy, expected), countText("", l.allows(healthy, expected), "disruption")
	switch h.ground {
	case twoBudgets:
		return say("%s and %s both select %s, and the eviction API refuses a pod that has two", l.text(), h.second.text(), it)
	case uncountable:
		when := "since"
		if l.uncountable != yes {
			when = "while"
		}
		return say("%s allows no disruption "+when+" it selects a pod of %s, which has no replicas for "+l.field+" to count", l.text(), workloadText(l.culprit))
	case outOfRoom:
		if h.refused == yes {
			return say("%s allows %s (%s), and %s has nowhere to go for %s", l.text(), allows, sum, it, countText("", k.stuck.lo, "pod"))
		}
		return say("%s allows %s (%s), which pods with nowhere to go may use up", l.text(), allows, sum)
	case notReady:
		return say("%s allows %s (%s), which pods that are not ready may use up", l.text(), allows, sum)
	case fewReplicas:
		return say("%s allows no disruption while its pods are at their fewest: %s%s", l.text(), sum, advise(NeedPods, "; give its Pods"))
	case storedStatus:
		return say("%s allows no disruption at present, by its status", l.text())
	case unknownBudget:
		return say("%s selects %s, and what the budget allows is not known%s", l.text(), it, advise(NeedWorkload, ""))
	}
	return say("%s allows no disruption: %s", l.text(), sum)
}

// editText returns the smallest edit that lets the pods go, if there is one.
func (k *crew) editText(h hindrance) Sentence {
	switch h.ground {
	case annotated:
		return say("remove the annotation, since a terminationGracePeriod holds only for nodes that were made with it")
	case twoBudgets:
		return say("delete one of the budgets, or narrow its selector")
	case uncountable:
		return say("narrow the budget's selector, or set minAvailable to a number")
	case outOfRoom:
		if h.refused != yes {
			return nil
		}
		healthy, expected := h.ledger.bounds(h)
		return say("give the pods somewhere to run, or %s", h.ledger.loosened(healthy, expected, h.ledger.stuck))
	case allowsNone, fewReplicas:
		healthy, expected := h.ledger.bounds(h)
		edit := h.ledger.loosened(healthy, expected, max(h.ledger.stuck, 1))
		if more := h.ledger.lacks(healthy, expected); more > 0 && k.manager == scalable && healthy == expected && h.ledger.stuck == 0 {
			return say("%s, or add %s", edit, countText("", more, "replica"))
		}
		return edit
	}
	return nil
}

// loosened words the least change of the limit that allows n disruptions.
func (l limit) loosened(healthy, expected, n int64) Sentence {
	keep := max(healthy-n, 0)
	switch {
	case !l.needsScale():
		return say("set minAvailable to %s", number(keep))
	case expected == 0:
		return say("give the budget only minAvailable: %s", number(keep))
	case l.field == minAvailable:
		return say("set minAvailable to %s", limit{value: min(100*keep/expected, 100), percent: true}.valueText())
	}
	return say("set maxUnavailable to %s", number(max(expected-keep, 1)))
}

// lacks returns how many more replicas make the limit allow a disruption, or 0 if none do.
func (l limit) lacks(healthy, expected int64) int64 {
	switch {
	case !l.needsScale():
		return l.value + 1 - healthy
	case l.field == minAvailable && l.value < 100:
		return (100+99-l.value)/(100-l.value) - expected
	}
	return 0
}
