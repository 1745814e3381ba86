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

// uncheckedImages counts the workloads that select no architecture, and may now land on a new one.
func uncheckedImages(pools []*pool, outside []declared.Group, c Cluster, s Secrets) []string {
	before, after := slices.Clone(outside), []declared.Group{}
	for _, p := range pools {
		if before = append(before, p.before.groups()...); p.altered {
			after = append(after, p.after.groups()...)
		}
	}
	old, now := byArchitecture(before), byArchitecture(after)
	if c.Alone || len(old) == 0 || len(old) == 1 && len(now) == 1 && slices.Equal(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(now))) {
		return nil
	}
	counted, gained := map[[4]string]bool{}, []string{}
	for _, w := range c.Workloads {
		admits := func(g declared.Group) bool { return mayTake(g, w.Pod) }
		if selectsArchitecture(w.Pod) || !slices.ContainsFunc(before, admits) || slices.ContainsFunc(old[""], admits) {
			continue
		}
		for arch, groups := range now {
			if arch != "" && !slices.ContainsFunc(old[arch], admits) && slices.ContainsFunc(groups, admits) {
				counted[[4]string{w.Kind, w.Pod.Namespace, w.Pod.Name, w.Origin.Part}], gained = true, append(gained, s.value(corev1.LabelArchStable, arch))
			}
		}
	}
	n := len(counted)
	if n == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The images of %s that %s no architecture, and can now land on %s.",
		words.Count(n, "workload"), words.Pick(n, "selects", "select"), words.List(order.Set(gained)))}
}

// byArchitecture files the groups whose architecture is unknown under an empty one.
func byArchitecture(groups []declared.Group) map[string][]declared.Group {
	found := map[string][]declared.Group{}
	for _, g := range groups {
		values := g.Values(corev1.LabelArchStable)
		if values == nil {
			values = []string{""}
		}
		for _, arch := range values {
			found[arch] = append(found[arch], g)
		}
	}
	return found
}

func selectsArchitecture(pod placement.Pod) bool {
	isArch := func(key string) bool { return wellknown.Stable(key) == corev1.LabelArchStable }
	return slices.ContainsFunc(slices.Collect(maps.Keys(pod.NodeSelector)), isArch) ||
		slices.ContainsFunc(pod.Affinity.Node.Required, func(t placement.Term) bool {
			return slices.ContainsFunc(t.MatchExpressions, func(r placement.Requirement) bool { return isArch(r.Key) })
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
