package impact

import (
	"time"

	"github.com/placement/placement"
)

// An Outcome says what a change does to a workload.
type Outcome string

// The outcomes, the worst first.
const (
	// Stranded means that the change certainly leaves a replica with nowhere to run.
	Stranded Outcome = "Stranded"

	// Dropped means that a DaemonSet certainly stops running on a pool that
	// remains, or misses a new pool that it selects and where it is expected: it ran on
	// every pool, or all of its own are deleted and only a taint keeps it off the
	// new one. A DaemonSet is never Stranded: it goes with a deleted pool.
	Dropped Outcome = "Dropped"

	// Crowded means that the workload and others are confined to nodes that no
	// longer offer what they request in all, or that fall further short of it. One
	// of their pods certainly stays Pending, but it may be another's.
	Crowded Outcome = "Crowded"

	// Blocked means that a pod of the workload is certainly on a pool that is
	// drained, and that its eviction is certainly refused, so the drain fails or
	// never ends. It comes in addition to any other outcome.
	Blocked Outcome = "Blocked"

	// Evicted means that a pool where the workload may run gains a NoExecute
	// taint that evicts it, if the change is applied in place. It comes in
	// addition to any other outcome.
	Evicted Outcome = "Evicted"

	// Unsure means that the workload may be affected, but the answer depends on
	// missing input or on a rule that is not modelled. The reasons say which.
	Unsure Outcome = "Unsure"

	// Unplaced means that the workload fits no pool before or after, so the
	// pools are probably described incompletely.
	Unplaced Outcome = "Unplaced"
)

var worstFirst = []Outcome{Stranded, Dropped, Crowded, Blocked, Evicted, Unsure, Unplaced}

// A Finding is one outcome for one workload.
type Finding struct {
	Outcome  Outcome
	Workload Workload

	// Pool is set for Dropped, Evicted and a DaemonSet's Unsure, which come once
	// for each pool. The other outcomes are about all pools together.
	Pool string

	// After is, for Evicted, the time from the taint to the eviction.
	After time.Duration

	// Reasons are the causes as sentences, such as "pool gpu gains the taint
	// gpu=a100:NoSchedule, which DaemonSet monitoring/exporter does not tolerate".
	// There is at least one. Their wording may change between releases.
	Reasons []string

	// Sentences are the Reasons as values. They do not name the workload, so findings
	// of like workloads share them: copy one before you change it.
	Sentences []Sentence

	// Causes are what the change does to the workload, and not all that keeps it
	// off a pool. Every outcome but Unplaced has at least one.
	Causes []Cause

	// Tolerations are the fix for a Stranded, Dropped or Evicted, or nil if the
	// taints that the change brings are not all that is in the way. Put them before
	// the workload's own. Each names one taint exactly, and none can be left out.
	Tolerations placement.Tolerations
}

// A Cause is one thing that a change does to one pool or, with [CauseUnknown], a
// fact that is missing. It is comparable, so that a report can group findings by it.
type Cause struct {
	Kind CauseKind `json:"kind" yaml:"kind"`

	// Pool is one that the change creates, alters or deletes. With CauseUnknown it
	// may be any pool, or empty if the missing fact is about the workload. With
	// CauseResource it may be one of which other workloads take more. With
	// CauseWorkload it is empty.
	Pool string `json:"pool" yaml:"pool"`

	// Detail is the taint's String, the key of a label or topology, the name of
	// a resource or claim, or empty.
	Detail string `json:"detail" yaml:"detail"`
}

// A CauseKind says what sort of thing a [Cause] is.
type CauseKind string

// The kinds of cause.
const (
	CauseTaint    CauseKind = "taint"    // the pool gains a taint
	CauseLabel    CauseKind = "label"    // it gains, loses or changes a label
	CauseResource CauseKind = "resource" // its nodes offer less of a resource, or none
	CauseVolume   CauseKind = "volume"   // its nodes can no longer reach a claim's volume
	CauseTopology CauseKind = "topology" // it leaves a domain, such as a zone, or adds one that a spread counts
	CauseNodes    CauseKind = "nodes"    // it is deleted, shrunk or replaced
	CauseWorkload CauseKind = "workload" // the workload is new or edited; Detail is the field, or empty
	CauseBudget   CauseKind = "budget"   // an eviction is refused; Detail is the budget's name, or the annotation
	CauseUnknown  CauseKind = "unknown"  // what an Unsure rests on
)
