package impact

import (
	"slices"

	"github.com/placement/placement"
)

// A fit says whether a pod can run on some node of an entry: no, certainly, or
// depending on its doubts. The zero value is no.
type fit struct {
	terms   []int // the terms that may match
	matched bool  // one of them certainly does
	doubts  []doubt
}

func (f fit) possible() bool { return len(f.terms) > 0 }
func (f fit) certain() bool  { return f.possible() && len(f.doubts) == 0 }

// A doubt is an unknown fact that a fit rests on.
type doubt struct {
	kind doubtKind
	name string
}

type doubtKind int

const (
	ofMachine      doubtKind = iota // a label that says what machine a node is
	ofLocation                      // a label that says where it is, or its name
	ofResource                      // whether the pool has an extended resource
	ofAdmission                     // whether ExtendedResourceToleration is on
	ofClaim                         // where a claim's volume is
	ofRuntimeClass                  // the node selector and tolerations that it adds
	ofDaemonSet                     // the node affinity that its live pod no longer shows
)

// outlasts reports whether the unknown fact is the same for an entry's twin.
func (u doubt) outlasts(d drift) bool {
	switch u.kind {
	case ofMachine, ofResource:
		return !d.rebuilt
	case ofLocation, ofClaim:
		return !d.moved
	case ofRuntimeClass, ofDaemonSet:
		return !d.relabelled && !d.rebuilt
	}
	return true
}

func (f *fit) doubt(kind doubtKind, name string) {
	if u := (doubt{kind, name}); !slices.Contains(f.doubts, u) {
		f.doubts = append(f.doubts, u)
	}
}

// covers reports whether f holds whenever old does, whatever the unknown facts
// are. They are fits on an entry's twin and on the entry, which drifts by d.
func (f fit) covers(old fit, d drift) bool {
	for _, u := range f.doubts {
		if !slices.Contains(old.doubts, u) || !u.outlasts(d) {
			return false
		}
	}
	return old.possible() && f.possible() &&
		(f.matched || !slices.ContainsFunc(old.terms, func(t int) bool { _, kept := slices.BinarySearch(f.terms, t); return !kept }))
}

// match looks at labels alone.
func match(terms []term, e *entry) (f fit) {
	for i, t := range terms {
		if slices.ContainsFunc(t, e.refuses) {
			continue
		}
		f.terms = append(f.terms, i)
		known := true
		for _, c := range t {
			if key := c.requirements[0].Key; !e.knows(key, c.ofVolume) {
				known = false
				if automatic, location := classify(key); location || !automatic {
					f.doubt(ofLocation, key)
				} else {
					f.doubt(ofMachine, key)
				}
			}
		}
		f.matched = f.matched || known
	}
	if f.matched {
		f.doubts = nil
	}
	return f
}

func (e *entry) refuses(c clause) bool {
	return e.knows(c.requirements[0].Key, c.ofVolume) && !e.canMake(c.requirements)
}

// barriers returns the taints that keep the pod off e, unless admission steps in.
func (d *demand) barriers(e *entry) placement.Taints {
	taints := blocking(d.Pod.Tolerations.Untolerated(e.Taints))
	if d.spec.nodeName != "" && !d.isDaemon() {
		return slices.DeleteFunc(taints, func(t placement.Taint) bool { return t.Effect != placement.NoExecute })
	}
	return taints
}

// excuse returns the unknown fact by which the pod may yet tolerate a taint.
func (d *demand) excuse(t placement.Taint) (u doubt, ok bool) {
	if t.Effect == placement.NoSchedule && slices.Contains(d.spec.resources, t.Key) {
		return doubt{ofAdmission, t.String()}, true
	}
	return doubt{ofRuntimeClass, t.String()}, d.spec.runtimeClass != ""
}

// tolerating narrows f by the taints of e.
func (d *demand) tolerating(f fit, e *entry) fit {
	if !f.possible() {
		return f
	}
	for _, t := range d.barriers(e) {
		u, ok := d.excuse(t)
		if !ok {
			return fit{}
		}
		f.doubt(u.kind, u.name)
	}
	return f
}

// fit says whether a replica of g can run on e, other pods aside.
func (d *demand) fit(g *group, e *entry) fit {
	f := d.tolerating(match(g.terms, e), e)
	if !f.possible() {
		return f
	}
	for _, name := range d.spec.resources {
		if !e.knowsResources() {
			f.doubt(ofResource, name)
		} else if !slices.Contains(e.Resources, name) {
			return fit{}
		}
	}
	for _, m := range g.mounts {
		if m.volume == "" {
			f.doubt(ofClaim, m.claim)
		}
	}
	if d.spec.runtimeClass != "" {
		f.doubt(ofRuntimeClass, "")
	}
	if d.spec.daemonPod {
		f.doubt(ofDaemonSet, "")
	}
	return f
}

// fitsSome reports whether any replica may run on any of the entries.
func (d *demand) fitsSome(entries ...*entry) bool {
	return slices.ContainsFunc(d.groups, func(g *group) bool {
		return slices.ContainsFunc(entries, func(e *entry) bool { return d.fit(g, e).possible() })
	})
}

// counted says whether a spread counts the nodes of e as part of a domain.
func (d *demand) counted(spread *rule, e *entry) fit {
	terms := d.keyed
	if spread.honorAffinity {
		terms = d.selected
	}
	f := match(terms, e)
	if spread.honorAffinity && d.spec.runtimeClass != "" {
		f.doubt(ofRuntimeClass, "")
	}
	if spread.honorTaints {
		return d.tolerating(f, e)
	}
	return f
}
