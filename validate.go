package placement

import (
	"fmt"
	"hash/maphash"
	"math/bits"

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
	return ts.problems(nil).err()
}

func (t *Taint) problems() (ps Problems) {
	ps.add(checkKey(t.Key), named("key"))
	ps.add(checkValue(t.Value), named("value"))
	if !t.Effect.known() {
		ps.add(checkChoice(t.Effect, effects), named("effect"))
	}
	return ps
}

// problems checks ts. At the positions in malformed, the parser could read no
// taint, and its own problems stand instead.
func (ts Taints) problems(malformed map[int]Problems) (ps Problems) {
	var stack [128]int32
	seen := stack[:]
	if 2*len(ts) > len(seen) {
		seen = make([]int32, 1<<bits.Len(uint(2*len(ts))))
	}
	for i := range ts {
		if malformed != nil && malformed[i] != nil {
			ps.add(malformed[i], index(i))
			continue
		}
		ps.add(ts[i].problems(), index(i))
		if first := ts.firstLike(i, seen); first != i {
			detail := fmt.Sprintf("[%d] and [%d] have the same key and effect; keep one", first, i)
			ps.add(problem(KindDuplicate, ts[i].String(), detail), index(i))
		}
	}
	return ps
}

var hashSeed = maphash.MakeSeed()

// firstLike returns the first position with the identity of ts[i], and records
// it in seen. That is an open-addressed table of positions plus one, whose size
// is a power of two: unlike a map, it can live on the stack.
func (ts Taints) firstLike(i int, seen []int32) int {
	t := &ts[i]
	slot := maphash.String(hashSeed, t.Key)
	if !t.Effect.known() {
		slot += 31 * maphash.String(hashSeed, string(t.Effect))
	}
	for ; ; slot++ {
		entry := &seen[slot&uint64(len(seen)-1)]
		if *entry == 0 {
			*entry = int32(i + 1)
			return i
		}
		if first := int(*entry - 1); ts[first].identity() == t.identity() {
			return first
		}
	}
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
