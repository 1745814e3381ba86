package impact

import "cmp"

// A roster holds the workloads on both sides of a change.
type roster struct {
	all           []reviewed     // each workload after it, in the order given
	before, after []*podTemplate // one list, if both sides were given the same slice
}

// A workloadName is equal for a workload and its counterpart.
type workloadName struct {
	objectName
	part string
}

func (w *Workload) name() workloadName {
	return workloadName{objectName{w.Kind, namespaceOf(w.Pod.Namespace), w.Pod.Name}, w.Origin.Part}
}

func pairWorkloads(before, after []Workload, e *evidence) (r roster, err error) {
	same := len(before) == len(after) && (len(after) == 0 || &before[0] == &after[0])
	selectedOn := selectedKeys(before)
	if !same {
		for key := range selectedKeys(after) {
			selectedOn[key] = true
		}
	}
	var oldOf, templateOf []*podTemplate
	r.before, oldOf, err = readTemplates(before, selectedOn, func(i int) (Workload, past) { return e.admit(&before[i], &before[i]), past{} })
	if err != nil {
		return r, err
	}
	r.all = make([]reviewed, len(after))
	if same {
		for i := range after {
			r.all[i] = reviewed{now: &after[i], was: &before[i], t: oldOf[i], old: oldOf[i]}
		}
		r.after = r.before
		return r, nil
	}

	stays := make([]bool, len(before))
	for i, j := range counterparts(before, after, selectedOn) {
		if r.all[i].now = &after[i]; j >= 0 {
			r.all[i].was, r.all[i].old, stays[j] = &before[j], oldOf[j], true
		}
	}
	for j, old := range oldOf {
		if old != nil && !stays[j] {
			old.deletedReplicas = min(old.deletedReplicas+min(int64(before[j].Replicas), unlimited), old.allReplicas)
		}
	}
	r.after, templateOf, err = readTemplates(after, selectedOn, func(i int) (Workload, past) {
		w := r.all[i]
		return e.admit(w.now, w.was), past{old: w.old, isNew: w.old == nil, wasIdle: w.old == nil && w.was != nil}
	})
	for i, t := range templateOf {
		r.all[i].t = t
	}
	for _, t := range r.after {
		t.setEdit()
	}
	return r, err
}

// counterparts returns, for each workload after, the index of the same one before, or -1.
func counterparts(before, after []Workload, selectedOn map[string]bool) []int {
	type namesakes struct{ before, after []int }
	byName := make(map[workloadName]namesakes, len(before))
	for j := range before {
		n := byName[before[j].name()]
		byName[before[j].name()] = namesakes{before: append(n.before, j)}
	}
	was := make([]int, len(after))
	for i := range after {
		was[i] = -1
		if n, found := byName[after[i].name()]; found {
			byName[after[i].name()] = namesakes{n.before, append(n.after, i)}
		}
	}
	signature := func(w *Workload) string {
		read := *w
		read.spec = cmp.Or(w.spec, &plainSpec)
		return read.signature(selectedOn) + w.operatingSystem()
	}
	taken := make([]bool, len(before))
	for _, n := range byName {
		pairBy := func(describe func(*Workload) string) {
			free := groupBy(n.before, func(j int) string { return describe(&before[j]) })
			for _, i := range n.after {
				if key := describe(&after[i]); len(free[key]) > 0 {
					was[i], taken[free[key][0]], free[key] = free[key][0], true, free[key][1:]
				}
			}
			n = namesakes{those(n.before, func(j int) bool { return !taken[j] }), those(n.after, func(i int) bool { return was[i] < 0 })}
		}
		if len(n.before) > 1 || len(n.after) > 1 {
			pairBy(func(w *Workload) string { return signature(w) + "\x00" + w.Origin.File })
			pairBy(signature)
			pairBy(func(w *Workload) string { return w.Origin.File })
		}
		if len(n.before) == 1 && len(n.after) == 1 {
			was[n.after[0]] = n.before[0]
		}
	}
	return was
}
