package format

import "strings"

var _ = register(operator(prometheusPods), "monitoring.coreos.com", "Prometheus", "PrometheusAgent", "Alertmanager", "ThanosRuler")

func prometheusPods(m marked) []standIn {
	spec, name, kind := m.at("spec"), m.at("metadata", "name").text(), m.at("kind").text()
	app := map[string]string{"PrometheusAgent": "prometheus-agent", "ThanosRuler": "thanos-ruler"}[kind]
	if app == "" {
		app = strings.ToLower(kind)
	}
	s := standIn{part: "spec", like: "StatefulSet", replicas: spec.at("replicas"), hasClaim: spec.at("storage", "volumeClaimTemplate").exists()}
	s.template = labelled(templateOf(spec, spec.at("resources")), spec.at("podMetadata", "labels"),
		"app.kubernetes.io/name", app, "app.kubernetes.io/instance", name, "app.kubernetes.io/managed-by", "prometheus-operator", app, name)
	if strings.HasPrefix(kind, "Prometheus") {
		s.template = labelled(s.template, marked{}, "operator.prometheus.io/name", name)
	}
	if shards, ok := spec.at("shards").count(); ok {
		each, _ := s.replicas.or(literal(1.0)).count()
		s.replicas = derived(each*max(shards, 1), s.replicas, spec.at("shards"))
	}
	if spec.at("mode").text() == "DaemonSet" {
		s.like, s.hasClaim = "DaemonSet", false
	}
	return []standIn{s}
}
