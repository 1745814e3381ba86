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

func (ts Taints) appendKeeper(b []byte) []byte {
	type span struct{ start, end int }
	spans, text := make([]span, 0, 16), scratch(cap(b))
	for i := range ts {
		start := len(text)
		text = ts[i].appendText(text)
		spans = append(spans, span{start, len(text)})
	}
	slices.SortFunc(spans, func(x, y span) int {
		return bytes.Compare(text[x.start:x.end], text[y.start:y.end])
	})
	var last []byte
	for i, s := range spans {
		if taint := text[s.start:s.end]; !bytes.Equal(taint, last) {
			if i > 0 {
				b = append(b, ',')
			}
			b, last = append(b, taint...), taint
		}
	}
	return b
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
