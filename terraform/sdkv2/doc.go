// Package sdkv2 adapts placement to terraform-plugin-sdk/v2.
//
// [Taints], [Requirements] and [Labels] each describe one attribute of a
// provider's schema, and have the same methods:
//
//   - Schema gives a prebuilt schema. An existing one can take its place, and
//     may have extra attributes.
//   - Validator checks the configuration at plan time, and skips unknowns.
//   - RequiresReplace replaces the resource only when the set really changes.
//   - Expand turns what Get returns into placement's type.
//   - Flatten turns what an API returns into a value for Set that keeps the
//     order and spelling of the prior one.
//
// The fields of [Taints] fit it to a schema that is already published. For a
// map of taints it has FlattenMap.
//
// [Tolerations], [Affinity] and [DedicatedNodeAffinities] have all of these
// methods but RequiresReplace.
package sdkv2
