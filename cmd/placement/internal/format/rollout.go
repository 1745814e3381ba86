package format

import (
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/impact"
)

var _ = register(format{alone: readRollout}, "argoproj.io", "Rollout")

func readRollout(o object.Object, r *Reading) error {
	m, err := markedOf(o)
	if err != nil {
		return err
	}
	spec := m.at("spec")
	// The workload that it takes its template from is usually left at 0 replicas.
	if from := spec.at("workloadRef"); from.exists() {
		replicas := spec.at("replicas").or(literal(1.0))
		scaling := marked{}.with(from, "scaleTargetRef").with(replicas, "minReplicas").with(replicas, "maxReplicas")
		return r.add(o, m.with(scaling, "spec"), "HorizontalPodAutoscaler", impact.Object{Origin: originOf(o, ""), Kind: o.Kind})
	}
	return r.addStandIns(o, standIn{part: "spec.template", like: "Deployment", template: spec.at("template"), replicas: spec.at("replicas")})
}
