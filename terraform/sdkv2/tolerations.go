package sdkv2

import (
	"strconv"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement"
)

// Tolerations describes a list of toleration blocks, as Terraform's Kubernetes
// provider has them.
type Tolerations struct{}

// Schema returns a ready, optional list. Its toleration_seconds is a string,
// because the SDK cannot tell an unset number (stay) from 0 (leave now).
func (Tolerations) Schema() *schema.Schema {
	return nested(schema.TypeList, "A toleration of the pods.", fields{
		"key":                optional(schema.TypeString, "The taint's key, or none for every key."),
		"operator":           optional(schema.TypeString, "Equal, which is the default, or Exists."),
		"value":              optional(schema.TypeString, "The taint's value, for Equal."),
		"effect":             optional(schema.TypeString, "The taint's effect, or none for every effect."),
		"toleration_seconds": optional(schema.TypeString, "How long a pod stays once a NoExecute taint matches."),
	})
}

// Validator is [Taints.Validator] for tolerations, except that it waits until
// all of them are known.
func (Tolerations) Validator(key string) schema.ValidateRawResourceConfigFunc {
	return validator(key, whenKnown("toleration", placement.DecodeTolerations))
}

// Expand is [Taints.Expand] for tolerations.
func (Tolerations) Expand(v any) (placement.Tolerations, error) {
	return placement.DecodeTolerations(v)
}

// Flatten returns the value to Set for live. That is prior, which is what Get
// returns before, if the two are equal. Order counts if any has seconds, and
// nothing is hidden: drop from live any that admission added to a pod.
func (t Tolerations) Flatten(live placement.Tolerations, prior any) []any {
	return unlessEqual(live, prior, t.Expand, each(live, func(t placement.Toleration) any {
		block := map[string]any{"key": t.Key, "operator": string(t.Operator), "value": t.Value, "effect": string(t.Effect)}
		if t.Seconds != nil {
			block["toleration_seconds"] = strconv.FormatInt(*t.Seconds, 10)
		}
		return block
	}))
}
