package changes

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement"
)

const gpu = "example.com/gpu"

var (
	zones  = []string{"a", "b", "c"}
	keys   = []string{"role", "disk", zone, corev1.LabelOSStable, corev1.LabelArchStable}
	values = map[string][]string{
		"role": {"web", "batch"}, "disk": {"ssd", "hdd"}, zone: zones,
		corev1.LabelOSStable: {"linux", "linux", "linux", "windows"}, corev1.LabelArchStable: {"amd64", "amd64", "arm64"},
	}
	taints = placement.Taints{
		{Key: "team", Value: "ml", Effect: placement.NoSchedule}, {Key: "team", Value: "web", Effect: placement.NoSchedule},
		{Key: "spot", Effect: placement.NoSchedule}, {Key: "spot", Effect: placement.NoExecute},
		{Key: "team", Value: "ml", Effect: placement.PreferNoSchedule}, {Key: corev1.TaintNodeUnschedulable, Effect: placement.NoSchedule},
	}
	tolerations = []corev1.Toleration{
		{Key: "team", Operator: corev1.TolerationOpExists}, {Key: "spot", Operator: corev1.TolerationOpExists},
		{Key: "team", Value: "ml", Effect: corev1.TaintEffectNoSchedule}, {Key: "team", Value: "web"},
		{Key: "spot", Effect: corev1.TaintEffectNoSchedule},
	}
)

// Generate returns a change with its workloads, and nothing yet about what ran.
// An ordinary one is like those that were recorded: one edit, which a declared
// pool shows. A harsh one has more edits, also of sizes and resources, and more
// workloads that count their pods, over more topology keys.
func Generate(seed uint64, workloads int, harsh bool) *Change {
	g := generator{rand.New(rand.NewPCG(seed, 0)), harsh}
	c := &Change{}
	for i := range 2 + g.IntN(2) {
		c.Before = append(c.Before, g.pool(fmt.Sprint("p", i)))
	}
	c.After = g.edit(c.Before, "new")
	for i := 0; harsh && i < g.IntN(4); i++ {
		c.After = g.edit(c.After, fmt.Sprint("new", i))
	}
	for i := range workloads {
		c.Objects = append(c.Objects, g.workload(fmt.Sprint("w", i))...)
	}
	return c
}

type generator struct {
	*rand.Rand
	harsh bool
}

func one[T any](g generator, list ...T) T { return list[g.IntN(len(list))] }

// some returns up to most different entries of list.
func some[T any](g generator, least, most int, list []T) (out []T) {
	for _, i := range g.Perm(len(list))[:least+g.IntN(most-least+1)] {
		out = append(out, list[i])
	}
	return out
}

func (g generator) chance(percent, ifHarsh int) bool {
	if g.harsh {
		percent = ifHarsh
	}
	return g.IntN(100) < percent
}

func (g generator) labels(percent int, keys ...string) map[string]string {
	labels := map[string]string{}
	for _, key := range keys {
		if g.IntN(100) < percent {
			labels[key] = one(g, values[key]...)
		}
	}
	return labels
}

func (g generator) pool(name string) Pool {
	p := Pool{Name: name, Labels: g.labels(80, keys[:2]...), System: g.labels(100, keys[3:]...), Zones: some(g, 1, 3, zones), NodesPerZone: 1 + g.IntN(2)}
	if g.chance(35, 35) {
		p.Taints = some(g, 1, 1, taints)
	}
	if g.chance(35, 35) {
		p.Resources = []string{gpu}
	}
	return p
}

func (g generator) edit(pools []Pool, newName string) []Pool {
	pools, i := slices.Clone(pools), g.IntN(len(pools))
	p, edits := &pools[i], 7
	if g.harsh {
		edits = 10
	}
	switch g.IntN(edits) {
	case 0, 1:
		p.Taints = some(g, 1, 1, taints)
	case 2:
		p.Taints = nil
	case 3:
		p.Labels = g.labels(80, keys[:2]...)
	case 4:
		p.Zones = some(g, 1, 3, zones)
	case 5:
		if len(pools) > 1 {
			return slices.Delete(pools, i, i+1)
		}
	case 6:
		return append(pools, g.pool(newName))
	case 7, 8:
		p.NodesPerZone = 1 + g.IntN(3)
	case 9:
		p.Resources = some(g, 0, 1, []string{gpu})
	}
	return pools
}

func (g generator) nodeAffinity() (a placement.NodeAffinity) {
	for range 1 + g.IntN(2) {
		var t placement.Term
		for _, key := range some(g, 1, one(g, 1, 1, 2), keys) {
			r := placement.Requirement{Key: key, Operator: one[placement.Operator](g, "In", "In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist")}
			if r.Operator == placement.OpIn || r.Operator == placement.OpNotIn {
				r.Values = some(g, 1, 2, values[key])
			}
			t.MatchExpressions = append(t.MatchExpressions, r)
		}
		a.Required = append(a.Required, t)
	}
	return a
}

