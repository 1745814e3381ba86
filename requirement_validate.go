package placement

import (
	"fmt"

	"github.com/placement/placement/internal/syntax"
)

// nameField is the only field of a node that a term may match.
const nameField = "metadata.name"

// Validate reports what the API server would refuse in r as an expression of
// a required node term, as [Problems].
func (r Requirement) Validate() error {
	return r.problems(nodeOperators, checkValue).err()
}

// Validate reports what the API server would refuse in rs as the expressions
// of a required node term, as [Problems]. To find requirements that can never
// hold, call Lint on [Requirements.NodeAffinity].
func (rs Requirements) Validate() error {
	return rs.problems(nodeOperators, checkValue).err()
}

func (rs Requirements) problems(allowed []Operator, value func(string) Problems) Problems {
	return each(rs, func(r Requirement) Problems { return r.problems(allowed, value) })
}

func (r Requirement) problems(allowed []Operator, value func(string) Problems) (ps Problems) {
	ps.add(checkKey(r.Key), named("key"))
	if unknown := checkChoice(r.Operator, allowed); unknown != nil {
		ps.add(unknown, named("operator"))
	} else if !r.hasRightCount() {
		ps.add(r.wrongCount(), named("values"))
	}
	ps.add(each(r.Values, value), named("values"))
	return ps
}

// unreadable reports why Kubernetes cannot turn r into a selector: what
// Validate reports, and a comparison with something that is no integer.
func (r Requirement) unreadable() Problems {
	ps := r.problems(nodeOperators, checkValue)
	if r.Operator.compares() && len(r.Values) == 1 && syntax.IsValue(r.Values[0]) {
		if _, ok := syntax.Int(r.Values[0]); !ok {
			detail := string(r.Operator) + " needs an integer that fits in 64 bits"
			ps.add(problem(KindInvalid, r.Values[0], detail), named("values"), index(0))
		}
	}
	return ps
}

// hasRightCount reports whether r has as many values as its operator takes.
func (r *Requirement) hasRightCount() bool {
	n := len(r.Values)
	return r.Operator.takesSet() && n > 0 || r.Operator.takesNone() && n == 0 || r.Operator.compares() && n == 1
}

func (r Requirement) wrongCount() Problems {
	switch {
	case r.Operator.takesSet():
		return problem(KindRequired, "", string(r.Operator)+" needs at least one value")
	case r.Operator.takesNone():
		return problem(KindInvalid, commas(r.Values), string(r.Operator)+" takes no values")
	}
	return r.needsOneValue()
}

func (r Requirement) needsOneValue() Problems {
	kind := KindInvalid
	if len(r.Values) == 0 {
		kind = KindRequired
	}
	return problem(kind, commas(r.Values), fmt.Sprintf("%s needs exactly one value here, not %d", r.Operator, len(r.Values)))
}

// fieldShape reports what keeps the scheduler from reading r as a field
// requirement.
func (r Requirement) fieldShape() (ps Problems) {
	if unknown := checkChoice(r.Operator, fieldOperators); unknown != nil {
		ps.add(unknown, named("operator"))
	} else if len(r.Values) != 1 {
		ps.add(r.needsOneValue(), named("values"))
	}
	return ps
}

func (r Requirement) fieldProblems() (ps Problems) {
	ps.add(checkChoice(r.Key, []string{nameField}), named("key"))
	ps.add(r.fieldShape())
	if r.Key == nameField {
		ps.add(each(r.Values, checkNodeName), named("values"))
	}
	return ps
}

func checkNodeName(name string) Problems {
	if syntax.IsSubdomain(name) {
		return nil
	}
	return problem(KindInvalid, name, syntax.WhyNotSubdomain("a node's name", name))
}
