package plan

import (
	"bytes"
	"encoding/base64"
	"slices"

	"github.com/placement/placement/cmd/placement/internal/legacy/cloud"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/legacy/tree"
	"github.com/placement/placement/platform"
)

func readEKS(p *plan, set *pool.Set) {
	zones := map[string]string{}
	for _, subnet := range p.byType["aws_subnet"] {
		for _, v := range subnet.values {
			if id := v.Get("id").Text(); pool.IsKnown(id) {
				zones[id] = v.Get("availability_zone").Text()
			}
		}
	}
	set.Changes = append(set.Changes, changesOf(p.managed("aws_eks_node_group"), func(r *resource, s side) *pool.Pool {
		return eksGroup(p, r, s, zones)
	})...)

	for _, cluster := range p.managed("aws_eks_cluster") {
		if cluster.latest().Block("compute_config").Get("enabled").Bool() {
			set.NotChecked = append(set.NotChecked, "The pools of EKS Auto Mode in "+cluster.address+". Give its NodePools, or --live.")
		}
	}
}

func eksGroup(p *plan, res *resource, s side, zones map[string]string) *pool.Pool {
	var r tree.Reader
	v := res.values[s]
	e := cloud.EKSGroup{
		Declared: cloud.Declared{
			Name:    r.Setting("name", v.Get("node_group_name").Text()),
			Cluster: v.Get("cluster_name").Text(),
			Labels:  r.Labels(v.Get("labels")),
			Taints:  r.Taints(v.Get("taint"), platform.EKS.EffectOf),
		},
		Region:       v.Get("region").Unset().Text(),
		CapacityType: r.Setting("capacity_type", v.Get("capacity_type").TextOr("ON_DEMAND")),
		Subnets:      v.Get("subnet_ids").Texts(),
		MaxNodes:     v.Block("scaling_config").Get("max_size").Size(pool.UnknownSize),
	}
	for _, subnet := range e.Subnets {
		e.Zones = append(e.Zones, zones[subnet])
	}
	if slices.Contains(e.Zones, "") {
		r.Settings("subnet_ids", e.Subnets)
	}
	if e.Cluster == pool.Unknown {
		if cluster := p.referredTo("aws_eks_cluster", res); cluster != nil {
			e.Cluster = cluster.values[after].Get("name").Text()
		}
	}

	t := launchTemplateOf(p, res, s)
	e.TemplateID, e.TemplateVersion, e.UserData = t.id, t.version, t.userData
	r.Setting("launch_template version", t.version)

	e.AMIType = v.Get("ami_type").TextOr("AL2023_x86_64_STANDARD", "AL2_x86_64")
	if t.hasImage {
		e.AMIType = "CUSTOM"
	}
	r.Setting("ami_type", e.AMIType)

	// The API takes an instance type from the template or from the group, never both.
	switch e.InstanceTypes = v.Get("instance_types").Unset(defaultInstanceType).Texts(); {
	case t.instanceType != "":
		e.InstanceTypes = []string{t.instanceType}
	case e.InstanceTypes == nil && !t.outside:
		e.InstanceTypes = []string{defaultInstanceType}
	}
	r.Settings("instance_types", e.InstanceTypes)
	made := e.Pool()
	made.Prefix = v.Get("node_group_name_prefix").Text()
	return r.Finish(made, res.address, append(t.read, v)...)
}

const defaultInstanceType = "t3.medium"

// A launchTemplate is the version of a template that a group uses. The zero value
// is none.
type launchTemplate struct {
	id, version            string
	instanceType, userData string
	hasImage               bool
	outside                bool         // the plan does not have this version
	read                   []tree.Value // where the rest was read
}

func launchTemplateOf(p *plan, group *resource, s side) launchTemplate {
	use := group.values[s].Block("launch_template")
	if use.IsNull() {
		return launchTemplate{}
	}
	id, name, version := use.Get("id").Text(), use.Get("name").Text(), use.Get("version").Text()
	found := p.find("aws_launch_template", s, func(v tree.Value) bool {
		return pool.IsKnown(id) && v.Get("id").Text() == id || pool.IsKnown(name) && v.Get("name").Text() == name
	})
	if found == nil && !pool.IsKnown(id) && !pool.IsKnown(name) {
		found = p.referredTo("aws_launch_template", group)
	}

	// A new or replaced group shows only the one of id and name that it was given.
	t := launchTemplate{id: id, version: version}
	if !pool.IsKnown(id) && found != nil {
		t.id = found.values[s].Get("id").Text()
	} else if !pool.IsKnown(id) && use.Old().Get("name").Text() == name {
		t.id = use.Old().Get("id").Text()
	}
	v, inPlan := templateVersion(found, s, version)
	if !inPlan {
		t.outside, t.userData = true, t.id+" "+version
		return t
	}
	t.instanceType, t.hasImage, t.read = v.Get("instance_type").Text(), !v.Get("image_id").IsEmpty(), []tree.Value{v}
	t.userData = v.Get("user_data").Text()
	if text, err := base64.StdEncoding.DecodeString(t.userData); err == nil && len(bytes.TrimSpace(text)) == 0 {
		t.userData = "" // a module's template with nothing to say may still leave a blank line
	}
	return t
}

// templateVersion finds a version of a template. A plan shows only the latest on
// each side, and a group may stay on the earlier one.
func templateVersion(template *resource, s side, version string) (v tree.Value, found bool) {
	if template == nil {
		return v, false
	}
	for ; s >= before; s-- {
		v = template.values[s]
		latest, wanted := v.Get("latest_version").Text(), version
		if version == "$Default" {
			wanted = v.Get("default_version").Text()
		}
		if !v.IsNull() && (wanted == latest || wanted == "$Latest" || wanted == pool.Unknown || wanted == "1" && template.values[before].IsNull()) {
			return v, true
		}
	}
	return v, false
}
