package placement_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/testkit"
)

func TestConversionKeepsNilApartFromEmpty(t *testing.T) {
	assert.Nil(t, placement.Taints(nil).ToCoreV1())
	assert.Nil(t, placement.TaintsFromCoreV1(nil))
	assert.Equal(t, []corev1.Taint{}, placement.Taints{}.ToCoreV1())
	assert.Equal(t, placement.Taints{}, placement.TaintsFromCoreV1([]corev1.Taint{}))
}

func TestZeroValuesConvertToNil(t *testing.T) {
	assert.Nil(t, placement.Affinity{}.ToCoreV1())
	assert.Nil(t, placement.NodeAffinity{}.ToCoreV1())
	assert.Zero(t, placement.AffinityFromCoreV1(nil))
	assert.Zero(t, placement.NodeFromCoreV1(nil))
	assert.Zero(t, placement.PodFromCoreV1(nil))
	assert.Zero(t, placement.Requirements{}.NodeAffinity())
}

func TestConversionNeverTurnsNowhereIntoEverywhere(t *testing.T) {
	a := placement.NodeAffinityFromCoreV1(&corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{}})
	assert.False(t, a.Matches(placement.Node{}))
	assert.False(t, placement.Affinity{Node: a}.IsZero())
	assert.NotNil(t, a.ToCoreV1().RequiredDuringSchedulingIgnoredDuringExecution)
}

func TestCordonBecomesItsTaintOnce(t *testing.T) {
	want := placement.Node{Name: "n", Labels: map[string]string{"a": "b"}, Taints: testkit.Taints("node.kubernetes.io/unschedulable:NoSchedule")}
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n", Labels: map[string]string{"a": "b"}}, Spec: corev1.NodeSpec{Unschedulable: true}}
	assert.Equal(t, want, placement.NodeFromCoreV1(node))
	node.Spec.Taints = want.Taints.ToCoreV1()
	clear(placement.NodeFromCoreV1(node).Labels)
	assert.Equal(t, want, placement.NodeFromCoreV1(node))
}

func TestPodFromCoreV1TakesWhatPlacementNeeds(t *testing.T) {
	want := placement.Pod{
		Namespace: "ns", Name: "p", NodeSelector: map[string]string{"a": "b"},
		Affinity: placement.Affinity{Node: requiring(term(req("gpu", "Exists")))}, Tolerations: placement.Tolerations{{Key: "k"}},
	}
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "p"},
		Spec:       corev1.PodSpec{NodeSelector: map[string]string{"a": "b"}, Affinity: want.Affinity.ToCoreV1(), Tolerations: want.Tolerations.ToCoreV1()},
	}
	clear(placement.PodFromCoreV1(pod).NodeSelector)
	assert.Equal(t, want, placement.PodFromCoreV1(pod))
}

// filled returns a T in which every field, at any depth, is set.
func filled[T any](t *testing.T) (v T) {
	walk(reflect.ValueOf(&v).Elem(), func(v reflect.Value) {
		switch k := v.Kind(); {
		case k == reflect.String:
			v.SetString("x")
		case k == reflect.Bool:
			v.SetBool(true)
		case v.CanInt():
			v.SetInt(1)
		case k == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
		case k == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		case k == reflect.Map:
			v.Set(reflect.MakeMap(v.Type()))
			v.SetMapIndex(reflect.Zero(v.Type().Key()), reflect.Zero(v.Type().Elem()))
		case k != reflect.Struct:
			t.Fatalf("cannot fill a %s", v.Type())
		}
	})
	return v
}

// Under "make test-newest", this fails when core/v1 gains a field that we drop.
func TestConversionsDropNoFieldOfCoreV1(t *testing.T) {
	taint := filled[corev1.Taint](t)
	taint.TimeAdded = nil // dropped on purpose; the patches keep it
	assert.Equal(t, taint, placement.TaintFromCoreV1(taint).ToCoreV1())

	toleration := filled[corev1.Toleration](t)
	assert.Equal(t, toleration, placement.TolerationFromCoreV1(toleration).ToCoreV1())

	affinity := filled[*corev1.Affinity](t)
	assert.Equal(t, affinity, placement.AffinityFromCoreV1(affinity).ToCoreV1())
}
