package placement

import "encoding/binary"

// An identity is what a node's taints may not share.
type identity struct {
	key    string
	effect Effect
}

func (t *Taint) identity() identity {
	return identity{t.Key, t.Effect}
}

// identities finds the repeated identities in one list. A map would allocate,
// so a short list only marks a hash of each key, and searches when a mark is
// already set. The zero value is ready to use.
type identities struct {
	marks     [256]bool
	positions map[identity]int
}

// shortList is the length up to which searching costs little at its worst.
const shortList = 64

// first returns the first position in ts with the identity of ts[i]. Call it
// with rising i.
func (seen *identities) first(ts Taints, i int) int {
	id := ts[i].identity()
	if len(ts) > shortList {
		return seen.lookUp(id, i, len(ts))
	}
	mark := &seen.marks[sample(id.key)]
	if *mark {
		for j := range ts[:i] {
			if ts[j].identity() == id {
				return j
			}
		}
	}
	*mark = true
	return i
}

func (seen *identities) lookUp(id identity, i, size int) int {
	if seen.positions == nil {
		seen.positions = make(map[identity]int, size)
	}
	if first, ok := seen.positions[id]; ok {
		return first
	}
	seen.positions[id] = i
	return i
}

// sample hashes a key's length and its first and last eight bytes.
func sample(key string) uint8 {
	h := uint64(len(key))
	if len(key) >= 8 {
		h += 31*word64(key) + word64(key[len(key)-8:])
	} else {
		for i := range len(key) {
			h = h<<8 | uint64(key[i])
		}
	}
	return uint8((h ^ h>>32) * 0x9e3779b97f4a7c15 >> 56) // Fibonacci hashing
}

func word64(s string) uint64 {
	return binary.LittleEndian.Uint64([]byte(s[:8]))
}
