package format

var (
	_ = register(operator(postgresPods), "postgresql.cnpg.io", "Cluster")
	_ = register(operator(poolerPods), "postgresql.cnpg.io", "Pooler")
)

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
