package placement

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement/internal/syntax"
)

// Every byte that this file writes is frozen: users' node pools are replaced
// when it changes.

// A form selects String's text or Keeper's. One printer serves both, so they
// differ only in how lists are arranged.
type form bool

const (
	asWritten form = false
	canonical form = true
)

// bag prints a list whose repeats mean something.
func bag[T any](f form, list []T, text func(T, form) string) []string {
	texts := mapSlice(list, func(entry T) string { return text(entry, f) })
	if f == canonical {
		slices.Sort(texts)
	}
	return texts
}

// set prints a list whose repeats mean nothing.
func set[T any](f form, list []T, text func(T, form) string) []string {
	texts := bag(f, list, text)
	if f == canonical {
		return slices.Compact(texts)
	}
	return texts
}

func word(s string, _ form) string { return syntax.Word(s) }
func commas(texts []string) string { return strings.Join(texts, ",") }
func parens(texts []string) string { return "(" + commas(texts) + ")" }
func braces(texts []string) string { return "{" + commas(texts) + "}" }

func (r Requirement) text(f form) string {
	if r.Operator.takesSet() {
		return r.textWith(set(f, r.Values, word))
	}
	return r.fieldText(f)
}

// fieldText keeps repeated values: a field requirement with two matches nothing.
func (r Requirement) fieldText(f form) string {
	return r.textWith(bag(f, r.Values, word))
}

func (r Requirement) textWith(values []string) string {
	switch key := syntax.Word(r.Key); {
	case r.Operator == OpIn:
		return key + " in " + parens(values)
	case r.Operator == OpNotIn:
		return key + " notin " + parens(values)
	case r.Operator == OpExists && len(values) == 0:
		return key
	case r.Operator == OpDoesNotExist && len(values) == 0:
		return "!" + key
	case r.Operator.compares() && len(values) == 1:
		return key + r.Operator.sign() + values[0]
	default:
		return key + " " + strconv.QuoteToASCII(string(r.Operator)) + " " + parens(values)
	}
}

func (rs Requirements) text(f form) string {
	return commas(set(f, rs, Requirement.text))
}

func (t Term) text(f form) string {
	s := "{" + t.MatchExpressions.text(f) + "}"
	if len(t.MatchFields) > 0 {
		s += " fields " + braces(set(f, t.MatchFields, Requirement.fieldText))
	}
	return s
}

func (p Preference) text(f form) string {
	return fmt.Sprintf("prefer %d %s", p.Weight, p.Term.text(f))
}

func (a NodeAffinity) clauses(f form) []string {
	var clauses []string
	if len(a.Required) > 0 {
		clauses = []string{"require " + strings.Join(set(f, a.Required, Term.text), " or ")}
	} else if a.Required != nil {
		clauses = []string{"require none"}
	}
	return append(clauses, bag(f, a.Preferred, Preference.text)...)
}

func (s Selector) text(f form) string {
	var texts []string
	for _, key := range slices.Sorted(maps.Keys(s.MatchLabels)) {
		texts = append(texts, syntax.Word(key)+"="+syntax.Word(s.MatchLabels[key]))
	}
	return braces(append(texts, set(f, s.MatchExpressions, Requirement.text)...))
}

func (t PodTerm) text(f form) string {
	selector := func(label string, s *Selector) string {
		if s == nil {
			return ""
		}
		return label + s.text(f)
	}
	words := func(label string, list []string) string {
		if len(list) == 0 {
			return ""
		}
		return label + parens(set(f, list, word))
	}
	return "per " + syntax.Word(t.TopologyKey) +
		selector(" pods ", t.LabelSelector) +
		words(" namespaces ", t.Namespaces) +
		selector(" namespaceSelector ", t.NamespaceSelector) +
		words(" matchLabelKeys ", t.MatchLabelKeys) +
		words(" mismatchLabelKeys ", t.MismatchLabelKeys)
}

func (p PodPreference) text(f form) string {
	return fmt.Sprintf("prefer %d %s", p.Weight, p.Term.text(f))
}

// clauses keeps repeated required terms, since each adds to other pods' scores.
func (a PodAffinity) clauses(f form, label string) []string {
	var clauses []string
	for _, term := range bag(f, a.Required, PodTerm.text) {
		clauses = append(clauses, label+" require "+term)
	}
	for _, preference := range bag(f, a.Preferred, PodPreference.text) {
		clauses = append(clauses, label+" "+preference)
	}
	return clauses
}

func (a Affinity) text(f form) string {
	clauses := slices.Concat(a.Node.clauses(f), a.Pod.clauses(f, "pod"), a.PodAnti.clauses(f, "anti-pod"))
	return strings.Join(clauses, "; ")
}
