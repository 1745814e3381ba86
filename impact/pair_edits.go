package impact

import (
	"fmt"
	"maps"
	"slices"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/order"
)

// A past is what a template's workloads were before the change.
type past struct {
	old     *podTemplate // nil if they are new, or if both sides have the same templates
	isNew   bool
	wasIdle bool // they count as new because they had no replicas
}

// An edit is how a template differs from its old one, as far as scheduling goes.
type edit struct {
	fields []string // the names of those to blame for a loss

	selects       bool // it asks other things of a node's labels
	toleratesLess bool
	demands       bool // it has more replicas or other rules, so the same nodes may not do
	newCaveat     bool // something that is not modelled or not known is new
}

// The fields that are told from the others.
const (
	fieldReplicas    = "replicas"
	fieldTolerations = "tolerations"
	fieldResources   = "resources"
)

// before returns t as it was. It is t itself unless it is edited.
func (t *podTemplate) before() *podTemplate {
	if t.edit == nil {
		return t
	}
	return t.old
}

// before returns the pod that p was, or p itself if there is no edit.
func (e *edit) before(p *pod) *pod {
	switch {
	case e == nil:
		return p
	case p.was == nil:
		return p.old.pods[0]
	}
	return p.was
}

func (t *podTemplate) setEdit() {
	old := t.old
	if old == nil {
		return
	}
	t.leaderGone = slices.ContainsFunc(t.follows, func(key string) bool { return !slices.Contains(old.follows, key) })
	if old.signature == t.signature && old.Replicas == t.Replicas {
		return
	}
	t.leaderGone = false // a new caveat, if anything
	lost := those(old.Pod.Tolerations, func(was placement.Toleration) bool {
		return !slices.ContainsFunc(t.Pod.Tolerations, func(now placement.Toleration) bool { return was.Equal(now) || includes(now, was) })
	})
	e := &edit{toleratesLess: len(lost) > 0}
	var mild []string // they rarely take anything, so they are blamed last
	note := func(field string, differs, harsh bool) bool {
		if differs && harsh {
			e.fields = append(e.fields, field)
		} else if differs {
			mild = append(mild, field)
		}
		return differs
	}
	required := func(t *podTemplate) placement.NodeAffinity {
		return placement.NodeAffinity{Required: t.Pod.Affinity.Node.Required}
	}
	rules := func(field string, kinds ...ruleKind) bool { return note(field, t.hasStricterRules(kinds), true) }
	otherOS := note("os", old.operatingSystem() != t.operatingSystem(), true)
	selects := []bool{
		otherOS,
		note("nodeSelector", !maps.Equal(old.Pod.NodeSelector, t.Pod.NodeSelector), !otherOS),
		note("affinity", !required(old).Equal(required(t)), true),
		note("nodeName", old.spec.nodeName != t.spec.nodeName, true),
		note("volumes", !slices.Equal(volumesOf(old), volumesOf(t)), old.Replicas == t.Replicas),
		note("runtimeClassName", old.spec.runtimeClass != t.spec.runtimeClass || old.spec.classConflict != t.spec.classConflict, true),
	}
	demands := []bool{rules("affinity", apartOn, nearOn), rules("topologySpreadConstraints", spreadOver), rules("ports", portOn)}
	note("topologySpreadConstraints", len(old.spec.spreads) != len(t.spec.spreads), false)
	note(fieldTolerations, !old.Pod.Tolerations.Equal(t.Pod.Tolerations) || !old.spec.classTolerations.Equal(t.spec.classTolerations),
		slices.ContainsFunc(lost, func(was placement.Toleration) bool { return was.Key != computeClass })) // that one follows the selector
	note(fieldResources, !slices.Equal(old.spec.requests, t.spec.requests), slices.ContainsFunc(t.spec.requests, func(r request) bool { return r.amount > old.request(r.name) }))
	note(fieldReplicas, old.Replicas != t.Replicas, t.Replicas > old.Replicas)
	note("schedulerName", old.spec.scheduler != t.spec.scheduler, true)
	reopened := t.Unknown&old.Unknown != 0 && t.spec.placeholders != old.spec.placeholders
	note("", reopened || t.Unknown&^old.Unknown != 0 || old.kind() != t.kind(), true)
	e.newCaveat = reopened || slices.ContainsFunc(t.caveats, func(now caveat) bool {
		return !slices.ContainsFunc(old.caveats, func(was caveat) bool { return slices.Equal(was.text, now.text) })
	})
	note("labels", e.newCaveat && !maps.Equal(old.spec.labels, t.spec.labels), false)
	if e.fields == nil {
		e.fields = mild
	}
	if e.fields == nil {
		return
	}
	// A spread or a pod affinity also asks for its topology key.
	e.selects = slices.Contains(selects, true) || slices.Contains(demands, true) || len(old.rules) != len(t.rules)
	e.demands = slices.Contains(demands, true) || t.Replicas > old.Replicas
	e.fields, t.edit = order.Set(e.fields), e
	byVolumes := groupBy(old.pods, (*pod).volumes)
	for _, p := range t.pods {
		if alike := byVolumes[p.volumes()]; alike != nil {
			p.was = alike[0]
		} else if len(old.pods) == 1 && len(t.pods) == 1 {
			p.was = old.pods[0]
		}
	}
}

// hasStricterRules reports whether t has a rule of these kinds that it did not have.
// A rule about a workload's own pods stays the same if only their labels change.
func (t *podTemplate) hasStricterRules(kinds []ruleKind) bool {
	texts := func(t *podTemplate) (texts []string) {
		for _, r := range those(t.rules, func(r rule) bool { return slices.Contains(kinds, r.kind) }) {
			if r.pods.own {
				r.pods.requirements = nil
			}
			texts = append(texts, fmt.Sprint(r))
		}
		return texts
	}
	was := texts(t.old)
	return slices.ContainsFunc(texts(t), func(text string) bool { return !slices.Contains(was, text) })
}

// volumes is equal for pods whose known volumes ask the same of a node.
func (p *pod) volumes() (text string) {
	for _, m := range p.mounts {
		text += fmt.Sprint(m.volume == "", m.where)
	}
	return text
}

func volumesOf(t *podTemplate) (texts []string) {
	for _, p := range t.pods {
		texts = append(texts, p.volumes())
	}
	return order.Set(texts)
}

// keepsTerms reports whether each alternative of the node affinity that old may have
// matched on from has one in p that asks no more of what is unknown on to.
func keepsTerms(old *pod, from *nodeGroup, p *pod, to *nodeGroup) bool {
	isKept := func(was term) bool {
		return slices.ContainsFunc(p.allTerms(), func(now term) bool {
			return !slices.ContainsFunc(now.clauses, func(c *clause) bool {
				s := matchTerm(term{[]*clause{c}}, to)
				implies := func(asked *clause) bool { return asked.key == c.key && asked.values.Within(c.values) }
				return !s.certain() && !(s.possible() && slices.ContainsFunc(was.clauses, implies))
			})
		})
	}
	return !slices.ContainsFunc(old.allTerms(), func(was term) bool { return matchTerm(was, from).possible() && !isKept(was) })
}

// allTerms returns what one node must satisfy, for the pod and its volumes.
func (p *pod) allTerms() []term {
	if p.allTogether != nil {
		return p.allTogether
	}
	return p.terms
}
