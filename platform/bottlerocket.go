package platform

import "github.com/placement/placement"

// BottlerocketTaints returns ts as Bottlerocket's settings.kubernetes.node-taints
// takes them: for each key, a list of "value:Effect" in the order of ts. The map
// is never nil, and [placement.DecodeTaints] reads it back, unless a key is named
// like a field, such as "key" or "effect". It does not validate,
// and writes each entry as [placement.Taints.Map] does.
func BottlerocketTaints(ts placement.Taints) map[string][]string {
	out := make(map[string][]string, len(ts))
	for i, t := range ts {
		one, _ := ts[i : i+1].Map() // one taint repeats no key
		out[t.Key] = append(out[t.Key], one[t.Key])
	}
	return out
}
