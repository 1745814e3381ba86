package impact

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/syntax"
)

// A budget is a PodDisruptionBudget.
type budget struct {
	name     string
	selector labels.Selector
	limit
	evictsUnhealthy bool // its unhealthyPodEvictionPolicy is AlwaysAllow
	unknown         bool // its source does not show it in full

	// The rest is from the server.
	stored     bool
	healthy    int64
	exhausted  bool // it allows no disruption now
	syncFailed bool // the disruption controller cannot count its pods
}

// A limit is a budget's minAvailable or maxUnavailable. The zero value is neither.
type limit struct {
	field   string
	value   int64
	percent bool
}

const (
	minAvailable   = "minAvailable"
	maxUnavailable = "maxUnavailable"
)

func limitOf(spec *policyv1.PodDisruptionBudgetSpec) (limit, error) {
	field, value := minAvailable, spec.MinAvailable
	switch {
	case spec.MaxUnavailable != nil && value != nil:
		return limit{}, errors.New("spec: minAvailable and maxUnavailable cannot both be set")
	case spec.MaxUnavailable != nil:
		field, value = maxUnavailable, spec.MaxUnavailable
	case value == nil:
		return limit{}, nil
	}
	if value.Type == intstr.Int && value.IntVal >= 0 {
		return limit{field, int64(value.IntVal), false}, nil
	}
	digits, percent := strings.CutSuffix(value.StrVal, "%")
	if n, err := strconv.ParseUint(digits, 10, 8); err == nil && percent && n <= 100 {
		return limit{field, int64(n), true}, nil
	}
	return limit{}, fmt.Errorf("spec.%s: want a number of 0 or more without quotes, or a percentage up to 100%%, not %s", field, syntax.Show(value.String()))
}

// needsScale reports whether the limit rests on the replicas of the pods' controllers.
func (l limit) needsScale() bool { return l.field != minAvailable || l.percent }

// pods returns the limit as a number of pods.
func (l limit) pods(expected int64) int64 {
	if l.percent {
		return (l.value*expected + 99) / 100
	}
	return l.value
}

// desired returns how many pods must stay healthy.
func (l limit) desired(expected int64) int64 {
	if l.field == maxUnavailable {
		return max(expected-l.pods(expected), 0)
	}
	return l.pods(expected)
}

// allows is the disruption controller's sum, given the healthy pods and the replicas
// of their controllers.
func (l limit) allows(healthy, expected int64) int64 {
	if l.field == "" || l.needsScale() && expected == 0 {
		return 0
	}
	return max(healthy-l.desired(expected), 0)
}

// budgets finds the budgets that select a pod, without trying all of its namespace.
type budgets struct {
	names   []objectName
	byName  map[objectName][]*budget
	byLabel map[scopedLabel][]*budget // each under one label that it requires, or under none
	keys    map[scopedLabel]bool      // those that some selector looks at, with no value
}

type scopedLabel struct{ namespace, key, value string }

func newBudgets() *budgets {
	return &budgets{byName: map[objectName][]*budget{}, byLabel: map[scopedLabel][]*budget{}, keys: map[scopedLabel]bool{}}
}

