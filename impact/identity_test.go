package impact

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/placement/placement"
)

// assertEveryField fails unless edits has an entry for each field of T, so that
// a new field cannot be forgotten.
func assertEveryField[T, V any](t *testing.T, edits map[string]func(V)) {
	t.Helper()
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		assert.Contains(t, edits, field.Name)
	}
}

// assertDistinct fails if two edits, or one and none, give the same text.
func assertDistinct[V any](t *testing.T, edits map[string]func(V), fresh func() V, text func(V) string) {
	t.Helper()
	seen := map[string]string{text(fresh()): "no edit"}
	for name, edit := range edits {
		if v := fresh(); edit != nil {
			edit(v)
			assert.NotContains(t, seen, text(v), fmt.Sprint(name, " looks like ", seen[text(v)]))
			seen[text(v)] = name
		}
	}
}

func TestEveryFieldChangesASignature(t *testing.T) {
	edits := map[string]func(*Workload){
		"Pod": nil, "spec": nil, "Name": nil, // made of the others, and what a signature leaves out
		"Origin": nil, "running": nil, // likewise
		"Unknown":          func(w *Workload) { w.Unknown = UnknownPods },
		"actsAs":           func(w *Workload) { w.spec.actsAs = "x" },
		"placeholders":     func(w *Workload) { w.spec.placeholders = "x" },
		"Kind":             func(w *Workload) { w.Kind = "x" },
		"Replicas":         func(w *Workload) { w.Replicas = 2 },
		"Namespace":        func(w *Workload) { w.Pod.Namespace = "x" },
		"NodeSelector":     func(w *Workload) { w.Pod.NodeSelector = map[string]string{"x": "y"} },
		"Affinity":         func(w *Workload) { w.Pod.Affinity.Node.Required = []placement.Term{} },
		"Tolerations":      func(w *Workload) { w.Pod.Tolerations = placement.Tolerations{{Key: "x"}} },
		"labels":           func(w *Workload) { w.spec.labels = placement.Labels{"x": "y"} },
		"requests":         func(w *Workload) { w.spec.requests = []request{{name: "x"}} },
		"extended":         nil, // follows from the name
		"name":             func(w *Workload) { w.spec.requests = []request{{name: "y"}} },
		"amount":           func(w *Workload) { w.spec.requests = []request{{name: "x", amount: 1}} },
		"served":           func(w *Workload) { w.spec.requests = []request{{name: "x", served: true}} },
		"classConflict":    func(w *Workload) { w.spec.classConflict = "x" },
		"classTolerations": func(w *Workload) { w.spec.classTolerations = placement.Tolerations{{Key: "x"}} },
		"controller":       func(w *Workload) { w.spec.controller = "x" },
		"passing":          func(w *Workload) { w.spec.passing = true },
		"spreads":          func(w *Workload) { w.spec.spreads = []rule{{key: "x"}} },
		"ports":            func(w *Workload) { w.spec.ports = []string{"x"} },
		"storage":          func(w *Workload) { w.spec.storage.shared = []mount{{claim: "x"}} },
		"nodeName":         func(w *Workload) { w.spec.nodeName = "x" },
		"scheduler":        func(w *Workload) { w.spec.scheduler = "x" },
		"runtimeClass":     func(w *Workload) { w.spec.runtimeClass = "x" },
		"daemonPod":        func(w *Workload) { w.spec.daemonPod = true },
	}
	assertEveryField[Workload](t, edits)
	assertEveryField[placement.Pod](t, edits)
	assertEveryField[spec](t, edits)
	assertEveryField[request](t, edits)
	assertDistinct(t, edits, func() *Workload { return &Workload{spec: &spec{}} }, func(w *Workload) string { return w.signature(map[string]bool{"x": true}) })
}

func TestEveryFieldChangesAnIdentity(t *testing.T) {
	edits := map[string]func(*Pool){
		"Name":           func(p *Pool) { p.Name = "x" },
		"Labels":         func(p *Pool) { p.Labels = placement.Labels{"x": "y"} },
		"Requirements":   func(p *Pool) { p.Requirements = placement.Requirements{oneOf("x", "y")} },
		"Taints":         func(p *Pool) { p.Taints = placement.Taints{{Key: "x"}} },
		"Resources":      func(p *Pool) { p.Resources = []string{"x"} },
		"no resources":   func(p *Pool) { p.Resources = []string{} },
		"MaxNodes":       func(p *Pool) { p.MaxNodes = 1 },
		"Complete":       func(p *Pool) { p.Complete = true },
		"Allocatable":    func(p *Pool) { p.Allocatable = corev1.ResourceList{"cpu": resource.MustParse("1")} },
		"another amount": func(p *Pool) { p.Allocatable = corev1.ResourceList{"cpu": resource.MustParse("2")} },
		"UnknownLabels":  func(p *Pool) { p.UnknownLabels = []string{"x"} },
		"UnknownTaints":  func(p *Pool) { p.UnknownTaints = true },
		"Balanced":       func(p *Pool) { p.Balanced = true },
		"MinAllocatable": func(p *Pool) { p.MinAllocatable = corev1.ResourceList{"cpu": resource.MustParse("1")} },
		"Limits":         func(p *Pool) { p.Limits = corev1.ResourceList{"cpu": resource.MustParse("1")} },
		"SameUnknowns":   nil, "Nodes": nil, "Drain": nil, // these say nothing of what a node is like
		"Machines": nil, // differenceOf compares them
		"Network":  nil, // only a move to another pool reads it
		"Replaced": func(p *Pool) { p.Replaced = true },
	}
	assertEveryField[Pool](t, edits)
	assertDistinct(t, edits, func() *Pool { return &Pool{} }, (*Pool).identity)
}
