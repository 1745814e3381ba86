package placement

import "slices"

// A Node is what placement looks at in a node, or in a pool's template. A
// template usually has no name, and then a term's fields see the name "".
type Node struct {
	Name   string            `json:"name,omitempty" yaml:"name,omitempty"`
	Labels map[string]string `json:"labels,omitempty" yaml:"labels,omitempty"`
	Taints Taints            `json:"taints,omitempty" yaml:"taints,omitempty"`
}

// A Pod is what placement looks at in a pod. The zero value fits every node
// that has no NoSchedule or NoExecute taint.
type Pod struct {
	Namespace    string            `json:"namespace,omitempty" yaml:"namespace,omitempty"`
	Name         string            `json:"name,omitempty" yaml:"name,omitempty"`
	NodeSelector map[string]string `json:"nodeSelector,omitempty" yaml:"nodeSelector,omitempty"`
	Affinity     Affinity          `json:"affinity" yaml:"affinity,omitempty"`
	Tolerations  Tolerations       `json:"tolerations,omitempty" yaml:"tolerations,omitempty"`
}

// Fits reports whether the pod passes the scheduler's taint, node selector and
// node affinity filters on the node. It does not allocate.
//
// It does not look at resources, ports, volumes, topology spread or other
// pods, and so not at pod affinity: a pod that fits may still stay Pending.
// For the reasons why a pod does not fit, use [Pod.Explain].
func (p Pod) Fits(n Node) bool {
	for i := range n.Taints {
		if p.Tolerations.blockedBy(&n.Taints[i]) {
			return false
		}
	}
	for key, want := range p.NodeSelector {
		if value, present := n.Labels[key]; !present || value != want {
			return false
		}
	}
	return p.Affinity.Node.Matches(n)
}

// Stranded returns copies of the pods that fit some node before a change and
// no node after it, in their order. Compare nodes with nodes, or templates with
// templates: a pod that names its node fits no template. A pod that still fits
// may yet be evicted; see [Tolerations.EvictAfter].
func Stranded(pods []Pod, before, after []Node) []Pod {
	var out []Pod
	for _, p := range pods {
		if slices.ContainsFunc(before, p.Fits) && !slices.ContainsFunc(after, p.Fits) {
			out = append(out, p.clone())
		}
	}
	return out
}
