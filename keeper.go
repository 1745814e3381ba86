package placement

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Keeper returns a text that changes exactly when the set of taints does: each
// taint's String, without exact repeats, sorted by bytes and joined with
// commas. It is empty for no taints, and is the form to put in [Keepers]. The
// format is frozen.
func (ts Taints) Keeper() string {
	return string(ts.appendKeeper(scratch(ts.textSize())))
}

// Hash returns the SHA-256 of [Taints.Keeper] in lower-case hex, as
// Terraform's sha256 does. It has 64 digits even for no taints.
func (ts Taints) Hash() string {
	return hash(ts.appendKeeper(scratch(ts.textSize())))
}

// Equal reports whether ts and other hold the same taints, whatever their
// order and repeats.
func (ts Taints) Equal(other Taints) bool {
	// Different taints never print alike, so there is no need to print them.
	if max(len(ts), len(other)) > 16 {
		return maps.Equal(setOf(ts), setOf(other))
	}
	return ts.hasAll(other) && other.hasAll(ts)
}

func (ts Taints) hasAll(other Taints) bool {
	for _, t := range other {
		if !slices.Contains(ts, t) {
			return false
		}
	}
	return true
}

// appendKeeper is [appendList] without its printer, whose call would move the
// buffers to the heap.
func (ts Taints) appendKeeper(b []byte) []byte {
	spans, text := make([]span, 0, 16), scratch(cap(b))
	for i := range ts {
		start := len(text)
		text = ts[i].appendText(text)
		spans = append(spans, span{start, len(text)})
	}
	return appendSorted(b, text, set, spans, ",")
}

// Keeper returns String sorted and without repeats. If any toleration has
// seconds it returns String as it is, because order then decides when the pod
// is evicted. The format is frozen.
func (ts Tolerations) Keeper() string {
	if slices.ContainsFunc(ts, func(t Toleration) bool { return t.Seconds != nil }) {
		return ts.String()
	}
	return string(ts.appendText(nil, canonical))
}

// Hash returns the SHA-256 of Keeper in lower-case hex.
func (ts Tolerations) Hash() string {
	return hash([]byte(ts.Keeper()))
}

// Equal reports whether ts and other have the same Keeper.
func (ts Tolerations) Equal(other Tolerations) bool {
	return ts.Keeper() == other.Keeper()
}

// Keeper returns String with the requirements and their values sorted, and
// without the repeats that mean nothing. The format is frozen.
func (rs Requirements) Keeper() string {
	return string(rs.appendText(nil, canonical))
}

// Hash returns the SHA-256 of Keeper in lower-case hex.
func (rs Requirements) Hash() string {
	return hash([]byte(rs.Keeper()))
}

// Equal reports whether rs and other have the same Keeper.
func (rs Requirements) Equal(other Requirements) bool {
	return rs.Keeper() == other.Keeper()
}

// Keeper is [Affinity.Keeper] for node affinity alone.
func (a NodeAffinity) Keeper() string {
	return Affinity{Node: a}.Keeper()
}

// Hash returns the SHA-256 of Keeper in lower-case hex.
func (a NodeAffinity) Hash() string {
	return Affinity{Node: a}.Hash()
}

// Equal reports whether a and other have the same Keeper.
func (a NodeAffinity) Equal(other NodeAffinity) bool {
	return Affinity{Node: a}.Equal(Affinity{Node: other})
}

// Keeper returns String with every list sorted, and without the repeats that
// mean nothing. It is empty for the zero value. The format is frozen.
func (a Affinity) Keeper() string {
	return string(a.appendText(newBuffer(), canonical))
}

// Hash returns the SHA-256 of Keeper in lower-case hex.
func (a Affinity) Hash() string {
	return hash(a.appendText(newBuffer(), canonical))
}

// Equal reports whether a and other have the same Keeper. That compares
// structure and not logic: the label app=web is not "app in (web)".
func (a Affinity) Equal(other Affinity) bool {
	first := a.appendText(newBuffer(), canonical)
	return bytes.Equal(first, other.appendText(first[len(first):], canonical))
}

// Keeper returns String, which is already sorted. It is empty for no labels.
func (l Labels) Keeper() string {
	return l.String()
}

// Hash returns the SHA-256 of Keeper in lower-case hex.
func (l Labels) Hash() string {
	return hash([]byte(l.Keeper()))
}

// Equal reports whether l and other have the same keys and values.
func (l Labels) Equal(other Labels) bool {
	return maps.Equal(l, other)
}

func hash(keeper []byte) string {
	var digits [2 * sha256.Size]byte
	sum := sha256.Sum256(keeper)
	hex.Encode(digits[:], sum[:])
	return string(digits[:])
}

// GKEModuleKeeper returns, byte for byte, the taints keeper of the update
// variants of terraform-google-kubernetes-engine, so that existing state
// carries over with no replacement. all is the module's "all" list and own is
// the pool's.
//
// It changes when a taint only moves between the two lists. For new code,
// prefer [Taints.Keeper] of the merged list, which does not.
func GKEModuleKeeper(pool string, all, own Taints) string {
	under := func(list string) func(Taint) string {
		return func(t Taint) string {
			return list + "/" + t.Key + "/" + t.Value + "/" + t.Effect.Spell(UpperSnake)
		}
	}
	texts := append(mapSlice(all, under("all")), mapSlice(own, under(pool))...)
	slices.Sort(texts)
	return strings.Join(texts, ",")
}

// Keepers holds, by name, each setting whose change replaces a node pool. An
// empty value is the same as no entry, so starting to track taints does not
// replace the pools that have none. For that, store a list's Keeper here and
// not its Hash, which is never empty.
type Keepers map[string]string

// Changed returns the sorted names whose values differ in next. Any name
// means that the pool must be replaced.
func (k Keepers) Changed(next Keepers) []string {
	var names []string
	for _, side := range []Keepers{k, next} {
		for name := range side {
			if k[name] != next[name] {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Hash returns 64 hex digits that change exactly when [Keepers.Changed]
// returns a name. The format is frozen: SHA-256 over the entries that are not
// empty, in byte order of name, each as "4:name,5:value,".
func (k Keepers) Hash() string {
	var b []byte
	for _, name := range slices.Sorted(maps.Keys(k)) {
		if value := k[name]; value != "" {
			b = fmt.Appendf(b, "%d:%s,%d:%s,", len(name), name, len(value), value)
		}
	}
	return hash(b)
}
