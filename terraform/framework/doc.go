// Package framework adapts placement to terraform-plugin-framework.
//
// [Taints] and [Requirements] each describe one attribute or block of a
// provider's schema, list or set, and have the same methods:
//
//   - Block and Attribute give a ready schema. An existing one needs the same
//     attribute names, and may have more.
//   - Validator checks the configuration at plan time, and skips unknowns.
//   - RequiresReplace replaces the resource only when the set really changes.
//   - Expand turns a plan or state into placement's type.
//   - FlattenList and FlattenSet turn what an API returns into state that keeps
//     the order, spelling and null-or-empty of the prior value.
package framework
