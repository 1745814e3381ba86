package format

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/placement/placement/impact"
)

var (
	_ = register(operator(sparkPods("spec")), "sparkoperator.k8s.io", "SparkApplication")
	_ = register(operator(sparkPods("spec", "template")), "sparkoperator.k8s.io", "ScheduledSparkApplication")
)

func sparkPods(path ...string) func(marked) []standIn {
	return func(m marked) (pods []standIn) {
		app := m.at(path...)
		for _, role := range []string{"driver", "executor"} {
			spec := app.at(role)
			placed := marked{}.taking(spec.at("template", "spec"), placementFields...).taking(spec, "affinity", "tolerations", "schedulerName")
			s := standIn{part: strings.Join(path, ".") + "." + role, like: "Job", replicas: spec.at("instances")}
			for _, selector := range []marked{app.at("nodeSelector"), spec.at("nodeSelector")} {
				for _, key := range selector.keys() {
					placed = placed.with(selector.at(key), "nodeSelector", key)
				}
			}
			conf := app.at("sparkConf")
			for _, key := range conf.keys() {
				for _, prefix := range []string{"spark.kubernetes.node.selector.", "spark.kubernetes." + role + ".node.selector."} {
					if label, found := strings.CutPrefix(key, prefix); found {
						placed = placed.with(conf.at(key), "nodeSelector", label)
					}
				}
			}
			if conf.at("spark.kubernetes." + role + ".podTemplateFile").exists() {
				s.unknown = impact.UnknownSelector | impact.UnknownTolerations
			}
			s.template = labelled(templateOf(placed, sparkResources(spec)), spec.at("labels"), "spark-role", role)
			pods = append(pods, s)
		}
		return pods
	}
}

// sparkResources returns the least that Spark asks for. Its overhead is 10% or more, and 384 MiB or more.
func sparkResources(spec marked) marked {
	resources := marked{}.with(spec.at("coreRequest").or(spec.at("cores")), "requests", "cpu")
	if memory, stated := spec.at("memory"), spec.at("memoryOverhead"); memory.exists() {
		overhead := max(mebibytes(memory)/10, 384)
		if stated.exists() {
			overhead = mebibytes(stated)
		}
		resources = resources.with(derived(strconv.FormatInt(mebibytes(memory)+overhead, 10)+"Mi", memory, stated), "requests", "memory")
	}
	if name := spec.at("gpu", "name").text(); name != "" {
		resources = resources.with(spec.at("gpu", "quantity"), "limits", name)
	}
	return resources
}

var jvmSize = regexp.MustCompile(`^(\d{1,9})([kmgt]?)b?$`)

// mebibytes reads a size as the JVM does, and gives 0 for anything else.
func mebibytes(size marked) int64 {
	match := jvmSize.FindStringSubmatch(strings.ToLower(size.text()))
	if match == nil {
		return 0
	}
	n, _ := strconv.ParseInt(match[1], 10, 64) // the pattern allows nothing else
	return n << map[string]int{"k": 0, "": 10, "m": 10, "g": 20, "t": 30}[match[2]] >> 10
}
