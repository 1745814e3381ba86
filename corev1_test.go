package placement_test

import (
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
