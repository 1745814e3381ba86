package placement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement/internal/syntax"
)

// Every byte that this file writes is frozen: users' node pools are replaced
// when it changes.

// String returns "key=value:Effect", or "key=:Effect" if there is no value.
func (t Taint) String() string {
	return Taints{t}.String()
}

// appendText appends the frozen text of t.
func (t *Taint) appendText(b []byte) []byte {
	b = append(syntax.AppendField(b, t.Key), '=')
	b = append(syntax.AppendField(b, t.Value), ':')
	if t.Effect.known() {
		return append(b, t.Effect...)
	}
	return syntax.AppendField(b, string(t.Effect))
}

// String returns the taints in order, joined with commas, as kubelet's
// --register-with-taints takes them. To detect a change, use [Taints.Keeper].
func (ts Taints) String() string {
	b := scratch(ts.textSize())
	for i := range ts {
		if i > 0 {
			b = append(b, ',')
		}
		b = ts[i].appendText(b)
	}
	return string(b)
}

// String returns the change as [ParseDiff] reads it: the taints to add, then
// those to update, then "key:Effect-" for each to remove. What ParseDiff makes
// of "key-" is written that way again. The format is frozen.
func (d Diff) String() string {
	texts := mapSlice(slices.Concat(d.Add, d.Update), Taint.String)
	for rest := d.Remove; len(rest) > 0; {
		text, n := rest[0].identityText(), 1
		if all := withEachEffect(rest[0].Key); len(rest) >= len(all) && slices.Equal(rest[:len(all)], all) {
			text, n = syntax.Field(rest[0].Key), len(all)
		}
		texts, rest = append(texts, text+"-"), rest[n:]
	}
	return strings.Join(texts, ",")
}

// identityText returns "key:Effect".
func (t Taint) identityText() string {
	return syntax.Field(t.Key) + ":" + syntax.Field(string(t.Effect))
}

// String returns "a=,b=x", in byte order of key, as kubelet's --node-labels
// takes them. The format is frozen.
func (l Labels) String() string {
	var b []byte
	for i, key := range slices.Sorted(maps.Keys(l)) {
		if i > 0 {
			b = append(b, ',')
		}
		b = syntax.AppendField(append(syntax.AppendField(b, key), '='), l[key])
	}
	return string(b)
}

// textSize returns the length of ts.String() if nothing in it needs quotes.
func (ts Taints) textSize() (n int) {
	for i := range ts {
		n += len(ts[i].Key) + len(ts[i].Value) + len(ts[i].Effect) + len("=:,")
	}
	return n
}

// scratch returns a buffer for n bytes. It is inlined, so the first two sizes
// are on the caller's stack. The second holds eight of the longest valid
// taints; the first is there because clearing that much takes time.
func scratch(n int) []byte {
	switch {
	case n <= 512:
		return make([]byte, 0, 512)
	case n <= 3200:
		return make([]byte, 0, 3200)
	}
	return make([]byte, 0, n)
}

// String returns "key=value:Effect", "key=*:Effect" for Exists, or
// "key>5:Effect", then " for 300s" if t has seconds. An empty key or effect
// is "*". The format is frozen.
func (t Toleration) String() string {
	s, value := cmp.Or(syntax.Field(t.Key), "*"), syntax.Field(t.Value)
	switch op := t.operator(); {
	case op == OpEqual:
		s += "=" + value
	case op == OpExists && value == "":
		s += "=*"
	case op.compares():
		s += op.sign() + value
	default:
		s += " " + strconv.QuoteToASCII(string(op)) + " (" + value + ")"
	}
	s += ":" + cmp.Or(syntax.Field(string(t.Effect)), "*")
	if t.Seconds != nil {
		s += " for " + strconv.FormatInt(*t.Seconds, 10) + "s"
	}
	return s
}

// String returns the tolerations in order, joined with commas.
func (ts Tolerations) String() string {
	return commas(mapSlice(ts, Toleration.String))
}

// String returns r in the syntax of kubectl's -l flag: "zone in (a,b)",
// "zone notin (a)", "gpu", "!spot", "cores>8" or "cores<64". What that syntax
// cannot say is written like `cores "Gt" (5,6)`.
func (r Requirement) String() string {
	return r.text(asWritten)
}

// String returns the requirements in order, joined with commas. If they are
// valid, compare only with integers and have no empty value,
// [ParseRequirements] and kubectl read the text back.
func (rs Requirements) String() string {
	return rs.text(asWritten)
}

// String returns "{zone in (a),!spot}", then " fields {metadata.name in (n1)}"
// if t has any.
func (t Term) String() string {
	return t.text(asWritten)
}

// String returns "{app=web,tier in (a)}": labels in key order, then
// expressions.
func (s Selector) String() string {
	return s.text(asWritten)
}

// String returns "per zone pods {app=web}", then the other fields that are set.
func (t PodTerm) String() string {
	return t.text(asWritten)
}

// String returns "require {zone in (a)} or {gpu}; prefer 50 {!spot}".
func (a NodeAffinity) String() string {
	return Affinity{Node: a}.String()
}

// String returns the clauses of a in order, such as
// "require {gpu}; anti-pod prefer 10 per zone pods {app=web}".
func (a Affinity) String() string {
	return a.text(asWritten)
}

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

// sign returns the symbol of an operator that compares.
func (op Operator) sign() string {
	if op == OpGt {
		return ">"
	}
	return "<"
}
