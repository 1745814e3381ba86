package impact

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/syntax"
)

// A Workload is a set of like pods. One from [Workloads] also knows their labels,
// requests, volumes, host ports and topology spread; those are not exported, and
// so do not survive encoding.
type Workload struct {
	// Kind is the object's, such as "Deployment".
	Kind string

	// Pod has the object's name and namespace, and the tolerations that default
	// admission and the DaemonSet controller would add.
	Pod placement.Pod

	// Replicas is how many pods should run at once. With 0 there is nothing to
	// break, and so no finding. It is 1 for a DaemonSet, where Review ignores it.
	Replicas int

	// Origin and Unknown are those of its [Object], if it was given as one.
	Origin  Origin
	Unknown Unknown

	spec *spec // nil unless it comes from Workloads
}

// A spec is the rest of what decides where a pod runs. Nothing changes it once
// it is read, so copies of a Workload may share it.
type spec struct {
	labels    placement.Labels
	requests  []request
	spreads   []rule
	ports     []string
	storage   storage
	nodeName  string // set by the author, which bypasses the scheduler
	scheduler string // if it is not the default

	runtimeClass     string                // if it was not given, and has yet to add to the pod
	classConflict    string                // a key on which its RuntimeClass contradicts its node selector
	classTolerations placement.Tolerations // what admission adds to a DaemonSet's pods, but not to its template

	actsAs       string // the kind of the object that was read, which Kind need not be
	placeholders string // those of its Object

	controller string // of a Pod, whose like siblings count with it
	daemonPod  bool   // a live pod of a DaemonSet that was not given
	passing    bool   // a Job's pod, or one that is being deleted

	running running // what its Pods and budgets show
}

// plainSpec is for a Workload that does not come from Workloads.
var plainSpec = spec{requests: []request{onePod}}

// kind returns the kind whose controller makes the pods.
func (w *Workload) kind() string {
	if w.spec == nil || w.spec.actsAs == "" {
		return w.Kind
	}
	return w.spec.actsAs
}

func (w *Workload) isDaemon() bool { return w.kind() == "DaemonSet" || w.spec.daemonPod }

// operatingSystem returns spec.os.name.
func (w *Workload) operatingSystem() string { return cmp.Or(w.spec, &plainSpec).running.os }

// signature is equal for workloads that differ only in name and origin, in pod labels
// whose keys are not selected on, and in what their running Pods show.
func (w *Workload) signature(selectedOn map[string]bool) string {
	s := w.spec
	var labels []string
	for key, value := range s.labels {
		if selectedOn[key] {
			labels = append(labels, syntax.Field(key)+"="+syntax.Field(value))
		}
	}
	slices.Sort(labels)
	text := []byte(strings.Join([]string{
		w.Kind, w.Pod.Namespace, placement.Labels(w.Pod.NodeSelector).String(), w.Pod.Affinity.String(), w.Pod.Tolerations.String(),
		strings.Join(labels, ","), s.nodeName, s.scheduler, s.runtimeClass, s.classConflict, s.classTolerations.String(), s.controller,
		strconv.Itoa(w.Replicas), strconv.FormatBool(s.daemonPod), strconv.FormatBool(s.passing),
		strings.Join(s.ports, ","), spreadsText(s.spreads), s.storage.text(), s.actsAs, strconv.Itoa(int(w.Unknown)), s.placeholders,
	}, "\x00"))
	for _, r := range s.requests {
		text = strconv.AppendInt(append(syntax.AppendField(append(text, 0), r.name), '='), int64(r.amount), 10)
		text = strconv.AppendBool(text, r.served)
	}
	return string(text)
}
