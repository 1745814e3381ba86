// Package placement provides typed Kubernetes taints, tolerations and affinity
// for Terraform, Pulumi, Crossplane and Cluster API providers.
//
// The types are plain structs, and print as:
//
//	Taint         dedicated=gpu:NoSchedule
//	Toleration    dedicated=*:NoExecute for 300s
//	Requirements  zone in (a,b),!spot,cores>8
//	NodeAffinity  require {zone in (a)} or {gpu}; prefer 50 {!spot}
//	Affinity      require {gpu}; anti-pod require per zone pods {app=web}
//
// They share their verbs. Validate gives the API server's verdict, with every
// fault, as [Problems]. String keeps order. Keeper ignores order and repeats
// that mean nothing, Hash is its SHA-256, and Equal compares it; these texts
// never change between releases. ToCoreV1 and the FromCoreV1 functions convert
// without validating.
//
// A provider uses them in this order:
//
//   - Read input with [ParseTaints] or [ParseRequirements], which validate, or
//     with [DecodeTaints] and its kin, JSON or YAML, which check only shape.
//   - At plan time, call [Taints.Validate] or [Affinity.Validate], and
//     [Affinity.Lint] for what is valid but can never work.
//   - Decide whether to replace a pool with [Taints.Keeper] and [Keepers].
//   - Say what a change does to workloads with [Stranded], [Pod.Explain] and
//     [Tolerations.EvictAfter].
//   - Apply it with [Reconcile] and [Diff.NodePatch], which leave other
//     writers' taints alone.
//
// No function changes its arguments or returns memory shared with them, and
// values may be read from many goroutines. The package does no I/O.
//
// Package [github.com/placement/placement/platform] adds the rules of GKE,
// EKS, AKS and others.
package placement
