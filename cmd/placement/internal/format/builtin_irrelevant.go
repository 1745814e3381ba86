package format

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
)

// withoutIrrelevant leaves out what has no bearing on where pods run or on their
// eviction. That is most of a manifest, and most of its variables and secrets.
func withoutIrrelevant(m marked, kind string) marked {
	m = marked{}.taking(m, "apiVersion", "kind", "spec", "status", "scheduling", "overhead").with(relevantMetadata(m.at("metadata")), "metadata")
	if spec := m.at("spec"); spec.at("scaleTargetRef").exists() {
		return m.with(marked{}.taking(spec, "scaleTargetRef", "minReplicas", "maxReplicas", "minReplicaCount", "maxReplicaCount"), "spec")
	}
	path, isWorkload := templates[kind]
	if !isWorkload || m.at(path...).at("spec").fields() == nil {
		return m
	}
	template := m.at(path...)
	spec := template.at("spec")
	pod := literal(map[string]any{}).taking(spec, "nodeSelector", "affinity", "tolerations", "topologySpreadConstraints", "nodeName",
		"schedulerName", "runtimeClassName", "hostNetwork", "os", "overhead", "resources", "restartPolicy", "activeDeadlineSeconds")
	for _, field := range []string{"containers", "initContainers"} {
		pod = pod.with(eachTaking(spec.at(field), "name", "resources", "ports", "restartPolicy"), field)
	}
	pod = pod.with(eachTaking(spec.at("volumes"), "name", "persistentVolumeClaim"), "volumes")
	return m.with(template.with(pod, "spec").with(relevantMetadata(template.at("metadata")), "metadata"), path...)
}

// eachTaking keeps some fields of each entry of a list. What is no list of maps stays, to be refused.
func eachTaking(list marked, fields ...string) marked {
	entries := list.entries()
	if entries == nil || slices.ContainsFunc(entries, func(e marked) bool { return e.data != nil && e.fields() == nil }) {
		return list
	}
	for i, entry := range entries {
		entries[i] = marked{}.taking(entry, fields...)
	}
	return listOf(entries...)
}

func relevantMetadata(m marked) marked {
	if m.fields() == nil {
		return m
	}
	kept := literal(map[string]any{}).taking(m, "name", "generateName", "namespace", "uid", "generation", "labels", "ownerReferences", "deletionTimestamp")
	for _, key := range m.at("annotations").keys() {
		if strings.HasPrefix(key, "karpenter.sh/") || strings.HasPrefix(key, "kubernetes.io/config.") || key == appsv1.DeprecatedTemplateGeneration {
			kept = kept.with(m.at("annotations", key), "annotations", key)
		}
	}
	return kept
}
