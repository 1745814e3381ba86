package impact_test

import (
	"fmt"
	"log"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement"
	"github.com/placement/placement/impact"
)

func ExampleReview() {
	exporter := &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Namespace: "monitoring", Name: "exporter"}}
	exporter.Spec.Template.Spec.Tolerations = []corev1.Toleration{{Key: "gpu", Value: "true"}}

	old := placement.Taints{{Key: "gpu", Value: "true", Effect: placement.NoSchedule}}
	renamed := placement.Taints{{Key: "gpu", Value: "a100", Effect: placement.NoSchedule}}
	before := []impact.Pool{{Name: "general"}, {Name: "gpu", Taints: old}}
	after := []impact.Pool{{Name: "general"}, {Name: "gpu", Taints: renamed}}

	workloads, err := impact.Workloads(exporter)
	if err != nil {
		log.Fatal(err)
	}
	findings, err := impact.Review(workloads, before, after)
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println(f.Outcome, f.Reasons)
		fmt.Println("causes:", f.Causes, "fix:", f.Tolerations)
	}
	// Output:
	// Dropped [pool gpu gains the taint gpu=a100:NoSchedule, which DaemonSet monitoring/exporter does not tolerate]
	// causes: [{taint gpu gpu=a100:NoSchedule}] fix: gpu=a100:NoSchedule
}

func ExampleReview_crowded() {
	var objects []runtime.Object
	for _, name := range []string{"api", "web"} {
		replicas, cpu := int32(4), corev1.ResourceList{"cpu": resource.MustParse("1")}
		d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: appsv1.DeploymentSpec{Replicas: &replicas}}
		d.Spec.Template.Spec.Containers = []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: cpu}}}
		objects = append(objects, d)
	}
	workloads, _ := impact.Workloads(objects...)

	node := corev1.ResourceList{"cpu": resource.MustParse("4")}
	before := []impact.Pool{{Name: "general", MaxNodes: 2, Allocatable: node}}
	after := []impact.Pool{{Name: "general", MaxNodes: 1, Allocatable: node}}
	findings, _ := impact.Review(workloads, before, after)
	for _, f := range findings {
		fmt.Println(f.Outcome, f.Reasons[0])
	}
	// Output:
	// Crowded pool general shrinks from 2 to 1 node, which leaves less room for Deployment api
	// Crowded pool general shrinks from 2 to 1 node, which leaves less room for Deployment web
}

func ExamplePoolsOf() {
	var nodes []corev1.Node
	for i, zone := range []string{"a", "a", "b"} {
		labels := map[string]string{"pool": "general", "zone": zone, corev1.LabelHostname: fmt.Sprint("node-", i)}
		nodes = append(nodes, corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: labels}})
	}
	for _, p := range impact.PoolsOf(nodes, "pool") {
		fmt.Println(p.Name, p.Labels, p.MaxNodes)
	}
	// Output:
	// general pool=general,zone=a 2
	// general pool=general,zone=b 1
}

func ExampleCompare() {
	selecting := func(tier string) []impact.Workload {
		pod := placement.Pod{Name: "web", NodeSelector: map[string]string{"tier": tier}}
		return []impact.Workload{{Kind: "Deployment", Pod: pod, Replicas: 2}}
	}
	pools := []impact.Pool{{Name: "general", Labels: placement.Labels{"tier": "web"}}}
	findings, _ := impact.Compare(impact.Cluster{Pools: pools, Workloads: selecting("web")}, impact.Cluster{Pools: pools, Workloads: selecting("wbe")})
	for _, f := range findings {
		fmt.Println(f.Outcome, f.Causes[0].Detail)
		fmt.Println(f.Reasons[0])
	}
	// Output:
	// Stranded nodeSelector
	// Deployment web changes its nodeSelector, and no pool has what it needs: tier in (wbe)
}
