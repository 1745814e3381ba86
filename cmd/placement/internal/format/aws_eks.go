package format

import (
	"strconv"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/platform"
)

var (
	_ = registerPools(readEKSGroup, object.Terraform, "aws_eks_node_group")
	_ = registerPools(noteReplacedCluster, object.Terraform, "aws_eks_cluster", gkeClusterType, aksClusterType)
)

func readEKSGroup(from *entry) []*declared.Pool {
	const defaultInstanceType = "t3.medium"
	p := &declared.Pool{
		Prefix: from.Get("node_group_name_prefix").Text(), Cluster: from.Get("cluster_name").Text(), Location: from.Get("region").Computed().Text(),
		Labels: readLabels(from.Get("labels")), Taints: readAPITaints(from.Get("taint"), platform.EKS),
	}
	if p.Cluster.IsUnknown() {
		if cluster := from.referredTo(terraform("aws_eks_cluster")); cluster != nil {
			p.Cluster = cluster.Get("name").Text()
		}
	}
	s, scaling, subnets := &p.Settings, from.Block("scaling_config"), from.Get("subnet_ids").Texts()
	p.Name = s.Text("name", from.Get("node_group_name").Text(), declared.Recreates)
	e := cloud.EKSGroup{
		CapacityTypes: setting.List(s.Text("capacity_type", from.Get("capacity_type").TextOr("ON_DEMAND"), 0)),
		Subnets:       len(subnets.Value), Zones: subnetZones(from, subnets),
		MinNodes: scaling.Get("min_size").Number(), MaxNodes: scaling.Get("max_size").Number().Else(setting.NotKnown[int]()),
		DiskGiB:     positive(from.Get("disk_size").Computed("20", "0")),
		ForceUpdate: from.Get("force_update_version").Flag().Value,
		Template:    launchTemplateOf(from, from.Block("launch_template")),
	}
	if !from.Block("launch_template").IsNull() { // only that can then set it
		e.DiskGiB = setting.Number{}
	}
	e.Prefixes = from.find(terraform("aws_eks_addon"), func(addon *entry) bool { return delegatesPrefixes(addon.Get("configuration_values")) }) != nil
	if e.Zones.IsUnknown() {
		s.Texts("subnet_ids", subnets, declared.Subnets)
	} else {
		s.Texts("subnet_ids", subnets, declared.Subnets|declared.Quiet)
	}
	s.Text("version", from.Get("version").Text(), declared.Rolls|declared.Computed)
	s.Text("release_version", from.Get("release_version").Text(), declared.Rolls|declared.Computed)
	s.Text("launch_template", e.Template.ID, declared.Rolls|declared.Quiet)
	version := e.Template.Version
	if strings.HasPrefix(version.Value, "$") { // the state has a number, so every plan would seem to change it
		version = e.Template.Number.Else(version)
	}
	s.Text("launch_template version", version, declared.Rolls|declared.Expected)
	s.Text("disk_size", setting.Map(e.DiskGiB, strconv.Itoa), declared.Computed)

	e.AMIType = from.Get("ami_type").TextOr("AL2023_x86_64_STANDARD", "AL2_x86_64")
	if !e.Template.Image.IsAbsent() {
		e.AMIType = setting.Is("CUSTOM")
	}
	s.Text("ami_type", e.AMIType, declared.Machine)

	// The API takes an instance type from the template or from the group, never both.
	switch e.InstanceTypes = from.Get("instance_types").Computed(defaultInstanceType).Texts(); {
	case !e.Template.InstanceType.IsAbsent():
		e.InstanceTypes = setting.List(e.Template.InstanceType)
	case !e.Template.Outside:
		e.InstanceTypes = e.InstanceTypes.Or([]string{defaultInstanceType})
	}
	if e.Template.Outside && from.Get("ami_type").IsUnknown() {
		e.AMIType.State = max(e.AMIType.State, setting.Assumed) // the template may name an image
	}
	s.Texts("instance_types", e.InstanceTypes, declared.Machine)
	p.Spec = e
	return []*declared.Pool{p}
}

// delegatesPrefixes reports whether an add-on's values, a text of JSON or YAML, turn prefix delegation on.
func delegatesPrefixes(values setting.Reader) bool {
	data, err := object.ToJSON([]byte(values.Verbatim().Value))
	return err == nil && setting.Read(object.Object{JSON: data}).Get("env", "ENABLE_PREFIX_DELEGATION").Flag().Value
}

// readAPITaints reads taints whose effects are spelled as a platform's API has them.
func readAPITaints(r setting.Reader, api platform.Platform) []declared.Taint {
	taints := readTaints(r)
	for i, t := range taints {
		taints[i].Effect = setting.Derived(string(api.EffectOf(t.Effect.Value)), t.Effect.Mark)
	}
	return taints
}

func noteReplacedCluster(from *entry) []*declared.Pool {
	if from.Resource.Replaced {
		from.note("The plan replaces the cluster " + from.Resource.Address + ". That destroys all its pools and workloads, even those that the plan leaves unchanged.")
	}
	return nil
}

// readComputedLabels reads labels that the provider leaves unknown when they are not
// set. A reference may look the same, and the pool then says so.
func readComputedLabels(p *declared.Pool, from *entry, r setting.Reader) {
	r = r.Computed()
	if p.Labels = readLabels(r); r.Mark().State == setting.Assumed && from.earlier() == nil {
		p.NotChecked = append(p.NotChecked, "the plan shows no labels for it, so it is taken to have none of its own.")
	}
}
