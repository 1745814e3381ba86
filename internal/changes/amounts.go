package changes

import (
	"maps"
	"math/rand/v2"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/placement/placement/impact"
)

// ApplySizes gives each pool that has a Size that much of each Deployment's own resource.
func (c *Change) ApplySizes() {
	for _, pools := range [][]Pool{c.Before, c.After} {
		for i, p := range pools {
			pools[i].Offers = corev1.ResourceList{}
			for _, s := range c.subjects() {
				pools[i].Offers[corev1.ResourceName("example.com/"+s.Name)] = *resource.NewQuantity(p.Size, resource.DecimalSI)
			}
		}
	}
}

// GenerateSized is a harsh Generate, with CPU, memory and GPUs for the workloads to
// compete for. The change also resizes the nodes of about half the pools.
func GenerateSized(seed uint64, workloads int) *Change {
	c, g := Generate(seed, workloads, true), generator{rand.New(rand.NewPCG(seed, 1)), true}
	machine := func() corev1.ResourceList {
		return corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse(one(g, "1930m", "3920m", "7910m")), corev1.ResourceMemory: resource.MustParse(one(g, "7Gi", "15Gi", "30Gi")),
			gpu: resource.MustParse(one(g, "1", "2", "4")),
		}
	}
	machines := map[string]corev1.ResourceList{}
	for _, pools := range [][]Pool{c.Before, c.After} {
		for i, p := range pools {
			if machines[p.Name] == nil || g.chance(50, 50) {
				machines[p.Name] = machine()
			}
			if pools[i].Offers = maps.Clone(machines[p.Name]); p.Resources == nil {
				delete(pools[i].Offers, gpu)
			}
		}
	}
	for _, o := range c.Objects {
		path := []string{"spec", "template", "spec", "containers"}
		containers, found, _ := unstructured.NestedSlice(o.Object, path...)
		if !found {
			continue
		}
		limits := map[string]any{"cpu": one(g, "250m", "500m", "1", "2"), "memory": one(g, "512Mi", "1Gi", "4Gi", "8Gi")}
		if _, wants, _ := unstructured.NestedString(containers[0].(map[string]any), "resources", "limits", gpu); wants {
			limits[gpu] = one(g, "1", "1", "2")
		}
		if o.GetKind() == "DaemonSet" {
			limits["cpu"], limits["memory"] = "50m", "64Mi"
		}
		containers[0].(map[string]any)["resources"] = map[string]any{"limits": limits}
		if err := unstructured.SetNestedSlice(o.Object, containers, path...); err != nil {
			panic(err)
		}
	}
	return c
}

// JudgeTogether returns the findings that are false, given what ran after the
// change with all the workloads competing, and counts the Stranded and the Crowded.
func (c *Change) JudgeTogether(findings []impact.Finding, counts map[impact.Outcome]int) (faults []string) {
	short := func(f impact.Finding) bool { return c.RanAfter[f.Workload.Pod.Name].Count() < f.Workload.Replicas }
	var crowded []impact.Finding
	for _, f := range findings {
		counts[f.Outcome]++
		if f.Outcome == impact.Stranded && !short(f) {
			faults = append(faults, f.Reasons...)
		} else if f.Outcome == impact.Crowded && f.Workload.Kind != "DaemonSet" { // what ran does not show a DaemonSet's nodes
			crowded = append(crowded, f)
		}
	}
	if crowded != nil && !slices.ContainsFunc(crowded, short) {
		faults = append(faults, crowded[0].Reasons...)
	}
	return faults
}
