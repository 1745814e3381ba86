package placement

import (
	"fmt"
	"strings"

	"github.com/placement/placement/internal/shape"
)

// +kubebuilder:object:generate=true

// A Requirement is one condition on a label, such as "zone in (a,b)". The zero
// value is invalid. Compare with Equal.
type Requirement struct {
	// +kubebuilder:validation:MaxLength=317
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`

	// Key is the label to test, or metadata.name in matchFields.
	Key string `json:"key" yaml:"key"`

	// +kubebuilder:validation:Enum=In;NotIn;Exists;DoesNotExist;Gt;Lt

	// Operator is In, NotIn, Exists or DoesNotExist. For the labels of a node it
	// may also be Gt or Lt.
	Operator Operator `json:"operator" yaml:"operator"`

	// Values has at least one entry for In and NotIn, none for Exists and
	// DoesNotExist, and one integer for Gt and Lt.
	Values []string `json:"values,omitempty" yaml:"values,omitempty"`
}

// +kubebuilder:object:generate=true

// Labels are the labels of a node, or of a pool's nodes. Nil and empty are
// equal, and a label with an empty value is not the same as no label.
type Labels map[string]string

// +kubebuilder:object:generate=true

// Requirements is a list of conditions that must all hold.
type Requirements []Requirement

// Equal reports whether r and other are the same but for the order of their
// values and, for In and NotIn, repeats.
func (r Requirement) Equal(other Requirement) bool {
	return Requirements{r}.Equal(Requirements{other})
}

// NodeAffinity returns the affinity that requires rs as its one term. With no
// requirements it is the zero value, which allows every node.
func (rs Requirements) NodeAffinity() NodeAffinity {
	if len(rs) == 0 {
		return NodeAffinity{}
	}
	return NodeAffinity{Required: []Term{{MatchExpressions: rs.DeepCopy()}}}
}

// An Operator relates a key to values in a [Requirement] or a [Toleration].
// The zero value is invalid in the first and means [OpEqual] in the second.
type Operator string

// The operators.
const (
	OpIn           Operator = "In"           // the label has one of the values
	OpNotIn        Operator = "NotIn"        // the label is missing, or has none of the values
	OpExists       Operator = "Exists"       // the key is there, with any value
	OpDoesNotExist Operator = "DoesNotExist" // the label is missing
	OpGt           Operator = "Gt"           // the node's value is an integer above this one
	OpLt           Operator = "Lt"           // the node's value is an integer below this one
	OpEqual        Operator = "Equal"        // the taint has this value; for tolerations only
)

// The operators that each place takes.
var (
	operators           = []Operator{OpIn, OpNotIn, OpExists, OpDoesNotExist, OpGt, OpLt, OpEqual}
	nodeOperators       = []Operator{OpIn, OpNotIn, OpExists, OpDoesNotExist, OpGt, OpLt}
	selectorOperators   = []Operator{OpIn, OpNotIn, OpExists, OpDoesNotExist}
	fieldOperators      = []Operator{OpIn, OpNotIn}
	tolerationOperators = []Operator{OpEqual, OpExists}
	karpenterOperators  = []Operator{"Gte", "Lte"} // only to say where they belong
)

// ParseOperator reads an operator in any letter case, with one '_' or '-'
// allowed between words: "NotIn", "NOT_IN", "notIn". For what a server
// returns, use [OperatorOf].
func ParseOperator(s string) (Operator, error) {
	return parseChoice(s, operators)
}

// OperatorOf is [ParseOperator], except that an unknown operator is kept as
// it is.
func OperatorOf(s string) Operator {
	return recognise(s, operators)
}

// Spell writes op in the given spelling. An unknown operator passes through.
func (op Operator) Spell(s Spelling) string {
	return spell(op, operators, s)
}

// UnmarshalText sets op to [OperatorOf] the text.
func (op *Operator) UnmarshalText(text []byte) error {
	*op = OperatorOf(string(text))
	return nil
}

func (op Operator) takesSet() bool  { return op == OpIn || op == OpNotIn }
func (op Operator) takesNone() bool { return op == OpExists || op == OpDoesNotExist }
func (op Operator) compares() bool  { return op == OpGt || op == OpLt }

// compare applies an operator that compares to the node's number and ours.
func (op Operator) compare(have, bound int64) bool {
	return op == OpGt && have > bound || op == OpLt && have < bound
}

// ParseRequirements reads and validates the syntax of kubectl's -l flag, such
// as "zone in (a,b),!spot,cores>8,os=linux". "=" and "==" become [OpIn], and
// "!=" becomes [OpNotIn]. Order is kept. Blank text gives nil.
func ParseRequirements(s string) (Requirements, error) {
	if err := shape.CheckText(len(s)); err != nil {
		return nil, err
	}
	p := parser{text: s}
	if p.next(); p.token == "" {
		return nil, nil
	}
	var rs Requirements
	var ps Problems
	for more := true; more; more = p.take(",") {
		r, malformed := p.requirement()
		if malformed == nil && p.token != "" && p.token != "," {
			malformed = p.unexpected("',' or the end")
		}
		if err := shape.CheckEntries(max(len(rs)+1, len(r.Values))); err != nil {
			return nil, err
		}
		if malformed != nil {
			ps.add(malformed, index(len(rs)))
			p.skipRequirement()
		} else {
			ps.add(r.unreadable(), index(len(rs)))
		}
		rs = append(rs, r)
	}
	if ps != nil {
		return nil, ps
	}
	return rs, nil
}

// A parser reads a selector with one token of lookahead.
type parser struct {
	text       string
	token      string // "" at the end
	start, end int    // of the token
	inList     bool   // between parentheses
}

const (
	selectorSpaces  = " \t\r\n"
	selectorSymbols = "=!(),<>"
)

func (p *parser) next() {
	rest := strings.TrimLeft(p.text[p.end:], selectorSpaces)
	n := strings.IndexAny(rest, selectorSpaces+selectorSymbols)
	switch {
	case n < 0:
		n = len(rest)
	case strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "!="):
		n = 2
	case n == 0:
		n = 1
	}
	p.inList = p.token == "(" || p.inList && p.token != ")"
	p.start = len(p.text) - len(rest)
	p.token, p.end = rest[:n], p.start+n
}

// take consumes the token if it is the given one.
func (p *parser) take(token string) bool {
	if p.token != token {
		return false
	}
	p.next()
	return true
}

// word consumes the token if it is no symbol. Otherwise it returns "", which
// is how the syntax writes an empty value.
func (p *parser) word() string {
	word := p.token
	if word == "" || strings.Contains(selectorSymbols, word[:1]) {
		return ""
	}
	p.next()
	return word
}

func (p *parser) requirement() (Requirement, Problems) {
	negated := p.take("!")
	r := Requirement{Key: p.word()}
	switch {
	case r.Key == "":
		return r, p.unexpected("a key")
	case negated:
		r.Operator = OpDoesNotExist
	case p.token == "" || p.token == ",":
		r.Operator = OpExists
	case p.take("=") || p.take("=="):
		r.Operator, r.Values = OpIn, []string{p.word()}
	case p.take("!="):
		r.Operator, r.Values = OpNotIn, []string{p.word()}
	case p.take(">"):
		r.Operator, r.Values = OpGt, []string{p.word()}
	case p.take("<"):
		r.Operator, r.Values = OpLt, []string{p.word()}
	case p.take("in"):
		return p.list(r.Key, OpIn)
	case p.take("notin"):
		return p.list(r.Key, OpNotIn)
	default:
		return r, p.unexpected("in, notin, =, ==, !=, > or <")
	}
	return r, nil
}

func (p *parser) list(key string, op Operator) (Requirement, Problems) {
	r := Requirement{Key: key, Operator: op}
	if !p.take("(") {
		return r, p.unexpected("'('")
	}
	for more := true; more && len(r.Values) <= shape.MaxEntries; more = p.take(",") {
		r.Values = append(r.Values, p.word())
	}
	if !p.take(")") {
		return r, p.unexpected("',' or ')'")
	}
	return r, nil
}

// skipRequirement moves to the comma after a malformed requirement, so that
// the later ones are checked too.
func (p *parser) skipRequirement() {
	for p.token != "" && (p.token != "," || p.inList) {
		p.next()
	}
}

func (p *parser) unexpected(want string) Problems {
	if p.token == "" {
		return problem(KindInvalid, "", "the text ends early; want "+want)
	}
	return problem(KindInvalid, p.token, fmt.Sprintf("want %s at byte %d", want, p.start+1))
}
