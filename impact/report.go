package impact

import (
	"cmp"
	"slices"
)

// findingsOf returns what the change does to the workloads of one template.
func findingsOf(t *podTemplate, c *change) []Finding {
	switch {
	case t.isNew && t.isDaemon():
		return newDaemonFindings(t, c)
	case t.isNew:
		return replicaFindings(t, c)
	case t.before().mayRunOn(c.before.groups...):
		if t.isDaemon() {
			return append(daemonFindings(t, c, c.pools), evictions(t, c)...)
		}
		return append(replicaFindings(t, c), evictions(t, c)...)
	case t.mayRunOn(c.after.groups...):
		return nil
	}
	return []Finding{unplaced(t, c)}
}

// report gives each workload its own copy of its findings, in order.
func report(all []reviewed) (findings []Finding) {
	signature := func(w reviewed) string {
		if w.t == nil {
			return ""
		}
		return w.t.signature
	}
	slices.SortStableFunc(all, func(v, w reviewed) int {
		a, b := v.now, w.now
		if by := cmp.Or(cmp.Compare(a.Pod.Namespace, b.Pod.Namespace), cmp.Compare(a.Pod.Name, b.Pod.Name)); by != 0 {
			return by
		}
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Origin.Part, b.Origin.Part), cmp.Compare(signature(v), signature(w)), cmp.Compare(a.Origin.File, b.Origin.File))
	})
	total := 0
	for i, w := range all {
		all[i].findings = withinKnowledge(w.findings, w.now.Unknown)
		total += len(all[i].findings)
	}
	findings = slices.Grow(findings, total)
	for _, outcome := range worstFirst {
		for _, w := range all {
			findings = appendFindings(findings, w.now, w.findings, outcome)
		}
	}
	return findings
}

// appendFindings appends those of nameless that have the outcome, about one copy of w.
func appendFindings(findings []Finding, w *Workload, nameless []Finding, outcome Outcome) []Finding {
	var name string
	var copied Workload
	for i := range nameless {
		if nameless[i].Outcome != outcome {
			continue
		}
		if name == "" {
			name, copied = describe(w.Kind, w.Pod.Namespace, w.Pod.Name), *w
			w.Pod.DeepCopyInto(&copied.Pod)
		}
		f := nameless[i]
		f.Workload, f.Reasons, f.Causes, f.Tolerations = copied, make([]string, len(f.Sentences)), slices.Clone(f.Causes), slices.Clone(f.Tolerations)
		for j, s := range f.Sentences {
			f.Reasons[j] = s.about(name)
		}
		findings = append(findings, f)
	}
	return findings
}
