package format

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// terraformKinds are the kinds that the resources of hashicorp/kubernetes apply, by their type.
var terraformKinds = withVersions(map[string]string{
	"deployment": "Deployment", "stateful_set": "StatefulSet", "daemonset": "DaemonSet", "daemon_set": "DaemonSet",
	"replication_controller": "ReplicationController", "job": "Job", "cron_job": "CronJob", "pod": "Pod",
	"pod_disruption_budget": "PodDisruptionBudget", "horizontal_pod_autoscaler": "HorizontalPodAutoscaler",
	"persistent_volume_claim": "PersistentVolumeClaim", "persistent_volume": "PersistentVolume",
})

var _ = register(format{alone: readTerraformWorkload}, object.Terraform, slices.Collect(maps.Keys(terraformKinds))...)

func withVersions(kinds map[string]string) map[string]string {
	types := map[string]string{}
	for name, kind := range kinds {
		for _, version := range []string{"", "_v1", "_v2", "_v2beta2"} {
			types["kubernetes_"+name+version] = kind
		}
	}
	return types
}

// readTerraformWorkload reads a resource as the object that it applies.
func readTerraformWorkload(o object.Object, r *Reading) error {
	attributes, err := markedOf(o)
	if err != nil || o.Resource != nil && o.Resource.IsData {
		return err
	}
	kind := terraformKinds[o.Kind]
	m := asManifest(marked{}.taking(attributes, "metadata", "spec"), "")
	metadata := m.at("metadata")
	// What the server fills in would make the two sides differ.
	m = m.with(marked{}.taking(metadata, "namespace", "labels", "annotations").with(
		derived(cmp.Or(metadata.at("name").text(), metadata.at("generateName").text(), o.Origin.File)), "name"), "metadata")

	o.Type, o.Version = object.Type{Kind: kind}, "v1"
	if kind == "PodDisruptionBudget" {
		o.Group = "policy"
	}
	o.Metadata = object.Metadata{Name: m.at("metadata", "name").text(), Namespace: metadata.at("namespace").text()}
	r.ID, r.Secret.Name = idOf(o), metadata.at("name").holdsSecret() || metadata.at("namespace").holdsSecret()
	return r.addBuiltIn(o, m)
}

var (
	// The blocks that may be repeated, by their name in a manifest. Any other is a list of one.
	repeatedBlocks = map[string]string{
		"container": "containers", "init_container": "initContainers", "port": "ports", "toleration": "tolerations", "volume": "volumes",
		"topology_spread_constraint": "topologySpreadConstraints", "node_selector_term": "nodeSelectorTerms",
		"volume_claim_template": "volumeClaimTemplates", "match_expressions": "matchExpressions", "match_fields": "matchFields",
		"pod_affinity.required_during_scheduling_ignored_during_execution":      required,
		"pod_anti_affinity.required_during_scheduling_ignored_during_execution": required,
	}
	verbatimMaps = []string{"labels", "annotations", "node_selector", "match_labels", "limits", "requests", "capacity", "selector"}
	numericTexts = []string{"replicas", "toleration_seconds", "min_available", "max_unavailable"}

	// The provider leaves these unknown until the server fills them in, if they are not set.
	computed = []string{"node_name", "scheduler_name", "resources", "limits", "requests", "replicas", "selector", "labels", "volume", "volume_name", "metadata"}

	// These have another shape than in a manifest, or no bearing on where pods run.
	skippedBlocks = []string{"preferred_during_scheduling_ignored_during_execution", "strategy", "update_strategy", "persistent_volume_source", "ttl_seconds_after_finished"}
)

// asManifest turns a block of the provider's into the fields of a manifest.
func asManifest(block marked, name string) marked {
	m := literal(map[string]any{})
	keys := block.keys()
	for key := range block.unknown.Parts {
		keys = append(keys, key)
	}
	for _, key := range keys {
		v := block.at(key)
		list, isList := v.data.([]any)
		plural := cmp.Or(repeatedBlocks[key], repeatedBlocks[name+"."+key])
		switch {
		case v.unknown.Whole && slices.Contains(computed, key), slices.Contains(skippedBlocks, key):
			continue
		case !v.unknown.Whole && (v.data == "" || v.data == 0.0 || isList && len(list) == 0): // the provider's ways to say null
			continue
		case v.fields() != nil && slices.Contains(verbatimMaps, key), v.unknown.Whole:
		case plural != "":
			entries := v.entries()
			for i := range entries {
				entries[i] = asManifest(entries[i], key)
			}
			v = listOf(entries...)
		case isList && v.at("0").text() == "" && !v.at("0").unknown.Whole:
			v = asManifest(v.at("0"), key)
		case slices.Contains(numericTexts, key):
			if n, err := strconv.Atoi(v.text()); err == nil {
				v.data = float64(n)
			}
		}
		m = m.with(v, cmp.Or(plural, camelCase(key)))
	}
	return m
}

func camelCase(snake string) string {
	words := strings.Split(snake, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
