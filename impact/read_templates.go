package impact

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/placement/placement"
)

// A podTemplate is what a workload asks of the pools. Workloads that differ only
// in name share one, and so are reviewed once.
type podTemplate struct {
	Workload
	past
	signature string
	several   bool // it stands for more than one workload, with like Pods of one controller as one

	workloads   int   // how many it stands for, with one that is given twice counted once
	allReplicas int64 // of all of those
	rules       []rule
	pods        []*pod

	deletedReplicas int64 // before a change: those of its workloads that are gone after it

	// setEdit sets these.
	edit       *edit // nil if it is new, or asks the same as before
	leaderGone bool  // the given pods that it must be near are deleted

	// The nodes that a spread counts, if it honors node affinity and if it does not.
	selected, keyed []term

	// connect sets these.
	shared     []bool   // by rule: it counts the pods of another workload too
	repelledOn []string // the topology keys on which another's rule keeps it away
	connected  connectedGroup

	// setConstraints sets these.
	constraints []constraint
	caveats     []caveat
	follows     []string // the topology keys of its affinity to pods that were not given

	excused map[placement.Taint]bool // taints that a fix is tried for

	hasLoss  bool
	findings []Finding // without the workload, and with Sentences for Reasons
}

func (t *podTemplate) has(outcome Outcome) bool {
	return slices.ContainsFunc(t.findings, func(f Finding) bool { return f.Outcome == outcome })
}

func (t *podTemplate) requests(resource string) bool { return t.request(resource) > 0 }

// request returns what one pod asks for of a resource.
func (t *podTemplate) request(resource string) amount {
	for _, r := range t.spec.requests {
		if r.name == resource {
			return r.amount
		}
	}
	return 0
}

// wanted returns how many replicas should run.
func (t *podTemplate) wanted() int64 { return min(int64(t.Replicas), unlimited) }

// unexcused returns the taints that no fix under trial is for.
func (t *podTemplate) unexcused(taints placement.Taints) placement.Taints {
	if len(t.excused) == 0 {
		return taints
	}
	return those(taints, func(taint placement.Taint) bool { return !t.excused[taint] })
}

// A pod stands for those replicas of a template whose volumes ask the same of a
// node. Only a StatefulSet has more than one.
type pod struct {
	*podTemplate
	replicas int64
	mounts   []mount // those of its first replica
	was      *pod    // in an edited template: the pod with like volumes before, if any

	terms       []term   // its node selector and affinity, and the topology keys that it needs
	mountTerms  [][]term // by mount
	allTogether []term   // what one node must satisfy; set only if some volume asks anything
}

// readTemplates returns the distinct templates of one side, and the one of each workload.
// That is nil for a workload with no replicas. admit gives a workload as its pods will be.
func readTemplates(ws []Workload, selectedOn map[string]bool, admit func(i int) (Workload, past)) (templates, templateOf []*podTemplate, err error) {
	type likeness struct {
		signature, running string
		past
	}
	alike, templateOf := map[likeness]*podTemplate{}, make([]*podTemplate, len(ws))
	seen := make(map[workloadName]bool, len(ws))
	for i := range slices.Backward(ws) { // of a workload that is given twice, the last counts in sums
		w, was := admit(i)
		repeated := seen[w.name()] && w.Pod.Name != ""
		seen[w.name()], w.spec = true, cmp.Or(w.spec, &plainSpec)
		if w.Replicas <= 0 && w.kind() != "DaemonSet" {
			continue
		}
		key := likeness{w.signature(selectedOn), w.spec.running.text(), was}
		t := alike[key]
		if t == nil {
			t = &podTemplate{Workload: w, past: was, signature: key.signature}
			t.rules, alike[key], templates = rulesOf(&t.Workload), t, append(templates, t)
		}
		templateOf[i], t.several = t, t.several || t.name() != w.name() && w.spec.controller == ""
		if !repeated {
			t.workloads, t.allReplicas = t.workloads+1, min(t.allReplicas+min(int64(w.Replicas), unlimited), unlimited)
		}
	}
	siblings := map[string]int64{}
	for _, t := range those(templates, func(t *podTemplate) bool { return t.spec.controller != "" }) {
		siblings[t.signature] = min(siblings[t.signature]+t.allReplicas, unlimited)
	}
	for _, t := range templates {
		if t.Replicas = max(t.Replicas, int(siblings[t.signature])); t.isDaemon() {
			t.Replicas = 1
		}
		if err := t.setPods(); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", describe(t.Kind, t.Pod.Namespace, t.Pod.Name), err)
		}
	}
	connect(templates)
	for _, t := range templates {
		t.setConstraints()
	}
	return templates, templateOf, nil
}

func (t *podTemplate) setPods() error {
	selector := requirementsOf(&placement.Selector{MatchLabels: t.Pod.NodeSelector})
	if t.spec.nodeName != "" {
		selector = append(selector, someHostname(placement.OpIn))
	}
	keys := map[ruleKind]placement.Requirements{}
	for _, r := range t.rules {
		keys[r.kind] = append(keys[r.kind], exists(r.key))
	}
	selected, err := allOf(placement.NodeAffinity{Required: t.Pod.Affinity.Node.Required}, slices.Concat(selector, keys[spreadOver]).NodeAffinity())
	if err != nil {
		return err
	}
	if keys[spreadOver] != nil {
		t.selected, t.keyed = termsOf(selected, nil), termsOf(keys[spreadOver].NodeAffinity(), nil)
	}
	if selected, err = allOf(selected, keys[nearOn].NodeAffinity()); err != nil {
		return err
	}

	t.pods = t.spec.storage.pods(t.Replicas)
	for _, p := range t.pods {
		p.podTemplate = t
		if err := p.setTerms(selected); err != nil {
			return err
		}
	}
	return nil
}

func (p *pod) setTerms(selected placement.NodeAffinity) error {
	all, volumeKeys := []placement.NodeAffinity{selected}, map[string]bool{}
	for _, m := range p.mounts {
		for _, key := range m.keys() {
			volumeKeys[key] = true
		}
	}
	p.terms = termsOf(selected, volumeKeys)
	for _, m := range p.mounts {
		where, err := allOf(m.where...)
		if err != nil {
			return err
		}
		p.mountTerms = append(p.mountTerms, termsOf(where, volumeKeys))
		if where.Required != nil {
			all = append(all, where)
		}
	}
	if len(all) == 1 {
		return nil
	}
	together, err := allOf(all...)
	p.allTogether = termsOf(together, volumeKeys)
	return err
}
