package resolve

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/internal/order"
	"github.com/placement/placement/internal/wellknown"
)

// uncheckedImages counts the workloads that select no architecture or OS, and may now land on a new one.
func uncheckedImages(pools []*pool, outside []declared.Group, c Cluster, s Secrets) []string {
	return slices.Concat(imagesOn(corev1.LabelArchStable, "architecture", pools, outside, c, s), imagesOn(corev1.LabelOSStable, "OS", pools, outside, c, s))
}

func imagesOn(key, noun string, pools []*pool, outside []declared.Group, c Cluster, s Secrets) []string {
	before, after := slices.Clone(outside), []declared.Group{}
	for _, p := range pools {
		if before = append(before, p.before.groups()...); p.altered {
			after = append(after, p.after.groups()...)
		}
	}
	old, now := byValue(key, before), byValue(key, after)
	if c.Alone || len(old) == 0 || len(old) == 1 && len(now) == 1 && slices.Equal(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(now))) {
		return nil
	}
	counted, gained := map[[4]string]bool{}, []string{}
	for _, w := range c.Workloads {
		admits := func(g declared.Group) bool { return mayTake(g, w.Pod) }
		if selects(w.Pod, key) || !slices.ContainsFunc(before, admits) || slices.ContainsFunc(old[""], admits) {
			continue
		}
		for value, groups := range now {
			if value != "" && !slices.ContainsFunc(old[value], admits) && slices.ContainsFunc(groups, admits) {
				counted[[4]string{w.Kind, w.Pod.Namespace, w.Pod.Name, w.Origin.Part}], gained = true, append(gained, s.value(key, value))
			}
		}
	}
	n := len(counted)
	if n == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The images of %s that %s no %s, and can now land on %s.",
		words.Count(n, "workload"), words.Pick(n, "selects", "select"), noun, words.List(order.Set(gained)))}
}

// byValue files the groups by a label, and those whose value is unknown under an empty one.
func byValue(key string, groups []declared.Group) map[string][]declared.Group {
	found := map[string][]declared.Group{}
	for _, g := range groups {
		values := g.Values(key)
		if values == nil {
			values = []string{""}
		}
		for _, value := range values {
			found[value] = append(found[value], g)
		}
	}
	return found
}

func selects(pod placement.Pod, stable string) bool {
	isKey := func(key string) bool { return wellknown.Stable(key) == stable }
	return slices.ContainsFunc(slices.Collect(maps.Keys(pod.NodeSelector)), isKey) ||
		slices.ContainsFunc(pod.Affinity.Node.Required, func(t placement.Term) bool {
			return slices.ContainsFunc(t.MatchExpressions, func(r placement.Requirement) bool { return isKey(r.Key) })
		})
}

// mayTake tries a pod on the node of g that suits it best. It is only for a count:
// package impact says where a workload can run.
func mayTake(g declared.Group, pod placement.Pod) bool {
	labels := placement.Labels{}
	offer := func(key string, values ...string) {
		stable := wellknown.Stable(key)
		stated := g.Stated(stable)
		open := stated != nil || !g.Complete && wellknown.IsFilledIn(key) || slices.Contains(g.UnknownLabels, key) || slices.Contains(g.UnknownLabels, declared.AnyLabel)
		for _, value := range slices.Concat(values, g.Values(stable)) {
			if _, chosen := labels[key]; !chosen && open && stated.Matches(placement.Labels{stable: value}) {
				labels[key] = value
			}
		}
	}
	for key, value := range pod.NodeSelector {
		offer(key, value)
	}
	for _, term := range pod.Affinity.Node.Required {
		for _, r := range term.MatchExpressions {
			if r.Operator == placement.OpIn {
				offer(r.Key, r.Values...)
			} else {
				offer(r.Key)
			}
		}
	}
	return pod.Fits(placement.Node{Labels: labels, Taints: g.Taints})
}
