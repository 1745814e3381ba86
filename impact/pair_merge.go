package impact

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement/internal/wellknown"
)

// A reading holds the labels and resources that some workload looks at.
type reading struct{ labels, resources map[string]bool }

func readingOf(ws roster) reading {
	r := reading{map[string]bool{}, map[string]bool{}}
	for _, t := range slices.Concat(ws.before, ws.after) {
		for _, rule := range t.rules {
			r.labels[wellknown.Stable(rule.key)] = true
		}
		for _, request := range t.spec.requests {
			r.resources[request.name] = true
		}
		for _, p := range t.pods {
			r.labels[zone] = r.labels[zone] || p.hasUnknownVolume()
			for _, term := range slices.Concat(p.terms, p.allTogether, slices.Concat(p.mountTerms...)) {
				for _, c := range term.clauses {
					r.labels[c.key] = true
				}
			}
		}
	}
	return r
}

// merge joins the groups of real nodes that no workload can tell apart, and that
// change in the same way. Without it, a label with a value for each node would make
// every node a group. It comes after pairing, which does need every label.
func (p *poolChange) merge(r reading) {
	sharing := map[string]int{}
	for _, g := range slices.Concat(p.before, p.after) {
		sharing[g.allLabels]++
	}
	// describe is empty for a group that must stay as it is.
	describe := func(g *nodeGroup) string {
		own := 1
		if g.counterpart != nil && g.counterpart.allLabels == g.allLabels {
			own = 2
		}
		if !g.Complete || g.MaxNodes == 0 || g.Requirements != nil || g.menu != nil || g.UnknownLabels != nil || g.UnknownTaints || sharing[g.allLabels] > own {
			return ""
		}
		seen := g.Pool
		seen.MaxNodes, seen.Labels, seen.Allocatable = 0, maps.Clone(g.Labels), maps.Clone(g.Allocatable)
		maps.DeleteFunc(seen.Labels, func(key, _ string) bool { return !r.labels[wellknown.Stable(key)] })
		maps.DeleteFunc(seen.Allocatable, func(name corev1.ResourceName, _ resource.Quantity) bool { return !r.resources[string(name)] })
		return fmt.Sprint(seen.identity(), len(g.size.most) > 0, g.difference)
	}

	first, merged := map[[2]string]*nodeGroup{}, map[*nodeGroup]bool{}
	join := func(g *nodeGroup, kind [2]string) {
		if first[kind] == nil {
			first[kind] = g
			return
		}
		for _, pair := range [][2]*nodeGroup{{first[kind], g}, {first[kind].counterpart, g.counterpart}} {
			if into, gone := pair[0], pair[1]; gone != nil {
				into.MaxNodes, merged[gone] = int(min(into.nodes()+gone.nodes(), unlimited)), true
				into.Nodes = append(into.Nodes, gone.Nodes...)
			}
		}
	}
	for _, g := range p.before {
		if was := describe(g); was != "" && g.counterpart == nil {
			join(g, [2]string{was, ""})
		} else if was != "" {
			if now := describe(g.counterpart); now != "" {
				join(g, [2]string{was, now})
			}
		}
	}
	for _, g := range those(p.after, func(g *nodeGroup) bool { return g.counterpart == nil }) {
		if now := describe(g); now != "" {
			join(g, [2]string{"", now})
		}
	}
	stays := func(g *nodeGroup) bool { return !merged[g] }
	p.before, p.after = those(p.before, stays), those(p.after, stays)
}
