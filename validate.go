package placement

import (
	"fmt"

	"github.com/placement/placement/internal/syntax"
)

// Validate reports what the API server would refuse in t, as [Problems].
func (t Taint) Validate() error {
	return t.problems().err()
}

// Validate reports what the API server would refuse in a node's taints, as
// [Problems]: each bad key, value and effect, and each taint with the key and
// effect of an earlier one. One key with two effects is valid.
func (ts Taints) Validate() error {
	var seen identities
	var ps Problems
	for i := range ts {
		if !ts[i].isValid() {
			ps.add(ts[i].problems(), index(i))
		}
		if first := seen.first(ts, i); first != i {
			ps.add(ts.duplicate(first, i))
		}
	}
	return ps.err()
}

// isValid spares the loop over a list the cost of gathering no problems.
func (t *Taint) isValid() bool {
	return syntax.IsKey(t.Key) && syntax.IsValue(t.Value) && t.Effect.known()
}

func (t *Taint) problems() (ps Problems) {
	ps.add(checkKey(t.Key), named("key"))
	ps.add(checkValue(t.Value), named("value"))
	ps.add(checkChoice(t.Effect, effects), named("effect"))
	return ps
}

func (ts Taints) duplicate(first, second int) Problems {
	return Problems{{
		Path: Path{index(second)}, Kind: KindDuplicate, Value: ts[second].String(),
		Detail: fmt.Sprintf("[%d] and [%d] have the same key and effect; keep one", first, second),
	}}
}

func checkKey(key string) Problems {
	switch {
	case syntax.IsKey(key):
		return nil
	case key == "":
		return problem(KindRequired, "", "a key may not be empty")
	}
	return problem(KindInvalid, key, syntax.WhyNotKey(key))
}

func checkValue(value string) Problems {
	if syntax.IsValue(value) {
		return nil
	}
	return problem(KindInvalid, value, syntax.WhyNotValue(value))
}
