package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

var _ = registerPools(readAutoScalingGroup, object.Terraform, "aws_autoscaling_group")

func readAutoScalingGroup(from *entry) []*declared.Pool {
	a := cloud.AutoScalingGroup{Refreshes: !from.Get("instance_refresh").IsEmpty()}
	a.Template, a.InstanceTypes = groupTemplate(from)
	node := a.UserData()
	cluster := clusterTag(from)
	if !cluster.Has() && node.Value.Cluster != "" {
		cluster = setting.Derived(node.Value.Cluster, node.Mark)
	}
	if old := from.earlier(); cluster.IsUnknown() && old != nil && clusterTag(old).Has() {
		cluster = clusterTag(old)
	}
	if !cluster.Has() {
		if cluster.IsUnknown() {
			from.note(from.Resource.Address + ", whose tags will be known only after the apply, and may make it a node pool.")
		}
		return nil
	}

	p := &declared.Pool{Cluster: cluster, Location: from.Get("region").Computed().Text(), Prefix: from.Get("name_prefix").Text()}
	s := &p.Settings
	subnets, zones := groupPlaces(from)
	p.Name = s.Text("name", from.Get("name").Text(), declared.Recreates)
	a.MinNodes, a.MaxNodes = from.Get("min_size").Number(), from.Get("max_size").Number().Else(setting.NotKnown[int]())
	a.Subnets, a.Zones = len(subnets.Value), zones
	for _, hook := range from.Get("initial_lifecycle_hook").List() {
		if hook.Get("lifecycle_transition").Text().Value == "autoscaling:EC2_INSTANCE_TERMINATING" {
			a.HookSeconds = max(a.HookSeconds, int64(cmp.Or(hook.Get("heartbeat_timeout").Number().Value, 3600)))
		}
	}

	// With no refresh the running instances stay, and only the next ones are judged. So are they with
	// the version "$Latest", which never changes.
	var rolls declared.Role
	if a.Refreshes {
		rolls = declared.Rolls
	}
	s.Texts("vpc_zone_identifier", subnets, declared.Subnets)
	s.Text("launch_template", a.Template.ID, rolls|declared.Quiet)
	s.Text("launch_template version", a.Template.Version, rolls|declared.Expected)
	s.Texts("instance types", a.InstanceTypes, declared.Machine)
	s.Text("mixed_instances_policy", from.Get("mixed_instances_policy").Digest(), rolls|declared.Quiet)
	for _, name := range from.Block("instance_refresh").Get("triggers").Texts().Value {
		s.Text("trigger "+name, from.Get(name).Digest(), declared.Rolls|declared.Quiet)
	}
	// Such a taint is only on new nodes, so it evicts nothing from those that run.
	evicting := slices.DeleteFunc(slices.Clone(node.Value.Taints), func(t placement.Taint) bool { return t.Effect != placement.NoExecute })
	s.Text("NoExecute taints", setting.Is(evicting.Keeper()), declared.Rolls|declared.Quiet)
	a.Refreshes = a.Refreshes && a.Template.Version.Value != "$Latest"

	p.Spec = a
	return []*declared.Pool{p}
}

// groupPlaces returns a group's subnets and zones. It is given one of the two, and the provider fills in the other.
func groupPlaces(from *entry) (subnets, zones setting.Texts) {
	subnets, zones = from.Get("vpc_zone_identifier").Texts(), from.Get("availability_zones").Texts()
	var was setting.Texts
	if old := from.earlier(); old != nil {
		was = old.Get("vpc_zone_identifier").Texts()
	}
	switch {
	case zones.Has() && !subnets.Has() && !was.Has():
		return setting.Texts{}, zones
	case zones.Has() && (from.earlier() == nil || subnets.Same(was)): // otherwise they are those of the old subnets
		return subnets, zones
	}
	return subnets, subnetZones(from, subnets)
}

// clusterTag returns the name of the cluster that a group's tags put it in.
func clusterTag(group *entry) (name setting.Text) {
	for _, tag := range group.Get("tag").List() {
		key := tag.Get("key").Text()
		if cluster, found := strings.CutPrefix(key.Value, "kubernetes.io/cluster/"); found {
			return setting.Derived(cluster, key.Mark)
		}
		if key.IsUnknown() {
			name = key
		}
	}
	return name
}

func groupTemplate(from *entry) (t cloud.LaunchTemplate, types setting.Texts) {
	mixed := from.Get("mixed_instances_policy").Computed().List()
	switch direct := from.Block("launch_template"); {
	case len(mixed) > 0 && !mixed[0].IsUnknown():
		policy := mixed[0].Block("launch_template")
		t = templateIn(from, policy.Block("launch_template_specification"), "launch_template_")
		var listed []setting.Text
		for _, override := range policy.Get("override").List() {
			listed = append(listed, override.Get("instance_type").Text().Else(setting.NotKnown[string]())) // as with instance_requirements
			if own := override.Block("launch_template_specification"); !own.IsNull() && !own.IsUnknown() {
				t = cloud.LaunchTemplate{ID: t.ID, Version: t.Version, Outside: true}
			}
		}
		types = setting.List(listed...)
	case !direct.IsNull() && from.Get("launch_configuration").Text().IsAbsent():
		t = launchTemplateOf(from, direct)
	default:
		t = cloud.LaunchTemplate{ID: from.Get("launch_configuration").Text(), Outside: true}
	}
	return t, types.Else(setting.List(t.InstanceType)).Else(setting.NotKnown[[]string]())
}
