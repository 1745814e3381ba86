// Package impact says, before a change of node pools is applied, which workloads
// it breaks. It reads no file and calls no cluster.
//
// Describe the pools before and after as [Pool] values, or get them from real
// nodes with [PoolsOf]. Read the workloads with [Workloads], and pass all three
// to [Review]. Two promises hold for pools that are as described, amounts of
// CPU, memory and other resources aside:
//
//   - Never false: [Stranded] and [Dropped] are certain about the state after the
//     change. Where it is unknown whether the workload ran before, Review assumes
//     that it did.
//   - Never silent: a workload that the change breaks gets one of those two, or
//     [Unsure]. One that fits no pool at all gets [Unplaced].
//
// The state after the change is what the scheduler would do with new pods. A
// running pod may outlive a NoSchedule taint or a lost label, until it is next
// replaced.
package impact