func (bs *budgets) add(o object, pdb *policyv1.PodDisruptionBudget) error {
	b := &budget{
		name: o.name(), unknown: o.given.Unknown != 0, stored: pdb.UID != "", healthy: int64(pdb.Status.CurrentHealthy),
		evictsUnhealthy: valueOr(pdb.Spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow,
		exhausted:       pdb.Status.ObservedGeneration > 0 && pdb.Status.DisruptionsAllowed == 0,
	}
	if c := meta.FindStatusCondition(pdb.Status.Conditions, policyv1.DisruptionAllowedCondition); c != nil {
		b.syncFailed = c.Reason == policyv1.SyncFailedReason
	}
	var err error
	if b.limit, err = limitOf(&pdb.Spec); err != nil && !b.unknown {
		return o.fault(err)
	}
	// The eviction API passes over a stored selector that it cannot read.
	if b.selector, err = metav1.LabelSelectorAsSelector(pdb.Spec.Selector); err != nil && !b.unknown && !b.stored {
		return o.fault(fmt.Errorf("spec.selector: %w", err))
	}
	if err != nil || b.selector.Empty() && strings.HasSuffix(pdb.APIVersion, "v1beta1") {
		b.selector = labels.Nothing()
	}
	id := o.id()
	if bs.byName[id] == nil {
		bs.names = append(bs.names, id)
	}
	if !slices.ContainsFunc(bs.byName[id], func(other *budget) bool { return reflect.DeepEqual(other, b) }) {
		bs.byName[id] = append(bs.byName[id], b)
	}
	return nil
}

// index comes after the last add. A manifest takes the place of a cluster's budget,
// and manifests of one name stay as alternatives.
func (bs *budgets) index() {
	for _, id := range bs.names {
		namesakes := bs.byName[id]
		if manifests := those(namesakes, func(b *budget) bool { return !b.stored }); manifests != nil {
			namesakes = manifests
		}
		for _, b := range namesakes {
			requirements, selects := b.selector.Requirements()
			if !selects {
				continue
			}
			at := scopedLabel{namespace: id.namespace}
			for _, r := range requirements {
				bs.keys[scopedLabel{id.namespace, r.Key(), ""}] = true
				if value, exact := b.selector.RequiresExactMatch(r.Key()); exact {
					if label := (scopedLabel{id.namespace, r.Key(), value}); at.key == "" || len(bs.byLabel[label]) < len(bs.byLabel[at]) {
						at = label
					}
				}
			}
			bs.byLabel[at] = append(bs.byLabel[at], b)
		}
	}
}

// selecting returns the budgets of a pod, by name.
func (bs *budgets) selecting(namespace string, podLabels placement.Labels) (found []*budget) {
	if len(bs.byLabel) == 0 {
		return nil
	}
	try := func(key, value string) {
		for _, b := range bs.byLabel[scopedLabel{namespace, key, value}] {
			if b.selector.Matches(labels.Set(podLabels)) && !slices.Contains(found, b) {
				found = append(found, b)
			}
		}
	}
	try("", "")
	for key, value := range podLabels {
		try(key, value)
	}
	slices.SortFunc(found, func(a, b *budget) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.field, b.field), cmp.Compare(a.value, b.value))
	})
	return found
}

// An autoscaler is what we read of a HorizontalPodAutoscaler, of any version.
type autoscaler struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Target scaleTarget `json:"scaleTargetRef"`
		Min    *int32      `json:"minReplicas"`
		Max    *int32      `json:"maxReplicas"`
	} `json:"spec"`
}

func (a *autoscaler) scales() (objectName, span) {
	return a.Spec.Target.in(a.Namespace), replicasBetween(valueOr(a.Spec.Min, 1), valueOr(a.Spec.Max, int32(unlimited)))
}

// A scaledObject is what we read of KEDA's.
type scaledObject struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Target scaleTarget `json:"scaleTargetRef"`
		Min    *int32      `json:"minReplicaCount"`
		Max    *int32      `json:"maxReplicaCount"`
	} `json:"spec"`
}

func (s *scaledObject) scales() (objectName, span) {
	return s.Spec.Target.in(s.Namespace), replicasBetween(valueOr(s.Spec.Min, 0), valueOr(s.Spec.Max, 100))
}

type scaleTarget struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

func (t scaleTarget) in(namespace string) objectName {
	return objectName{cmp.Or(t.Kind, "Deployment"), namespaceOf(namespace), t.Name}
}

func replicasBetween(least, most int32) span {
	return span{int64(max(least, 0)), int64(max(most, least, 1))}
}

// or returns the span of a number that lies in either.
func (s span) or(t span) span { return span{min(s.lo, t.lo), max(s.hi, t.hi)} }
