package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/internal/syntax"
)

// Stranded returns copies of the pods that fit some node before a change and
// no node after it, in their order. Compare nodes with nodes, or templates with
// templates: a pod that names its node fits no template. A pod that still fits
// may yet be evicted; see [Tolerations.EvictAfter].
//
// It is exact about [Pod.Fits] on real nodes. For pools as a configuration
// declares them, and for DaemonSets, spread and volumes, use package
// [github.com/placement/placement/impact].
func Stranded(pods []Pod, before, after []Node) []Pod {
	// Replicas repeat a pod and a pool repeats a node, so each kind is asked once.
	kinds, kindOf := podKinds(pods)
	keys := map[string]bool{}
	for _, p := range kinds {
		if !p.namesNodes() {
			p.eachLabelKey(func(key string) { keys[key] = true })
		}
	}
	kindsBefore, kindsAfter := nodeKinds(before, keys), nodeKinds(after, keys)
	stranded := mapSlice(kinds, func(p *Pod) bool {
		if p.namesNodes() {
			return p.losesAll(before, after)
		}
		return p.losesAll(kindsBefore, kindsAfter)
	})

	var out []Pod
	for i, p := range pods {
		if stranded[kindOf[i]] {
			out = append(out, *p.DeepCopy())
		}
	}
	return out
}

func (p *Pod) losesAll(before, after []Node) bool {
	return !slices.ContainsFunc(after, p.Fits) && slices.ContainsFunc(before, p.Fits)
}

// podKinds returns one of each kind of pod that Fits can tell apart, and the
// position there of each pod's kind.
func podKinds(pods []Pod) (kinds []*Pod, kindOf []int) {
	kindOf, positions, text := make([]int, len(pods)), map[string]int{}, newBuffer()
	for i := range pods {
		p := &pods[i]
		text = append(appendLabels(text[:0], p.NodeSelector, syntax.AppendField), ';')
		text = p.Affinity.Node.appendRequired(p.Tolerations.appendText(text, asWritten), asWritten)
		kind, found := positions[string(text)]
		if !found {
			kind, kinds = len(kinds), append(kinds, p)
			positions[string(text)] = kind
		}
		kindOf[i] = kind
	}
	return kinds, kindOf
}

// nodeKinds returns one of each kind of node, by its taints and the labels
// with the given keys.
func nodeKinds(nodes []Node, keys map[string]bool) (kinds []Node) {
	seen, labels := map[string]bool{}, Labels{}
	for _, n := range nodes {
		clear(labels)
		for key, value := range n.Labels {
			if keys[key] {
				labels[key] = value
			}
		}
		if text := labels.String() + ";" + n.Taints.String(); !seen[text] {
			seen[text], kinds = true, append(kinds, n)
		}
	}
	return kinds
}

// namesNodes reports whether p can tell the nodes of one pool apart.
func (p *Pod) namesNodes() (names bool) {
	p.eachLabelKey(func(key string) { names = names || key == corev1.LabelHostname })
	return names || slices.ContainsFunc(p.Affinity.Node.Required, func(t Term) bool { return len(t.MatchFields) > 0 })
}

// eachLabelKey visits the key of each label that Fits reads.
func (p *Pod) eachLabelKey(visit func(string)) {
	for key := range p.NodeSelector {
		visit(key)
	}
	for _, t := range p.Affinity.Node.Required {
		for _, r := range t.MatchExpressions {
			visit(r.Key)
		}
	}
}
