package platform

import (
	"fmt"
	"regexp"

	"github.com/placement/placement"
)

// naming is a platform's rule for pool names. The separator and the number of
// digits are frozen.
type naming struct {
	limit     int // of the whole name; 0 if there is no rule
	separator string
	digits    int
	base      *regexp.Regexp
	rule      string // base, in words
}

var (
	gkeBase = regexp.MustCompile(`^[a-z0-9-]+$`)
	eksBase = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)
	aksBase = regexp.MustCompile(`^[a-z][a-z0-9]*$`)
)

func aksNaming(limit int) naming {
	return naming{limit, "", 4, aksBase, "start with a lower-case letter, and hold only those and digits"}
}

// PoolName returns a name that changes when the keepers do, so that a new pool
// can be created before the old one is destroyed: base, "-" and the first 8
// digits of [placement.Keepers.Hash]. On AKS it is base and 4 digits. The names
// are frozen. A change keeps the same name by chance once in 4.3 billion times,
// or once in 65,536 on AKS.
//
// A base that is too long or has other characters than the platform takes gives
// [placement.Problems]; it is never cut. So does any platform but GKE, EKS and
// AKS, since the others have no rule for names.
func (p Platform) PoolName(base string, keepers placement.Keepers) (string, error) {
	n := p.facts().naming
	if n.limit == 0 {
		return "", placement.Problems{problem("", placement.KindUnsupported, p.String(), "this platform has no rule for pool names")}
	}
	if base == "" {
		return "", placement.Problems{problem("", placement.KindRequired, "", "a pool name needs a base")}
	}
	var ps placement.Problems
	if !n.base.MatchString(base) {
		ps = append(ps, problem("", placement.KindInvalid, base, fmt.Sprintf("for %s, the base of a pool name must %s", p, n.rule)))
	}
	suffix := n.separator + keepers.Hash()[:n.digits]
	if room := n.limit - len(suffix); len(base) > room {
		detail := fmt.Sprintf("for %s, the base may be at most %d characters long, not %d: a pool name has at most %d, and the suffix takes %d", p, room, len(base), n.limit, len(suffix))
		ps = append(ps, problem("", placement.KindInvalid, base, detail))
	}
	if ps != nil {
		return "", ps
	}
	return base + suffix, nil
}
