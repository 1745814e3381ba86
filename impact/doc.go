// Package impact says, before a change of node pools or workloads is applied, which
// workloads it breaks, why, and how to fix them. It reads no file and calls no cluster.
//
// Describe the pools before and after as [Pool] values, or get them from real
// nodes with [PoolsOf]. Read the workloads with [Workloads], and pass both sides to
// [Compare], or to [Review] if only pools change. Each [Finding] has an [Outcome], its
// causes and, where tolerations would end it, those tolerations. Two promises hold for
// pools that are as described:
//
//   - Never false: [Stranded], [Dropped], [Crowded] and [Blocked] are certain about the
//     state after the change. Where it is unknown whether the workload ran before,
//     Compare assumes that it did.
//   - Never silent: a workload that the change breaks gets Stranded, Dropped, Crowded or
//     [Unsure]. For amounts of CPU, memory and the like, that covers a workload that
//     would not fit even alone with the DaemonSets, and the resources that the pools list.
//
// The state after the change is what the scheduler would do with new pods. A
// running pod may outlive a NoSchedule taint or a lost label, until it is next
// replaced. docs/impact.md lists what is not modelled.
//
// # How it works
//
// A review has six stages, which review.go runs in order. The name of a file starts
// with its stage, unless it holds an exported type or helpers that all stages use.
//
//   - Read turns objects into pod templates. It follows owners, does what
//     admission would, and finds each replica's volumes. Workloads that differ only
//     in name share a template.
//   - Pair matches each group of nodes, which is one Pool value, with its counterpart
//     on the other side of the change, and notes the difference. An unknown fact
//     about a group is the same for its counterpart, unless that difference may
//     have changed it. Groups of real nodes are then merged if they differ only in
//     labels and resources that no workload reads, and each gets its DaemonSets'
//     share. Workloads are paired too, and an edit notes what differs.
//   - Filter judges one pod on one group, as the scheduler's filters do. The
//     pod fits, is unschedulable because of obstacles, or fits depending on
//     unknowns. Obstacles and unknowns are typed values, from which every cause and
//     sentence is made. To add a filter, write its file and list it in filter.go.
//     If it needs a new field of Pool, add that to Pool.identity.
//   - Count finds the least and the most replicas that can run on each side, given
//     spreads, anti-affinities and the room on each node. It also adds up the
//     requests of workloads that share nodes.
//   - Report first looks for losses: what the change may take from a workload. With
//     none, there is no finding. Otherwise it compares the two counts: Stranded if
//     the most falls, and Unsure if the least may and no other nodes make up for
//     the losses. The losses give the causes, and reviewing the workload again with
//     more tolerations gives the fix.
//   - Drain finds the pods on the nodes that are emptied, and asks their budgets.
package impact