// podSpec returns a pod whose rules, if it may have any, are about its own kind.
func (g generator) podSpec(own map[string]string, rules bool, ruleKeys []string) corev1.PodSpec {
	s := corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "none"}}, Tolerations: some(g, 0, 2, tolerations)}
	s.NodeSelector = g.labels(one(g, 0, 25), keys...)
	var a placement.Affinity
	if g.chance(30, 30) {
		a.Node = g.nodeAffinity()
	}
	if g.chance(12, 12) {
		s.Containers[0].Resources.Limits = corev1.ResourceList{gpu: resource.MustParse("1")}
	}
	apartKeys := ruleKeys
	if rules && g.chance(30, 60) {
		c := corev1.TopologySpreadConstraint{
			MaxSkew: one[int32](g, 1, 1, 2), TopologyKey: one(g, ruleKeys...), LabelSelector: &metav1.LabelSelector{MatchLabels: own},
			WhenUnsatisfiable: one(g, corev1.DoNotSchedule, corev1.DoNotSchedule, corev1.DoNotSchedule, corev1.ScheduleAnyway),
		}
		honor, ignore, domains := corev1.NodeInclusionPolicyHonor, corev1.NodeInclusionPolicyIgnore, one[int32](g, 2, 3)
		c.NodeTaintsPolicy, c.NodeAffinityPolicy = one(g, nil, nil, &honor), one(g, nil, nil, nil, &ignore)
		if c.WhenUnsatisfiable == corev1.DoNotSchedule {
			c.MinDomains = one(g, nil, nil, nil, &domains)
		}
		c.MatchLabelKeys = some(g, 0, 1, []string{appsv1.DefaultDeploymentUniqueLabelKey})
		s.TopologySpreadConstraints, apartKeys = append(s.TopologySpreadConstraints, c), []string{c.TopologyKey, corev1.LabelHostname}
	}
	if rules && g.chance(25, 50) {
		a.PodAnti.Required = []placement.PodTerm{{TopologyKey: one(g, apartKeys...), LabelSelector: &placement.Selector{MatchLabels: own}}}
	}
	s.Affinity = a.ToCoreV1()
	return s
}

func (g generator) workload(name string) []*unstructured.Unstructured {
	own, meta := map[string]string{"app": name}, metav1.ObjectMeta{Name: name}
	selector, replicas := &metav1.LabelSelector{MatchLabels: own}, 1+g.Int32N(6)
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: maps.Clone(own)}}
	switch ruleKeys := []string{zone, zone, corev1.LabelHostname}; g.IntN(6) {
	case 0:
		template.Spec = g.podSpec(own, false, nil)
		return loose("apps/v1", "DaemonSet", &appsv1.DaemonSet{ObjectMeta: meta, Spec: appsv1.DaemonSetSpec{Selector: selector, Template: template}})
	case 1:
		template.Spec = g.podSpec(own, g.harsh, ruleKeys)
		// With more skew over hosts, chance would decide how many replicas run.
		if spreads := template.Spec.TopologySpreadConstraints; spreads != nil && spreads[0].TopologyKey == corev1.LabelHostname {
			spreads[0].MaxSkew = 1
		}
		return g.statefulSet(&appsv1.StatefulSet{ObjectMeta: meta, Spec: appsv1.StatefulSetSpec{Selector: selector, Template: template, Replicas: &replicas}})
	default:
		if g.harsh {
			ruleKeys = append(ruleKeys, "disk", corev1.LabelArchStable)
		}
		template.Spec = g.podSpec(own, true, ruleKeys)
		return loose("apps/v1", "Deployment", &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Selector: selector, Template: template, Replicas: &replicas}})
	}
}

// statefulSet gives each replica a volume in some zone.
func (g generator) statefulSet(set *appsv1.StatefulSet) (objects []*unstructured.Unstructured) {
	if !g.harsh {
		*set.Spec.Replicas = 1 + g.Int32N(2)
	}
	size, modes := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}, []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	claim := corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Name: "data"},
		Spec:       corev1.PersistentVolumeClaimSpec{AccessModes: modes, Resources: corev1.VolumeResourceRequirements{Requests: size}},
	}
	set.Spec.PodManagementPolicy, set.Spec.VolumeClaimTemplates = appsv1.ParallelPodManagement, []corev1.PersistentVolumeClaim{claim}
	for i := range *set.Spec.Replicas {
		claim.Name, claim.Spec.VolumeName = fmt.Sprintf("data-%s-%d", set.Name, i), fmt.Sprintf("pv-%s-%d", set.Name, i)
		claim.Annotations = map[string]string{"pv.kubernetes.io/bind-completed": "yes"}
		where := placement.Requirements{{Key: zone, Operator: placement.OpIn, Values: some(g, 1, 1, zones)}}.NodeAffinity().ToCoreV1()
		volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: claim.Spec.VolumeName}, Spec: corev1.PersistentVolumeSpec{
			AccessModes: modes, Capacity: size,
			PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: "/data"}},
			NodeAffinity:           &corev1.VolumeNodeAffinity{Required: where.RequiredDuringSchedulingIgnoredDuringExecution},
		}}
		objects = slices.Concat(objects, loose("v1", "PersistentVolume", volume), loose("v1", "PersistentVolumeClaim", &claim))
	}
	return append(objects, loose("apps/v1", "StatefulSet", set)...)
}

func loose(apiVersion, kind string, o runtime.Object) []*unstructured.Unstructured {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	if err != nil {
		panic(err)
	}
	content["apiVersion"], content["kind"] = apiVersion, kind
	return []*unstructured.Unstructured{{Object: content}}
}
