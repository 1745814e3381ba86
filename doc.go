// Package placement provides typed Kubernetes taints, tolerations and affinity
// for Terraform, Pulumi, Crossplane and Cluster API providers. It validates a
// node pool's settings, and gives each a keeper: a text that changes only when
// the setting really does, and so says when the pool must be replaced.
//
// The types are plain structs, and print as:
//
//	Taint         dedicated=gpu:NoSchedule
//	Labels        spot=,team=ml
//	Toleration    dedicated=*:NoExecute for 300s
//	Requirements  zone in (a,b),!spot,cores>8
//	NodeAffinity  require {zone in (a)} or {gpu}; prefer 50 {!spot}
//	Affinity      require {gpu}; anti-pod require per zone pods {app=web}
//
// They share their methods. Validate gives the API server's verdict, with every
// fault, as [Problems]. String keeps order. Keeper ignores order and repeats
// that mean nothing, Hash is its SHA-256, and Equal compares it; these texts
// never change between releases. ToCoreV1 and the FromCoreV1 functions convert
// without validating. With DeepCopy and their schemas, the types also work as
// fields of a custom resource.
//
// A provider uses them in this order:
//
//   - Read input with [ParseTaints] or [ParseRequirements], which validate, or
//     with the Decode functions, JSON or YAML, which check only shape.
//   - At plan time, call [Taints.Validate] or [Affinity.Validate], and
//     [Affinity.Lint] for what is valid but can never work.
//   - Decide whether to replace a pool with [Taints.Keeper] and [Keepers].
//   - Convert to and from a cloud's SDK with [TaintsTo] and [TaintsFrom].
//   - Change a node with an [Owner], or a pool with [Taints.Diff] or
//     [Reconcile]. Owner and Reconcile leave other writers' taints alone.
//
// No function changes its arguments or returns memory shared with them, and
// values may be read from many goroutines. The package does no I/O.
//
// Package [github.com/placement/placement/platform] adds the rules of GKE,
// EKS, AKS and others. Package [github.com/placement/placement/impact] says
// which workloads a change of pools breaks.
package placement
