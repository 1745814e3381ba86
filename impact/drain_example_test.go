package impact_test

import (
	"fmt"
	"log"

	appsv1 "k8s.io/api/apps/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/placement/placement/impact"
)

// An upgrade replaces a pool's nodes, and a budget may keep a pod from leaving them.
func ExampleDrain() {
	meta, app := metav1.ObjectMeta{Namespace: "shop", Name: "forms"}, map[string]string{"app": "forms"}
	replicas, least := int32(3), intstr.FromString("70%")
	forms := &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Replicas: &replicas}}
	forms.Spec.Template.Labels = app
	ws, err := impact.Workloads(forms, &policyv1.PodDisruptionBudget{ObjectMeta: meta, Spec: policyv1.PodDisruptionBudgetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: app}, MinAvailable: &least,
	}})
	if err != nil {
		log.Fatal(err)
	}

	before := []impact.Pool{{Name: "apps"}}
	after := []impact.Pool{{Name: "apps", Replaced: true, Drain: &impact.Drain{By: "EKS", Seconds: 900}}}
	findings, err := impact.Review(ws, before, after)
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println(f.Outcome, f.Pool)
		for _, reason := range f.Reasons {
			fmt.Println("-", reason)
		}
	}
	// Output:
	// Blocked apps
	// - pool apps is replaced, and Deployment shop/forms runs there
	// - PodDisruptionBudget forms allows no disruption: minAvailable 70% of 3 replicas is 3
	// - EKS gives up after 15 minutes, and the change fails
	// - to let the drain finish, set minAvailable to 66%, or add 1 replica
}
