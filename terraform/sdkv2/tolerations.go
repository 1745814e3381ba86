package sdkv2

import (
	"cmp"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement"
	"github.com/placement/placement/terraform/internal/blocks"
)

// Tolerations describes a list of toleration blocks, as Terraform's Kubernetes
// provider has them. A block may lack some attributes, and have extra ones.
type Tolerations struct {
	// IntSeconds says that toleration_seconds is a TypeInt and not a string.
	// The SDK stores an unset number as 0, so 0 then means for ever. Validation
	// refuses a written 0, and Flatten writes -1 for a live one, which Kubernetes
	// also takes to mean at once.
	IntSeconds bool
}

const seconds = "toleration_seconds"

// Schema returns a prebuilt, optional list. Without IntSeconds, which is the
// better choice for a new schema, its toleration_seconds is a string.
func (t Tolerations) Schema() *schema.Schema {
	secondsType := schema.TypeString
	if t.IntSeconds {
		secondsType = schema.TypeInt
	}
	return nested(schema.TypeList, "A toleration of the pods.", fields{
		"key":      optional(schema.TypeString, "The taint's key, or none for every key."),
		"operator": optional(schema.TypeString, "Equal, which is the default, or Exists."),
		"value":    optional(schema.TypeString, "The taint's value, for Equal."),
		"effect":   optional(schema.TypeString, "The taint's effect, or none for every effect."),
		seconds:    optional(secondsType, "How long a pod stays once a NoExecute taint matches."),
	})
}

// Validator is [Taints.Validator] for tolerations, except that it waits until
// all of them are known.
func (t Tolerations) Validator(key string) schema.ValidateRawResourceConfigFunc {
	check := whenKnown("toleration", placement.DecodeTolerations)
	return validator(key, func(v any) []blocks.Finding {
		v, own := ownAttributes(v)
		var zeros placement.Problems
		for i, block := range own {
			if t.IntSeconds && block[seconds] == "0" {
				zeros = append(zeros, secondsProblem(i, "this schema cannot tell 0 from unset; leave it out to stay for ever, or write -1 to leave at once"))
				delete(block, seconds)
			}
		}
		return append(blocks.Findings("Invalid toleration", zeros.Err(), nil), check(v)...)
	})
}

// Expand is [Taints.Expand] for tolerations. Without IntSeconds, the integer 0
// is an error, because it may stand for unset.
func (t Tolerations) Expand(v any) (placement.Tolerations, error) {
	v, own := ownAttributes(v)
	for i, block := range own {
		if block[seconds] != 0 {
			continue
		}
		if !t.IntSeconds {
			return nil, placement.Problems{secondsProblem(i, "provider bug: a TypeInt is 0 when it is unset; set IntSeconds")}
		}
		delete(block, seconds)
	}
	return placement.DecodeTolerations(v)
}

func secondsProblem(i int, detail string) placement.Problem {
	return placement.Problem{Path: placement.Path{{Index: i}, {Field: seconds}}, Kind: placement.KindInvalid, Value: "0", Detail: detail}
}

// ownAttributes returns a plain copy of v without extra attributes, and the
// blocks of that copy.
func ownAttributes(v any) (copied any, own []object) {
	copied = plain(v)
	entries, _ := copied.([]any)
	for _, entry := range entries {
		block, _ := entry.(object)
		maps.DeleteFunc(block, func(name string, _ any) bool { return isExtra(block, name) })
		own = append(own, block)
	}
	return copied, own
}

// isExtra reports whether an attribute of block may be ignored. One that looks
// like a missing field under another name is left for the decoder to read or
// refuse, because a toleration that lacks a field tolerates more.
func isExtra(block object, name string) bool {
	for _, field := range []string{"key", "operator", "value", "effect", seconds} {
		_, present := block[field]
		if name == field || !present && blocks.Resembles(strings.ToLower(name), block[name], strings.TrimPrefix(field, "toleration_")) {
			return false
		}
	}
	return true
}

// Flatten returns the value to Set for live. That is prior, which is what Get
// returns before, if the two are equal; order counts if any has seconds.
// Otherwise each block keeps the extra attributes that prior has for it.
//
// Nothing is hidden. For a pod's tolerations, pass what
// [platform.UserTolerations] leaves of them.
func (t Tolerations) Flatten(live placement.Tolerations, prior any) []any {
	flat := make([]any, len(live))
	for i, was := range t.pair(live, prior) {
		block := withoutEmpty(object{"key": live[i].Key, "operator": string(live[i].Operator), "value": live[i].Value, "effect": string(live[i].Effect)})
		if live[i].Seconds != nil {
			block[seconds] = t.writeSeconds(*live[i].Seconds)
		}
		for name, v := range was {
			if isExtra(was, name) {
				block[name] = v
			}
		}
		flat[i] = block
	}
	return unlessEqual(live, prior, t.Expand, flat)
}

func (t Tolerations) writeSeconds(n int64) any {
	if !t.IntSeconds {
		return strconv.FormatInt(n, 10)
	}
	return int(min(max(cmp.Or(n, -1), math.MinInt), math.MaxInt)) // never wrap in a 32-bit build
}

// pair returns the prior block, if any, for each toleration in live:
// an equal one, or else one with the same key and effect.
func (t Tolerations) pair(live placement.Tolerations, prior any) []object {
	entries, _ := plain(prior).([]any)
	declared, _ := t.Expand(entries) // what cannot be read matches nothing
	paired := make([]object, len(live))
	keyAndEffect := func(t placement.Toleration) string {
		return placement.Toleration{Key: t.Key, Effect: t.Effect}.String()
	}
	for _, identity := range []func(placement.Toleration) string{placement.Toleration.String, keyAndEffect} {
		free := map[string][]int{}
		for i, was := range declared {
			if entries[i] != nil {
				free[identity(was)] = append(free[identity(was)], i)
			}
		}
		for i, now := range live {
			if at := free[identity(now)]; paired[i] == nil && len(at) > 0 {
				paired[i], _ = entries[at[0]].(object)
				entries[at[0]], free[identity(now)] = nil, at[1:]
			}
		}
	}
	return paired
}
