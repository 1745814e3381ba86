package format

import "github.com/placement/placement/impact"

var (
	_ = register(operator(kafkaPods), "kafka.strimzi.io", "Kafka")
	_ = register(operator(kafkaNodePoolPods), "kafka.strimzi.io", "KafkaNodePool")
	_ = register(operator(kafkaClientPods), "kafka.strimzi.io", "KafkaConnect", "KafkaMirrorMaker2", "KafkaBridge")
)

func kafkaPods(m marked) (pods []standIn) {
	for _, c := range []struct{ field, suffix string }{
		{"kafka", "kafka"}, {"zookeeper", "zookeeper"}, {"entityOperator", "entity-operator"}, {"cruiseControl", "cruise-control"}, {"kafkaExporter", "kafka-exporter"},
	} {
		spec := m.at("spec", c.field)
		s := strimziPods("spec."+c.field, spec, "Kafka", m.at("metadata", "name").text(), c.suffix)
		// The brokers are then in KafkaNodePools, which take this template only if they have none.
		if c.field == "kafka" && (!s.replicas.exists() || m.at("metadata", "annotations", "strimzi.io/node-pools").text() == "enabled") {
			spec, s.replicas, s.unknown = spec.at("template", "pod", "affinity", "nodeAffinity"), marked{}, impact.UnknownPods
			s.template = templateOf(marked{}.with(spec, "affinity", "nodeAffinity").taking(s.template.at("spec"), "tolerations"), marked{})
		}
		if spec.exists() {
			pods = append(pods, s)
		}
	}
	return pods
}

func kafkaNodePoolPods(m marked) []standIn {
	s := strimziPods("spec", m.at("spec"), "Kafka", m.at("metadata", "labels", "strimzi.io/cluster").text(), "kafka")
	s.template = labelled(s.template, marked{}, "strimzi.io/pool-name", m.at("metadata", "name").text())
	if !m.at("spec", "template").exists() { // it has its Kafka's
		s.unknown = impact.UnknownTolerations
	}
	return []standIn{s}
}

func kafkaClientPods(m marked) []standIn {
	kind := m.at("kind").text()
	suffix := map[string]string{"KafkaConnect": "connect", "KafkaMirrorMaker2": "mirrormaker2", "KafkaBridge": "bridge"}[kind]
	return []standIn{strimziPods("spec", m.at("spec"), kind, m.at("metadata", "name").text(), suffix)}
}

func strimziPods(part string, spec marked, kind, cluster, suffix string) standIn {
	pod, storage := spec.at("template", "pod"), spec.at("storage", "type").text()
	return standIn{
		part: part, like: "StatefulSet", replicas: spec.at("replicas"), hasClaim: storage != "" && storage != "ephemeral",
		template: labelled(templateOf(pod, spec.at("resources")), pod.at("metadata", "labels"),
			"strimzi.io/kind", kind, "strimzi.io/cluster", cluster, "strimzi.io/name", cluster+"-"+suffix),
	}
}
