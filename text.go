package placement

import (
	"bytes"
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
	return string(appendLabels(nil, l, syntax.AppendField))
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
	return string(t.appendText(make([]byte, 0, 128), asWritten))
}

// String returns the tolerations in order, joined with commas.
func (ts Tolerations) String() string {
	return string(ts.appendText(nil, asWritten))
}

// String returns r in the syntax of kubectl's -l flag: "zone in (a,b)",
// "zone notin (a)", "gpu", "!spot", "cores>8" or "cores<64". What that syntax
// cannot say is written like `cores "Gt" (5,6)`.
func (r Requirement) String() string {
	return string(r.appendText(nil, asWritten))
}

// String returns the requirements in order, joined with commas. If they are
// valid, compare only with integers and have no empty value,
// [ParseRequirements] and kubectl read the text back.
func (rs Requirements) String() string {
	return string(rs.appendText(nil, asWritten))
}

// String returns "{zone in (a),!spot}", then " fields {metadata.name in (n1)}"
// if t has any.
func (t Term) String() string {
	return string(t.appendText(nil, asWritten))
}

// String returns "{app=web,tier in (a)}": labels in key order, then
// expressions.
func (s Selector) String() string {
	return string(s.appendText(nil, asWritten))
}

// String returns "per zone pods {app=web}", then the other fields that are set.
func (t PodTerm) String() string {
	return string(t.appendText(nil, asWritten))
}

// String returns "require {zone in (a)} or {gpu}; prefer 50 {!spot}".
func (a NodeAffinity) String() string {
	return Affinity{Node: a}.String()
}

// String returns the clauses of a in order, such as
// "require {gpu}; anti-pod prefer 10 per zone pods {app=web}".
func (a Affinity) String() string {
	return string(a.appendText(newBuffer(), asWritten))
}

// A form selects String's text or Keeper's. One printer serves both, so they
// differ only in how lists are arranged.
type form bool

const (
	asWritten form = false
	canonical form = true
)

// A listKind says whether a list's repeats mean something.
type listKind bool

const (
	set listKind = false // they do not, and Keeper drops them
	bag listKind = true
)

// A printer appends the text of a T. All the text of a value goes into one
// buffer, which is what makes keepers quick.
type printer[T any] func(v *T, b []byte, f form) []byte

// newBuffer has room for an everyday affinity, and for sorting it.
func newBuffer() []byte {
	return make([]byte, 0, 1024)
}

// A span is where one entry's text lies in a buffer.
type span struct{ start, end int }

// appendList appends the entries with the separator between them. In canonical
// form it then sorts their texts where they lie.
func appendList[T any](b []byte, f form, kind listKind, list []T, separator string, entry printer[T]) []byte {
	start, spans := len(b), make([]span, 0, 8)
	for i := range list {
		if i > 0 {
			b = append(b, separator...)
		}
		from := len(b)
		if b = entry(&list[i], b, f); f == canonical {
			spans = append(spans, span{from, len(b)})
		}
	}
	if len(spans) < 2 {
		return b
	}
	end := len(b)
	b = appendSorted(b, b, kind, spans, separator)
	return append(b[:start], b[end:]...)
}

// appendSorted appends the spans of text in the order of their bytes.
func appendSorted(b, text []byte, kind listKind, spans []span, separator string) []byte {
	slices.SortFunc(spans, func(x, y span) int {
		return bytes.Compare(text[x.start:x.end], text[y.start:y.end])
	})
	var last []byte
	for i, s := range spans {
		entry := text[s.start:s.end]
		if i > 0 {
			if kind == set && bytes.Equal(entry, last) {
				continue
			}
			b = append(b, separator...)
		}
		b, last = append(b, entry...), entry
	}
	return b
}

func appendWord(s *string, b []byte, _ form) []byte {
	return syntax.AppendWord(b, *s)
}

// appendWords appends "(a,b)".
func appendWords(b []byte, f form, kind listKind, words []string) []byte {
	return append(appendList(append(b, '('), f, kind, words, ",", appendWord), ')')
}

