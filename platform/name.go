package platform

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/placement/placement"
)

// A Naming is a platform's rule for pool names. A name is a base, Separator and
// the first Digits of [placement.Keepers.Hash], so changing either of those two
// renames every pool.
type Naming struct {
	MaxLength int // of the whole name
	Separator string
	Digits    int    // 1 to 64
	Base      string // a regular expression for the whole base; empty for any
	BaseRule  string // Base in words, to follow "must" in a message; optional
}

// PoolName is [Platform.PoolName] under r.PoolNames.
func (r Rules) PoolName(base string, keepers placement.Keepers) (string, error) {
	n, digits := r.PoolNames, keepers.Hash()
	pattern, err := regexp.Compile(`^(?:` + cmp.Or(n.Base, `(?s).*`) + `)$`)
	switch {
	case n == Naming{}:
		return "", placement.Problems{problem("", placement.KindUnsupported, r.Name, "this platform has no rule for pool names")}
	case err != nil:
		return "", fmt.Errorf("the PoolNames.Base of %s: %w", r.name(), err)
	case n.Digits < 1 || n.Digits > len(digits) || n.MaxLength <= n.Digits+len(n.Separator):
		return "", fmt.Errorf("the PoolNames of %s need 1 to %d Digits, and a MaxLength that leaves room for a base", r.name(), len(digits))
	case base == "":
		return "", placement.Problems{problem("", placement.KindRequired, "", "a pool name needs a base")}
	}
	var ps placement.Problems
	if !pattern.MatchString(base) {
		ps = append(ps, problem("", placement.KindInvalid, base, fmt.Sprintf("for %s, the base of a pool name must %s", r.name(), cmp.Or(n.BaseRule, "match "+n.Base))))
	}
	suffix := n.Separator + digits[:n.Digits]
	if room := n.MaxLength - len(suffix); len(base) > room {
		detail := fmt.Sprintf("for %s, the base may be at most %d characters long, not %d: a pool name has at most %d, and the suffix takes %d", r.name(), room, len(base), n.MaxLength, len(suffix))
		ps = append(ps, problem("", placement.KindInvalid, base, detail))
	}
	if ps != nil {
		return "", ps
	}
	return base + suffix, nil
}
