package sdkv2

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/placement/placement/platform"
)

// DedicatedNodeAffinities describes CAST AI's list of dedicated_node_affinity
// blocks.
type DedicatedNodeAffinities struct{}

// Schema returns a prebuilt, optional list with CAST AI's attributes.
func (DedicatedNodeAffinities) Schema() *schema.Schema {
	return nested(schema.TypeList, "A group of dedicated nodes.", fields{
		"name":              required(schema.TypeString, "The group's name."),
		"az_name":           required(schema.TypeString, "The group's availability zone."),
		"instance_types":    required(schema.TypeList, "The group's instance types."),
		"affinity":          Requirements{}.schema(schema.TypeList, required),
		"cpus_per_gpu":      optional(schema.TypeInt, "CPUs for each GPU."),
		"min_gpus_per_node": optional(schema.TypeInt, "The fewest GPUs on a node."),
		"max_cpu":           optional(schema.TypeInt, "The most CPUs."),
	})
}

// Validator is [Taints.Validator] for these blocks, except that it waits until
// all of them are known.
func (DedicatedNodeAffinities) Validator(key string) schema.ValidateRawResourceConfigFunc {
	return validator(key, whenKnown("dedicated node affinity", platform.DecodeDedicatedNodeAffinities))
}

// Expand is [Taints.Expand] for these blocks.
func (DedicatedNodeAffinities) Expand(v any) (platform.DedicatedNodeAffinities, error) {
	return platform.DecodeDedicatedNodeAffinities(v)
}

// Flatten returns the value to Set for live. That is prior, which is what Get
// returns before, if the two are equal.
func (d DedicatedNodeAffinities) Flatten(live platform.DedicatedNodeAffinities, prior any) []any {
	return unlessEqual(live, prior, d.Expand, live.Blocks())
}
