package format

import (
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

var (
	_ = registerPools(readComputeClass, "cloud.google.com", "ComputeClass")
	_ = registerPools(noteAutoProvisioning, object.Terraform, "google_container_cluster")
)

func readComputeClass(from *entry) []*declared.Pool {
	spec, name := from.Get("spec"), from.Get("metadata", "name")
	if name.IsEmpty() {
		name.Fail("the ComputeClass's name")
	}
	config := spec.Get("nodePoolConfig")
	p := &declared.Pool{Labels: readLabels(config.Get("nodeLabels")), Taints: readTaints(config.Get("taints"))}
	p.Name = p.Settings.Text("name", name.Text(), 0)
	c := cloud.ComputeClass{
		Image:             p.Settings.Text("imageType", config.Get("imageType").Text(), declared.Machine),
		Sandbox:           p.Settings.Text("sandbox", config.Get("sandbox", "type").Text(), declared.Machine),
		ArchitectureTaint: config.Get("taintConfig", "architectureTaintBehavior").Text(),
		RespectsBudgets:   config.Get("nodeDrainConfig", "respectPdbDuringNodePoolDeletion").Flag().Value,
		BudgetTimeout:     readDuration(config.Get("nodeDrainConfig", "pdbTimeoutDuration")),
	}
	p.Settings.Text("priorities", spec.Get("priorities").Digest(), declared.Digest)

	creates, autopilot := spec.Get("nodePoolAutoCreation", "enabled").Flag(), spec.Get("autopilot", "enabled").Flag()
	if creates.Value || creates.IsUnknown() || autopilot.Value {
		priorities := spec.Get("priorities").List()
		if priorities == nil || spec.Get("whenUnsatisfiable").Text().Value == "ScaleUpAnyway" {
			priorities = append(priorities, setting.Reader{}) // the cluster's default machine
		}
		for _, r := range priorities {
			if r.Get("nodepools").IsEmpty() || r.IsUnknown() { // The others name pools that are declared elsewhere.
				c.Priorities = append(c.Priorities, readPriority(r, spec.Get("priorityDefaults")))
			}
		}
	}
	p.Spec = c
	return []*declared.Pool{p}
}

func readPriority(r, defaults setting.Reader) cloud.Priority {
	either := func(field string) setting.Reader { // a priority's own block replaces the default whole
		if r.Get(field).IsEmpty() {
			return defaults.Get(field)
		}
		return r.Get(field)
	}
	p := cloud.Priority{
		Family: r.Get("machineFamily").Text(), Type: r.Get("machineType").Text(), GPU: r.Get("gpu", "type").Text(), TPU: r.Get("tpu", "type").Text(),
		DiskType: r.Get("storage", "bootDiskType").Text(), Zones: either("location").Get("zones").Texts(), PodFamily: r.Get("podFamily").Text(),
		Spot: r.Get("spot").Flag(), FlexStart: r.Get("flexStart", "enabled").Flag(), SharesGPUs: !r.Get("gpu", "gpuSharing").IsEmpty(),
		TPUs: r.Get("tpu", "count").Number().Value, TPUTopology: r.Get("tpu", "topology").Text(),
		MinCores: r.Get("minCores").Number().Value, MinMemoryGB: r.Get("minMemoryGb").Number().Value,
		Labels: readLabels(r.Get("nodeLabels")), Taints: readTaints(r.Get("taints")), Secret: r.Mark().With(defaults.Mark()).Secret,
	}
	// Unless these are stated, the cluster's settings decide, or GKE fits them to the pods.
	p.Settings.DiskGiB = machineNumber(r.Get("storage", "bootDiskSize").Number().Or(machine.Unknown))
	p.Settings.MaxPods = machineNumber(r.Get("maxPodsPerNode").Number().Or(machine.Unknown))
	p.Settings.LocalDisks = !r.Get("storage", "localSSDCount").IsEmpty()
	p.Settings.GPUs = machineNumber(r.Get("gpu", "count").Number())
	system := either("nodeSystemConfig")
	pages := system.Get("linuxNodeConfig", "hugepageConfig")
	p.Settings.HugePagesMiB = 2*pages.Get("hugepage_size2m").Number().Value + 1024*pages.Get("hugepage_size1g").Number().Value
	p.Settings.UnknownReserved = !system.Get("kubeletConfig", "reservedResourcesConfig").IsEmpty()
	return p
}

// noteAutoProvisioning names the pools that GKE creates for any pod, which are not read.
func noteAutoProvisioning(from *entry) []*declared.Pool {
	if from.Block("cluster_autoscaling").Get("enabled").Flag().Value && !from.Get("enable_autopilot").Flag().Value {
		from.note("Node auto-provisioning in " + from.Origin.File + ", which may create a pool for a pod that has none.")
	}
	return nil
}
