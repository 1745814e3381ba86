package impact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/syntax"
)

// it stands for a finding's workload. A sentence must read well with a name too.
var it = Sentence{{Kind: PhraseWorkload, Text: "it"}}

// say returns prose with the next of parts in place of each %s. Input goes in parts only.
func say(prose string, parts ...Sentence) Sentence {
	phrases := len(parts) + 1
	for _, part := range parts {
		phrases += len(part)
	}
	s := make(Sentence, 0, phrases)
	for _, part := range parts {
		before, after, _ := strings.Cut(prose, "%s")
		s, prose = s.plus(Phrase{Text: before}).plus(part...), after
	}
	return slices.Clip(s.plus(Phrase{Text: prose}))
}

// plus appends phrases to a sentence that is being built, and runs its prose together.
func (s Sentence) plus(phrases ...Phrase) Sentence {
	for _, p := range phrases {
		switch last := len(s) - 1; {
		case p == Phrase{}:
		case p.Kind == PhraseProse && last >= 0 && s[last].Kind == PhraseProse:
			s[last].Text += p.Text
		default:
			s = append(s, p)
		}
	}
	return s
}

// about returns the sentence as a reason that names its workload.
func (s Sentence) about(workload string) string {
	var buffer [256]byte
	text := buffer[:0]
	for _, p := range s {
		if p.Kind == PhraseWorkload {
			p.Text, workload = workload, p.Text // once is enough
		}
		text = append(text, p.Text...)
	}
	return string(text)
}

// advise ends a sentence with what would settle its doubt. The text may be empty.
func advise(need Need, text string) Sentence {
	return Sentence{{Kind: PhraseAdvice, Text: text, Need: need}}
}

func nameText(name string) Sentence { return Sentence{{Kind: PhraseName, Text: syntax.Word(name)}} }
func keyText(key string) Sentence {
	return Sentence{{Kind: PhraseKey, Text: syntax.Word(key), Key: key}}
}

func valueText(key, value string) Sentence {
	return Sentence{{Kind: PhraseValue, Text: syntax.Field(value), Key: key}}
}

// numberText is an amount that a pool offers or, with no pool, that workloads ask for.
func numberText(pool, text string) Sentence {
	return Sentence{{Kind: PhraseAmount, Text: text, Pool: pool}}
}

// countText words a number as "1 node" or "3 nodes".
func countText(pool string, n int64, noun string) Sentence {
	if n != 1 {
		noun += "s"
	}
	return say("%s "+noun, numberText(pool, fmt.Sprint(n)))
}

// workloadText names a workload other than the finding's own.
func workloadText(w *Workload) Sentence {
	return Sentence{{Kind: PhraseName, Text: describe(w.Kind, w.Pod.Namespace, w.Pod.Name)}}
}

// taintText is [placement.Taint.String] for a valid taint.
func taintText(t placement.Taint) Sentence {
	return say("%s=%s:"+string(t.Effect), keyText(t.Key), valueText(t.Key, t.Value))
}

// requirementForms word a requirement from its key and its values.
var requirementForms = map[placement.Operator]string{
	placement.OpIn: "%s in (%s)", placement.OpNotIn: "%s notin (%s)", placement.OpGt: "%s>%s", placement.OpLt: "%s<%s",
	placement.OpExists: "%s%s", placement.OpDoesNotExist: "!%s%s",
}

// requirementsText is [placement.Requirements.Keeper], with long lists cut short.
func requirementsText(rs placement.Requirements) Sentence {
	var texts []Sentence
	for _, r := range rs {
		var words []string
		var values Sentence
		for _, value := range order.Set(r.Values) {
			words = append(words, syntax.Word(value))
		}
		if words != nil {
			values = Sentence{{Kind: PhraseValue, Text: syntax.Cut(strings.Join(words, ",")), Key: r.Key}}
		}
		texts = append(texts, say(requirementForms[r.Operator], keyText(r.Key), values))
	}
	order.ByString(texts)
	return joined(slices.CompactFunc(texts, slices.Equal), ",", ",")
}

// poolText words names as "pool a" or "pools a, b and c".
func poolText(names ...string) Sentence {
	word := func(name string) Sentence { return Sentence{{Kind: PhrasePool, Text: syntax.Word(name)}} }
	if len(names) == 1 {
		return say("pool %s", word(names[0]))
	}
	return plural("pool", names, word)
}

func plural(noun string, names []string, word func(string) Sentence) Sentence {
	var words []Sentence
	for _, name := range names[:min(len(names), maxShown)] {
		words = append(words, word(name))
	}
	if rest := len(names) - len(words); rest > 0 {
		words = append(words, say(fmt.Sprint(rest, " more")))
	}
	if len(names) != 1 {
		noun += "s"
	}
	return say(noun+" %s", joined(words, ", ", " and "))
}

// joined puts last before the last of the parts, and between before the others.
func joined(parts []Sentence, between, last string) (s Sentence) {
	for i, part := range parts {
		if i > 0 && i == len(parts)-1 {
			s = s.plus(Phrase{Text: last})
		} else if i > 0 {
			s = s.plus(Phrase{Text: between})
		}
		s = s.plus(part...)
	}
	return s
}
