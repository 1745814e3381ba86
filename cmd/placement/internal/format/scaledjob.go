package format

var _ = register(operator(scaledJobPods), "keda.sh", "ScaledJob")

func scaledJobPods(m marked) []standIn {
	job := m.at("spec", "jobTargetRef")
	return []standIn{{part: "spec.jobTargetRef", like: "Job", template: job.at("template"), replicas: job.at("parallelism")}}
}
