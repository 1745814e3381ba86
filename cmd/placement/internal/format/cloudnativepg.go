package format

import (
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

var (
	_ = register(format{alone: readPostgres}, "postgresql.cnpg.io", "Cluster")
	_ = register(operator(poolerPods), "postgresql.cnpg.io", "Pooler")
)

// readPostgres adds the budget that the operator gives the primary. With more
// instances it promotes another, so only a lone one blocks a drain.
func readPostgres(o object.Object, r *Reading) error {
	m, err := markedOf(o)
	if err != nil {
		return err
	}
	if err := r.addStandIns(o, postgresPods(m)...); err != nil {
		return err
	}
	spec, name := m.at("spec"), m.at("metadata", "name")
	if instances, ok := spec.at("instances").or(literal(1.0)).count(); !ok || instances != 1 ||
		spec.at("enablePDB").data == false || spec.at("nodeMaintenanceWindow", "inProgress").data == true {
		return nil
	}
	budget := marked{}.with(literal(r.ID.Name+"-primary"), "metadata", "name").with(literal(o.Metadata.Namespace), "metadata", "namespace").
		with(literal(1.0), "spec", "minAvailable").with(name, "spec", "selector", "matchLabels", "cnpg.io/cluster").
		with(literal("instance"), "spec", "selector", "matchLabels", "cnpg.io/podRole")
	return r.add(o, budget, "PodDisruptionBudget", impact.Object{Origin: originOf(o, ""), Kind: o.Kind})
}

func postgresPods(m marked) []standIn {
	spec, name := m.at("spec"), m.at("metadata", "name")
	// Its affinity holds the selector and tolerations too.
	affinity := spec.at("affinity")
	placed := marked{}.taking(affinity, "nodeSelector", "tolerations").taking(spec, "topologySpreadConstraints", "schedulerName").
		with(affinity.at("nodeAffinity"), "affinity", "nodeAffinity").with(affinity.at("additionalPodAffinity"), "affinity", "podAffinity")
	apart := affinity.at("additionalPodAntiAffinity", required).entries()
	if affinity.at("podAntiAffinityType").text() == "required" && affinity.at("enablePodAntiAffinity").data != false {
		key := affinity.at("topologyKey")
		if key.text() == "" {
			key = literal("kubernetes.io/hostname")
		}
		apart = append(apart, marked{}.with(key, "topologyKey").with(name, "labelSelector", "matchLabels", "cnpg.io/cluster").
			with(literal("instance"), "labelSelector", "matchLabels", "cnpg.io/podRole"))
	}
	template := templateOf(placed.with(listOf(apart...), "affinity", "podAntiAffinity", required), spec.at("resources"))
	return []standIn{{
		part: "spec", like: "StatefulSet", replicas: spec.at("instances"), hasClaim: true,
		template: labelled(template, spec.at("inheritedMetadata", "labels"), "cnpg.io/cluster", name.text(), "cnpg.io/podRole", "instance"),
	}}
}

func poolerPods(m marked) []standIn {
	template := labelled(m.at("spec", "template"), marked{}, "cnpg.io/poolerName", m.at("metadata", "name").text(), "cnpg.io/podRole", "pooler")
	return []standIn{{part: "spec", like: "Deployment", replicas: m.at("spec", "instances"), template: template}}
}