// appendLabels appends "a=x,b=y" in byte order of key.
func appendLabels(b []byte, labels map[string]string, field func([]byte, string) []byte) []byte {
	keys := make([]string, 0, 8)
	for key := range labels {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	for i, key := range keys {
		if i > 0 {
			b = append(b, ',')
		}
		b = field(append(field(b, key), '='), labels[key])
	}
	return b
}

func (t *Toleration) appendText(b []byte, _ form) []byte {
	orStar := func(b []byte, s string) []byte {
		if s == "" {
			return append(b, '*')
		}
		return syntax.AppendField(b, s)
	}
	b = orStar(b, t.Key)
	switch op := t.operator(); {
	case op == OpEqual:
		b = syntax.AppendField(append(b, '='), t.Value)
	case op == OpExists && t.Value == "":
		b = append(b, "=*"...)
	case op.compares():
		b = syntax.AppendField(append(b, op.sign()), t.Value)
	default:
		b = append(syntax.AppendField(append(op.appendQuoted(b), '('), t.Value), ')')
	}
	b = orStar(append(b, ':'), string(t.Effect))
	if t.Seconds != nil {
		b = append(strconv.AppendInt(append(b, " for "...), *t.Seconds, 10), 's')
	}
	return b
}

func (ts Tolerations) appendText(b []byte, f form) []byte {
	return appendList(b, f, set, ts, ",", (*Toleration).appendText)
}

// sign returns the symbol of an operator that compares.
func (op Operator) sign() byte {
	if op == OpGt {
		return '>'
	}
	return '<'
}

// appendQuoted appends an operator that has no shorter form, between spaces.
func (op Operator) appendQuoted(b []byte) []byte {
	return append(strconv.AppendQuoteToASCII(append(b, ' '), string(op)), ' ')
}

func (r *Requirement) appendText(b []byte, f form) []byte {
	if r.Operator.takesSet() {
		return r.appendWith(b, f, set)
	}
	return r.appendWith(b, f, bag)
}

// appendFieldText keeps repeated values: a field requirement with two matches nothing.
func (r *Requirement) appendFieldText(b []byte, f form) []byte {
	return r.appendWith(b, f, bag)
}

func (r *Requirement) appendWith(b []byte, f form, values listKind) []byte {
	if r.Operator == OpDoesNotExist && len(r.Values) == 0 {
		b = append(b, '!')
	}
	b = syntax.AppendWord(b, r.Key)
	switch {
	case r.Operator == OpIn:
		b = append(b, " in "...)
	case r.Operator == OpNotIn:
		b = append(b, " notin "...)
	case r.Operator.takesNone() && len(r.Values) == 0:
		return b
	case r.Operator.compares() && len(r.Values) == 1:
		return syntax.AppendWord(append(b, r.Operator.sign()), r.Values[0])
	default:
		b = r.Operator.appendQuoted(b)
	}
	return appendWords(b, f, values, r.Values)
}

func (rs Requirements) appendText(b []byte, f form) []byte {
	return appendList(b, f, set, rs, ",", (*Requirement).appendText)
}

func (t *Term) appendText(b []byte, f form) []byte {
	b = t.MatchExpressions.appendText(append(b, '{'), f)
	if len(t.MatchFields) > 0 {
		b = appendList(append(b, "} fields {"...), f, set, t.MatchFields, ",", (*Requirement).appendFieldText)
	}
	return append(b, '}')
}

func appendWeight(b []byte, weight int32) []byte {
	return append(strconv.AppendInt(append(b, "prefer "...), int64(weight), 10), ' ')
}

func (p *Preference) appendText(b []byte, f form) []byte {
	return p.Term.appendText(appendWeight(b, p.Weight), f)
}

func (s *Selector) appendText(b []byte, f form) []byte {
	b = appendLabels(append(b, '{'), s.MatchLabels, syntax.AppendWord)
	if len(s.MatchLabels) > 0 && len(s.MatchExpressions) > 0 {
		b = append(b, ',')
	}
	return append(s.MatchExpressions.appendText(b, f), '}')
}

func (t *PodTerm) appendText(b []byte, f form) []byte {
	selector := func(label string, s *Selector) {
		if s != nil {
			b = s.appendText(append(b, label...), f)
		}
	}
	words := func(label string, list []string) {
		if len(list) > 0 {
			b = appendWords(append(b, label...), f, set, list)
		}
	}
	b = syntax.AppendWord(append(b, "per "...), t.TopologyKey)
	selector(" pods ", t.LabelSelector)
	words(" namespaces ", t.Namespaces)
	selector(" namespaceSelector ", t.NamespaceSelector)
	words(" matchLabelKeys ", t.MatchLabelKeys)
	words(" mismatchLabelKeys ", t.MismatchLabelKeys)
	return b
}

func (p *PodPreference) appendText(b []byte, f form) []byte {
	return p.Term.appendText(appendWeight(b, p.Weight), f)
}

// appendClauses appends each entry after the opening. Repeats are kept, even of
// required pod terms, since each adds to a score.
func appendClauses[T any](b []byte, f form, list []T, opening string, entry printer[T]) []byte {
	if len(list) == 0 {
		return b
	}
	return appendList(append(b, opening...), f, bag, list, opening, entry)
}

// appendRequired appends the clause of a's required terms, if it has one.
func (a *NodeAffinity) appendRequired(b []byte, f form) []byte {
	switch {
	case a.Required == nil:
		return b
	case len(a.Required) == 0:
		return append(b, "; require none"...)
	}
	return appendList(append(b, "; require "...), f, set, a.Required, " or ", (*Term).appendText)
}

func (a *Affinity) appendText(b []byte, f form) []byte {
	start := len(b)
	b = a.Node.appendRequired(b, f)
	b = appendClauses(b, f, a.Node.Preferred, "; ", (*Preference).appendText)
	b = appendClauses(b, f, a.Pod.Required, "; pod require ", (*PodTerm).appendText)
	b = appendClauses(b, f, a.Pod.Preferred, "; pod ", (*PodPreference).appendText)
	b = appendClauses(b, f, a.PodAnti.Required, "; anti-pod require ", (*PodTerm).appendText)
	b = appendClauses(b, f, a.PodAnti.Preferred, "; anti-pod ", (*PodPreference).appendText)
	// The first clause needs no separator.
	return append(b[:start], bytes.TrimPrefix(b[start:], []byte("; "))...)
}
