package format

import "strings"

var (
	_ = register(operator(rayPods("Deployment", "spec")), "ray.io", "RayCluster")
	_ = register(operator(rayPods("Deployment", "spec", "rayClusterConfig")), "ray.io", "RayService")
	_ = register(operator(rayPods("Job", "spec", "rayClusterSpec")), "ray.io", "RayJob")
)

func rayPods(like string, path ...string) func(marked) []standIn {
	return func(m marked) (pods []standIn) {
		cluster, part := m.at(path...), strings.Join(path, ".")
		if head := cluster.at("headGroupSpec"); head.exists() {
			pods = append(pods, standIn{part: part + ".headGroupSpec", like: like, template: head.at("template")})
		}
		for i, group := range cluster.at("workerGroupSpecs").entries() {
			wanted, _ := group.at("replicas").count()
			least, _ := group.at("minReplicas").count()
			// A group at 0 gets a worker when Ray's autoscaler wants one.
			replicas := max(wanted, least, 1)
			if most, limited := group.at("maxReplicas").count(); limited {
				replicas = min(replicas, most)
			}
			pods = append(pods, standIn{
				part: entryOf(part+".workerGroupSpecs", i, group.at("groupName")), like: like, template: group.at("template"),
				replicas: derived(replicas, group.at("replicas"), group.at("minReplicas"), group.at("maxReplicas")),
			})
		}
		return pods
	}
}
