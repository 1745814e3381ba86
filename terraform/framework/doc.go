// Package framework adapts placement to terraform-plugin-framework.
//
// [Taints], [Requirements] and [Labels] each describe one attribute or block of
// a provider's schema, and have the same methods:
//
//   - Block and Attribute give a prebuilt schema. An existing one can take its
//     place, and may have extra attributes.
//   - Validator checks the configuration at plan time, and skips unknowns.
//   - RequiresReplace replaces the resource only when the set really changes.
//   - Expand turns a plan or state into placement's type.
//   - FlattenList, FlattenSet and FlattenMap turn what an API returns into state
//     that keeps the order, spelling and null-or-empty of the prior value.
//
// The fields of [Taints] fit it to a schema that is already published. For a
// map of taints it has MapValidator and MapRequiresReplace. For a model that
// holds a slice of structs, there are [ExpandSlice] and [FlattenSlice].
package framework
