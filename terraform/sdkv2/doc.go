// Package sdkv2 adapts placement to terraform-plugin-sdk/v2.
//
// [Taints] and [Requirements] each describe one attribute of a provider's
// schema, list or set, and have the same methods:
//
//   - Schema gives a ready schema. An existing one needs the same attribute
//     names, and may have more.
//   - Validator checks the configuration at plan time, and skips unknowns.
//   - RequiresReplace replaces the resource only when the set really changes.
//   - Expand turns what Get returns into placement's type.
//   - Flatten turns what an API returns into a value for Set that keeps the
//     order and spelling of the prior one.
//
// [Tolerations], [Affinity] and [DedicatedNodeAffinities] have all of these
// but RequiresReplace.
package sdkv2
