package changes

import (
	"math/rand/v2"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// EditWorkloads makes the change one of workloads too: most get an edit, and some are
// new or deleted. Half the time it leaves the pools alone.
func (c *Change) EditWorkloads(seed uint64) {
	g := generator{rand.New(rand.NewPCG(seed, 2)), true}
	var edited []*unstructured.Unstructured
	for _, o := range c.Objects {
		switch kind := o.GetKind(); {
		case kind == "PersistentVolume" || kind == "PersistentVolumeClaim":
			edited = append(edited, o)
		case g.IntN(8) > 0:
			w := typed[appsv1.StatefulSet](o) // which has the fields of the other kinds
			for range g.IntN(3) {
				g.editWorkload(kind, w)
			}
			edited = append(edited, loose("apps/v1", kind, w)...)
		}
	}
	if c.Earlier, c.parsed = (&Change{Objects: edited}), nil; g.IntN(2) == 0 {
		c.Earlier.Objects, c.Objects = c.Objects, edited
	}
	if g.IntN(2) == 0 {
		c.After = slices.Clone(c.Before)
	}
}

func (g generator) editWorkload(kind string, w *appsv1.StatefulSet) {
	s := &w.Spec.Template.Spec
	other := g.podSpec(w.Spec.Template.Labels, true, []string{zone, corev1.LabelHostname, "disk"})
	for _, spec := range []*corev1.PodSpec{s, &other} {
		if spec.Affinity == nil {
			spec.Affinity = &corev1.Affinity{}
		}
	}
	switch limits := s.Containers[0].Resources.Limits; g.IntN(7) {
	case 0:
		s.NodeSelector = other.NodeSelector
	case 1:
		s.Affinity.NodeAffinity = other.Affinity.NodeAffinity
	case 2:
		s.Tolerations = other.Tolerations
	case 3:
		if kind == "Deployment" {
			s.TopologySpreadConstraints, s.Affinity.PodAntiAffinity = other.TopologySpreadConstraints, other.Affinity.PodAntiAffinity
		}
	case 4:
		if _, sized := limits[corev1.ResourceCPU]; sized {
			limits[corev1.ResourceCPU] = resource.MustParse(one(g, "100m", "500m", "1", "3"))
		}
	case 5:
		if w.Spec.Replicas != nil { // never more, since each replica of a StatefulSet needs its volume
			*w.Spec.Replicas = 1 + g.Int32N(*w.Spec.Replicas)
		}
	case 6:
		s.Containers[0].Image += "-2"
	}
}
