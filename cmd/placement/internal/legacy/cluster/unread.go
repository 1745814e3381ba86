package cluster

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
)

var (
	// The fields by which the spec of a custom resource shows that it holds pods,
	// and the common kinds that may have none of them.
	podFields = regexp.MustCompile(`"(containers|podTemplate|template|nodeSelector|tolerations|affinity|replicas|instances|image)"\s*:`)
	podKinds  = regexp.MustCompile(`^(Kafka(Connect|NodePool)?|Prometheus|Alertmanager|Elasticsearch|Kibana|Redis|postgresql|Rollout|` +
		`.*Cluster|.*Job|.*Workflow|HelmRelease|HelmChart|Application|SparkApplication|VirtualMachine|InferenceService)$`)
	// Kinds that name those fields, and create no pod.
	podlessKinds = regexp.MustCompile(`(Policy|Secret|Template|Constraint|Monitor|Rule|NodeClass|Autoscaler|^Kustomization)$`)

	poolKinds = regexp.MustCompile(`(Node[Pp]ool|Node[Gg]roup|AgentPool|Machine(Deployment|Pool|Set)|^InstanceGroup|^Provisioner|^ComputeClass|^ClusterConfig)$`)
)

// WorkloadKinds are the kinds that package impact reads as workloads.
var WorkloadKinds = []string{"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob", "Pod"}

// unreadKinds says which objects hold pods or look like pools, and are not read.
func (r *Reader) unreadKinds() (notChecked []string, holdPods bool) {
	owners := map[id]bool{}
	for _, o := range r.objects {
		if !slices.Contains(WorkloadKinds, o.Kind) {
			continue
		}
		for _, owner := range o.Metadata.OwnerReferences {
			owners[id{"", owner.Kind, Namespace(o.Metadata.Namespace), owner.Name}] = true
		}
	}
	holders, pools := map[string]int{}, map[string]int{}
	for _, o := range r.objects {
		custom := o.isCustom()
		switch {
		case o.isNodePool():
		case owners[id{"", o.Kind, Namespace(o.Metadata.Namespace), o.Metadata.Name}]: // its pods are given too
		case custom && poolKinds.MatchString(o.Kind) && !podKinds.MatchString(o.Kind):
			pools[o.Kind]++
		case !custom && !slices.Contains(WorkloadKinds, o.Kind) && o.Kind != "ReplicationController" && bytes.Contains(o.Spec, []byte(`"containers"`)):
			notChecked = append(notChecked, fmt.Sprintf("%s %s in %s, which holds pods but is no kind of workload. Is the kind misspelled?", o.Kind, o.Metadata.Name, o.source))
		case o.Kind == "ReplicationController",
			custom && !podlessKinds.MatchString(o.Kind) && (podKinds.MatchString(o.Kind) || podFields.Match(o.Spec)):
			holders[o.Kind]++
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(holders)) {
		n, creator := holders[kind], "an operator creates"
		if kind == "ReplicationController" {
			creator = "are not read from the template"
		}
		notChecked = append(notChecked, fmt.Sprintf("%d %s, whose pods %s. Give %s pods, or --live.", n, kind, creator, words.Pick(n, "its", "their")))
	}
	for _, kind := range slices.Sorted(maps.Keys(pools)) {
		n := pools[kind]
		notChecked = append(notChecked, fmt.Sprintf("%d %s, which may make nodes and %s not read here. Give %s Nodes, or --live.",
			n, kind, words.Pick(n, "is", "are"), words.Pick(n, "its", "their")))
	}
	return notChecked, len(holders) > 0
}

// idleWorkloads names the workloads that have no replicas now, and may have some
// later. A Job or Pod that has finished will not.
func idleWorkloads(workloads []impact.Workload) []string {
	var idle []string
	for _, w := range workloads {
		if w.Replicas == 0 && w.Kind != "Job" && w.Kind != "Pod" {
			idle = append(idle, Describe(w))
		}
	}
	if idle == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s with no replicas: %s.", words.Count(len(idle), "workload"), words.Some(idle))}
}

// Describe names a workload as package impact does, as in "Deployment shop/web".
func Describe(w impact.Workload) string {
	return w.Kind + " " + strings.TrimPrefix(w.Pod.Namespace+"/"+w.Pod.Name, "/")
}

func (r *Reader) skippedFiles() []string {
	if r.skipped == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s with no Kubernetes object, skipped: %s.", words.Count(len(r.skipped), "file"), words.Some(r.skipped))}
}
