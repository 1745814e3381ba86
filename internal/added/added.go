// Package added lists the tolerations that Kubernetes adds to pods by itself.
package added

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
)

// ByAdmission returns what the admission plugin DefaultTolerationSeconds adds,
// with its default of 300 seconds.
func ByAdmission() placement.Tolerations {
	ts := exists(placement.NoExecute, corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable)
	for i := range ts {
		seconds := int64(300)
		ts[i].Seconds = &seconds
	}
	return ts
}

// ByDaemonSet returns what the DaemonSet controller adds, in its order.
func ByDaemonSet(hostNetwork bool) placement.Tolerations {
	keys := []string{corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeUnschedulable}
	if hostNetwork {
		keys = append(keys, corev1.TaintNodeNetworkUnavailable)
	}
	return append(exists(placement.NoExecute, corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable), exists(placement.NoSchedule, keys...)...)
}

func exists(effect placement.Effect, keys ...string) placement.Tolerations {
	ts := make(placement.Tolerations, len(keys))
	for i, key := range keys {
		ts[i] = placement.Toleration{Key: key, Operator: placement.OpExists, Effect: effect}
	}
	return ts
}
